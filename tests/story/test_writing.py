import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import flow_of

import flowrun
from flowrun import Flow, FlowError
from flowrun.story.model import Passage, Story

TRICKY = st.sampled_from([*"[]{}\\\"'<>& :|é中", "::", "</script>", "</style>", "<!--", "&amp;", "a", "b"])
NAMES = st.lists(TRICKY, min_size=1, max_size=6).map("".join)
TEXTS = st.lists(TRICKY | st.just("\n"), max_size=14).map(lambda pieces: "".join(pieces).strip())
TAGS = st.lists(NAMES.filter(lambda tag: " " not in tag), max_size=2).map(tuple)
POINTS = st.builds("{},{}".format, st.integers(-999, 999), st.integers(0, 999))


@st.composite
def stories(draw):
    names = draw(st.lists(NAMES, min_size=1, max_size=4, unique=True))
    story = Story(
        title=draw(NAMES.filter(lambda name: name == name.strip() and not name.startswith("::"))),
        ifid="3F0C2B1A-5D6E-4F70-8A91-B2C3D4E5F607",
        format="Harlowe",
        format_version="3.3.9",
        start=names[-1],
        tag_colors={"a": "red"},
        script=draw(TEXTS),
        stylesheet=draw(TEXTS),
    )
    for name in names:
        story.add(Passage(name, draw(TEXTS), draw(TAGS), {"position": draw(POINTS), "size": "100,200"}))
    return story


def essence(story):
    passages = [passage[:4] for passage in story.passages.values()]
    return story.title, story.details(), story.script, story.stylesheet, passages


@pytest.mark.parametrize(("format", "suffix"), [("archive", "html"), ("json", "json")])
@given(stories())
def test_twee_comes_back_the_same_through_another_container(format, suffix, story):
    with TemporaryDirectory() as folder:
        first, middle, last = (Path(folder, name) for name in ("first.twee", f"middle.{suffix}", "last.twee"))
        Flow(first, story).export(first)
        flowrun.load(first).export(middle, format)
        flowrun.load(middle).export(last)
        assert last.read_bytes() == first.read_bytes()
        assert essence(flowrun.load(last).story) == essence(story)


def test_what_twine_needs_is_supplied(write):
    flow = flow_of(':: Start\n[[A]] [[B]]\n:: A\n:: B\n:: Placed {"position":"5,500"}', format="")
    story = flowrun.load(write(flow.render("archive"), "out.html")).story
    assert re.fullmatch(r"[0-9A-F]{8}-[0-9A-F]{4}-4[0-9A-F]{3}-[89AB][0-9A-F]{3}-[0-9A-F]{12}", story.ifid)
    assert (story.start, story.format) == ("Start", "SugarCube")
    (x, y), (ax, ay), (bx, by), placed = (
        map(int, each.metadata["position"].split(",")) for each in story.passages.values()
    )
    assert list(placed) == [5, 500]
    assert 600 < y < ay == by
    assert x == ax < bx - 100


def test_the_macro_script_is_added_once_and_is_not_the_storys_own(write):
    once = flowrun.load(write(flowrun.load("srd-death-saves").render("twee")))
    assert once.render("twee").count(b"/* end of flowrun macros */") == 1
    assert once.check().verdict == "clean"


def test_a_story_that_would_lose_a_passage_is_not_written():
    with pytest.raises(FlowError, match="also the name"):
        flow_of(":: Start\none\n:: Start\ntwo").render("twee")
