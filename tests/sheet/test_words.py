from functools import cache

import pytest
from support import flow_of

import flowrun
from flowrun import FlowError
from flowrun.sheet.writing import copy_of

load = cache(flowrun.load)
ENDS = "\n:: Live [end]\nYou live.\n:: Dead [end]\nYou die."


def copy(text, settings=None, rest=ENDS):
    return copy_of(flow_of(f":: Start\n{text}{rest}").program, settings or {})


def words(blocks):
    return "\n".join(block.text for block in blocks)


def lines(section):
    return [(line.cue, line.target) for line in section.lines]


def whens(name, passage, **settings):
    return [line.when for line in copy_of(load(name).program, settings).sections[passage].lines]


def test_conditions_are_put_into_words():
    text = '<<ask "$dc" 2 19 "DC">><<roll "$r" "1d20" "R">><<if $r gte $dc and $r isnot 20>>[[Live]]<<elseif $r is 20>>[[Dead]]<</if>>'
    assert [line.when for line in copy(text).sections["Start"].lines][:2] == ["DC or more (not 20)", "otherwise, 20"]
    assert whens("life-points", "Wound")[:4] == ["1 or less", "2", "3 to 4", "5 to 6"]
    assert copy_of(load("forge-dying").program).blanks[1] == ("DC (10 − Constitution modifier)", "")


