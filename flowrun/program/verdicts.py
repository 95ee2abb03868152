"""Links that state a result, as "success" and "failure" do, and so leave the player nothing to decide."""

from flowrun.program.model import Program
from flowrun.program.nodes import If, Link, logic_in


def verdicts(program: Program) -> set[str]:
    """The ids of the links in each branching that has links in more than one of its arms."""
    found: set[str] = set()
    for node in program.every(If):
        arms = ([each.id for each in logic_in(arm.body) if isinstance(each, Link)] for arm in node.arms)
        links = list(filter(None, arms))
        found.update(*links if len(links) > 1 else ())
    return found
