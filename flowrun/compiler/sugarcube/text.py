"""SugarCube's markup, apart from its macros."""

import re
from typing import ClassVar

from flowrun.compiler.code import Refused
from flowrun.compiler.fields import Fields
from flowrun.compiler.scanner import Match
from flowrun.compiler.vocabulary import Vocabulary
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program.expressions import OPAQUE, Const, Expr, Op, possible_values
from flowrun.program.nodes import Body, Link, Unsupported
from flowrun.program.prose import BOLD, ITALIC, NOTICE, STRIKE, UNDERLINE, Layout, Text
from flowrun.program.values import Value, shown, truthy
from flowrun.story.model import Passage
from flowrun.story.script import SUM

# Brackets may nest once inside a part, and a double quote must be paired.
_PART = r"""(?:[^\[\]"\n]++|"[^"\n]*+"|\[[^\[\]\n]*+\])*+"""
LINK = rf"\[(?:[<>]?[iI][mM][gG])?\[(?!\[){_PART}(?:\]\[{_PART}){{0,2}}\]\]"
_KEY = r"""\[(?:[0-9]++|"[^"\n]{1,80}"|'[^'\n]{1,80}'|[$_][A-Za-z_](?a:[\w$]*+))\]"""
_PARTS = pattern(rf"\[({_PART})\]")
_DIVIDED = pattern(r'(?s)((?:[^"|<-]++|"[^"]*+"|"|-(?!>)|<(?!-))*+)(->|<-|\|)(.*)')
_ROW_END = pattern(r"[fhck]?[ \t]*$", re.MULTILINE)
_HEADING_CELL = pattern(r" *!")
_LOOKS_COMPUTED = pattern(r"""\$\w|_\w|["'].*\+|setup\.|State\.|(?:previous|passage|either)\(""")


