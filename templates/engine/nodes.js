/* What each kind of node does. */
/** @import { Arm, Program, Runners, Takes, Value } from "./types.js" */
import { readDice } from "../dice/index.js";
import { CONTROL } from "./control.js";
import { NO_VALUE, present } from "./operators.js";
import { REVISIONS } from "./revision.js";
import { cloned, CHOICE, Fault, isCollection, isNothing, measure, numberOf, printed, shown } from "./values.js";

/** Thrown to leave whatever is running, for a jump that does not wait. */
export class Leave {}

/** @type {Omit<Runners, keyof typeof CONTROL | keyof typeof REVISIONS>} */
export const RUNNERS = {
  Print(play, { expr, style = 0, written }, scope) {
    const standIn = play.isStatus ? "–" : written;
    let text = standIn ?? "";
    try {
      const value = present(expr, play);
      if (!standIn || !(isNothing(value) || (play.isStatus && Number.isNaN(value)))) text = (play.dialect?.printed ?? printed)(value);
      STORY: if (written && play.dialect?.condition && typeof value === "boolean") text = "";
    } catch (error) {
      const lenient = standIn && play.rigour < NO_VALUE && !play.dialect?.condition;
      if (!play.isStatus && !(lenient && error instanceof Fault && ["wrong-type", "unset-variable"].includes(error.code))) throw error;
    }
    play.show(scope, ...text.split("\n").flatMap((line) => [{ layout: "break" }, { text: line, style }]).slice(1));
  },

  Set(play, { variable, expr }) {
    if (variable && (play.given.has(variable) || (play.isStatus && variable[0] !== "_"))) return;
    let value = play.value(expr);
    STORY: if (play.dialect?.condition) value = cloned(measure(value));
    if (variable) play.store(variable, value);
  },

  Change: (play, node, scope) => RUNNERS.Set(play, node, scope),

  Assert(play, { test, source }) {
    if (!play.isStatus && !play.value(test)) throw new Fault("assertion", `${source} does not hold.`);
  },

  If(play, { arms, kind }, scope) {
    const applies = (/** @type {Arm} */ { test, source }, /** @type {number} */ at) => {
      try {
        return test !== undefined && (play.dialect?.condition ?? Boolean)(play.value(test));
      } catch (error) {
        // Where a test fails to give true or false, Harlowe shows its hook, and those of the tests that follow.
        const rest = play.dialect?.condition && kind === "first" ? arms.slice(at).flatMap((arm) => arm.body ?? []) : [];
        throw error instanceof Fault ? Object.assign(error, { source, rest }) : error;
      }
    };
    const exclusive = kind !== "first" && kind !== "implied";
    const tested = !exclusive ? [arms.find(applies) ?? []].flat() : arms.filter(applies);
    const chosen = tested.length ? tested : arms.filter((arm) => arm.test === undefined);
    if (exclusive && chosen.length !== 1) {
      const what = kind === "oneof" ? "rules apply here" : `${kind}s of the table fit`;
      throw new Fault(chosen.length ? "overlap" : "gap", `${chosen.length || "No"} ${what}, where exactly one must.`);
    }
    return play.body(chosen[0]?.body ?? [], scope);
  },

  *Question(play, { kind, variable, arguments: exprs, prompt, once, faces, guard }) {
    if (play.isStatus || (once && play.values.has(variable))) return;
    const idle = guard !== undefined && !play.value(guard);
    const takes = idle ? { low: 0, high: 0 } : answersTo(kind, exprs.map((expr) => play.value(expr)), !!faces, play.program);
    const { value } = yield* play.wait({ kind, variable, prompt, once, ...takes });
    play.values.set(variable, cloned(value));
  },

  Link(play, link, { muted, captured, again }) {
    if (muted && link.action !== "soon") return;
    const target = link.target === undefined ? undefined : shown(play.value(link.target));
    const label = shown(play.value(link.label)) || target || "Continue";
    const kept = new Map((link.body ? captured : []).map((name) => [name, play.values.get(name)]));
    const repeats = again && !kept.size && link.action !== "once" && link.action !== "soon";
    const choice = { label, target, usual: !!play.value(link.usual), link, kept, repeats };
    const words = play.scenes.at(-1)?.pieces.at(-1);
    if (words && "text" in words && words.style & CHOICE && !link.over) words.choice ??= choice;
    if (play.page) play.page.add(choice);
    else play.choices.push(choice);
  },

  Goto(play, { target, now }) {
    play.jump = shown(play.value(target));
    if (now) throw new Leave();
  },

  Include(play, { target }, scope) {
    const name = shown(play.value(target));
    const inside = play.deeper(scope, name);
    return play.body(play.rules.bodyOf(name), inside);
  },

  Group(play, { body, muted }, scope) {
    return play.body(body, { ...scope, muted: muted ?? scope.muted });
  },

  Table(play, { body }, scope) {
    return play.body(body, scope);
  },

  Widget() {},

  Unsupported(play, { notice, body }, scope) {
    if (!play.isStatus) play.mark(scope, notice);
    return play.body(body ?? [], scope);
  },
};

FULL: Object.assign(RUNNERS, CONTROL);
STORY: Object.assign(RUNNERS, REVISIONS);

/**
 * What a question can be answered with, once its arguments are worked out.
 * @type {(kind: string, given: Value[], faces: boolean, program: Program) => Takes}
 */
const answersTo = (kind, given, faces, { limits }) => {
  const among = (/** @type {Value[]} */ options) => ({ options, low: 0, high: -1 });
  if (kind === "yesno") return among([true, false]);
  if (kind === "write") return among([shown(given[0])]);
  if (kind === "pick") {
    const options = [...new Set(given.flat())];
    if (options.length && !options.some((each) => isNothing(each) || isCollection(each))) return among(options);
    throw new Fault("wrong-type", "There are no words to pick from.");
  }
  if (kind === "roll") {
    const dice = readDice(shown(given[0]), faces, limits.dice);
    if (dice) return { dice, low: dice.low, high: dice.high };
    throw new Fault("arithmetic", `"${shown(given[0])}" cannot be rolled.`);
  }
  const [low, high] = given.map(numberOf);
  const usable = kind === "ask" ? [low, high].every(Number.isSafeInteger) && low <= high : Math.max(Math.abs(low), Math.abs(high)) < 2 ** 53;
  if (usable) return { low: Math.trunc(Math.min(low, high)) + 0, high: Math.trunc(Math.max(low, high)) + 0 };
  throw new Fault("arithmetic", `No range of whole numbers runs from ${shown(given[0])} up to ${shown(given[1])}.`);
};
