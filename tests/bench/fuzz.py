"""Fuzzes one parser with Hypothesis:  python tests/bench/fuzz.py PARSER [MINUTES]

PARSER is twee, markup, expression, dice, walk, mermaid, states, markdown, dot, drawio, canvas or graphml.

A fault is any exception but flowrun's own, or an input that takes much more than four times as long when it is
repeated four times as often.
"""

import contextlib
import gc
import sys
import traceback
from pathlib import Path
from random import Random
from time import monotonic, process_time

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from flowrun import Flow, FlowError
from flowrun.engine.record import read_record
from flowrun.program.dice import parse_dice, weights
from flowrun.story.archive import read_html
from flowrun.story.loader import READERS
from flowrun.story.twine_json import read_json

sys.path.append(str(Path(__file__).parent.parent))
from charts import edge, shape
from support import flow_of, wander

FORMATS = "SugarCube", "Harlowe", "Chapbook", "Snowman"
CODE = (
    '$a¦$b¦_t¦$¦0¦1¦-1¦7¦9007199254740992¦1.5¦²¦true¦"a"¦\'Start\'¦"\\¦"¦\'¦"\\ud800"¦(¦)¦,¦+¦-¦*¦/¦%¦ is ¦ not ¦ and ¦ or ¦ lt ¦>¦==¦'
    " to ¦ into ¦=¦+=¦++¦?¦:¦def ¦ it ¦'s ¦.¦[¦]¦;¦/*¦Math.floor(¦Math.min(¦Math.clamp(¦random(¦either(¦previous()¦(either:¦(floor:¦(a:"
).split("¦")
MARKUP = (
    "[[¦]]¦[¦]¦][¦->¦<-¦|¦Start¦A¦[[A]]¦[[Start]]¦[img[¦<<¦>>¦<</¦<<if $a>>¦<<if ¦<<else>>¦<<elseif ¦<</if>>¦<<set $a to ¦<<set $a to 1>>¦"
    '<<oneof>>¦<<when ¦<<when true>>¦<</oneof>>¦<<switch $a>>¦<<case ¦<</switch>>¦<<link ¦<<link "x">>¦<</link>>¦<<usual>>¦<</usual>>¦<<goto ¦'
    '<<goto "A">>¦<<include ¦<<include "A">>¦<<= ¦<<ask "$a" 1 3 "A">>¦<<ask "$a" ¦<<roll "$b" "1d4" "B">>¦<<pick "$a" "P" ¦<<textbox ¦<<back¦'
    '<<for ¦<</for>>¦<<silently>>¦<<script>>¦<<widget "w">>¦<<w ¦<<unset ¦<<assert ¦(set: $a to ¦(if: ¦(if: $a)[¦(else:)[¦(else-if: ¦(link: "x")[¦'
    '(go-to: "A")¦(display: "A")¦(print: ¦(click: ?h)[¦(link-goto: ¦(color: red)¦|h>[¦]<h|¦|h)[¦[==¦`¦{¦}¦{{{¦"""¦<!--¦-->¦*/¦<%¦%>¦<a ¦<b>¦</b>¦'
    '<td>¦<li>¦data-passage="A">¦<script>¦</script>¦&amp;¦&#0;¦\n¦\n--\n¦a: ¦\n[if ¦]\n¦\n[else]\n¦{embed passage: ¦{link to: ¦\n|¦|\n¦\n* ¦\n!¦\\¦@@¦ ¦http://x'
).split("¦")
TOKENS = {
    "twee": (
        '\n:: ¦::¦Start¦StoryData¦StoryTitle¦StoryInit¦ ¦\n¦\\¦[¦]¦{¦}¦end¦script¦"¦"start":¦"position":¦"1,2"¦"zoom":¦"format":¦"tags":¦null¦1e999¦,¦[[Start]]¦'
        '{"passages":[¦{"name":"Start","text":""¦"metadata":¦"\\ud800"¦<tw-storydata ¦<tw-passagedata ¦name="Start" ¦pid=1 ¦>¦</tw-passagedata>¦</tw-storydata>'
    ).split("¦"),
    "markup": MARKUP * 2 + CODE,
    "expression": CODE,
    "dice": [*"0129d%kKhl+- −", "100", "1000", "999999999", "2d6", "kh", "٣"],
    "walk": 'choose ¦answer ¦roll ¦draw ¦at ¦expect ¦fault ¦set ¦with ¦from ¦\n¦\n¦a¦b¦ = ¦=¦2¦-9¦"¦"\\ud800"¦\\¦A¦Start¦ -> ¦#¦true¦ '.split(
        "¦"
    ),
}
MERMAID = '\n¦\n¦ ¦A¦B¦Yes¦ --> ¦A --> B\n¦-->¦--¦-¦.¦;¦:¦"¦`¦*¦_¦#35;¦<br>¦<b¦%%¦%%{¦{¦}¦\nend\n¦:::¦class '.split("¦")
# Each chart's suffix, what its tokens stand in, and those tokens.
CHARTS = {
    "mermaid": (
        ".mmd",
        "flowchart\n¦",
        MERMAID + '[¦]¦(¦)¦[/¦|¦ & ¦==¦-.¦.->¦<-->¦~~~¦[" "]¦\nsubgraph ¦@{¦shape: ¦label: ¦e@'.split("¦"),
    ),
    "states": (
        ".mmd",
        "stateDiagram\n¦",
        [*MERMAID, *"[*]¦\nstate ¦\nstate A {\n¦ as ¦<<choice>>¦\nnote left of A¦\nend note".split("¦")],
    ),
    "markdown": (
        ".md",
        "¦",
        "```mermaid\ngraph\n¦```dot\ndigraph{¦\n```\n¦~~~¦---\n¦# ¦> ¦- ¦[¦*¦\n¦ ¦A-->B¦a->b¦}¦title: ".split("¦"),
    ),
    "dot": (
        ".dot",
        "digraph {¦}",
        'a ¦b ¦a->b ¦->¦--¦{¦}¦[¦]¦[label=¦=¦"¦"\\N"¦<¦>¦<b>¦\\¦;¦,¦:¦+¦\n¦#¦//¦/*¦subgraph ¦cluster¦node ¦[shape=record]¦[shape=point]¦[style=invis]¦[dir=back]¦digraph'.split(
            "¦"
        ),
    ),
    "drawio": (
        ".drawio",
        '<mxGraphModel><root><mxCell id="1"/>¦</root></mxGraphModel>',
        [
            *(
                shape(id, label, 40 * n, 70 * n, style, parent)
                for n, (id, label) in enumerate([("a", "A"), ("b", ""), ("c", "Yes")])
                for style in ("", "note", "swimlane;childLayout=stackLayout", "text")
                for parent in "1ae"
            ),
            *(
                edge(source, target, style=style, id=id)
                for source, target in ["ab", "bc", "ce", "fa", ("a", (50, 80)), ((0, 0), (45, 60))]
                for style, id in [("", "e"), ("edgeStyle=x;endArrow=none;exitX=nan;exitY=1", "f")]
            ),
            shape("t", "No", 60, 60, "text"),
            shape("g", "", -9, -9, size=(500, 500)),
            "<",
            "&x;",
        ],
    ),
    "canvas": (
        ".canvas",
        '{"edges":[{"fromNode":"a","toNode":"b"},{"fromNode":"b","toNode":"g"}],"nodes":[{"id":"a","text":"¦"}]}',
        [
            *'"},{"id":"b","text":"¦"},{"id":"g","type":"group","x":-1,"y":-1,"width":9,"height":9,"label":"¦","x":1e999,"file":"¦","text":[],"y":"'.split(
                "¦"
            ),
            *"\\n¦\\ud800¦[[¦]]¦[¦](¦|¦*¦_¦`¦# ¦- ¦1. ¦> ¦<¦<b ¦&¦Yes¦a¦ ¦?¦\\\\".split("¦"),
        ],
    ),
    "graphml": (
        ".graphml",
        "<graphml><graph>¦</graph></graphml>",
        [
            *(
                f'<node id="{id}">{inside}</node>'
                for id in "ab"
                for inside in (
                    "",
                    "<graph/>",
                    '<graph><node id="a"/></graph>',
                    '<data key="text">[[a]]//</data>',
                    "<data><NodeLabel/></data>",
                )
            ),
            *(f'<edge source="{source}" target="{target}"/>' for source, target in ("ab", "ba", "aa", "ac")),
            '<data key="start">a</data>',
            "<node/>",
            "</graph><graph>",
        ],
    ),
}
TOKENS |= {name: tokens for name, (*_, tokens) in CHARTS.items()}
WALKED = flow_of(':: Start\n<<ask "$a" 1 3 "A">><<set $b to random(2)>>[[A]]\n:: A\n[[Start]]')


