"""Small, model-written stories, each with what its real story format showed in Chromium at every click."""

import json
from pathlib import Path

import pytest
from recordings import differences, follow, is_marked
from support import flow_of

PROBES = list(map(json.loads, Path(__file__).with_name("probes.jsonl").read_text(encoding="utf-8").splitlines()))
# These hold something that flowrun does not run, and must say so.
NOT_RUN = {
    "harlowe-history-redirect",
    "harlowe-two-flags-and-test-2",
    "sugarcube-do-redo",
    "sugarcube-if-assigns",
    "sugarcube-widget-textbox",
}
# A browser counts the options of a list as text.
WITH_LISTS = {"chapbook-fields", "harlowe-dropdown", "sugarcube-listbox", "sugarcube-listbox-from"}


def named(names):
    return pytest.mark.parametrize(
        "probe", [each for each in PROBES if names(each["name"])], ids=lambda each: each["name"]
    )


@named(lambda name: name not in NOT_RUN)
def test_play_and_check_agree_with_the_real_format(probe):
    flow, followed = flow_of(probe["twee"]), 0
    for walk, step in follow(flow, probe["steps"]):
        found, followed = differences(walk, step), followed + 1
        assert {what: pair for what, pair in found.items() if what != "text" or probe["name"] not in WITH_LISTS} == {}
    assert followed == len(probe["steps"])
    findings = flow.check(max_steps=200).findings
    errors = [each for each in findings if each.severity == "error" and each.code != "unreachable"]
    assert bool(errors) == any(step["errors"] or step["broken"] for step in probe["steps"])
    assert "unsupported" not in [each.code for each in findings]


@named(NOT_RUN.__contains__)
def test_what_differs_is_marked(probe):
    flow = flow_of(probe["twee"])
    assert any(is_marked(walk) for walk, _ in follow(flow, probe["steps"]))
    assert not flow.check().complete
