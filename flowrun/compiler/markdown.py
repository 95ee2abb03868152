"""Chapbook and Snowman, the two formats written in Markdown."""

import re
from typing import ClassVar

from flowrun.compiler.code import STRING, Code, unquoted
from flowrun.compiler.html import HtmlMarkup
from flowrun.compiler.markup import WEB_ADDRESS
from flowrun.compiler.scanner import Match
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import OPAQUE, Const, Expr, applied
from flowrun.program.nodes import Arm, Body, If, Include, Link, Print, Unsupported
from flowrun.program.prose import BOLD, ITALIC, STRIKE, Layout, Text

_VARIABLE_LINE = re.compile(r"\s*([\w$.]+)\s*(?:\((.*)\)\s*)?:(.*)")
_PROPERTY = re.compile(rf"(?<![\w ])\s*+([\w ]++):\s*+({STRING}|[^,]*+)")


class Markdown(HtmlMarkup):
    RULES: ClassVar = {
        **HtmlMarkup.RULES,
        "link": r"\[\[(?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++\]\]",
        "web_link": r"!?\[[^\[\]\n]*+\]\([^()\s]++\)",
        "verbatim": r"`{1,3}",
        "escape": r"\\[!-/:-@\[-`{-~]",
        "rule": r"^(?:-{3,}+|\*{3,}+)[ \t]*+$",
        "heading": r"^#{1,6} ",
        "item": r"^[ \t]*+(?:[-*+]|\d++\.)[ \t]",
        "quote": r"^> ?",
        "style": r"\*\*|(?<!\w)__|__(?!\w)|~~|(?<![\w*])[*_](?=\S)|(?<=\S)[*_](?!\w)",
    }
    OPENERS = "[!`\\*_~{"
    STYLES: ClassVar = {"**": BOLD, "__": BOLD, "*": ITALIC, "_": ITALIC, "~~": STRIKE}

    def on_link(self, found: Match) -> None:
        at = self.at(found)
        label, target = self.divided(found[0][2:-2])
        self.offer(Link(self.label(Const(label or target), at), self.target(target, at), at))

    def divided(self, text: str) -> tuple[str, str]:
        """Label and target: the first bar wins, then the first ->, then the first <-."""
        for divider in ("|", "->", "<-"):
            before, found, after = text.partition(divider)
            if found:
                return (after, before) if divider == "<-" else (before, after)
        return text, text

    def on_web_link(self, found: Match) -> None:
        label, _, address = found[0][:-1].partition("](")
        if label[0] == "!":
            self.picture(label[2:])
        else:
            self.out.append(Text(label[1:], self.style, address if WEB_ADDRESS.match(address) else ""))

    def on_verbatim(self, found: Match) -> None:
        self.verbatim(found, found[0])

    def on_escape(self, found: Match) -> None:
        self.write(found[0][1])


class Snowman(Markdown):
    RULES: ClassVar = {"template": r"<%", **Markdown.RULES}
    LOGIC_SIGNS = ("<", "`", "\\")

    def on_template(self, found: Match) -> None:
        code = self.read_until("%>")
        if code is None:
            return self.write(found[0])
        at = self.at(found)
        self.script(code, at)
        embedded = re.findall(rf"story\.(?:render|include)\(\s*({STRING})", code)
        return self.out.extend(Include(Const(unquoted(name)), at) for name in embedded)

    def divided(self, text: str) -> tuple[str, str]:
        return super().divided(text.partition("][")[0])

    def target(self, text: str, at: Location) -> Expr:
        if "<%" not in text:
            return Const(text)
        self.script(text, at)
        return OPAQUE


class ChapbookCode(Code):
    VARIABLE: ClassVar = re.compile(r"(?!(?:undefined|null|trail|typeof|new)$)[A-Za-z_$][\w$]*")
    FUNCTIONS: ClassVar = {name: function for name, function in Code.FUNCTIONS.items() if name.startswith("Math.")}
    IS_SUGARCUBE = False


