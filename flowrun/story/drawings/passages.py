"""A drawing as a Story: a passage for each box, and a link for each arrow."""

from collections import Counter
from collections.abc import Iterator

from flowrun.errors import FlowError, Location
from flowrun.findings import Finding
from flowrun.story.drawings import sugarcube
from flowrun.story.drawings.checks import slips, unclear_start
from flowrun.story.drawings.conventions import read_conventions
from flowrun.story.drawings.model import Box, Drawing
from flowrun.story.drawings.names import gist, name_for, passage_names, tag_for
from flowrun.story.drawings.placement import read_positions
from flowrun.story.drawings.start import followers, likely_starts, without_marker
from flowrun.story.drawings.ways import Ways, reached
from flowrun.story.drawings.words import run_together
from flowrun.story.model import FORMAT_VERSIONS, Passage, Story

_NOTES = "StoryInit"


def stories_of(drawings: list[Drawing], file: str) -> list[Story]:
    """Empty pages are passed over. A file with nothing else, or with no chart that can be read, is refused."""
    charts = [each for each in drawings if each.boxes or each.arrows or each.fault]
    stories = [_story(chart) for chart in charts or drawings or [Drawing(Location(file, 1))]]
    if not any(story.passages for story in stories):
        raise FlowError(stories[0].findings[0].message, stories[0].findings[0].at)
    return stories


def _story(drawing: Drawing) -> Story:
    story = Story(drawing.at.file, format="SugarCube", format_version=FORMAT_VERSIONS["sugarcube"], data_at=drawing.at)
    read_positions(drawing)
    ways = read_conventions(drawing)
    story.title = drawing.title
    if not ways:
        fault = drawing.fault or FlowError("This chart has no boxes.", drawing.at)
        story.findings.append(Finding("syntax", "error", fault.at or drawing.at, fault.message))
        return story
    starts, is_clear = likely_starts(drawing, ways)
    starts[0] = without_marker(drawing, ways, starts[0])
    writer = _Writer(drawing, ways, starts)
    story.start = writer.names[starts[0]]
    story.followers = frozenset(writer.names[id] for id in followers(ways, starts[0]))
    for passage in writer.passages():
        story.add(passage)
    story.findings += [*drawing.findings, *slips(drawing, ways, writer.names)]
    if not is_clear:
        story.findings.append(unclear_start(story.passages[story.start].at, [writer.names[id] for id in starts]))
    return story


class _Writer:
    """`names` holds the boxes in the order that play meets them."""

    def __init__(self, drawing: Drawing, ways: Ways, starts: list[str]) -> None:
        self.drawing, self.ways, self.start = drawing, ways, starts[0]
        order = reached(ways, [*starts, *ways], {})
        self.boxes = {id: drawing.boxes[id]._replace(words=drawing.boxes[id].words.unwrapped()) for id in order}
        wishes = (name_for(box.words) if box.words else self.stand_in(box) for box in self.boxes.values())
        self.names = dict(zip(order, passage_names(wishes), strict=True))

    def stand_in(self, box: Box) -> str:
        """What to call a box that has no words."""
        ways = self.ways[box.id]
        return "Start" if box.id == self.start else "Choose" if len(ways) > 1 else "Next" if ways else "End"

    def passages(self) -> list[Passage]:
        steps = list(map(self.passage, self.boxes.values()))
        if not self.drawing.notes:
            return steps
        # As one paragraph they are the flow's summary, which every printed form shows.
        notes = sugarcube.prose(run_together(self.drawing.notes))
        if not any("end" in step.tags for step in steps):
            # Notes are shown only for a flow, which is known by an ending or by one of flowrun's macros.
            notes += '\n<<heading "Notes">>'
        file, line = self.drawing.at[:2]
        return [Passage(_NOTES, notes, (), {}, file, line, line), *steps]

    def passage(self, box: Box) -> Passage:
        name, prose = self.names[box.id], sugarcube.prose(box.words)
        heading = sugarcube.heading(name, prose, "" if box.words else self.stand_in(box))
        text = "\n".join(filter(None, [prose, *self.links(box), heading]))
        tags = (*dict.fromkeys(self.tags(box)), *["end"] * self.is_ending(box))
        return Passage(name, text, tags, {}, self.drawing.at.file, box.line, box.line)

    def tags(self, box: Box) -> Iterator[str]:
        yield from self.drawing.tags.get(box.id, ())
        for group in self.drawing.groups_around(box):
            yield from self.drawing.tags.get(group.id, ())
            if group.words:
                yield tag_for(gist(group.words))

    def links(self, box: Box) -> Iterator[str]:
        """An unlabelled arrow of a fork is known by where it leads."""
        ways = self.ways[box.id]
        targets = (self.boxes[way.target] for way in ways if not way.label and len(ways) > 1)
        gists = {target.id: gist(target.words) or self.stand_in(target) for target in targets}
        alike = Counter(gists.values())
        for way in ways:
            name, words = self.names[way.target], gists.get(way.target, "Continue")
            yield sugarcube.link(way.label or (name if alike[words] > 1 else words), name)

    def is_ending(self, box: Box) -> bool:
        """A pill whose arrows only lead back to the start is an ending that offers another go."""
        ways = self.ways[box.id]
        starts_over = box.shape == "terminal" and box.id != self.start and all(way.target == self.start for way in ways)
        return not ways or (box.shape == "end" and bool(box.words)) or starts_over
