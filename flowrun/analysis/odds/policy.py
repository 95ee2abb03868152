"""Which choices the odds follow: those named by --choose, or else the usual one, or else any."""

from collections.abc import Mapping

from flowrun.engine.state import Choice, Menu
from flowrun.errors import FlowError, suggestion
from flowrun.program.exits import exits_of
from flowrun.program.model import Program
from flowrun.text import listed, quoted


class Policy:
    def __init__(self, program: Program, choose: Mapping[str, str]) -> None:
        self._widgets = program.widgets
        self._wanted: dict[str, set[str | None]] = {}
        self._unconfirmed: dict[str, str] = {}
        for name, wanted in choose.items():
            if name not in program.story.passages:
                raise FlowError(f'There is no passage "{name}" to choose at.{suggestion(name, program.places)}')
            ways = [
                way
                for way in exits_of(tuple(program.with_includes(program.framed(program.body(name)))))
                if way.kind == "link"
            ]
            labelled = {way.target for way in ways if way.label == wanted and name in program.plain}
            self._wanted[name] = {wanted, *labelled}
            if not any(wanted in (way.target, way.label) for way in ways):
                offers = listed(map(quoted, dict.fromkeys(way.target for way in ways if way.target)), "or")
                self._unconfirmed[name] = f'"{name}" has no choice "{wanted}".{offers and f" It leads to {offers}."}'
                if all(way.target for way in ways):
                    self.confirm()

    def confirm(self) -> None:
        """A choice with a computed target can be confirmed only by meeting it in play."""
        for message in self._unconfirmed.values():
            raise FlowError(message)

    def followed(self, passage: str, menu: Menu) -> list[int]:
        if len(menu.choices) == 1 and menu.choices[0].target and not self._unconfirmed:
            return [0]
        numbered = list(enumerate(menu.choices))
        named = [index for index, choice in numbered if self._wanted and self._is_named(passage, choice)]
        followed = named or [index for index, choice in numbered if choice.usual] or list(range(len(numbered)))
        for link in (menu.choices[index].link for index in followed):
            if link.action == "back":
                raise FlowError("The odds cannot follow a link that goes back in time. Use --choose here.", link.at)
        return followed

    def _is_named(self, passage: str, choice: Choice) -> bool:
        """A choice that comes from an included passage can be named under either passage."""
        for name in {passage, choice.link.at.passage} & self._wanted.keys():
            if self._wanted[name] & {
                choice.target or "",
                choice.label,
                *(way.target for way in exits_of(choice.link.body, self._widgets)),
            }:
                self._unconfirmed.pop(name, None)
                return True
        return False
