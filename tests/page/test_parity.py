"""The page's evaluator against the Python one: the same answers must give the same passages, text and values."""

import json
from pathlib import Path
from random import Random

import pytest
from support import BUNDLED, SHARED, flow_of, wander

import flowrun
from flowrun import bundled
from flowrun.engine.state import Fault, Menu
from flowrun.engine.walk import Walk
from flowrun.program.prose import blocks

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
REPLAY = """(walks) => walks.map((answers) => {
  const play = new Play(), running = play.run();
  let prompt;
  return [null, ...answers].map((answer) => {
    play.scenes = [{ pieces: [] }];
    prompt = running.next(prompt?.choices ? prompt.choices[answer] : { value: answer }).value;
    const text = play.scenes.flatMap((scene) => blocksOf(scene.pieces).map(setBlock)).map((each) => each.textContent);
    const offer = prompt.choices?.map((choice) => choice.label) ?? prompt.options ?? (prompt.fault ? "fault" : [prompt.low, prompt.high]);
    const values = Object.fromEntries([...play.values].filter(([name]) => name[0] !== "#"));
    return [play.passage, text.join("").replace(/\\s/g, ""), offer, JSON.stringify(values), play.status()];
  });
})"""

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


def snapshot(walk):
    state = walk.state
    pieces = [cell for scene in state.scenes for block in blocks(scene.pieces) for line in block.lines for cell in line]
    text = "".join("".join(span.text for cell in pieces for span in cell).split())
    if isinstance(state.prompt, Fault | Menu):
        offer = "fault" if isinstance(state.prompt, Fault) else [choice.label for choice in state.prompt.choices]
    else:
        options = state.prompt.options
        offer = [options[0], options[-1]] if isinstance(options, range) else list(options)
    values = json.dumps(
        {name: value for name, value in state.values.items() if name[0] != "#"},
        separators=(",", ":"),
        ensure_ascii=False,
    )
    return [state.passage, text, offer, values, walk.status]


@pytest.fixture
def assert_parity(new_context, write):
    def assert_parity(flow, walks):
        expected, answers = [], []
        for seed in range(walks):
            walk = Walk(flow.walk().machine, manual=True)
            expected.append([snapshot(walk), *map(snapshot, wander(walk, Random(seed), 60))])
            answers.append([step.answer for step in walk.steps])
        page = new_context().new_page()
        page.goto(write(flow.render("html"), "page.html").as_uri())
        for in_page, in_python in zip(page.evaluate(REPLAY, answers), expected, strict=True):
            assert in_page == in_python

    return assert_parity


@pytest.mark.parametrize("source", [*BUNDLED, *filter(Path.exists, PUBLIC)], ids=lambda source: Path(source).name)
def test_bundled_flows_and_public_stories(assert_parity, source):
    assert_parity(flowrun.load(source), 100 if source in BUNDLED else 15)


@pytest.mark.parametrize(
    ("twee", "format"), [(EVERYTHING, "SugarCube"), (HARLOWE, "Harlowe")], ids=["rules", "harlowe"]
)
def test_the_whole_language(assert_parity, twee, format):
    assert_parity(flow_of(twee, format), 100)


@pytest.mark.parametrize("name", BUNDLED)
def test_the_recorded_walks_reach_every_outcome_by_the_pages_own_controls(new_context, write, name):
    flow, page, reached = flowrun.load(name), new_context().new_page(), set()
    page.goto(write(flow.render("html"), "page.html").as_uri())
    for path in bundled.walks_in(bundled.walks_folder(flow.path)):
        walk, _ = flow.replay(path)
        outcomes = set(map(flow.program.outcome, walk.path))
        if walk.machine.program is not flow.program or outcomes <= reached:
            continue
        page.click("#restart")
        for step in walk.steps:
            if isinstance(step.before.prompt, Menu):
                page.locator(".choice").nth(step.answer).click()
            elif isinstance(step.answer, str):
                page.get_by_role("button", name=step.answer, exact=True).click()
            else:
                page.fill("#answer", str(step.answer))
                page.keyboard.press("Enter")
            assert page.inner_text("#passage") == step.after.passage
        reached |= outcomes
    assert reached == set(map(flow.program.outcome, flow.program.places))
