from pathlib import Path
from xml.etree import ElementTree

import pytest
from drawn import SVG, Rect, outline
from pdfs import Printed, area_of, pixels
from PIL import Image
from support import flow_of, run

import flowrun

LAYOUTS = ["chart", "cards", "book", "map"]
CLIMB = """
    :: Start
    The wall is high, wet and covered with moss. Will you climb it, or go the long way round by the mill?
    [[Climb->Roll]] [[Go round->Mill]]
    :: Roll
    <<roll "$r" "1d20" "Climbing">><<if $r gte 12>>[[Up->Top]]<<else>>[[Down->Start]]<</if>>
    :: Top [end]
    You are on top of the wall, and can see the whole of the valley.
    :: Mill [end]
    You reach the mill as the sun goes down.
"""
MARKUP = "#panic() $x$ </text></style><b>&amp; {title} \\"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_takes_the_fonts_colours_logo_lines_and_margins(write, layout):
    Image.new("RGB", (90, 90), (1, 200, 3)).save("logo.png")
    theme = write(
        f"""logo = "logo.png"\nheader = 'Top {MARKUP}'\nfooter = 'Foot {MARKUP}'
        [margins]\nleft = "40mm"\ntop = "1in"\nright = "2cm"\nbottom = "90pt"
        [fonts]\ntext = "Crimson Pro"\nheading = "Cinzel"\n[colours]\npaper = "#fff0e0"\naccent = "#600040"
        """,
        "theme.toml",
    )
    content = flow_of(CLIMB).render("pdf", layout, theme=theme, orientation="portrait")
    pdf, image = Printed(content), pixels(content)
    letters = [Rect(each["x0"], each["top"], each["x1"], each["bottom"]) for each in pdf.letters[0]]
    assert (f"Top {MARKUP}" in pdf, f"Foot {MARKUP}" in pdf, "twee" in pdf) == (True, True, False)
    assert {"CrimsonPro", "Cinzel"} <= pdf.fonts
    assert all(Rect(113.4, 72, 595.3 - 56.7, 841.9 - 90).holds(letter, slack=4) for letter in letters)
    assert (image.getpixel((3, 3)), area_of((1, 200, 3), image) > 300) == ((255, 240, 224), True)
    assert (0x60, 0, 0x40) in {
        tuple(round(255 * part) for part in each["non_stroking_color"]) for each in pdf.letters[0]
    }


@pytest.mark.parametrize("layout", ["chart", "map"])
def test_a_themes_text_stays_text_in_svg(write, layout):
    theme = write(f"base = 'fantasy'\nfooter = '{MARKUP}'", "theme.toml")
    svg = ElementTree.fromstring(flow_of(CLIMB).render("svg", layout, theme=theme))
    assert MARKUP in ["".join(text.itertext()) for text in svg.iter(f"{SVG}text")]
    assert "font-family:'Crimson Pro'" in svg.find(f"{SVG}style").text


def test_the_chart_measures_its_words_in_the_themes_font(write):
    """Cinzel is a third wider than flowrun's own typeface."""
    flow, theme = flow_of(CLIMB), write('fonts.text = "Cinzel"', "theme.toml")
    groups = ElementTree.fromstring(flow.render("svg", theme=theme)).iter(f"{SVG}g")
    letters = Printed(flow.render("pdf", theme=theme)).letters[0]
    for box in (group for group in groups if group.get("class") == "box"):
        rect = outline(box[0])
        within = [
            each["text"] for each in letters if rect.holds(Rect(each["x0"], each["top"], each["x1"], each["bottom"]))
        ]
        assert "".join(within) == "".join("".join(box.itertext()).split())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_ink_theme_has_no_colour_and_no_tints(layout):
    image = pixels(flow_of(CLIMB).render("pdf", layout, theme="ink"))
    usual = pixels(flow_of(CLIMB).render("pdf", layout))
    assert all(red == green == blue for _, (red, green, blue) in image.getcolors(1 << 24))
    assert area_of((255, 255, 255), image) > area_of((255, 255, 255), usual)


@pytest.mark.parametrize("theme", ["ink", "fantasy"])
def test_forge_keeps_to_one_page_in_every_theme(theme):
    flow = flowrun.load("forge-dying")
    assert [len(Printed(flow.render("pdf", layout, theme=theme)).sizes) for layout in ("chart", "cards")] == [1, 1]


def test_a_bad_theme_writes_nothing(write):
    write('\n[colours]\naccent = "bleu"', "theme.toml")
    for command in ("export", "-o", "out.pdf"), ("site", "-o", "out"):
        result = run(*command, "srd-death-saves", "--theme", "theme.toml")
        assert (result.returncode, result.stderr[:65]) == (
            2,
            'theme.toml:3: There is no colour "bleu". Did you mean "blue"? Use',
        )
    assert [path.name for path in Path().iterdir()] == ["theme.toml"]


def test_margins_must_leave_room_and_the_logo_is_never_written_over(write):
    Image.new("RGB", (9, 9)).save("logo.png")
    theme = write('margins = "50mm"\nlogo = "logo.png"', "theme.toml")
    with pytest.raises(flowrun.FlowError, match="leave less than 70 mm of a5"):
        flow_of(CLIMB).render("pdf", paper="a5", theme=theme)
    with pytest.raises(flowrun.FlowError, match="Write to another name"):
        flow_of(CLIMB).export("logo.png", theme=theme)


def test_a_site_takes_the_theme_that_site_toml_names(write):
    write(":: Start [end]\nDone.", "rules/rule.twee")
    write('theme = "house.toml"', "rules/site.toml")
    write('footer = "By <Us>"\ncolours.accent = "#600040"', "rules/house.toml")
    assert run("site", "rules/rule.twee", "-o", "out").returncode == 0
    pages = [path.read_text(encoding="utf-8") for path in Path("out").rglob("*.html")]
    assert [("By &lt;Us&gt;" in page, "--accent:#600040" in page) for page in pages] == [(True, True)] * 3
    assert ["By <Us>" in Printed(path.read_bytes()) for path in Path("out").rglob("*.pdf")] == [True] * 4
