import pytest
from support import flow_of

from flowrun import FlowError
from flowrun.program.prose import BOLD, ITALIC, UNDERLINE, blocks


def rules(text):
    return flow_of(f":: Start [end]\n{text}")


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("1 + 2 * 3 - 4", "3"),
        ("-7 % 3", "-1"),
        ("7 % -3", "1"),
        ("true is 1", "false"),
        ("true eq 1", "true"),
        ('"5" == 5', "true"),
        ('"5" isnot 5', "true"),
        ("Math.floor(-7 / 2)", "-4"),
        ("Math.ceil(-7 / 2)", "-3"),
        ("Math.trunc(-7 / 2)", "-3"),
        ("Math.floor(10 * (100 - 90) / 100)", "1"),
        ("Math.clamp(12, 0, 10) + Math.min(3, 1, 2) + Math.abs(-4)", "15"),
        ('1 + 2 + "d" + 6', "3d6"),
        ("0 or 4", "4"),
        ("3 and 0", "0"),
        ("not (5 is 3)", "true"),
        ('2 gt 1 ? "a" : "b"', "a"),
        ('"apple" lt "banana"', "true"),
        ("ndef $never", "true"),
        ("$never ?? 4", "4"),
        ("7 / 2", "3.5"),
        ("6 / 2 is 3", "true"),
        ("0.1 + 0.2", "0.30000000000000004"),
        ("1 / 3", "0.3333333333333333"),
        ("1 / 1000000", "0.000001"),
        ("1 / 10000000", "1e-7"),
        ("1e15 * 1e5", "100000000000000000000"),
        ("1e15 * 1e6", "1e+21"),
        ("-5.5 % 2", "-1.5"),
        ("Math.round(2.5) + Math.round(-2.5)", "1"),
        ("Math.round(0.49999999999999994)", "0"),
        ("(1.005).toFixed(2) + (2.5).toFixed()", "1.003"),
        ("null eq undefined", "true"),
        ("null is undefined", "false"),
        ("null", "[null]"),
        ('[1, [2, 3]] + "!"', "1,2,3!"),
        ("[1, [2, 3]]", "1, 2, 3"),
        ("[] is []", "false"),
        ('[] ? "a" : "b"', "a"),
        ("[1, true, 1].count(1)", "2"),
        ('["a"].includes("a") and "rope".includes("op")', "true"),
        ("[1, 2, 1, 3].delete(1, 3).length", "3"),
        ('({a: {"b c": [7]}}).a["b c"][0]', "7"),
        ("Object.keys({b: 1, 2: 1, a: 1, 1: 1})", "1, 2, b, a"),
        ('"😀".length', "2"),
        ('"it\\\'s >> \\u00e9"', "it's >> é"),
    ],
)
def test_expressions_mean_what_they_do_in_javascript(code, printed):
    assert rules(f"<<= {code}>>").walk().text == printed


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<<set $a to 1, $b = $a + 1; $b *= 5>><<set $a++>>$a and $b.", "2 and 10."),
        ("<<set _t to 3>>_t, a_t, _u, $$5", "3, a_t, _u, $5"),
        ("<<set $a to 2>><<if $a is 1>>one<<elseif $a is 2>>two<<else>>many<</if>>", "two"),
        ('<<switch 3>>\n<<case 1 2>>low<<case 3 "x">>three<<default>>other<</switch>>', "three"),
        ("<<set $a to 1>><<unset $a>><<if def $a>>set<<else>>gone<</if>>", "gone"),
        ("<<silently>>hidden<<set $a to 4>><</silently>>$a", "4"),
        ("<<nobr>>one\ntwo<</nobr>> three\\\nfour", "one two threefour"),
        ("a -- b &amp; c /* gone */ <i>d</i> <your name> </script>", "a — b & c d <your name> </script>"),
        ("Take the [[left road->Start]] now.\n[[Alone on its line->Start]]", "Take the left road now."),
        ('<<include "Part">>!\n:: Part\nincluded', "included!"),
    ],
)
def test_macros_and_markup(text, shown):
    assert rules(text).walk().text == shown


