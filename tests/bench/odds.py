"""Times odds beside Storm, and check on large flows:  python tests/bench/odds.py PYTHON_WITH_STORMPY [WORD...]

Words pick the rows that hold them. Whole processes are timed in turn, and each figure is the median of three,
unless a run takes over three seconds.
"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from statistics import median
from time import perf_counter

from games import DUEL, GAMES

ROOT = Path(__file__).resolve().parent.parent.parent
FLOWRUN = [sys.executable, "-m", "flowrun"]
ENDINGS = ":: Won [end]\n:: Lost [end]\n"
STORM = """
import stormpy, sys
program = stormpy.parse_prism_program("game.pm")
questions = stormpy.parse_properties(sys.argv[1], program)
model = stormpy.build_model[stormpy.Rational if sys.argv[2] == "exact" else float](program, questions)
for question in questions:
    print(stormpy.model_checking(model, question)[model.initial_states[0]])
"""
ODDS = [
    *(("duel", size, "printed") for size in (300, 450, 600)),
    *(("duel", size, "exact") for size in (60, 100, 130)),
    *(("walk", size, "exact") for size in (500, 1200)),
    *(("second wind", size, "printed") for size in (28, 150)),
    *(("armies", size, "printed") for size in (30, 200)),
    ("march", 200, "printed"),
    ("march", 80, "exact"),
    ("trolls", 250, "printed"),
]


def flags(shape):
    names = [f"$f{n}" for n in range(25)]
    yield ":: StoryInit\n" + "".join(f"<<set {name} to false>>" for name in names)
    if shape == "row":
        yield ":: Start\n[[R0]]"
        yield from (f":: R{n}\n[[yes->R{n + 1}][$f{n} to true]] [[no->R{n + 1}]]" for n in range(25))
        yield (
            ":: R25\n" + "".join(f"<<if {name}>>Did it.<</if>>" for name in names) + "<<if $f0>>[[Won]] [[Lost]]<</if>>"
        )
    else:
        yield ":: Start\n[[End]]" + "".join(f"[[R{n}]]" for n in range(25))
        yield from (f":: R{n}\n<<if $f{n}>>Again.<</if>><<set $f{n} to true>>[[Start]]" for n in range(25))
        yield f":: End\n<<assert not ({' and '.join(names)})>>[[Won]] [[Lost]]"


# Each flow, and what its check must say.
CHECKS = {
    "the duel, from 1 to 1,000 hit points": (DUEL, "clean"),
    "five inputs, 67 million combinations": (
        ':: Start\n<<ask "$a" 1 100 "A">><<ask "$b" 1 100 "B">><<ask "$c" 3 18 "C">><<ask "$d" 1 20 "D">><<ask "$e" 5 25 "E">>'
        "<<oneof>><<when $b - $e lt $a + $c + $d>>[[Won]]<<when $b - $e gt $a + $c + $d>>[[Lost]]<</oneof>>",
        "error gap",
    ),
    "25 flags in a row": ("\n".join(flags("row")), "error dead-end"),
    "25 flags round a hub": ("\n".join(flags("hub")), "error assertion"),
    "a table of 4,000 rows": (
        ':: Start\n<<ask "$r" 1 8000 "R">><<table $r>>\n'
        + "".join(f"|{low}-{low + 1}|Find {low}|\n" for low in range(1, 8000, 2))
        + "<</table>>[[Won]] [[Lost]]",
        "clean",
    ),
}


def once(command):
    """Seconds, seconds of processor time, peak megabytes, and the output."""
    started = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        output = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    return perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


def timed(*commands):
    rounds = [[once(command) for command in commands]]
    rounds += [[once(command) for command in commands] for _ in range(2) if max(run[1] for run in rounds[0]) < 3]
    return [(*(median(run[at] for run in runs) for at in range(3)), runs[0][3]) for runs in zip(*rounds, strict=True)]


def cell(figures):
    return "{:.2f} s, {:.2f} s, {:.0f} MB".format(*figures)


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def beside_storm(python, game, size, form):
    twee, commands, won = GAMES[game]
    kind, asked = ("mdp", ["Pmin", "Pmax"]) if game == "second wind" else ("dtmc", ["P"])
    Path("game.twee").write_text(twee + ENDINGS)
    Path("game.pm").write_text("\n".join([f"{kind} module game", *commands(size), "endmodule"]))
    questions = ";".join(f"{each}=? [F {won.format(n=size)}]" for each in asked)
    odds = [*FLOWRUN, "odds", "game.twee", "--set", f"n={size}"]
    ours, theirs = timed(odds + ["--json"] * (form == "exact"), [python, "-c", STORM, questions, form])
    output = ours[3] if form == "exact" else once([*odds, "--json", "--decimal"])[3]
    chance = json.loads(output)["rows"][0]["outcomes"]["Won"]
    ends = chance.values() if isinstance(chance, dict) else [chance]
    storms = [line.split()[0] for line in theirs[3].splitlines()[-len(asked) :]]
    gap = max(abs(Fraction(end) - Fraction(other)) for end, other in zip(ends, storms, strict=True))
    ratios = f"{ours[0] / theirs[0]:.2f}, {ours[1] / theirs[1]:.2f}"
    row(f"{game}, {size}, {form}", cell(ours), cell(theirs), ratios, f"{float(gap):.0e}" if gap else "equal")


def alone():
    for name, (twee, verdict) in CHECKS.items():
        Path("game.twee").write_text(f"{twee}\n{ENDINGS}")
        yield f"`check`, {name}", ["check", "game.twee"], verdict
    yield "`check`, every bundled flow", ["check", *(path.stem for path in (ROOT / "flows").glob("*.twee"))], "clean"
    Path("game.twee").write_text(DUEL + ENDINGS)
    for more in "--set n=200", "--set n=101..200", "--set n=200 --of hero --visits Hero":
        yield f"`odds {more}`, the duel", ["odds", "game.twee", *more.split()], "Won"


def main(python, *words):
    sys.set_int_max_str_digits(0)
    compileall.compile_dir(ROOT / "flowrun", quiet=1)
    row("Odds", "flowrun", "Storm", "Ratio", "Apart by")
    for case in ODDS:
        if not words or set(words) & set(map(str, case)):
            beside_storm(python, *case)
    row("Work", "flowrun")
    for name, arguments, expected in alone() if not words or "alone" in words else ():
        (figures,) = timed([*FLOWRUN, *arguments])
        assert expected in figures[3], figures[3]
        assert "not every play" not in figures[3], figures[3]
        row(name, cell(figures))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        storm = str(Path(sys.argv[1]).absolute())
        os.chdir(folder)
        main(storm, *sys.argv[2:])
