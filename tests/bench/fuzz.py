"""Fuzzes one parser:  python tests/bench/fuzz.py PARSER [MINUTES] [SEED]

An input is written sound, by a grammar or by playing a flow, and then damaged in up to three places. Twee, markup and
dice are scraps alone. Whatever is read is then put to use.

A fault is any exception but flowrun's own, a refusal that names no line, an input that takes ten seconds, or a scrap
that takes over nine times as long when it is repeated four times as often.
"""

import gc
import json
import os
import re
import shutil
import signal
import sys
import traceback
import warnings
from contextlib import chdir, suppress
from functools import cache, partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import monotonic, process_time

from fuzz_inputs import JSON_VALUES, RULES, SCRAPS, WALKED

from flowrun import Flow, FlowError, load
from flowrun.engine.record import read_record, write_record
from flowrun.program.dice import parse_dice, weights
from flowrun.saves.character import Character
from flowrun.saves.format import read_save, save_text
from flowrun.saves.format1 import edition_in_format_1, upgraded
from flowrun.site.figures import rivals, survey
from flowrun.site.settings import settings_for
from flowrun.story.archive import read_html
from flowrun.story.loader import READERS
from flowrun.story.twine_json import read_json
from flowrun.terminal.saves import save_of
from flowrun.theme.reading import load_theme
from flowrun.theme.typefaces import STANDARD

sys.path.append(str(Path(__file__).parent.parent))
from support import flow_of, wander

FORMATS = "SugarCube", "Harlowe", "Chapbook", "Snowman"
CHARTS = {"mermaid": ".mmd", "states": ".mmd", "markdown": ".md"} | {
    name: f".{name}" for name in ("dot", "drawio", "canvas", "graphml")
}
FILES = {
    "walked.twee": WALKED,
    "edited.twee": WALKED.replace("$hp + 1", "$hp").replace("Pack", "Stow"),
    "other.twee": ":: Start\n[[Dead]]\n:: Dead [end outcome-dead]",
    "theme.toml": 'base = "ink"',
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9z"/></svg>',
}
LONGEST_SECONDS = 10
flow_named = cache(lambda name: load(f"{name}.twee"))


class Fault(BaseException):
    """Not an Exception, so that nothing under test can catch it."""


def written(rule, random, depth=0):
    """Deep down, a rule takes its first alternative and a list is empty, so that it ends."""

    def filled(slot):
        count = (random.randint(1, 6) if depth < 3 else random.randrange(2 if depth < 8 else 1)) if slot[2] else 1
        return "".join(written(slot[1], random, depth + 1) for _ in range(count))

    return re.sub(r"«(\w+)(\*?)»", filled, random.choice(RULES[rule]) if depth < 12 else RULES[rule][0])


def played(random):
    character = Character(flow_named("walked").walk(random.choice([{}, {"hp": 2}]), seed=random.randrange(99)))
    for _ in range(random.choice([1, 1, 2])):
        character.restart()
        list(wander(character.walk, random, random.randrange(12)))
    return character


def written_walk(random):
    """In today's format, or in that of 0.1.0, which was also its format for saves."""
    heading, *lines = write_record(played(random).walk).split("\n")
    if random.random() < 0.5:
        edition = random.choice([edition_in_format_1(flow_named("walked").program), "0"])
        heading, lines = f"flowrun walk 1\nedition {edition}", [each for each in lines if random.random() < 0.9]
    return "\n".join([heading, *random.choice([[], [], ["from Fight"], ["from Camp"]]), *lines])


def written_save(random):
    """Up to three of its values are then changed, or removed."""
    character = played(random)
    if random.random() < 0.3:
        character = Character.restored(flow_named("edited").walk(), [*character.earlier, character.saved()])
        list(wander(character.walk, random, 2))
    save = json.loads(save_text(save_of(flow_named("walked"), "Mira", [*character.earlier, character.saved()])))
    for _ in range(random.randrange(4)):
        holder, key = random.choice(list(places_in(save)))
        holder[key] = json.loads(json.dumps(random.choice(JSON_VALUES)))
        if random.random() < 0.2:
            del holder[key]
    return json.dumps(save)