class Chapbook(Markdown):
    RULES: ClassVar = {
        "modifier": r"^\[[^\[\]\n](?:[^\n]*[^\]\n])?\][ \t]*+$\n?",
        "insert": r"\{[A-Za-z_$][^{}\n]*+\}",
        **Markdown.RULES,
    }
    LOGIC_SIGNS = ("<", "`", "{", "--", "\\", "]\n[", "[if", "[un", "[Ja", "[ja", "[no", "[to", "[fi", "[n")
    PARSER = ChapbookCode

    last_test: Expr | None = None

    def read(self) -> None:
        if divider := re.search(r"^--[ \t]*$", self.text, re.MULTILINE):
            for line in re.finditer(r".+", self.text[: divider.start()]):
                self.position = line.end()
                self.set_variable(line[0], self.at(line))
            self.position = divider.end()
        super().read()

    def set_variable(self, line: str, at: Location) -> None:
        parts = _VARIABLE_LINE.match(line)
        if not parts or parts[1].startswith(("config.", "sound.")):
            return
        name, condition, value = parts.groups()
        self.open_condition(self.expression(condition, at) if condition else None, at)
        self.assign(f"{name} = {value}", at)
        if isinstance(self.out[-1], Unsupported):
            self.out[-1] = self.out[-1]._replace(cause="foreign", writes=(name.partition(".")[0],))
        self.close()

    def open_condition(self, test: Expr | None, at: Location) -> None:
        def close(body: Body) -> None:
            self.out += (If((Arm(test, body, at),), "first", at),) if test else body

        self.open("modifier", at, close)

    def on_modifier(self, found: Match) -> None:
        at, test = self.at(found), None
        if self.blocks:
            self.close()
        for modifier in found[0].strip()[1:-1].split(";"):
            name, _, source = modifier.strip().partition(" ")
            name = name.lower()
            if name in ("if", "unless"):
                test = self.expression(source, at)
                test = self.last_test = test if name == "if" else applied(op.NOT, test)
            elif name == "else" and self.last_test:
                test = applied(op.NOT, self.last_test)
            elif name in ("javascript", "css", "note", "todo", "fixme", "nb", "n.b."):
                inside = self.read_until(r"(?m)^(?=\[[^\[\]\n]+\][ \t]*$)|\Z") or ""
                self.script(inside if name == "javascript" else "", at)
        if "append" not in found[0]:
            self.out.append(Layout("paragraph"))
        self.open_condition(test, at)

    def on_insert(self, found: Match) -> None:
        at, source = self.at(found), found[0][1:-1].strip()
        name = re.split(r"[:,]", source)[0].strip()
        values = {key.strip(): value for key, value in _PROPERTY.findall(source)}

        def value(key: str, default: Expr = OPAQUE) -> Expr:
            return self.expression(values[key], at) if key in values else default

        if " " not in name:
            self.show(self.expression(source, at), at, written=found[0])
        elif name == "link to":
            target = value(name)
            self.offer(Link(value("label", target), target, at))
        elif name in ("embed passage", "embed passage named"):
            self.out.append(Include(value(name), at))
        elif name == "reveal link":
            body = Include(value("passage"), at) if "passage" in values else Print(value("text", Const("")), 0, at)
            self.offer(Link(value(name), None, at, (body,), action="once"))
        elif name == "back link":
            self.offer(Link(value("label", Const("Back")), None, at, action="back"))
        elif name == "restart link":
            again = Link(value("label", Const("Restart")), Const(self.vocabulary.start), at)
            self.out.append(Unsupported("flowrun goes back to the start, but keeps the variables.", at, (again,)))
        elif name.startswith("embed") and name.endswith("image"):
            self.picture("")
        elif name not in ("ambient sound", "sound effect", "no ambient sound", "theme switcher"):
            bound = values.get(name, "").strip("'\"")
            self.out.append(Unsupported(f"flowrun does not run {{{name}}}.", at, writes=(bound,)))

    def target(self, text: str, at: Location) -> Expr:
        return self.label(Const(text), at) if "{" in text and text not in self.vocabulary.passages else Const(text)
