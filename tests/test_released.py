"""Files as version 0.1.0 wrote them."""

import pytest
from support import ROOT

import flowrun
from flowrun.story.script import macro_script


@pytest.mark.parametrize("name", ["starter", "exported"])
def test_a_flow_with_the_old_script_inside_checks_clean_and_is_exported_with_the_new(name):
    flow = flowrun.load(ROOT / f"tests/released/{name}.twee")
    assert "function readDice(text)" in flow.story.script
    assert flow.check().verdict == "clean"
    flow.export("again.twee")
    assert flowrun.load("again.twee").story.script == macro_script()