class SugarCubeText(Fields):
    RULES: ClassVar = {
        "styled": r"@@(?:[.#][\w.#-]++;|[\w-]++:[^;\n|]{1,80};)*+",
        "nothing": r"\\[ \t]*+(?:\n|\Z)|\n[ \t]*+\\",
        "style": r"''|//|__|==|\^\^|~~",
        "verbatim": r'"""|\{\{\{|<nowiki>|<html>',
        **Fields.RULES,
        "comment": r"<!--|/\*|/%",
        "link": LINK,
        "open_link": r"\[\[(?!\[)",
        "template": r"\?[A-Za-z][\w-]*+",
        "dollar": r"\$\$",
        "variable": rf"(?:\$|(?<!\w)_)[A-Za-z_](?a:[\w$]*+)(?:\.[A-Za-z_$](?a:[\w$]*+)|{_KEY})*+",
        "rule": r"^-{4,}[ \t]*$",
        "heading": r"^!{1,6}",
        "item": r"^(?:\*++|#++)",
        "quote": r"^>++",
        "row": r"^\|(?=[^\n]*\|[fhck]?[ \t]*$)",
        "cell": r"\|",
        "dash": r"--",
    }
    OPENERS = "/[\"{$_|'=^~-@?\\"
    LOGIC_SIGNS = ("<", "$", "_", "/*", "/%", '"""', "{{{", "mg[", "MG[")
    STYLES: ClassVar = {"''": BOLD, "//": ITALIC, "__": UNDERLINE, "==": STRIKE, "^^": 0, "~~": 0}

    in_row = False

    def __init__(self, passage: Passage, vocabulary: Vocabulary, *, quoted: bool = False) -> None:
        super().__init__(passage, vocabulary, quoted=quoted)
        # For each depth of blocks, the tags opened there and where their end tags are.
        self.end_tags: dict[int, list[tuple[Location, int]]] = {}

    def end_tag(self, name: str, at: Location) -> Match | None:
        end = super().end_tag(name, at)
        if end:
            self.end_tags.setdefault(self.macros_open, []).append((at, end.start()))
        elif not (at.source.startswith(f"<{name}/") or self.elements.get("svg") or self.elements.get("math")):
            self.errors[at] = f"SugarCube needs a closing </{name}>. If this is text, write &lt; for the <."
        return end

    @property
    def macros_open(self) -> int:
        return sum(block.name[:1] != "<" for block in self.blocks)

    def end_contents(self) -> None:
        """A macro's contents are read by themselves, so an element that starts in them must end in them."""
        self.close_elements()
        for at, end in self.end_tags.pop(self.macros_open, ()) if self.end_tags else ():
            if end >= self.position:
                self.errors[at] = "SugarCube needs its closing tag inside the same macro."

    def on_styled(self, found: Match) -> None:
        if found[0] == "@@" and self.elements.get("@@"):
            self.close_element("@@")
        else:
            self.open_element("@@", found[0], self.at(found))

    def link_from(self, source: str, at: Location) -> Link:
        """The choice that bracket markup describes. A picture with no link gives one with no target."""
        first, *rest = _PARTS.findall(source[1:-1])
        label, target = _divided(first)
        if source[1] != "[":
            title = label if label != target else ""
            if not rest:
                return Link(Const(title), None, at)
            target = rest.pop(0).strip()
            label = title or target
        goal = self.target(target, at)
        text = goal if label == target else self.computed(label, at) or self.calculated(label)
        return Link(Const(label) if text is OPAQUE else text, goal, at, self.setter(rest[0], at) if rest else ())

    def target(self, text: str, at: Location) -> Expr:
        if text in self.vocabulary.passages:
            return Const(text)
        computed = self.computed(text, at)
        if computed is OPAQUE:
            self.refuse(Refused("Its target is code that flowrun cannot work out.", "foreign"), at)
        return computed or Const(text.removeprefix("~"))

    def computed(self, text: str, at: Location) -> Expr | None:
        """SugarCube tries each part of a link as code first, and takes it for text if that fails."""
        if not _LOOKS_COMPUTED.match(text) and text[:1] not in ("'", '"'):
            return None
        try:
            return self.hoisted([self.code(text).whole_expression()], at)[0]
        except Refused as refusal:
            return OPAQUE if refusal.cause == "foreign" and _LOOKS_COMPUTED.match(text) else None

    def calculated(self, label: str) -> Expr:
        """A label such as 1-3 is code too. In "1 or more", what follows the number is never looked at."""
        if not re.fullmatch(SUM, label) or self.vocabulary.labels_are_words:
            return Const(label)
        sums, _, word = re.sub(r"^[^(]*,", "", label).partition(" or ")
        try:
            value = _worked_out(self.code(sums).whole_expression())
        except Refused:
            return Const(label)
        return Const(shown(value) if truthy(value) or not word else label)

    def on_link(self, found: Match) -> None:
        link = self.link_from(found[0], self.at(found))
        if link.target is None:
            _, source = _divided(_PARTS.findall(found[0][1:-1])[0])
            self.picture(shown(possible_values(link.label)[0]), source=source)
        elif link.body and (mistake := _mistake_in(link.body)) and not self.vocabulary.labels_are_words:
            self.errors[link.at] = f"Its setter fails, so it leads nowhere. {mistake}"
            self.offer(link._replace(target=None, body=()))
            self.out.append(Text(f" [error: {link.at.source}]", NOTICE))
        else:
            self.offer(link)

    def on_open_link(self, found: Match) -> None:
        self.write(found[0])
        message = "This [[ starts no link, so it shows as text. Close it with ]] on the same line, and pair any quotes."
        self.warnings[self.at(found)] = message

    def on_verbatim(self, found: Match) -> None:
        if found[0] == "<html>":
            self.write(re.sub(r"<[^<>]*>", "", self.read_until("</html>") or ""))
        elif found[0] == "{{{":
            self.verbatim(found, r"\}\}\}")
        else:
            self.verbatim(found, '"""' if found[0] == '"""' else "</nowiki>", style=0)

    def on_template(self, found: Match) -> None:
        script = self.vocabulary.script
        if "Template.add" in script and found[0][1:] in script:
            self.out.append(Unsupported("Only the story's script can run it.", self.at(found)))
        else:
            self.write("?")
            self.position = found.start() + 1

    def on_dollar(self, found: Match) -> None:
        self.write("$")

    def on_variable(self, found: Match) -> None:
        if found[0][0] == "_" and re.split(r"[.\[]", found[0])[0] not in self.vocabulary.temporaries:
            self.write(found[0])
        else:
            at = self.at(found)
            self.show(self.expression(found[0], at), at, written=found[0])

    def on_dash(self, found: Match) -> None:
        self.write("—")

    def on_row(self, found: Match) -> None:
        self.out.append(Layout("table"))
        self.in_row = True
        self.start_cell()

    def on_cell(self, found: Match) -> None:
        if not self.in_row:
            return self.write("|")
        self.style &= ~BOLD
        self.out.append(Layout("cell"))
        if end := _ROW_END.match(self.text, self.position):
            self.position, self.in_row = end.end(), False
        return self.start_cell()

    def start_cell(self) -> None:
        if self.in_row and (heading := _HEADING_CELL.match(self.text, self.position)):
            self.position = heading.end()
            self.style |= BOLD


def _worked_out(expr: Expr) -> Value | None:
    if isinstance(expr, Op):
        value: Value = expr.operator.apply(*map(_worked_out, expr.operands))
        return value
    return possible_values(expr)[0]


def _mistake_in(setter: Body) -> str | None:
    return next((node.reason for node in setter if isinstance(node, Unsupported) and node.cause == "mistake"), None)


def _divided(text: str) -> tuple[str, str]:
    """Label and target. The first divider outside quotes wins."""
    if not (found := _DIVIDED.match(text)):
        return text.strip(), text.strip()
    before, divider, after = map(str.strip, found.groups())
    return (after, before) if divider == "<-" else (before, after)
