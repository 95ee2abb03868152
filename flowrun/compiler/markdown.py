"""What Chapbook and Snowman share. As in Twine, their own markup is taken out, and the rest goes through Markdown."""

import re
from functools import cache
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from flowrun.compiler.code import STRING, unquoted
from flowrun.compiler.fields import Fields
from flowrun.compiler.holes import FIRST_HOLE, HOLE
from flowrun.compiler.html import HtmlMarkup
from flowrun.compiler.markup import Markup
from flowrun.compiler.scanner import Match
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program.expressions import OPAQUE, Const, Expr
from flowrun.program.nodes import Body, Include, Link, Node, Print
from flowrun.program.prose import Layout, Text

_MOST_HOLES = 0xFFFE
# The formats take indented HTML for HTML, where CommonMark takes it for code.
_INDENTED_TAG = pattern(r"(?m)^[ \t]++(?=</?[A-Za-z])")
_MARKDOWN = pattern(r"""[*_`<&\\~\[{'"]|--|\.\.\.""")


class Rendered(HtmlMarkup):
    """The HTML that Markdown gives, with an entity such as &hole3; in the place of each of the `parts`."""

    RULES: ClassVar = {
        "hole": r"&hole[0-9]++;",
        **HtmlMarkup.RULES,
        "address": Markup.RULES["address"].replace("[^", "[^&"),
    }

    parts: list[Body]

    def on_hole(self, found: Match) -> None:
        for node in self.parts[int(found[0][len("&hole") : -1])]:
            self.out.append(node._replace(style=node.style | self.style) if isinstance(node, Text | Print) else node)

    def on_newline(self, found: Match) -> None:
        self.out.append(Layout("break") if self.elements.get("pre") else Text(" "))


class Markdown(Fields):
    RULES: ClassVar = {
        "comment": r"<!--",
        "element": HtmlMarkup.RULES["element"],
        "link": r"\[\[(?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++\]\]",
        "verbatim": r"`{1,3}",
    }
    OPENERS = "[`{"
    # Whether quotes are curled, and dashes and dots joined.
    TYPOGRAPHY: ClassVar = False

    def read(self) -> None:
        super().read()
        self.out = list(self.finished(tuple(self.out)))

    def finished(self, body: Body) -> Body:
        return self.rendered(body, self.passage.at)

    def is_markup(self, text: str) -> bool:
        return bool(_MARKDOWN.search(text))

    def rendered(self, body: Body, at: Location) -> Body:
        """The body, with its plain text read as Markdown. Its first paragraph runs on from whatever is before it."""
        parts: list[list[Node]] = []
        source: list[str] = []
        for node in body:
            if isinstance(node, Text) and not node.style and not node.href:
                source.append(HOLE.sub("\ufffd", node.text))
            elif parts and (HOLE.match(source[-1]) or len(parts) == _MOST_HOLES):
                parts[-1].append(node)
            else:
                source.append(chr(FIRST_HOLE + len(parts)))
                parts.append([node])
        parser, text = _parser(self.TYPOGRAPHY), _INDENTED_TAG.sub("", "".join(source)).strip()
        html = parser.renderInline(text) if self.quoted and "\n" not in text else parser.render(text).strip()
        html = re.sub(r"(?<=<li>)\n<p>|(?<=<blockquote>)\n<p>|\A<p>|</p>\Z", "", html).replace("&hole", "&amp;hole")
        html = HOLE.sub(lambda hole: f"&hole{ord(hole[0]) - FIRST_HOLE};", html)
        reader = Rendered(self.passage._replace(text=html, text_line=at.line), self.vocabulary, quoted=self.quoted)
        reader.parts = list(map(tuple, parts))
        return reader.parse().body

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

    def on_verbatim(self, found: Match) -> None:
        """Code holds no links."""
        inside = self.read_until(found[0])
        self.write(found[0] if inside is None else found[0] + inside + found[0])


class Snowman(Markdown):
    RULES: ClassVar = {"template": r"<%", **Markdown.RULES}
    LOGIC_SIGNS = ("<", "`", "\\", "[[[")

    def on_template(self, found: Match) -> None:
        code = self.read_until("%>")
        if code is None:
            return self.write(found[0])
        at = self.at(found)
        self.script(code, at)
        embedded = re.findall(rf"story\.(?:render|include)\(\s*({STRING})", code)
        return self.out.extend(Include(Const(unquoted(name)), at) for name in embedded)

    def is_harmless(self, code: str) -> bool:
        """A template prints, or decides what is shown."""
        return False

    def divided(self, text: str) -> tuple[str, str]:
        return super().divided(text.partition("][")[0])

    def target(self, text: str, at: Location) -> Expr:
        if "<%" not in text:
            return Const(text)
        self.script(text, at)
        return OPAQUE


@cache
def _parser(typography: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"typographer": typography}).enable(["table", "strikethrough"])
    if typography:
        parser.enable("smartquotes").core.ruler.push("dashes", _join_dashes)
    return parser


def _join_dashes(state: StateCore) -> None:
    for token in (child for block in state.tokens for child in block.children or () if child.type == "text"):
        token.content = token.content.replace("---", "—").replace("--", "–").replace("...", "…")
