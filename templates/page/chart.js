/* The sheets of the flowchart, and which one to show for a passage. A step that is on none gets one of its own. */
/** @import { Body, Nodes } from "../engine/types.js" */
/** @import { Rules } from "../engine/rules.js" */
/** @import { Diagram, Frame, PackedSheet, Sheet, Spot } from "./types.js" */
import { fill } from "./dom.js";
import { unpackedText } from "./packing.js";

/* A step's own sheet, in points: a box, how far apart they are, and how far in its ways stand. */
const [WIDTH, HEIGHT, PITCH, INDENT] = [200, 24, 46, 28];
const [LONGEST_WORDS, MOST_WAYS] = [32, 200];

/** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => Element} */
export const shape = (tag, attributes, text) => {
  const made = fill(document.createElementNS("http://www.w3.org/2000/svg", tag), [text]);
  for (const name in attributes) made.setAttribute(name, `${attributes[name]}`);
  return made;
};

/** @type {(frame: Frame, className: string, name?: string) => Element} */
export const outline = ([x, y, width, height], className, name = "") => shape("rect", { x, y, width, height, rx: 4, class: className, "data-name": name });

export class Chart {
  /**
   * @param {Diagram} diagram
   * @param {Rules} rules
   */
  constructor({ sheets, ways }, rules) {
    const nameOf = (/** @type {number} */ passage) => rules.program.passages[passage]?.[0];
    this.rules = rules;
    this.sheets = sheets.map((sheet) => unpacked(sheet, nameOf));
    this.ways = new Map(ways.map(([source, ...targets]) => [nameOf(source), targets.map(nameOf)]));
    this.spots = this.sheets.flatMap((sheet) => sheet.spots.map((spot) => /** @type {const} */ ([sheet, spot])));
    this.places = new Set([...this.ways.keys(), ...this.spots.map(([, spot]) => spot.name)]);
  }

  /**
   * @param {string} name
   * @param {string} [before] The passage that it is come to from.
   * @returns {readonly [Sheet, Spot]}
   */
  locate(name, before) {
    const named = this.spots.filter(([, spot]) => spot.name === name);
    return named.find(([, spot]) => spot.after === before) ?? named.find(([, spot]) => !spot.after) ?? named[0] ?? this.sheetOfStep(name, before);
  }

  /** @type {(name: string, before?: string) => [Sheet, Spot]} */
  sheetOfStep(name, before) {
    const targets = this.ways.get(name) ?? [];
    const labels = new Map(labelsIn(this.rules.bodyOf(name)));
    const words = (/** @type {string} */ text, x = 0, y = 0) => shape("text", { x, y }, text.length > LONGEST_WORDS ? `${text.slice(0, LONGEST_WORDS - 1)}…` : text);
    /** @type {Spot[]} */
    const spots = [{ name, frame: [0, 0, WIDTH, HEIGHT] }];
    /** @type {Sheet["arrows"]} */
    const arrows = [];
    /** @type {Element[]} */
    const captions = [];
    targets.slice(0, MOST_WAYS).forEach((target, index) => {
      const y = (index + 1) * PITCH;
      spots.push({ name: target, frame: [INDENT, y, WIDTH - INDENT, HEIGHT], after: name });
      arrows.push([name, target, `M${INDENT / 3},${HEIGHT}V${y + HEIGHT / 2}H${INDENT}`]);
      captions.push(words(labels.get(target) ?? "", INDENT + 8, y - 4));
    });
    if (targets.length > MOST_WAYS) captions.push(words(`+ ${targets.length - MOST_WAYS}`, INDENT + 8, (MOST_WAYS + 1) * PITCH));
    if (before && this.ways.get(before)?.includes(name)) {
      spots.push({ name: before, frame: [0, -PITCH, WIDTH, HEIGHT] });
      arrows.push([before, name, `M${WIDTH / 2},${HEIGHT - PITCH}V0`]);
    }
    const boxes = spots.flatMap(({ name, frame }) => [outline(frame, "cell"), words(name, frame[0] + 8, frame[1] + 16)]);
    const drawn = fill(shape("g", { class: "step" }), [...arrows.map(([, , d]) => shape("path", { d })), ...boxes, ...captions]);
    return [{ isStep: true, picture: async () => drawn, spots, arrows, connectors: [] }, spots[0]];
  }
}

/** @type {(sheet: PackedSheet, nameOf: (passage: number) => string) => Sheet} */
const unpacked = ({ picture, spots, arrows, connectors }, nameOf) => ({
  picture: async () => Object.assign(shape("g", {}), { innerHTML: await unpackedText(picture) }),
  spots: spots.map(([passage, frame, after = -1]) => ({ name: nameOf(passage), frame, after: nameOf(after) })),
  arrows: arrows.map(([source, target, course]) => [nameOf(source), nameOf(target), course]),
  connectors,
});

/**
 * The label of each link by its target, where both are plain words.
 * @type {(body: Body) => [string, string][]}
 */
const labelsIn = (body) =>
  body.flatMap((node) => {
    const { target, label, arms, body = [] } = /** @type {Partial<Nodes["Link"] & Nodes["If"]>} */ (node);
    if (typeof target === "string" && typeof label === "string") return [[target, label === target ? "" : label]];
    return labelsIn(arms?.flatMap((arm) => arm.body ?? []) ?? body);
  });