def places_in(data):
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from places_in(data[key])


def an_input(target, random):
    scraps = SCRAPS[target]
    if target in ("twee", "markup", "dice"):
        text = "".join(random.choices(scraps, k=random.randint(2, 16)))
    else:
        text = {"walk": written_walk, "save": written_save}.get(target, partial(written, target))(random)
    for _ in range(random.choice([0, 0, 0, 1, 1, 3])):
        start, other = random.randint(0, len(text)), random.randint(0, len(text))
        character = chr(random.randrange(1, random.choice([0x80, 0x3000, 0xD800])))
        scrap = random.choice([*random.choices(scraps, k=3), "", character, text[other : other + 20]])
        text = text[:start] + scrap + text[start + random.choice([0, 0, 1, 4]) :]
    return text


def uses_of(flow):
    """Everything that a user could do next with a flow."""
    return [
        lambda: flow.check(max_steps=300),
        lambda: [walk.text + walk.status for walk in wander(flow.walk(seed=1), Random(1), 6)],
        lambda: flow.odds(max_steps=300),
        *(partial(flow.render, format) for format in ("html", "dot", "twee", "json", "archive")),
    ]


def is_understood(flow):
    return not any(finding.code in ("syntax", "unsupported") for finding in flow.program.findings)


def read_chart(suffix, text):
    flows = [Flow(Path("chart"), story) for story in READERS[suffix](text, "chart")]
    return [use for flow in flows if is_understood(flow) for use in uses_of(flow)]


def read_twee(text):
    for read in read_html, read_json:
        with suppress(FlowError):
            read(text, "file")
    return uses_of_bodies({"": text})


def read_expression(text):
    lists = '<<set $a to 2>><<set $l to [1, "a"]>><<set $r to {k: 1}>>'
    return uses_of_bodies(
        {
            "SugarCube": lists + (f"<<set {text}>>" if re.search(r" to |\+=", text) else f"<<= {text}>>"),
            "Harlowe": "(set: $a to 2, $l to (a: 1))" + (f"(set: {text})" if " to " in text else f"(print: {text})"),
            "Chapbook": f"a: 2\nb: {text.replace('$', '')}\n--\n{{b}}",
        }
    )


def uses_of_bodies(bodies):
    """Markup that is not understood is only a finding, so its flow is used too. It does not count as read."""
    flows = [flow_of(f":: Start\n{body}\n:: A [end]\n[[Start]]", format) for format, body in bodies.items()]
    uses = [use for flow in flows for use in uses_of(flow)]
    return uses if [flow for flow in flows if is_understood(flow)] else Unread(uses)


class Unread(list):
    pass


def read_dice(text):
    def roll():
        assert (len(weights(dice)), dice.roll(Random()) in dice.results) == (len(dice.results), True)

    dice = parse_dice(text)
    return [roll]


def resume(flow, walks):
    """Whatever is saved from there must be readable again."""
    character = Character.restored(flow.walk(seed=1), walks)
    for _ in [None, *wander(character.walk, Random(1), 4)]:
        text = save_text(save_of(flow, character.status + character.walk.text, [character.saved()]))
        try:
            read_save(text, "file")
        except FlowError:
            raise Fault("a save that cannot be read again") from None
    for _ in range(8):
        character.undo()


def read_walk(text):
    def resume_as_a_save():
        flow = flow_named("walked").as_recorded(record)
        resume(flow, upgraded(record, flow.program, []))

    record = read_record(text, "file")
    return [lambda: flow_named("walked").replay(record), *[resume_as_a_save] * (record.version == 1)]


def read_a_save(text):
    def resume_in(name):
        resume(flow_named(name).varied(save["modules"], save["start"]), save["walks"])

    save = read_save(text, "file")
    return [partial(resume_in, name) for name in ("walked", "edited")]


