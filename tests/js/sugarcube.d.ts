// What templates/twine uses of SugarCube 2.37. Story scripts can reach all of it, though not all is documented.

interface MacroContext {
  args: any[] & { raw: string };
  payload: { contents: string }[];
  output: HTMLElement | DocumentFragment;
  parent: MacroContext | null;
  source: string;
  error(message: string): void;
}

interface MacroDefinition {
  handler: (this: MacroContext) => void;
  init?: () => void;
  skipArgs?: boolean;
  tags?: string[] | null;
}

declare const Macro: {
  add(name: string, definition: MacroDefinition): void;
  delete(name: string): void;
  get(name: "goto" | "widget"): MacroDefinition;
  get(name: string): MacroDefinition | null;
  tags: { has(name: string): boolean };
};

declare class Wikifier {
  constructor(output: Node, markup: string);
  source: string;
  nextMatch: number;
  subWikify(this: Wikifier, ...given: unknown[]): void;
}

declare const State: {
  getVar(variable: string): unknown;
  setVar(variable: string, value: unknown): boolean;
  marshalForSave(): object;
  unmarshalForSave(state: object): void;
};
declare const Config: { macros: { maxLoopIterations: number } };
declare const Engine: { show(): HTMLElement };
declare const Scripting: { evalTwineScript(code: string): unknown };
declare const Story: { has(passage: string): boolean };
declare const TempState: { break?: number | null };
declare function clone<T>(value: T): T;

type PassageEvent = JQuery.TriggeredEvent & { content: HTMLElement };

interface JQuery {
  ariaDisabled(disabled: boolean): this;
}

// macro_script in flowrun/story/script.py writes these in.
declare const DICE_LIMITS: import("../../templates/dice/types.js").Limits;
declare const RANGES: Record<"number" | "dashes" | "thousands" | "separator" | "span", string> & { theRest: string[]; open: Record<string, string> };
declare const readDice: typeof import("../../templates/dice/index.js").readDice;
