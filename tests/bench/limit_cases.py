"""The cases of limits.py: for each limit, an input of any size, a command, and what it must say past the limit."""

import io
import json
import zlib
from base64 import b64encode
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from games import DUEL, WALK
from shapes import story

from flowrun import limits

DATA = ':: StoryData\n{"format": "%s"}\n'
ENDS = ":: Won [end]\n:: Lost [end]\n"
LINE = r"a\.\w+:\d+: .*"
CHECK, PLAY, ODDS, PDF = "check a.twee", "play a.twee", "odds a.twee", "export a.twee -o out.pdf"
PAGE, THEMED = "export a.twee -o out.html", "export a.twee -o out.pdf --theme a.toml"


class Case(NamedTuple):
    """`files` makes a.twee, or files by name. Where it `says` nothing, the work must go on past the limit too.

    The two `sizes` are the limit and one more, unless others are given. `slow` names a side, "within" or
    "past", that takes long, and `too_big` one that docs/limits.md says needs over 1 GB. Past the limit, it must
    stop within so many `seconds` on the processor.
    """

    limit: str
    title: str
    files: Callable[[int], str | dict[str, str | bytes]]
    command: str
    says: str
    given_sizes: tuple[int, ...] | None = None
    slow: str = ""
    too_big: str = ""
    seconds: int = 15

    @property
    def sizes(self):
        return self.given_sizes or (getattr(limits, self.limit), getattr(limits, self.limit) + 1)


def start(body="", format="SugarCube"):
    return f"{DATA % format}:: Start [end]\n{body}\n"


def chain(count, text=""):
    steps = "".join(f":: {n or 'Start'}\n{text}[[{n + 1}]]\n" for n in range(count - 1))
    return f"{steps}:: {count - 1} [end]\n"


