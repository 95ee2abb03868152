/* Bundles the modules in templates/ into templates/built/. With --check, it only says whether those are current. */
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const TEMPLATES = new URL("../../templates/", import.meta.url);
const BUNDLES = {
  "story-player": { entryPoints: ["page/app.js"] },
  player: { entryPoints: ["page/app.js"], dropLabels: ["STORY"] },
  "small-player": { entryPoints: ["page/app.js"], dropLabels: ["FULL", "STORY"] },
  // For the story script, which stands in an author's own file.
  dice: { entryPoints: ["dice/index.js"], globalName: "flowrunDice", footer: { js: "var { readDice } = flowrunDice;" } },
};
const SHARED = { absWorkingDir: fileURLToPath(TEMPLATES), bundle: true, minify: true, target: "es2022", charset: "utf8", write: false };

for (const [name, options] of Object.entries(BUNDLES)) {
  const file = new URL(`built/${name}.js`, TEMPLATES);
  const [{ text }] = buildSync({ ...SHARED, ...options }).outputFiles;
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (readFileSync(file, "utf8") !== text) {
    console.error(`templates/built/${name}.js is out of date. Run: npm run build --prefix tests/js`);
    process.exitCode = 1;
  }
}
