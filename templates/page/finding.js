/* Finding a passage by its name or its heading, whatever the spaces, case, accents and punctuation. */
/** @import { Rules } from "../engine/rules.js" */

const MOST_FOUND = 50;

const bare = (/** @type {string} */ words) => words.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * The best come first: a whole name, then its start, then any part, then a heading.
 * @type {(typed: string, names: string[], rules: Rules) => string[]}
 */
export const found = (typed, names, rules) => {
  const wanted = bare(typed);
  /** @type {string[][]} */
  const ranks = [names.filter((name) => name === typed), [], [], [], []];
  for (const name of wanted ? names : []) {
    const at = bare(name).indexOf(wanted);
    if (at >= 0) ranks[at ? 3 : bare(name) === wanted ? 1 : 2].push(name);
    else if (bare(rules.headings.get(name) ?? "").includes(wanted)) ranks[4].push(name);
  }
  return [...new Set(ranks.flat())].slice(0, MOST_FOUND);
};
