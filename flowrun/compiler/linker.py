"""Parses each passage of a story alone, and links them as one Program."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from flowrun.compiler.explanations import with_explanations
from flowrun.compiler.formats import Roles, format_of, markup_of, roles_in
from flowrun.compiler.markup import Markup, Parsed
from flowrun.compiler.names import misnamings
from flowrun.compiler.scripts import names_in
from flowrun.compiler.strictness import Reading
from flowrun.compiler.vocabulary import Vocabulary, vocabulary_of
from flowrun.program.exits import exits_of
from flowrun.program.expressions import Const, variables
from flowrun.program.model import Frame, Program
from flowrun.program.nodes import Body, Group, Include, Node, Set, Widget, expressions_of, logic_in, numbered
from flowrun.program.prose import Layout
from flowrun.story.model import Story

_SIMPLE_LINK = re.compile(r'\[\[(?:[^\[\]|>"\n]*+(?:(?<=-)>|\|))?+([^\[\]|>"\n ][^\[\]|>"\n]*+)(?<! )\]\]')


def compile_story(story: Story, start: str | None = None, name: str = "", modules: Sequence[str] = ()) -> Program:
    story_format, start = format_of(story), start or story.start or "Start"
    markup = markup_of(story_format)
    plain, with_logic = _set_aside_plain(story, markup)
    vocabulary, parsed = _parse(story, with_logic, markup)
    reading = Reading(story, story_format, parsed, vocabulary.script)
    bodies = {name: each.body for name, each in parsed.items()}

    @cache
    def parse(name: str) -> Body:
        return numbered(markup(story.passages[name], vocabulary).parse().body, name)

    roles = roles_in(story, story_format)
    caption = roles.caption and (bodies[roles.caption] if roles.caption in bodies else parse(roles.caption))
    frame = _frame(story, roles, start, story_format, caption or ())
    if story_format == "harlowe":
        frame = frame._replace(opening=numbered((*_zeroed(story, bodies), *frame.opening), "#opening"))
    headings = {name: each.heading for name, each in parsed.items() if each.heading is not None}
    program = Program(
        story, name, modules, start, story_format, bodies, plain, parse, headings, frame, reading.strictness, ()
    )
    if reading.has_unknowns:
        from flowrun.compiler.unknowns import Unknowns

        unknowns = Unknowns(program, names_in(vocabulary.script), reading.held_links, outsiders=reading.has_outsiders)
        bodies = {name: unknowns.marked_in(body) for name, body in bodies.items()}
    if reading.declares:
        bodies = {name: with_explanations(body) for name, body in bodies.items()}
    program = replace(program, bodies={name: numbered(body, name) for name, body in bodies.items()})
    return replace(program, findings=[*story.findings, *reading.findings(program), *misnamings(program)])


def _set_aside_plain(story: Story, markup: type[Markup]) -> tuple[dict[str, list[str]], list[str]]:
    """The targets of the passages that are only text and simple, sound links, and the names of the rest."""
    passages, plain, rest = story.passages, {}, []
    everything = "\n".join([passage.text for passage in passages.values()])
    # Looking for one letter is many times faster than for several, and nearly always settles it.
    signs = [sign for sign in markup.LOGIC_SIGNS if all(letter in everything for letter in sign) and sign in everything]
    links, exists = _SIMPLE_LINK.findall, passages.__contains__
    for name, passage in passages.items():
        text = passage.text
        targets = None if signs and any(map(text.__contains__, signs)) else links(text)
        if targets is not None and len(targets) == text.count("[[") and all(map(exists, targets)):
            plain[name] = targets
        else:
            rest.append(name)
    return plain, rest


def _parse(story: Story, names: list[str], markup: type[Markup]) -> tuple[Vocabulary, dict[str, Parsed]]:
    """What only looked like a widget, in a comment perhaps, is struck from the vocabulary."""
    vocabulary = vocabulary_of(story, (story.passages[name].text for name in names))
    while True:
        parsed = {name: markup(story.passages[name], vocabulary).parse() for name in names}
        nodes = (node for each in parsed.values() for node in logic_in(each.body)) if vocabulary.widgets else ()
        defined = {node.name for node in nodes if isinstance(node, Widget)}
        if defined >= vocabulary.widgets.keys():
            return vocabulary, parsed
        vocabulary = vocabulary._replace(widgets={n: kind for n, kind in vocabulary.widgets.items() if n in defined})


def _frame(story: Story, roles: Roles, start: str, story_format: str, caption: Body) -> Frame:
    """Give the special passages their parts."""

    def included(name: str) -> Node:
        include = Include(Const(name), story.passages[name].at)
        return Group((include,), True, include.at) if name in roles.silent or name in roles.first else include

    # A status line cannot hold choices, so one that has any is shown under the passage.
    under = [roles.caption] if roles.caption and any(exits_of(caption)) else []
    before = (node for name in roles.before for node in (included(name), Layout("paragraph")))
    after = (node for name in roles.after + under for node in (Layout("paragraph"), included(name)))
    notes = [*roles.first[::-1], *roles.late] if story_format == "sugarcube" else []
    return Frame(
        opening=numbered(tuple(map(included, roles.first)), "#opening"),
        before=numbered(tuple(before), "#before"),
        after=numbered(tuple(after), "#after"),
        caption=None if under else roles.caption,
        notes=notes,
        special=frozenset(roles.special - {start}),
        placeless=frozenset({*notes, *filter(None, [roles.caption])} - {start}),
    )


def _zeroed(story: Story, bodies: Mapping[str, Body]) -> list[Set]:
    """In Harlowe a variable is 0 until it is set."""
    read = {name for body in bodies.values() for node in logic_in(body) for name in variables(*expressions_of(node))}
    return [Set(name, Const(0), story.top) for name in sorted(read) if name[0] not in "_#"]
