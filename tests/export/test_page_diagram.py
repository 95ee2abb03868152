import pytest
from support import flow_of


@pytest.mark.parametrize(("links", "drawn"), [(2, True), (12, False)])
def test_a_dense_web_gets_a_grid_in_place_of_the_flowchart(links, drawn):
    names = ["Start", *(f"P{number}" for number in range(13))]
    ring = names * 2
    twee = "\n".join(
        f":: {name}\nWhere?\n" + "\n".join(f"[[{to}]]" for to in ring[index + 1 : index + 1 + links])
        for index, name in enumerate(names)
    )
    assert (b'"picture":' in flow_of(twee).render("html")) == drawn