def use(flow):
    """Everything that a user could do next with what was parsed."""
    for action in (
        lambda: flow.check(max_steps=300),
        lambda: [walk.text + walk.status for walk in wander(flow.walk(seed=1), Random(1), 6)],
        lambda: flow.odds(max_steps=300),
        *(lambda format=format: flow.render(format) for format in ("html", "dot", "twee", "json", "archive")),
    ):
        with contextlib.suppress(FlowError):
            action()


def flows(target, text):
    if target in CHARTS:
        suffix, frame, _ = CHARTS[target]
        return [Flow(Path("chart"), story) for story in READERS[suffix](frame.replace("¦", text), "chart")]
    if target == "twee":
        for read in read_html, read_json:
            with contextlib.suppress(FlowError):
                read(text, "file")
        return [flow_of(f":: Start\n{text}", "")]
    forms = {
        "SugarCube": f"<<set $a to 2>><<= {text}>><<set {text}>>",
        "Harlowe": f"(if: {text})[x](set: {text})",
        "Chapbook": f"a: {text}\n--",
    }
    bodies = forms if target == "expression" else dict.fromkeys(FORMATS, text)
    return [flow_of(f":: Start\n{body}\n:: A [end]\n[[Start]]", format) for format, body in bodies.items()]


def attempt(target, text, thoroughly):
    with contextlib.suppress(FlowError):
        if target == "dice":
            dice = parse_dice(text)
            assert (len(weights(dice)), dice.roll(Random()) in dice.results) == (len(dice.results), True)
        elif target == "walk":
            WALKED.replay(read_record(f"flowrun walk 1\n{text}", "file"))
        else:
            for flow in flows(target, text):
                use(flow) if thoroughly else flow.program


