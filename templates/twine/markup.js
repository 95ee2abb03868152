/* The reading of the added macros' own markup. Nothing here needs SugarCube. */

const MACRO = /<<(\/?[A-Za-z][\w-]*|[=-])((?:`(?:\\.|[^`\\])*`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[\[[^\n]*?\]\]+|[^>]|>(?!>))*)>>/g;
const COMMENT = /\/\*[^]*?\*\/|\/%[^]*?%\/|<!--[^]*?-->/g;

/**
 * Dice, with each variable's value in its place.
 * @param {string} dice
 * @param {(variable: string) => unknown} valueFor
 */
function withValues(dice, valueFor) {
  return dice.replace(/[$_][A-Za-z_]\w*(?:\.[A-Za-z_]\w*|\[[^[\]]*\])*/g, (variable, at) =>
    variable[0] === "_" && /[^\WdD]/.test(dice[at - 1] ?? "") ? variable : asOneTerm(String(valueFor(variable))),
  );
}

/** A value stays one term of the dice that name it, and a die of 66 sides does not become a d66. */
const asOneTerm = (/** @type {string} */ text) => (/^(?!666?$)[a-z\d]+$/i.test(text) ? text : `(${text})`);
const withoutThousands = (/** @type {string} */ text) => text.replace(RegExp(RANGES.thousands, "g"), (figure) => figure.replace(/,/g, ""));
const plainFigures = (/** @type {string} */ text) => withoutThousands(text.replace(RegExp(RANGES.dashes, "g"), "-"));

/**
 * The <<when>>s and the <<else>> of a <<oneof>>. SugarCube would also split it at the <<else>> of an <<if>> inside.
 * @param {string} body
 * @param {(macro: string) => boolean} isBlock
 */
function branchesOf(body, isBlock) {
  /** @type {{ name: string, test: string, contents: string }[]} */
  const branches = [];
  let depth = 0;
  let start = 0;
  const close = (/** @type {number} */ end) => branches.length && (branches[branches.length - 1].contents = body.slice(start, end));
  for (const { 0: tag, 1: name = "", 2: test, index } of body.matchAll(RegExp(`${COMMENT.source}|${MACRO.source}`, "g"))) {
    if (isBlock(name)) depth++;
    else if (isBlock(name.replace(/^(\/|end)/, ""))) depth--;
    else if (!depth && (name === "when" || name === "else")) {
      close(index);
      branches.push({ name, test, contents: "" });
      start = index + tag.length;
    }
  }
  close(body.length);
  return branches;
}

/**
 * A table's cells, and whether its first row is marked as headings.
 * @param {string} body
 */
function rowsOf(body) {
  const bars = RegExp(`${MACRO.source}|\\[\\[.*?\\]\\]|\\|`, "g");
  /** @type {string[][]} */
  const rows = [];
  let headed = false;
  for (const line of body.split("\n").map((each) => each.trim())) {
    if (/^\|(\s*:?-+:?\s*\|)+$/.test(line)) headed ||= rows.length === 1;
    else if (line.replace(COMMENT, "").trim()) {
      const at = [...line.matchAll(bars)].flatMap((found) => (found[0] === "|" ? found.index : []));
      const ending = line.slice(at[at.length - 1] + 1);
      if (at.length < 3 || at[0] || !/^h?$/.test(ending)) throw new Error(`"${line}" is not a row, like |3-4|Stunned|`);
      const cells = at.slice(1).map((end, index) => line.slice(at[index] + 1, end).trim());
      if (!rows.length) headed = ending === "h" || cells[0].startsWith("!");
      else if (cells.length !== rows[0].length) throw new Error(`"${line}" has ${cells.length} cells, and the first row has ${rows[0].length}`);
      rows.push(cells);
    }
  }
  if (!rows.length) throw new Error("the table has no rows");
  return { rows, headed };
}

/**
 * The indices of the ranges that fit a key.
 * @param {string[]} ranges
 * @param {unknown} key
 */
function fitting(ranges, key) {
  const plain = ranges.map((range) => range.replace(/^!/, "").replace(/\s+/g, " ").trim().toLowerCase());
  const found = plain.flatMap((range, index) => ([...withoutThousands(range).split(RegExp(RANGES.separator)), range].some((part) => fits(part.trim(), key)) ? index : []));
  return !found.length && RANGES.theRest.includes(plain[plain.length - 1]) ? [plain.length - 1] : found;
}

/**
 * @param {string} range In lower case.
 * @param {any} key
 */
function fits(range, key) {
  const figures = (/** @type {string} */ form) =>
    RegExp(`^(?:${form})$`)
      .exec(plainFigures(range))
      ?.slice(1)
      .flatMap((figure) => (figure === "00" ? 100 : figure ? +figure : []));
  const ends = figures(RANGES.span);
  if (ends) return ends.length > 1 ? key >= Math.min(...ends) && key <= Math.max(...ends) : key === ends[0];
  for (const [comparison, form] of Object.entries(RANGES.open)) {
    const [end] = figures(form) ?? [];
    if (end !== undefined) return comparison.includes(key < end ? "<" : key > end ? ">" : key >= end ? "=" : "?");
  }
  return range === String(key).toLowerCase() || (typeof key === "boolean" && range === (key ? "yes" : "no"));
}

/** What a cell stores, if anything. */
function storedBy(/** @type {string} */ cell) {
  const text = cell.split(/<<|\[\[/)[0].trim();
  const figure = RegExp(`^(${RANGES.number})\\s*%?$`).exec(plainFigures(text));
  if (figure) return +figure[1];
  return /^-?$/.test(plainFigures(text)) ? undefined : /^(true|false)$/.test(text) ? text === "true" : text;
}

function hasText(/** @type {string} */ cell) {
  return !!cell.replace(MACRO, (tag, name) => (/^(set|run|unset|goto|assert)$/.test(name) ? "" : tag)).trim();
}
