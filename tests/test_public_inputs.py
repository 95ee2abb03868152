"""Extra cases from the folder of public stories and reference tables, when it is beside the checkout."""

import json
import shlex
import warnings
from random import Random
from xml.etree import ElementTree

import pytest
from pdfs import Printed
from support import SHARED, flow_of, needs_shared, run, wander

import flowrun
from flowrun.export import FORMATS
from flowrun.sheet.writing import copy_of

pytestmark = needs_shared
TWINE = SHARED / "twine"
# Where flowrun departs from a runtime on purpose. docs/twine.md gives the reasons.
DEPARTURES = {
    "harlowe": ["[[->b]]", "[[a [x] z->b]]"],
    "sugarcube": ["[[a|and/or]]", "[[a|Why?]]"],
    "chapbook": ["[[a->//b//]]"],
}


def rows(path, skip=1):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[skip:]] if path.exists() else []


def test_forge_has_the_published_graph():
    expected = {name: targets for name, *targets in rows(SHARED / "rules/forge-graph.tsv")}
    graph = ElementTree.fromstring(flowrun.load("forge-dying").render("graphml"))
    exported = {node.get("id"): [] for node in graph.iterfind(".//{*}node")}
    for edge in graph.iterfind(".//{*}edge"):
        exported[edge.get("source")].append(edge.get("target"))
    assert exported == expected


@pytest.mark.parametrize("row", rows(SHARED / "rules/expected-odds.tsv"))
def test_worked_odds(row):
    name, arguments, outcomes = row
    result = json.loads(run("odds", name, *shlex.split(arguments), "--json").stdout)
    assert result["rows"][0]["outcomes"] == dict(pair.split("=") for pair in outcomes.split())


@pytest.mark.parametrize("path", sorted(TWINE.glob("cases/*.json")), ids=lambda path: path.name)
def test_cases(path):
    expected = json.loads(path.read_text(encoding="utf-8"))["expected"]
    (source,) = set(path.parent.glob(path.name.replace("expected.json", "*"))) - {path}
    flow = flowrun.load(source)
    assert (list(flow.graph), [list(edge) for edge in flow.graph.edges()]) == (expected["passages"], expected["edges"])
    broken = [finding.at.passage for finding in flow.check().findings if finding.code == "broken-link"]
    assert broken == [name for name, _ in expected.get("broken", [])]
    assert all(flow.story.passages[name].text == text for name, text in expected.get("text", {}).items())


@pytest.mark.parametrize("row", rows(TWINE / "link-probes.tsv", 0), ids=lambda row: f"{row[0][:5]} {row[1]}")
def test_link_probes(row):
    format, text, seen = row[0].partition("-")[0], json.loads(row[1]), row[2]
    linked = "=>" in seen and "URL" not in seen and "https" not in seen
    target = json.loads(seen.partition(" => ")[2].removesuffix(" BROKEN")) if linked else None
    walk = flow_of(f":: Start\n{text}\n:: b\nAT1.", format).walk()
    if "(link:" in text:
        walk.answer(1)
    targets = [walk.passage] if "(link:" in text else [choice.target for choice in walk.prompt.choices]
    if format == "snowman" and (not linked or "\n" in text or "[[[" in text or "//" in text):
        return  # Snowman 2.1.1 rejects even a hyphen. flowrun follows its current source.
    assert (targets == [target] * linked) == (text not in DEPARTURES.get(format, ()))
    assert ("AT1." in seen) <= ("AT1." in walk.text)


@pytest.mark.parametrize("row", rows(TWINE / "fixtures/expected.tsv"), ids=lambda row: row[0])
def test_fixtures_load_and_check(row):
    result = run("check", TWINE / "fixtures" / row[0], "--json")
    if result.returncode == 2:
        assert "No passages" in result.stderr
    else:
        assert len(json.loads(result.stdout)["flows"]) == (2 if row[0].startswith("archive") else 1)


@pytest.mark.parametrize("row", rows(TWINE / "stories/manifest.tsv"), ids=lambda row: row[0])
def test_stories_load_play_and_export(row):
    flows = flowrun.load_all(TWINE / "stories" / row[0])
    assert sum(len(flow.story.passages) for flow in flows) == int(row[-1])
    for flow in (flow for flow in flows if flow.program.start in flow.story.passages):
        assert flow.check().passages
        for seed in range(20):
            assert all(walk.passage in flow.story.passages for walk in wander(flow.walk(seed=seed), Random(seed), 100))
    flow = flows[0]
    with warnings.catch_warnings(record=True) as missing_fonts:
        warnings.simplefilter("always")
        assert all(flow.render(format, layout) for format in FORMATS for layout in ("chart", "map") if format != "pdf")
        pdfs = {layout: Printed(flow.render("pdf", layout)) for layout in ("chart", "cards", "book", "map")}
    sections = copy_of(flow.program, quietly=True).sections.values()
    spans = [
        span.text for each in sections for block in each.text for line in block.lines for cell in line for span in cell
    ]
    for layout, pdf in pdfs.items():
        assert (pdf.smallest_type >= (7 if layout == "map" else 9), pdf.stays_within_margins) == (True, True), layout
        words = {word for span in spans for word in span.split() if word.isascii() or not missing_fonts}
        assert layout == "map" or [word for word in words if word not in pdf and word.isalnum()] == []
