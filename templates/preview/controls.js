/* The switches for modules, and the sliders and lists for inputs. Each is made anew only if it has changed. */
/** @import { Input, View } from "./types.js" */
import { byId, element, fill } from "../page/dom.js";

/** @type {(view: View, names: string[], changed: () => void) => void} */
export function showModules(view, names, changed) {
  byId("variants").hidden = !names.length;
  replace(byId("modules"), names, (name) => {
    const box = element("input", { type: "checkbox", role: "switch", checked: view.modules.includes(name) });
    box.onchange = () => {
      view.modules = names.filter((each) => (each === name ? box.checked : view.modules.includes(each)));
      changed();
    };
    return element("label", { className: "switch" }, box, name);
  });
}

/** @type {(view: View, inputs: Input[], changed: () => void) => void} */
export function showInputs(view, inputs, changed) {
  // A control that has been moved is ahead of the answer, which must not drag it back.
  const identity = (/** @type {Input} */ input) => ({ ...input, value: input.name in view.inputs ? null : input.value });
  const control = (/** @type {Input} */ { name, label, value, ends, options }) => {
    const output = element("output", { ariaHidden: "true" }, `${value}`);
    const field = ends
      ? element("input", { type: "range", min: `${ends[0]}`, max: `${ends[1]}`, value: `${value}`, ariaLabel: label })
      : element("select", { ariaLabel: label }, options.map(([each, words]) => element("option", { selected: each === value }, words)));
    const row = element("label", {}, label, ends && output, field);
    field.oninput = () => {
      view.inputs[name] = field instanceof HTMLSelectElement ? options[field.selectedIndex][0] : field.valueAsNumber;
      row.dataset.key = JSON.stringify({ name, label, value: null, ends, options });
      fill(output, [field.value]);
      changed();
    };
    return row;
  };
  replace(byId("inputs"), inputs, control, identity);
}

/**
 * What stays is not even moved, since that would end a drag.
 * @type {<T>(parent: HTMLElement, items: T[], make: (item: T) => HTMLElement, identity?: (item: T) => unknown) => void}
 */
const replace = (parent, items, make, identity = (item) => item) => {
  const keys = items.map((item) => JSON.stringify(identity(item)));
  const keyAt = (/** @type {Element | undefined} */ child) => child?.getAttribute("data-key") ?? "";
  for (const child of [...parent.children]) if (!keys.includes(keyAt(child))) child.remove();
  items.forEach((item, index) => {
    if (keyAt(parent.children[index]) === keys[index]) return;
    const made = make(item);
    made.dataset.key = keys[index];
    parent.insertBefore(made, parent.children[index]);
  });
  while (parent.children[items.length]) parent.children[items.length].remove();
};
