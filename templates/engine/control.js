/* Loops, widgets and captures. */
/** @import { Play } from "./play.js" */
/** @import { Runners, Scope } from "./types.js" */
import { Fault, isCollection, withRoom } from "./values.js";

/** @type {(scope: Scope, names: string[]) => Scope} */
const capturing = (scope, names) => ({ ...scope, captured: [...new Set([...scope.captured, ...names])] });

function countRound(/** @type {Play} */ play) {
  if (++play.spent.rounds > play.program.limits.rounds) throw new Fault("endless", "Loops go round for ever without waiting for you.");
}

/** @type {Pick<Runners, "Loop" | "Each" | "Skip" | "Call" | "Capture">} */
export const CONTROL = {
  *Loop(play, { before, test, body, step }, scope) {
    for (let rounds = 0, since = play.spent; ; yield* play.body(step, scope)) {
      yield* play.body(before, scope);
      if (!play.value(test)) return;
      [rounds, since] = [since === play.spent ? rounds + 1 : 1, play.spent];
      if (rounds > play.program.limits.roundsOfALoop) throw new Fault("endless", "A loop goes round for ever without waiting for you.");
      countRound(play);
      if ((yield* play.body(body, scope))?.leaves) return;
    }
  },

  *Each(play, { key, item, collection, body }, scope) {
    const given = play.value(collection);
    const items = typeof given === "string" ? [...given] : given;
    if (!isCollection(items) && !Number.isSafeInteger(items)) throw new Fault("wrong-type", "This loop has nothing to go through.");
    const keys = isCollection(items) && !Array.isArray(items) ? Object.keys(items) : undefined;
    const size = (keys ?? items).length ?? items;
    withRoom(size);
    for (let done = 0; done < size; done++) {
      countRound(play);
      const at = keys?.[done] ?? done;
      if (key) play.store(key, at);
      if (item) play.store(item, isCollection(items) ? items[at] : at);
      if ((yield* play.body(body, scope))?.leaves) return;
    }
  },

  // eslint-disable-next-line require-yield -- Only a generator can hand a value to the body that it is in.
  *Skip(_, node) {
    return node;
  },

  *Call(play, { widget, arguments: exprs }, scope) {
    const given = exprs.map((expr) => play.value(expr));
    const inside = capturing(play.deeper(scope), ["_args"]);
    const restore = play.setAside(["_args"]);
    play.values.set("_args", given);
    yield* play.body(play.rules.widgets.get(widget) ?? [], inside);
    restore();
  },

  *Capture(play, { variables, body }, scope) {
    const restore = play.setAside(variables);
    const skip = yield* play.body(body, capturing(scope, variables));
    restore();
    return skip;
  },
};
