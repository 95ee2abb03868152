/* Saves in format 1. They hold no state, so the rules that they were played under must give it. */
/** @import { Edition, Flow, Move, SavedWalk, SaveInFormat1 } from "../types.js" */
import { Rules } from "../../engine/rules.js";
import { replayed } from "./carrying.js";
import { saved } from "./positions.js";

/** @type {(move: SaveInFormat1["moves"][0]) => Move} */
const moveOf = ([verb, subject, value, index]) =>
  verb === "choose" ? { choose: subject, to: value, index } : verb === "jump" ? { jump: subject } : verb === "draw" ? { draw: value } : { answer: subject, value };

/**
 * Where its own edition is not to be had, the walk stands only if it still comes to the same status, word for word.
 * @type {(save: SaveInFormat1, flow: Flow) => SavedWalk}
 */
export const upgraded = ({ edition, summary, moves }, flow) => {
  const played = [flow, ...flow.former].find((each) => each.editionInFormat1 === edition);
  const walk = replayed(/** @type {Edition} */ (new Rules(played ?? flow)), flow.settings, null, [], moves.map(moveOf));
  if (walk && (played || summary === (walk.status || walk.play.passage))) return saved(walk);
  const log = moves.flatMap(([verb, subject, value]) => (verb === "draw" ? [] : { passage: "", words: verb === "answer" ? `${subject}: ${value}` : subject }));
  const state = { passage: "", status: summary, text: "", values: {}, own: [], entry: null, since: [], lost: true };
  return { edition: "", settings: flow.settings, origin: null, moves: [], past: 0, log, state };
};
