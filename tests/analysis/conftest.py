import pytest

from flowrun.analysis.explorer import search
from flowrun.analysis.odds import floating, reckoning


@pytest.fixture(params=["singly", "in bulk"])
def stepping(request, monkeypatch):
    """Small flows, searched as small flows are, or from their first step as large ones are."""
    if request.param == "in bulk":
        monkeypatch.setattr(search, "_STEPS_BEFORE_PACKING", -1)
        monkeypatch.setattr(search, "_STEPS_FOR_A_PLACE", 0)
        monkeypatch.setattr(floating, "_MOVES_WORTH_A_CALL", 0)
        monkeypatch.setattr(reckoning, "_FEW_MOVES", -1)
        monkeypatch.setattr(reckoning, "_FEW_THIN_MOVES", -1)
        monkeypatch.setattr(reckoning, "_FEW_MOVES_TO_COUNT_VISITS", -1)
