"""Chapbook: its variables, modifiers and inserts."""

import re
from typing import ClassVar

from flowrun.compiler.code import STRING, Assignment, Code, Refused
from flowrun.compiler.fields import Field
from flowrun.compiler.markdown import Markdown
from flowrun.compiler.scanner import Match
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program import operators as op
from flowrun.program.expressions import (
    HISTORY,
    LAST,
    PASSAGE,
    TRUE,
    VISITS,
    Const,
    Expr,
    Op,
    Var,
    applied,
    negated,
)
from flowrun.program.nodes import Arm, Body, If, Include, Link, Unsupported
from flowrun.program.prose import Layout, Text

_VARIABLE_LINE = pattern(r"\s*([\w$.]+)\s*(?:\((.*)\)\s*)?:(.*)")
_PROPERTY = pattern(rf"(?<![\w ])\s*+([\w ]++):\s*+((?:{STRING}|\[(?:{STRING}|[^\]])*+\]|[^,])*+)")
_MODIFIER = r"^\[[^\[\n].+[^\]\n]\][ \t]*$"
_COSMETIC = pattern(r"after\s.*|align\s.*|continued?|cont(?:'d)?")
_UNSHOWN = pattern(r"javascript|css|note(?:\s+to\s+myself)?|n\.?b\.?|todo|fixme")
_DIE = pattern(r"d(4|5|6|8|10|12|20|25|50|100|1000)")
_JAVASCRIPTS_OWN = pattern(
    r"includes|indexOf|join|slice|concat|toUpperCase|toLowerCase|toFixed|trim|push|pop|shift|unshift"
)
_NOT_RUN = "flowrun works out numbers, text, lists and dice, but not other code."


class ChapbookCode(Code):
    BINARY: ClassVar = {word: row for word, row in Code.BINARY.items() if not word.isalpha()}
    VARIABLE: ClassVar = re.compile(
        r"(?!(?:undefined|null|typeof|new|trail|random|passage|story|now|browser|engine|config|sound|window|document"
        r"|Date|JSON|Array|String|function|this)$)[A-Za-z_$][\w$]*"
    )
    FUNCTIONS: ClassVar = {
        name: each for name, each in Code.FUNCTIONS.items() if name not in ("clone", "random", "either", "Math.clamp")
    }

    def named(self, token: str) -> Expr:
        if token == "trail" and self.tokens[-3:] == ["(", "includes", "."]:
            del self.tokens[-3:]
            return applied(op.HAS_VISITED, Var(VISITS), *self.arguments())
        if token == "trail":
            return applied(op.CONCAT, Var(HISTORY), Var(PASSAGE))
        if token in ("random", "passage") and self.accept("."):
            return self.lookup(f"{token}.{self.take()}")
        if self.peek == "(":
            raise Refused(_NOT_RUN, "foreign")
        return self.variable(token)

    def lookup(self, name: str) -> Expr:
        """Chapbook rounds to the nearest face, so the lowest and the highest come up half as often as the others."""
        if name == "passage.name":
            return Var(PASSAGE)
        if name == "random.coinFlip":
            return applied(op.IS, self.call(op.RANDOM, [Const(1), Const(2)]), Const(1))
        if not (die := _DIE.fullmatch(name.removeprefix("random."))):
            raise Refused(_NOT_RUN, "foreign")
        halves = self.call(op.RANDOM, [Const(2), Const(2 * int(die[1]) - 1)])
        return applied(op.CEIL, applied(op.DIVIDE, halves, Const(2)))

    def method(self, owner: Expr, name: str) -> Expr:
        if not _JAVASCRIPTS_OWN.fullmatch(name):
            raise Refused(_NOT_RUN, "foreign")
        return super().method(owner, name)

    def variable(self, token: str) -> Var:
        """A name that starts with _ lasts like any other. It is only left out of saves."""
        if not self.VARIABLE.fullmatch(token):
            raise Refused(_NOT_RUN, "foreign")
        return Var(f"${token}" if token[0] in "_$" else token)


