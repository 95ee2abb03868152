import shutil
from pathlib import Path

import pytest
from PIL import Image

from flowrun import FlowError
from flowrun.theme.reading import load_theme
from flowrun.theme.typefaces import packaged


def theme_of(text):
    Path("house").mkdir(exist_ok=True)
    Path("house/theme.toml").write_text(text, encoding="utf-8")
    return load_theme("house/theme.toml")


def refusal(text):
    with pytest.raises(FlowError) as raised:
        theme_of(text)
    return raised.value.at.line, raised.value.message


def test_a_theme_changes_only_what_it_names_in_its_base():
    theme = theme_of('base = "fantasy"\n[margins]\nleft = "1in"\n[colours]\naccent = "Navy"\nroll = "#DEF"')
    assert (theme.colours.accent, theme.colours.paint("start").fill) == ("#000080", "#000080")
    assert (theme.colours.paint("roll").fill, theme.colours.paper) == ("#ddeeff", load_theme("fantasy").colours.paper)
    assert (theme.margins.left, round(theme.margins.top), theme.fonts.heading.family) == (72, 31, "Cinzel")


def test_a_file_as_windows_saves_it_reads_the_same():
    assert theme_of('\ufefffooter = "Mine"\r\n\r\nmargins = " 1,5 CM "\r\n')[2:7] == (
        (42.52,) * 4,
        "none",
        None,
        "",
        "Mine",
    )


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('# Mine\n\nfoter = "x"', 3, 'Did you mean "footer"?'),
        ('footer = """a\nb"""\n[colors]\nink = "red"', 3, 'Did you mean "colours"?'),
        ('[colours]\narrows = [\n"red",\n]\nacent = "red"\nink = "black"', 5, 'Did you mean "accent"?'),
        ('[colours]\nink = "black"\nfooter = "x"', 3, "It belongs above the first table."),
        ('[colours]\naccent = "crimsom"', 2, 'Did you mean "crimson"?'),
        ('[colours]\naccent = "7a2014"', 2, 'Did you mean "#7a2014"?'),
        ('[colours]\n\narrows = [\n"red",\n"#7a2O14"]', 3, 'Did you mean "#7a2014"?'),
        ('[colours]\naccent = "red;}</style>"', 2, "There is no colour"),
        ("[colours]\naccent = #7a2014", 2, "Put a colour in quotes."),
        ('[colours]\ngood = ["red", "red", "red"]', 2, "the fill and the outline"),
        ('[colours]\naccent = "red"\npaper = "black"', 3, '"ink" could not be read on "paper"'),
        ('[fonts]\ntext = "Crimsom Pro"', 2, 'Did you mean "Crimson Pro"?'),
        ('[fonts]\ntext = "theme.ttf"', 2, 'There is no file "theme.ttf"'),
        ('[fonts]\ntext = ["theme.toml"]', 2, "not a TrueType or OpenType font"),
        ('fonts = "Cinzel"', 1, "Write [fonts] on a line"),
        ('margins = "12nm"', 1, 'Did you mean "12mm"?'),
        ("margins = 12", 1, 'Did you mean "12mm"?'),
        ('margins = "1 inch"', 1, 'Did you mean "1in"?'),
        ('[margins]\ntop = "1cm"\nleft = "12cm"', 3, 'The nearest to "12cm" is "60mm".'),
        ('border = "ornat"', 1, 'Did you mean "ornate"?'),
        ('base = "fantsy"', 1, 'Did you mean "fantasy"?'),
        ('language = "fr\\" onload=\\"x"', 1, "not the code of a language"),
        ('[words]\n"End" = "Fin"\n"Strat" = "Départ"', 3, 'Did you mean "Start"?'),
        ('[words]\n"Tick {name}." = "Cochez {nam}."', 2, "Did you mean {name}?"),
        ('[words]\n"Tick {name}." = "Cochez {name.__class__}."', 2, "has no field {name.__class__}"),
        ('[words]\n"Tick {name}." = "Cochez {name:>999999}."', 2, "has no field"),
        ('[words]\n"Tick {name}." = "Cochez {name}}."', 2, "A brace here has no partner."),
        ('[words]\n"Add {amount} to {name}." = "Augmentez {name}."', 2, "must keep {amount} and {name}."),
        ('[words]\nEnd = " "', 2, "from 1 to 300 characters"),
        ("header = “Mine”", 1, "Use straight quotes."),
        ('\nheader =\xa0"Mine"', 2, "no-break space"),
        ('```toml\nheader = "Mine"\n```', 1, "backquotes"),
        ("header = 5", 1, "takes text"),
        ('logo = "theme.toml"', 1, "not a whole PNG"),
    ],
)
def test_a_mistake_names_its_line_and_the_nearest_right_value(text, line, words):
    at, message = refusal(text)
    assert (at, words in message) == (line, True), message


def test_fonts_come_from_the_themes_own_files():
    Path("house").mkdir()
    for name, family in ("a.TTF", "Cinzel"), ("b.ttf", "Crimson Pro"):
        shutil.copy(packaged(family).face().path, f"house/{name}")
    fonts = theme_of('[fonts]\ntext = "a.TTF"').fonts
    assert (fonts.text.family, fonts.heading.family, fonts.text.face().path.name) == ("Cinzel", "Cinzel", "a.TTF")
    assert "These hold Cinzel and Crimson Pro." in refusal('[fonts]\ntext = ["a.TTF", "b.ttf"]')[1]


@pytest.mark.parametrize("key", ["logo", "fonts.text"])
@pytest.mark.parametrize("name", ["../secret.png", "..\\secret.png", "./link.png", "{here}/secret.png"])
def test_no_file_outside_the_themes_folder_is_read(key, name):
    Image.new("RGB", (4, 4)).save("secret.png")
    Path("house").mkdir()
    Path("house/link.png").symlink_to("../secret.png")
    assert "is outside the theme's folder" in refusal(f"{key} = '{name.format(here=Path.cwd())}'")[1]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("# Mine\n" + "a." * 30_000 + "a = 1", 2, "limit of 40 levels"),
        ("a = {" + '"a" . ' * 41 + "a = 1}", 1, "limit of 40 levels"),
        ("\na = " + "[" * 400 + "]" * 400 + "\n\n#", 2, "limit of 40 levels"),
        ("\nmargins = " + "9" * 5000, 2, "number is too long"),
        ("margins = 0x" + "f" * 5000, 1, "number is too long"),
        ('header = """' + "\n" * 60_000 + '"""\nfoter = 1', 60_002, '"footer"?'),
        ("header = '''[\n'''' # [ '\nfooter = \"[\\\"" + "a." * 50 + '"\nborder = [\n1]', 4, "takes text"),
    ],
    ids=range(7),
)
def test_toml_of_any_shape_is_refused_at_its_line(text, line, words):
    at, message = refusal(text)
    assert (at, words in message) == (line, True), message


def test_a_title_is_shown_its_place(write):
    with pytest.raises(FlowError, match="It belongs in the flow: as StoryTitle"):
        load_theme(write('title = "Travel"', "house.toml"))
