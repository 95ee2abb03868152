/* The other added macros, and the handing of them all to SugarCube. */

/** @type {MacroDefinition} */
const PLAIN_BLOCK = {
  skipArgs: true,
  tags: null,
  handler() {
    new Wikifier(this.output, this.payload[0].contents);
  },
};

/** @type {Record<string, MacroDefinition>} */
const ADDED = {
  ...QUESTIONS,
  table: TABLE,
  oneof: {
    skipArgs: true,
    tags: null,
    handler() {
      const branches = branchesOf(this.payload[0].contents, (name) => Macro.get(name)?.tags !== undefined);
      const applying = branches.filter(({ name, test }) => name === "when" && Scripting.evalTwineScript(test));
      if (!applying.length) applying.push(...branches.filter(({ name }) => name === "else"));
      if (applying.length === 1) new Wikifier(this.output, applying[0].contents);
      else this.error(`${applying.length} rules apply, where exactly one must`);
    },
  },
  assert: {
    skipArgs: true,
    handler() {
      if (!Scripting.evalTwineScript(this.args.raw)) this.error(`${this.args.raw} does not hold`);
    },
  },
  usual: { ...PLAIN_BLOCK },
  screen: { ...PLAIN_BLOCK },
  compute: { ...PLAIN_BLOCK },
  paper: { skipArgs: true, tags: null, handler() {} },
  means: { skipArgs: true, handler() {} },
  heading: {
    handler() {
      // An included passage's heading is not that of the passage on show.
      if (!playing || this.parent) return;
      const heading = jQuery('<h2 class="flowrun-heading">').text(this.args[0]);
      jQuery(document).one(":passagerender", (event) => void heading.prependTo(/** @type {PassageEvent} */ (event).content));
    },
  },
};

/* SugarCube calls init after the story's script and widgets and before StoryInit, so the story's own names win. */
Macro.add("flowrun-macros", {
  handler() {},
  init() {
    const free = new Set(Object.keys(ADDED).filter((name) => !Macro.get(name) && !Macro.tags.has(name)));
    for (const name of free) Macro.add(name, ADDED[name]);
    // A widget may also be defined later, as in StoryInit.
    const widget = Macro.get("widget");
    const define = widget.handler;
    widget.handler = function () {
      if (free.delete(this.args[0])) Macro.delete(this.args[0]);
      define.call(this);
    };
  },
});
