/* One key in the browser's storage for each character. Where storage is blocked or full, they last as long as the page. */
/** @import { Flow, Save, SavedWalk, Traits } from "../types.js" */
import { attempt } from "../../engine/values.js";
import { upgraded } from "./format1.js";
import { keyOf, lastKeyOf } from "./keys.js";

const VERSION = 2;

const namesUnder = (/** @type {string} */ prefix) =>
  (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));

export class Shelf {
  /** @type {Map<string, string>} What the browser would not store. */
  unstored = new Map();
  /** @type {Traits[]} The earlier ones, once they are unpacked. */
  editions = [];

  /** What is filed under a former id moves to the present one. */
  constructor(/** @type {Flow} */ flow) {
    /** @type {Flow} */
    this.flow = flow;
    for (const id of flow.formerIds) {
      for (const name of namesUnder(keyOf(id))) {
        if (this.put(this.freeName(name), localStorage[keyOf(id, name)])) localStorage.removeItem(keyOf(id, name));
      }
    }
  }

  /** Who was played last, in this tab if it has played. */
  get last() {
    const keys = [this.flow.id, ...this.flow.formerIds].map(lastKeyOf);
    return attempt(() => keys.map((key) => sessionStorage[key] ?? localStorage[key]).find(Boolean)) ?? "";
  }

  set last(/** @type {string} */ name) {
    const key = lastKeyOf(this.flow.id);
    attempt(() => (localStorage[key] = sessionStorage[key] = name));
  }

  names() {
    return [...new Set([...namesUnder(keyOf(this.flow.id)), ...this.unstored.keys()])].sort(Intl.Collator(undefined, { numeric: true }).compare);
  }

  freeName(/** @type {string} */ name) {
    let free = name;
    for (let number = 2; this.text(free) !== undefined; number++) free = `${name} (${number})`;
    return free;
  }

  /** @returns {string | undefined} */
  text(/** @type {string} */ name) {
    return this.unstored.get(name) ?? attempt(() => localStorage[keyOf(this.flow.id, name)]);
  }

  /** @returns {SavedWalk[] | undefined} Nothing if it cannot be read. */
  walksIn(text = "") {
    return attempt(() => {
      const save = JSON.parse(text);
      if (save.version === 1) return upgraded(save, [this.flow, ...this.editions], this.flow.settings);
      const isWhole = (/** @type {SavedWalk} */ { log, state }) => log.every((entry) => entry.words.at) && state.status.at;
      return save.version === VERSION && save.flow === this.flow.heading.flow && save.walks.every(isWhole) ? save.walks : undefined;
    });
  }

  /** @type {(name: string, walks: SavedWalk[]) => string} */
  textOf(name, walks) {
    return JSON.stringify(/** @satisfies {Save} */ ({ version: VERSION, ...this.flow.heading, name, walks }));
  }

  /** Whether the text will outlast the page. */
  put(/** @type {string} */ name, /** @type {string} */ text) {
    this.unstored.set(name, text);
    return attempt(() => (localStorage.setItem(keyOf(this.flow.id, name), text), this.unstored.delete(name)));
  }

  remove(/** @type {string} */ name) {
    this.unstored.delete(name);
    attempt(() => localStorage.removeItem(keyOf(this.flow.id, name)));
  }
}
