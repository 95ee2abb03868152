"""Stories that change in place, on the page."""

from pages import offered
from playwright.sync_api import expect
from support import flow_of

STORY = """
    :: Start
    You see a (link: "box")[box with a ring in it] by the |door>[red door]. (click: ?door)[It is (link: "open")[(go-to: "Out")].]
    :: Out
    Daylight.
"""


def test_words_are_tapped_and_change_where_they_stand(visit):
    page = visit(flow_of(STORY, "Harlowe"))
    words = page.locator("#text .link")
    expect(words).to_have_text(["box", "red door"])
    words.first.click()
    words.first.click()
    expect(page.locator("#text p")).to_have_text("You see a box with a ring in it by the red door. It is open.")
    page.reload()
    assert offered(page) == ["open"]
    words.first.click()
    expect(page.locator("#text p")).to_have_text("Daylight.")


def test_logic_that_is_not_run_is_marked_and_play_goes_on(visit):
    page = visit(flow_of(":: Start\nBefore <<run setup.ring()>> after.\n[[On]]\n:: On\nOver."))
    assert "not run" in page.text_content("#text")
    assert page.locator(".choice").all_text_contents() == ["On"]