def test_one_characters_sheet_has_their_numbers():
    assert whens("forge-dying", "Dying 1, Other", con_mod=2) == ["20", "8 to 19", "2 to 7", "1"]
    assert whens("forge-dying", "Dying 1, Other", con_mod=9) == ["20", "2 to 19", "1"]
    assert "Dying 1, Failure" not in copy_of(load("forge-dying").program, {"con_mod": 9}).sections


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '<<roll "$r" "2d6" "Luck">><<oneof>><<when $r lt 7>>Bad<<when $r gte 7>>Good<</oneof>>',
            "Luck: roll 2d6.\nLuck | Result\n2 to 6 | Bad\n7 to 12 | Good",
        ),
        ('<<roll "$r" "2d20kl1" "Save">>', "Save: roll two d20 and keep the lower."),
        ('<<roll "$r" "1d20" "Save">>\n$r against DC 10.', "Save: roll d20 against DC 10."),
        ("<<set $hitDice to 2>><<set $hitDice -= 1>>$hitDice", "Set Hit Dice to 2. Subtract 1 from Hit Dice. Hit Dice"),
        ('<<yesno "$lit" "Lit">><<if not $lit>>Dark.<</if>>', "Note Lit (yes or no). If not Lit: Dark."),
        ('<<yesno "$lit" "Lit">><<if $lit>>Look. Listen.<</if>> Go.', "[If Lit: Look. Listen.] Go."),
        ('<<ask "$d" 1 9 "Damage">><<set _half to $d / 2>>_half', "Work out Half: Damage ÷ 2."),
        ('<<ask "$n" 0 9 "Luck">><<set $n to Math.min(3, $n + 1)>>$n', "Add 1 to Luck, up to 3."),
        ("<<set $a to 0, $b to 0>><<set $a++>><<set $b-->>$a $b", "Set A and B to 0. Add 1 to A. Subtract 1 from B."),
        (
            "<<set $d to random(1, 6)>><<if $d gt 4>>Hit<<elseif $d is 1>>Slip<</if>>",
            "Roll d6 as D.\nD | Result\n5 to 6 | Hit\n1 | Slip\n2 to 4 | No effect.",
        ),
        (
            '<<ask "$h" 0 5 "Hits">><<oneof>><<when $h is 0>>Slip<<when $h is 1>>\n'
            "<<when $h is 2 or $h is 3 or $h is 4>>Gain<<when $h gt 4>>Leap<</oneof>>",
            "Hits | Result\n0 | Slip\n1 | No effect.\n2, 3 or 4 | Gain\n5 or more | Leap",
        ),
        (
            '<<pick "$q" "Kind" "a" "b" "c">><<if $q is "a">>Flee<<elseif $q is "b">>Hold<</if>> Go on.',
            "A | Flee\nB | Hold\nOtherwise | No effect.\nGo on.",
        ),
        ('<<ask "$n" 0 9 "N">><<if $n gt 3>>High<<elseif $n lte 3>>Low<</if>> Go on.', "3 or less | Low\nGo on."),
        ('<<ask "$n" 0 9 "N">><<if $n lt 2 or $n gt 7>>Odd.<</if>>', "If N is 1 or less, or 8 or more: Odd."),
        ('<<ask "$n" 0 9 "N">><<set $n -= Math.floor($n / 4)>>$n', "Subtract N ÷ 4, rounded down, from N."),
        (
            '<<roll "$p" "2d6" "Pool" faces>><<if $p.count(1) gt 0>>Slip.<</if>><<if $p.count(6) lt 1>>Miss.<</if>>'
            "<<if $p.count(6) is 2>>Crit.<</if>>",
            "Pool: roll 2d6, and note each die. If there is at least one 1 in Pool: Slip. If there is no 6 in Pool:"
            " Miss. If the number of 6s in Pool is 2: Crit.",
        ),
        ('<<= either("a", "b")>>', "(a or b, at random)"),
        ("<<set $only_for_the_status_line to 1>>Text", "Text"),
        ("for <<= random(1, 6) * 10>> feet", "for (d6 × 10) feet"),
        ('<<ask "$n" 0 9 "N">><<= 10 - $n + 10>> <<= 10 - ($n + 10)>>', "(10 − N + 10) (10 − (N + 10))"),
        ('<<ask "$a" 0 9 "Hit points">><<ask "$b" 0 9 "Armour">>', "Note Hit points and Armour."),
        (
            '<<set $bag to ["rope"]>><<run $bag.push("lamp")>><<for _item range $bag>>Drop _item.<</for>>',
            "Set Bag to rope. Add lamp to Bag. For each Item in Bag: Drop Item.",
        ),
        (
            "<<set $deck to [1, 2]>><<set $card to $deck.pop()>>$card",
            "Take the last out of Deck. Note the result as Card.",
        ),
        ("<<set $hp to 3>><<for $hp gt 0>><<set $hp -= 1>><</for>>", "While HP is 1 or more: Subtract 1 from HP."),
        ("<<set $pc to {hp: 3}>><<set $pc.hp to 2>>$pc.hp", "Set HP of PC to 2."),
        ("<<set $hp to 9>><<hurt 2>><<hurt 3>>$hp", "Subtract 2 from HP. Subtract 3 from HP."),
        (
            '<<roll "$r" "1d6" "Wound">><<table $r>>\n|!d6|!Cost|\n|1-3|1|\n|4+|2 <<goto "Dead">>|\n<</table>>',
            "Look up Wound:\nd6 | Cost\n1-3 | 1\n4+ | 2 →\xa0Dead",
        ),
    ],
)
def test_logic_in_the_text(text, expected):
    widget = '\n:: Widgets [widget]\n<<widget "hurt">><<set $hp -= _args[0]>><</widget>>' * ("hurt" in text)
    assert expected in words(copy(text, rest=ENDS + widget).sections["Start"].text)


def test_a_test_comes_before_the_change_that_follows_it():
    text = "<<if $potions gt 0>><<set $potions -= 1>>[[Fight->Live]] [[Again->Start]]<<else>>[[Collapse->Dead]]<</if>>"
    sections = copy(text, rest=f"{ENDS}\n:: StoryInit\n<<set $potions to 1>>").sections
    assert words(sections["Start"].text) == "Potions?"
    assert lines(sections["Start"]) == [("1 or more", "Start (2)"), ("0 or less: Collapse", "Dead")]
    assert words(sections["Start (2)"].text) == "Cross off 1 from Potions."


