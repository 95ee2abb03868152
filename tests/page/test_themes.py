import pytest
from pages import assert_sound, log_of, press
from PIL import Image
from support import HEBREW, ROOT, flow_of

import flowrun

LUCK = ':: Start\n<<roll "$r" "1d6" "Chance">><<if $r gt 3>>[[Oui]]<<else>>[[Non]]<</if>>\n:: Oui [end]\n:: Non [end]'
MARKUP = "</style></script><b>&amp;' \\"


@pytest.fixture
def open_page(new_context, write):
    def open_page(flow, theme="default", **options):
        page = new_context(viewport={"width": 360, "height": 740}, **options).new_page()
        page.goto(write(flow.render("html", theme=theme), "page.html").as_uri())
        return page

    return open_page


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("theme", ["ink", "fantasy"])
def test_each_theme_is_legible(open_page, theme, scheme):
    page = open_page(flow_of(LUCK), theme, color_scheme=scheme)
    fonts = "document.fonts.ready.then((all) => [...all].filter((it) => it.status == 'loaded').map((it) => it.family))"
    assert {name.strip('"') for name in page.evaluate(fonts)} == (
        {"Cinzel", "Crimson Pro"} if theme == "fantasy" else set()
    )
    assert_sound(page)


def test_a_french_page_speaks_french(open_page):
    page = open_page(flow_of(LUCK), ROOT / "docs/french.toml")
    assert page.inner_text(".prompt") == "Chance Lancer 1d6. Indiquez le nombre obtenu."
    press(page, "2")
    assert "2 vaut au plus 3." in page.inner_text("#text")
    assert (page.inner_text("#controls"), page.inner_text("#character")) == ("Fin", "Personnage 1")
    assert page.locator("nav button").all_inner_texts() == ["Annuler", "Journal", "Groupe", "Rejouer"]


def test_a_themes_words_stay_text_and_may_reorder_their_fields(open_page, write):
    Image.new("RGB", (9, 9)).save("logo.png")
    words = f"more = '''{MARKUP}'''\n'{{low}} to {{high}}' = '''{{high}} {MARKUP} {{low}}'''"
    theme = write(f"logo = 'logo.png'\nheader = '''{MARKUP}'''\nfooter = 'Ours'\n[words]\n{words}", "theme.toml")
    page = open_page(flow_of(':: Start\n<<ask "$n" 2 7 "How many">>'), theme)
    assert page.locator("#app .imprint").all_inner_texts() == [MARKUP, "Ours"]
    assert (page.inner_text(".prompt"), page.is_visible("header .logo")) == (f"How many 7 {MARKUP} 2", True)
    assert_sound(page)


def test_a_picture_shows_in_play_and_in_the_gamebook(open_page, write):
    Image.new("RGB", (900, 300)).save("wall.png")
    flow = flowrun.load(write(":: Start\n[[Go]]\n:: Go [end]\n[img[A wall|wall.png]]"))
    page = open_page(flow)
    press(page, "Go")
    assert page.get_by_alt_text("A wall").evaluate("it => it.decode().then(() => it.naturalWidth)") == 900
    assert log_of(page)[0] == "Go"
    assert_sound(page)
    box = open_page(flow, java_script_enabled=False).locator("#book .picture").bounding_box()
    assert round(box["width"] / box["height"]) == 3


def test_hebrew_runs_from_the_right_with_its_dice_whole(open_page):
    page = open_page(flow_of(HEBREW.replace("1d20", "1d6!")))
    lefts = page.eval_on_selector(
        "#text p",
        """({ firstChild: text }) => [...text.data].slice(0, 11).map((_, at) => {
            const range = new Range();
            range.setStart(text, at), range.setEnd(text, at + 1);
            return range.getBoundingClientRect().left;
        })""",
    )
    assert (
        "".join(letter for _, letter in sorted(zip(lefts[:6] + lefts[7:], "הטילו 1d6!", strict=True)))
        == "1d6! " + "הטילו"[::-1]
    )
    assert lefts[0] > 320
    assert_sound(page)


def test_a_french_page_has_french_for_a_bare_arrow_and_for_what_it_cannot_show(open_page):
    flow = flow_of(':: Start\n<video src="//films/mur.mp4"></video>\n[[Continue->Fin]]\n:: Fin [end]')
    page = open_page(flow, ROOT / "docs/french.toml")
    assert (page.inner_text("#text p").strip(), page.inner_text("#controls")) == ("[vidéo]", "Continuer")
    assert "[vidéo]" in page.text_content("#book")
    press(page, "Continuer", "Journal")
    assert "Continuer" in page.inner_text("#entries")
