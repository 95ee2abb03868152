"""Typefaces: those of font packages, those of the machine, and those in a theme's own files."""

import json
import shutil
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from flowrun.text import slug

REGULAR, HEAVY = 400, 650


class Face:
    """One font in a file. A variable one has no `weight` of its own."""

    def __init__(self, path: Path, weight: int | None, italic: bool, index: int = 0) -> None:
        self.path, self.weight, self.italic, self.index = path, weight, italic, index

    @cached_property
    def codes(self) -> frozenset[int]:
        return frozenset(self._fonts[False].face.unicodes)

    def width_of(self, text: str, bold: bool) -> float:
        """In ems, with letters joined as their script joins them. Kerning, which tightens a line, is left out."""
        import uharfbuzz

        font, buffer = self._fonts[bold], uharfbuzz.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.guess_segment_properties()
        uharfbuzz.shape(font, buffer, {"kern": False, "liga": False, "clig": False})
        return float(sum(glyph.x_advance for glyph in buffer.glyph_positions) / font.face.upem)

    def subset(self, letters: str) -> bytes:
        import uharfbuzz

        wanted, face = uharfbuzz.SubsetInput(), self._fonts[False].face
        wanted.unicode_set.update(set(map(ord, letters)))
        wanted.flags = uharfbuzz.SubsetFlags.NO_HINTING
        return bytes(uharfbuzz.subset(face, wanted).blob.data)

    @cached_property
    def _fonts(self) -> Sequence[Any]:
        import uharfbuzz

        face = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(self.path), self.index)
        fonts = uharfbuzz.Font(face), uharfbuzz.Font(face)
        for font, weight in zip(fonts, (REGULAR, HEAVY), strict=True):
            font.set_variations({"wght": weight, "opsz": 9})
        return fonts


class Typeface(NamedTuple):
    """Its `faces` are regular, bold, italic and bold italic, or the nearest that it has.

    One that is the machine's is not `portable`: its licence may forbid putting it in a web page.
    """

    family: str
    faces: tuple[Face, ...]
    portable: bool = True

    def face(self, bold: bool = False, italic: bool = False) -> Face:
        return self.faces[bold + 2 * italic]


class Fonts(NamedTuple):
    text: Typeface
    heading: Typeface


@cache
def packaged(family: str) -> Typeface | None:
    """From a package such as fontpkg-source-sans-3."""
    spec = find_spec("fontpkg_" + slug(family).replace("-", "_"))
    if not (spec and spec.origin):
        return None
    folder = Path(spec.origin).parent
    about = json.loads((folder / "metadata.json").read_bytes())
    faces = [Face(folder / file["path"], file["weight"], file["style"] == "italic") for file in about["files"]]
    return Typeface(about["family"], _chosen(faces))


def standard() -> Typeface:
    """flowrun's own, which also has whatever a theme's typeface lacks."""
    typeface = packaged("Source Sans 3")
    assert typeface
    return typeface


@cache
def installed() -> list[Typeface]:
    """The machine's, with those first that best stand in for another."""
    import typst

    fonts = typst.Fonts(include_system_fonts=True, include_embedded_fonts=False).fonts()
    typefaces = [each._replace(portable=False) for each in _families((font, Path(font.path or "")) for font in fonts)]
    return sorted(typefaces, key=lambda each: ("Sans" not in each.family, "Mono" in each.family, each.family))


def family_names() -> list[str]:
    import fontpkg

    return [*(family.name for family in fontpkg.families().values()), *(each.family for each in installed())]


def in_files(paths: Sequence[Path]) -> list[Typeface]:
    """By the names that Typst knows them by."""
    import typst

    with TemporaryDirectory() as folder:
        gather(paths, Path(folder))
        fonts = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=[folder]).fonts()
    return _families((font, paths[int(Path(font.path or "").stem)]) for font in fonts)


def gather(paths: Iterable[Path], folder: Path) -> None:
    """Typst takes fonts only by the folder, and would read all else that lies beside them."""
    for number, path in enumerate(paths):
        shutil.copyfile(path, folder / f"{number}.ttf")


def _families(fonts: Iterable[tuple[Any, Path]]) -> list[Typeface]:
    """A condensed or a wide font comes last in its family."""
    families: dict[str, list[Face]] = {}
    for font, path in sorted(fonts, key=lambda each: (abs(each[0].stretch - 1), each[1])):
        families.setdefault(font.family, []).append(Face(path, font.weight, font.style != "normal", font.index))
    return [Typeface(family, _chosen(faces)) for family, faces in families.items()]


def _chosen(faces: Sequence[Face]) -> tuple[Face, ...]:
    def nearest(weight: int, italic: bool) -> Face:
        return min(faces, key=lambda face: (face.italic != italic, abs((face.weight or weight) - weight)))

    return tuple(nearest(weight, italic) for italic in (False, True) for weight in (REGULAR, 700))


STANDARD = Fonts(standard(), standard())
