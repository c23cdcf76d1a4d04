interface EuchreView extends TrickView {
  phase: "swap" | "order" | "trump" | "discard" | "alone" | "play" | "over";
  dealer: number;
  upcard: string;
  upcard_state: "up" | "taken" | "down";
  trump: string | null;
  trumps: string[];
  maker: number | null;
  alone: number[];
  sitting_out: number[];
  following: string[];
  teams: number[][];
  score: number[];
  target: number;
  result: { team: number | null; points: number; reason: string } | null;
}
