/* Saved walks, one key for each character of each flow. Where storage is blocked they last as long as the page. */
const SAVE_VERSION = 1;
const PREFIX = `flowrun:${FLOW.id}:`;
const FIRST_NAME = "Character 1";
const memory = new Map();

const store = {
  /* What this tab last read or wrote: if the store holds something else, another tab has been playing. */
  seen: null,

  text: (name) => memory.get(name) ?? attempt(() => localStorage.getItem(PREFIX + name)) ?? null,

  names() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const names = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    return [...new Set([...names, ...memory.keys()])].sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
  },

  peek(name) {
    const save = attempt(() => JSON.parse(this.text(name)));
    return save?.version === SAVE_VERSION && Array.isArray(save.moves) ? save : null;
  },

  open(name) {
    this.seen = this.text(name);
    for (const storage of ["sessionStorage", "localStorage"]) attempt(() => window[storage].setItem(`flowrun-last:${FLOW.id}`, name));
    return this.peek(name);
  },

  last() {
    const key = `flowrun-last:${FLOW.id}`;
    return attempt(() => sessionStorage.getItem(key) ?? localStorage.getItem(key)) ?? FIRST_NAME;
  },

  /* Whether the text will outlast the page. */
  put(name, text) {
    memory.set(name, text);
    return attempt(() => (localStorage.setItem(PREFIX + name, text), memory.delete(name)));
  },

  write(name, moves, summary) {
    this.seen = JSON.stringify({ version: SAVE_VERSION, edition: FLOW.edition, summary, moves });
    return this.put(name, this.seen);
  },

  remove(name) {
    memory.delete(name);
    attempt(() => localStorage.removeItem(PREFIX + name));
  },

  freeName(name) {
    let number = 2;
    while (this.text(`${name} (${number})`) !== null) number++;
    return `${name} (${number})`;
  },
};
