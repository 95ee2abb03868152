/* A passage that changes in place, as flowrun/engine/revision.py has it. */
/** @import { Choice, Item, Piece, Runners } from "./types.js" */
import { CHOICE, Fault } from "./values.js";

/** What is written goes before each cursor of the present depth, or at depth 0 comes last. */
export class Page {
  /** @type {Item[]} */
  items = [];
  depth = 0;
  /** Whether it has changes that no scene has shown. */
  stale = false;

  add(/** @type {Item[]} */ ...written) {
    if (!this.depth) this.items.push(...written);
    for (let at = this.depth ? this.items.length : 0; at--; ) if (this.isCursor(this.items[at])) this.items.splice(at, 0, ...written);
    this.stale ||= written.some((item) => this.depth || ("link" in item && item.link.over));
  }

  isCursor(/** @type {Item} */ item) {
    return "cursor" in item && item.cursor === this.depth;
  }

  /** Start writing into each region of that name, if there are any. Returns how many. */
  open(/** @type {string} */ name, /** @type {string} */ how) {
    const spans = [];
    let [start, depth] = [0, 0];
    for (const [at, item] of this.items.entries()) {
      if (!("names" in item && (depth || item.names.includes(name)))) continue;
      [start, depth] = [depth ? start : at, depth + (item.names.length ? 1 : -1)];
      if (!depth) spans.unshift([start, at]);
    }
    for (const [first, last] of spans) {
      const [from, to] = { prepend: [first + 1, first + 1], append: [last, last], replace: [first + 1, last] }[how] ?? [first, last + 1];
      this.items.splice(from, to - from, { cursor: this.depth + 1 });
    }
    if (spans.length) [this.depth, this.stale] = [this.depth + 1, true];
    return spans.length;
  }

  close() {
    this.items = this.items.filter((item) => !this.isCursor(item));
    this.depth--;
  }

  /** Start writing where the link is. The piece before it is its words. */
  take(/** @type {Choice} */ choice) {
    const { action = "stay", shows = "after", over } = choice.link;
    const [place, cursor] = [this.items.indexOf(choice), { cursor: 1 }];
    [this.depth, this.stale] = [1, this.stale || action !== "soon"];
    this.items.splice(place, action === "stay" ? 0 : 1, cursor);
    const words = this.items[place - 1];
    if (action !== "once" || over || !(words && "text" in words && words.style & CHOICE)) return;
    const kept = { ...words, style: words.style & ~CHOICE, choice: undefined };
    this.items.splice(place - 1, 2, ...({ after: [kept, cursor], before: [cursor, kept] }[shows] ?? [cursor]));
  }

  /** Those on offer. One that lies over a region is offered there, for as long as there is such a region. */
  choices() {
    /** @type {Choice[][]} Those that may be added many times, in each region that is open. */
    const seen = [[]];
    this.items = this.items.filter((item) => {
      if ("names" in item) return item.names.length ? seen.unshift([]) : seen.shift();
      if (!("link" in item && item.repeats)) return true;
      return !seen[0].some((old) => old.link === item.link && old.label === item.label && old.target === item.target) && seen[0].push(item);
    });
    const waiting = new Set(this.overlays());
    const offered = this.items.flatMap((item) => {
      if ("names" in item) return [...waiting].filter((each) => item.names.includes(each.link.over ?? "") && waiting.delete(each));
      return "link" in item && !item.link.over ? [item] : [];
    });
    return offered.sort((a, b) => Number(!!a.link.amends) - Number(!!b.link.amends));
  }

  overlays() {
    return this.items.flatMap((item) => ("link" in item && item.link.over ? [item] : []));
  }

  /** The text, in which the words of a region that a link lies over are that link's. */
  pieces() {
    const overlays = this.overlays();
    /** @type {(Choice | undefined)[]} */
    const linked = [];
    this.stale = false;
    return this.items.flatMap((item) => {
      if ("names" in item && !item.names.length) linked.shift();
      else if ("names" in item) linked.unshift(overlays.find((each) => item.names.includes(each.link.over ?? "")) ?? linked[0]);
      if ("text" in item && linked[0]) return [{ ...item, style: item.style | CHOICE, choice: item.choice ?? linked[0] }];
      return /** @type {Piece[]} */ ("text" in item || "layout" in item ? [item] : []);
    });
  }
}

/** @type {Pick<Runners, "Region" | "Revise">} */
export const REVISIONS = {
  *Region(play, { names, body }, scope) {
    const page = scope.muted ? undefined : play.page;
    page?.add({ names });
    const skip = yield* play.body(body, scope);
    page?.add({ names: [] });
    return skip;
  },

  *Revise(play, { how, region, body, needed, each }, scope) {
    const { page } = play;
    const regions = page?.open(region, how);
    if (!page || !(regions || needed)) return undefined;
    if (!regions) throw new Fault("format-error", `There is no "${region}" on the page.`);
    if (regions > 1 && each) {
      page.close();
      throw new Fault("unsupported", "This would run once for each of several places.");
    }
    const skip = yield* play.body(body, { ...scope, muted: false });
    page.close();
    return skip;
  },
};
