"""A place in Mermaid text, and what both kinds of diagram share: statements, styling and labels."""

import re

from flowrun.errors import FlowError, Location
from flowrun.story.drawings.model import Drawing
from flowrun.story.drawings.words import Words, from_html, from_markdown
from flowrun.text import excerpt

_STYLING = re.compile(
    r"""acc(?:Title|Descr)\s*+:.*|accDescr\s*+\{[^}]*+\}|direction[ \t]++(?:T[BD]|BT|LR|RL)\b"""
    r"""|(?:classDef|class|style|linkStyle|click)[ \t]++(?![-=~&:])(?:"[^"\n]*+"|;(?=[ \t]*+[\w-]++:\S)|[^\n;])*+"""
)
_CLASSES = re.compile(r"class[ \t]++((?:[^\s,]++[ \t]*+,[ \t]*+)*+\S++)(.*)")
_BETWEEN_STATEMENTS = re.compile(r"(?:[\s;]++|%%.*)*+")
_STATEMENT_END = re.compile(r"[^\S\n]*+(?:[\n;]|%%|\Z)")
_STRAY_TITLE = re.compile(r"""title(?:[ \t]*+[:=])?[ \t]++(?![xo]?[-=]{2})([\w"'].*)""", re.IGNORECASE)
_ENTITY = re.compile(r"(?<!&)#(?:([0-9]{1,7})|(\w{1,30}));")
_ICON = re.compile(r"\bfa[bklrs]?:fa-[\w-]++")
# Only where it can be nothing else: 2*3*4 and hit_point_max are text.
_EMPHASIS = re.compile(r"(?<![\w*$])(\*{1,3}|_)(?![\s*](?<!_\*)|_(?<!\*_))((?:(?!\1).){1,300}+)(?<!\s)\1(?![\w*])")
_EMPHASIS_TAGS = {"_": "<i>{}</i>", "*": "<i>{}</i>", "**": "<b>{}</b>", "***": "<b><i>{}</i></b>"}


class Scanner:
    def __init__(self, text: str, at: Location) -> None:
        self.text, self.position = text, 0
        self._file, self._line, self._counted = at.file, at.line, 0

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = self.position
        return self._line

    @property
    def at(self) -> Location:
        return Location(self._file, self.line)

    @property
    def rest_of_line(self) -> str:
        return self.text[self.position : self.position + 200].partition("\n")[0].strip()

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def take_styling(self, drawing: Drawing) -> bool:
        """Whether the statement is one of styling, of which only the classes are kept."""
        styling = self.take(_STYLING)
        if styling and (classes := _CLASSES.match(styling[0].partition("%%")[0])):
            for id in classes[1].split(","):
                drawing.add_classes(id.strip(), classes[2])
        return bool(styling)

    def refuse_stray_title(self) -> None:
        if title := _STRAY_TITLE.match(self.text, self.position):
            lines = f"---\ntitle: {excerpt(title[1])}\n---"
            raise FlowError(f"In Mermaid, a title takes three lines at the very top:\n{lines}", self.at)

    def skip_to_statement(self) -> bool:
        """Whether there is another."""
        self.take(_BETWEEN_STATEMENTS)
        return self.position < len(self.text)

    def end_statement(self, expected: str) -> None:
        if not _STATEMENT_END.match(self.text, self.position):
            raise self.expected(expected)

    def expected(self, what: str) -> FlowError:
        found = f'"{excerpt(self.rest_of_line, 30)}"' if self.rest_of_line else "the end of the line"
        return FlowError(f"Mermaid syntax error: expected {what}, but found {found}.", self.at)


def label(source: str) -> Words:
    """Mermaid's labels are HTML, with # for the & of an entity, or Markdown if they stand in backquotes."""
    text = _ENTITY.sub(lambda entity: f"&#{entity[1]};" if entity[1] else f"&{entity[2]};", source.strip())
    text = _ICON.sub("", text)
    if len(text) > 1 and text[0] == text[-1] == "`":
        return from_markdown(text[1:-1])
    return from_html(_emphasised(text).replace("\\n", "<br>").replace("\n", "<br>"))


def _emphasised(text: str) -> str:
    return _EMPHASIS.sub(lambda found: _EMPHASIS_TAGS[found[1]].format(_emphasised(found[2])), text)