def prose(size, letter="a"):
    """A thousand passages, which come to so many bytes."""
    room = size - len(chain(1000)) - len(letter.encode())
    text = chain(1000, ("a word or two " * (room // 14_000 + 1))[: room // 1000]) + letter
    return text + "." * (size - len(text.encode()))


def archive(count):
    link = '<tw-passagedata pid="{0}" name="{0}">[[{1}]]</tw-passagedata>\n'
    passages = "".join(link.format(n, n + 1) for n in range(count - 1))
    last = f'<tw-passagedata pid="{count}" name="{count - 1}" tags="end"></tw-passagedata>'
    return f'<tw-storydata startnode="0">{passages}{last}</tw-storydata>'


def as_json(count):
    passages = [{"name": str(n), "text": f"[[{n + 1}]]" * (n + 1 < count)} for n in range(count)]
    return json.dumps({"start": "0", "passages": passages}, indent=0)


def mermaid(count):
    return "flowchart\n" + "".join(f"n{n}-->n{n + 1}\n" for n in range(count - 1))


def bundles(count):
    """Of a thousand arrows each, between two boxes."""
    sides = [" & ".join(f"{side}{n}" for n in range(size)) for side, size in (("a", 1000), ("b", count // 1000))]
    return f"flowchart\n{sides[0]} --> {sides[1]}\n" + "a0-->a1\n" * (count % 1000)


def model(cells=""):
    return f'<mxGraphModel><root><mxCell id="a" value="A" vertex="1"/>{cells}</root></mxGraphModel>'


def packed(size):
    data = zlib.compress(model().ljust(size).encode(), 1, wbits=-15)
    return f"<mxfile><diagram>{b64encode(data).decode()}</diagram></mxfile>"


def heap(count):
    cell = '<mxCell id="{}" value="A" style="{}" vertex="1"><mxGeometry width="90" height="40"/></mxCell>'
    return model("".join(cell.format(f"{style}{n}", style) for n in range(count) for style in ("", "text")))


def rolled(dice):
    return start(f'<<roll "$r" "{dice}" "Roll">>')


def includes(depth):
    return (
        start('<<include "1">>') + "".join(f':: {n}\n<<include "{n + 1}">>\n' for n in range(1, depth)) + f":: {depth}"
    )


def counting(count, step=""):
    body = f'<<set $n++>>{step}<<if $n lt {count}>><<goto "Start">><</if>>'
    return f":: StoryInit\n<<set $n to 0>>\n{start(body)}"


def loop(count, body=""):
    return f"<<for _i to 0; _i lt {count}; _i++>>{body}<</for>>"


def old_walk(count):
    """It leaves out its hidden rolls, and the one play that fits is the last of 10 to that power."""
    draws = "".join("<<set $n to $n * 10 + random(9)>>" for _ in range(count))
    walk = f"flowrun walk 1\nchoose Won\nexpect n = {'9' * count}"
    return {"a.twee": f":: Start\n<<set $n to 0>>{draws}[[Won]]\n:: Won [end]", "a.walk": walk}


def texts(count):
    """Each answer makes a new text, so no two states are alike, and none can be packed."""
    ask = '<<pick "$x" "X" "a" "b">><<set $t += $x>>'
    return f':: Start\n<<set $t to "">>{ask * count}<<if $t.includes("abab")>>[[Won]]<<else>>[[Lost]]<</if>>\n{ENDS}'


def products(high):
    asks = "".join(f'<<ask "${name}" 0 {high} "{name}">>' for name in "abc")
    return f":: Start\n{asks}<<if ($a * $b + $c) % 1009 is $a % 7>>[[Won]]<<else>>[[Lost]]<</if>>\n{ENDS}"


def busy(count):
    """Each step is slow."""
    work = loop(100, "<<set _n to $big.toUpperCase().count('A')>>" * 5)
    return (
        texts(count).replace(":: Start\n", f':: Start\n<<set $big to "{"é" * 50_000}">>').replace("<<if", work + "<<if")
    )


def picture(width, height, mode="RGBA", seed=None):
    """With a seed it is noise, which does not compress."""
    from PIL import Image

    noise = seed is not None and Random(seed).randbytes(width * height * len(mode))
    image = Image.frombytes(mode, (width, height), noise) if noise else Image.new(mode, (width, height))
    image.save(file := io.BytesIO(), "png", compress_level=1)
    return file.getvalue()


def pictured(*pictures):
    files = {f"{n}.png": content for n, content in enumerate(pictures)}
    return files | {"a.twee": start("".join(f"[img[{name}]]\n" for name in files))}


def themed(theme, **files):
    return {"a.twee": start("Hello"), "a.toml": theme, **files}


def font(size):
    from flowrun.theme.typefaces import STANDARD

    return themed('fonts.text = "font.ttf"') | {"font.ttf": STANDARD.text.face().path.read_bytes().ljust(size, b"\0")}


# fmt: off
CASES = [
    Case("FILE_BYTES", "Twee", prose, CHECK, "a.twee .*limit of 256 MB"),
    Case("FILE_BYTES", "Twee with an emoji", lambda n: prose(n, "😀"), CHECK, "a.twee .*limit of 256 MB", too_big="within"),
    Case("FILE_BYTES", "a folder", lambda n: {"a/a.tw": prose(n // 2), "a/b.css": " " * (n - n // 2)}, "check a", "a .*limit of 256 MB"),
    Case("FILE_BYTES", "draw.io, unpacked", lambda n: {"a.drawio": packed(n)}, "check a.drawio", LINE + "limit of 256 MB"),
    Case("PASSAGES", "Twee", chain, CHECK, LINE + "limit of 500,000"),
    Case("PASSAGES", "an archive", lambda n: {"a.html": archive(n)}, "check a.html", LINE + "limit of 500,000"),
    Case("PASSAGES", "JSON", lambda n: {"a.json": as_json(n)}, "check a.json", LINE + "limit of 500,000"),
    Case("PASSAGES", "Mermaid", lambda n: {"a.mmd": mermaid(n)}, "check a.mmd", LINE + "limit of 500,000", slow="within"),
    Case("PASSAGES", "a check, with logic in each", lambda n: story("sugarcube", n, 1), CHECK, "", (100_000,), slow="within", too_big="within"),
    Case("PASSAGES", "a page, with 60 words to each", lambda n: story("mixed", n, 1), PAGE, "", (100_000,), slow="within"),
    Case("ARROWS", "Mermaid", lambda n: {"a.mmd": bundles(n)}, "export a.mmd -o out.twee", LINE + "limit of 1,000,000", slow="within"),
    Case("HEAPED_SHAPES", "draw.io", lambda n: {"a.drawio": heap(n)}, "export a.drawio -o out.twee", ""),
    Case("OPEN_TAGS", "HTML", lambda n: {"a.html": "<div>" * n + archive(2)}, "check a.html", LINE + "limit of 20,000"),
    Case("OPEN_TAGS", "XML", lambda n: {"a.drawio": model("<a>" * (n - 2) + "</a>" * (n - 2))}, "check a.drawio", LINE + "limit of 20,000"),
    Case("NESTING", "blocks", lambda n: start("<<if true>>" * n + "<</if>>" * n), CHECK, LINE + "limit of 40"),
    Case("NESTING", "parentheses", lambda n: start(f"<<= {'(' * n}1{')' * n}>>"), CHECK, LINE + "limit of 40", (39, 40)),
    Case("NESTING", "includes", includes, CHECK, LINE + "40 deep"),
    Case("NESTING", "lists", lambda n: start("<<set $a to 1>>" + loop(n, "<<set $a to [$a]>>")), PLAY, LINE + "limit of 40"),
    Case("NESTING", "Harlowe hooks", lambda n: start("(if: true)[" * n + "]" * n, "Harlowe"), CHECK, LINE + "limit of 40"),
    Case("NESTING", "Mermaid groups", lambda n: {"a.mmd": "graph\n" + "".join(f"subgraph g{i}\n" for i in range(n)) + "a\n" + "end\n" * n}, "check a.mmd", LINE + "limit of 40"),
    Case("NESTING", "DOT groups", lambda n: {"a.dot": "digraph{" + "".join(f"subgraph cluster{i}{{" for i in range(n)) + "a" + "}" * (n + 1)}, "check a.dot", LINE + "limit of 40"),
    Case("NESTING", "dice", lambda n: rolled(f"{'(' * n}1d6{')' * n}"), ODDS, LINE + "limit of 40"),
    Case("OPERATORS", "a sum", lambda n: start(f"<<set $a to 1>><<= $a{' + $a' * n}>>"), CHECK, LINE + "limit of 150"),
    Case("INTEGER", "written", lambda n: start(f"<<set $a to {n}>>"), CHECK, LINE + "(limit|large)", (2**53 - 1, 2**53)),
    Case("INTEGER", "computed", lambda n: start(f"<<set $a to {n - 9}>><<set $a += 9>>"), CHECK, LINE + r"past 2\^53", (2**53 - 1, 2**53)),
    Case("TEXT_LENGTH", "joined", lambda n: start(f'<<set $a to "{"a" * (n - 1)}">><<set $a += "a">>'), PLAY, LINE + "limit of 100,000"),
    Case("ITEMS", "a list", lambda n: start(f"<<set $a to []>><<for _i range {n - 1}>><<run $a.push(1)>><</for>><<run $a.push(1)>>"), PLAY, LINE + "limit of 10,000"),
    Case("ITEMS", "a range", lambda n: start(f"<<for _i range {n}>><</for>>"), CHECK, LINE + "limit of 10,000"),
    Case("ROUNDS_OF_A_LOOP", "a loop", lambda n: start(loop(n)), CHECK, LINE + "1,000 times"),
    Case("ROUNDS", "loops", lambda n: start("<<for _i range 1000>><</for>>" * (n // 1000) + loop(n % 1000)), PLAY, LINE + "100,000 times"),
    Case("JUMPS", "jumps", counting, PLAY, LINE + "10,000 times", (10_000, 10_010)),
    Case("JUMPS", "hidden rolls", lambda n: start(f"<<for _i range {n - 1}>><<set _r to random(1)>><</for>><<set _r to random(1)>>"), PLAY, LINE + "10,000 hidden"),
    Case("DICE", "of 1,000 sides", lambda n: rolled(f"{n}d1000"), ODDS + " --of r", LINE + "limit of 100 dice"),
    Case("SIDES", "one die", lambda n: rolled(f"1d{n}"), ODDS + " --of r", LINE + "limit of 1,000 sides"),
    Case("KEPT_POOL_FACES", "half kept", lambda n: rolled(f"{n}d20kh25"), ODDS + " --of r", LINE + "limit of 1,000 faces", (50, 51)),
    Case("RANKED_TOTALS", "in braces", lambda n: rolled(f"{{1d1000,1d500+{n - 500}}}kh1"), ODDS + " --of r", LINE + "limit of 2,000", (1000, 1001)),
    Case("ROLLS_IN_BRACES", "half kept", lambda n: rolled(f"{{{','.join(['1d200'] * n)}}}kh5").replace("200", "180"), ODDS + " --of r", LINE + "limit of 10 rolls"),
    Case("MULTIPLIED_PAIRS", "by a d100", lambda n: rolled(f"1d100*1d{n}"), ODDS + " --of r", LINE + "limit of 10,000", (100, 101)),
    Case("DICE_CHARACTERS", "zeros", lambda n: rolled("1d6+".ljust(n, "0")), ODDS, LINE + "limit of 1,000 char"),
    Case("DICE_NUMBER", "a total", lambda n: rolled(f"1d6+{n - 6}"), ODDS + " --of r", LINE + "limit of 1,000,000,000,000"),
    Case("DICE_SPREAD", "multiplied", lambda n: rolled(f"1d2*{n}"), ODDS + " --of r", LINE + "limit of 1,000,000 from"),
    Case("DICE_RESULTS", "thousands", lambda n: rolled(f"1d{n // 1000}*1000+1d1000"), ODDS + " --of r", LINE + "limit of 100,000", (100_000, 101_000)),
    Case("CUT_OFF_DIGITS", "exploding coins", lambda n: rolled(f"{n}d2!"), ODDS + " --of r", "", (1, 100)),
    Case("TRIES_OF_AN_OLD_WALK", "digits left out", old_walk, "test a.twee a.walk", "FAIL .*" + LINE, (2, 6)),
    Case("SEARCH_STEPS", "texts of so many answers", texts, CHECK, LINE + "limit of 1,000,000 steps", (12, 30)),
    Case("SEARCH_SECONDS", "slow steps", busy, CHECK, LINE + "incomplete", (4, 12), slow="past", seconds=125),
    Case("DIAGRAM_NODES", "products of inputs", products, CHECK, LINE + "limit of", (30, 100_000), slow="past", seconds=125),
    Case("RECKONED_MOVES", "a duel's hit points", lambda _: DUEL.replace("1000", "2000") + ENDS, ODDS + " --set n={}", "limit of", (1000, 1500), too_big="within"),
    Case("FRACTION_BYTES", "a duel's hit points", lambda _: DUEL + ENDS, ODDS + " --json --set n={}", "limit of", (400, 700), slow="within", too_big="within"),
    Case("STEPS_FOR_A_PASSAGE", "a chain", chain, ODDS, "", (33_333, 100_000)),
    Case("ODDS_ERROR", "a long walk", lambda _: WALK + ENDS, ODDS + " --set n={}", "", (500, 5000)),
    Case("NEGLIGIBLE", "a count with no end", lambda n: counting("9999999", f'<<roll "$r" "1d{n}" "R">>').replace("$n lt 9999999", "$r gt 1"), ODDS + " --of n", "", (2, 100)),
    Case("ODDS_ROWS", "one input", lambda _: start('<<ask "$n" 1 20000 "N">>'), ODDS + " --set n=1..{}", "limit of 10,000"),
    Case("PRINTED_PASSAGES", "a chart as PDF", chain, PDF, "limit of 20,000", slow="within"),
    Case("PRINTED_PASSAGES", "a book as PDF", chain, PDF + " --layout book", "limit of 20,000", slow="within"),
    Case("PRINTED_PASSAGES", "a site", chain, "site a.twee -o out", "limit of 20,000", slow="within", too_big="within"),
    Case("PICTURED_PASSAGES", "a map as PNG", chain, "export a.twee -o out.png --layout map", "limit of 1,000 "),
    Case("PICTURED_PASSAGES", "cards to cut out", chain, PDF + " --layout cards --card poker", "limit of 1,000 "),
    Case("WRITTEN_OUT", "includes", lambda n: start('<<include "A">>' * n) + ":: A\nA word.", PDF + " --layout book", LINE + "most 2,000"),
    Case("DIAGRAMMED", "a chain", chain, PAGE, "", (5000, 5001)),
    Case("BOXES_ON_A_PAGE", "on the largest paper", lambda n: {"a.mmd": "graph\n" + "".join(f"n{i // 2}-->n{i + 1}\n" for i in range(n - 1))}, "export a.mmd -o out.pdf --paper 5000x5000mm", ""),
    Case("LEAST_PAPER_MM", "a square", lambda _: chain(9), PDF + " --paper {0}x{0}mm", "from 100 to", (100, 99)),
    Case("MOST_PAPER_MM", "a square", lambda _: chain(9), PDF + " --paper {0}x{0}mm", "to 5,000 mm"),
    Case("LEAST_CARD_MM", "a square", lambda _: chain(9), PDF + " --layout cards --card {0}x{0}mm", "from 50 to", (50, 49)),
    Case("MOST_MARGIN_MM", "all round", lambda n: themed(f'margins = "{n}mm"'), THEMED, LINE + "to 60 mm"),
    Case("LEAST_WITHIN_MARGINS_MM", "the paper's side", lambda _: themed('margins = "20mm"'), THEMED + " --paper {0}x{0}mm", "a.toml .*less than 70 mm", (110, 109)),
    Case("THEME_BYTES", "blank lines", lambda n: themed("\n" * n), THEMED, "a.toml .*limit of 65,536"),
    Case("THEME_BYTES", "site.toml", lambda n: {"a.twee": chain(2), "site.toml": "\n" * n}, "site a.twee -o out", "site.toml .*limit of 65,536"),
    Case("FONT_BYTES", "padded", font, THEMED, LINE + "limit of 64 MB"),
    Case("PICTURE_BYTES", "padded noise", lambda n: pictured(picture(2000, 2000, seed=1).ljust(n, b"\0")), PDF, LINE + "limit of 16 MB"),
    Case("ALL_PICTURES_BYTES", "megabytes of noise, page", lambda n: pictured(*(picture(512, 384, seed=i) for i in range(n))), PAGE, LINE + "limit of 128 MB", (127, 128)),
    Case("ALL_PICTURES_BYTES", "megabytes of noise, PDF", lambda n: pictured(*(picture(512, 384, seed=i) for i in range(n))), PDF, LINE + "limit of 128 MB", (127, 128)),
    Case("PICTURE_PIXELS", "5,000 high", lambda n: pictured(picture(n // 5000, 5000)), PDF, LINE + "limit of 50,000,000", (50_000_000, 50_005_000)),
    Case("PICTURE_SIDE", "a square", lambda n: pictured(picture(n, n)), PDF, ""),
]
