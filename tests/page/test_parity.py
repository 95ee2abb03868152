"""The page's evaluator against the Python one: the same answers must give the same passages, text and values."""

import json
from pathlib import Path
from random import Random
from typing import get_args

import programs
import pytest
from pages import at, press, type_answer
from support import BUNDLED, SHARED, flow_of, wander

import flowrun
from flowrun import bundled, limits
from flowrun.engine.machine import Machine
from flowrun.engine.state import Fault, Menu
from flowrun.engine.walk import Walk
from flowrun.export.page_program import program_data
from flowrun.program import operators as op
from flowrun.program.nodes import Logic, Unsupported
from flowrun.program.prose import blocks
from flowrun.program.values import Null, shown

PUBLIC = [
    SHARED / "twine/stories" / name
    for name in (
        "cellar-crawl",
        "cloak-of-darkness.twee",
        "genshin-flowchart.html",
        "fogo-na-aldeia.html",
        "univ-life.twee",
    )
]
REPLAY = """async (programs) => {
const modules = ["engine/play", "engine/rules", "engine/values", "page/prose"].map((name) => import(`/${name}.js`));
const { Play, Rules, isCollection, blocksOf, setBlock } = Object.assign({}, ...(await Promise.all(modules)));
return JSON.parse(programs).map(([program, walks]) => walks.map((answers) => {
  const play = new Play(new Rules(program)), running = play.run();
  let prompt;
  return [null, ...answers].map((answer) => {
    play.scenes = [{ pieces: [] }];
    if (prompt?.choices && !prompt.choices[answer]) return "no such choice";
    prompt = running.next(prompt?.choices ? { choice: prompt.choices[answer] } : { value: answer }).value;
    if (prompt.fault) return prompt.code;
    const text = play.scenes.flatMap((scene) => blocksOf(scene.pieces).map((block) => setBlock(block))).map((each) => each.textContent);
    const offer = prompt.choices?.map((choice) => [choice.label, choice.target ?? null, choice.usual]) ?? prompt.options ?? [prompt.low, prompt.high];
    const typed = (value) => Array.isArray(value) ? value.map(typed) : isCollection(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, typed(item)])) : `${typeof value} ${value}`;
    const values = Object.fromEntries([...play.values].filter(([name]) => name[0] !== "#").map(([name, value]) => [name, typed(value)]));
    return [play.passage, text.join("").replace(/\\s/g, ""), offer, values, play.status()];
  });
}));
}"""

