// What /api/solve answers. A figure is null where no hand of the opponent is there to meet.

type SolverSeat = "oop" | "ip";
type Measure = "strategy" | "equity" | "value";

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
  kinds: {
    kind: string;
    share: number;
    equity: number | null;
    value: number | null;
    strategy?: number[];
  }[];
}

/** Each pair is out of position, then in position. */
interface CardSummary {
  card: string;
  actions: string[];
  strategy: number[] | null;
  equity: (number | null)[];
  value: (number | null)[];
}

interface DrillChoice {
  action: string;
  cost: number;
  right: boolean;
  strategy: Record<string, number>;
  values: Record<string, number>;
  rare: boolean;
}

interface DrillAnswer {
  seat: string;
  hand: string;
  board: string[];
  pot: number;
  /** A step with no player is a card. */
  history: { player: string | null; action: string }[];
  actions: string[];
  choices: DrillChoice[];
  unit: string;
}

interface SolvedNode extends Record<SolverSeat, SolvedRange> {
  path: string[];
  board: string[];
  pot: number;
  stack: number;
  to_call: number;
  needed: number;
  locked: boolean;
  player: SolverSeat | null;
  actions: string[];
  sizes: (number | null)[];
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
  estimate: boolean;
  /** Whether the figures are of a later street, which is solved by itself. */
  later: boolean;
  notes: string[];
  exploitability: number | null;
  iterations: number;
  target: number;
  finished: boolean;
  node: SolvedNode | null;
}
