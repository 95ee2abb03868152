"""draw.io, plain or compressed: a drawing for each page."""

import re
import zlib
from base64 import b64decode
from binascii import a2b_qp
from contextlib import suppress

from flowrun import limits
from flowrun.errors import FlowError, Location
from flowrun.story.drawings.formats.drawio.page import Page
from flowrun.story.drawings.formats.elements import parse_xml
from flowrun.story.drawings.model import Drawing

_UNNAMED_PAGE = re.compile(r"\w+-\d+|第 ?\d+ ?页")


def read(text: str, file: str) -> list[Drawing]:
    root = parse_xml(text, file)
    if root.tag == "mxGraphModel":
        return [Page(root, Drawing(Location(file, root.line))).read()]
    if root.tag != "mxfile":
        message = f"This is XML, but not a draw.io chart: it starts with <{root.tag}>, not <mxfile>."
        raise FlowError(message, Location(file, root.line))
    drawings, pages, room = [], root.all("diagram"), limits.FILE_BYTES
    for page in pages:
        at, name = Location(file, page.line), page.get("name").strip()
        models = page.all("mxGraphModel")
        if not models and page.text.strip():
            xml = _unpacked(page.text, room, at)
            room -= len(xml)
            models = [parse_xml(xml, file, at.line)]
        title = "" if len(pages) == 1 and _UNNAMED_PAGE.fullmatch(name) else name
        drawings += [Page(model, Drawing(at, title)).read() for model in models]
    return drawings


def _unpacked(packed: str, room: int, at: Location) -> str:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    with suppress(ValueError, zlib.error):
        data = inflater.decompress(b64decode(packed), room + 1)
        if len(data) > room:
            raise FlowError(f"Unpacked, this file is larger than the limit of {limits.FILE_BYTES >> 20} MB.", at)
        if inflater.eof:
            return (data if data.startswith(b"<") else _unquoted(data)).decode()
    raise FlowError("This page's compressed data is damaged.", at)


def _unquoted(data: bytes) -> bytes:
    """%3C is =3C in quoted-printable, whose decoder needs none of the time and memory that urllib's does."""
    return a2b_qp(data.replace(b"=", b"=3D").replace(b"%", b"="))
