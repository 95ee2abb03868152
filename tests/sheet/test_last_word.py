"""<<paper>>, <<screen>>, <<compute>> and <<means>>."""

import pytest
from support import flow_of

from flowrun.sheet.phrases import Phrases, all_phrases
from flowrun.sheet.writing import copy_of

ENDS = "\n:: Live [end]\nYou live.\n:: Dead [end]\nYou die."


def flow(text, rest=ENDS):
    return flow_of(f":: Start\n{text}{rest}")


def start(text, settings=None, rest=ENDS):
    section = copy_of(flow(text, rest).program, settings or {}).sections["Start"]
    return "\n".join(block.text for block in section.text), [line.cue for line in section.lines]


def test_each_reader_gets_its_own_words():
    text = "Fall<<paper>>, and tick a box<</paper>><<screen>>, and tap on<</screen>>."
    assert (start(text)[0], flow(text).walk().text) == ("Fall, and tick a box.", "Fall, and tap on.")


def test_logic_among_words_for_the_screen_is_still_printed():
    assert start("<<screen>>Ouch. <<set $hp to random(1, 6)>><</screen>>$hp")[0].startswith("Roll d6 as HP.")


def test_a_link_for_the_screen_takes_with_it_all_that_only_it_leads_to():
    text, rest = "[[Live]] <<screen>>[[Help]]<</screen>>", f"{ENDS}\n:: Help\n[[More]]\n:: More\n[[Live]]"
    assert list(copy_of(flow(text, rest).program).sections) == ["Start", "Live", "Dead"]
    assert flow(text, rest).walk().choices == ["Live", "Help"]


def test_computed_in_play_and_said_on_paper():
    text = """<<ask "$con" 0 9 "Con" once>><<set $dc to 10 - $con>>
<<compute "Roll ''two'' dice against DC $dc.">><<roll "$r" "2d6" "Check">>You rolled $r.<</compute>>
<<oneof>><<when $r gte $dc>>[[Live]]<<when $r lt $dc>>[[Dead]]<</oneof>>"""
    assert start(text) == ("Roll two dice against DC.", ["DC or more: Live", "below DC: Dead"])
    assert start(text, {"con": 3}) == ("Roll two dice against DC 7.", ["7 to 12: Live", "2 to 6: Dead"])
    walk = flow(text).walk({"con": 3})
    walk.answer(7)
    assert ("You rolled 7." in walk.text, "two" in walk.text, walk.choices) == (True, False, ["Live"])


def test_a_branch_may_mean_just_what_its_link_says():
    text = """<<compute "Take the better of two dice: 5 or 6 lives.">><<set $best to Math.max(random(1, 6), random(1, 6))>>
<</compute>><<oneof>><<when $best gte 5>><<means "live">>[[Live]]<<when $best lt 5>><<means "Dead">>[[Dead]]<</oneof>>"""
    assert start(text) == ("Take the better of two dice: 5 or 6 lives.", ["live", "Dead"])


def test_the_words_are_printed_wherever_the_logic_would_be():
    hurt = '<<compute "Lose 2.">><<set $hp -= 2>><</compute>>'
    copy = copy_of(
        flow(f'$hp <<link "Jump" "Start">>{hurt}<</link>>', f"\n:: StoryInit\n<<set $hp to 9>>{hurt}").program
    )
    assert copy.sections["Start"].lines[0].text[0].text == "Lose 2."
    assert copy.preparation[0].text == "Before you start: Set HP to 9. Lose 2."


def test_a_table_after_the_authors_words_keeps_its_ranges_and_needs_no_lead():
    text = '<<compute "Roll d6.">><<roll "$r" "1d6" "R">><</compute>><<table $r>>\n|1-3|[[Live]]|\n|4+|[[Dead]]|\n<</table>>'
    assert start(text) == ("Roll d6.", ["1-3: Live", "4+: Dead"])


