"""A theme's colours, each as #rrggbb, and those that follow from them. Nothing is told by colour alone."""

from collections.abc import Mapping
from colorsys import hls_to_rgb, rgb_to_hls
from functools import lru_cache
from typing import NamedTuple

LEGIBLE, READABLE = 3, 4.5  # Contrast ratios: the least for any words, and what small ones should have.


class Paint(NamedTuple):
    """A kind of box. `row` is behind a row that ends the procedure in that way, and `sign` marks such a row."""

    fill: str
    line: str
    ink: str
    row: str
    sign: str


class Palette(NamedTuple):
    """`arrows` are for the lines to boxes that many lead to. `shapes` has the fill and outline of each kind of box.

    `night` is the accent on a dark screen.
    """

    paper: str
    box: str
    ink: str
    faint: str
    accent: str
    line: str
    band: str
    arrow: str
    arrows: tuple[str, ...]
    shapes: Mapping[str, tuple[str, str]]
    night: str = ""

    def paint(self, shape: str) -> Paint:
        usual = {"start": (self.accent, self.accent), "step": (self.box, self.arrow)}
        usual["connector"] = self.box, self.emphasis
        fill, line = self.shapes.get(shape) or usual[shape]
        if (ink := self.ink_on(fill)) == self.ink:
            row, sign = mixed(fill, self.box, 0.75), line
        else:
            row, sign = mixed(with_lightness(fill, 0.5), self.box, 0.14), fill
        return Paint(fill, line, ink, row, self.readable(sign, row))

    @property
    def emphasis(self) -> str:
        """The accent, as words are set in it."""
        return self.readable(self.accent, self.paper)

    def readable(self, colour: str, ground: str) -> str:
        """With as much of the ink in it as it needs."""
        shades = (mixed(self.ink, colour, step / 10) for step in range(10))
        return next((shade for shade in shades if contrast(shade, ground) >= READABLE + 0.7), self.ink)

    def ink_on(self, fill: str) -> str:
        return max(self.ink, self.box, key=lambda ink: contrast(ink, fill))


@lru_cache(maxsize=256)
def mixed(colour: str, ground: str, share: float) -> str:
    """That `share` of the colour, and the rest of the ground."""
    pairs = zip(_channels(colour), _channels(ground), strict=True)
    return _written(*(share * one + (1 - share) * other for one, other in pairs))


def with_lightness(colour: str, lightness: float, most_saturation: float = 0.7) -> str:
    hue, _, saturation = rgb_to_hls(*_channels(colour))
    return _written(*hls_to_rgb(hue, lightness, min(saturation, most_saturation)))


@lru_cache(maxsize=256)
def contrast(one: str, other: str) -> float:
    """As WCAG reckons it, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in _channels(colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _channels(colour: str) -> list[float]:
    return [part / 255 for part in bytes.fromhex(colour[1:])]


def _written(*channels: float) -> str:
    return "#" + bytes(round(255 * part) for part in channels).hex()
