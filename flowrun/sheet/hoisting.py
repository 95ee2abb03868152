"""A table that several steps repeat, taken out of them."""

from collections import Counter

from flowrun.program.prose import REASON, Block, Text, plain
from flowrun.sheet.copy import Copy, paragraph


def hoisted(copy: Copy) -> tuple[Copy, list[Block]]:
    """A table that several steps repeat is printed once, at the top. They point to it, unless it is about a blank."""
    counts = Counter(
        block.text for section in copy.sections.values() for block in section.text if block.kind == "table"
    )
    shared = [text for text, count in counts.items() if count > 1][:1]
    tables: list[Block] = []

    def pointed(block: Block) -> list[Block]:
        if block.kind != "table" or block.text not in shared:
            return [block]
        tables[:] = [block]
        headings = [plain(line[0]) for line in block.lines]
        fills_a_blank = any(name.partition(" (")[0] in headings for name, _ in copy.blanks)
        return [] if fills_a_blank else [paragraph(Text(copy.say("See the table."), REASON))]

    if not shared or len(shared[0]) > 240:
        return copy, []
    sections = {
        key: section._replace(text=[new for block in section.text for new in pointed(block)])
        for key, section in copy.sections.items()
    }
    return copy._replace(sections=sections), tables
