/* SugarCube cannot pause in the middle of a passage. So a question with no answer yet stops the passage there, and its
   answer plays the passage again from the top, with the same variables, random numbers and earlier answers. */

/**
 * One visit to a passage, however many times it is played.
 * @typedef {object} Visit
 * @property {{ question: string, value: unknown }[]} answers
 * @property {unknown[]} draws What chance has decided so far.
 * @property {number} blocks How many pieces of markup the last playing ran, which is no fewer than any loop's rounds.
 */
/**
 * @typedef {object} Playing
 * @property {number} asked
 * @property {number} drawn
 * @property {(() => void)[]} jumps
 * @property {JQuery} [waiting] The controls of the question that stopped it.
 */

/** @type {Visit} */
let visit = { answers: [], draws: [], blocks: 0 };
/** @type {Playing | undefined} */
let playing;
let replaying = false;
let drawing = false;
/** @type {(() => void)[]} */
const restorers = [];

/**
 * The answer to the passage's next question. If it has none yet, the passage stops at the controls that `offer` makes.
 * @param {string} question
 * @param {(give: (value: unknown) => void) => JQuery} offer
 * @returns {{ value: unknown } | undefined}
 */
function answerTo(question, offer) {
  if (!playing) throw new Error("a question cannot stand in a link, or outside a passage");
  const index = playing.asked++;
  if (visit.answers[index]?.question === question) return clone(visit.answers[index]);
  const asker = visit;
  playing.waiting = offer((value) => {
    if (asker !== visit) return;
    visit.answers.splice(index, Infinity, { question, value });
    replay();
  });
  // As after <<break>>, all markup under way ends. Here no loop can take that back.
  Object.defineProperty(TempState, "break", { configurable: true, get: () => 2, set() {} });
  restorers.push(() => delete TempState.break);
  return undefined;
}

function replay() {
  const { scrollX, scrollY } = window;
  // Last of all listeners, because what the others set is already part of the moment that this returns to.
  jQuery(document).one(":passageinit", () => State.unmarshalForSave(State.marshalForSave()));
  replaying = true;
  const passage = jQuery(Engine.show()).removeClass("passage-in");
  window.scroll(scrollX, scrollY);
  passage.find(".flowrun-question :input").first().trigger("focus");
}

/**
 * Gives a property another value until the passage has been played.
 * @template T
 * @template {keyof T} K
 * @param {T} owner
 * @param {K} name
 * @param {(usual: T[K]) => T[K]} change
 */
function whilePlaying(owner, name, change) {
  const usual = owner[name];
  const changed = (owner[name] = change(usual));
  restorers.push(() => owner[name] === changed && (owner[name] = usual));
}

/**
 * What `draw` gave at this point the first time round.
 * @template T
 * @param {() => T} draw
 * @returns {T}
 */
function remembered(draw) {
  if (!playing || drawing) return draw();
  drawing = true;
  try {
    return /** @type {T} */ (visit.draws[playing.drawn++] ??= draw());
  } finally {
    drawing = false;
  }
}

/**
 * The random methods of lists do not call Math.random. They are run on the list's indices, which can be remembered.
 * @param {Function} method
 */
const rememberedOnLists = (method) =>
  /** @this {unknown[]} */
  function (/** @type {unknown[]} */ ...given) {
    const items = [...this];
    const { left, chosen } = remembered(() => {
      const indices = [...items.keys()];
      return { chosen: method.apply(indices, given), left: indices };
    });
    if (left.length < items.length || chosen === left) {
      this.length = 0;
      for (const index of left) this.push(items[index]);
    }
    return chosen === left ? this : Array.isArray(chosen) ? chosen.map((index) => items[index]) : items[chosen];
  };

function stopPlaying() {
  playing = undefined;
  while (restorers.length) restorers.pop()?.();
}

jQuery(document).on(":passageinit", () => {
  stopPlaying();
  jQuery(".flowrun-held").removeClass("flowrun-held link-disabled").ariaDisabled(false);
  if (!replaying) visit = { answers: [], draws: [], blocks: 0 };
  replaying = false;
  /** @type {Playing} */
  const now = (playing = { asked: 0, drawn: 0, jumps: [] });

  // Rounds that are only being replayed do not count against a loop.
  const replayed = visit.blocks;
  visit.blocks = 0;
  whilePlaying(Config.macros, "maxLoopIterations", (most) => most + replayed);
  whilePlaying(Math, "random", (random) => () => remembered(random));
  const lists = /** @type {Record<string, Function>} */ (/** @type {unknown} */ (Array.prototype));
  for (const name of ["random", "randomMany", "pluck", "pluckMany", "shuffle", "toShuffled"]) {
    if (name in lists) whilePlaying(lists, name, rememberedOnLists);
  }
  /** @type {(usual: Wikifier["subWikify"]) => Wikifier["subWikify"]} */
  const stoppable = (usual) =>
    function (...given) {
      visit.blocks++;
      if (!now.waiting) usual.apply(this, given);
      if (now.waiting) this.nextMatch = this.source.length;
    };
  whilePlaying(Wikifier.prototype, "subWikify", stoppable);
  // A jump waits for the end of the passage, where it is known whether a question holds it back.
  whilePlaying(
    Macro.get("goto"),
    "handler",
    (jump) =>
      /** @this {MacroContext} */
      function () {
        const [target = ""] = this.args;
        if (Story.has(typeof target === "object" ? target.link : target)) now.jumps.push(() => jump.call(this));
        else jump.call(this);
      },
  );
});

/* By now PassageDone has run, and the caption and the menu are yet to be shown. */
jQuery(document).on(":passagedisplay", (event) => {
  const { waiting, jumps = [] } = playing ?? {};
  stopPlaying();
  if (!waiting) return jumps.forEach((jump) => jump());
  const passage = jQuery(/** @type {PassageEvent} */ (event).content);
  if (!waiting[0].isConnected) passage.append(waiting); // It was asked where nothing shows, as in <<silently>>.
  jQuery(document).one(":passageend", () => {
    const controls = passage.add("#menu-story, #story-caption").find("a:not(.link-external), :input, [data-passage]");
    controls.not(waiting.find("*")).not("[disabled]").addClass("flowrun-held link-disabled").ariaDisabled(true);
  });
});
