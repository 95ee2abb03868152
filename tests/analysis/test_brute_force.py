"""Small random flows, each built twice: as Twee for flowrun, and as Python for a plain enumeration of its plays."""

import operator
from itertools import product
from random import Random
from typing import NamedTuple

import networkx as nx
import pytest
from support import flow_of

from flowrun import RuleError
from flowrun.analysis.odds.chance import bounds
from flowrun.engine.record import read_record

COMPARE = {"is": operator.eq, "isnot": operator.ne, "lt": operator.lt, "gte": operator.ge}
QUESTIONS = {"p": '<<ask "$p" 0 2 "P" once>>', "q": '<<ask "$q" 0 2 "Q" once>>', "r": '<<roll "$r" "1d3-1" "R">>'}
ENDS = ["Won", "Lost"]


class Room(NamedTuple):
    asks: list
    adds: tuple
    asserts: tuple
    exclusive: bool
    arms: list


def random_rooms(random):
    names = ["Start", *"ABC"[: random.randint(1, 3)]]
    rooms = {}
    for name in names:
        asks = random.sample(list(QUESTIONS), random.randint(0, 2))
        readable = ["x", *asks, *asks, *random.choices("pqr") * (random.random() < 0.15)]

        def test(readable=readable):
            return random.choice(readable), random.choice(list(COMPARE)), random.randint(0, 2)

        first = test()
        opposite = (first[0], {"is": "isnot", "isnot": "is", "lt": "gte", "gte": "lt"}[first[1]], first[2])
        tests = [first, opposite if random.random() < 0.85 else test()]
        arms = [(each, random.choices(names * 2 + ENDS, k=random.choice([1, 1, 1, 1, 2]))) for each in tests]
        adds = (random.choice(readable), random.randint(0, 1)) * (random.random() < 0.6)
        rooms[name] = Room(asks, adds, test() * (random.random() < 0.08), random.random() < 0.5, arms)
    return rooms


def as_twee(rooms):
    lines = [":: StoryInit", "<<set $x to 0>>", *(f":: {name} [end]" for name in ENDS)]
    for name, room in rooms.items():
        lines += [f":: {name}", *map(QUESTIONS.get, room.asks)]
        lines += ["<<set $x to ($x + ${} + {}) % 3>>".format(*room.adds)] if room.adds else []
        lines += ["<<assert ${} {} {}>>".format(*room.asserts)] if room.asserts else []
        lines += ["<<oneof>>"] * room.exclusive
        for word, (test, targets) in zip(["when"] * 2 if room.exclusive else ["if", "elseif"], room.arms, strict=True):
            lines.append("<<{} ${} {} {}>>".format(word, *test) + "".join(f"[[{target}]]" for target in targets))
        lines.append("<</oneof>>" if room.exclusive else "<</if>>")
    return "\n".join(lines)


def outcome_in(room, values):
    """A fault's code, or the index of the arm taken, which is None if there is none."""

    def holds(test):
        return COMPARE[test[1]](values[test[0]], test[2])

    try:
        if room.adds:
            values["x"] = (values["x"] + values[room.adds[0]] + room.adds[1]) % 3
        if room.asserts and not holds(room.asserts):
            return "assertion"
        applying = (index for index, (test, _) in enumerate(room.arms) if holds(test))
        if not room.exclusive:
            return next(applying, None)
        applying = list(applying)
        return applying[0] if len(applying) == 1 else "overlap" if applying else "gap"
    except KeyError:
        return "unset-variable"


def enumerate_plays(rooms, given):
    """For each passage and values at its entry, every equally likely way through: (result, the states offered)."""
    plays, pending = {}, [("Start", (("x", 0),))]
    for state in pending:
        name, values = state[0], dict(state[1])
        if state in plays or name in ENDS:
            continue
        asked = [each for each in rooms[name].asks if each == "r" or each not in values]
        plays[state] = []
        for answers in product(*([given[each]] if each in given else range(3) for each in asked)):
            after = values | dict(zip(asked, answers, strict=True))
            result = outcome_in(rooms[name], after)
            targets = rooms[name].arms[result][1] if isinstance(result, int) else []
            plays[state].append((result, [(target, tuple(sorted(after.items()))) for target in targets]))
            pending += plays[state][-1][1]
    return plays