def read_theme(text):
    """Paper is slow, so only one theme in ten is printed."""
    Path("fuzzed.toml").write_text(text, encoding="utf-8")
    render = partial(flow_named("walked").render, theme=load_theme("fuzzed.toml"))
    layout = ("chart", "cards", "book", "map")[len(text) // 10 % 4]
    return [partial(render, "html"), *[partial(render, "pdf", layout)] * (len(text) % 10 == 0)]


def read_site(text):
    Path("site.toml").write_text(text, encoding="utf-8")
    flows = {name: flow_named(name) for name in ("walked", "other")}
    _, charts, comparison = settings_for(flows["walked"], list(flows.values()))
    cases = comparison.cases if comparison else []
    return [
        lambda: survey(flows["walked"], {}, charts.get("walked")),
        *(partial(rivals, case, comparison.counts, flows) for case in cases),
    ]


# Each reads a text, and returns what can be done with it.
TARGETS = {
    **{name: partial(read_chart, suffix) for name, suffix in CHARTS.items()},
    "twee": read_twee,
    "markup": lambda text: uses_of_bodies(dict.fromkeys(FORMATS, text)),
    "expression": read_expression,
    "dice": read_dice,
    "walk": read_walk,
    "save": read_a_save,
    "theme": read_theme,
    "site": read_site,
}


def attempt(target, text):
    """Whether the text was read."""
    try:
        uses = TARGETS[target](text)
    except FlowError as error:
        if target != "dice" and not (error.at and 1 <= error.at.line <= len(text.splitlines()) + 3):
            raise Fault(f"a refusal with no line: {error.message[:20]}") from None
        return False
    for use in uses:
        with suppress(FlowError):
            use()
    return bool(uses) and not isinstance(uses, Unread)


def check_growth(target, text, random):
    """The best of three, since a shared machine makes any one time too long."""

    def seconds(count):
        started = process_time()
        with suppress(FlowError):
            TARGETS[target](text[:start] + scrap * count + text[start:])
        return process_time() - started

    start = random.randint(0, len(text))
    scrap = random.choice(["".join(random.choices(SCRAPS[target], k=random.randint(1, 2))), text[start : start + 12]])
    if all((small := seconds(1000)) > 0.004 and seconds(4000) > 9 * small for _ in range(3)):
        raise Fault(f"superlinear: {scrap!r} repeated at {start}")


def too_slow(*_):
    raise Fault(f"over {LONGEST_SECONDS} seconds")


def fuzz(target, minutes, random):
    faults, tried, read, end = {}, 0, 0, monotonic() + 60 * minutes
    signal.signal(signal.SIGPROF, too_slow)
    warnings.simplefilter("ignore", UserWarning)
    gc.disable()
    while monotonic() < end:
        tried, text = tried + 1, an_input(target, random)
        signal.setitimer(signal.ITIMER_PROF, LONGEST_SECONDS)
        try:
            read += attempt(target, text)
            if tried % 20 == 0:
                check_growth(target, text, random)
        except (Exception, Fault) as error:
            ours = [
                each for each in traceback.extract_tb(error.__traceback__) if "flowrun" in Path(each.filename).parts
            ]
            name = str(error) if isinstance(error, Fault) else type(error).__name__
            name += "".join(f" at {each.filename}:{each.lineno}" for each in ours[-1:])
            if len(text) < faults.get(name, len(text) + 1) / 2 or name not in faults:
                faults[name] = len(text)
                print(f"{name}: {text!r}", flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if tried % 200 == 0:
            gc.collect()
    spent = f"{minutes:g} minutes ({process_time():.0f} s on the processor)"
    print(f"{target}: {tried:,} inputs in {spent}, {read / tried:.0%} read, {len(faults)} faults")
    return bool(faults)


def main(target, minutes=10, seed=None):
    print(f"Seed {(seed := seed or os.urandom(4).hex())}", flush=True)
    with TemporaryDirectory() as folder, chdir(folder):
        for name, text in FILES.items():
            Path(name).write_text(text, encoding="utf-8")
        shutil.copyfile(STANDARD.text.face().path, "font.ttf")
        return fuzz(target, float(minutes), Random(seed))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
