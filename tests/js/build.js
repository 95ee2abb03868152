/* Bundles the modules in templates/ into templates/built/. With --check, it only says whether those are current. */
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const TEMPLATES = new URL("../../templates/", import.meta.url);
// Much-used members of the page's own classes, whose names can be shortened. None may be a key of any JSON, or the DOM's.
const PRIVATE = `rules program play walk shelf scenes pieces earlier unspent unstored obstacle hasRolled headingOf freeName
  untilLeft copyOfValues isStatus follow resume query menu running drawAll spendSetting newWalk walksIn canUndo refuseOversize
  choosing setAside bodyOf onFrom visits spent restore change walksWorthKeeping possible scaled throws least told total
  editions place clicks typed turnPage firstGiven store enter leave seen given take last show page textOf hand
  fixed reroll explodes goBackTo deeper mark wait hop put save note recalled`;
const PAGE = { entryPoints: ["page/app.js"], mangleProps: new RegExp(`^(${PRIVATE.split(/\s+/).join("|")})$`) };
const BUNDLES = {
  "story-player": PAGE,
  player: { ...PAGE, dropLabels: ["STORY"] },
  "small-player": { ...PAGE, dropLabels: ["FULL", "STORY"] },
  preview: { entryPoints: ["preview/app.js"] },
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
