import pytest
from pages import assert_sound
from playwright.sync_api import expect
from support import AWKWARD_NAMES, awkward_twee, flow_of

import flowrun

FORGE = flowrun.load("forge-dying")
CHAIN = ":: Start\n[[One]]\n:: One\n[[Two]]\n:: Two\n[[Three]]\n:: Three [end]\n"


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=name.isdigit()).click()


def usual(page, times=1):
    for _ in range(times):
        page.click("#controls .usual")


def type_answer(page, text):
    page.fill("#answer", text)
    page.press("#answer", "Enter")


def at(page):
    return page.inner_text("#passage")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_forge_to_death_with_typed_rolls(visit, scheme):
    page = visit(FORGE, color_scheme=scheme)
    usual(page, 6)
    assert_sound(page)
    usual(page)
    type_answer(page, "11")
    expect(page.get_by_role("alert")).to_contain_text("-5 to 10")
    type_answer(page, "1")
    assert_sound(page)
    type_answer(page, "7")
    expect(page.locator("#result")).to_contain_text("Flat check (1d20): 7 7 against DC 9: failure")
    usual(page, 3)
    assert page.inner_text("#status") == "Dying 2, not stable, DC 9"
    press(page, "1", "critical failure")
    expect(page.locator("#text")).to_contain_text("You are dead.")
    expect(page.locator("#passage")).to_be_focused()
    for dialog in "Log", "Diagram", "Notes", "Character 1":
        press(page, dialog)
        assert_sound(page)
        press(page, "Close")


def test_forge_to_recovery_with_a_tapped_roll_and_undo(visit):
    page = visit(FORGE)
    usual(page, 7)
    press(page, "0", "Roll 1d20")
    expect(page.locator("#text")).to_contain_text("against DC 10")
    press(page, "Undo", "20", "critical success")
    assert page.inner_text("#status") == "Awake"
    press(page, "Log")
    assert page.locator("#entries li").count() == 10


