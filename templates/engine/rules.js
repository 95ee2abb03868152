/* A program, indexed for play. */
/** @import { Program } from "./types.js" */

export class Rules {
  constructor(/** @type {Program} */ program) {
    this.program = program;
    this.passages = new Map(program.passages.map(([name, ending, body]) => [name, { ending: !!ending, body }]));
    this.widgets = new Map(program.widgets);
    this.headings = new Map(program.headings);
    this.counted = new Set(program.counted);
    this.leadIns = new Map(program.leadIns.flatMap(([names, body]) => names.map((name) => [name, body])));
  }

  bodyOf(/** @type {string} */ name) {
    return this.passages.get(name)?.body ?? [];
  }

  /** Empty where the passage's name only repeats how it begins. */
  headingOf(/** @type {string} */ name) {
    return this.headings.get(name) ?? name;
  }
}
