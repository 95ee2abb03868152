"""Arrows that start or end on a whole group."""

from collections import defaultdict
from itertools import product

from flowrun.story.drawings.model import Box, Drawing, Shape, refuse_too_many_arrows
from flowrun.story.drawings.words import Words


def redirect_from_groups(drawing: Drawing) -> None:
    """An arrow to a group leads to where the group starts, and one from a group leaves from where it stops."""
    if drawing.joined().isdisjoint(drawing.groups):
        return
    _box_groups_without_steps(drawing)
    doors, arrows = _Doors(drawing), drawing.arrows
    entries = {id: doors.entries(id) for id in drawing.joined() & drawing.groups.keys()}
    exits = {id: doors.exits(id) for id in entries}
    drawing.arrows = []
    for arrow in arrows:
        sources, targets = exits.get(arrow.source, [arrow.source]), entries.get(arrow.target, [arrow.target])
        refuse_too_many_arrows(len(sources) * len(targets), drawing.place(arrow.line))
        for source, target in product(sources, targets):
            drawing.add_arrow(arrow._replace(source=source, target=target))


def _box_groups_without_steps(drawing: Drawing) -> None:
    """A group that an arrow touches, and that holds nothing but text, is one box with all of its words."""
    joined, members = drawing.joined(), _members(drawing)
    touched = [group for group in drawing.groups.values() if group.id in joined]
    outer = {around.id for group in touched for around in drawing.groups_around(group)}
    for group in touched:
        inside = members[group.id]
        if group.id not in outer and all(box.shape == "text" and box.id not in joined for box in inside):
            words = Words.joined([group.words, *(drawing.boxes.pop(box.id).words for box in inside)])
            drawing.add_box(Box(group.id, words, group.line, group=drawing.groups.pop(group.id).group))


def _members(drawing: Drawing) -> defaultdict[str, list[Box]]:
    """The boxes in each group, however deep."""
    members = defaultdict(list)
    for box in drawing.boxes.values():
        for group in drawing.groups_around(box):
            members[group.id].append(box)
    return members


class _Doors:
    """The boxes by which each group is entered and left."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.members, self.joined = drawing, _members(drawing), drawing.joined()
        self.sources = {arrow.source for arrow in drawing.arrows}
        self.inner_sources: defaultdict[str, set[str]] = defaultdict(set)
        self.inner_targets: defaultdict[str, set[str]] = defaultdict(set)
        for arrow in drawing.arrows:
            for group in self.around(arrow.source) & self.around(arrow.target):
                self.inner_sources[group].add(arrow.source)
                self.inner_targets[group].add(arrow.target)

    def around(self, id: str) -> set[str]:
        return {group.id for group in self.drawing.groups_around(self.drawing.shape(id))}

    def entries(self, group: str) -> list[str]:
        return self.marked(group, "start") or self.apart_from(group, self.inner_targets[group]) or self.steps(group)[:1]

    def exits(self, group: str) -> list[str]:
        last = self.apart_from(group, self.inner_sources[group])
        return self.marked(group, "end") or [id for id in last if id not in self.sources] or last or self.steps(group)

    def marked(self, group: str, shape: Shape) -> list[str]:
        return [box.id for box in self.members[group] if box.shape == shape and box.group == group]

    def steps(self, group: str) -> list[str]:
        members = self.members[group]
        steps = [box for box in members if box.id in self.joined or (box.words and box.shape not in ("text", "note"))]
        return [box.id for box in steps or members]

    def apart_from(self, group: str, ends: set[str]) -> list[str]:
        return [id for id in self.steps(group) if id not in ends and ends.isdisjoint(self.around(id))]
