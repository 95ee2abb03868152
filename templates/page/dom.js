/* Finding and making elements. */

/** @typedef {Node | string | false | undefined | null} Child */

/** @type {<T extends Element = HTMLElement>(id: string) => T} */
export const byId = (id) => /** @type {never} */ (document.getElementById(id));

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties?: Partial<HTMLElementTagNameMap[Tag]>, ...children: (Child | Child[])[]) => HTMLElementTagNameMap[Tag]} */
export const element = (tag, properties, ...children) => fill(Object.assign(document.createElement(tag), properties), children.flat());

/** @type {<T extends Element>(parent: T, children: Child[]) => T} */
export const fill = (parent, children) => {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
  return parent;
};

/** @type {(words: Child | Child[], onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (words, onclick, className = "") => element("button", { type: "button", onclick: () => void onclick(), className }, words);

/** @type {(className: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const paragraph = (className, ...children) => element("p", { className }, ...children);

export const small = (/** @type {Child} */ words) => element("small", {}, words);