EVERYTHING = """
    :: StoryInit
    <<set $n to 1, $s to "a", $b to false>>
    :: StoryCaption
    $n $s $unset
    :: PassageHeader
    At <<= passage()>> from <<= previous()>>.
    :: Start
    <<ask "$k" -7 7 "K">><<set _t to random(-3, 3), $b to not $b>>
    <<= $k % 3>> <<= Math.floor($k / 2)>> <<= Math.ceil($k / -2)>> <<= Math.trunc(_t / 2)>> <<= -$k>> <<= $s + $k + $b>>
    <<= $b eq 1>> <<= $b is 1>> <<= $k neq "1">> <<= $k and _t>> <<= $k or $s>> <<= Math.clamp($k, -1, 2)>> <<= $s lt "b">>
    <<switch $k>><<case 1 2>>low<<case 3>>three<<default>>''other''<</switch>>
    * <<include "Part">>
    |!a|b|
    [[Dice]] [[Set->Start][$n *= 3]] <<link "Stay">><<set $n++>><</link>> <<linkreplace "Once">>Shown [[Dice]]<</linkreplace>> <<back>>
    :: Part
    <<silently>>no [[Dice]]<</silently>><<= either("x", "y", 3)>>
    :: Dice
    <<pick "$s" "S" "a" "b" "c">><<roll "$r" `Math.abs($k) + 2 + "d4kh2-1d2"` "R">>
    <<oneof>><<when $r lt 5>><<goto "Start">><<when $r gte 5 and $k isnot 0>><<= Math.floor(1 / ($r - 7))>><<return>><</oneof>>
"""
HARLOWE = """
    :: Start
    (set: $n to it + (random: 1, 3))(if: $n > 4)[(go-to: "Far")] $n (else:)[near] (link: "Look")[seen (link-goto: "Start")] [[Far]]
    :: Far
    (set: $n to 0)(print: $bag's length) (link-undo: "Back") [[Start]]
"""
RECURSIVE = '\n:: W [widget]\n<<widget "w">><<if _args[0] gt 1>><<w `_args[0] - 1`>>{}<</if>><</widget>>'
# The figures are those of docs/limits.md.
AT_THE_LIMITS = [
    ("<<for _i to 0; _i lt 1000; _i++>><</for>>", None),
    ("<<for _i to 0; _i lt 1001; _i++>><</for>>", "endless"),
    ("<<for range 10000>><</for>>", None),
    ("<<for range 10001>><</for>>", "arithmetic"),
    ("<<for range 100>><<for range 999>><</for>><</for>>", None),
    ("<<for range 100>><<for range 1000>><</for>><</for>>", "endless"),
    ("<<set $a to []>><<for range 10000>><<run $a.push(1)>><</for>>", None),
    ("<<set $a to [1]>><<for range 10000>><<run $a.push(1)>><</for>>", "arithmetic"),
    ("<<set $a to []>><<set $a[10000] to 1>>", "arithmetic"),
    ("<<set $a to []>><<for range 39>><<set $a to [$a]>><</for>>", None),
    ("<<set $a to []>><<for range 40>><<set $a to [$a]>><</for>>", "arithmetic"),
    ("<<set $a to []>><<for range 30>><<set $a to [$a, $a]>><</for>>", "arithmetic"),
    ("<<set $a to []>><<run $a.push($a)>>$a", "arithmetic"),
    ('<<set $s to "ab">><<for range 16>><<set $s += $s>><</for>>', "arithmetic"),
    ("<<w 40>>" + RECURSIVE.format(""), None),
    ("<<w 41>>" + RECURSIVE.format(""), "endless"),
    ("<<w 30>>" + RECURSIVE.format("<<w `_args[0] - 1`>>"), "endless"),
    ('<<set $n to 100>><<roll "$r" "($n)d6" "R">>', None),
    ('<<set $n to 101>><<roll "$r" "($n)d6" "R">>', "arithmetic"),
    ('<<roll "$r" `"60d6+" + 60 + "d6"` "R">>', "arithmetic"),
    ("<<= 9007199254740990 + 1>>", None),
    ("<<= 9007199254740991 + 2>>", "arithmetic"),
    ("<<set $a to []>><<set $a.name to 1>>", "unsupported"),
    ("$p\n:: StoryInit\n<<set $p to passage() + previous() + visited()>>", None),
]


def typed(value):
    if isinstance(value, list | dict):
        return {key: typed(item) for key, item in value.items()} if isinstance(value, dict) else list(map(typed, value))
    kinds = {bool: "boolean", int: "number", float: "number", str: "string", Null: "object", type(None): "undefined"}
    return f"{kinds[type(value)]} {shown(value)}"


def snapshot(walk):
    state, prompt = walk.state, walk.prompt
    if isinstance(prompt, Fault):
        return prompt.code
    pieces = [cell for scene in state.scenes for block in blocks(scene.pieces) for line in block.lines for cell in line]
    text = "".join("".join(span.text for cell in pieces for span in cell).split())
    if isinstance(prompt, Menu):
        offer = [[choice.label, choice.target, choice.usual] for choice in prompt.choices]
    elif prompt.dice:
        offer = [prompt.dice.lowest, prompt.dice.highest]
    else:
        offer = [prompt.listed[0], prompt.listed[-1]] if isinstance(prompt.listed, range) else list(prompt.listed)
    values = {name: typed(value) for name, value in state.values.items() if name[0] != "#"}
    return [state.passage, text, offer, values, walk.status]


def played(flow, walks, steps):
    """What Python makes of some random walks, and their answers."""
    expected, answers, machine = [], [], Machine(flow.program)
    for seed in range(walks):
        walk = Walk(machine, manual=True)
        expected.append([snapshot(walk), *map(snapshot, wander(walk, Random(seed), steps))])
        answers.append([list(step.answer) if isinstance(step.answer, tuple) else step.answer for step in walk.steps])
    return expected, answers


@pytest.fixture
def assert_engines_agree(sources):
    """For many flows at once, each with a name. Returns how their walks ended."""

    def assert_engines_agree(flows, walks=4, steps=25):
        plays = [played(flow, walks, steps) for _, flow in flows]
        data = [[program_data(flow.program), answers] for (_, flow), (_, answers) in zip(flows, plays, strict=True)]
        results = sources.evaluate(REPLAY, json.dumps(data, default=list))
        for (name, _), (expected, _), in_page in zip(flows, plays, results, strict=True):
            for page_steps, python_steps in zip(in_page, expected, strict=True):
                for page_step, python_step in zip(page_steps, python_steps, strict=True):
                    assert page_step == python_step, name
        return [steps[-1] for expected, _ in plays for steps in expected]

    return assert_engines_agree


