"""The band behind a group of boxes, and the place of its title."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from flowrun.chart.geometry import ACROSS, ALONG, LEADING, Rect, bounds
from flowrun.chart.lettering import Galley, Prose

_LEAST_MARGIN, _MARGIN, _BESIDE_A_LINE, _BETWEEN_BANDS = 4, 8, 3, 5
# How far a band reaches out to take in an arrow between its own boxes.
_MOST_MARGIN = 28


class Caption(NamedTuple):
    rect: Rect
    words: Galley


def title_over(boxes: Rect, prose: Prose, lines: Iterable[Rect], labels: Iterable[Rect]) -> Caption:
    """In the first gap between upright `lines` and labels that holds it."""
    strip = boxes._replace(top=boxes.top - 2 * LEADING, bottom=boxes.top)
    posts = [line.left for line in lines if line.faces(strip, ALONG, 4) and line.faces(strip, ACROSS, -1)]
    labels = [rect for rect in labels if rect.faces(strip, ACROSS, 2)]
    edges = [*posts, *(x for rect in labels for x in (rect.left, rect.right) if boxes.left < x < boxes.right)]
    gaps = [(left + 5, right - 5) for left, right in pairwise([boxes.left - 5, *sorted(edges), boxes.right + 8])]
    gaps = [gap for gap in gaps if not any(rect.left < sum(gap) / 2 < rect.right for rect in labels)] or gaps
    # It may overhang the boxes a little, to stay at their left.
    gaps = [
        (left - max(0, min(6, prose.length + 0.1 - right + left)) * (left <= boxes.left), right) for left, right in gaps
    ]
    left, right = min(gaps, key=lambda gap: max(0, prose.length - gap[1] + gap[0]))
    # Close beside an arrow, it would be taken for a label.
    left += min(12, max(0, right - left - prose.length)) * (left > boxes.left)
    words = prose.set(right - left)
    return Caption(Rect(left, boxes.top - 3 - words.height, left + words.width, boxes.top - 3), words)


def bands_round(
    cores: Mapping[str, Rect], inner: Mapping[str, Sequence[Rect]], others: Sequence[Rect], lines: Sequence[Rect]
) -> list[Rect]:
    """Each of the `cores` is a group's boxes and title. Its band takes in its `inner` lines and labels if they are
    near, and keeps clear of the `others`. If one has nothing beside it, all run out to the edge wherever they can.
    """
    page = bounds([*cores.values(), *others, *lines])
    neighbours = {group: [*others, *(cores[each] for each in cores if each != group)] for group in cores}
    any_is_alone = any(not any(cores[group].faces(each, ACROSS, 0) for each in neighbours[group]) for group in cores)
    bands = []
    for group, core in cores.items():
        reach = core.grown(_MOST_MARGIN)
        near = [rect for rect in inner[group] if bounds([reach, rect]) == reach]
        wanted = bounds([core.grown(_MARGIN)._replace(top=core.top - 3), *(rect.grown(_LEAST_MARGIN) for rect in near)])
        shares = {each: 1 if each in others else 0.5 for each in neighbours[group]}
        edges = [_edge(core, wanted, side, shares, lines) for side in range(4)]
        for side, sign in (0, -1), (2, 1):
            beside = (each for each in neighbours[group] if each.faces(core, ACROSS, 0))
            if any_is_alone and all(sign * (each[side] - core[side]) < 0 for each in beside):
                edges[side] = page[side] + sign * _LEAST_MARGIN
        bands.append(Rect(*edges))
    return bands


def _edge(core: Rect, wanted: Rect, side: int, shares: Mapping[Rect, float], lines: Sequence[Rect]) -> float:
    """As far out as is wanted, but within its share of the way to each neighbour, and not along an arrow."""
    axis, sign = side % 2, 1 if side > 1 else -1
    gaps = {each: sign * (each[side - 2] - core[side]) for each in shares if each.faces(wanted, axis, 0)}
    limits = ((gap - _BETWEEN_BANDS) * shares[each] for each, gap in gaps.items() if gap > 0)
    margin = min([sign * (wanted[side] - core[side]), *limits])
    along = (line for line in lines if line[axis] == line[axis + 2] and line.faces(wanted, axis, 0))
    for far in sorted((sign * (line[side] - core[side]) for line in along), reverse=True):
        if abs(far - margin) < _BESIDE_A_LINE - 0.01:
            margin = far - _BESIDE_A_LINE
    return core[side] + sign * max(margin, 2)
