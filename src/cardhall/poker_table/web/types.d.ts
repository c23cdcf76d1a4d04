interface PokerView extends View {
  board: Face[];
  pot: number;
  pots: { chips: number; seats: number[] }[];
  to_call: number;
  min_raise: number | null;
  max_raise: number | null;
  /** Null where a record gives no limit. */
  stacks: (number | null)[];
  bets: number[];
  committed: number[];
  big_blind: number;
  in_hand: number[];
  shown: Face[][];
  showdown: (MadeHand & { seat: number; low?: MadeHand | null })[];
  hand_number: number | null;
  street: string;
  button: number;
  hand_size: number;
}

interface MadeHand {
  description: string;
  best: string[];
  score: number;
}
