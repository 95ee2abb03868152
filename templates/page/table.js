/* The character in play, and all that can be done to one. Nothing here touches the screen. */
/** @import { Edition, Flow, Move, SavedWalk } from "./types.js" */
import { Rules } from "../engine/rules.js";
import { attempt } from "../engine/values.js";
import { replayed, restored } from "./saves/carrying.js";
import { saved } from "./saves/positions.js";
import { Shelf } from "./saves/shelf.js";
import { Walk } from "./walk.js";
import { say } from "./words.js";

const FIRST_NAME = say`Character 1`;

export class Table {
  name = "";
  /** What the player must be told, until the next move. */
  notice = "";
  /** @type {SavedWalk[]} The walks that restarts left behind. */
  earlier = [];
  /** @type {string | undefined} What this tab last read or wrote. If the shelf holds something else, another tab has played. */
  seen;

  /**
   * @param {Flow} flow
   * @param {() => void} show Called after every change.
   */
  constructor(flow, show) {
    this.rules = /** @type {Edition} */ (new Rules(flow));
    this.shelf = new Shelf(flow);
    this.show = show;
    this.walk = this.newWalk();
  }

  get canUndo() {
    return this.walk.last >= 0 || (!this.walk.origin && this.earlier.length > 0);
  }

  /** What earlier walks were last told of the variable that is asked for. */
  get recalled() {
    const { query } = this.walk;
    return query?.once && !query.dice ? this.earlier.flatMap((walk) => walk.moves).findLast((move) => move.answer === query.variable)?.value : undefined;
  }

  newWalk() {
    return new Walk(this.rules, this.shelf.flow.settings).drawAll();
  }

  /** Opening writes nothing, so a save that cannot be read, or that is of other rules, stays as it is. */
  open(name = this.shelf.last || FIRST_NAME) {
    const text = this.shelf.text(name);
    [this.name, this.seen, this.notice, this.earlier, this.walk] = [name, text, "", [], this.newWalk()];
    if (text !== undefined && !attempt(() => this.restore(this.shelf.walksIn(text) ?? []))) {
      [this.name, this.seen, this.notice] = [this.shelf.freeName(name), undefined, say`${name} could not be read, and is left as it is.`];
    }
    this.shelf.last = this.name;
    this.show();
  }

  /** Goes on with the last of the walks. */
  restore(/** @type {SavedWalk[]} */ walks) {
    const last = walks[walks.length - 1];
    const walk = restored(this.rules, last);
    [this.walk, this.earlier] = [walk, walks.slice(0, -1)];
    if (walk.origin && walk.last < 0) this.notice = say`The rules have changed. ${walk.obstacle || say`What has happened stands.`}`;
    this.notice = last.state.notice ?? this.notice;
    return walk;
  }

  take(/** @type {Move} */ move) {
    const isTaken = this.walk.take(move);
    if (isTaken) this.change();
    return isTaken;
  }

  /** Takes back the player's last move, or the restart if there has been no move since. */
  undo() {
    if (!this.canUndo) return;
    const { settings, origin, log, past, moves, last } = this.walk;
    if (last < 0) this.change(this.earlier);
    else {
      this.walk = replayed(this.rules, settings, origin, log.slice(0, past), moves.slice(0, last)) || this.walk;
      this.change();
    }
  }

  restart() {
    this.earlier = this.walksWorthKeeping();
    this.walk = this.newWalk();
    this.change();
  }

  goBackTo(/** @type {SavedWalk} */ walk) {
    this.change([...this.walksWorthKeeping().filter((each) => each !== walk), walk]);
  }

  walksWorthKeeping() {
    return this.walk.last >= 0 || this.walk.past ? [...this.earlier, saved(this.walk)] : this.earlier;
  }

  /** @param {SavedWalk[]} [walks] To go on with, in place of those in play. */
  change(walks) {
    this.notice = "";
    if (walks) this.restore(walks);
    this.save();
    this.show();
  }

  save() {
    const { shelf, name } = this;
    if ((shelf.text(name) ?? this.seen) !== this.seen) {
      shelf.last = this.name = shelf.freeName(name);
      this.notice = say`Another tab has changed ${name}, so this one goes on as ${this.name}.`;
    }
    this.seen = shelf.textOf(this.name, [...this.earlier, saved(this.walk)]);
    if (!shelf.put(this.name, this.seen)) this.notice = say`This browser will not save. Use Party to keep a file.`;
  }

  /** @param {string} [text] A save, from a file. */
  add(/** @type {string} */ name, text) {
    const free = this.shelf.freeName(name);
    if (text) this.shelf.put(free, text);
    this.open(free);
    if (!text) this.change();
  }

  rename(/** @type {string} */ name, /** @type {string} */ wanted) {
    const { shelf } = this;
    const [text, free] = [shelf.text(name), shelf.freeName(wanted)];
    if (text !== undefined && !shelf.put(free, text) && !shelf.unstored.has(name)) return shelf.remove(free);
    shelf.remove(name);
    if (name === this.name) this.open(free);
  }

  remove(/** @type {string} */ name) {
    this.shelf.remove(name);
    if (name === this.name) this.open(this.shelf.names()[0] ?? FIRST_NAME);
  }
}
