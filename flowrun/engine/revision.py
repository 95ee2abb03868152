"""A passage that changes in place. Its text, its regions and its choices are kept in one row, in reading order."""

from collections.abc import Iterator, Sequence

from flowrun.engine.state import CAPTURED, Choice, Cursor, Edge, Item, Page, Query, Run
from flowrun.program.nodes import Revision
from flowrun.program.prose import CHOICE, Layout, Piece, Text

END = Edge(())

_ITEMS_FOR_A_UNIT_OF_WORK = 2


class Draft:
    """A page during one step. What is written goes before each cursor of the present depth, or at depth 0 comes last.

    Instructions write text into the scene, as in any flow, and the draft copies it from there.
    """

    def __init__(self, run: Run, page: Page) -> None:
        self.run, self.items, self.depth = run, list(page.items), page.depth
        self.touched, self.stale = page.touched, page.stale
        self._unplaced: list[Item] = []
        self._copied = 0

    def add(self, *items: Item) -> None:
        if self.run.scenes:
            pieces = self.run.scenes[-1].pieces
            self._unplaced += pieces[self._copied :]
            self._copied = len(pieces)
        self._unplaced += items
        self.stale = self.stale or any(isinstance(item, Choice) and item.link.over for item in items)

    def open(self, name: str, how: Revision) -> int:
        """Start writing into each region of that name, if there are any. Returns how many."""
        self._place()
        spans, cursor = list(_spans(self.items, name)), Cursor(self.depth + 1)
        for start, end in reversed(spans):
            gaps = {"prepend": (start + 1, start + 1), "append": (end, end), "replace": (start + 1, end)}
            self.items[slice(*gaps.get(how, (start, end + 1)))] = [cursor]
        if spans:
            self.depth, self.stale = cursor.depth, True
        return len(spans)

    def close(self) -> None:
        self._place()
        self.items = [item for item in self.items if item != Cursor(self.depth)]
        self.depth -= 1

    def take(self, choice: Choice) -> None:
        """Start writing where the link is. The piece before it is its words."""
        link, items = choice.link, self.items
        place = next(index for index, item in enumerate(items) if item is choice)
        self.depth, self.touched, self.stale = 1, True, self.stale or link.action != "soon"
        items[place : place + 1] = [Cursor(1), choice] if link.action == "stay" else [Cursor(1)]
        words = items[place - 1] if place and link.action == "once" and not link.over else None
        if isinstance(words, Text) and words.style & CHOICE:
            kept = words._replace(style=words.style & ~CHOICE)
            orders: dict[str, list[Item]] = {"after": [kept, Cursor(1)], "before": [Cursor(1), kept]}
            items[place - 1 : place + 1] = orders.get(link.shows, [Cursor(1)])

    def choices(self) -> list[Choice]:
        """Those on offer. One that lies over a region is offered there, for as long as there is such a region."""
        self._place()
        self.items = list(_without_repeats(self.items))
        waiting = [*{id(item): item for item in self.items if isinstance(item, Choice) and item.link.over}.values()]
        offered: list[Choice] = []
        for item in self.items:
            if isinstance(item, Choice) and not item.link.over:
                offered.append(item)
            elif isinstance(item, Edge) and waiting:
                offered += [choice for choice in waiting if choice.link.over in item.names]
                waiting = [choice for choice in waiting if choice.link.over not in item.names]
        return sorted(offered, key=lambda choice: choice.link.amends)

    def finish(self) -> None:
        """Leave the page in the run. If it has changed, and the player is next, the scene is the whole of it."""
        run = self.run
        self._place()
        self._forget_unused_slots()
        run.choices[:] = self.choices()
        goes_on = isinstance(run.prompt, Query) and run.prompt.question.kind == "draw"
        if self.stale and not goes_on and run.scenes:
            run.scenes[-1] = run.scenes[-1]._replace(opens=True, pieces=pieces_of(self.items), whole=True)
        marks = (item for item in self.items if not isinstance(item, Text | Layout))
        outline = tuple([(item.link.id, item.slot) if isinstance(item, Choice) else item for item in marks])
        run.work += len(self.items) // _ITEMS_FOR_A_UNIT_OF_WORK  # A link that repeats can make a page grow for ever.
        run.page = Page(tuple(self.items), outline, self.depth, self.touched, self.stale and goes_on)

    def _place(self) -> None:
        self.add()
        written, self._unplaced = self._unplaced, []
        if not self.depth:
            self.items += written
        elif written:
            cursor, self.stale = Cursor(self.depth), True
            self.items = [new for item in self.items for new in ((*written, item) if item == cursor else (item,))]

    def _forget_unused_slots(self) -> None:
        """Links that have been replaced need their captured values no more."""
        kept, slots = self.run.values.get(CAPTURED, ()), dict[int, int]()
        for index, item in enumerate(self.items if kept else ()):
            if isinstance(item, Choice) and item.slot is not None:
                self.items[index] = item._replace(slot=slots.setdefault(item.slot, len(slots)))
        if kept:
            self.run.values[CAPTURED] = [kept[slot] for slot in slots]


def pieces_of(items: Sequence[Item]) -> list[Piece]:
    """The text, in which the words of a region that a link lies over are that link's."""
    linked = {item.link.over for item in items if isinstance(item, Choice)}
    pieces: list[Piece] = []
    styles = [0]
    for item in items:
        if item == END:
            styles.pop()
        elif isinstance(item, Edge):
            styles.append(styles[-1] if linked.isdisjoint(item.names) else CHOICE)
        elif isinstance(item, Text | Layout):
            pieces.append(item._replace(style=item.style | styles[-1]) if isinstance(item, Text) else item)
    return pieces


def _spans(items: Sequence[Item], name: str) -> Iterator[tuple[int, int]]:
    """Where each region of that name opens and closes, leaving out any that is inside another or is still open."""
    start = depth = 0
    for index, item in enumerate(items):
        if isinstance(item, Edge) and (depth or name in item.names):
            start, depth = start if depth else index, depth + (1 if item.names else -1)
            if not depth:
                yield start, index


def _without_repeats(items: Sequence[Item]) -> Iterator[Item]:
    """A link that can be taken any number of times is offered once, however often it is added to one region."""
    seen: list[set[object]] = [set()]
    for item in items:
        if item == END:
            seen.pop()
        elif isinstance(item, Edge):
            seen.append(set())
        elif isinstance(item, Choice) and item.repeats:
            if (key := (item.link.id, item.label, item.target)) in seen[-1]:
                continue
            seen[-1].add(key)
        yield item
