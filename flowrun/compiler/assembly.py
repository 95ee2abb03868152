"""Puts a story's passages together as one Program."""

import re
from collections.abc import Iterator

from flowrun.compiler.formats import Roles, format_of, markup_of, roles_in
from flowrun.compiler.markup import Context, Markup, names_in, scripted_links
from flowrun.compiler.reasons import with_reasons
from flowrun.compiler.strictness import Strictness
from flowrun.program.expressions import OPAQUE, Const, variables
from flowrun.program.model import Program, exits_of
from flowrun.program.nodes import Body, Group, Include, Link, Node, Set, Unsupported, every_node, expressions_of
from flowrun.program.prose import Layout
from flowrun.story.model import Story
from flowrun.story.script import own_script

_SIMPLE_LINK = re.compile(r'\[\[(?:[^\[\]|>"\n]*+(?:(?<=-)>|\|))?+([^\[\]|>"\n ][^\[\]|>"\n]*+)(?<! )\]\]')
_TEMPORARY = re.compile(r"""_(?<!\w_)(?:(?<=into _)|(?<=each _)|(?=\w++\s*+(?:to\b|=|range\b|["'])))[A-Za-z]\w*+""")
_WIDGET = re.compile(r"""<<widget\s+["']?([\w-]+)""")


def compile_story(story: Story, start: str | None = None, name: str = "") -> Program:
    story_format = format_of(story)
    markup, roles = markup_of(story_format), roles_in(story, story_format)
    context = Context(story, own_script(story))
    program = Program(story, start or story.start or "Start", lambda passage: markup(passage, context).parse())
    program.format, program.name = story_format, name
    with_logic = _set_aside_plain(program, markup)
    texts = [story.passages[name].text for name in with_logic]
    context.temporaries = frozenset(name for text in texts if "_" in text for name in _TEMPORARY.findall(text))
    context.widgets = dict(_widgets(program, with_logic))
    program.bodies = {name: program.parse(story.passages[name]) for name in with_logic}
    _cast(program, roles)

    strictness = Strictness(program, context)
    program.rules, program.scripted = strictness.rules, strictness.scripted
    program.script_targets = [way.target for way in exits_of(scripted_links(context.script, story.top)) if way.target]
    if story_format == "harlowe":
        program.opening = (*_zeroed(program), *program.opening)
    if strictness.has_doubts:
        from flowrun.compiler.doubt import mark_doubt

        mark_doubt(program, names_in(context.script), context.held_links, outsiders=strictness.has_outsiders)
    if strictness.declares:
        program.bodies = {name: with_reasons(body) for name, body in program.bodies.items()}
    program.findings = [*story.findings, *strictness.findings()]
    return program


def _set_aside_plain(program: Program, markup: type[Markup]) -> list[str]:
    """Note the targets of passages that are only text and simple, sound links, and return the names of the rest."""
    passages, plain, rest = program.story.passages, program.plain, []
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
    return rest


def _widgets(program: Program, names: list[str]) -> Iterator[tuple[str, Body]]:
    """Each widget, with a link to every passage that it can be seen to lead to."""

    def parsed(name: str) -> Body:
        return program.parse(program.story.passages[name])

    for passage in (program.story.passages[name] for name in names):
        if "<<widget" in passage.text:
            yield from ((name, ()) for name in _WIDGET.findall(passage.text))
            for node in every_node(program.parse(passage)):
                if isinstance(node, Unsupported) and (widget := _WIDGET.match(node.at.source)):
                    ways = exits_of(tuple(program.with_includes(node.body, parsed)))
                    labels = {way.target: way.label or way.target or "" for way in ways if way.kind != "include"}
                    links = (Link(Const(label), Const(to) if to else OPAQUE, node.at) for to, label in labels.items())
                    yield widget[1], tuple(links)


def _cast(program: Program, roles: Roles) -> None:
    """Give the special passages their parts."""
    passages = program.story.passages

    def included(name: str) -> Node:
        include = Include(Const(name), passages[name].at)
        return Group((include,), True, include.at) if name in roles.silent or name in roles.first else include

    after = roles.after
    if roles.caption and any(exits_of(program.body(roles.caption))):
        after = [*after, roles.caption]  # A status line cannot hold choices, so it is shown under the passage.
    else:
        program.caption = roles.caption
    program.special = roles.special - {program.start}
    program.notes = roles.first[::-1] if program.format == "sugarcube" else []
    program.placeless = {*program.notes, *filter(None, [roles.caption])} - {program.start}
    program.opening = tuple(map(included, roles.first))
    program.before = tuple(node for name in roles.before for node in (included(name), Layout("paragraph")))
    program.after = tuple(node for name in after for node in (Layout("paragraph"), included(name)))


def _zeroed(program: Program) -> Iterator[Set]:
    """In Harlowe a variable is 0 until it is set."""
    read = {name for node in program.nodes() for name in variables(*expressions_of(node))}
    return (Set(name, Const(0), program.story.top) for name in sorted(read) if name[0] not in "_#")
