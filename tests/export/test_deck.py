import io

import pdfplumber
import pytest
from pdfs import Printed
from support import flow_of

import flowrun

CHAIN = "".join(f":: P{n}\nText {n}x. [[A->P{(n + 1) % 60}]] [[B->P{n * 7 % 60}]]\n" for n in range(60))


@pytest.mark.parametrize(
    ("card", "inches", "places"), [("poker", (2.5, 3.5), 9), ("tarot", (2.75, 4.75), 4), ("index", (5, 3), 4)]
)
def test_cut_marks_are_a_card_apart_and_no_cut_goes_through_a_word(card, inches, places):
    content = flow_of(CHAIN, start="P0").render("pdf", "cards", card=card)
    with pdfplumber.open(io.BytesIO(content)) as pdf:
        page = pdf.pages[0]
        marks = [line for line in page.lines if line["linewidth"] == 0.3]
        across = sorted({round(line["x0"], 2) for line in marks if not line["width"]})
        down = sorted({round(line["top"], 2) for line in marks if not line["height"]})
        assert (round(across[1] - across[0]) / 72, round(down[1] - down[0]) / 72) == inches
        assert (len(across) - 1) * (len(down) - 1) == places
        for letter in page.chars:
            assert min(abs(x - letter["x0"]) for x in across) > 5 < min(abs(y - letter["top"]) for y in down)
    pdf = Printed(content)
    assert [n for n in range(60) if f"Text {n}x." not in pdf] == []


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_forge_is_one_sheet_of_poker_cards(paper):
    pdf = Printed(flowrun.load("forge-dying").render("pdf", "cards", paper, card="poker"))
    rules = [letter["size"] for letter in pdf.letters[0] if round(letter["size"]) != 6]  # All but the small print.
    assert (len(pdf.sizes), round(min(rules), 1) >= 8) == (1, True)


def test_a_table_that_is_cut_in_two_keeps_its_first_column():
    row = "|".join(f"c{number}x" for number in range(10))
    assert Printed(flow_of(f":: Start\n|Key|{row}|").render("pdf", "cards", card="poker")).text.count("Key") == 2


def test_a_step_too_long_for_a_card_goes_on_to_the_next():
    words = [f"w{number}x" for number in range(600)]
    pdf = Printed(flow_of(f":: Start\n{' '.join(words)}").render("pdf", "cards", card="poker"))
    assert ([word for word in words if word not in pdf], pdf.stays_within_margins) == ([], True)
    assert "more → 2 / " in pdf


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"card": "pokr"}, 'Did you mean "poker"?'),
        ({"card": "20x20mm"}, "from 50 to"),
        ({"card": "200x300mm"}, "does not fit on a4"),
        ({"card": "poker", "layout": "book"}, "Add --layout cards"),
    ],
)
def test_a_wrong_size_is_refused(options, words):
    with pytest.raises(flowrun.FlowError, match=words):
        flow_of(":: Start").render("pdf", **{"layout": "cards"} | options)
