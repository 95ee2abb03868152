// What the page and flowrun/preview/session.py say to each other.
import type { Frame, Save } from "../page/types.js";

export type Answer = string | number | boolean;

/** How the controls are set. `inputs` has only those that have been moved. */
export interface View {
  modules: string[];
  paper: string;
  orientation: string;
  theme: string;
  inputs: Record<string, Answer>;
  reach: boolean;
}

export type Request = { view: View } | { witness: number };

export interface Chart {
  /** Each page as SVG. Frames are measured as if the pages stood one below another. */
  sheets: string[];
  /** That of each page. */
  size: [width: number, height: number];
  /** The theme's typefaces, as CSS. */
  fonts: string;
  /** A passage that stands in several places is known there by the one that it comes after. */
  spots: [passage: string, frame: Frame, after?: string][];
  /** Each box, by the passage that it starts with. */
  heads: [passage: string, frame: Frame][];
  /** A sketch has none. */
  caption: string;
  notes: string[];
}

export interface Mark {
  severity: string;
  /** Where to mark it: its own passage, and then those that can stand in for that, best first. */
  passages: string[];
  playable: boolean;
}

export interface Findings {
  html: string;
  marks: Mark[];
}

/** A slider if it has `ends`, and otherwise a list. */
export interface Input {
  name: string;
  label: string;
  value: Answer;
  ends: [least: number, most: number] | null;
  options: [value: Answer, words: string][];
}

export interface Odds {
  html: string;
  inputs: Input[];
}

/** What a message holds, by its `part`. */
export interface Parts {
  /** The answer to each view, with the parts that it has put out of date. */
  heard: { stale: string[] };
  begun: { modules: string[] };
  loaded: { title: string };
  error: { of: string; html: string };
  chart: Chart;
  play: { html: string; shelf: string };
  findings: Findings;
  odds: Odds;
  reach: { chances: Record<string, string> };
  witness: { save: Save };
}
