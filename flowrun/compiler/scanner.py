"""A position in a passage's text, and the place in its file that that comes to."""

import re
from functools import cache, lru_cache

from flowrun.errors import Location
from flowrun.story.model import Passage
from flowrun.text import excerpt

Match = re.Match[str]
_excerpt = lru_cache(maxsize=1024)(excerpt)  # Markup that is written alike shares one string.


class Scanner:
    def __init__(self, passage: Passage) -> None:
        self.passage, self.text = passage, passage.text.strip()
        self.position = self._counted = 0
        blank = passage.text[: passage.text.find(self.text[:1])]
        self._line = passage.text_line + blank.count("\n")
        # The position of the character before the line's first, which for the first line is outside the text.
        self._line_start = blank.rfind("\n") - len(blank) - (0 if "\n" in blank else passage.text_column - 1)
        self._closers: dict[str, Match | None] = {}

    def start_mid_line(self) -> None:
        """Keep the text's first character from being taken for the mark of a heading or a list."""
        self.text, self.position, self._line_start = f" {self.text}", 1, self._line_start + 1

    def at(self, found: Match) -> Location:
        """Where the markup is that starts at the match and runs to the present position."""
        return self.span(found.start(), self.position)

    def span(self, start: int, end: int) -> Location:
        """Spans are asked for in the order of the text, so its lines are counted once."""
        text = self.text
        if start > self._counted:
            if breaks := text.count("\n", self._counted, start):
                self._line, self._line_start = self._line + breaks, text.rfind("\n", self._counted, start)
            self._counted = start
        breaks = text.count("\n", start, end)
        last_start = text.rfind("\n", start, end) if breaks else self._line_start
        source = _excerpt(text[start : min(end, start + 240)])
        file, name, line = self.passage.file, self.passage.name, self._line
        return Location(file, line, name, source, start - self._line_start, line + breaks, end - last_start)

    def ahead(self, closer: str) -> Match | None:
        """The next match of a pattern. The search is remembered, so a run of unclosed openers stays linear."""
        known = self._closers.get(closer)
        if closer not in self._closers or (known and known.start() < self.position):
            known = self._closers[closer] = re.compile(closer, re.IGNORECASE).search(self.text, self.position)
        return known

    def read_until(self, closer: str) -> str | None:
        if not (known := self.ahead(closer)):
            return None
        inside, self.position = self.text[self.position : known.start()], known.end()
        return inside


@cache
def any_rule(openers: str, *rules: tuple[str, str]) -> re.Pattern[str]:
    """One pattern with a group `on_<name>` for each rule. It is tried only at a line's start and at the `openers`."""
    named = "|".join(f"(?P<on_{name}>{pattern})" for name, pattern in rules)
    return re.compile(rf"(?:^|(?=[<&\n{re.escape(openers)}]|htt))(?:{named})", re.MULTILINE)