def test_a_forced_jump_is_not_one_choice_among_others():
    sections = copy(
        '<<set $hp to random(9)>><<if $hp lte 0>><<goto "Dead">><</if>>[[Fight->Start]] [[Flee->Live]]'
    ).sections
    assert lines(sections["Start"]) == [("0", "Dead"), ("1 to 9", "Start (2)")]
    assert lines(sections["Start (2)"]) == [("Fight", "Start"), ("Flee", "Live")]


def test_a_header_that_counts_is_in_every_step_and_one_that_only_shows_is_printed_once():
    start = "<<if $torch gt 0>>[[Live]]<<else>>[[Dead]]<</if>>"
    rest = f"{ENDS}\n:: StoryInit\n<<set $torch to 3>>\n:: PassageHeader\n"
    counting = copy(start, rest=rest + "<<set $torch -= 1>>")
    assert [words(each.text).count("Cross off 1 from Torch") for each in counting.sections.values()] == [1, 1, 1]
    assert counting.blanks == [("Torch", "☐\xa0☐\xa0☐")]
    showing = copy("[[Live]]", rest=rest + "It is dark.")
    assert (words(showing.preparation), showing.sections["Start"].text) == ("At every step: It is dark.", [])


def test_a_variable_is_named_by_the_roll_that_filled_it():
    rest = f'{ENDS}\n:: Save\n<<roll "$r" "1d20" "Saving throw">><<if $r gte 10>>[[Live]]<<else>>[[Dead]]<</if>>'
    sections = copy(
        '<<roll "$r" "1d20" "Attack roll">><<if $r gte 12>>[[Save]]<<else>>[[Live]]<</if>>', rest=rest
    ).sections
    assert [sections[name].lines[0].condition for name in ("Start", "Save")] == [
        "if Attack roll is 12 to 20",
        "if Saving throw is 10 to 20",
    ]


def test_a_setting_that_play_changes_or_asks_again_is_only_the_first_value():
    changed = copy("[[Acid->Live][$armour to 0]] $armour", {"armour": 6}, f"{ENDS}\n:: StoryInit\n<<set $armour to 0>>")
    assert (changed.blanks, words(changed.sections["Start"].lines[0].text)) == (
        [("Armour (at first 6)", "")],
        "Set Armour to 0.",
    )
    asked = copy('<<ask "$n" 1 20 "Damage">><<if $n gte 10>>[[Dead]]<<else>>[[Start]]<</if>>', {"n": 3}).sections[
        "Start"
    ]
    assert words(asked.text).startswith("Note Damage. The first time, it is 3.")
    assert [line.target for line in asked.lines] == ["Dead", "Start"]


def test_a_condition_stays_on_its_own_link():
    text = '<<pick "$kind" "Kind" "bird" "dog" once>>[[Walk->Live]] <<if $kind is "bird">>[[Fly->Live]]<</if>>'
    assert lines(copy(text).sections["Start"]) == [("Walk", "Live"), ("if Kind is bird: Fly", "Live")]
    assert lines(copy(text, {"kind": "dog"}).sections["Start"]) == [("Walk", "Live")]


def test_mixed_conditions_have_one_reading():
    asks = "".join(f'<<ask "${name}" 0 9 "{name.upper()}">>' for name in "abc")
    section = copy(f"{asks}[[Dead]] <<if $a gt 5 or $b gt 5>><<if $c gt 5>>[[Live]]<</if>><</if>>").sections["Start"]
    assert section.lines[1].when == "if (A is 6 or more, or B is 6 or more) and C is 6 or more"


def test_every_input_gets_a_blank():
    assert len(copy("".join(f'<<ask "$v{n}" 0 1 "Stat {n}" once>>$v{n}' for n in range(17))).blanks) == 17


def test_a_yes_or_no_that_is_only_acted_on_is_simply_asked():
    section = copy(
        '<<yesno "$up" "Are you standing?">>\n<<if $up>><<goto "Live">><<else>><<goto "Dead">><</if>>'
    ).sections["Start"]
    assert (words(section.text), lines(section)) == ("Are you standing?", [("yes", "Live"), ("no", "Dead")])


