import re
from functools import cache
from pathlib import Path

import pytest
from pdfs import Printed, squeezed
from support import AWKWARD_NAMES, BUNDLED, awkward_twee, flow_of, run

import flowrun
from flowrun.paper.steps import arranged
from flowrun.sheet.writing import copy_of

NUMBERED = ["cards", "book"]
TEXT_LAYOUTS = ["chart", *NUMBERED]
load = cache(flowrun.load)


@cache
def printed(name, layout, paper="a4"):
    return Printed(load(name).render("pdf", layout, paper))


def for_paper(passage):
    """A passage's source, with the author's words for paper in place of what they replace."""
    text = re.sub(r"<<screen>>.*?<</screen>>", "\n", passage.text, flags=re.S)
    return re.sub(r'<<compute(?: "(.*?)")?>>.*?<</compute>>|<<means "(.*?)">>', r"\n\1\2\n", text, flags=re.S)


def prose_of(passage, layout):
    """The runs of plain words that are for paper, and the links' labels. A first letter may become a capital."""
    final = layout == "chart" and "chart-final" in passage.tags
    text = re.sub(r"\[\[(.*?)->.*?\]\]", "" if final else r"\n\1\n", for_paper(passage))
    text = re.sub(r"(?<=<<table).*?\|\n", ">>", text, count=1, flags=re.S)  # Rows that lead on are named by their key.
    parts = re.split(r"<<.*?>>|\$\w+|\b_\w+|''|\|!?|\n\*?|(?<=\d) to ", text)
    parts = [passage.name if part == f"{passage.name}." else part for part in parts]  # A heading has no full stop.
    return [part.strip()[1:] or part for part in parts if part.strip(" :") not in ("", "Continue")]


def targets_of(passage):
    found = re.findall(r'->(.*?)\]|<<goto "(.*?)"|<<link ".*?" "(.*?)"', for_paper(passage))
    return ["".join(each) for each in found]


def on_paper(flow):
    places = [flow.program.start]
    for place in places:
        places += [each for each in dict.fromkeys(targets_of(flow.story.passages[place])) if each not in places]
    return places


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_forges_cards_fit_one_sheet(paper):
    cards = printed("forge-dying", "cards", paper)
    assert len(cards.sizes) == 1
    assert [round(side) for side in cards.sizes[0]] == {"a4": [595, 842], "letter": [612, 792]}[paper]


@pytest.mark.parametrize("layout", TEXT_LAYOUTS)
@pytest.mark.parametrize("name", BUNDLED)
def test_every_word_is_there_legibly_and_no_code_is(name, layout):
    pdf, flow = printed(name, layout), load(name)
    wanted = [part for place in on_paper(flow) for part in prose_of(flow.story.passages[place], layout)]
    assert [part for part in wanted if part not in pdf] == []
    assert (pdf.smallest_type >= (7 if layout == "chart" else 9), pdf.fonts, pdf.stays_within_margins) == (
        True,
        {"SourceSans3"},
        True,
    )
    assert not re.search(r"\$|<<|\w_\w|Math\.", pdf.text)


@pytest.mark.parametrize("layout", NUMBERED)
@pytest.mark.parametrize("name", BUNDLED)
def test_every_connector_is_a_link_to_the_box_that_the_rules_lead_to(name, layout):
    pdf, flow = printed(name, layout), load(name)
    titles = dict(item.title.replace("\xa0", " ").split(None, 1) for item in pdf.reader.outline)
    steps = arranged(copy_of(flow.program).sections, flow.program.start, folding=layout == "cards")
    places = dict(zip(titles, (step.key for step in steps), strict=True))
    led_to = []
    for words, page, spot in pdf.jumps():
        number, stated_page = re.fullmatch(r"(?:goto|turnto|→)(\d+)(?:,p\.(\d+))?", words).groups()
        assert spot.startswith(squeezed(number + titles[number])[:8])
        assert titles[number].endswith((places[number], flow.program.heading(places[number]) or places[number]))
        assert stated_page in (None, str(page))
        led_to.append(places[number])

    def boxes_after(passage):
        """Follow the story's own links through the passages that have no box."""
        for target in targets_of(flow.story.passages[passage]):
            yield from [target] if target in places.values() else boxes_after(target)

    assert led_to == [box for place in places.values() for box in boxes_after(place)]


def test_cards_go_by_their_headings_and_print_a_repeated_table_once():
    cards = printed("forge-dying", "cards")
    assert ("Dying 2: Flat check" in cards, "Dying 2, Other" in cards, cards.text.count("Conmodifier")) == (
        True,
        False,
        1,
    )


