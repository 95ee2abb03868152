"""A long document, set in short volumes and bound into one PDF.

Set whole, it would be laid out three times over to settle its links and page numbers, all held in memory at once.
A volume is laid out once. Its links carry only a step's number, and are pointed at their steps here.
"""

import io
from contextlib import ExitStack
from typing import Any

import pikepdf

from flowrun.paper.typesetting import Typesetter
from flowrun.progress import Progress

_STEPS_TO_A_VOLUME = 100
_PLACEHOLDER = "flowrun:"


def bound(typesetter: Typesetter, document: dict[str, Any], progress: Progress | None) -> bytes:
    steps = document["steps"]
    with ExitStack() as open_files:
        book = open_files.enter_context(pikepdf.new())
        bookmarks: list[pikepdf.OutlineItem] = []
        for first in range(0, len(steps), _STEPS_TO_A_VOLUME):
            if progress:
                progress(f"{first:,} of {len(steps):,} steps set")
            last = first + _STEPS_TO_A_VOLUME
            part = {"steps": steps[first:last], "notes": document["notes"] if last >= len(steps) else []}
            content = typesetter.volume(document | part | {"pages-before": len(book.pages)})
            bookmarks += _append(book, open_files.enter_context(pikepdf.open(io.BytesIO(content))))
        for page in book.pages:
            for link in page.obj.get("/Annots", pikepdf.Array()).as_list():
                address = str(link.A.URI)
                if address.startswith(_PLACEHOLDER):
                    link.Dest = bookmarks[int(address.removeprefix(_PLACEHOLDER)) - 1].destination
                    del link.A
        with book.open_outline() as outline:
            outline.root.extend(bookmarks)
        book.docinfo["/Title"] = document["title"]
        output = io.BytesIO()
        book.save(output, deterministic_id=True, object_stream_mode=pikepdf.ObjectStreamMode.generate)
    return output.getvalue()


def _append(book: pikepdf.Pdf, volume: pikepdf.Pdf) -> list[pikepdf.OutlineItem]:
    """Add the volume's pages, and return its bookmarks, one for each step, as they fall in the book."""
    copies = {}
    for page in volume.pages:
        book.pages.append(page)
        copies[page.obj.objgen] = book.copy_foreign(page.obj)
    bookmarks = []
    for item in volume.open_outline().root:
        assert item.obj
        target, *position = item.obj.Dest.as_list()
        bookmarks.append(pikepdf.OutlineItem(item.title, pikepdf.Array([copies[target.objgen], *position])))
    return bookmarks
