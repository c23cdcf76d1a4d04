// What /api/solve answers. A figure is null where no hand of the opponent is there to meet.

type SolverSeat = "oop" | "ip";

/** Two cards, or before the flop a whole cell of the grid, such as `AKs`. */
interface GridHand {
  hand: string;
  weight: number;
  share?: number;
  equity?: number | null;
  value?: number | null;
  strategy?: number[];
  values?: (number | null)[];
}

interface SolvedRange {
  combinations: number;
  equity: number | null;
  value: number | null;
  strategy?: number[] | null;
  hands: GridHand[];
}

interface SolvedNode extends Record<SolverSeat, SolvedRange> {
  path: string[];
  board: string[];
  pot: number;
  player: SolverSeat | null;
  actions: string[];
  cards: string[];
  frequency: number;
  rare: boolean;
}

/** How a line before the flop leaves the players. */
interface LineSpot {
  oop: string;
  ip: string;
  pot: number;
  stack: number;
}

interface SolveAnswer {
  exploitability: number;
  iterations: number;
  target: number;
  finished: boolean;
  node: SolvedNode | null;
}
