"""Puts a story's passages together as one Program."""

import re
from collections import Counter
from collections.abc import Iterator

from flowrun.compiler.formats import Roles, format_of, markup_of, roles_in
from flowrun.compiler.markup import Context, Markup, names_in, scripted_links
from flowrun.compiler.reasons import with_reasons
from flowrun.compiler.validity import placement_mistakes, type_mistakes
from flowrun.errors import Location
from flowrun.findings import Finding
from flowrun.program.expressions import OPAQUE, Const, variables
from flowrun.program.model import Program, exits_of
from flowrun.program.nodes import Body, Group, Include, Link, Node, Set, Unsupported, every_node, expressions_of
from flowrun.program.prose import Layout
from flowrun.story.model import Story
from flowrun.story.script import ADDED_MACRO, own_script
from flowrun.text import counted, listed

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

    marks = [node for node in program.nodes() if isinstance(node, Unsupported)]
    added = (found for text in texts for found in ADDED_MACRO.findall(text)) if story_format == "sugarcube" else ()
    redefined = {_kind_of(mark.at.source) for mark in marks if mark.cause == "script"}
    declares_rules = any(f"{macro}>>" not in redefined for macro in added)
    foreign = bool(context.script) or any(mark.cause in ("foreign", "script") for mark in marks)
    strays_are_mistakes = declares_rules or not foreign
    program.rules = declares_rules or (story_format == "sugarcube" and bool(program.endings) and not foreign)
    program.scripted = bool(context.script) or any(mark.cause == "script" for mark in marks)
    program.scripted |= bool(context.held_links)
    program.script_targets = [way.target for way in exits_of(scripted_links(context.script, _top(story))) if way.target]
    if story_format == "harlowe":
        program.opening = (*_zeroed(program), *program.opening)
    if marks or context.script:
        from flowrun.compiler.doubt import mark_doubt

        mark_doubt(program, names_in(context.script), context.held_links, outsiders=not strays_are_mistakes)
    if declares_rules:
        program.bodies = {name: with_reasons(body) for name, body in program.bodies.items()}
    marks = [node for node in program.logic if isinstance(node, Unsupported) and node.reason]
    causes = {"mistake": True, "refusal": program.rules, "stray": strays_are_mistakes}
    faulty = {cause for cause, is_fault in causes.items() if is_fault}
    mistakes = [(mark.at, mark.reason) for mark in marks if mark.cause in faulty]
    mistakes += type_mistakes(program) if program.rules else ()
    mistakes += placement_mistakes(program) if declares_rules else ()
    program.findings = [
        *story.findings,
        *(Finding("syntax", "error", at, f"In {at.source}: {reason}") for at, reason in dict.fromkeys(mistakes)),
        *(Finding("syntax", "warning", at, message) for at, message in context.warnings.items()),
        *_unsupported(
            story, [mark for mark in marks if mark.cause not in faulty and (foreign or not mistakes)], context.script
        ),
    ]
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
                    ways = [
                        way
                        for way in exits_of(tuple(program.with_includes(node.body, parsed)))
                        if way.kind != "include"
                    ]
                    targets = dict.fromkeys(
                        (way.label or way.target, Const(way.target) if way.target else OPAQUE) for way in ways
                    )
                    yield widget[1], tuple(Link(Const(label or ""), target, node.at) for label, target in targets)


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
    return (Set(name, Const(0), _top(program.story)) for name in sorted(read) if name[0] not in "_#")


def _unsupported(story: Story, marks: list[Unsupported], script: str) -> Iterator[Finding]:
    """One finding sums up all that flowrun passes over."""
    if marks:
        kinds = Counter(_kind_of(mark.at.source) for mark in marks).most_common()
        summary = listed((f"{kind} ({count})" for kind, count in kinds), most=8)
        message = f"flowrun cannot run {counted(len(marks), 'piece')} of logic: {summary}."
        first = f"The first is {marks[0].at.source}: {marks[0].reason}"
        yield Finding("unsupported", "warning", marks[0].at, f"{message} {first}")
    if script:
        message = "The story has a script of its own. flowrun never runs scripts, and cannot tell what it changes."
        yield Finding("unsupported", "warning", story.script_at or _top(story), message)


def _kind_of(source: str) -> str:
    if macro := re.match(r"<<[\w=-]+|\([\w$-]+:", source):
        return macro[0] + (">>" if source[0] == "<" else ")")
    return {"<": "script", "[": "link or block", "{": "insert"}.get(source[:1], "variable")


def _top(story: Story) -> Location:
    return story.data_at or Location(story.file, 1)
