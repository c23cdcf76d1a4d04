// What /api/preflop answers. Amounts are in big blinds.

interface ChartSeat {
  position: string;
  bet: number;
  folded: boolean;
  share: number;
}

interface ChartNode {
  path: string[];
  history: { player: string; action: string }[];
  player: string | null;
  actions: string[];
  strategy: number[];
  pot: number;
  frequency: number;
  rare: boolean;
  forced: boolean;
  ending: "fold" | "flop" | "showdown" | null;
  hands: GridHand[];
  seats: ChartSeat[];
  spot: LineSpot | null;
}

interface ChartAnswer {
  node: ChartNode;
  /** By seat, how much of each starting hand gets here. */
  grids: number[][][];
}
