// What the server sends, as docs/server-protocol.md and docs/browser.md describe it.

interface GameEvent {
  kind: string;
  seat: number | null;
  value: unknown;
  text: string;
}

/** A card's name, or null for one that is face down or that a record does not give. */
type Face = string | null;

interface View {
  game: string;
  seat: number | null;
  seats: number;
  turn: number | null;
  over: boolean;
  legal: string[];
  hand: Face[];
  payoffs: number[];
  events: GameEvent[];
}

/** All that a game's module needs to draw a position. */
interface Scene<V extends View = View> {
  view: V;
  names: string[];
  /** The events that have not been drawn before. */
  fresh: GameEvent[];
  /** Present while the viewer may act. */
  play?: (action: string) => void;
  /** Every seat's cards, in the replay of a record that gives them. */
  hands?: Face[][];
  chipsPerUnit?: number;
  /** Whether the viewer is seated at a table in play, and so may choose in advance. */
  live?: boolean;
  /** While all choose at once. `plan` is present until the viewer has chosen. */
  together?: Together & { plan?: (actions: string[], ready: boolean) => void };
  /** By seat, each hand's share of the pot, while an all-in's board is run out. */
  equities?: number[];
}

interface Together {
  waiting: number[];
  picked?: string[];
  clock?: number | null;
}

/** A position on the way to a hand's result, which the server does not send by itself. */
interface Frame {
  view: View;
  seconds: number;
  equities?: Promise<number[] | undefined>;
}

type Sound = "card" | "chips" | "turn" | "win";

/** What a game's `table.js` exports, with a default for each part that it leaves out. */
interface GameModule<V extends View = View> {
  title: string;
  rules: string[] | ((table: Table) => string[]);
  /** More lines for "How to play". By default, the unusual options that `rules` cannot know. */
  optionRules?(table: Table): string[];
  /** The options with which the lobby opens a table, where they are not the game's defaults. */
  usualOptions?: Record<string, unknown>;
  draw(scene: Scene<V>): Node[];
  /** How many hands a table from the lobby plays. By default 20, unless the game ends by itself. */
  hands?: number | null;
  /** The game's card in the lobby. Without one it gets a plain button. */
  tile?: { pitch: string; art(): Node[]; background?: string; seats?: number };
  /** The address of a file of hands, which the replay page offers. */
  example?: string;
  /** A table's options in words. By default, those that differ from the usual. */
  terms?(table: Table, hand: number): string[];
  /** The column beside the players' names. By default, their scores, or else their payoffs added up. */
  score?: { heading: string; of(table: Table, view: V | null): (number | string)[] | null };
  /** What to announce when a hand starts, given the last view of the hand before. */
  news?(view: V, before: V): string | null;
  /** How many seconds a finished hand needs to be read. */
  readingTime?(view: V): number;
  /** What to show before a finished hand's result. */
  runOut?(view: V, table: Table): Frame[];
  /** The action that the viewer chose in advance of this turn, if any. */
  chosenAction?(view: V): string | undefined;
  /** The sound of new events. By default, a card's. */
  sound?(fresh: GameEvent[]): Sound;
  /** What to tell a player who is out of the game. */
  out?: string;
  /** What the review's figures assume. */
  reviewNote?: string;
}

interface Seat {
  name: string;
  bot: boolean;
  connected: boolean;
  left: boolean;
  user_bot: boolean;
}

interface Table {
  id: string;
  game: string;
  options: Record<string, unknown>;
  table_options: Record<string, unknown>;
  status: "waiting" | "playing" | "finished";
  seats: (Seat | null)[];
  teams: number[][];
  hands: number;
  max_hands: number | null;
  totals: number[];
  out: number[];
  may_rebuy?: number[];
  levels?: { hand: number; blinds: number[]; antes: number[] }[];
  /** The running scores after each of the latest hands. */
  score_sheet?: number[][] | null;
  winners: number[];
  ending: null | "played" | "left" | "abandoned" | "error";
  private: boolean;
  clock: number;
  insight: boolean;
  spectators: number;
}

interface Position {
  type: "act" | "view" | "observe";
  id?: number;
  hand: number;
  clock?: number | null;
  together?: Together;
  view: View;
}

type Message =
  | Position
  | { type: "hello"; seat: number | null; table: Table }
  | { type: "table" | "end"; table: Table }
  | { type: "error"; code: string; error: string; fatal: boolean; seat?: number; free?: number[] }
  | { type: "pong" };

interface Health {
  password: boolean;
  can_create: boolean;
}

interface GameOption {
  kind: string;
  default: unknown;
  help: string;
  low?: number;
  high?: number;
  choices?: string[];
}

interface GameInfo {
  name: string;
  summary: string;
  how_to_play: string[];
  has_end: boolean;
  seats: number;
  teams: number[][];
  options: Record<string, GameOption>;
  table_options: Record<string, GameOption>;
  bots: { name: string; summary: string }[];
}

/** A game that the lobby offers. */
type Offer = GameInfo & { module: GameModule };

interface Standing {
  name: string;
  bot: boolean;
  user_bot: boolean;
  tables: number;
  wins: number;
  mean: number;
  unit: string;
}

interface Odds {
  kind: "odds";
  equity: number;
  against_random: number;
  opponents: number;
  to_call: number;
  pot_odds: number;
  made: string | null;
  outs: string[];
  best: { action: string; chance: number; value: number }[];
  ranges: Record<string, string>;
  solve: string | null;
}

interface Search {
  kind: "search";
  sims: number;
  unit: string;
  method: string;
  moves: { action: string; value: number; loss: number; low: number; high: number }[];
}

interface Reading {
  cards: string[];
  range: { grid: number[][]; combinations: number; share: number } | null;
  error: string | null;
}

interface Spot {
  players: string[];
  board: string;
  dead: string;
}

interface Equity {
  equities: number[];
  wins: number[];
  ties: number[];
  stderr: number[];
  categories: Record<string, number>[];
  exact: boolean;
  trials: number;
}

interface Decision {
  step: number;
  words: string;
  grade: "good" | "close" | "mistake";
  blunder: boolean;
  reason: string;
  assumes: string;
  insight: Odds | Search | null;
}

interface Replay {
  players: string[];
  seat: number | null;
  chips_per_unit?: number;
  note?: string | null;
  remarks?: string[];
  /** The seats whose cards a file gives. */
  known_seats?: number[];
  events: GameEvent[];
  steps: { view: View; seen: number; hands?: Face[][]; note?: string }[];
}

interface Upload {
  first: number;
  more: boolean;
  /** For each hand, its bots' notes, by the number of actions before each. */
  notes: Record<string, string>[];
  hands: { number: number; error?: string; players: string[]; hero: string | null }[];
}
