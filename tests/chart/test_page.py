"""One page, measured from what is drawn."""

import io
import re
from functools import cache
from itertools import pairwise
from math import dist
from random import Random

import pytest
from drawn import Drawn, around, commands, line_of, words_of
from pdfs import Printed
from PIL import Image
from procedures import procedure
from support import BUNDLED, flow_of, run

import flowrun
from flowrun import FlowError

SIZES = {"a4": [595, 842], "letter": [612, 792]}
FORK = ":: Start\nGo. [[Continue->Ask]]\n:: Ask{}\nWell? [[Yes->Left]] [[No->Right]]\n:: Left{}\nLeft. [[Continue->Won]]\n:: Right{}\nRight. [[Continue->Dead]]\n:: Won [end]\nWon.\n:: Dead [end]\nDead."


@cache
def bundled(name, paper="a4"):
    return Drawn(flowrun.load(name).render("svg", paper=paper))


def drawn(twee, **options):
    return Drawn(flow_of(twee).render("svg", **options))


def sides(chart):
    return [round(side) for side in chart.page[2:]]


def assert_followable(chart):
    assert chart.faults() == {}
    assert chart.type_size >= 9
    assert len(chart.crossings) <= len(chart.arrows) / 4
    assert len(chart.jumps) <= (len(chart.arrows) + len(chart.jumps)) / 8


@pytest.mark.parametrize("paper", SIZES)
@pytest.mark.parametrize("name", BUNDLED)
def test_each_bundled_flow_is_one_legible_page(name, paper):
    assert sorted(sides(bundled(name, paper))) == SIZES[paper]
    assert_followable(bundled(name, paper))


@pytest.mark.parametrize("paper", SIZES)
def test_forge_has_few_crossings_and_its_three_bands_line_up(paper):
    chart = bundled("forge-dying", paper)
    assert len(chart.crossings) <= 6
    rows = [[(id, box) for id, box in chart.boxes.items() if band.holds(box)] for band in chart.bands[-3:]]
    assert [[box.left for _, box in row] for row in rows] == [sorted(box.left for _, box in rows[0])] * 3
    for level, row in enumerate(rows, 1):
        assert f"Dying {level}, not stable" in chart.words[row[1][0]]


@pytest.mark.parametrize("paper", SIZES)
def test_forges_crossings_keep_clear_of_its_arrowheads(paper):
    chart = bundled("forge-dying", paper)
    assert min(dist(crossing, points[-1]) for crossing in chart.crossings for _, points in chart.arrows) > 10


def test_forges_arrows_are_its_rules():
    chart = bundled("forge-dying")
    check = chart.box_saying("Dying 1, not stable")
    leaving = sorted((points[0][1], to) for to, points in chart.arrows if chart.source_of(points) == check)
    expected = ["You are stable at Dying 1", "since reaching Dying 2", "since reaching Dying 3"]
    assert [to for _, to in leaving] == list(map(chart.box_saying, expected))
    assert [to for to, _ in chart.jumps] == [chart.box_saying(f"since reaching Dying {n}") for n in (1, 1, 2, 2)]


@pytest.mark.parametrize(("boxes", "characters", "groups"), [(6, 300, 0), (14, 900, 0), (24, 1400, 3), (34, 1600, 0)])
@pytest.mark.parametrize("seed", range(3))
def test_random_procedures(seed, boxes, characters, groups):
    chart = drawn(procedure(seed, boxes, characters, groups=groups), paper="letter")
    assert_followable(chart)
    assert [box for box in range(boxes) if f"Box{box}x" not in chart.text] == []
    start = chart.boxes["b1"]
    assert all(start.top < box.bottom for box in chart.boxes.values())


@pytest.mark.parametrize("seed", range(6))
def test_scattered_groups_steering_and_loose_parts_make_no_fault(seed):
    random, tags = Random(seed), ["North", "South", "North chart-row", "chart-row", "chart-with-x", "", "", ""]
    twee = re.sub(r"(?m)^:: P\d+ \[", lambda found: f"{found[0]}{random.choice(tags)} ", procedure(seed, 12, 400))
    chart = drawn(re.sub(r"\n\[\[.*\]\]", lambda found: found[0] * (random.random() < 0.8), twee))
    assert (chart.faults(), [box for box in range(12) if f"Box{box}x" not in chart.text]) == ({}, [])


