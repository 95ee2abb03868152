"""The nodes of a passage as they are read: the stack of blocks that are open, and the style that is in force."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from flowrun import limits
from flowrun.compiler.code import PastLimit, Refused
from flowrun.compiler.scanner import Scanner
from flowrun.errors import Location
from flowrun.program.nodes import Body, Node, Unsupported
from flowrun.program.prose import Text
from flowrun.story.model import Passage


class Block(NamedTuple):
    """An open block. `close` receives its body, once `out` is the enclosing block's again."""

    name: str
    at: Location
    close: Callable[[Body], None]
    outer: list[Node]
    style: int
    joins_lines: bool


class BlockStack(Scanner):
    def __init__(self, passage: Passage) -> None:
        super().__init__(passage)
        self.out: list[Node] = []
        self.blocks: list[Block] = []
        self.style, self.href, self.joins_lines = 0, "", False

    def write(self, text: str, style: int = 0) -> None:
        if text:
            self.out.append(Text(text, self.style | style, self.href))

    def refuse(self, refusal: Refused, at: Location, writes: tuple[str, ...] = ()) -> None:
        self.out.append(Unsupported(refusal.reason, refusal.at or at, (), refusal.cause, writes))

    def open(self, name: str, at: Location, close: Callable[[Body], None]) -> None:
        if len(self.blocks) >= limits.NESTING:
            self.position = len(self.text)
            self.out, self.blocks = self.blocks[0].outer, []
            raise PastLimit(f"Blocks are nested past the limit of {limits.NESTING} levels.")
        self.blocks.append(Block(name, at, close, self.out, self.style, self.joins_lines))
        self.out = []

    def close(self) -> None:
        block, body = self.blocks.pop(), tuple(self.out)
        self.out, self.style, self.joins_lines = block.outer, block.style, block.joins_lines
        block.close(body)

    def left_open(self, block: Block) -> None:
        """Called for each block that the end of the passage closes."""

    @contextmanager
    def aside(self) -> Iterator[list[Node]]:
        """Collect what is put out meanwhile, to be placed elsewhere."""
        outer, self.out = self.out, []
        try:
            yield self.out
        finally:
            self.out = outer
