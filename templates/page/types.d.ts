// What flowrun/export/page.py tells the page, and save format 2 as flowrun/saves/format.py has it.
import type { Rules } from "../engine/rules.js";
import type { Choice, Program, Value, Values } from "../engine/types.js";

/** A program, with what saves need to know of it. */
export interface Traits extends Program {
  edition: string;
  editionInFormat1: string;
  /** How an entry midway went then, where that differs. */
  inFormat1: Partial<Pick<Program, "opening" | "leadIns">>;
  /** The variables that are the character's, and not constants of the rules. */
  own: string[];
  /** The variables whose settings hold from the start. */
  early: string[];
  /** The passages whose choices can be a verdict. */
  judges: string[];
}

export interface Edition extends Rules {
  program: Traits;
}

export interface Flow extends Traits {
  /** What saves are filed under, and what they were filed under in format 1. */
  id: string;
  formerIds: string[];
  heading: Pick<Save, "flow" | "modules" | "start">;
  settings: Packed;
  /** The earlier editions, as packed JSON, if there are any. */
  former: string;
  diagram: Diagram | null;
  /** The theme's words for the page's phrases. A field is {} in a phrase, and {0} or {1} in what replaces it. */
  words: Record<string, string>;
}

/** Passages go by their numbers. `ways` has each passage that no sheet holds, followed by those that it leads to. */
export interface Diagram {
  sheets: PackedSheet[];
  ways: number[][];
}

export type Frame = [x: number, y: number, width: number, height: number];

export interface PackedSheet {
  /** SVG, packed. */
  picture: string;
  spots: [passage: number, frame: Frame, after?: number][];
  arrows: [source: number, target: number, course: string][];
  /** Where each stands, and the box that it leads to. */
  connectors: [frame: Frame, home: [sheet: number, frame: Frame]][];
}

/** Where a passage stands. One that stands in several places is known there by the passage that it comes `after`. */
export interface Spot {
  name: string;
  frame: Frame;
  after?: string;
}

export interface Sheet {
  /** Whether the page drew it, for one step. */
  isStep?: boolean;
  picture: () => Promise<Element>;
  spots: Spot[];
  arrows: [source: string, target: string, course: string][];
  connectors: PackedSheet["connectors"];
}

/** Values as JSON can hold them. */
export type Packed = Record<string, Value>;

export interface Move {
  choose?: string;
  to?: string | null;
  index?: number;
  answer?: string;
  value?: Value;
  draw?: number;
  jump?: string;
  led?: boolean;
}

export interface Entry {
  passage: string;
  words: string;
  /** The status line before the step. */
  status?: string;
}

export interface Offer {
  label: string;
  to: string | null;
  acts: boolean;
}

export interface Position {
  passage: string;
  status: string;
  text: string;
  values: Packed;
  own: string[];
  entry: Packed | null;
  since: Move[];
  question?: string;
  prompt?: string;
  choices?: Offer[];
  lost?: boolean;
  notice?: string;
}

export interface SavedWalk {
  edition: string;
  settings: Packed;
  origin: Position | null;
  moves: Move[];
  past: number;
  log: Entry[];
  state: Position;
}

export interface Save {
  version: number;
  flow: string;
  name: string;
  modules: string[];
  start: string | null;
  walks: SavedWalk[];
}

export interface SaveInFormat1 {
  edition: string;
  summary: string;
  moves: [verb: string, subject: string, value: Value, index: number][];
}

/** A choice that no link offers. It leads on with these values. */
export interface Detour extends Choice {
  values: Values;
}

/** Takes a move, if it is one that the walk waits for. */
export type Take = (move: Move) => boolean;
