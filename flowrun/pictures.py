"""Picture files, read into a form that SVG, HTML and Typst can all hold."""

import io
import re
import warnings
from base64 import b64encode
from functools import lru_cache
from hashlib import sha256
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, cast
from xml.etree import ElementTree

from flowrun import limits
from flowrun.errors import FlowError

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_ICON_HEIGHT = 48
_SVG = "{http://www.w3.org/2000/svg}"
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")


class Picture(NamedTuple):
    """A data: address, and a size in the pixels of CSS."""

    address: str
    width: float
    height: float

    @property
    def id(self) -> str:
        return f"p{_digest(self.address)}"

    def symbol(self, name: str = "") -> str:
        """For SVG, which then holds it once however often it is used. A script can find it by its `name`."""
        size = f'width="{self.width:g}" height="{self.height:g}"'
        if name:
            size += f' id="{escape(name)}" class="{self.kind}"'
        view = f'viewBox="0 0 {self.width:g} {self.height:g}"'
        return f'<symbol id="{self.id}" {view}><image {size} href="{self.address}"/></symbol>'

    @property
    def kind(self) -> str:
        return "icon" if self.is_icon else "picture"

    @property
    def is_icon(self) -> bool:
        """An icon stands in the line, as high as a capital. Any other picture has a line to itself."""
        return self.height <= _ICON_HEIGHT and self.width <= 4 * self.height

    def within(self, width: float, height: float) -> tuple[float, float]:
        """The largest size of its shape that fits."""
        scale = min(width / self.width, height / self.height)
        return self.width * scale, self.height * scale


def read_picture(path: Path) -> Picture:
    if path.stat().st_size > limits.PICTURE_BYTES:
        raise FlowError(f"{path.name} is larger than the limit of {limits.PICTURE_BYTES >> 20} MB for a picture.")
    return _drawing(path) if path.suffix.lower() == ".svg" else _pixels(path)


def _pixels(path: Path) -> Picture:
    """Saved afresh: upright, no larger than print needs, and without the camera's notes on where it was taken."""
    from PIL import Image, ImageOps

    too_large = FlowError(f"{path.name} has more than the limit of {limits.PICTURE_PIXELS:,} pixels.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as file:
            if file.width * file.height > limits.PICTURE_PIXELS:
                raise too_large
            is_photograph = file.format in ("JPEG", "MPO", "WEBP") and not file.has_transparency_data
            image = ImageOps.exif_transpose(file).convert("RGBA" if file.has_transparency_data else "RGB")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise FlowError(f"{path.name} is not a whole PNG, JPEG, GIF, WebP or SVG picture.") from None
    size, kind, content = image.size, "jpeg" if is_photograph else "png", io.BytesIO()
    image.thumbnail((limits.PICTURE_SIDE, limits.PICTURE_SIDE))
    image.info = {}
    image.save(content, kind, quality=88)
    return Picture(_address(kind, content.getvalue()), *size)


def _drawing(path: Path) -> Picture:
    """It is only ever shown as an image, in which an SVG can neither run a script nor fetch anything."""
    content = path.read_bytes()
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise FlowError(f"{path.name} is not a whole SVG picture: {error}.") from None
    sides = [found[0] for side in ("width", "height") if (found := _NUMBER.match(root.get(side, "")))]
    if len(sides) < 2 or "%" in root.get("width", "") + root.get("height", ""):
        sides = _NUMBER.findall(root.get("viewBox", ""))[2:]
    if root.tag != f"{_SVG}svg" or len(sides) != 2 or not all(map(float, sides)):
        raise FlowError(f"{path.name} is not an SVG picture with a viewBox, or a width and a height.")
    width, height = map(float, sides)
    if root.find(f".//{_SVG}text") is None:
        return Picture(_address("svg+xml", content), width, height)
    return Picture(_address("png", _painted(root, path.name)), width, height)


def _painted(svg: ElementTree.Element, name: str) -> bytes:
    """On paper the words of a picture within a picture would be lost, so one that has any becomes pixels."""
    import typst

    for element in svg.iter():
        for key, value in element.items():
            if key.endswith("href") and not value.startswith(("#", "data:")):
                del element.attrib[key]
    side, source = f"{limits.PICTURE_SIDE}pt", ElementTree.tostring(svg, encoding="unicode")
    program = f"""#set page(width: auto, height: auto, margin: 0pt, fill: none)
        #let drawn(..size) = image(bytes(sys.inputs.svg), format: "svg", ..size)
        #let is-tall() = measure(drawn(width: {side})).height > {side}
        #context if is-tall() {{ drawn(height: {side}) }} else {{ drawn(width: {side}) }}"""
    try:
        with TemporaryDirectory() as nowhere:
            compiler = typst.Compiler(program.encode(), root=nowhere, sys_inputs={"svg": source})
            return cast(bytes, compiler.compile(format="png", ppi=72))
    except RuntimeError as error:
        raise FlowError(f"{name} could not be drawn: {error}.") from None


@lru_cache(maxsize=64)
def _digest(address: str) -> str:
    return sha256(address.encode()).hexdigest()[:12]


def _address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
