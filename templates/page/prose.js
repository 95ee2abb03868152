/* A stream of pieces set as paragraphs, lists and tables, as flowrun/program/prose.py sets it. */
/** @import { Choice, Piece, Span } from "../engine/types.js" */
/** @import { Child } from "./dom.js" */
import { CHOICE } from "../engine/values.js";
import { byId, element } from "./dom.js";

/** @typedef {{ kind: string, lines: Span[][][] }} Block Each line is a list of cells, and only a table's has several. */

/** @type {(keyof HTMLElementTagNameMap)[]} */
const STYLE_TAGS = ["strong", "em", "u", "s", "code", "b", "mark", "i"];
const REASON = 128;
const PICTURE = 256;

export const visible = (/** @type {string} */ text) => {
  // From right to left, dice and signed numbers are isolated, as flowrun/direction.py does it.
  FULL: if (document.dir) text = text.replace(/(?<!\w)\d*d[\dF%](?:[\w!]|[-+−×*<>=]+(?=\d))*|(?<![\p{L}\d])[-+−]\d+/gu, "\u2066$&\u2069");
  return text.replace(/[\0-\b\v-\x1f]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));
};

/** @typedef {(choice: Choice) => (() => void) | undefined} Taker Gives what takes a choice, if it is on offer. */

function styled(/** @type {Span} */ { text, style, href, choice }, /** @type {Taker | undefined} */ taker) {
  FULL: {
    const held = style & PICTURE && /** @type {SVGImageElement | null} */ (byId(`picture ${href}`));
    if (held) return element("img", { src: held.href.baseVal, alt: /: (.*)]/s.exec(text)?.[1] ?? "", className: held.classList.value, width: held.width.baseVal.value });
  }
  const marked = STYLE_TAGS.reduce((inner, tag, bit) => (style & (1 << bit) ? element(tag, {}, inner) : inner), /** @type {Child} */ (visible(text)));
  const take = choice && taker?.(choice);
  // The same choice has a button below, which is the one for keyboards and screen readers.
  if (take) return element("u", { className: "link", onclick: take }, marked);
  return href && style < PICTURE ? element("a", { href, rel: "noreferrer" }, marked) : marked;
}

/* A line of nothing but choices is left out, all but its reasons: they have their buttons. */
function withoutBareChoices(/** @type {Span[][]} */ cells) {
  const spans = cells.flat();
  const inASentence = spans.some((span) => !(span.style & (CHOICE | REASON)) && /[\p{L}\p{N}]/u.test(span.text));
  return inASentence || !spans.some((span) => span.style & CHOICE) ? cells : [spans.filter((span) => span.style & REASON)];
}

export function blocksOf(/** @type {Piece[]} */ pieces) {
  /** @type {Block[]} */
  const blocks = [];
  /** @type {Span[][]} */
  let cells = [[]];
  let [kind, joins] = ["paragraph", false];
  for (const piece of [...pieces, { layout: "break" }]) {
    if ("text" in piece) cells.at(-1)?.push(piece);
    else if (piece.layout === "cell") cells.push([]);
    else {
      cells = withoutBareChoices(cells);
      if (cells.length > 1 && !cells.at(-1)?.some((span) => span.text.trim())) cells.pop();
      if (kind === "rule" || cells.flat().some((span) => /[^ \t\n]/.test(span.text))) {
        if (!(joins && blocks.at(-1)?.kind === kind)) blocks.push({ kind, lines: [] });
        blocks.at(-1)?.lines.push(cells);
        joins = kind !== "heading";
      } else if (piece.layout === "break") joins = false;
      joins &&= piece.layout !== "paragraph";
      [kind, cells] = [piece.layout === "break" ? "paragraph" : piece.layout, [[]]];
    }
  }
  return blocks;
}

export const plain = (/** @type {Block} */ { lines }) => lines.map((line) => line.map((cell) => cell.map((span) => span.text).join("")).join(" | ")).join("\n");

/** @type {(block: Block, taker?: Taker) => HTMLElement} */
export const setBlock = ({ kind, lines }, taker) => {
  const spaced = (/** @type {Span[][]} */ line) => line.flatMap((cell) => [...cell.map((span) => styled(span, taker)), " "]);
  if (kind === "rule") return element("hr");
  if (kind === "bullet" || kind === "number") return element(kind === "bullet" ? "ul" : "ol", {}, lines.map((line) => element("li", {}, spaced(line))));
  if (kind === "table") {
    const rows = lines.map((line) => element("tr", {}, line.map((cell) => element("td", {}, spaced([cell])))));
    return element("div", { className: "table", tabIndex: 0 }, element("table", {}, rows));
  }
  const content = lines.flatMap((line, index) => [index > 0 && element("br"), ...spaced(line)]);
  return element(kind === "heading" ? "h3" : kind === "quote" ? "blockquote" : "p", { className: kind }, content);
};
