import re
import tomllib
from pathlib import Path
from textwrap import dedent

import pytest
from pdfs import Printed
from support import ROOT, flow_of

import flowrun
from flowrun import bundled
from flowrun.site import build_site
from flowrun.theme.reading import load_theme
from flowrun.theme.starter import starter
from flowrun.theme.words import SPOKEN, page_phrases, replaceable

FRENCH = ROOT / "docs/french.toml"
ESCALADE = """
    :: StoryTitle
    Escalade
    :: StoryInit
    <<set $chutes to 0>>
    :: Mur
    <<ask "$force" -2 5 "Force" once>><<roll "$jet" "3d6dl1" "Jet">>
    <<if $jet + $force gte 9>>[[Sommet]]<<else>><<set $chutes += 1>>[[Chute]]<</if>>
    :: Chute
    <<if $chutes gte 3>>[[Continue->Mort]]<<else>>[[Mur]] [[Continue->Mort]]<</if>>
    :: Sommet [end]
    <audio src="//chants/adieu.ogg"></audio> Adieu.
    :: Mort [end]
    Adieu.
"""


def test_the_french_theme_has_every_phrase():
    assert set(load_theme(FRENCH).words) == set(replaceable()), "Bring docs/french.toml up to date."


def not_french(text):
    def words_in(text):
        return set(re.findall(r"[^\W\d]{2,}", text.lower()))

    french = re.sub(r"{.*?}", "", " ".join(load_theme(FRENCH).words.values()))
    return words_in(text) - words_in(french) - {"escalade", "force", "mur", "chute", "chutes", "sommet", "mort", "dl"}


@pytest.mark.parametrize("options", [{}, {"layout": "cards"}, {"layout": "cards", "card": "poker"}, {"layout": "book"}, {"layout": "map"}], ids=str)  # fmt: skip
def test_a_french_rule_prints_in_french_throughout(options):
    pdf = Printed(flow_of(ESCALADE, start="Mur").render("pdf", theme=FRENCH, **options))
    printed = " ".join(page.extract_text() for page in pdf.reader.pages)
    assert not_french(printed) <= {"adieu"}
    assert re.search("Sommet|Adieu", printed)


def test_a_french_site_is_in_french_throughout(write):
    write(":: Mort [end]\nAdieu, adieu.", "modules/escalade/force.twee")
    build_site([flowrun.load(write(dedent(ESCALADE), "escalade.twee"), start="Mur")], Path("out"), theme=FRENCH)
    for name in "index.html", "escalade/index.html", "escalade/odds-2.svg":
        page = re.sub("(?s)<style>.*?</style>", "", Path("out", name).read_text(encoding="utf-8"))
        said = " ".join([re.sub("<[^<>]*>|&\\w+;", " ", page), *re.findall('(?:alt|aria-label)="(.*?)"', page)])
        assert ("Escalade" in said or "Avec force" in said, not_french(said) - {"twee"}) == (True, set()), name


def test_the_list_of_phrases_is_what_the_page_says():
    scripts = "".join(path.read_text(encoding="utf-8") for path in (bundled.TEMPLATES / "page").rglob("*.js"))
    # A field may hold a phrase of its own.
    starts = (scripts[found.end() :] for found in re.finditer("say`", scripts))
    said = {re.sub(r"\${(?:[^{}]|{[^{}]*})*}", "{}", rest[:400]).partition("`")[0] for rest in starts}
    asked = {"each face", "how many", "the total", "the total kept", "the number rolled", "the number kept"}
    assert said | asked == {re.sub("{.*?}", "{}", phrase) for phrase in SPOKEN}
    assert set(re.findall(r'say\("(.*?)"', bundled.template_text("page/page.html"))) <= set(page_phrases())


@pytest.mark.parametrize("name", bundled.themes())
def test_a_starter_is_its_theme_and_every_phrase_can_be_uncommented(name):
    text = re.sub(r'(?m)^# (?=")', "", starter(name))
    Path("house.toml").write_text(text, encoding="utf-8")
    assert load_theme("house.toml")[:4] == load_theme(name)[:4]
    assert list(tomllib.loads(text)["words"]) == replaceable()
