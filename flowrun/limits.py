"""Every limit in one place. docs/limits.md explains them to users."""

FILE_BYTES = 256 * 1024 * 1024
PASSAGES = 500_000
ARROWS = 1_000_000
HEAPED_SHAPES = 250
OPEN_TAGS = 20_000
NESTING = 40
OPERATORS = 150
INTEGER = 2**53
TEXT_LENGTH = 100_000
DICE = 100
SIDES = 1000
KEPT_POOL_FACES = 1000
RANKED_TOTALS = 2000
ROLLS_IN_BRACES = 10
MULTIPLIED_PAIRS = 10_000
DICE_CHARACTERS = 1000
DICE_NUMBER = 10**12
DICE_SPREAD = 1_000_000
DICE_RESULTS = 100_000
CUT_OFF_DIGITS = 18
JUMPS = 10_000
ITEMS = 10_000
ROUNDS_OF_A_LOOP = 1000
ROUNDS = 100_000
SEARCH_STEPS = 1_000_000
PRINTED_PASSAGES = 20_000
PICTURED_PASSAGES = 1000
STEPS_FOR_A_PASSAGE = 30
ODDS_ROWS = 10_000


def for_dice() -> dict[str, int]:
    """The limits on dice, by the names that both of their parsers use."""
    return {
        "characters": DICE_CHARACTERS,
        "nesting": NESTING,
        "dice": DICE,
        "sides": SIDES,
        "number": DICE_NUMBER,
        "spread": DICE_SPREAD,
        "faces": KEPT_POOL_FACES,
        "ranked": RANKED_TOTALS,
        "rolls": ROLLS_IN_BRACES,
        "pairs": MULTIPLIED_PAIRS,
        "cutOff": CUT_OFF_DIGITS,
    }
