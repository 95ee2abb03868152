"""From copy to a figure: a box for each step, or blocks with each plain outcome folded into the choice before it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from typing import Literal, TypeAlias

from flowrun.chart.figure import UNTITLED, Box, Figure, Shape, Way, without_lone_groups
from flowrun.paper.look import Look
from flowrun.program.prose import BOLD, ITALIC, REASON, Block, Text
from flowrun.sheet.copy import Copy, Line, Section, is_filler, joined, paragraph
from flowrun.text import capitalised, excerpt, repeats_opening, slug, without_copy_number

# Tight blocks repeat less, and spend nothing on looks.
Style: TypeAlias = Literal["classic", "blocks", "tight"]
START = "\0start"
# In characters: how much may be folded under a choice, how much repeating may add, and what fits a pill or a label.
_UNDER_A_CHOICE, _REPEATED, _IN_A_PILL, _ON_AN_ARROW = 330, 200, 110, 44
_MOST_FOLDED, _MOST_LABELS = 3, 3
_RANGE = re.compile(r"(?=.*\d).{1,12}")
_SPAN = re.compile(r"(?<=\d)(?: to |-)(?=\d)")
_FANS = range(2, 6)
_OWN_BOX = {"chart-box", "chart-row", "chart-page", "chart-connector"}


def figure_of(copy: Copy, style: Style, look: Look) -> Figure:
    boxes = without_lone_groups(_Folder(copy, style).boxes())
    return Figure({key: boxes[key] for key in reading_order(boxes)}, style == "classic", look)


def reading_order(boxes: Mapping[str, Box]) -> list[str]:
    """A box comes after all that lead to it, and close behind them. In a loop, the earliest written comes first."""
    keys = list(boxes)
    position = {key: index for index, key in enumerate(keys)}
    onward = {
        key: [to for to in dict.fromkeys(way.target for way in boxes[key].ways) if to and to != key] for key in keys
    }
    waiting = Counter(to for targets in onward.values() for to in targets)
    order: dict[str, None] = {}
    for root in [keys[0], *(key for key in keys if not waiting[key]), *keys]:
        ready, seen = [root], list[int]()
        while ready or seen:
            key = ready.pop() if ready else keys[heappop(seen) % len(keys)]
            if key in order:
                continue
            order[key] = None
            waiting.subtract(onward[key])
            for to in sorted(onward[key], key=lambda to: boxes[to].group != boxes[key].group)[::-1]:
                late = boxes[to].starts == "page"
                heappush(seen, position[to] + late * len(keys)) if waiting[to] or late else ready.append(to)
    return list(order)


class _Folder:
    def __init__(self, copy: Copy, style: Style) -> None:
        self.start, self.classic, self.tight = copy.start, style == "classic", style == "tight"
        self.say = copy.say
        self.sections = {key: each._replace(text=_run_together(each.text)) for key, each in copy.sections.items()}
        final = (key for key, each in self.sections.items() if each.ending and "chart-final" in each.tags)
        self.sections |= {key: self.sections[key]._replace(lines=[]) for key in final}
        self.arrivals = Counter(line.target for section in self.sections.values() for line in section.lines)
        self.arrivals[self.start] += 1
        self.plain = {key for key in self.sections if self._is_plain(key)}
        self.shown: set[str] = set()

    def boxes(self) -> dict[str, Box]:
        """The start first, and then in the order written."""
        made: dict[str, Box] = {}
        for root in [self.start, *(key for key in self.sections if key not in self.plain), *self.sections]:
            queue = [] if root in self.shown else [root]
            for key in queue:
                if key not in made:
                    made[key] = self._box(key)
                    queue += (way.target for way in made[key].ways if way.target)
        boxes = {key: made[key] for key in (self.start, *self.sections) if key in made}
        start, word = self.start, self.say("Start")
        if not self._is_a_pill(start):
            start, boxes = START, {START: Box(word, "start", word, [], (Way("", [], start),)), **boxes}
        pill = boxes[start] = boxes[start]._replace(shape="start")
        after = pill.ways[0].target or start
        first = boxes[after]
        square = first.listed or first.shape == "step"
        if self.classic or pill.listed or self.arrivals[start] > 1 or not square or first.starts or pill.group:
            return boxes
        del boxes[start]
        said = joined([paragraph(Text(_closed(pill.title), BOLD))] * (pill.title not in ("", word)), pill.text)
        banner = joined([paragraph(Text(f"{word}:" if said else word, BOLD))], said)
        return {after: boxes.pop(after)._replace(banner=banner, holds=pill.holds + first.holds), **boxes}

    def _is_a_pill(self, key: str) -> bool:
        section = self.sections[key]
        return _leads_on(section) and not section.rolls and length_of(section.text) <= _IN_A_PILL

    def _is_plain(self, key: str) -> bool:
        section, repeats = self.sections[key], self.arrivals[key] - 1
        if key == self.start or _OWN_BOX.intersection(section.tags) or (section.lines and not _leads_on(section)):
            return False
        if repeats and (self.classic or (section.lines and (section.ending or section.rolls))):
            return False
        length = length_of(section.text)
        simple = all(block.kind == "paragraph" for block in section.text)
        return (
            simple
            and length <= _UNDER_A_CHOICE
            and length * repeats <= _REPEATED / (1 + 2 * bool(section.lines) + 2 * self.tight)
        )

    def _box(self, key: str) -> Box:
        first = section = self.sections[key]
        self.shown.add(key)
        untold = first.headed or (
            key == self.start and first.title == "Start" and self._is_a_pill(key) and not self.classic
        )
        text, rolls, passed = first.text if untold else first.told, first.rolls, [key]
        # A run of steps with no other way in is one box.
        while (
            not self.classic
            and _leads_on(section)
            and not section.ending
            and not (key == self.start and self._is_a_pill(key))
        ):
            line = section.lines[0]
            after = self.sections[to := line.target or ""]
            apart = after.group != first.group or _OWN_BOX.intersection(after.tags) or after.ending
            if self.arrivals[to] > 1 or apart or to in passed or len(passed) >= _MOST_FOLDED or _is_pinned(section):
                break
            text = joined(text, line.text, _aside(line.label))
            text = [*text, *after.told] if after.headed else joined(text, after.told)
            section, rolls = after, after.rolls
            passed.append(to)
        self.shown.update(passed)
        ways = [self._way(section, line, key, folding=not self.classic) for line in section.lines]
        if len(ways) == 1 and _leads_on(section) and not ways[0].jumps:
            line = section.lines[0]
            on_the_arrow = self.classic and len(line.label) <= _ON_AN_ARROW and not is_filler(line.label)
            if not section.ending or on_the_arrow or is_filler(line.label):
                text = joined(text, line.text, [] if on_the_arrow else _aside(line.label))
                ways = [Way(line.label * on_the_arrow, [], line.target)]
        evident = len(ways) in _FANS and all(map(self._is_told_by_its_box, ways))
        bare = all(not way.text and not way.ending and not way.jumps and way.target for way in ways)
        labelled = self.classic and len(ways) <= _MOST_LABELS and all(len(way.cue) <= _ON_AN_ARROW for way in ways)
        listed = not (bare and (labelled or evident or (len(ways) < _FANS.stop and not any(way.cue for way in ways))))
        if self.classic and len(ways) > 1 and (listed or self._is_a_table(ways)):
            folded = (len(ways) > 2 or self._is_told_by_its_box(way) for way in ways)
            ways = [
                self._way(section, line, key, folding=each) for line, each in zip(section.lines, folded, strict=True)
            ]
            listed = True
        if listed:
            ways = _tabled(section.lines, ways)
        elif not evident and len(ways) > 1:
            ways = [way._replace(evident=self._is_told_by_its_box(way)) for way in ways]
        shape: Shape = section.ending or ("roll" if rolls else "question" if _asks(section, evident) else "step")
        together = next((tag for tag in first.tags if tag.startswith(UNTITLED)), "")
        is_copy = text and repeats_opening(first.title, text[0].text)
        return Box(
            without_copy_number(first.title) if is_copy else first.title,
            shape,
            first.title if first.headed or not text else "",
            _stressed(text, self.classic) if shape == "question" and not self.tight else text,
            tuple(ways),
            listed,
            together or excerpt(first.group, 40),
            "page" if "chart-page" in first.tags else "row" if "chart-row" in first.tags else None,
            tight=self.tight,
            holds=tuple(passed),
            self_evident=evident,
        )

    def _is_a_table(self, ways: list[Way]) -> bool:
        """Whether rows would read better than a fan of arrows: there are many, or several that only lead on."""
        steps = (way.target in self.plain and not self.sections[way.target].ending for way in ways if way.target)
        return len(ways) > _MOST_LABELS or sum(steps) >= _MOST_LABELS

    def _is_told_by_its_box(self, way: Way) -> bool:
        """Whether the label only repeats the first words of the box that the arrow leads to."""
        if not way.target or way.text or way.jumps:
            return False
        goal = self.sections[way.target]
        return _opens_with(goal.told, way.cue)

    def _way(self, section: Section, line: Line, home: str, *, folding: bool) -> Way:
        text, target, passed, ending, again = _run_together(line.text), line.target, list[str](), None, ""
        folding &= not _leads_on(section)
        while folding and target in self.plain and target not in (home, *passed) and len(passed) < _MOST_FOLDED:
            if (
                ending
                or self._jumps(section, target)
                or (
                    self.sections[target].ending
                    and self.sections[target].lines[:1]
                    and self.sections[target].lines[0].text
                )
            ):
                break
            section = self.sections[target]
            passed.append(target)
            text, ending, target = joined(text, section.told), section.ending, None
            for onward in section.lines:
                text, target = joined(text, onward.text, [] if ending else _aside(onward.label)), onward.target
                again = onward.label if ending else ""
        self.shown.update(passed)
        cue = capitalised(line.cue) + ":" * bool(text and line.cue == line.when) if line.when else line.cue
        cue = "" if passed and not line.when and not line.text and _opens_with(text, cue) else cue
        jumps = self._jumps(section, target)
        cue = "" if jumps and is_filler(cue) else cue
        return Way(cue, text, target, ending, again, len(passed), jumps=jumps, holds=tuple(passed))

    def _jumps(self, source: Section, target: str | None) -> bool:
        if target is None:
            return False
        goal = self.sections[target]
        return "chart-connector" in goal.tags or f"chart-connector-{slug(goal.passage)}" in source.tags


def _tabled(lines: list[Line], ways: list[Way]) -> list[Way]:
    """Where the ways on are ranges of one number, those stand in a column of their own."""
    if not all(_RANGE.fullmatch(line.when) for line in lines):
        return ways
    labels = ("" if is_filler(line.label) else capitalised(line.label) for line in lines)
    rows = [
        way._replace(cue=label, total=_SPAN.sub("–", line.when))
        for line, label, way in zip(lines, labels, ways, strict=True)
    ]
    return rows if sum(bool(row.cue or row.text) for row in rows) > len(rows) / 2 else ways


def _opens_with(text: list[Block], label: str) -> bool:
    """Whether the label is the whole first sentence of the text, or is cut short from it."""
    words = " ".join(" ".join(block.text for block in text[:8]).split())
    lines = (block.text.split("\n")[0] for block in text[:1])
    rest = words.removeprefix(label.rstrip("…"))
    return (
        not label
        or label in lines
        or (rest != words and (label[-1] in "….?!" or rest[:1] in ".?!:" or len(label) > 20))
    )


def _is_pinned(section: Section) -> bool:
    return any(tag.startswith("chart-connector-") for tag in section.tags)


def _leads_on(section: Section) -> bool:
    return len(section.lines) == 1 and not section.lines[0].when and section.lines[0].target is not None


def _asks(section: Section, unlabelled: bool) -> bool:
    """A fork with no labels may mean "do all of these", so it is a question only if its words are."""
    if unlabelled:
        return any("?" in block.text for block in section.told)
    return len(section.lines) > 1 and any(line.cue for line in section.lines)


def length_of(text: list[Block]) -> int:
    return sum(len(block.text) for block in text)


def _aside(label: str) -> list[Block]:
    return [] if is_filler(label) else [paragraph(Text(_closed(capitalised(label)), ITALIC))]


def _closed(words: str) -> str:
    return words + "." * words[-1:].isalnum()


def _run_together(text: list[Block]) -> list[Block]:
    """A macro on a line of its own is no reason for a new line on paper. A question keeps its own."""
    result: list[Block] = []
    for block in text:
        for piece in [block._replace(lines=[line]) for line in block.lines] if block.kind == "paragraph" else [block]:
            meeting = [*result[-1].lines[-1][-1][-1:], *piece.lines[0][0][:1]] if result else []
            runs_on = any(span.style & REASON for span in meeting) and not piece.text.endswith("?")
            result[-1:] = joined(result[-1:], [piece]) if runs_on else [*result[-1:], piece]
    return result


def _stressed(text: list[Block], classic: bool) -> list[Block]:
    """The question that a text ends with is set in bold, and in a classic box so is a short one with no mark."""
    is_short = classic and len(text) == 1 and length_of(text) <= _ON_AN_ARROW and ". " not in text[0].text
    if not (text and text[-1].kind == "paragraph" and (is_short or text[-1].text.endswith("?"))):
        return text
    *earlier, [*cells, last] = text[-1].lines
    return [*text[:-1], Block("paragraph", [*earlier, [*cells, list(_last_sentence_bold(last))[::-1]]])]


def _last_sentence_bold(spans: list[Text]) -> Iterator[Text]:
    for index in reversed(range(len(spans))):
        span = spans[index]
        cut = max(span.text.rfind(stop) for stop in (". ", "! ", "? "))
        cut += 2 if cut >= 0 else 1
        cut = len(span.text) if index < len(spans) - 1 and span.text.rstrip().endswith((".", ":")) else cut
        yield span._replace(text=span.text[cut:], style=span.style | BOLD)
        if cut:
            yield from (span._replace(text=span.text[:cut]), *spans[:index][::-1])
            return
