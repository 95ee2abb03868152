import pytest
from support import flow_of

from flowrun.sheet.groups import mood_of


@pytest.mark.parametrize(
    ("name", "mood"),
    [
        ("Dead", "bad"),
        ("The party is dead", "bad"),
        ("Your character has died", "bad"),
        ("The heroes win!", "good"),
        ("You are safe", "good"),
        ("The dragon is dead", "plain"),
        ("The party is not dead", "plain"),
    ],
)
def test_an_ending_is_good_or_bad_by_what_becomes_of_the_players(name, mood):
    assert mood_of(flow_of(f":: Start\n[[{name}]]\n:: {name} [end]").program, name) == mood