def test_a_light_chart_is_classic_large_and_runs_straight_down():
    chart = drawn(FORK.format("", "", ""))
    assert sorted(map(words_of, chart.of_class("label"))) == ["No", "Yes"]
    assert (chart.type_size, len(chart.boxes), chart.crossings) == (14, 6, set())
    (x, top), (to_x, bottom) = next(points for _, points in chart.arrows if chart.source_of(points) == "b1")
    assert (x == to_x, top < bottom) == (True, True)


@pytest.mark.parametrize("seed", range(3))
def test_choices_keep_their_order_across_or_else_down(seed):
    chart = drawn(procedure(seed, 12, 500, rejoining=0.3))
    starts = {}
    for label in chart.of_class("label"):
        nearest = min((points for _, points in chart.arrows), key=lambda points: gap(line_of(label[0]), points[0]))
        starts[chart.source_of(nearest), words_of(label)] = nearest[0]
    pairs = [(start, starts[box, "No"]) for (box, words), start in starts.items() if words == "Yes"]
    assert pairs
    assert all(yes[0] < no[0] or yes[1] < no[1] for yes, no in pairs)


def gap(rect, point):
    return max(rect.left - point[0], point[0] - rect.right, 0) + max(rect.top - point[1], point[1] - rect.bottom, 0)


def test_a_ladder_of_questions_runs_straight_down_whichever_answer_comes_first():
    rungs = "".join(
        f":: Q{n}\nIs it {n}? [[Yes->A{n}]] [[No->Q{n + 1}]]\n:: A{n} [end]\nIt is {n}.\n" for n in range(6)
    )
    chart = drawn(":: Start\nGo. [[Continue->Q0]]\n" + rungs + ":: Q6 [end]\nNone.")
    questions = [chart.boxes[chart.box_saying(f"Is it {n}?")] for n in range(6)]
    assert (len({round(box.left + box.right) for box in questions}), chart.crossings) == (1, set())


def test_the_outcomes_of_a_ladder_stand_beside_their_questions_though_they_meet_again():
    rungs = "".join(
        f":: Q{n}\nIs it {n}? [[Yes->A{n}]] [[No->Q{n + 1}]]\n:: A{n}\nTake {n}. [[Continue->Q5]]\n" for n in range(5)
    )
    chart = drawn(":: Start\nGo. [[Continue->Q0]]\n" + rungs + ":: Q5 [end]\nDone.")
    middles = [
        [round(sum(chart.boxes[chart.box_saying(f"{words} {n}")][1::2])) for n in range(4)]
        for words in ("Is it", "Take")
    ]
    assert (middles[0] == middles[1] == sorted(set(middles[0])), chart.crossings) == (True, set())


def test_parts_that_no_arrow_joins_stand_side_by_side_and_run_straight_down():
    steps = "".join(
        f":: {part}{n} [{part}]\n{part} {n}x. [[Continue->{part}{n + 1}]]\n"
        for part in ("Day", "Night")
        for n in range(11)
    )
    ends = ":: Day11 [Day end]\nDusk.\n:: Night11 [Night end]\nDawn."
    chart = drawn(':: StoryData\n{"start": "Day0"}\n' + steps + ends)
    columns = [[chart.boxes[chart.box_saying(f"{part} {n}x")] for n in range(11)] for part in ("Day", "Night")]
    assert [len({round(box.left + box.right) for box in column}) for column in columns] == [1, 1]
    day, night = chart.bands
    assert (day.right < night.left, night.top < columns[0][1].top, chart.faults()) == (True, True, {})


def test_a_band_holds_the_loops_of_its_own_group():
    chart = bundled("forge-dying")
    loops = [around(points) for to, points in chart.arrows if chart.source_of(points) == to]
    assert [any(band.holds(loop) for band in chart.bands) for loop in loops] == [True] * 7


def test_a_stretch_that_arrows_share_is_inked_once():
    chart, inked = bundled("life-points"), []
    for path, (_, points) in zip(chart.of_class("arrow"), chart.arrows, strict=True):
        inked += dots_along(points)[: int(path.get("stroke-dasharray", "9999").split()[0])]
    every = [dot for _, points in chart.arrows for dot in dots_along(points)]
    assert set(inked) == set(every)
    assert len(inked) < 1.15 * len(set(every)) < 0.7 * len(every)


def dots_along(points):
    """One for each point of length."""
    corners = [complex(round(x), round(y)) for x, y in points]
    return [a + (b - a) / abs(b - a) * step for a, b in pairwise(corners) for step in range(round(abs(b - a)))]


