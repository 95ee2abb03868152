"""A flow that is too large for its paper."""

import re
import warnings
from random import Random

import pytest
from drawn import SVG, Drawn
from pdfs import Printed
from procedures import procedure
from support import flow_of

LARGE = procedure(4, 90, 5200, groups=5)


def rendered(twee, format, **options):
    with warnings.catch_warnings(record=True) as messages:
        warnings.simplefilter("always")
        return flow_of(twee).render(format, **options), " ".join(str(each.message) for each in messages)


@pytest.fixture(scope="module")
def large():
    svg, message = rendered(LARGE, "svg")
    return Drawn(svg), message


def page_of(chart, id):
    return 1 + int(chart.boxes[id].top // 841.89)


def test_each_page_is_a_legible_flowchart_after_an_overview(large):
    chart, message = large
    pages = round(chart.page.bottom / 841.89)
    assert (chart.faults(), chart.type_size >= 9, f"takes {pages} pages" in message) == ({}, True, True)
    assert [box for box in range(90) if f"Box{box}x" not in chart.text] == []
    overview = [words for id, words in chart.words.items() if page_of(chart, id) == 1]
    assert [words.split()[:2] for words in sorted(overview)[:-1]] == [["Page", str(n)] for n in range(2, pages + 1)]
    assert all(page_of(chart, to) == page_of(chart, chart.source_of(points)) for to, points in chart.arrows)


def test_it_is_cut_between_groups(large):
    chart, _ = large
    pages = {
        (int(box) * 5 // 90, page_of(chart, id))
        for id, words in chart.words.items()
        for box in re.findall(r"Box(\d+)x", words)[:1]
    }
    assert len(pages) == 5


def test_a_connector_names_its_box_and_page(large):
    chart, _ = large
    away = [(to, found) for to, words in chart.jumps if (found := re.fullmatch(r"([A-Z]) · .*, p\. (\d+)", words))]
    pages = [int(page) for _, page in sorted({found.groups() for _, found in away})]
    assert pages == sorted(pages) != []
    for to, found in away:
        assert (found[1] in chart.words[to].split(), int(found[2])) == (True, page_of(chart, to))


def test_each_page_is_headed_by_what_it_holds(large):
    headings = [text for text in large[0].root if text.tag.endswith("text") and float(text.get("y")) % 841.89 < 50]
    names = [words for text in headings if re.match("Overview|Phase", words := "".join(text.itertext()))]
    assert (names[0], ", ".join(names[1:])) == ("Overview", "Phase0, Phase1, Phase2, Phase3, Phase4")


def rounds(count):
    """Each round is a ring of 10 boxes with one way in and one way out. They are written interleaved."""
    steps = [
        f":: R{n}s{at}\nRound{n}x, step {at}: is it so? [[Yes->R{n}s{(at + 1) % 10}]] [[No->R{n}s{(at + 2) % 10}]]\n"
        for at in range(9)
        for n in range(count)
    ]
    lasts = [f":: R{n}s9\nRound{n}x: again? [[Yes->R{n}s0]] [[No->R{n + 1}s0]]\n" for n in range(count)]
    return ":: Start\nGo. [[Continue->R0s0]]\n" + "".join(steps + lasts) + f":: R{count}s0 [end]\nDone."


@pytest.fixture(scope="module")
def in_rounds():
    return Drawn(rendered(rounds(5), "svg", paper="a5")[0])


def test_with_no_groups_it_is_cut_where_one_arrow_passes(in_rounds):
    chart = in_rounds
    homes = {
        (found[1], chart.boxes[id].top // 595.28)
        for id, words in chart.words.items()
        if (found := re.search(r"Round(\d)x", words))
    }
    assert sorted(homes) == [(str(n), n + 1) for n in range(5)]
    assert [words for _, words in chart.jumps if "p." in words] == [
        f"{mark} · R{n}s0, p. {n + 2}" for n, mark in enumerate("ABCD", 1)
    ]


def test_a_classic_arrow_leads_to_a_connector_that_stands_alone(in_rounds):
    chart = in_rounds
    connector = chart.box_saying("R1s0, p. 3")
    assert chart.words[connector] == "A · R1s0, p. 3"
    sources = [chart.words[chart.source_of(points)] for to, points in chart.arrows if to == connector]
    assert (sources, chart.faults()) == (["Round0x: again?"], {})


@pytest.mark.parametrize("seed", range(3))
def test_every_connector_of_a_light_tangled_flow_bears_the_mark_of_its_box(seed):
    chart = Drawn(rendered(procedure(seed, 30, 700, loops=0.5), "svg", paper="100x150mm")[0])
    assert (chart.faults(), bool(chart.jumps)) == ({}, True)
    leads_on = {id for id, group in chart.groups.items() if not group.findall(f"{SVG}text")}
    assert [
        words for to, words in chart.jumps if words.split()[0] not in chart.words[to].split() or to in leads_on
    ] == []


def test_a_row_does_not_say_a_name_twice():
    twee = ":: Start\nWhich? [[Cellar]] [[Attic]] [[Climb->Roof]] [[Leave]]\n:: Leave [end]\nOut.\n:: Attic [end]\nDust.\n:: Cellar [chart-page]\nDark. [[Up->Roof]] [[Stay->Cellar]]\n:: Roof [chart-page]\nWind. [[Jump->Cellar]] [[Wait->Roof]]"
    assert [words for _, words in Drawn(rendered(twee, "svg")[0]).jumps[:2]] == ["A · p. 3", "B · Roof, p. 4"]


def test_the_paper_that_it_names_holds_it_whole(large):
    paper = re.search(r"--paper (\w+) would hold it whole", large[1])[1]
    svg, message = rendered(LARGE, "svg", paper=paper)
    assert (message, Drawn(svg).type_size >= 9, Drawn(svg).faults()) == ("", True, {})


def test_a_tangle_is_cut_into_pages_on_paper_that_has_room_for_it():
    random = Random(0)
    links = ("".join(f"[[{way}->P{random.randrange(50)}]]" for way in "ABC") + f"[[D->P{n + 1}]]" for n in range(50))
    twee = ":: Start\n[[P0]]\n:: P50 [end]\n" + "".join(f":: P{n}\nWell? {each}\n" for n, each in enumerate(links))
    chart = Drawn(rendered(twee, "svg", paper="a0")[0])
    assert len(chart.crossings) <= len(chart.arrows) / 4


def test_the_author_can_start_a_page_and_its_connectors_are_links():
    twee = ":: StoryInit\nA rule.\n!Source\nA credit.\n<<assert true>>\n:: Start\nWell? [[Yes->Two]] [[No->End]]\n:: End [end]\nOver.\n:: Two [chart-page]\nAgain? [[Yes->Start]] [[No->Out]]\n:: Out [end]\nOut."
    content, message = rendered(twee, "pdf")
    pdf = Printed(content)
    assert (len(pdf.sizes), message, pdf.text.count("Acredit.")) == (3, "", 3)
    assert [(words.split("·")[1], page) for words, page, _ in pdf.jumps()] == [("Two,p.3", 3), ("Start,p.2", 2)]
    assert pdf.reader.outline[0].title == "Overview"


def test_an_overview_with_no_arrows_is_read_row_by_row():
    chart = Drawn(rendered(procedure(0, 300, 30000), "svg", paper="a5")[0])
    pages = {id: int(found[1]) for id, words in chart.words.items() if (found := re.match(r"Page (\d+)", words))}
    order = sorted(pages, key=lambda id: (round(sum(chart.boxes[id][1::2])), chart.boxes[id].left))
    assert len(pages) > 16
    assert [pages[id] for id in order] == sorted(pages.values())


def test_long_work_reports_progress():
    reports = []
    rendered(procedure(0, 400, 30000), "svg", progress=reports.append)
    assert any(re.match(r"page 2: \d+ of \d+ boxes", report) for report in reports)
