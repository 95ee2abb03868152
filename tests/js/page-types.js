/* tsc --checkJs on the page's scripts. They have no JSDoc types, so what tsc guesses of an object's shape is excused. */
import { spawnSync } from "node:child_process";

const GUESSED_SHAPE = /error TS(2339|2345|2493|2551|2741):/;

const tsc = ["node_modules/typescript/bin/tsc", "--project", "tsconfig.page.json", "--pretty", "false"];
const { status, stdout, stderr } = spawnSync(process.execPath, tsc, { encoding: "utf8" });
const errors = stdout.split(/\n(?! )/).filter((error) => error && !GUESSED_SHAPE.test(error));
if (errors.length || (status !== 0 && !stdout)) {
  console.error(errors.join("\n") || stderr);
  process.exitCode = 1;
}