def seconds_for(target, text):
    started = process_time()
    attempt(target, text, thoroughly=False)
    return process_time() - started


def main(target, minutes=10):
    faults, tried, end = {}, 0, monotonic() + 60 * float(minutes)
    pieces = st.lists(st.sampled_from(TOKENS[target]) | st.characters(codec="utf-8"), max_size=1).map("".join)
    tokens = st.one_of(*[st.sampled_from(TOKENS[target])] * 2, pieces)

    @settings(
        max_examples=200, deadline=None, database=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(st.lists(st.sampled_from(TOKENS[target]), min_size=2, max_size=16), tokens)
    def fuzz(parts, extra):
        nonlocal tried
        tried += 1
        text, lead, unit = extra.join(parts[:2]) + "".join(parts[2:]), parts[0], "".join(parts[1 : 2 + len(parts) % 2])
        try:
            attempt(target, text, thoroughly=True)
            small = seconds_for(target, lead + unit * 1000) if tried % 5 == 0 else 0
            if small > 0.004 and seconds_for(target, lead + unit * 4000) > 9 * small:
                faults.setdefault(f"superlinear: {lead!r} then {unit!r} repeated", "")
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            faults.setdefault(f"{type(error).__name__} at {place.filename}:{place.lineno}", text)

    gc.disable()
    while monotonic() < end:
        fuzz()
        gc.collect()
    print(f"{target}: {tried:,} inputs in {minutes} minutes, {len(faults)} faults")
    for fault, text in faults.items():
        print(f"  {fault} {text!r}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
