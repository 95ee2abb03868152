/* The browser's Back closes a dialog, and otherwise leaves the page. It never changes a character. */
import { attempt } from "../engine/values.js";
import { byId } from "./dom.js";

/** @type {HTMLDialogElement | undefined} */
let shown;

export const closeDialog = () => shown?.close();

export function openDialog(/** @type {string} */ id) {
  shown = /** @type {HTMLDialogElement} */ (byId(id));
  shown.showModal();
  if (!history.state) attempt(() => history.pushState("dialog", ""));
}

/** The page adds at most one entry to the history. If its dialog has been closed since, Back passes over it. */
export function onBack() {
  if (shown?.open) closeDialog();
  else if (!history.state) history.back();
}
