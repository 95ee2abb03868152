/* The menu of exports. */
/** @import { View } from "./types.js" */
import { byId, element } from "../page/dom.js";

/** @type {(view: View, refuse: (words: string) => void) => void} */
export function offerDownloads(view, refuse) {
  const menu = /** @type {HTMLDetailsElement} */ (byId("downloads"));
  addEventListener("click", ({ target }) => (menu.open &&= menu.contains(/** @type {Node} */ (target))));
  addEventListener("keydown", ({ key }) => (menu.open &&= key !== "Escape"));
  addEventListener("blur", () => (menu.open = false));
  for (const button of menu.querySelectorAll("button")) {
    button.onclick = async () => {
      button.disabled = true;
      try {
        await download(`export/${button.value}?${new URLSearchParams({ view: JSON.stringify(view) })}`);
      } catch (error) {
        refuse(`Nothing was downloaded. ${/** @type {Error} */ (error).message}`);
      }
      button.disabled = menu.open = false;
    };
  }
}

async function download(/** @type {string} */ address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(await response.text());
  const name = decodeURIComponent(response.headers.get("Content-Disposition")?.split("''")[1] ?? "");
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
