/* Elements, and a stream of pieces set as paragraphs, lists and tables, as flowrun/program/prose.py sets it. */
export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

const STYLE_TAGS = ["strong", "em", "u", "s", "code", "b", "mark", "i"];
const [CHOICE, REASON] = [32, 128];

export function styled({ text, style, href }) {
  const words = text.replace(/[\0-\b\v-\x1f]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));
  const marked = STYLE_TAGS.reduce((inner, tag, bit) => (style & (1 << bit) ? element(tag, {}, inner) : inner), words);
  return href ? element("a", { href, rel: "noreferrer" }, marked) : marked;
}

/* A line of nothing but choices is left out, all but its reasons: they have their buttons. */
function withoutBareChoices(cells) {
  const spans = cells.flat();
  const inASentence = spans.some((span) => !(span.style & (CHOICE | REASON)) && /[\p{L}\p{N}]/u.test(span.text));
  return inASentence || !spans.some((span) => span.style & CHOICE) ? cells : [spans.filter((span) => span.style & REASON)];
}

export function blocksOf(pieces) {
  const blocks = [];
  let [kind, cells, joins] = ["paragraph", [[]], false];
  for (const piece of [...pieces, { layout: "break" }]) {
    if (!piece.layout) cells.at(-1).push(piece);
    else if (piece.layout === "cell") cells.push([]);
    else {
      cells = withoutBareChoices(cells);
      if (cells.length > 1 && !cells.at(-1).some((span) => span.text.trim())) cells.pop();
      if (kind === "rule" || cells.flat().some((span) => /[^ \t\n]/.test(span.text))) {
        if (!(joins && blocks.at(-1).kind === kind)) blocks.push({ kind, lines: [] });
        blocks.at(-1).lines.push(cells.map((cell) => cell.map(styled)));
        joins = kind !== "heading";
      } else if (piece.layout === "break") joins = false;
      joins &&= piece.layout !== "paragraph";
      [kind, cells] = [piece.layout === "break" ? "paragraph" : piece.layout, [[]]];
    }
  }
  return blocks;
}

export function setBlock({ kind, lines }) {
  const spaced = (line) => line.flatMap((cell) => [...cell, " "]);
  if (kind === "rule") return element("hr");
  if (kind === "bullet" || kind === "number") return element(kind === "bullet" ? "ul" : "ol", {}, lines.map((line) => element("li", {}, spaced(line))));
  if (kind === "table") {
    const rows = lines.map((line) => element("tr", {}, line.map((cell) => element("td", {}, cell, " "))));
    return element("div", { className: "table", tabIndex: 0 }, element("table", {}, rows));
  }
  const content = lines.flatMap((line, index) => [index ? element("br") : "", ...spaced(line)]);
  return element({ heading: "h3", quote: "blockquote" }[kind] ?? "p", { className: kind }, content);
}