class Chapbook(Markdown):
    RULES: ClassVar = {
        **Markdown.RULES,
        "modifier": _MODIFIER,
        "insert": rf"\{{(?=[A-Za-z_$])(?:{STRING}|[^{{}}\n])*+\}}",
    }
    LOGIC_SIGNS = ("<", "`", "{", "--", "\\", "]\n[", "[if", "[un", "[Ja", "[ja", "[no", "[to", "[fi", "[n", "[[[")
    PARSER = ChapbookCode
    TYPOGRAPHY = True

    last_test: Expr | None = None

    def read(self) -> None:
        if not self.quoted and (divider := re.search(r"^--[ \t]*$", self.text, re.MULTILINE)):
            for line in re.finditer(r".+", self.text[: divider.start()]):
                self.position = line.end()
                self.set_variable(line[0], self.at(line))
            self.position = divider.end()
        self.open_section(None, self.passage.at, joins=True)
        super().read()

    def finished(self, body: Body) -> Body:
        """Each section has been through Markdown by itself."""
        return body

    def set_variable(self, line: str, at: Location) -> None:
        parts = _VARIABLE_LINE.match(line)
        if not parts or parts[1].startswith(("config.", "sound.")):
            if (
                parts
                and re.search(r"^config\.(?:header|footer)\.", parts[1])
                and re.search(r"\[\[|link to|embed", line)
            ):
                self.out.append(Unsupported("It puts links around every passage.", at, cause="script"))
            return
        name, condition, value = parts.groups()
        test = self.expression(condition, at) if condition else None
        with self.aside() as nodes:
            try:
                self.store(name.split("."), self.code(value).whole_expression(), at)
            except Refused as refusal:
                self.refuse(Refused(refusal.reason, "foreign"), at, (name.partition(".")[0],))
        self.out += [If((Arm(test, tuple(nodes), at),), "first", at)] if test else nodes

    def store(self, path: list[str], value: Expr, at: Location) -> None:
        """Each record on the way to a member is made if it is not there."""
        target: Var | Op = self.code("").variable(path[0])
        for key in path[1:]:
            with self.aside() as making:
                self.run([Assignment(target, applied(op.RECORD))], at)
            self.out.append(If((Arm(applied(op.NOT, applied(op.DEFINED, target)), tuple(making), at),), "implied", at))
            target = applied(op.MEMBER, target, Const(key))
        self.run([Assignment(target, value)], at)

    def open_section(self, test: Expr | None, at: Location, *, joins: bool) -> None:
        def close(body: Body) -> None:
            shown = (Text(" ") if joins else Layout("paragraph"), *self.rendered(body, at))
            self.out += (If((Arm(test, shown, at),), "first", at),) if test else shown

        self.open("section", at, close)

    def on_modifier(self, found: Match) -> None:
        at, test, joins = self.at(found), None, False
        self.close()
        for modifier in map(str.strip, re.findall(r'(?:"[^"]*+"|[^;])++', found[0].strip()[1:-1])):
            name, _, source = modifier.partition(" ")
            if name.lower() in ("if", "unless", "ifalways", "ifnever", "else"):
                test = self.last_test = self.test(name.lower(), source, at)
            elif _UNSHOWN.fullmatch(modifier.lower()):
                inside = self.read_until(rf"(?m)(?={_MODIFIER})|\Z") or ""
                self.script(inside if name.lower() == "javascript" else "", at)
            elif name.lower() == "append":
                joins = True
            elif _COSMETIC.fullmatch(modifier.lower()):
                continue
            elif self.vocabulary.script:
                self.out.append(Unsupported("Only the story's script can run it.", at, cause="script"))
            else:
                self.out += Layout("paragraph"), Text(f"[{modifier}]")
        self.open_section(test, at, joins=joins)

    def test(self, name: str, source: str, at: Location) -> Expr:
        if name == "else" and not self.last_test:
            self.errors[at] = "No [if] comes before it."
        if name in ("else", "ifalways", "ifnever"):
            return negated(self.last_test or TRUE) if name == "else" else Const(name == "ifalways")
        return self.expression(source, at) if name == "if" else applied(op.NOT, self.expression(source, at))

    def on_insert(self, found: Match) -> None:
        at, source = self.at(found), found[0][1:-1].strip()
        if not re.search(r"\s", source):
            return self.insert_value(source, found[0], at)
        name = " ".join(re.split(r"[:,]", source)[0].lower().split())
        values = {" ".join(key.lower().split()): value.strip() for key, value in _PROPERTY.findall(source)}

        def value(key: str, default: Expr | None = None) -> Expr:
            if key in values:
                return self.expression(values[key], at)
            if not default:
                raise Refused(f'It needs a value after "{key}:".', "foreign")
            return default

        if name == "link to":
            target = value(name)
            self.offer(Link(self.label(value("label", target), at), target, at))
        elif name in ("embed passage", "embed passage named"):
            self.out += [Include(value(name), at), Layout("paragraph")]
        elif name == "reveal link":
            with self.aside() as body:
                if "passage" in values:
                    self.out.append(Include(value("passage"), at))
                else:
                    self.printed(value("text"), source, at)
            self.offer(Link(self.label(value(name), at), None, at, tuple(body), action="once", shows="instead"))
        elif name == "back link":
            self.offer(Link(value("label", Const("Back")), applied(op.OR, Var(LAST), Var(PASSAGE)), at))
        elif name == "restart link":
            self.offer(Link(value("label", Const("Restart")), None, at, action="restart"))
        elif name in ("text input for", "dropdown menu for", "cycling link for"):
            self.insert_field(name, value(name), value("choices", Const("")), at)
        elif name.startswith("embed") and name.endswith(("image", "video")):
            file = value(name) if name == "embed image" else None
            self.picture("", source=str(file.value) if isinstance(file, Const) else "")
        elif name not in ("ambient sound", "sound effect", "no ambient sound", "theme switcher"):
            known = self.vocabulary.script or name.startswith(("text input", "dropdown menu", "cycling link"))
            self.out.append(Unsupported(f"flowrun does not run {{{name}}}.", at) if known else Text(found[0]))
        return None

    def insert_value(self, source: str, written: str, at: Location) -> None:
        if re.fullmatch(r"[\w$.]+(?:\[\d+\])?", source):
            self.show(self.expression(source, at), at, written=written)
        else:
            self.write(written)

    def insert_field(self, kind: str, name: Expr, choices: Expr, at: Location) -> None:
        if not (isinstance(name, Const) and self.PARSER.VARIABLE.fullmatch(str(name.value))):
            bound = str(name.value).partition(".")[0] if isinstance(name, Const) else ""
            self.out.append(Unsupported("flowrun runs a field only for a plain variable.", at, writes=(bound,)))
            return
        target = self.code("").variable(str(name.value))
        field = Field(target, target.name, self.words_before(), at, kind == "cycling link for")
        options = choices.operands if isinstance(choices, Op) and choices.operator is op.LIST else ()
        if kind == "text input for":
            self.text_box(field, applied(op.OR_ELSE, target, Const("")))
        else:
            first = applied(op.OR_ELSE, target, options[0] if options else applied(op.FIRST, choices))
            self.list_box(field, [(each, each) for each in options or [choices]], first)

    def target(self, text: str, at: Location) -> Expr:
        return self.label(Const(text), at) if "{" in text and text not in self.vocabulary.passages else Const(text)
