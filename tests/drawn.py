"""Measuring a chart from its SVG alone, with none of the code that drew it."""

import re
from collections import defaultdict
from itertools import combinations, pairwise
from typing import NamedTuple
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other, margin=0):
        """Whether the two come within `margin` of each other. A negative one asks that they overlap by as much."""
        return (
            self.left < other.right + margin
            and other.left < self.right + margin
            and self.top < other.bottom + margin
            and other.top < self.bottom + margin
        )

    def holds(self, other, slack=0.2):
        return all(self[at] - slack <= other[at] and other[at + 2] <= self[at + 2] + slack for at in (0, 1))


def around(points):
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def commands(path):
    for letter, numbers in re.findall(r"([MLC])([^MLCZ]+)", path.get("d")):
        values = list(map(float, numbers.split()))
        yield letter, list(zip(values[::2], values[1::2], strict=True))


def outline(path):
    return around([points[-1] for _, points in commands(path)])


def corners(path):
    """An arrow's ends and corners, with its round corners squared and its hops flattened."""
    points = []
    for letter, (*controls, end) in commands(path):
        if letter == "C" and abs(points[-1][0] - end[0]) > 0.02 < abs(points[-1][1] - end[1]):
            across_first = abs(controls[0][1] - points[-1][1]) < 0.02
            points.append((end[0], points[-1][1]) if across_first else (points[-1][0], end[1]))
        points.append(end)
    kept = points[:1]
    for point in points[1:]:
        if len(kept) > 1 and any(abs(kept[-2][at] - point[at]) < 0.02 > abs(kept[-1][at] - point[at]) for at in (0, 1)):
            kept.pop()
        kept.append(point)
    return kept


def line_of(text):
    x, y, size, length = (float(text.get(name)) for name in ("x", "y", "font-size", "textLength"))
    return Rect(x, y - 0.7 * size, x + length, y + 0.2 * size)


def words_of(element):
    return " ".join(" ".join("".join(text.itertext()) for text in element.iter(f"{SVG}text")).split())


class Drawn:
    def __init__(self, svg):
        self.root = root = ElementTree.fromstring(svg)
        self.page = Rect(*map(float, root.get("viewBox").split()))
        self.groups = {group.get("id"): group for group in self.of_class("box")}
        self.boxes = {id: outline(group[0]) for id, group in self.groups.items()}
        self.words = {id: words_of(group) for id, group in self.groups.items()}
        self.arrows = [(path.get("data-to"), corners(path)) for path in self.of_class("arrow")]
        self.jumps = [(group.get("data-to"), words_of(group)) for group in self.of_class("jump")]
        self.bands = list(map(outline, self.of_class("band")))
        self.stretches = {(to, around(pair)) for to, points in self.arrows for pair in pairwise(points)}
        self.text = words_of(root)

    def of_class(self, name):
        return [element for element in self.root.iter() if element.get("class") == name]

    def box_saying(self, words):
        (found,) = (id for id, text in self.words.items() if words in text)
        return found

    def source_of(self, points):
        return next(id for id, box in self.boxes.items() if box.meets(around(points[:1]), 1))

    @property
    def type_size(self):
        """The smallest in the chart itself."""
        groups = [*self.groups.values(), *self.of_class("label")]
        return min(float(text.get("font-size")) for group in groups for text in group.iter(f"{SVG}text"))

    @property
    def crossings(self):
        return {
            (round(post.left, 1), round(rail.top, 1))
            for to, rail in self.stretches
            if rail.bottom - rail.top < 0.02
            for other, post in self.stretches
            if other != to and rail.left < post.left <= post.right < rail.right and post.top < rail.top < post.bottom
        }

    @property
    def arrangement(self):
        """For each two boxes, whether the one is wholly left of the other, and wholly above it."""
        boxes = self.boxes.values()
        return [(one.right < other.left, one.bottom < other.top) for one in boxes for other in boxes]

    @property
    def hops(self):
        found = set()
        for path in self.of_class("arrow"):
            for (_, (*_, start)), (letter, (*_, end)) in pairwise(commands(path)):
                if letter == "C" and min(abs(start[0] - end[0]), abs(start[1] - end[1])) < 0.02:
                    found.add(((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
        return found

    def faults(self):
        """Everything that lies where it should not."""
        found = defaultdict(list)
        lines = [line_of(text) for text in self.root.iter(f"{SVG}text")]
        found["off the page"] = [r for r in [*lines, *self.boxes.values()] if not self.page.holds(r, -20)]
        found["boxes overlap"] = [pair for pair in combinations(self.boxes.values(), 2) if pair[0].meets(pair[1], 4)]
        found["words overlap"] = [pair for pair in combinations(lines, 2) if pair[0].meets(pair[1], -0.2)]
        for id, group in self.groups.items():
            inside = map(line_of, group.iter(f"{SVG}text"))
            found["words leave their box"] += [line for line in inside if not self.boxes[id].holds(line)]
        for to, points in self.arrows:
            tip = around(points[-1:])
            found["misses its box"] += [to] * (not self.boxes[to].meets(tip, 1) or self.boxes[to].meets(tip, -1))
        for to, stretch in self.stretches:
            found["slants"] += [to] * (min(stretch.right - stretch.left, stretch.bottom - stretch.top) > 0.02)
            found["through a box"] += [(to, id) for id, box in self.boxes.items() if box.meets(stretch, -0.3)]
            found["through words"] += [(to, line) for line in lines if line.meets(stretch, 0.3)]
        for (to, one), (other_to, other) in combinations(self.stretches, 2):
            if to != other_to and one.meets(other, 4) and not _cross(one, other) and not _cross(other, one):
                found["too near another arrow"].append((one, other))
        hops = self.hops
        for x, y in self.crossings:
            found["no hop"] += [(x, y)] * all(abs(x - at) + abs(y - level) > 0.3 for at, level in hops)
        for band in self.bands:
            found["half in a band"] += [box for box in self.boxes.values() if band.meets(box) and not band.holds(box)]
        found["bands overlap"] = [pair for pair in combinations(self.bands, 2) if pair[0].meets(pair[1])]
        return {kind: some for kind, some in found.items() if some}


def _cross(rail, post):
    return (
        rail.left + 3 < post.left <= post.right < rail.right - 3
        and post.top + 3 < rail.top <= rail.bottom < post.bottom - 3
    )