def test_every_control_is_large_and_in_view(visit):
    page = visit(FORGE)
    usual(page, 7)
    press(page, "0")
    boxes = [each.bounding_box() for each in page.locator("#app button, #status").all()]
    assert all(box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"] for box in boxes)
    assert all(
        min(each.bounding_box()["width"], each.bounding_box()["height"]) >= 44
        for each in page.locator("#app button").all()
    )


def test_keys_back_and_forward(visit):
    page = visit(flow_of(CHAIN))
    for key in "1", "Enter", "u", "1":
        page.keyboard.press(key)
    assert at(page) == "Two"
    page.go_back()
    expect(page.locator("#passage")).to_have_text("One")
    page.go_forward()
    expect(page.locator("#passage")).to_have_text("Two")
    press(page, "Restart", "Undo")
    assert at(page) == "Two"


def test_two_characters_survive_a_reload_side_by_side(visit):
    page = visit(flow_of(CHAIN))
    usual(page, 2)
    press(page, "Character 1")
    page.fill("#name", "Mira")
    press(page, "Add")
    usual(page)
    page.reload()
    assert (page.inner_text("#character"), at(page)) == ("Mira", "One")
    press(page, "Mira")
    page.locator("#cast button", has_text="Character 1").click()
    assert at(page) == "Two"
    press(page, "Character 1", "Remove Mira")
    assert page.locator("#cast li").count() == 1


def test_two_tabs_and_two_flows_keep_their_own_walks(visit):
    first = visit(flow_of(CHAIN))
    second = visit(flow_of(CHAIN), context=first.context)
    other = visit(flow_of(f":: StoryTitle\nOther\n{CHAIN}"), "other.html", first.context)
    usual(first, 2)
    expect(second.locator("#passage")).to_have_text("Start")
    second.wait_for_function(
        "Object.keys(localStorage).some((key) => key.endsWith('Character 1') && localStorage[key].includes('Two'))"
    )
    usual(second)
    assert "Another tab" in second.inner_text("#notice")
    for page in first, second, other:
        page.reload()
    assert [at(page) for page in (first, second, other)] == ["Two", "One", "Start"]


def test_it_plays_where_storage_is_blocked(visit, new_context, screen):
    context = new_context(**screen)
    context.add_init_script(
        "for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, {get() { throw Error() }})"
    )
    page = visit(flow_of(CHAIN), context=context)
    usual(page)
    assert "does not let the page save" in page.inner_text("#notice")
    usual(page, 2)
    assert (at(page), page.inner_text("#character")) == ("Three", "Character 1")


def test_a_republished_flow_resumes_as_far_as_it_holds(visit):
    page = visit(flow_of(CHAIN))
    usual(page, 2)
    page = visit(flow_of(CHAIN.replace("[[One]]", "[[Reworded->One]]")), context=page.context)
    assert (at(page), "All of your steps still hold" in page.inner_text("#notice")) == ("Two", True)
    page = visit(flow_of(CHAIN.replace("[[Two]]", "[[Three]]")), context=page.context)
    assert (at(page), "as far as it still holds" in page.inner_text("#notice")) == ("One", True)


def test_a_save_in_format_1_opens_and_a_damaged_one_is_kept(visit):
    page = visit(flow_of(CHAIN))
    keep = "(text) => localStorage.setItem(`flowrun:${JSON.parse(flow.text).id}:Character 1`, text)"
    page.evaluate(keep, '{"version":1,"edition":"0","summary":"","moves":[["choose","One","One",0]]}')
    page.reload()
    assert at(page) == "One"
    page.evaluate(keep, "{broken")
    page.reload()
    assert (at(page), "could not be read" in page.inner_text("#notice")) == ("Start", True)
    assert "{broken" in page.evaluate("Object.values(localStorage)")


def test_the_diagram_marks_the_way_pans_zooms_and_jumps(visit):
    page = visit(FORGE)
    usual(page, 2)
    press(page, "Diagram")
    assert page.locator("#drawing .here").get_attribute("data-name") == "Initiative"
    assert (page.locator("#drawing g.came").count(), page.locator("#drawing path.came").count()) == (3, 2)
    before = page.locator("#drawing .here").bounding_box()
    page.mouse.move(150, 400)
    page.mouse.down()
    page.mouse.move(190, 430)
    page.mouse.up()
    assert page.locator("#drawing .here").bounding_box()["x"] == pytest.approx(before["x"] + 40, abs=1)
    press(page, "Zoom in")
    assert page.locator("#drawing .here").bounding_box()["width"] > before["width"] * 1.3
    page.click('#drawing [data-name="Instant Death"]')
    assert page.input_value("#find") == "Instant Death"
    page.fill("#find", "dying 3")
    press(page, "Jump here")
    page.reload()
    assert (at(page), page.inner_text("#status")) == ("Dying 3", "Dying 3, not stable")


def test_the_diagram_of_a_big_story_draws_only_what_is_in_view(visit):
    page = visit(
        flow_of("".join(f":: P{number}\n[[P{number + 1}]]\n" for number in range(1000)) + ":: P1000", start="P0")
    )
    press(page, "Diagram")
    assert 1 < page.locator("#drawing g").count() < 100


def test_without_scripts_and_in_print_it_is_a_linked_gamebook(visit):
    page = visit(FORGE, java_script_enabled=False)
    for words in "You are at 0 hit points", "Yes":
        page.locator("section:target a, body:not(:has(:target)) #s1 a", has_text=words).click()
    expect(page.locator("section:target")).to_contain_text("You are dead.")
    expect(page.locator("#app")).to_be_hidden()
    page = visit(FORGE)
    expect(page.locator("#book")).to_be_hidden()
    page.emulate_media(media="print")
    assert (page.locator("#book section:visible").count(), page.locator("#book .ways a").count()) == (47, 71)
    page.emulate_media(media="screen")
    page.evaluate("document.documentElement.className = ''")
    assert_sound(page)


def test_hostile_text_stays_text(visit):
    attack = '<img src="https://example.org/x" onerror="alert(1)"><a href="javascript:alert(2)">x</a><script>alert(3)</script>'
    page = visit(flow_of(awkward_twee().replace(":: Start\n", f":: Start\n{attack} {'W' * 200}\n")))
    assert page.title() == "</title><i>T"
    assert page.locator("img, [href^=javascript]").count() == 0
    assert_sound(page)
    for index, name in enumerate(name.replace("\x1b", "␛") for name in AWKWARD_NAMES):
        press(page, f"Way {index}")
        assert (at(page), page.inner_text("#text").strip()) == (name, f"Text {name}")
        press(page, "Undo")


def test_pages_are_small():
    rules = ':: Start\n<<roll "$r" "1d6" "Luck">><<if $r gt 3>>[[Won]]<<else>>[[Lost]]<</if>>\n:: Won [end]\nYes.\n:: Lost [end]\nNo.'
    assert len(flow_of(rules).render("html")) < 45_000
    assert len(FORGE.render("html")) < 140_000


def test_a_jump_asks_for_what_it_skipped_and_back_only_closes_the_diagram(visit):
    page = visit(flowrun.load("million-hit-points"))
    press(page, "Diagram")
    page.fill("#find", "Wounded")
    press(page, "Jump here")
    page.fill("#answer", "3")
    press(page, "Change sign", "OK")
    assert page.inner_text("#status") == "Hit points -3, wounded"
    press(page, "Diagram")
    page.go_back()
    expect(page.locator("#map")).to_be_hidden()
    assert page.inner_text("#status") == "Hit points -3, wounded"


def test_a_double_tap_on_roll_leaves_the_result_in_view(visit):
    page = visit(flowrun.load("srd-death-saves"))
    usual(page, 2)
    page.get_by_role("button", name="Roll 1d20").dblclick()
    assert at(page) == "Death save"
