/* The state that a walk has reached, as a save holds it. flowrun/saves/positions.py is the terminal's. */
/** @import { Choice, Value, Values } from "../../engine/types.js" */
/** @import { Offer, Packed, Position, SavedWalk } from "../types.js" */
/** @import { Walk } from "../walk.js" */
import { attempt, isCollection, measure, recordOf } from "../../engine/values.js";
import { blocksOf, plain } from "../prose.js";

/**
 * A value that JSON lacks is an object with the one key "#". A record's own keys are kept clear of that.
 * @type {(value: Value) => Value}
 */
const packed = (value) => {
  if (Array.isArray(value)) return value.map(packed);
  if (!isCollection(value)) return value === undefined || (typeof value === "number" && !isFinite(value)) ? { "#": `${value}` } : value;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(entries.map(([key, item]) => [key.replace(/^#/, "##"), packed(item)]));
};

/** @type {(data: Value) => Value} */
const unpacked = (data) => {
  if (!isCollection(data)) return data;
  if (Array.isArray(data)) return data.map(unpacked);
  if ("#" in data) return data["#"] === "undefined" ? undefined : +data["#"];
  return recordOf(Object.entries(data).map(([key, item]) => [key.replace(/^#/, ""), unpacked(item)]));
};

/** @type {(values: Values) => Packed} */
const packedValues = (values) =>
  Object.fromEntries([...values].flatMap(([name, value]) => (!name.includes("#", 1) && attempt(() => [[name, packed(measure(value))]])) || []));

/** @type {(data: Packed) => Values} */
export const unpackedValues = (data) =>
  new Map(Object.entries(data).map(([name, each]) => [name, name === "#visits" ? new Map(Object.entries(unpacked(each))) : unpacked(each)]));

/** @type {(choice: Choice) => Offer} */
export const offerOf = ({ label, target, link }) => ({ label, to: target ?? null, acts: !!link.body || target === undefined });

/**
 * The character's variables that are not as the position has them.
 * @type {(walk: Walk, position: Position) => string[]}
 */
export const differing = ({ play }, { own, values }) => {
  const now = packedValues(play.values);
  return own.filter((name) => JSON.stringify(now[name]) !== JSON.stringify(values[name]));
};

/** @type {(walk: Walk) => Position} */
const positionOf = ({ play, rules, settings, status, since, menu, query }) => ({
  passage: play.passage,
  status,
  text: blocksOf(play.scenes.at(-1)?.pieces ?? []).map(plain).join("\n"),
  values: packedValues(play.values),
  own: [...rules.program.own, ...Object.keys(settings)],
  entry: since && packedValues(play.visits.at(-1)?.[1] ?? new Map()),
  since: [...(since ?? [])],
  question: query?.variable,
  prompt: query?.prompt,
  choices: menu?.choices.map(offerOf),
});

/** @type {(walk: Walk) => SavedWalk} */
export const saved = (walk) => {
  const { rules, settings, origin, moves, past, log } = walk;
  return { edition: rules.program.edition, settings, origin, moves, past, log, state: origin && !moves.length ? origin : positionOf(walk) };
};