@pytest.mark.parametrize("name", BUNDLED)
def test_the_map_names_every_passage_legibly(name):
    pdf = printed(name, "map")
    assert [place for place in load(name).program.places if place not in pdf] == []
    assert (pdf.smallest_type >= 7, pdf.stays_within_margins, "ending" in pdf) == (True, True, True)


def test_a_big_map_is_tiled_with_links_between_its_parts():
    twee = "".join(f":: P{number}\n[[P{(number + 1) % 120}]] [[P{number * 7 % 120}]]\n" for number in range(120))
    pdf = Printed(flow_of(twee, start="P0").render("pdf", "map"))
    assert (len(pdf.sizes) > 1, pdf.smallest_type >= 7) == (True, True)
    assert all(f"· P{number}" in pdf for number in range(120))
    assert len(list(pdf.jumps())) > 50


def test_one_characters_book_has_only_their_branches():
    pdf = Printed(load("forge-dying").render("pdf", "book", settings={"con_mod": 9}))
    assert ("Constitution modifier: 9" in pdf, "Dying 1, Failure" in pdf) == (True, False)
    assert "Dying 1, Failure" in printed("forge-dying", "book")


def test_a_loop_of_plain_passages_is_numbered_once():
    sections = copy_of(flow_of(":: Start\n[[A]]\n:: A\na [[B]]\n:: B\nb [[A]]\n:: Lost\nc [[Lost]]").program).sections
    steps = arranged(sections, "Start", folding=True)
    shown = {step.key for step in steps} | {name for step in steps for each in step.branches for name in each.through}
    assert shown == {"Start", "A", "B", "Lost"}


@pytest.mark.filterwarnings("ignore:At 9 pt")
@pytest.mark.parametrize("layout", TEXT_LAYOUTS)
def test_long_and_wide_things_flow_on_and_are_never_cut(layout):
    words = [f"w{number}x" for number in range(3000)]
    cells = [f"c{number}x" for number in range(40)]
    links = "".join(f"[[l{number}x->End]]\n" for number in range(90))
    text = f"{' '.join(words)}\n{'W' * 300}\n|{'|'.join(cells)}|\n{links}"
    pdf = Printed(flow_of(f":: Start\n{text}\n:: End [end]\n{'M' * 200}").render("pdf", layout))
    assert [word for word in [*words, *cells, "l89x"] if word not in pdf] == []
    assert (pdf.text.count("W"), pdf.stays_within_margins) == (300, True)


@pytest.mark.parametrize("layout", [*TEXT_LAYOUTS, "map"])
def test_awkward_text_prints_as_text(layout):
    pdf = Printed(flow_of(awkward_twee().replace("\x1b", "")).render("pdf", layout))
    assert [name for name in AWKWARD_NAMES[:-1] if name not in pdf] == []


def test_a_character_that_no_font_has_is_named():
    with pytest.warns(UserWarning, match=r"U\+10FFF0"):
        assert "[U+10FFF0]" in Printed(flow_of(":: Start\nodd \U0010fff0").render("pdf"))


@pytest.mark.parametrize("layout", [*TEXT_LAYOUTS, "map"])
def test_the_same_input_gives_the_same_bytes(layout):
    run("export", "srd-death-saves", "-o", "first.pdf", "--layout", layout)
    assert Path("first.pdf").read_bytes() == load("srd-death-saves").render("pdf", layout)


@pytest.mark.parametrize("layout", NUMBERED)
def test_a_long_document_is_bound_with_live_links_and_running_page_numbers(layout):
    flow = flow_of(
        "".join(f":: P{n}\nText {n}. [[P{(n + 1) % 230}]] [[P{n * 7 % 230}]]\n" for n in range(230)), start="P0"
    )
    content = flow.render("pdf", layout)
    pdf = Printed(content)
    jumps = [(int(re.search(r"\d+", words)[0]), spot) for words, _, spot in pdf.jumps()]
    assert [number - 1 for number, _ in jumps] == [to for n in range(230) for to in ((n + 1) % 230, n * 7 % 230)]
    assert all(spot.startswith(f"{number}P{number - 1}") for number, spot in jumps)
    assert (len(pdf.reader.outline), pdf.text.endswith(f"Test{len(pdf.sizes)}"), pdf.text.count("Startat")) == (
        230,
        True,
        1,
    )
    assert content == flow.render("pdf", layout)


def test_running_out_of_memory_while_pages_are_set_reaches_the_caller(monkeypatch):
    class Starved:
        def __init__(self, *_, **__):
            pass

        def compile(self, **_):
            raise MemoryError

    monkeypatch.setattr("typst.Compiler", Starved)
    with pytest.raises(MemoryError):
        flow_of(":: Start [end]").render("pdf", "book")
