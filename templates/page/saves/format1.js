/* Saves in format 1. They hold no state, so the rules that they were played under must give it. */
/** @import { Value } from "../../engine/types.js" */
/** @import { Walk } from "../walk.js" */
/** @import { Edition, Move, Packed, SavedWalk, SaveInFormat1, Traits } from "../types.js" */
import { Rules } from "../../engine/rules.js";
import { isCollection } from "../../engine/values.js";
import { accepts } from "../walk.js";
import { say } from "../words.js";
import { replayed } from "./carrying.js";
import { saved } from "./positions.js";

/** @typedef {{ place: number, moves: Move[], typed: Packed, clicks: number }} Try A play to go on with, by the move at `place`. */

const [MOST_TRIES, MOST_GUESSES, MOST_CLICKS] = [1000, 20, 2];

/** @type {(move: SaveInFormat1["moves"][0]) => Move} */
const moveOf = ([verb, subject, value, index]) =>
  verb === "choose" ? { choose: subject, to: value, index } : verb === "jump" ? { jump: subject } : verb === "draw" ? { draw: value } : { answer: subject, value };

/** @type {(move: SaveInFormat1["moves"][0]) => string} */
const wordsOf = ([verb, subject, value]) => (verb === "answer" ? `${subject}: ${value}` : subject);

/**
 * A save that took a step which its story never offers opens before that step, with all its steps kept as a log.
 * Where its own edition is not to be had, the walk stands only if it still comes to the same status, word for word.
 * @type {(save: SaveInFormat1, editions: Traits[], settings: Packed) => SavedWalk[]}
 */
export const upgraded = ({ edition, summary, moves }, editions, settings) => {
  const played = editions.find((each) => each.editionInFormat1 === edition);
  const program = played ?? editions[0];
  const rules = /** @type {Edition} */ (new Rules({ ...program, ...program.inFormat1 }));
  const [walk, place] = furthest((taken) => /** @type {Walk} */ (replayed(rules, settings, null, [], taken)), moves.map(moveOf), played ? moves.length + MOST_TRIES : 1);
  const opened = saved(walk);
  if (!moves[place] && (played || summary === (walk.status || walk.play.passage))) return [opened];
  const log = moves.filter(([verb]) => verb !== "draw").map((move) => ({ passage: "", words: wordsOf(move) }));
  const state = { passage: "", status: summary, text: "", values: {}, own: [], entry: null, since: [], lost: true };
  const logAlone = { edition: "", settings, origin: null, moves: [], past: 0, log, state };
  if (!played) return [logAlone];
  opened.state.notice = say`The story does not offer your next step, "${wordsOf(moves[place])}". All your steps are kept as walk 1.`;
  return [logAlone, opened];
};

/**
 * The play that takes the most of the moves, and how many that is. flowrun/engine/migration.py says why it must be sought.
 * @type {(walkOf: (moves: Move[]) => Walk, wanted: Move[], tries: number) => [Walk, number]}
 */
const furthest = (walkOf, wanted, tries) => {
  /** @type {Try[]} */
  const pending = [{ place: 0, moves: [], typed: {}, clicks: 0 }];
  /** @type {[Walk, number]} */
  let best = [walkOf([]), 0];
  for (let here; tries-- && best[1] < wanted.length && (here = pending.pop()); ) {
    const walk = walkOf(here.moves);
    while (wanted[here.place] && walk.follow(wanted[here.place])) [here.place, here.clicks] = [here.place + 1, 0];
    STORY: for (let name; !wanted[here.place] && (name = walk.query?.variable) && walk.follow({ answer: name, value: here.typed[name] }); ) delete here.typed[name];
    if (here.place > best[1] || (here.place === best[1] && best[0].query && !walk.query)) best = [walk, here.place];
    pending.push(...waysRound(wanted[here.place] ?? {}, { ...here, moves: walk.moves }, walk).reverse());
  }
  return best;
};

/** @type {(move: Move, here: Try, walk: Walk) => Try[]} */
const waysRound = (move, here, walk) => {
  const { query, menu } = walk;
  const after = (/** @type {Move} */ guess, more = {}) => ({ ...here, moves: [...here.moves, guess], ...more });
  const passed = { ...here, place: here.place + 1 };
  STORY: if (typeof move.value === "string" && move.answer) return [{ ...passed, typed: { ...here.typed, [move.answer]: move.value } }];
  if (query?.kind === "draw") return Array.from({ length: Math.min(MOST_GUESSES, query.high - query.low + 1) }, (_, at) => after({ draw: query.low + at }));
  STORY: if (query?.options) {
    const { [query.variable]: given, ...typed } = here.typed;
    const options = /** @type {Value[]} */ (query.options);
    const usual = options.filter((each) => each === walk.play.values.get(query.variable));
    const passwords = query.kind === "write" ? [walk.play.passage, move.to ?? ""].flatMap((name) => textsTested(walk.rules.bodyOf(name), walk)) : [];
    const guesses = given === undefined ? [...new Set([...usual, ...options, ...passwords])].slice(0, MOST_GUESSES) : [given];
    return guesses.filter((value) => accepts(query, value)).map((value) => after({ answer: query.variable, value }, { typed }));
  }
  if ("draw" in move) return [passed];
  FULL: if (move.choose && move.choose === move.to) {
    const index = menu?.choices.findIndex(({ label, target }) => label === "Wait" && target === move.to) ?? -1;
    if (index >= 0) return [after(walk.choosing(index), { place: here.place + 1 })];
  }
  STORY: if (menu && here.clicks < MOST_CLICKS) {
    const inPlace = menu.choices.flatMap(({ target, link }, index) => (target !== undefined || link.amends || !["once", "stay"].includes(link.action ?? "stay") ? [] : index));
    return inPlace.map((index) => after(walk.choosing(index), { clicks: here.clicks + 1 }));
  }
  return [];
};

/**
 * The texts that a part of a program tests, outright or in a variable.
 * @type {(part: Value, walk: Walk, isTest?: boolean) => Value[]}
 */
const textsTested = (part, walk, isTest = false) => {
  if (!isTest) return isCollection(part) ? Object.entries(part).flatMap(([key, each]) => textsTested(each, walk, key === "test")) : [];
  if (!Array.isArray(part)) return typeof part === "string" ? [part] : [];
  return part[0] === "$" ? [walk.play.values.get(part[1])] : part.slice(1).flatMap((each) => textsTested(each, walk, true));
};
