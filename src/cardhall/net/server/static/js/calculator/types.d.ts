interface Spot {
  /** As `poker.equity` names it. Absent for the first on the page's list. */
  game?: string;
}

interface Equity {
  highs?: number[];
  lows?: number[];
}
