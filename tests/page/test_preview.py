"""The preview, as a designer uses it."""

from contextlib import ExitStack
from pathlib import Path

import pytest
from pages import assert_sound
from playwright.sync_api import expect
from previews import drawn, previewing, settled
from support import awkward_twee

CLIMB = """:: StoryTitle
Climb
:: Start
Chalk your hands.
[[Climb->Wall]]
:: Wall
<<ask "$skill" 0 2 "Skill">><<pick "$rope" "Rope" "none" "hemp">><<roll "$r" "1d4" "Climb">>
<<if $rope is "hemp" or $r + $skill gte 4>>[[Top]]<<else>>[[Slip]]<</if>>
:: Slip
<<roll "$g" "1d2" "Grab">>
<<if $g is 2>>[[Top]]<<else>>[[Fallen]]<</if>>
:: Top [end]
You are up.
:: Fallen [end]
You are down.
"""


@pytest.fixture
def preview(new_context):
    with ExitStack() as stack:

        def preview(*arguments, **options):
            address = stack.enter_context(previewing(*arguments)).address
            page = new_context(**{"viewport": {"width": 1400, "height": 850}} | options).new_page()
            stack.callback(page.close)
            page.goto(address)
            return page

        yield preview


def game(page):
    settled(page)
    expect(page.locator("iframe")).to_have_count(1)
    return page.frame_locator("iframe")


def odds(page):
    settled(page)
    return page.locator("#outcomes li p").all_text_contents()


def assert_inside(page, words, mark):
    outline, text = (page.locator(each).first.bounding_box() for each in (mark, f"#chart text:has-text('{words}')"))
    assert all(0 < text[at] - outline[at] < outline[side] for at, side in (("x", "width"), ("y", "height")))


def test_the_walk_and_the_picture_outlast_an_edit_a_break_and_its_mending(preview, write):
    page = preview(path := write(CLIMB))
    game(page).locator(".choice").click()
    expect(page.locator(".here")).to_have_count(1)

    edited = CLIMB.replace("are up", "are aloft").replace("Climb\n", "Ascent\n", 1)
    write(edited, "saved by moving").replace(path)
    drawn(page, "aloft")
    expect(game(page).locator("h1").first).to_have_text("Ascent")
    expect(game(page).locator("#passage")).to_have_text("Wall")

    write(edited.replace("[[Fallen]]<</if>>", "[[Fallen]]").replace("aloft", "lost"))
    expect(page.locator("#error")).to_contain_text("flow.twee:11")
    expect(page.locator("#error code")).to_contain_text("<<if $g is 2>>")
    drawn(page, "aloft")
    path.unlink()
    page.reload()
    expect(page.locator("#error")).to_contain_text("There is no flow")
    drawn(page, "aloft")

    write(CLIMB)
    drawn(page, "are up")
    expect(page.locator("#error")).to_be_hidden()
    expect(game(page).locator("#passage")).to_have_text("Wall")


def test_a_finding_is_marked_quoted_and_played(preview, write):
    page = preview(write(CLIMB.replace("<<if $g is 2>>", "<<assert $g is 2>>\n<<if $g is 2>>")))
    game(page).locator(".choice").click()
    finding = page.locator(".finding", has_text="assertion")
    assert finding.locator(".place, mark").all_text_contents() == ["flow.twee:11", "<<assert $g is 2>>"]
    assert_inside(page, "Grab", ".fault.error:not(.near)")
    finding.click()
    expect(page.locator(".picked")).to_have_count(1)
    expect(page.frame_locator("iframe").last.locator("#character")).to_have_text("Witness")
    expect(game(page).locator("#controls")).to_contain_text("does not hold")
    game(page).get_by_role("button", name="Party").last.click()
    expect(game(page).locator("#cast li")).to_have_count(2)


def test_an_overlap_quotes_its_rules(preview, write):
    rules = ["<<when $r lt 4>>", "<<when $r gt 2>>"]
    oneof = "\n".join(["<<oneof>>", *rules, "<</oneof>>"])
    page = preview(write(f':: Start\n<<roll "$r" "1d6" "R">>{oneof}[[Out]]\n:: Out [end]'))
    expect(page.locator(".finding mark")).to_have_text(rules)
    expect(page.locator("#outcomes")).to_contain_text("The findings show how play gets there.")


def test_a_finding_in_what_the_chart_does_not_draw_is_marked_where_that_is_used(preview, write):
    aside = ':: Aside\n<<grip>>\n:: Kit [widget]\n<<widget "grip">>Hold on. <<if $g is 3>>Never.<</if>><</widget>>\n'
    page = preview(write(CLIMB.replace('"Grab">>', '"Grab">><<include "Aside">>') + aside))
    expect(page.locator(".finding")).to_contain_text("Kit")
    settled(page)
    assert_inside(page, "Grab", ".fault.near")