def test_a_roll_that_the_prose_names_is_not_told_again():
    assert (
        words(copy('Sleep for 1d4 hours.<<roll "$h" "1d4" "Hours">>').sections["Start"].text) == "Sleep for 1d4 hours."
    )
    assert "Hours: roll d4." in words(copy('Lose 1d4+1 gold.<<roll "$h" "1d4" "Hours">>').sections["Start"].text)


def test_choices_after_a_sentence_are_not_said_twice():
    assert (
        words(copy("You drink. [[Live]] [[Dead]]\nYou may [[go->Live]]").sections["Start"].text)
        == "You drink.\nYou may go"
    )


@pytest.mark.parametrize(
    ("settings", "dice"),
    [({}, "1d6 + Agility − Fatigue"), ({"a": -1}, "1d6 − 1 − Fatigue"), ({"a": -1, "f": -2}, "a d6 and add 1")],
)
def test_bonuses_in_dice(settings, dice):
    text = '<<ask "$a" -3 3 "Agility" once>><<ask "$f" -3 3 "Fatigue" once>><<roll "$r" "1d6+$a-$f" "Chase">>'
    assert words(copy(text, settings).sections["Start"].text) == f"Chase: roll {dice}."


@pytest.mark.parametrize(
    ("dice", "told"),
    [
        ("($a)d6", "Agility d6"),
        ("($a)d6>=5", "Agility d6 and count those that show 5 or more"),
        ("($a+$f)d10>=$f", "(Agility + Fatigue) d10 and count those that show Fatigue or more"),
        ("($a)d6dl1+2", "Agility d6, drop the lowest and add 2"),
        ("1d$a!", "a d(Agility) and add another roll to every Agility"),
        # Words for these would be true only of some values.
        ("($a)d6kh7", "(Agility)d6kh7"),
        ("2d20kh1+$a-$f", "2d20kh1 + Agility − Fatigue"),
    ],
)
def test_dice_with_variables(dice, told):
    text = f'<<ask "$a" 7 9 "Agility" once>><<ask "$f" 1 3 "Fatigue" once>><<roll "$r" "{dice}" "Hits">>'
    assert words(copy(text).sections["Start"].text) == f"Hits: roll {told}."


def test_an_effect_comes_before_the_name_of_the_next_step():
    text = '<<ask "$n" 0 9 "N">><<if $n gt 3>><<set $n += 1>>[[Live]]<<else>>[[Dead]]<</if>>'
    line = copy(text, rest=f"{ENDS} $n").sections["Start"].lines[0]
    assert (line.cue, words(line.text)) == ("4 or more", "Add 1 to N. Then: Live.")


def test_a_heading_takes_the_place_of_the_name():
    assert copy('<<heading "Flat check">>Roll.').sections["Start"].title == "Flat check"


def test_what_paper_cannot_say_is_marked_and_reported():
    rest = '\n:: Widgets [widget]\n<<widget "down">><<if random(1) is 0>><<down>><</if>><</widget>>'
    with pytest.warns(UserWarning, match="test.twee:4: “down” is done again"):
        assert "[Not on paper: “down” is done again" in words(copy("<<down>>", rest=rest).sections["Start"].text)


def test_includes_that_multiply_are_refused():
    rest = "".join(f'\n:: P{n}\nx<<include "P{n + 1}">><<include "P{n + 1}">>' for n in range(30)) + "\n:: P30"
    with pytest.raises(FlowError, match="2,000 includes"):
        copy('<<include "P0">>', rest=rest)


