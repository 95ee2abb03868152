"""(if:) and (else:). In Harlowe each stands alone; here they become one If wherever that means the same."""

from flowrun.compiler.harlowe.hooks import Hooks, Tested
from flowrun.errors import Location
from flowrun.program.expressions import FALSE, TRUE, Var
from flowrun.program.nodes import Arm, Body, If, Set, Unsupported, is_blank


class Conditions(Hooks):
    def add_test(self, *arms: Arm, at: Location, implied: bool = False) -> None:
        if not self.on_command:
            self.scopes[-1].last = Tested(self.out, len(self.out))
        self.out.append(If(arms, "implied" if implied else "first", at))

    def add_else(self, arm: Arm, needed_first: Body) -> None:
        """(else:) answers the last hook that had a changer, even with other content in between."""
        last = self.scopes[-1].last
        if (
            last is None
            and not self.vocabulary.script
            and not any(isinstance(node, Unsupported) for node in self.out[-9:])
        ):
            self.error("No hook with a test comes before it.", arm.at)
            self.out += arm.body
        elif last is None or (isinstance(last, Tested) and last.out is not self.out):
            self.out.append(Unsupported("No condition that flowrun runs comes before it.", arm.at, arm.body))
        elif not (isinstance(last, Tested) and self.merged(last.place, arm, needed_first)):
            shown = self.noted(last.place) if isinstance(last, Tested) else last
            self.out += needed_first
            self.add_test(Arm(shown, (), arm.at), arm, at=arm.at)

    def merged(self, place: int, arm: Arm, needed_first: Body) -> bool:
        """With only blank space between them, the two are one If. Each arm keeps that space."""
        earlier = self.out[place]
        assert isinstance(earlier, If)
        if self.on_command or earlier.arms[-1].test is None or not is_blank(between := tuple(self.out[place + 1 :])):
            return False
        *arms, final = earlier.arms
        arms.append(final._replace(body=(*final.body, *between)))
        self.out[place:] = needed_first
        self.add_test(*arms, arm._replace(body=(*between, *arm.body)), at=earlier.at)
        return True

    def noted(self, place: int) -> Var:
        """A variable that tells whether the hook of that If was shown. After an (else:), only its own counts."""
        earlier = self.out[place]
        assert isinstance(earlier, If)
        shown, final = self.new_flag(earlier.at), earlier.arms[-1]
        arms = tuple(
            arm._replace(body=(Set(shown.name, TRUE, arm.at), *arm.body)) if final.test or arm is final else arm
            for arm in earlier.arms
        )
        self.out[place : place + 1] = [Set(shown.name, FALSE, earlier.at), earlier._replace(arms=arms)]
        self.scopes[-1].last = shown
        return shown
