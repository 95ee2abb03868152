"""Parses each passage of a story alone, and links them as one Program."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from flowrun.compiler.explanations import with_explanations
from flowrun.compiler.formats import format_of, markup_of
from flowrun.compiler.frames import frame_of
from flowrun.compiler.markup import Markup, Parsed
from flowrun.compiler.names import misnamings
from flowrun.compiler.printing import StoredMarkup
from flowrun.compiler.scripts import names_in
from flowrun.compiler.strictness import Reading
from flowrun.compiler.vocabulary import Vocabulary
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program.dialects import CHAPBOOK
from flowrun.program.model import Frame, Program
from flowrun.program.nodes import Body, Logic, Widget, logic_in, numbered
from flowrun.story.model import Passage, Story

_SIMPLE_LINK = pattern(r'\[\[(?:[^\[\]|>"\n]*+(?:(?<=-)>|\|))?+([^\[\]|>"\n ][^\[\]|>"\n]*+)(?<! )\]\]')


def compile_story(story: Story, start: str | None = None, name: str = "", modules: Sequence[str] = ()) -> Program:
    story_format, start = format_of(story), start or story.start or "Start"
    markup = markup_of(story_format)
    story = _as_published(story) if story_format == "sugarcube" else story
    plain, with_logic = _set_aside_plain(story, markup)
    vocabulary, parsed = _parse(story, with_logic, markup)
    logic = _logic_of(parsed)
    if (stored := _stored_markup(logic, markup(Passage("", ""), vocabulary))).is_printed:
        parsed = {name: each._replace(body=stored.run_in(each.body)) for name, each in parsed.items()}
        logic = _logic_of(parsed)
    reading = Reading(story, story_format, parsed, logic, vocabulary.script)
    bodies = {name: each.body for name, each in parsed.items()}

    @cache
    def parse(name: str) -> Body:
        return numbered(markup(story.passages[name], vocabulary).parse().body, name)

    headings = {name: each.heading for name, each in parsed.items() if each.heading is not None}
    program = Program(
        story, name, modules, start, story_format, bodies, plain, parse, headings, Frame(), reading.strictness, ()
    )
    program = _in_its_format(replace(program, frame=frame_of(program)))
    del parsed, logic
    bodies = dict(program.bodies)
    if reading.has_unknowns:
        from flowrun.compiler.forks import forked
        from flowrun.compiler.unknowns import Unknowns

        unknowns = Unknowns(program, names_in(vocabulary.script), outsiders=reading.has_outsiders)
        bodies = {name: unknowns.marked_in(body) for name, body in bodies.items()}
        program = replace(program, forked=partial(forked, unknowns))
    if reading.declares:
        bodies = {name: with_explanations(body) for name, body in bodies.items()}
    program = replace(program, bodies={})
    for name, body in bodies.items():  # One by one, so that the story is never held twice.
        bodies[name] = numbered(body, name)
    program = replace(program, bodies=bodies)
    return program.with_findings([*story.findings, *reading.findings(program), *misnamings(program)])


def _as_published(story: Story) -> Story:
    """SugarCube does not load a passage that is tagged as private."""
    private = {name for name, passage in story.passages.items() if "Twine.private" in passage.tags}
    public = {name: passage for name, passage in story.passages.items() if name not in private} if private else None
    return replace(story, passages=public) if public else story


def _in_its_format(program: Program) -> Program:
    if program.format == "harlowe":
        from flowrun.compiler.harlowe.linking import linked

        return linked(program)
    return replace(program, dialect=CHAPBOOK) if program.format == "chapbook" else program


def _set_aside_plain(story: Story, markup: type[Markup]) -> tuple[dict[str, list[str]], list[str]]:
    """The targets of the passages that are only text and simple, sound links, and the names of the rest."""
    passages, plain, links = story.passages, {}, _SIMPLE_LINK.findall
    signs = _signs_in("\n".join([passage.text for passage in passages.values()]), markup)
    for name, passage in passages.items():
        text = passage.text
        if not (signs and any(map(text.__contains__, signs))):
            first = max(text.find("["), 0)
            if len(targets := links(text, first)) == text.count("[[", first):
                plain[name] = targets
    if missing := set(chain.from_iterable(plain.values())).difference(passages):
        plain = {name: targets for name, targets in plain.items() if missing.isdisjoint(targets)}
    return plain, [name for name in passages if name not in plain] if len(plain) < len(passages) else []


def _signs_in(text: str, markup: type[Markup]) -> list[str]:
    """Looking for one letter is many times faster than for several, and nearly always settles it."""
    return [sign for sign in markup.LOGIC_SIGNS if all(letter in text for letter in sign) and sign in text]


def _parse(story: Story, names: list[str], markup: type[Markup]) -> tuple[Vocabulary, dict[str, Parsed]]:
    """What only looked like a widget, in a comment perhaps, is struck from the vocabulary."""
    vocabulary = Vocabulary(story, (story.passages[name].text for name in names))
    while True:
        parsed = {name: markup(story.passages[name], vocabulary).parse() for name in names}
        nodes = _logic_of(parsed) if vocabulary.widgets else ()
        defined = {node.name for node in nodes if isinstance(node, Widget)}
        if defined >= vocabulary.widgets.keys():
            return vocabulary, parsed
        vocabulary.widgets = {name: kind for name, kind in vocabulary.widgets.items() if name in defined}


def _logic_of(parsed: dict[str, Parsed]) -> list[Logic]:
    return [node for each in parsed.values() for node in logic_in(each.body)]


def _stored_markup(logic: list[Logic], reader: Markup) -> StoredMarkup:
    def read(text: str, at: Location) -> Body:
        reader.passage = reader.vocabulary.passages[at.passage]
        return reader.inlined(text, at)

    return StoredMarkup(logic, reader.is_markup, read)