@pytest.mark.parametrize("batch", range(3))
def test_findings_agree(batch, stepping):
    for seed in range(batch * 50, batch * 50 + 50):
        rooms = random_rooms(Random(seed))
        plays, flow = enumerate_plays(rooms, {}), flow_of(as_twee(rooms))
        results = {(name, result) for (name, _), ways in plays.items() for result, _ in ways}
        expected = {(result or "dead-end", name) for name, result in results if not isinstance(result, int)}
        faulty = {name for code, name in expected if code != "dead-end"}
        expected |= {
            ("dead-branch", name)
            for name, _ in results
            if name not in faulty and not {(name, 0), (name, 1)} <= results
            if not faulty or all(test[0] != "x" for test, _ in rooms[name].arms)
        }

        graph = nx.DiGraph(
            (state, each) for state, ways in plays.items() for _, offered in ways for each in offered or ["out"]
        )
        graph.add_edges_from([(state, "out") for state in graph if state[0] in ENDS])
        trapped = plays.keys() - (nx.ancestors(graph, "out") if "out" in graph else set())

        arrows = nx.DiGraph((name, to) for name, room in rooms.items() for _, targets in room.arms for to in targets)
        for name in {"Start"} | nx.descendants(arrows, "Start"):
            if not ({name} | nx.descendants(arrows, name)) & set(ENDS):
                trapped.add(name)

        findings = [finding for finding in flow.check().findings if finding.code != "unreachable"]
        assert {(each.code, each.at.passage) for each in findings if each.code != "trap"} == expected, seed
        assert any(each.code == "trap" for each in findings) == bool(trapped), seed
        for finding in (each for each in findings if each.witness):
            walk, problem = flow.replay(read_record(finding.witness.walk, "witness"))
            assert (problem, getattr(walk.prompt, "code", finding.code)) == (None, finding.code), seed


def chance_of(plays, goals, best):
    """By value iteration, in floating point."""
    worth = dict.fromkeys(plays, 0.0)
    for _ in range(5000):
        earlier = dict(worth)
        for state, ways in plays.items():
            each = [
                best(worth.get(to, to[0] in goals) for to in offered) if offered else state[0] in goals
                for _, offered in ways
            ]
            worth[state] = sum(each) / len(each)
        if max(abs(worth[state] - earlier[state]) for state in worth) < 1e-13:
            break
    return worth["Start", (("x", 0),)]


@pytest.mark.parametrize("batch", range(3))
def test_odds_agree(batch, stepping):
    compared = 0
    for seed in range(batch * 50, batch * 50 + 50):
        random = Random(seed)
        rooms = random_rooms(random)
        given = {name: random.randint(0, 2) for name in "pq" if any(name in room.asks for room in rooms.values())}
        plays, flow = enumerate_plays(rooms, given), flow_of(as_twee(rooms))
        if any(not isinstance(result, int) for ways in plays.values() for result, _ in ways):
            with pytest.raises(RuleError):
                flow.odds(given)
            continue
        everything = set(ENDS)
        expected = {name: [chance_of(plays, {name}, best) for best in (min, max)] for name in everything}
        expected["never"] = [1 - chance_of(plays, everything, best) for best in (max, min)]
        results = [flow.odds(given, decimal=decimal)[0] for decimal in (False, True)]
        for odds, (name, ends) in product(results, expected.items()):
            assert list(map(float, bounds(odds.chance(name)))) == pytest.approx(ends, abs=1e-8), seed
        (odds,) = flow.odds(given, best="Won", decimal=bool(seed % 2))
        assert odds.chance("Won") == pytest.approx(expected["Won"][1], abs=1e-8), seed
        assert odds.strategy.chance + odds.strategy.gives_up == pytest.approx(odds.chance("Won")), seed
        compared += 1
    assert compared > 8
