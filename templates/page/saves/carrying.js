/* Going on from a saved state under rules that have changed. flowrun/saves/carrying.py says how, and tests hold the two together. */
/** @import { Ran } from "../../engine/types.js" */
/** @import { Play } from "../../engine/play.js" */
/** @import { Detour, Edition, Entry, Move, Offer, Packed, Position, SavedWalk } from "../types.js" */
import { isCollection } from "../../engine/values.js";
import { Walk } from "../walk.js";
import { differing, offerOf, unpackedValues } from "./positions.js";
import { say } from "../words.js";

/**
 * Under the same rules the moves are taken again, so that they can be undone. Otherwise the state stands.
 * @type {(rules: Edition, saved: SavedWalk) => Walk}
 */
export const restored = (rules, { edition, settings, origin, moves, past, log, state }) => {
  const walk = edition === rules.program.edition && replayed(rules, settings, origin, log.slice(0, past), moves);
  const isThere = walk && ((origin && !moves.length) || (walk.play.passage === state.passage && !differing(walk, state).length));
  return (isThere ? walk : carried(rules, settings, state, log)).drawAll();
};

/** @type {(rules: Edition, settings: Packed, origin: Position | null, past: Entry[], moves: Move[]) => Walk | false} */
export const replayed = (rules, settings, origin, past, moves) => {
  const walk = origin ? carried(rules, settings, origin, past) : new Walk(rules, settings);
  return moves.every((move) => walk.follow(move)) && walk;
};

/** @type {(rules: Edition, settings: Packed, origin: Position, past: Entry[]) => Walk} */
const carried = (rules, settings, origin, past) => {
  const walk = arrival(rules, settings, origin);
  const unspent = new Map(Object.entries(settings).filter(([name]) => !walk.play.values.has(name)));
  Object.assign(walk, { origin, moves: [], log: [...past], past: past.length, unspent }).spendSetting();
  return walk;
};

/** @type {(rules: Edition, settings: Packed, position: Position) => Walk} */
const arrival = (rules, settings, position) => {
  const { passage, entry, choices } = position;
  if (!passage && !position.lost) return new Walk(rules, settings); // Play had yet to reach its first passage.
  const { visits, values: firstValues } = new Walk(rules, settings).drawAll().play;
  const opening = [...(visits[0]?.[1] ?? firstValues)].filter(([name]) => !position.own.includes(name));
  const merged = (/** @type {Packed} */ values) => new Map([...opening, ...unpackedValues(values), ...opening.filter(([name]) => name[0] !== "#")]);
  const isThere = rules.passages.has(passage);

  /** @type {(values: Packed, begin: (play: Play) => Ran) => Walk} */
  const walkFrom = (values, begin) =>
    new Walk(rules, settings, (play) => {
      [play.passage, play.values] = [isThere ? passage : "", merged(values)];
      return play.onFrom(begin(play));
    });
  /** @type {(label: string, target: string | null, values?: Packed) => Detour} */
  const detour = (label, target, values = position.values) => /** @type {Detour} */ ({ label, target, link: {}, values: merged(values) });
  const offering = (/** @type {Detour[]} */ ways, obstacle = "") => {
    const walk = walkFrom(position.values, function* (play) {
      const taken = /** @type {Detour} */ ((yield* play.wait({ choices: ways, ending: !ways.length })).choice);
      [play.values, play.jump] = [taken.values, taken.target];
    });
    return Object.assign(asSaved(walk, position), { obstacle });
  };

  if (isThere && !entry) {
    const walk = offering([]);
    walk.follow({ jump: passage });
    return walk;
  }
  const found = isThere && entry && placeInPassage(walkFrom(entry, (play) => play.enter(passage, false)), position);
  if (found) return found;
  if (choices?.every(({ acts, to }) => !acts && rules.passages.has(to ?? ""))) return offering(choices.map(({ label, to }) => detour(label, to)));
  if (isThere && entry) return offering([detour(say`Take this step again`, passage, entry)], say`"${passage}" no longer comes to where you were in it.`);
  const obstacle = position.lost ? say`This save holds only its steps, and they no longer fit.` : say`There is no "${passage}" any more.`;
  return offering([detour(say`Go on from the start`, rules.program.start)], obstacle);
};

/** @type {(walk: Walk, position: Position) => Walk | false} */
const placeInPassage = (walk, position) => {
  const { play } = walk;
  const isNoLongerAsked = (/** @type {Move} */ { answer }) => answer && answer !== walk.query?.variable;
  if (!position.since.every((move) => walk.follow(move) || isNoLongerAsked(move))) return false;
  if (!position.question && !position.choices) return walk; // The rules had broken down here, so there was no verdict to keep.
  const [changed, saved] = [differing(walk, position), unpackedValues(position.values)];
  const onlyTheFutureDiffers = position.question && !changed.length;
  if (play.path.length > 1 || !(onlyTheFutureDiffers || waitsAlike(walk, position))) return false;
  if (walk.query && changed.some((name) => isCollection(saved.get(name)))) return false; // A loop or a widget may share it.
  for (const name of changed) play.store(name, saved.get(name));
  return changed.length || position.since.length ? asSaved(walk, position) : walk;
};

/** @type {(walk: Walk, position: Position) => boolean} */
const waitsAlike = ({ query, menu, rules }, { passage, question, choices }) => {
  if (!menu || !choices) return !!query && query.variable === question;
  const key = (/** @type {Offer} */ { to, label, acts }) => `${to}\n${acts ? label : ""}`;
  const [old, now] = [choices.map(key), menu.choices.map(offerOf).map(key)];
  const isNested = old.every((each) => now.includes(each)) || now.every((each) => old.includes(each));
  return (isNested && !old.length === !now.length) || !rules.program.judges.includes(passage);
};

/** @type {(walk: Walk, position: Position) => Walk} */
const asSaved = (walk, { passage, text }) => {
  walk.play.scenes = [{ passage, pieces: text.split("\n").flatMap((line) => [{ text: line, style: 0 }, { layout: "paragraph" }]) }];
  return walk;
};
