export interface Dice {
  text: string;
  /** Whether a result is the kept dice, highest first, in place of their total. */
  faces: boolean;
  words: string;
  asks: string;
  /** Whether a player may have more than one face to type. */
  several: boolean;
  low: number;
  high: number;
  roll(): Result;
  allows(result: unknown): boolean;
  read(typed: string): Result | undefined;
}

export type Result = number | number[];

export type Limits = Record<
  "characters" | "nesting" | "dice" | "sides" | "number" | "spread" | "faces" | "ranked" | "rolls" | "pairs" | "cutOff",
  number
>;

/** The faces that count, for each die of the whole roll. */
export type Thrown = number[][];

export interface Term {
  low: number;
  high: number;
  /** What to roll, and then each thing to do with it. */
  told: string[];
  total(thrown: Thrown): number;
  /** Adds itself to a set of totals, held as bits. */
  possible(bits: bigint, scale: number): bigint;
  asks?: string;
  /** Whether it is a bare number. */
  fixed?: boolean;
  scaled?: [Term, number];
  hand?: Hand;
}

export interface Hand {
  kept: number;
  values: number[];
  of(thrown: Thrown): number[];
}

export interface Test {
  met(face: number): boolean;
  number: number;
  words: string;
}

/** The sign is 1 for the highest, and -1 for the lowest. */
export interface Keep {
  number: number;
  sign: number;
}

/** A d66 has two `pieces`, each from `least` to `most`. A die that explodes has more than one of `throws`. */
export interface Die {
  least: number;
  most: number;
  pieces: number;
  top: number;
  throws: number;
  reroll?: Test;
  once?: boolean;
}

/** What may follow "4d6". */
export interface Modifiers {
  explodes?: boolean;
  keep?: Keep;
  test?: Test;
}

/** One roll as it is built: its dice so far, and what it has spent of each limit. */
export interface Roll {
  limits: Limits;
  dice: Die[];
  spent: Record<"nesting" | "dice" | "faces" | "ranked", number>;
}
