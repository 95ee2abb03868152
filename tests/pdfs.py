"""Reading back what was printed."""

import io
import re

import pdfplumber
import pypdfium2
from pypdf import PdfReader


def squeezed(text):
    return re.sub(r"[\s\u200b\xad]+", "", text)


def pixels(content, page=0):
    """A pixel to the point."""
    with pypdfium2.PdfDocument(content) as pdf:
        return pdf[page].render().to_pil().convert("RGB")


def area_of(colour, image):
    return sum(count for count, each in image.getcolors(1 << 24) if each == colour)


class Printed:
    def __init__(self, content):
        self.reader = PdfReader(io.BytesIO(content))
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            self.letters = [[letter for letter in page.chars if letter["text"].strip()] for page in pdf.pages]
            self.sizes = [(page.width, page.height) for page in pdf.pages]
        self.text = squeezed("".join(letter["text"] for page in self.letters for letter in page))

    def __contains__(self, words):
        return squeezed(words) in self.text

    @property
    def smallest_type(self):
        return round(min(letter["size"] for page in self.letters for letter in page), 2)

    @property
    def fonts(self):
        return {letter["fontname"].partition("+")[2].partition("-")[0] for page in self.letters for letter in page}

    @property
    def stays_within_margins(self):
        return all(
            letter["x0"] > 25 and letter["x1"] < width - 25 and letter["top"] > 15 and letter["bottom"] < height - 15
            for page, (width, height) in zip(self.letters, self.sizes, strict=True)
            for letter in page
        )

    def words_in(self, page, left, bottom, right, top):
        inside = (
            letter
            for letter in self.letters[page]
            if left <= (letter["x0"] + letter["x1"]) / 2 <= right and bottom <= (letter["y0"] + letter["y1"]) / 2 <= top
        )
        return "".join(letter["text"] for letter in inside)

    def jumps(self):
        """For each internal link: its words, the page that it leads to, and the words at the spot."""
        numbers = {page.indirect_reference.idnum: index for index, page in enumerate(self.reader.pages)}
        for index, page in enumerate(self.reader.pages):
            for link in (each.get_object() for each in page.get("/Annots", ())):
                if destination := link.get("/Dest"):
                    destination = destination.get_object()
                    if isinstance(destination, str):
                        destination = self.reader.named_destinations[destination].dest_array
                    target, x, y = numbers[destination[0].idnum], float(destination[2]), float(destination[3])
                    yield (
                        self.words_in(index, *map(float, link["/Rect"])),
                        target + 1,
                        self.words_in(target, x - 1, y - 24, x + 90, y - 8),
                    )