def test_no_arrow_joins_a_level_one_beside_its_label():
    twee = ":: Start\nGo. [[Continue->A]]\n:: A\nFirst? [[Yes->Out]] [[No->B]]\n:: B\nSecond? [[Yes->Out]] [[No->C]]\n:: C\nThird. [[Continue->D]]\n:: D [end]\nDone.\n:: Out [end]\nOut."
    chart = drawn(twee)
    assert len({points[-1] for to, points in chart.arrows if to == chart.box_saying("Out.")}) == 2


def test_a_connector_needs_no_filler_before_it():
    chart = drawn(FORK.format("", "", "").replace(":: Won [end]", ":: Won [end chart-connector]"))
    assert (chart.jumps, "Continue" in chart.text) == ([(chart.box_saying("Won."), "A · Won")], False)


def test_connectors_stand_in_for_the_long_ways_back_to_a_hub():
    chart = bundled("million-hit-points")
    assert chart.box_saying("Take the damage off your hit points") in dict(chart.jumps)


def test_one_long_result_does_not_widen_a_column_of_figures():
    chart = bundled("life-points")
    lines = [words_of(text) for text in chart.groups[chart.box_saying("Adrenaline")] if text.tag.endswith("text")]
    assert {"12 or", "more", "3–4"} < set(lines)


def test_a_wide_fan_is_one_box_with_its_plain_outcomes_in_its_rows():
    suits = ["Clubs", "Diamonds", "Hearts", "Spades"]
    steps = "".join(f":: {suit}\nScore the {suit.lower()}. [[Continue->Done]]\n" for suit in suits)
    links = "".join(f"[[{suit}]]" for suit in suits)
    chart = drawn(f":: Start\nDraw. [[Continue->Ask]]\n:: Ask\nWhich suit? {links}\n{steps}:: Done [end]\nDone.")
    assert {chart.box_saying(f"Score the {suit.lower()}") for suit in suits} == {chart.box_saying("Which suit?")}


def test_results_in_rows_do_not_read_as_a_numbered_list():
    steps = "".join(f":: R{n}\nGain {n} gold. [[Continue->Done]]\n" for n in range(1, 5))
    links = "".join(f"[[{n}->R{n}]]" for n in range(1, 5))
    assert "2: Gain 2 gold." in drawn(f":: Start\nWhat did you roll? {links}\n{steps}:: Done [end]\nDone.").text


def test_a_list_that_was_only_typed_as_one_hangs_from_its_numbers():
    words = "the card that has been in your hand for the longest time, if any has been there for a whole round or more"
    chart = drawn(f":: Start [end]\nDiscard:\n1. {words}\n2. {words}", paper="100x100mm")
    lines = [(float(text.get("x")), words_of(text)) for text in chart.groups[chart.box_saying("Discard")][1:]]
    edges = [
        {x for x, words in lines if words and (words in ("Discard:", "1.", "2.")) == outer} for outer in (True, False)
    ]
    assert (len(edges[0]), len(edges[1]), min(edges[0]) < min(edges[1])) == (1, 1, True)


def test_kinds_of_box_differ_in_outline():
    twee = (
        ':: Start\nGo. [[Continue->Step]]\n:: Step [chart-box]\nA step. [[Continue->Ask]]\n:: Ask [chart-box]\nWell? [[Yes->Roll]] [[No->Dead]]\n:: Roll\n<<roll "$r" "1d6" "Luck">>'
        '<<if $r gt 3>><<goto "Won">><<else>><<goto "Dead">><</if>>\n:: Won [end chart-box]\nWon.\n:: Dead [end chart-box]\nDead.'
    )
    chart = drawn(twee)

    def form(words):
        id = chart.box_saying(words)
        steps, box = list(commands(chart.groups[id][0])), chart.boxes[id]
        return "".join(letter for letter, _ in steps), round((steps[0][1][0][1] - box.top) / (box.bottom - box.top), 1)

    assert len(set(map(form, ["A step", "Well?", "Luck", "Won", "Dead"]))) == 5


def test_a_passage_with_no_text_shows_its_name():
    assert (
        "Unconscious"
        in drawn(":: Start\nWell? [[Yes->Dead]] [[No->Unconscious]]\n:: Dead [end]\n:: Unconscious [end]").text
    )


@pytest.mark.parametrize(("seed", "box"), [(0, 3), (1, 7), (2, 10)])
def test_rewording_a_box_moves_nothing(seed, box):
    twee = procedure(seed, 14, 700)
    reworded = twee.replace(f"Box{box}x", f"Box{box}x once more")
    assert drawn(twee).arrangement == drawn(reworded).arrangement


def test_a_chart_with_room_to_spare_keeps_its_arrangement_when_every_box_is_reworded():
    twee = procedure(3, 12, 400, rejoining=0.3)
    assert drawn(twee).arrangement == drawn(re.sub(r"(Box\d+x)", r"\1 and so", twee)).arrangement


