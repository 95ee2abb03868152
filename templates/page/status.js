/* A status line. A track such as "2 of 3" is drawn as pips, and a long one gets a bar. */
import { element } from "./dom.js";
import { visible } from "./prose.js";

const MOST_PIPS = 10;

export const statusLine = (/** @type {string} */ status) =>
  visible(status)
    .split(/([-−.]?\d+ of \d+)\b/)
    .map((part, index) => {
      const [value, max] = part.split(" of ").map(Number);
      if (!(index % 2 && /^\d/.test(part) && max && value <= max)) return part;
      if (max > MOST_PIPS) return element("span", {}, part, element("progress", { value, max, ariaHidden: "true" }));
      const pips = Array.from({ length: max }, (_, at) => element("i", { className: at < value ? "full" : "" }));
      return element("span", { className: "pips" }, element("span", { className: "unseen" }, part), pips);
    });