def test_words_straight_after_a_link_go_with_that_choice():
    lines = copy_of(flow("Well? [[Live]]<<paper>>Lose a turn.<</paper>> [[Dead]]").program).sections["Start"].lines
    assert [[block.text for block in line.text] for line in lines] == [["Lose a turn."], []]


def test_one_characters_numbers_take_the_place_of_general_words():
    text = """<<ask "$con" 0 9 "Con" once>><<set $dc to 10 - $con>><<roll "$r" "2d6" "Check">>
<<oneof>><<when $r gte $dc>><<means "Meet the DC">>[[Live]]<<when $r lt $dc>><<means "Miss it">>[[Dead]]<</oneof>>"""
    assert (start(text)[1], start(text, {"con": 3})[1]) == (
        ["Meet the DC: Live", "Miss it: Dead"],
        ["7 to 12: Live", "2 to 6: Dead"],
    )


def test_a_way_on_is_never_lost_among_computed_things():
    assert start('<<compute "Choose.">>[[Live]] [[Dead]]<</compute>>') == ("Choose.", ["Live", "Dead"])


def test_a_branch_in_the_authors_words():
    text = """<<ask "$a" 0 9 "A">><<ask "$b" 0 9 "B">>
<<if $a gt $b * 2>><<means "You outnumber them">><<goto "Live">><<elseif $b is 0>><<goto "Start">><<else>><<goto "Dead">><</if>>"""
    assert start(text) == ("Note A.\nTake the first that is true.", ["You outnumber them", "B is 0", "otherwise"])


def test_the_authors_words_for_when_a_choice_is_open():
    text = """<<ask "$n" 0 5 "Fatigue" once>>[[Walk->Live]]
<<if $n lt 2>><<means "Fresh">>[[Sprint->Live]]<<elseif $n lt 4>>[[Jog->Live]]<<else>><<means "Spent">>[[Fall->Dead]]<</if>>"""
    assert start(text)[1] == ["Walk", "Fresh: Sprint", "not “Fresh”, if Fatigue is 3 or less: Jog", "Spent: Fall"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<<paper>><<set $x to 1>><</paper>>", "Words for paper hold only text"),
        ("<<paper>>[[Live]]<</paper>>", "Words for paper hold only text"),
        ('<<paper "Words">><</paper>>', "The words go between"),
        ("<<compute Take it off>><</compute>>", "takes its words in quotes"),
        ('<<means "Always">>', "Give a branch one <<means>>"),
        ('<<if 1>><<means "One">><<means "Two">><</if>>', "Give a branch one <<means>>"),
    ],
)
def test_mistakes_are_named(text, message):
    assert any(
        message in finding.message and finding.at.line == 2
        for finding in flow(f"{text}[[Live]][[Dead]]").check().findings
    )


def test_every_word_of_flowruns_own_can_be_replaced():
    marked = Phrases({phrase: "".join(f"{{{field}}}" for field in _fields(phrase)) for phrase in all_phrases()})
    text = """<<ask "$a" 0 9 "Α">><<roll "$r" "4d6kh3" "Ρ">><<pick "$k" "Κ" "α" "β">><<set $a to Math.min($a + $r, 9)>>
<<if $a gt 3 and $k isnot "α">>[[Ω->Start]]<<elseif $a lt Math.floor($r / 2)>><<goto "Start">><<else>><<back "Π">><</if>>"""
    sections = copy_of(flow(text, "").program, phrases=marked).sections.values()
    said = [block.text for each in sections for block in (*each.text, *(b for line in each.lines for b in line.text))]
    said += [line.cue + line.condition for each in sections for line in each.lines]
    assert "4d6kh3" in said[0]
    assert not [letter for letter in "".join(said).replace("4d6kh3", "") if letter.isascii() and letter.isalpha()]


def _fields(phrase):
    return [part.partition("}")[0] for part in phrase.split("{")[1:]]
