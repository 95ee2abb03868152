"""Variables that are set and never read, and are a slip of the pen away from one that is."""

import re
from collections.abc import Iterator

from flowrun.findings import Finding
from flowrun.program.expressions import spelled, variables
from flowrun.program.model import Program
from flowrun.program.nodes import Group, Set, Unsupported, expressions_of, logic_in

_SHORTEST_TO_MISSPELL = 4
_LONGEST_TO_MISSPELL = 40
# What tells the members of a family apart, as in $die1, $die_a and $dieB.
_INDEX = re.compile(r"(?:\d+|_[A-Za-z]|(?<=[a-z])[A-Z])$")


def never_read(program: Program) -> Iterator[Finding]:
    """One with no near name is no fault: it may be there for the odds, a walk or a module."""
    if not program.strictness.rules or program.strictness.scripted or program.every(Unsupported):
        return
    unread = {name for name in program.written - program.mentioned if "#" not in name}
    papers = (node for group in program.every(Group) if unread for node in logic_in(group.paper or ()))
    unread.difference_update(*(variables(*expressions_of(node)) for node in papers))
    read = sorted(program.read) if unread else []
    by_form = {form: name for name in read for form in _forms(name)}
    for node in program.every(Set) if unread else ():
        if node.variable in unread and node.expr:
            unread.remove(name := node.variable)
            near = (by_form[form] for form in _forms(name) if form in by_form)
            if meant := next((other for other in near if not _are_siblings(name, other)), None):
                message = f"{spelled(name)} is set, but never read. Did you mean {spelled(meant)}?"
                yield Finding("unread-variable", "warning", node.at, message)


def _forms(name: str) -> list[str]:
    """Two names have one of these in common if a letter is added, dropped, changed or moved."""
    plain = name.replace("_", "").casefold()
    cuts = range(len(plain)) if _SHORTEST_TO_MISSPELL < len(plain) <= _LONGEST_TO_MISSPELL else ()
    return [plain, *(plain[:at] + plain[at + 1 :] for at in cuts)]


def _are_siblings(one: str, other: str) -> bool:
    return _INDEX.sub("", one) == _INDEX.sub("", other)
