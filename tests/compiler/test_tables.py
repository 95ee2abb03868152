from fractions import Fraction

import pdfplumber
import pytest
from support import AS_BOOKS_PRINT_THEM, flow_of

WOUNDS = """
    :: Start [end]
    <<ask "$n" -9 99 "N">>
    <<table $n "$wound" "$penalty">>
    |!d20        |!Wound |!Penalty|
    |-4 or less  |Dead   |– [[Start]]|
    |-3--1       |Out    |30%     |
    |0, 2, 5 to 6|Scar   |0       |
    |1           |true   |+1.5    |
    |3–4         |Limp   |−2 <<set $slow to 1 || 0>>|
    |12+         |None   |<<set $lucky to true>>|
    |else        |> odd  |[[a|Start]]|
    <</table>>
"""
DEPTH = """
    :: Start
    <<ask "$hp" -3 -1 "Hit points">><<pick "$kind" "Kind" "commoner" "man-at-arms">>
    You lose <<table $hp $kind "$lost">>
    |Hit points|!Commoner|!Man-at-arms|
    |-1|30% [[Weak]]|20% [[Weak]]|
    |{}|<<goto "Dead">>|50% [[Weak]]|
    <</table>>
    :: Weak [end]
    :: Dead [end]
"""


def table(*rows, keys="$n"):
    return flow_of(f':: Start [end]\n<<roll "$n" "1d6" "N">>\n<<table {keys}>>\n' + "\n".join(rows) + "\n<</table>>")


@pytest.mark.parametrize(
    ("n", "text", "values"),
    [
        (-9, "Wound: Dead\nPenalty: – Start", {"wound": "Dead"}),
        (-3, "Wound: Out\nPenalty: 30%", {"wound": "Out", "penalty": 30}),
        (6, "Wound: Scar\nPenalty: 0", {"wound": "Scar", "penalty": 0}),
        (1, "Wound: true\nPenalty: +1.5", {"wound": True, "penalty": 1.5}),
        (4, "Wound: Limp\nPenalty: −2", {"wound": "Limp", "penalty": -2, "slow": 1}),
        (12, "Wound: None", {"wound": "None", "lucky": True}),
        (11, "Wound: > odd\nPenalty: a", {"wound": "> odd"}),
    ],
)
def test_a_row_shows_its_cells_and_stores_their_values(n, text, values):
    walk = flow_of(WOUNDS).walk()
    walk.answer(n)
    assert (walk.text, walk.values) == (text, {"n": n, **values})


def test_two_keys_run_the_cell_where_they_cross():
    flow = flow_of(DEPTH.format("-2 or less"))
    assert flow.check().verdict == "clean"
    walk = flow.walk({"hp": -3, "kind": "man-at-arms"})
    assert (walk.values["lost"], walk.choices) == (50, ["Weak"])
    assert walk.text.endswith("You lose 50% Weak")
    assert flow.odds({"hp": -2, "kind": "commoner"})[0].outcomes == {"Dead": 1}


@pytest.mark.parametrize(
    ("rows", "code", "line", "words", "witness"),
    [
        (["|1-2|a|", "|4+|b|"], "gap", 3, "No row of this table fits", "N 3"),
        (["|1-3|a|", "|3+|b|"], "overlap", 3, 'The rows "1-3" and "3+" both apply', "N 3"),
        (["|1-6|a|", "|7|b|"], "dead-branch", 5, 'No play takes the row "7"', None),
    ],
)
def test_rows_are_checked(rows, code, line, words, witness):
    (finding,) = table(*rows).check().findings
    assert (finding.code, finding.at.line, finding.witness and finding.witness.words) == (code, line, witness)
    assert words in finding.message


def test_columns_are_checked_but_not_single_cells():
    gap = table("|!N|!1-5|", "|1+|a|", keys="$n $n").check().findings
    assert [(each.code, each.message[:9]) for each in gap] == [("gap", "No column")]
    unused = table("|!N|!1-3|!4-6|!7|", "|1-3|a|b|c|", "|4-6|d|e|f|", keys="$n $n").check().findings
    assert [each.message[:28] for each in unused] == ['No play takes the column "7"']


@pytest.mark.parametrize(
    ("rows", "keys", "line", "advice"),
    [
        (["|1-3|a|", "|4 or so|b|"], "$n", 5, "not a range"),
        (["|1-3|a|", "|4+|b|c|"], "$n", 5, "3 cells, and the first has 2"),
        (["|1-3|a|", "4+ b"], "$n", 5, "like |3-4|Stunned|"),
        (["|else|a|", "|4+|b|"], "$n", 4, "to the end"),
        (["|1+|<<if true>>|"], "$n", 4, "never closed"),
        (["|1-5|a|", "|6-0|b|"], "$n", 5, '"6-10" or "0-6"'),
        (["|d6|Result|", "|1+|b|"], "$n", 4, "start it with !"),
        (["|1-5|Hit|", "|6+|Miss|"], "$n $result", 3, "put it in quotes"),
        (["|!N|!Result|"], "$n", 3, "no rows"),
        (["|1+|a|"], '"$n"', 3, "one or two keys"),
        (["|1+|a|"], '$n "$a" "$b"', 3, "cannot fill 2"),
    ],
)
def test_a_mistake_names_its_own_line(rows, keys, line, advice):
    (finding,) = (each for each in table(*rows, keys=keys).check().findings if each.code == "syntax")
    assert (finding.at.line, advice in finding.message) == (line, True)


def test_a_slip_is_one_finding():
    flow = flow_of(
        ':: Start\n<<roll "$n" "1d6" "N">><<table $n>>\n|1-3|[[A]]|\n|4 on|<<goto "B">>|\n<</table>>\n:: A [end]\n:: B [end]'
    )
    assert [finding.code for finding in flow.check().findings] == ["syntax"]


@pytest.mark.parametrize(("key", "range_", "cell", "value"), AS_BOOKS_PRINT_THEM)
def test_ranges_and_values_as_rulebooks_print_them(key, range_, cell, value):
    text = (
        f':: Start [end]\n<<set $k to {key}, $n to 3>><<table $k "$v">>\n|{range_}|{cell}|\n|else|missed|\n<</table>>'
    )
    assert flow_of(text).walk().values["v"] == value


def test_percentile_rows_and_a_table_pasted_from_markdown():
    flow = flow_of("""
        :: Start
        <<roll "$n" "d%" "N">><<table $n>>
        | d100 | Result |
        |:-|--:|

          | 01-05 | [[Rare]] |
        | 06-00 | [[Common]] |
        <</table>>
        :: Rare [end]
        :: Common [end]
    """)
    assert flow.odds()[0].outcomes == {"Rare": Fraction(1, 20), "Common": Fraction(19, 20)}


def test_yes_and_no_head_the_columns_of_a_question():
    walk = flow_of(':: Start [end]\n<<yesno "$b" "B?">><<table $b>>\n|Yes|up|\n|No|down|\n<</table>>').walk()
    walk.answer("n")
    assert walk.text == "down"


def test_it_prints_as_that_table():
    flow_of(DEPTH.format("-2 or less")).export("sheet.pdf", layout="book")
    with pdfplumber.open("sheet.pdf") as pdf:
        words = pdf.pages[0].extract_words()
    place = {}
    for word in words:
        place.setdefault(word["text"], word)
    assert abs(place["30%"]["top"] - place["20%"]["top"]) < 1 < place["50%"]["top"] - place["20%"]["top"]
    assert place["Commoner"]["x0"] - 5 < place["30%"]["x0"] < place["Man-at-arms"]["x0"] - 5 < place["50%"]["x0"]
