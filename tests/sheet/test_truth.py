"""A reader who follows the sheet is where play is, with the same choices and the same values, at every halt."""

from random import Random

import programs
import pytest
from support import BUNDLED, flow_of

import flowrun
from flowrun.engine.machine import Machine
from flowrun.engine.queries import query_for
from flowrun.engine.settings import checked, starting_values
from flowrun.engine.state import Fault, Query
from flowrun.program.nodes import Group, logic_in
from flowrun.sheet.building import sheet_of
from flowrun.sheet.following import Follower
from flowrun.sheet.knowledge import Knowledge
from flowrun.sheet.model import Choose, Gap, parts_of, within
from flowrun.sheet.writing import copy_of


class Dice:
    """Gives play and the reader the same answers, though the reader is asked for some earlier, and some never."""

    def __init__(self, seed, given=()):
        self.seed, self.given, self.asked = seed, dict(given), {}

    def answer(self, query):
        name = query.question.variable
        self.asked[name] = self.asked.get(name, 0) + 1
        random = Random(f"{self.seed} {name} {0 if query.question.once else self.asked[name]}")
        return (
            self.given.pop(name)
            if name in self.given
            else query.dice.roll(random)
            if query.dice
            else random.choice(query.options)
        )


def picked(labels, random):
    return labels.index(random.choice(sorted(labels)))


def played(program, settings, seed):
    machine, dice, random = Machine(program), Dice(seed, settings), Random(seed)
    state = machine.start(starting_values(program, settings))
    dice.given = {name: value for name, value in settings.items() if name not in state.values}
    dice.asked = dict.fromkeys(dice.given, -1)
    screens = (node for node in program.logic if isinstance(node, Group) and node.screen)
    unprinted = {node.id for screen in screens for node in logic_in(screen.body)}
    for _ in range(500):  # Some generated flows roll and jump for ever.
        if isinstance(state.prompt, Fault) or state.skipped:
            return
        if isinstance(state.prompt, Query):
            skipped = state.prompt.question.guard and state.prompt.options == range(1)
            state = machine.step(state, 0 if skipped else dice.answer(state.prompt))
            continue
        # A reader needs no link to change an answer.
        every = [choice.label for choice in state.prompt.choices]
        labels = [each.label for each in state.prompt.choices if not each.link.amends and each.link.id not in unprinted]
        yield state.passage, labels, state.values
        if not labels:
            return
        state = machine.step(state, every.index(labels[picked(labels, random)]))


def followed(sheet, seed):
    dice, random = Dice(seed), Random(seed)

    def answer(question, arguments):
        return dice.answer(query_for(question, arguments, None))

    return Follower(sheet, answer, lambda labels: picked(labels, random)).halts()


def agreements(flow, walks, settings=None):
    program = flow.program
    settings = checked(program, settings or {})
    sheet, knowledge, count = sheet_of(program, settings), Knowledge(program, settings), 0
    kept = {name for name in knowledge.read if name[0] not in "_#"} - {
        *knowledge.inputs,
        *knowledge.formulas,
        *knowledge.known,
    }
    for seed in range(walks):
        paper = followed(sheet, seed)
        for _, (passage, labels, values) in zip(range(25), played(program, settings, seed), strict=False):
            halt = next(paper)
            # A choice that appears later may be put anywhere on the screen. On paper it comes last.
            order = sorted if program.changes_in_place else list
            assert (halt.step, order(halt.labels)) == (passage, order(labels))
            assert {name: repr(halt.values.get(name)) for name in kept} == {
                name: repr(values.get(name)) for name in kept
            }
            count += 1
    return count


def says_everything(sheet):
    parts = [part for step in sheet.steps.values() for part in parts_of(step)]
    ways = [way for part in parts if isinstance(part.fork, Choose) for way in part.fork.ways]
    return not any(isinstance(item, Gap) for part in parts for item in within(part.items)) and not any(
        way.repeated for way in ways
    )


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_flows(name):
    assert agreements(flowrun.load(name), 25) > 50


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("forge-dying", {"con_mod": 9}),
        ("negative-hit-points", {"kind": "commoner", "hp": -2}),
        ("life-points", {"level": 3}),
    ],
)
def test_one_characters_sheet(name, settings):
    assert agreements(flowrun.load(name), 25, settings) > 50


def test_generated_programs_of_the_whole_language():
    flows = [flow for _, flow in programs.flows(0, 200)]
    assert all(copy_of(flow.program, quietly=True).sections for flow in flows)
    whole = [flow for flow in flows if says_everything(sheet_of(flow.program))]
    assert sum(agreements(flow, 2) for flow in whole) > 300


def tangle(seed):
    """Tests, changes, choices and jumps in any order and at any depth, with a header, a footer, includes and widgets.

    Every other one has tables. That makes it rules, in which a jump must come last.
    """
    random, tabled = Random(seed), seed % 2

    def test():
        return f"${random.choice('ab')} {random.choice(['lt', 'is', 'gte'])} {random.randrange(3)}"

    def place():
        return random.choice(["Start", "A", "B"])

    def table(cell):
        return f'<<table $a "$b">>\n|0|1 [[{place()}]]|\n|1|2 [[{place()}]]|\n|2|{cell}|\n<</table>>'

    def block(depth):
        forms = [
            lambda: f"<<set ${random.choice('ab')} to ($a + $b + 1) % 3>>",
            lambda: f"<<set ${random.choice('ab')} to random(2)>>",
            lambda: f"[[w{random.randrange(99)}->{place()}]]",
            lambda: f"[[s{random.randrange(99)}->{place()}][$b to $a]]",
            lambda: table("0") if tabled else f'<<if {test()} and random(1, 3) is 1>><<goto "{place()}">><</if>>',
            lambda: f"<<if {test()}>>{block(depth - 1)}<</if>>",
            lambda: random.choice(['<<include "Part">>', "<<shift $a>>", "<<shift `$b + 1`>>"]),
            lambda: f'<<compute "Words.">>{block(depth - 1)}<</compute>>' if tabled else block(depth - 1),
            lambda: f"<<if {test()}>>{block(depth - 1)}<<elseif {test()}>>{block(depth - 1)}<<else>>{block(0)}<</if>>",
        ]
        return " ".join(random.choice(forms[: 5 + 4 * (depth > 0)])() for _ in range(random.randint(1, 2 + depth)))

    def last():
        return (
            table(random.choice([f'<<goto "{place()}">>', f'<<if random(1) is 1>><<goto "{place()}">><</if>>']))
            * tabled
        )

    frame = [f":: {name}\n{block(0)}" for name in ("PassageHeader", "PassageFooter") if random.random() < 0.3]
    passages = [f":: {name}\n{block(2)} [[Start]] {last()}" for name in ("Start", "A", "B")]
    widget = (
        f'<<widget "shift">><<set $a to ($a + 1) % 3>><<set $b to _args[0] % 3>>{block(0) * (not tabled)}<</widget>>'
    )
    frame += [f":: Part\n{block(0)}", f":: Widgets [widget]\n{widget}"]
    return "\n".join([":: StoryInit\n<<set $a to 0, $b to 1>>", *frame, *passages])


@pytest.mark.parametrize("settings", [{}, {"a": 2}])
def test_generated_tangles(settings):
    flows = [flow_of(tangle(seed)) for seed in range(60)]
    assert sum(agreements(flow, 2, settings) for flow in flows) > 1500
    assert all(copy_of(flow.program, settings).sections for flow in flows)
