"""The parser of dice notation. templates/dice takes exactly the same texts."""

import re
from collections import Counter

from flowrun import limits
from flowrun.program.dice.terms import Die, Group, Keep, Pool, Product, Scaled, Sum, Term, Test, bounds, showing, worth

_LIMITS = limits.for_dice()
_COUNTED = {
    "characters": "characters",
    "nesting": "brackets, one inside another",
    "dice": "dice",
    "sides": "sides to a die",
    "number": "for a number in dice",
    "spread": "from the lowest total to the highest",
    "faces": "faces in all for dice that explode, or of which only some are kept",
    "ranked": "totals in all to choose among, in braces or on exploding dice",
    "rolls": "rolls in braces",
    "pairs": "pairs of totals where dice are multiplied by dice",
}
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "≥": ">=", "≤": "<=", "\ufeff": ""})
_RELATION = "[<>]=?|="


class NotDice(Exception):
    """The text is not in the notation."""


class Unrollable(Exception):
    """The text is in the notation, but cannot be rolled. The message is a sentence that lacks only its subject."""


def compact(text: str) -> str:
    return "".join(text.lower().split()).translate(_SIGNS)


def parse(text: str) -> Term:
    parser = _Parser(compact(text))
    _hold("characters", len(parser.text))
    term = parser.sum()
    # With no dice in it, 2x6 is far likelier a slip for 2d6 than a way to write 12.
    if parser.position < len(parser.text) or (isinstance(term, int) and "x" in parser.text):
        raise NotDice
    return term


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.used: Counter[str] = Counter()

    def take(self, pattern: str) -> str:
        found = re.compile(pattern).match(self.text, self.position)
        self.position = found.end() if found else self.position
        return found[0] if found else ""

    def need(self, pattern: str) -> str:
        if not (taken := self.take(pattern)):
            raise NotDice
        return taken

    def sees(self, *starts: str) -> bool:
        return self.text.startswith(starts, self.position)

    def spend(self, limit: str, amount: int) -> None:
        self.used[limit] += amount
        _hold(limit, self.used[limit])

    def sum(self) -> Term:
        parts = [self.product()]
        while self.sees("+", "-"):
            parts.append(self.product())
        terms = tuple(part for part in parts if not isinstance(part, int))
        bonus = sum(part for part in parts if isinstance(part, int))
        if len(terms) == 1 and not bonus:
            return terms[0]
        return _bounded(Sum(terms, bonus) if terms else bonus)

    def product(self) -> Term:
        term = self.signed()
        while self.take("[*x]"):
            term = _times(term, self.signed())
        return term

    def signed(self) -> Term:
        sign = (-1) ** self.take("[-+]+").count("-")
        return _times(self.atom(), sign)

    def atom(self) -> Term:
        if self.take("{"):
            return self.group()
        first = 1 if self.sees("d") else self.operand()
        return self.pool(_constant(first)) if self.take("d") else first

    def operand(self) -> Term:
        if not self.take(r"\("):
            return _bounded(int(self.need("[0-9]+")))
        term = self.inner()
        self.need(r"\)")
        return term

    def inner(self) -> Term:
        self.spend("nesting", 1)
        term = self.sum()
        self.spend("nesting", -1)
        return term

    def group(self) -> Term:
        rolls = [self.inner()]
        while self.take(","):
            rolls.append(self.inner())
        self.need("}")
        # Elsewhere {4d6}kh3 ranks the dice inside, so to rank the one total would mislead.
        if len(rolls) == 1 or not (keep := self.keep(len(rolls))):
            raise NotDice
        _hold("rolls", len(rolls))
        ends = [end for roll in rolls for end in bounds(roll)]
        self.spend("ranked", len(rolls) * (max(ends) - min(ends) + 1))
        return _bounded(Group(tuple(rolls), keep))

    def pool(self, size: int) -> Pool:
        if size < 0:
            raise Unrollable(f"cannot be rolled: there is no such thing as {size} dice.")
        self.spend("dice", size or 1)
        die, keep, test = self.die(), None, None
        while True:
            if not die.explodes and self.take("!"):
                die = die._replace(explodes=True)
            elif not die.reroll and (word := self.take("ro?")):
                die = die._replace(reroll=self.test(), once=word == "ro")
            elif not keep and self.sees("k", "d"):
                if not (keep := self.keep(size)):
                    raise NotDice
            elif not test and (self.take("cs") or self.sees("<", ">", "=")):
                test = self.test()
            else:
                return self.rollable(Pool(size, die, keep or Keep(size, True), test))

    def die(self) -> Die:
        if self.take("f"):
            return Die("fudge", 3)
        if digits := self.take("666?(?![0-9])"):
            return Die("digits", int(digits))
        sides = 100 if self.take("%") else _constant(self.operand())
        if sides < 1:
            raise Unrollable("cannot be rolled: a die needs a side.")
        _hold("sides", sides)
        return Die("plain", sides)

    def keep(self, size: int) -> Keep | None:
        if not (word := self.take("k[hl]?|d[hl]")):
            return None
        number = _constant(self.operand()) if self.sees(*"(0123456789") else 1
        if not 0 <= number <= size:
            raise Unrollable(f"cannot be rolled: you cannot {'keep' if 'k' in word else 'drop'} {number} of {size}.")
        return Keep(number, word != "kl") if "k" in word else Keep(size - number, word == "dl")

    def test(self) -> Test:
        relation = self.take(_RELATION) or "="
        return Test(relation, (-1 if self.take("-") else 1) * _constant(self.operand()))

    def rollable(self, pool: Pool) -> Pool:
        size, die, keep, test = pool
        faces, choosy = showing(die), keep.number < size
        if not faces or (die.explodes and list(faces) == [die.top]):
            raise Unrollable("cannot be rolled: it would never stop.")
        if die.explodes and die.top not in faces:
            raise Unrollable("cannot explode: its highest face is always rerolled.")
        if die.explodes and test and (choosy or test.number > die.top):
            raise Unrollable(
                "cannot be counted: each throw of an exploding die counts alone, so all must be kept and the number"
                " must be on the die. To test what each die adds up to, roll with faces and count the list."
            )
        if choosy or die.explodes:
            self.spend("faces", size * len(die.marks) ** die.pieces)
        if choosy and die.explodes:
            self.spend("ranked", size * max(worth(die)))
        return pool


def _hold(limit: str, amount: int) -> None:
    if amount > _LIMITS[limit]:
        raise Unrollable(f"is past the limit of {_LIMITS[limit]:,} {_COUNTED[limit]}.")


def _constant(term: Term) -> int:
    if not isinstance(term, int):
        raise Unrollable("needs one roll to say what the next is. Roll the first into a variable, as in ($n)d6.")
    return term


def _bounded(term: Term) -> Term:
    low, high = bounds(term)
    _hold("number", max(-low, high))
    _hold("spread", high - low)
    return term


def _times(left: Term, right: Term) -> Term:
    if not isinstance(right, int):
        if isinstance(left, int):
            return _times(right, left)
        (a, b), (c, d) = bounds(left), bounds(right)
        _hold("pairs", (b - a + 1) * (d - c + 1))
        return _bounded(Product(left, right))
    if isinstance(left, int):
        return _bounded(left * right)
    if isinstance(left, Scaled):
        return _times(left.term, _bounded(left.factor * right))
    return left if right == 1 else _bounded(Scaled(left, right))
