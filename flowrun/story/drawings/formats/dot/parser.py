"""Graphviz's own parser, made to tell what it keeps to itself: lines, the order of arrows, which labels are HTML."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from pygraphviz import graphviz as cgraph

from flowrun import limits
from flowrun.errors import FlowError, Location
from flowrun.story.drawings.model import refuse_too_many_arrows, too_deep

STAMP = "flowrun_offset"
HTML_MARK = "<flowrun/>"
_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*+|\#[^\n]*+|/\*.*?(?:\*/|\Z))|(?P<arrow>->|--)"""
    r"""|(?P<name>"(?:[^"\\]++|\\.)*+"?|-?[\w.\x80-\U0010ffff]++|<)|\S""",
    re.DOTALL,
)
_ANGLE = re.compile("[<>]")
_CONTINUING = {"->", "--", "=", ":", ",", "+", "subgraph"}
# Without this, a node with no label could not be told from one whose label is empty.
_DEFAULTS = r'node[label="\N"]'
_STDERR = 2


class Source(NamedTuple):
    """One graph's part of a text. In `stamped`, each node and edge also has its offset as an attribute."""

    start: int
    text: str
    stamped: str


def sources(text: str, at: Location) -> Iterator[Source]:
    """Statements are only told apart here. What they say is for Graphviz to read."""
    for tokens in _graphs(text, at):
        start, end = tokens[0].start(), tokens[-1].end() if tokens[-1][0] == "}" else len(text.rstrip())
        _refuse_multiplying(tokens, text, at)
        pieces, copied = [], start
        for offset, stamp in _stamps(tokens):
            pieces += [text[copied:offset], stamp]
            copied = offset
        yield Source(start, text[start:end], "".join(pieces) + text[copied:end])


@contextmanager
def parsed(source: Source, at: Location) -> Iterator[Any]:
    """The graph as cgraph holds it. `at` is where the source starts."""
    graph, _ = _parse(source.stamped)
    if graph is None:
        raise _syntax_error(source.text, at)
    try:
        yield graph
    finally:
        cgraph.agclose(graph)


def _graphs(text: str, at: Location) -> Iterator[list[re.Match[str]]]:
    """The tokens of each graph."""
    tokens, depth = [], 0
    for token in _tokens(text):
        tokens.append(token)
        depth += (token[0] == "{") - (token[0] == "}")
        if depth > limits.NESTING + 1:
            raise too_deep(_place(text, token.start(), at))
        if token[0] == "}" and depth <= 0:
            yield tokens
            tokens, depth = [], 0
    if tokens:
        yield tokens


def _stamps(tokens: list[re.Match[str]]) -> Iterator[tuple[int, str]]:
    """What to insert, and where. A node or an edge is stamped by the statement that makes it, then by its label."""
    in_body, in_attributes, previous, before_that = False, False, "", ""
    for token in tokens:
        word, offset = token[0].lower(), token.start()
        may_open_statement = token.lastgroup == "name" or (word == "{" and before_that != "subgraph")
        if in_attributes:
            if word in ("label", '"label"') and previous not in ("=", "+"):
                yield offset, f"{STAMP}={offset} "
        elif word == "{" and not in_body:
            in_body = True
            yield token.end(), _DEFAULTS
        elif in_body and previous not in _CONTINUING and may_open_statement:
            yield offset, f" node[{STAMP}={offset}]edge[{STAMP}={offset}]"
        if word == "<":
            yield token.end(), HTML_MARK
        in_attributes = word == "[" or (in_attributes and word != "]")
        previous, before_that = word, previous


def _refuse_multiplying(tokens: list[re.Match[str]], text: str, at: Location) -> None:
    """A few lines of {a b c} -> {d e f} can ask Graphviz for more arrows than memory holds. This counts high."""
    arrows = names = operand = tails = 0
    opened: list[tuple[str, int, int]] = []
    sizes: Counter[str] = Counter()  # A subgraph that is named again brings all that it held before.
    for index, (previous, token) in enumerate(pairwise(tokens)):
        continues = previous[0].lower() in _CONTINUING
        if token.lastgroup == "arrow":
            tails = operand
        elif token[0] == "{":
            name = previous[0].strip('"') if tokens[index - 1][0].lower() == "subgraph" else ""
            opened.append((name, names, tails if name or continues else 0))
            names, tails = names + sizes[name], 0
        elif token[0] == "}" and opened:
            name, names_before, tails = opened.pop()
            operand = names - names_before
            arrows += tails * operand
            sizes[name] = operand if name else 0
        elif token.lastgroup == "name" and previous[0] not in ("=", ":", "+"):
            tails = tails if continues else 0
            names, arrows, operand = names + 1, arrows + tails, operand + 1 if previous[0] == "," else 1
        if arrows > limits.ARROWS:
            refuse_too_many_arrows(arrows, _place(text, token.start(), at))


def _tokens(text: str) -> Iterator[re.Match[str]]:
    """An HTML string comes as its opening bracket alone."""
    position = 0
    while token := _TOKEN.search(text, position):
        position = _end_of_html(text, token.start()) if token[0] == "<" else token.end()
        if token.lastgroup != "comment":
            yield token


def _end_of_html(text: str, start: int) -> int:
    depth = 0
    for angle in _ANGLE.finditer(text, start):
        depth += 1 if angle[0] == "<" else -1
        if not depth:
            return angle.end()
    return len(text)


def _place(text: str, offset: int, at: Location) -> Location:
    return Location(at.file, at.line + text.count("\n", 0, offset))


def _parse(text: str) -> tuple[Any, str]:
    """The graph or None, and what Graphviz said. It reads only from a file, and speaks only on standard error."""
    with TemporaryFile() as file, TemporaryFile() as messages:
        file.write(text.encode())
        file.seek(0)
        with _standard_error_to(messages):
            graph = _read(file)
        messages.seek(0)
        return graph, messages.read().decode(errors="replace")


def _read(file: IO[bytes]) -> Any:
    """On an error pygraphviz leaves its copy of the descriptor open, and it crashes once there are none left."""
    next_free = os.dup(file.fileno())
    os.close(next_free)
    try:
        return cgraph.agread(file, None)
    except ValueError:
        with suppress(OSError):
            if os.path.sameopenfile(next_free, file.fileno()):
                os.close(next_free)
        return None


@contextmanager
def _standard_error_to(file: IO[bytes]) -> Iterator[None]:
    original = os.dup(_STDERR)
    os.dup2(file.fileno(), _STDERR)
    try:
        yield
    finally:
        os.dup2(original, _STDERR)
        os.close(original)


def _syntax_error(text: str, at: Location) -> FlowError:
    """Graphviz is asked again without the stamps, so that it quotes the author's own words."""
    graph, said = _parse(text)
    if graph is not None:
        cgraph.agclose(graph)
    if not (error := re.search(r"Error: (.*?) in line (\d+)(.*)", said)):
        return FlowError("Graphviz cannot read this graph.", at)
    detail = re.sub(r" \(missing (.*?)\?.*", r" (missing \1?)", error[3].rstrip()) or ": the graph has no closing }"
    line = at.line + int(error[2]) - 1
    if "scanning" in detail:  # Graphviz names the line where it gave up, not the one where the string began.
        line = _place(text, max((token.start() for token in _tokens(text)), default=0), at).line
    return FlowError(f"DOT {error[1]}{detail}.", Location(at.file, line))
