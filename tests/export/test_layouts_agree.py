"""Every layout says all that the copy does: its instructions, its conditions and its blanks."""

import html
import re

import pytest
from pdfs import Printed
from support import SHARED, flow_of

import flowrun
from flowrun.sheet.writing import copy_of

TORCH = """:: StoryInit
<<set $torch to 3, $potions to 1>>
:: PassageHeader
<<set $torch -= 1>>
:: Start
<<pick "$kind" "Kind" "bird" "dog" once>><<roll "$r" "1d6" "Trap">><<if $r is 1>><<goto "Dead">><<else>>
<<if $potions gt 0 and $torch gt 0>>[[Drink->Start][$potions -= 1]]<</if>> <<if $kind is "bird">>[[Fly->Live]]<</if>> [[Walk->Live]]<</if>>
:: Live [end]
You live.
:: Dead [end]
You die."""
# A PDF gives right-to-left words in the order drawn, which test_direction.py holds to.
CASES = [None, *(path for path in sorted(SHARED.glob("faults/paper/*.twee")) if path.stem != "hebrew")]


def letters(text):
    return re.sub(r"(?<=\d)\s*to\s*(?=\d)|[\W_]", "", text.casefold())


def said_by(flow, form):
    if form in ("chart", "cards", "book"):
        return Printed(flow.render("pdf", form)).text
    text = flow.render(form)
    text = text.decode() if isinstance(text, bytes) else text
    if form == "dot":
        return re.sub(r"\\[ln]", "", text)
    return html.unescape(
        re.sub(r"<[^<>]*>", "", re.sub(r"(?<!&)#(\w+);", lambda code: f"&{'#' * code[1].isdigit()}{code[1]};", text))
    )


@pytest.mark.parametrize("path", CASES, ids=lambda path: path and path.stem)
def test_each_layout_says_it_all(path):
    flow = flowrun.load(path) if path else flow_of(TORCH)
    copy = copy_of(flow.program)
    lines = [line for section in copy.sections.values() for line in section.lines]
    blocks = [block for each in (*copy.sections.values(), *lines) for block in each.text]
    wanted = [*(block.text for block in blocks), *(line.when for line in lines), *(name for name, _ in copy.blanks)]
    for form in ("chart", "cards", "book", "dot", "mermaid", "html"):
        said = letters(said_by(flow, form))
        assert (form, [words for words in wanted if letters(words) not in said]) == (form, [])
