/* A status line, which wraps between its clauses. A track such as "2 of 3" is drawn as pips, and a long one gets a bar. */
import { element } from "./dom.js";
import { visible } from "./prose.js";

const MOST_PIPS = 6;

function track(/** @type {string} */ words) {
  const [value, max] = words.split(" of ").map(Number);
  if (!(/^\d+ of \d+$/.test(words) && max && value <= max)) return words;
  if (max > MOST_PIPS) return element("span", {}, words, element("progress", { value, max, ariaHidden: "true" }));
  const pips = Array.from({ length: max }, (_, at) => element("i", { className: at < value ? "full" : "" }));
  return element("span", { className: "pips" }, element("span", { className: "unseen" }, words), pips);
}

const clause = (/** @type {string} */ words) => element("span", { className: "clause" }, words.split(/([-−.]?\d+ of \d+)\b/).map(track));

export function statusLine(/** @type {string} */ status) {
  // A flow that has a status line never gets the small player.
  FULL: if (status) return (visible(status).match(/\S.*?([,:;](?= )|$)/g) ?? []).flatMap((words, at) => [at > 0 && " ", clause(words)]);
  return [status];
}
