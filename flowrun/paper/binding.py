"""A long document, set in short volumes and bound into one PDF.

Set whole, it would be laid out three times over to settle its links and page numbers, all held in memory at once.
A volume is laid out once. Its links carry only a step's number, and are pointed at their steps here.
"""

import io
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, Destination, Fit, NameObject

from flowrun.paper.typesetting import Typesetter
from flowrun.progress import Progress

_STEPS_TO_A_VOLUME = 100
_PLACEHOLDER = "flowrun:"


def bound(typesetter: Typesetter, document: dict[str, Any], progress: Progress | None) -> bytes:
    steps, book, spots = document["steps"], PdfWriter(), list[ArrayObject]()
    for first in range(0, len(steps), _STEPS_TO_A_VOLUME):
        if progress:
            progress(f"{first:,} of {len(steps):,} steps set")
        last = first + _STEPS_TO_A_VOLUME
        part = {"steps": steps[first:last], "notes": document["notes"] if last >= len(steps) else []}
        content = typesetter.volume(document | part | {"pages-before": len(book.pages)})
        spots += _append(book, PdfReader(io.BytesIO(content)))
    for link in (each.get_object() for page in book.pages for each in page.annotations or ()):
        if (address := link["/A"]["/URI"]).startswith(_PLACEHOLDER):
            link[NameObject("/Dest")] = spots[int(address.removeprefix(_PLACEHOLDER)) - 1]
            del link["/A"]
    return finished(book, document["title"])


def finished(pdf: PdfWriter, title: str) -> bytes:
    pdf.metadata = {"/Title": title}
    pdf.write(output := io.BytesIO())
    return output.getvalue()


def _append(book: PdfWriter, volume: PdfReader) -> list[ArrayObject]:
    """Add the volume's pages and its bookmarks, one for each step. Returns where those fall in the book."""
    pages, spots = [book.add_page(page) for page in volume.pages], []
    for mark in volume.outline:
        assert isinstance(mark, Destination)
        page, fit = pages[volume.get_destination_page_number(mark) or 0], Fit.xyz(mark.left, mark.top)
        book.add_outline_item(title=mark.title or "", page_number=page, fit=fit)
        spots.append(ArrayObject([page.indirect_reference, fit.fit_type, *fit.fit_args]))
    book.reset_translation(volume)
    return spots
