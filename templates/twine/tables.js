/* <<table>>. */

/** @type {MacroDefinition} */
const TABLE = {
  tags: null,
  handler() {
    const quoted = this.args.raw.match(/`[^`]*`|"[^"]*"|'[^']*'|\S+/g)?.filter((argument) => /^["']/.test(argument)) ?? [];
    const keys = this.args.slice(0, this.args.length - quoted.length);
    const variables = this.args.slice(keys.length);
    if (keys.length !== 1 && keys.length !== 2) throw new Error("a table takes one or two keys, and then any variables in quotes");
    const { rows, headed } = rowsOf(withLineBreaks(this.payload[0].contents));
    const headings = headed || keys.length === 2 ? rows.splice(0, 1)[0].slice(1) : [];
    const row = rows[theOne("row", rows.map(([range]) => range), keys[0])].slice(1);
    const cells = keys.length === 2 ? [row[theOne("column", headings, keys[1])]] : row;

    for (const [index, cell] of cells.entries()) {
      if (cells.length > 1 && hasText(cell)) {
        const heading = headings[index]?.replace(/^!/, "").trim();
        if (this.output.lastChild && this.output.lastChild.nodeName !== "BR") this.output.append(document.createElement("br"));
        if (heading) jQuery(this.output).append(jQuery("<strong>").text(`${heading}:`), " ");
      }
      const value = variables[index] && valueIn(cell);
      if (value !== undefined && variables[index] && !State.setVar(variables[index], value)) throw new Error(`cannot set ${variables[index]}`);
      new Wikifier(this.output, cell);
      if (TempState.break) break;
    }
  },
};

/** What a cell shows before its first macro or link. */
function valueIn(/** @type {string} */ cell) {
  const lead = cell.split(/<<|\[\[/)[0].trim();
  if (/^[$_][A-Za-z_][\w$]*(\.[A-Za-z_]\w*|\[[^[\]]*\])*$/.test(lead)) return State.getVar(lead);
  const shown = document.createElement("span");
  new Wikifier(shown, ` ${lead}`);
  const text = (shown.textContent ?? "").trim();
  return /(\$|\b_)[A-Za-z_]/.test(lead) ? text : storedBy(text);
}

/** @type {(kind: string, ranges: string[], key: unknown) => number} */
function theOne(kind, ranges, key) {
  const found = fitting(ranges, key);
  if (found.length !== 1) throw new Error(`${found.length} ${kind}s fit ${key}, where exactly one must`);
  return found[0];
}

/** Under nobr, SugarCube has already joined a table's rows into one line. The story's source still has them apart. */
function withLineBreaks(/** @type {string} */ body) {
  if (body.includes("\n")) return body;
  const written = jQuery("tw-passagedata").text().replace(/\r/g, "").split("<</table>>");
  const joined = (/** @type {string} */ text) => text.replace(/\n+/g, " ");
  for (const before of written) {
    const opening = [...before.matchAll(MACRO)].reverse().find((tag) => tag[1] === "table");
    const inside = opening && before.slice(opening.index + opening[0].length);
    if (inside && joined(inside) === body) return inside;
  }
  return body;
}
