"""XML as elements that know their lines. Entities are refused, so nothing is expanded and nothing is fetched."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from flowrun import limits
from flowrun.errors import FlowError, Location


class Element(NamedTuple):
    """`tag` is without its namespace's prefix."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"]
    pieces: list[str]

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def descendants(self) -> Iterator["Element"]:
        waiting = self.children[::-1]
        while waiting:
            yield (element := waiting.pop())
            waiting += reversed(element.children)


def parse_xml(text: str, file: str, packed_at: int | None = None) -> Element:
    """The root. Text that was unpacked from one line of the file is all `packed_at` that line."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    document = text.lstrip()
    lines_before = text.count("\n", 0, len(text) - len(document))
    open_elements = [Element("", {}, 1, [], [])]

    def here() -> Location:
        return Location(file, packed_at or lines_before + parser.CurrentLineNumber)

    def start(name: str, attributes: dict[str, str]) -> None:
        element = Element(name.rpartition(":")[2], attributes, here().line, [], [])
        open_elements[-1].children.append(element)
        if len(open_elements) > limits.OPEN_TAGS:
            raise FlowError(f"Tags are nested past the limit of {limits.OPEN_TAGS:,}.", here())
        open_elements.append(element)

    def refuse_entity(name: str, *_: object) -> None:
        raise FlowError(f'This XML uses an entity of its own, "{name}". flowrun never expands entities.', here())

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda piece: open_elements[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        raise FlowError(f"This is not valid XML: {expat.ErrorString(error.code)}.", here()) from None
    return open_elements[0].children[0]
