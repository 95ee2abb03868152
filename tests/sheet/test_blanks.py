import pytest
from support import flow_of

from flowrun.sheet.writing import copy_of


def blanks(text):
    return {name: value.replace("\xa0", "") for name, value in copy_of(flow_of(text).program).blanks}


def count(first, change, test):
    return blanks(
        f":: StoryInit\n<<set $hits to {first}>>\n:: Start\n<<if {test}>>[[Out]]<<else>>[[Again->Start][{change}]]<</if>>"
        "\n:: Out [end]"
    )


@pytest.mark.parametrize(
    ("first", "change", "test", "boxes"),
    [
        (0, "$hits += 1", "$hits gte 3", 3),
        (0, "$hits += 2", "$hits gt 3", 4),
        (0, "$hits += 2", "$hits is 3", 4),  # Three ticks must not look like four.
        (5, "$hits -= 1", "$hits lte 0", 5),
        (4, "$hits to Math.max($hits - 1, 0)", "$hits lt 1", 4),
    ],
)
def test_a_count_is_a_row_of_boxes(first, change, test, boxes):
    assert count(first, change, test) == {"Hits": "☐" * boxes}


@pytest.mark.parametrize(
    ("first", "change", "test"),
    [
        (0, "$hits += 1", "$hits gte 30"),
        (0, "$hits += 1", "$hits % 3 is 2"),
        (0, "$hits to $hits * 2 + 1", "$hits gte 3"),
        (5, "$hits -= 2", "$hits is 0"),  # A row that is all crossed off may stand for -1.
        (0, "$hits -= 1", "$hits lte -3"),
    ],
)
def test_what_boxes_cannot_hold_is_a_number(first, change, test):
    assert count(first, change, test) == {f"Hits (at first {first})": ""}


def test_ticks_in_words():
    text = """:: StoryInit
<<set $a to 0, $b to 0, $lit to false>>
:: Start
<<if $a gte 3 or $b gte 3>>[[Rest->Start][$a to 0, $b to 0, $lit to false]]<</if>>
<<if $lit>>[[Look->Start][$a += 2]]<</if>> [[Light->Start][$lit to true, $b += 1]]"""
    lines = copy_of(flow_of(text).program).sections["Start"].lines
    assert [line.text[0].text for line in lines] == ["Clear A, B and Lit.", "Tick A twice.", "Tick Lit. Tick B."]
    assert lines[1].when == "if Lit is ticked"
    assert blanks(text) == {"A": "☐☐☐", "B": "☐☐☐", "Lit": "☐"}


def test_an_input_with_few_answers_has_a_box_for_each():
    assert blanks(':: Start\n<<pick "$kind" "Kind" "elf" "orc" once>>$kind') == {"Kind": "☐elf ☐orc"}


@pytest.mark.parametrize(("between", "expected"), [("Judge", {}), ("Wait", {"Attack": ""})])
def test_a_value_has_a_blank_only_if_it_must_outlast_the_next_step(between, expected):
    text = f':: Start\n<<roll "$r" "1d20" "Attack">>[[{between}]]\n:: Judge\n<<if $r gt 9>>Hit.<</if>>'
    assert blanks(text + "\n:: Wait\n[[Judge]]" * (between == "Wait")) == expected


@pytest.mark.parametrize(("last", "expected"), [("2", {}), ("–", {"Change": ""})])
def test_what_a_table_always_gives_is_not_carried(last, expected):
    table = f'<<table $r "$change">>\n|1|0|\n|2-3|1|\n|4+|{last}|\n<</table>>'
    assert blanks(f':: Start\n<<roll "$r" "1d6" "Roll">>{table} Gain $change. [[Start]]') == expected