@pytest.fixture(scope="module")
def generated():
    return programs.flows(0, 330)


@pytest.fixture(scope="module")
def generated_harlowe():
    return programs.harlowe_flows(0, 120)


def test_generated_harlowe_stories(assert_engines_agree, generated_harlowe, monkeypatch):
    monkeypatch.setattr(limits, "JUMPS", 100)
    assert_engines_agree(generated_harlowe)


def test_generated_programs_use_every_node_and_operator(generated, generated_harlowe):
    flows = generated + generated_harlowe
    nodes = {type(node) for _, flow in flows for node in flow.program.logic}
    assert nodes >= set(get_args(Logic)) - {Unsupported}  # That one is in the stories below.
    used = {each for _, flow in flows for each in flow.program.mentioned}
    assert used >= {each for each in op.BY_NAME.values() if each.effect != "chance"} - {op.UNKNOWN}


def test_generated_programs(assert_engines_agree, generated, monkeypatch):
    monkeypatch.setattr(limits, "JUMPS", 100)  # Many of them jump for ever.
    overlap = flow_of(":: Start\n<<oneof>><<when true>><<when 1>><</oneof>>")  # Too rare among them to rely on.
    endings = assert_engines_agree([*generated, ("overlap", overlap)])
    faults = {ending for ending in endings if isinstance(ending, str)}
    assert faults >= {
        "arithmetic",
        "assertion",
        "broken-link",
        "endless",
        "gap",
        "overlap",
        "unset-variable",
        "wrong-type",
    }


@pytest.mark.parametrize(("text", "fault"), AT_THE_LIMITS, ids=[text[:40] for text, _ in AT_THE_LIMITS])
def test_limits_are_the_same(assert_engines_agree, text, fault):
    (ending,) = assert_engines_agree([(text, flow_of(f":: Start\n<<assert true>>{text}"))], walks=1)
    assert (ending if isinstance(ending, str) else None) == fault


def test_the_limits_on_values_are_the_same(sources):
    there = sources.evaluate("import('/engine/values.js').then((its) => [its.ITEMS, its.NESTING, its.TEXT_LENGTH])")
    assert there == [limits.ITEMS, limits.NESTING, limits.TEXT_LENGTH]


@pytest.mark.parametrize("source", [*BUNDLED, *filter(Path.exists, PUBLIC)], ids=lambda source: Path(source).name)
def test_bundled_flows_and_public_stories(assert_engines_agree, source):
    assert_engines_agree([(source, flowrun.load(source))], 100 if source in BUNDLED else 15, 60)


@pytest.mark.parametrize(
    ("twee", "format"), [(EVERYTHING, "SugarCube"), (HARLOWE, "Harlowe")], ids=["rules", "harlowe"]
)
def test_the_whole_language(assert_engines_agree, twee, format):
    assert_engines_agree([(format, flow_of(twee, format))], 100, 60)


@pytest.mark.parametrize("name", BUNDLED)
def test_the_recorded_walks_reach_every_outcome_by_the_pages_own_controls(new_context, write, name):
    flow, page, reached = flowrun.load(name), new_context().new_page(), set()
    page.goto(write(flow.render("html"), "page.html").as_uri())
    for path in bundled.walks_in(bundled.walks_folder(flow.path)):
        walk, _ = flow.replay(path)
        outcomes = set(map(flow.program.outcome, walk.path))
        if walk.machine.program is not flow.program or outcomes <= reached:
            continue
        press(page, "Restart")
        brisk = flow.walk()
        brisk.leads_on = True
        for number, step in enumerate(walk.steps):
            if number < len(brisk.steps):
                continue  # A roll has led on, and on the page it must have too.
            brisk.take(step.answer)
            if isinstance(step.before.prompt, Menu):
                page.locator(".choice").nth(step.answer).dispatch_event("click")
            elif isinstance(step.answer, str):
                press(page, step.answer)
            else:
                type_answer(page, str(step.answer))
            assert at(page) == (flow.program.heading(brisk.passage) or brisk.passage)
        reached |= outcomes
    assert reached == set(map(flow.program.outcome, flow.program.places))
