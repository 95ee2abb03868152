"""Twine 2 HTML: published stories and library archives read, and archives written."""

import re
from collections.abc import Iterator, Mapping
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from flowrun import limits
from flowrun.errors import FlowError, Location
from flowrun.story.model import Passage, Story, sound_metadata, too_many

TWINE_1 = (
    "This is a Twine 1 story. Convert it to Twee first: publish it as HTML from Twine 1, "
    'then run "tweego -d -o story.twee story.html".'
)
_LESS_THAN = {"script": r"\u{00003c}", "style": r"\00003c"}
_ANY_OPENING_TAG = re.compile(r"<[A-Za-z][\w-]*+[\s>]")
_OPENING_TAG = re.compile(r"""<tw-(?:storydata\s|passagedata(?:[^<>]*?\spid=["']?(\w+))?)""", re.IGNORECASE)


def read_html(text: str, file: str) -> list[Story]:
    if text.count("<tw-passagedata") > limits.PASSAGES:
        raise too_many(text, "<tw-passagedata", file)
    _refuse_open_tags(text, file)
    try:
        page = LexborHTMLParser(text)
    except SelectolaxError:
        raise MemoryError from None  # Any text is HTML, so nothing else can stop the parser.
    elements = page.css("tw-storydata")
    if not elements:
        old = page.css_first("#storeArea, #store-area")
        raise FlowError(TWINE_1 if old else "This HTML holds no Twine story.", Location(file, 1))
    if len(re.findall("</tw-storydata", text, re.IGNORECASE)) < len(elements) or page.css_first(
        "tw-storydata > tw-storydata"
    ):
        raise FlowError("The file ends in the middle of the story.", Location(file, text.count("\n") + 1))
    lines = _tag_lines(text)
    return [_read_story(element, file, lines) for element in elements]


def write_archive(story: Story) -> str:
    pids = {name: pid for pid, name in enumerate(story.passages, 1)}
    details = {key: value for key, value in story.details().items() if key not in ("start", "tag-colors")}
    head = {"name": story.title, "startnode": pids.get(story.start, ""), "creator": "flowrun", **details}
    parts = [
        f'<tw-storydata{_attributes(head)} options="" hidden>',
        '<style role="stylesheet" id="twine-user-stylesheet" type="text/twine-css">',
        _guard_closing_tag(story.stylesheet, "style"),
        '</style><script role="script" id="twine-user-script" type="text/twine-javascript">',
        _guard_closing_tag(story.script, "script"),
        "</script>",
        *(f"<tw-tag{_attributes({'name': tag, 'color': color})}></tw-tag>" for tag, color in story.tag_colors.items()),
    ]
    for passage in story.passages.values():
        # The editor's importer reads a position and a size, both already known to be plain numbers.
        place = "".join(
            [f' {key}="{passage.metadata[key]}"' for key in ("position", "size") if key in passage.metadata]
        )
        parts.append(
            f'<tw-passagedata pid="{pids[passage.name]}" name="{_escaped(passage.name)}"'
            f' tags="{_escaped(" ".join(passage.tags))}"{place}>{_escaped(passage.text)}</tw-passagedata>'
        )
    return "".join(parts) + "</tw-storydata>\n"


def _refuse_open_tags(text: str, file: str) -> None:
    if len(_ANY_OPENING_TAG.findall(text)) - text.count("</") - text.count("/>") <= limits.OPEN_TAGS:
        return
    depth = 0
    for tag in re.finditer(rf"</|/>|(?=({_ANY_OPENING_TAG.pattern}))", text):
        if (depth := depth + (1 if tag[1] else -1)) > limits.OPEN_TAGS:
            at = Location(file, text.count("\n", 0, tag.start()) + 1)
            raise FlowError(f"This HTML leaves more than the limit of {limits.OPEN_TAGS:,} tags open.", at)


def _tag_lines(text: str) -> Iterator[tuple[str | None, int]]:
    """The pid and line of everything that looks like an opening tag, since the parser keeps no positions."""
    line, position = 1, 0
    for tag in _OPENING_TAG.finditer(text):
        line += text.count("\n", position, tag.start())
        position = tag.start()
        yield tag[1], line


def _read_story(element: LexborNode, file: str, lines: Iterator[tuple[str | None, int]]) -> Story:
    def line_of(wanted: str | None) -> int:
        return next((line for pid, line in lines if pid == wanted), 1)

    details = element.attributes
    at = Location(file, line_of(None))
    story = Story(file, title=details.get("name") or "", data_at=at)
    story.set_details(details)
    for tag in element.css("tw-tag[name][color]"):
        story.tag_colors[tag.attributes["name"] or ""] = tag.attributes["color"] or ""
    for script in element.css("script"):
        story.add_script(_unguard_closing_tag(script.text(), "script"), at)
    for style in element.css("style"):
        story.add_stylesheet(_unguard_closing_tag(style.text(), "style"))
    for node in element.css("tw-passagedata"):
        fields = node.attributes
        name, pid = fields.get("name"), fields.get("pid")
        line = line_of(pid)
        if not name:
            raise FlowError("This passage has no name.", Location(file, line))
        metadata = sound_metadata({key: fields[key] for key in ("position", "size") if key in fields})
        story.add(Passage(name, node.text(), tuple((fields.get("tags") or "").split()), metadata, file, line, line))
        if pid and pid == details.get("startnode"):
            story.start = name
    return story


def _attributes(values: Mapping[str, object]) -> str:
    return "".join(f' {name}="{_escaped(str(value))}"' for name, value in values.items())


def _escaped(text: str) -> str:
    return escape(text).replace("&#x27;", "&#39;")  # Some Twine tools know only the decimal form.


def _guard_closing_tag(code: str, tag: str) -> str:
    """Code is stored raw, so break up what would end its element, with an escape that its language undoes."""
    return re.sub(rf"<(?=/{tag}|!--)", lambda _: _LESS_THAN[tag], code, flags=re.IGNORECASE)


def _unguard_closing_tag(code: str, tag: str) -> str:
    return re.sub(rf"{re.escape(_LESS_THAN[tag])}(?=(?i:/{tag}|!--))", "<", code)
