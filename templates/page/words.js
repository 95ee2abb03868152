/* The page's own words, or those that its theme has for them. flowrun/theme/words.py lists every phrase. */
/** @import { Flow } from "./types.js" */
import { byId } from "./dom.js";

/** @type {Flow} */
export const flow = JSON.parse(byId("flow").textContent);

/** @type {(parts: readonly string[], ...fields: unknown[]) => string} */
export const say = (parts, ...fields) => {
  const phrase = parts.join("{}");
  return (flow.words[phrase] ?? phrase).replace(/{(\d?)}/g, (_, at) => `${at ? fields[at] : fields.shift()}`);
};