@pytest.mark.parametrize(
    ("before", "subject", "first"),
    [
        ("<<set $half to $hp / 2>>", "$half", "above 9"),
        ("<<set $hp /= 2>><<set $rest to Math.max($hp, 1)>>", "$rest", "above 9"),
        ("", "$hp * 1.5", "above 9"),
        ("", "$hp / 2 + 1", "above 9"),
        ('<<pick "$pace" "Pace" 9.5 12>>', "$pace", "above 9"),
        ("<<set $bag to []>><<run $bag.push($hp / 2)>>", "$bag[0]", "above 9"),
        ("<<set $bag to [$hp / 2]>>", "$bag.length", "10 or more"),
        ("<<set $half to Math.floor($hp / 2)>>", "$half", "10 or more"),
        ("", "$hp * 2", "10 or more"),
    ],
)
def test_no_fraction_falls_between_two_ranges(before, subject, first):
    text = f'<<ask "$hp" 1 30 "HP">>{before}<<if {subject} gt 9>>[[Live]]<<else>>[[Dead]]<</if>>'
    assert [line.when for line in copy(text).sections["Start"].lines] == [first, "9 or less"]


def test_what_parts_two_values_stays_on_a_line_with_choices():
    text = '<<ask "$hp" 0 9 "HP">><<ask "$top" 1 9 "Most">>$hp/$top: [[Live]] | [[Dead]]'
    assert words(copy(text).sections["Start"].text) == "HP/Most"


def test_one_of_66_numbers_is_not_called_a_d66():
    assert "a random number from 1 to 66" in words(copy("<<set $n to random(1, 66)>>$n").sections["Start"].text)


@pytest.mark.parametrize(
    ("branching", "second"),
    [
        ("<<switch $r>><<case 1 2>>[[Live]]<<case 3 4>>[[Dead]]<</switch>>", "3 or 4"),
        ("<<switch $r>><<case 1 2>>[[Live]]<<case 2 3>>[[Dead]]<</switch>>", "otherwise, 2 or 3"),
        ("<<if $r is 2>>[[Live]]<<elseif $r is $n>>[[Dead]]<</if>>", "otherwise, N"),
    ],
)
def test_a_case_that_an_earlier_one_could_take_says_so(branching, second):
    assert copy(f'<<ask "$r" 1 6 "R">><<ask "$n" 1 6 "N">>{branching}').sections["Start"].lines[1].when == second


def test_a_test_that_depends_on_another_is_told_as_tests():
    text = '<<ask "$a" 0 9 "A">><<ask "$b" 0 9 "B">><<if $a gt 3 ? $b gt 2 : $b gt 4>>[[Live]]<<else>>[[Dead]]<</if>>'
    assert (
        copy(text).sections["Start"].lines[0].when
        == "if (B is 3 or more) if A is 4 or more, otherwise (B is 5 or more)"
    )


def test_the_totals_of_an_exploding_die_have_no_end():
    text = '<<roll "$r" "1d6!" "Trait">><<if $r gte 4>>[[Live]]<<else>>[[Dead]]<</if>>'
    assert [line.when for line in copy(text).sections["Start"].lines] == ["4 or more", "3 or less"]


def test_a_round_that_is_cut_short_is_still_counted():
    text = "<<for _i to 0; _i lt 3; _i++>><<if _i is 1>><<continue>><</if>>Hit.<</for>>"
    assert "[If I is 1: Add 1 to I. Go on to the next round.]" in words(copy(text).sections["Start"].text)


@pytest.mark.parametrize(("dice", "ranges"), [("3d6*10", ["50 to 180", "30 to 40"]), ("d66", ["41 to 66", "11 to 36"])])
def test_a_range_spans_the_totals_that_never_come_up(dice, ranges):
    text = f'<<roll "$r" "{dice}" "R">><<if $r gt 40>>[[Live]]<<else>>[[Dead]]<</if>>'
    assert [line.when for line in copy(text).sections["Start"].lines] == ranges


def test_a_loops_test_names_the_die_that_it_rolls():
    assert "While d6 is 4 or more" in words(copy("<<for random(1, 6) gt 3>>Again.<</for>>").sections["Start"].text)
