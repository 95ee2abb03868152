import re
from xml.etree import ElementTree

import pytest
from drawn import SVG
from pdfs import Printed
from support import HEBREW, flow_of


def as_seen(content):
    """Each line of the page, with its letters from left to right."""
    lines = {}
    for letter in sorted(Printed(content).letters[0], key=lambda letter: letter["x0"]):
        lines.setdefault(round(letter["matrix"][5]), []).append(letter)
    return [
        (re.sub("[ \u2066-\u2069]", "", "".join(each["text"] for each in line)), line[-1]["x1"])
        for line in lines.values()
    ]


@pytest.mark.parametrize("options", [{}, {"layout": "cards"}, {"layout": "book"}, {"layout": "map"}], ids=str)
def test_hebrew_runs_from_the_right_with_its_dice_whole(options):
    lines = as_seen(flow_of(HEBREW).render("pdf", orientation="portrait", **options))
    assert max(right for words, right in lines if "טיפוס"[::-1] in words) > 560
    if options.get("layout") == "map":
        assert any("2d6+1" + "נזק"[::-1] in words for words, _ in lines)
    else:
        assert any("1d20" + "הטילו"[::-1] in words for words, _ in lines)
        assert any(".−2" in words for words, _ in lines)


def test_flowruns_english_keeps_its_order_inside_hebrew():
    rule = ':: Start\nהטילו את הקוביות עכשיו <<roll "$r" "2d6" "טיפוס">><<if $r gte 8>>[[כן]]<<else>>[[לא]]<</if>>'
    lines = as_seen(flow_of(rule + "\n:: כן [end]\n:: לא [end]").render("pdf", "book"))
    assert any("כן"[::-1] + ":8to12" in words for words, _ in lines)


def test_svg_says_which_way_each_line_runs():
    texts = list(ElementTree.fromstring(flow_of(HEBREW).render("svg")).iter(f"{SVG}text"))
    assert {text.get("direction") for text in texts} == {"rtl"}


def test_a_quotation_does_not_turn_a_flow_round_but_a_language_does(write):
    flow = flow_of(":: Start\nThe sign on the old door says הטילו 1d20 היום and nothing more.")
    assert any("1d20" + "הטילו"[::-1] in words for words, _ in as_seen(flow.render("pdf", "book")))
    assert b'<html lang="en">' in flow.render("html")
    assert b'<html lang="he" dir="rtl">' in flow.render("html", theme=write('language = "he"', "theme.toml"))