def test_prose_is_set_as_blocks_with_styles():
    walk = rules("!Title\n''b'' //i// __u__\n* one\n* two\n# first\n|!a|b|\n|1|2|\n----").walk()
    set_ = blocks(walk.state.scenes[-1].pieces)
    assert [block.kind for block in set_] == ["heading", "paragraph", "bullet", "number", "table", "rule"]
    assert [span.style for span in set_[1].lines[0][0] if span.text.strip()] == [BOLD, ITALIC, UNDERLINE]
    assert set_[4].text == "a | b\n1 | 2"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("<<if not $x is 3>><</if>>", "not ($x is 3)"),
        ("<<if 3 lt 2 lt 1>><</if>>", '"and"'),
        ("<<if $x = 3>><</if>>", '"is"'),
        ("<<if hp gt 3>><</if>>", "$hp"),
        ("<<set $x to 2d6>>", "<<roll"),
        ("<<set $x to [1, 2>>", '"]" is missing'),
        ("<<set $x to [1]>><<set $y to $x * 2>>", "$x is a list"),
        ("<<set $x to [1]>><<run $x.includes(1)>>", "changes nothing"),
        ("<<for _i to 0; _i lt 3>><</for>>", "<<for _item range $bag>>"),
        ("<<break>>", "inside a <<for>>"),
        ('<<for range 2>><<link "a">><<continue>><</link>><</for>>', "inside a <<for>>"),
        ("<<capture>><</capture>>", "Name the variables"),
        ('<<yesno "$x">>', "Write it like"),
        ('<<heading "a">><<heading "b">>', "one heading"),
        ("<<oneof>><<else>><<when true>><</oneof>>", "Nothing can follow"),
        ('<<roll "$x" "4d6-L" "X">>', "4d6dl1"),
        ('<<roll "$x" "1d20 plus $bonus" "X">>', "not dice"),
        ('<<roll "$x" "2d6+1" "X" faces>>', "no faces"),
        (
            '<<link "a">><<w>><</link>>\n:: W [widget]\n<<widget "w">><<yesno "$x" "X">><</widget>>',
            "cannot hold a question",
        ),
        ("<<set $x to 1 +>>", "missing"),
        ('<<set $x to "a">><<set $y to $x * 2>>', "$x is text"),
        ("<<set $x to true + 1>>", "number is needed"),
        ('<<rol "$x" "1d6" "Die">>', "<<roll>>"),
        ("<<if true>>", "<</if>>"),
        ("<</if>>", "closes nothing"),
        ("<<when true>>", "<<oneof>>"),
        ("<<if true>><<else>><<else>><</if>>", "Nothing can follow"),
        ("<<if true", "closing >>"),
        ('<<ask $x 1 2 "X">>', "in quotes"),
        ('<<ask "$x" 5 1 "X">>', "lower bound first"),
        ('<<ask "$x" 1 "X">>', "Write it like"),
        ('<<roll "$x" "999999d999999" "X">>', "limit of 100 dice"),
        ('<<roll "$x" "2x6" "X">>', "not dice"),
        ('<<assert true>><<if true>><<goto "Start">><</if>> more', "would still run"),
        ("<<if true>>" * 41, "nested past the limit"),
        (f"<<set $x to {'(' * 41}1{')' * 41}>>", "nested past the limit"),
        (f"<<set $x to {'1 + ' * 200}1>>", "limit of 150 operators"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_have_a_line_and_advice_and_stop_play(text, advice):
    flow = rules(f"Fine.\n{text}")
    mistakes = [finding for finding in flow.check().findings if finding.code == "syntax"]
    assert [(finding.at.line, advice in finding.message) for finding in mistakes] == [(3, True)]
    with pytest.raises(FlowError, match=r"test\.twee:3"):
        flow.walk()


def test_a_question_holds_back_the_rest_of_its_passage():
    walk = rules('Before. <<ask "$n" 1 `2 + 3` "N">> After $n. [[Again->Start]]').walk()
    assert (walk.text, walk.prompt.options) == ("Before.", range(1, 6))
    walk.answer(4)
    assert (walk.text, walk.choices) == ("After 4. Again", ["Again"])


def test_a_setter_runs_when_its_link_is_chosen():
    walk = rules("<<set $n to 1>>[[a->Next][$n to $n * 10]] [[b->Next][$n to 0]]<<set $n to 2>>\n:: Next\n$n").walk()
    walk.answer(1)
    assert walk.text == "20"


def test_a_roll_is_explained_when_the_passage_does_not_explain_it():
    walk = rules('<<set $dc to 9>><<roll "$r" "1d20" "R">><<if $r gte $dc>>Hit<<else>>Miss<</if>>').walk()
    walk.answer(7)
    assert walk.text == "7 is below 9.\n\nMiss"


def test_sugarcubes_interactive_macros():
    walk = flow_of("""
        :: Start
        <<set $n to 0>><<textbox "$name" "Ann">>
        <<link "Count">><<set $n++>><</link>> <<button "Go" "Room">><<set $n += 10>><</button>>
        :: Room
        $name $n <<set $n to 99>><<back>> <<return>>
    """).walk()
    for answer in "Bo", 1, 1, 2:
        walk.answer(answer)
    assert walk.text.startswith("Bo 12")
    assert [choice.target for choice in walk.prompt.choices] == [None, "Start"]
    walk.answer(1)
    assert (walk.passage, walk.values) == ("Start", {"n": 0, "name": "Ann"})


def test_a_long_string_that_is_never_closed_is_read_once():
    finding, *_ = rules("<<= '[[' + " + '"\\' * 50_000 + " >>").check().findings
    assert "not closed" in finding.message


def test_equal_code_is_read_as_its_own_passage_reads_it():
    flow = flow_of(
        ':: Widgets [widget]\n<<widget "first">><<= $args[0]>><</widget>>\n'
        ":: Start [end]\n<<set $args to [1]>><<= $args[0]>> <<first 2>>"
    )
    assert flow.walk().text == "1 2"


def test_equal_code_rolls_each_time():
    flow = flow_of(
        ":: Start\n<<set $a to random(1, 2)>><<set $b to $a>><<set $a to random(1, 2)>>"
        "<<if $a is $b>>[[Same]]<<else>>[[Other]]<</if>>\n:: Same [end]\n:: Other [end]"
    )
    assert flow.odds()[0].outcomes["Same"] == 0.5


@pytest.mark.parametrize(
    ("test", "reason"),
    [
        ("<<if $r is 3>>", "You rolled exactly 3."),
        ("<<if $dc is $r + 2>>", "5 is 5."),
        ("<<set $r += 2>><<if $r is 5>>", "5 is 5."),
    ],
)
def test_a_reason_names_no_roll_that_was_not_made(test, reason):
    walk = flow_of(f':: Start\n<<set $dc to 5>><<roll "$r" "1d6" "R">>{test}Hit<</if>>').walk()
    walk.answer(3)
    assert walk.text == f"{reason}\n\nHit"
