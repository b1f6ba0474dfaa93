// The state that the page is sent. It is made by `page_state` in pi/outputs/state.py, and `Context` adds to it.

type ByName<T> = Record<string, T>;

interface Roll {
  number: number;
  player: string | null;
  /** The roll-off for who starts is round 0. */
  round: number;
  values: number[];
  dead: boolean[];
  points: number;
  effect: string | null;
  words: string;
  name: string;
  picture: string | null;
  /** The whole hand after this roll, in a game where dice are held. */
  showing: number[];
}

interface Outcome {
  kind: "started" | "rolled" | "banked" | "scored" | "stays" | "bust" | "back" | "overshoot";
  player: string;
  points: number;
  score: number;
  words: string;
}

interface Question {
  id: string;
  kind: string;
  reason: string;
  acceptable: boolean;
  fits: boolean;
  keeps: number[][];
  waiting: number[][];
  has_picture: boolean;
  dice: { value: number; x: number; y: number; size: number; doubtful: boolean }[];
}

interface Offer {
  move: string;
  verb: string;
  what: string;
  label: string;
  points: number;
}

interface Box {
  key: string;
  label: string;
  points: number | null;
  would: number | null;
  derived: boolean;
}

interface Preview {
  changes: string;
  warnings: string[];
  scores: { player: string; was: number; now: number }[];
}

interface HandOver extends Preview {
  number: number | null;
  values: number[];
  to: string | null;
}

interface Summary {
  throws: number;
  dice: number;
  sum_throws: number;
  last: number[][];
  faces: number[];
  sums: { low: number; high: number; count: number; expected: number }[];
}

interface State {
  revision: number;
  game_id: string;
  game: string;
  title: string;
  rules: ByName<string>;
  house_rules: string[];
  table_name: string | null;
  points: { label: string; points: string }[];
  target: number | null;
  rounds: number | null;
  first: string;
  has_players: boolean;
  has_stop: boolean;

  players: string[];
  animals: ByName<string>;
  scores: ByName<number>;
  progress: ByName<number>;
  sheets: ByName<Box[]>;
  winners: string[];
  left: string[];
  out: string[];
  done: string[];
  roll_off: ByName<number> | null;
  to_beat: number | null;
  summary: Summary | null;

  player: string | null;
  round: number;
  rolls: number;
  most_rolls: number | null;
  dice: number;
  dead_dice: number;
  counts: number[] | null;
  turn_total: number;
  table: { showing: number[]; kept: number[]; may_keep: boolean };
  set_aside: number[][];
  ways: { count: number; kept: number[]; total: number }[];
  prompt: string;
  offers: Offer[];
  offer: Offer | null;
  last: { number: number } | null;
  roll: Roll | null;
  outcome: Outcome | null;
  question: Question | null;
  hand_overs: HandOver[];

  in_play: boolean;
  can_stop: boolean;
  stop_wins: boolean;
  stop_ties: boolean;
  stop_waiting: boolean;
  needs_continue: boolean;
  can_undo: boolean;
  can_redo: boolean;

  faults: ByName<string>;
  menu: string | null;
  teaching: boolean;
  calibrating: boolean;
  pairing_asked: boolean;
  pairing_countdown: number | null;
  virtual?: { leds: number; status: string; autoplay: boolean };
}

interface Navigator {
  /** Only Safari has it. */
  audioSession?: { type: string };
}