def test_the_author_can_start_a_row():
    chart = drawn(FORK.format("", "", " [chart-row]"))
    right = chart.boxes[chart.box_saying("Right.")]
    assert chart.boxes[chart.box_saying("Left.")].bottom < right.top
    assert not [
        box
        for box in chart.boxes.values()
        if box.right < right.left and box.top < right.bottom and right.top < box.bottom
    ]


@pytest.mark.parametrize("tags", [(" [chart-connector-right]", "", ""), ("", "", " [chart-connector]")])
def test_the_author_can_ask_for_a_connector(tags):
    chart = drawn(FORK.format(*tags))
    right = chart.box_saying("Right.")
    assert chart.jumps == [(right, "A · Right")]
    assert ("A" in chart.words[right].split(), right in dict(chart.arrows)) == (True, False)


def test_the_author_can_leave_off_the_way_on_from_an_ending():
    twee = ":: Start\nWell? [[Yes->Won]] [[No->Start]]\n:: Won [end{}]\nWon. [[Play again->Start]]"
    assert ["Play again" in drawn(twee.format(tag)).text for tag in ("", " chart-final")] == [True, False]


def test_blocks_begin_under_a_banner_and_set_results_as_a_table():
    chart = bundled("srd-death-saves")
    assert chart.words["b1"].startswith("Start")
    assert min(chart.boxes, key=lambda id: (chart.boxes[id].top, chart.boxes[id].left)) == "b1"
    ranges = [text for text in chart.groups[chart.box_saying("Roll a d20")].iter() if text.tag.endswith("text")]
    ranges = [text for text in ranges if re.fullmatch(r"[\d–]+", "".join(text.itertext()))]
    assert ["".join(text.itertext()) for text in ranges] == ["20", "10–19", "2–9", "1"]
    assert len({round(float(text.get("x")) + float(text.get("textLength")) / 2) for text in ranges}) == 1


def test_the_author_can_keep_boxes_together():
    twee = re.sub(r":: (P2|P9) \[", r":: \1 [chart-with-pair chart-box ", procedure(1, 14, 600))
    chart = drawn(twee)
    one, other = (chart.boxes[chart.box_saying(f"Box{box}x")] for box in (2, 9))
    between = type(one)(*map(min, one[:2], other[:2]), *map(max, one[2:], other[2:]))
    assert (sum(map(between.meets, chart.boxes.values())), chart.bands) == (2, [])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--paper A5 --landscape", [595, 420]),
        ("--paper tabloid --portrait", [792, 1224]),
        ("--paper 280x215mm", [794, 609]),
        ("--paper 280x215mm --portrait", [609, 794]),
        ("--paper 6x9in --layout cards", [432, 648]),
    ],
)
def test_paper_and_orientation(write, options, expected):
    assert run("export", write(FORK.format("", "", "")), "-o", "a.pdf", *options.split()).returncode == 0
    with open("a.pdf", "rb") as file:  # noqa: PTH123
        assert [list(map(round, size)) for size in Printed(file.read()).sizes] == [expected]


@pytest.mark.parametrize(
    ("paper", "cause"), [("leter", '"letter"'), ("20x30", "such as 280x215mm"), ("1x1mm", "from 100")]
)
def test_a_bad_paper_is_named(paper, cause):
    with pytest.raises(FlowError, match=cause):
        drawn(":: Start", paper=paper)


def test_pdf_and_png_show_what_svg_does():
    flow, chart = flowrun.load("srd-death-saves"), bundled("srd-death-saves")
    pdf, image = Printed(flow.render("pdf")), Image.open(io.BytesIO(flow.render("png"))).convert("L")
    for id, box in chart.boxes.items():
        inside = pdf.words_in(0, box.left, chart.page.bottom - box.bottom, box.right, chart.page.bottom - box.top)
        assert inside == chart.words[id].replace(" ", "")
        assert image.crop([round(2 * side) for side in box]).getextrema()[0] < 100
    assert "Creative Commons Attribution 4.0" in pdf
    assert "Creative Commons Attribution 4.0" in chart.text


def test_the_lines_to_a_bad_ending_are_red():
    chart = bundled("life-points")
    dead = chart.box_saying("You are dead. Some rites")
    [colour] = {path.get("stroke") for path in chart.of_class("arrow") if path.get("data-to") == dead}
    red, green, blue = bytes.fromhex(colour[1:])
    assert red > 2 * max(green, blue)