def test_the_odds_follow_sliders_lists_and_modules(preview, write):
    write(":: Slip\n[[Fallen]]", "modules/flow/grim.twee")
    page = preview(write(CLIMB))
    assert odds(page) == ["Top 100%"]
    page.get_by_label("Rope").select_option("none")
    settled(page)
    page.get_by_role("slider", name="Skill").fill("0")
    assert odds(page) == ["Top 62.50%", "Fallen 37.50%"]
    page.get_by_role("switch", name="Chance of reaching").check()
    expect(page.locator(".chance[data-passage=Slip]")).to_have_text("75%")
    page.get_by_role("slider", name="Skill").press("ArrowRight")
    expect(page.locator(".chance[data-passage=Slip]")).to_have_text("50%")
    page.get_by_role("switch", name="grim").check()
    assert odds(page) == ["Top 50.00%", "Fallen 50.00%"]


@pytest.mark.parametrize(
    ("role", "name", "key", "chance"),
    [("switch", "grim", "Space", "25.00%"), ("slider", "Skill", "ArrowRight", "75.00%")],
)
def test_the_answer_to_an_earlier_setting_is_not_called_up_to_date(preview, write, role, name, key, chance):
    write(":: Slip\n[[Fallen]]", "modules/flow/grim.twee")
    page = preview(write(CLIMB))
    page.get_by_label("Rope").select_option("none")
    settled(page)
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        window.held = [];
        WebSocket.prototype.send = function (request) { held.push(() => send.call(this, request)); };
    }""")
    page.get_by_role("slider", name="Skill").fill("0")
    page.get_by_role(role, name=name).press(key)
    page.evaluate("held.shift()()")
    expect(page.locator("#outcomes")).to_contain_text("Top 62.50%")
    assert page.text_content("#state") == "Working"
    page.evaluate("held.shift()()")
    assert f"Top {chance}" in odds(page)


def test_paper_and_theme_reach_the_chart_and_the_download(preview, write):
    write('footer = "First printing"', "house.toml")
    page = preview(write(CLIMB), "--theme", "house.toml")
    drawn(page, "First printing")
    write('footer = "Second printing"', "house.toml")
    drawn(page, "Second printing")
    page.select_option("#paper", "letter")
    page.select_option("#orientation", "landscape")
    page.select_option("#theme", "ink")
    expect(page.locator("#sheets svg")).to_have_attribute("viewBox", "0 0 792.00 612.00")
    expect(page.locator("#chart")).not_to_contain_text("printing")
    page.click("summary")
    with page.expect_download() as download:
        page.get_by_role("button", name="Flowchart SVG").click()
    assert download.value.suggested_filename == "flow.svg"
    assert 'viewBox="0 0 792.00 612.00"' in Path(download.value.path()).read_text(encoding="utf-8")


def test_a_save_leaves_the_menu_open_and_the_focus_where_it_was(preview, write):
    page = preview(write(CLIMB))
    game(page)
    page.click("summary")
    write(CLIMB.replace("Chalk", "Dry"))
    drawn(page, "Dry")
    expect(game(page).locator("body")).to_contain_text("Dry your hands")
    expect(page.locator("summary")).to_be_focused()
    expect(page.get_by_role("button", name="Flowchart SVG")).to_be_visible()

    game(page).locator(".choice").click()
    write(CLIMB)
    drawn(page, "Chalk")
    expect(game(page).locator("#passage")).to_be_focused()


def test_a_finding_on_a_later_page_is_brought_into_view(preview, write):
    page = preview(
        write(
            ":: Start\nNear or far?\n[[Far]] [[Near]]\n:: Near [end]\n:: Far [chart-page]\nDistant.\n[[Lost]] [[Start]]"
        )
    )
    page.locator(".finding", has_text="broken-link").click()
    expect(page.locator("#chart text", has_text="Distant").last).to_be_in_viewport()
    expect(page.locator(".picked")).to_be_in_viewport()
    assert page.locator("#sheets svg").count() == 3


def test_ctrl_c_is_quiet_in_the_midst_of_a_search(preview):
    page = preview("life-points")
    page.wait_for_selector("iframe")
    page.wait_for_timeout(500)
    drawn(page, "Life Points")


def test_a_mermaid_file(preview, write):
    page = preview(write("flowchart TD\n a[Duck] --> b([Safe])", "chart.mmd"))
    drawn(page, "Duck")
    write("flowchart TD\n a[Dodge] --> b([Safe", "chart.mmd")
    expect(page.locator("#error")).to_contain_text("chart.mmd:2")
    drawn(page, "Duck")
    write("flowchart TD\n a[Dodge] --> b([Safe])", "chart.mmd")
    drawn(page, "Dodge")


def test_a_folder_gains_a_file(preview, write):
    page = preview(write(":: Start\n[[Cellar]]", "rules/start.twee").parent)
    expect(page.locator(".finding").first).to_contain_text("start.twee:2")
    write(":: Cellar [end]\nCobwebs.", "rules/more/cellar.twee")
    drawn(page, "Cobwebs")
    expect(page.locator("#found")).to_contain_text("Clean")


def test_text_stays_text_and_the_page_is_sound(preview, write, screen):
    page = preview(write(awkward_twee() + ":: <img src=x>\n[[<b>Lost]]"), **screen)
    game(page)
    assert page.text_content("#title") == "</title><i>T"
    assert page.locator("body img, body b, body i").count() == 0
    expect(page.locator("#found")).to_contain_text("<img src=x>")
    assert_sound(page)
