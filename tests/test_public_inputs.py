"""Extra cases from the folder of public stories and reference tables, when it is beside the checkout."""

import json
import re
import shlex
import warnings
from random import Random
from xml.etree import ElementTree

import pytest
from pdfs import Printed
from support import SHARED, flow_of, needs_shared, run, wander

import flowrun
from flowrun.export import FORMATS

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


def tags_of(name):
    return lambda story: len(story.passages[name].tags)


def given(key):
    return lambda story: any(key in passage.metadata for passage in story.passages.values())


# What expected.tsv says in words. flowrun keeps a script or a stylesheet as one text, and no creator's name.
FIXTURES = {
    "twee/example.twee": (lambda story: (story.title, "StoryAuthor" in story.passages), ("twineExample", True)),
    "twee/multipletags.twee": (tags_of("Start"), 2),
    "twee/notes.twee": (lambda story: story.title, "twineExample"),
    "twee/scriptPassage.twee": (lambda story: ("UserScript" in story.passages, bool(story.script_at)), (False, True)),
    "twee/singletag.twee": (tags_of("Start"), 1),
    "twee/stylePassage.twee": (lambda story: "UserStylesheet" in story.passages, False),
    "twee/test.twee": (lambda story: bool(story.title), True),
    "html/Example1.html": (lambda story: bool(story.script_at), True),
    "html/Tags.html": (tags_of("Untitled Passage"), 2),
    "html/lyingTagColors.html": (lambda story: story.tag_colors, {}),
    "html/missingCreator.html": (lambda story: bool(story.passages), True),
    "html/missingCreatorVersion.html": (lambda story: bool(story.passages), True),
    "html/missingFormat.html": (lambda story: story.format, ""),
    "html/missingFormatVersion.html": (lambda story: story.format_version, ""),
    "html/missingPassageTags.html": (lambda story: {passage.tags for passage in story.passages.values()}, {()}),
    "html/missingPosition.html": (given("position"), False),
    "html/missingScript.html": (lambda story: story.script, ""),
    "html/missingSize.html": (given("size"), False),
    "html/missingStartnode.html": (lambda story: story.start, ""),
    "html/missingStyle.html": (lambda story: story.stylesheet, ""),
    "html/missingZoom.html": (lambda story: story.zoom, 1),
    "html/tagColors.html": (lambda story: story.tag_colors["a"], "red"),
    "html/twineExample.html": (lambda story: (story.title, len(story.passages)), ("twineExample", 5)),
    "html/unescaping.html": (lambda story: story.passages['"Test"'].text, "Success"),
}


@pytest.mark.parametrize("row", rows(TWINE / "fixtures/expected.tsv"), ids=lambda row: row[0])
def test_fixtures_load_and_check(row):
    name, expectation = row
    result = run("check", TWINE / "fixtures" / name, "--json")
    if result.returncode == 2:
        assert ("No passages" in result.stderr, expectation) == (True, "")
        return
    assert len(json.loads(result.stdout)["flows"]) == (2 if expectation == "2 stories" else 1)
    if expectation not in ("", "2 stories"):
        fact, expected = FIXTURES[name]
        assert fact(flowrun.load(TWINE / "fixtures" / name).story) == expected


def plain_words(flow):
    """From the source of the passages that hold nothing but words and links."""
    texts = (re.sub(r"\[\[.*?\]\]", " ", each.text) for each in flow.story.passages.values() if not each.tags)
    names = (each.name for each in flow.story.passages.values() if not each.tags)
    prose = (text for name, text in zip(names, texts, strict=True) if not name.startswith(("Story", "Passage")))
    return {
        word for text in prose if not re.search(r"[^\w\s.,!?;'’\"“”-]|--|_", text) for word in re.findall(r"\w+", text)
    }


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
    for layout, pdf in pdfs.items():
        assert (pdf.smallest_type >= (7 if layout == "map" else 9), pdf.stays_within_margins) == (True, True), layout
        words = {word for word in plain_words(flow) if word.isascii() or not missing_fonts}
        assert layout == "map" or [word for word in words if word not in pdf] == []
