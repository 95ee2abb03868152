// The program as flowrun/export/page_program.py writes it, and what a play of it waits for.
import type { Dice, Limits } from "../dice/types.js";

/** A flow's values are JavaScript's own, and its operators coerce them as JavaScript does. */
export type Value = any;
export type Values = Map<string, Value>;
export type Operator = (...given: Value[]) => Value;

/** A constant, ["$", name] or [operator, …operands]. */
export type Expr = string | number | boolean | null | undefined | [string, ...Expr[]];

export interface Span {
  text: string;
  style: number;
  href?: string;
  /** The choice that these words stand for. */
  choice?: Choice;
}
export type Piece = Span | { layout: string };

export interface Arm {
  test?: Expr;
  body?: Body;
  source?: string;
}

/** The fields of each kind of node in flowrun/program/nodes.py. One that has its default is left out. */
export interface Nodes {
  Print: { expr: Expr; style?: number; written?: string };
  Set: { variable?: string; expr: Expr };
  Change: Nodes["Set"];
  Assert: { test: Expr; source: string };
  If: { arms: Arm[]; kind: string };
  Question: { kind: string; variable: string; arguments: Expr[]; prompt: string; once?: boolean; faces?: boolean; guard?: Expr };
  Link: { label: Expr; target?: Expr; usual?: Expr; action?: string; shows?: string; over?: string; amends?: boolean; body?: Body };
  Goto: { target: Expr; now?: boolean };
  Include: { target: Expr };
  Group: { body: Body; muted?: boolean };
  Region: { names: string[]; body: Body };
  Revise: { how: string; region: string; body: Body; needed?: boolean; each?: boolean };
  Table: { body: Body };
  Widget: object;
  Unsupported: { notice: string; body?: Body };
  Loop: { before: Body; test: Expr; body: Body; step: Body };
  Each: { key?: string; item?: string; collection: Expr; body: Body };
  Skip: { leaves?: boolean };
  Call: { widget: string; arguments: Expr[] };
  Capture: { variables: string[]; body: Body };
}

/** Plain text is a string, and a line break is 0. */
export type Body = (string | 0 | Piece | { is: keyof Nodes; source?: string })[];

export interface Program {
  version: number;
  start: string;
  rigour: number;
  dialect: string;
  inPlace: boolean;
  /** Which of #last and #history are read. */
  trail: string[];
  /** What a jump to any of these passages runs first. */
  leadIns: [string[], Body][];
  counted: string[];
  takes: Record<string, string>;
  limits: Record<"hops" | "rolls" | "rounds" | "roundsOfALoop", number> & { dice: Limits };
  opening: Body;
  before: Body;
  after: Body;
  caption: Body;
  widgets: [string, Body][];
  headings: [string, string][];
  passages: [name: string, ending: number, body: Body][];
}

/** What an expression is worked out against. */
export interface Context {
  values: Values;
  rigour: number;
  takes: Program["takes"];
  dialect?: Dialect;
}

/** As in flowrun/program/dialects.py. */
export interface Dialect {
  applies: (name: string, takes: string, plain: Operator) => Operator | undefined;
  printed: (value: Value) => string;
  insists: (name: string) => boolean;
  /** Only a typed dialect has this. */
  condition?: (value: Value) => boolean;
  skips: string[];
}

/** What a node inherits from the blocks around it, as Scope has it in flowrun/engine/lowering.py. */
export interface Scope {
  muted: boolean;
  depth: number;
  captured: string[];
  again: boolean;
}

export interface Scene {
  passage: string;
  pieces: Piece[];
  whole?: boolean;
}

export interface Choice {
  label: string;
  target?: string;
  usual: boolean;
  link: Nodes["Link"];
  kept: Values;
  repeats: boolean;
}

/** A part of a passage that changes in place: text, a choice, where a region starts or ends, or a cursor. */
export type Item = Piece | Choice | { names: string[] } | { cursor: number };

export interface Menu {
  choices: Choice[];
  ending: boolean;
}

export interface Takes {
  options?: Value[];
  dice?: Dice;
  low: number;
  high: number;
}

export interface Query extends Takes {
  kind: string;
  variable: string;
  prompt: string;
  once?: boolean;
}

export interface Breakdown {
  fault: string;
  code: string;
}

export type Prompt = Menu | Query | Breakdown;

/** A menu is answered with one of its choices, and a query with a value. The game master may jump from any prompt. */
export interface Answer {
  choice?: Choice;
  value?: Value;
  jump?: string;
}

/** Yields each prompt, and is resumed with its answer. */
export type Running<Result = void> = Generator<Prompt, Result, Answer>;

/** Running a body may give a Skip, for the loop that it is in. */
export type Ran = Running<Nodes["Skip"] | void>;

/** What runs each kind of node. One that cannot wait for an answer need not be a generator. */
export type Runners = { [Kind in keyof Nodes]: (play: import("./play.js").Play, node: Nodes[Kind], scope: Scope) => Ran | void };
