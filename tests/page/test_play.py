import re

import pytest
from edits import CHAIN, SRD
from pages import add, assert_sound, at, log_of, offered, press, switch, type_answer, usual
from playwright.sync_api import expect
from support import AWKWARD_NAMES, BUNDLED, THREE_PASSAGES, awkward_twee, flow_of

import flowrun
from flowrun import limits
from flowrun.export.page_diagram import diagram_data
from flowrun.paper.look import look_of

FORGE = flowrun.load("forge-dying")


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
    usual(page, 2)
    assert page.inner_text("#status") == "Dying 2, not stable, DC 9"
    press(page, "1")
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
    press(page, "Undo", "20")
    assert page.inner_text("#status") == "Awake"
    press(page, "Log")
    assert page.locator("#entries li").count() == 11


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


def test_a_member_that_is_given_on_export_holds_in_play(visit):
    flow = flow_of(
        ":: StoryInit\n<<set $pc to {str: 1}, $bonus to $pc.str * 2>>\n:: Start [end]\n$pc.str gives $bonus."
    )
    expect(visit(flow, settings={"pc.str": 3}).locator("#text")).to_contain_text("3 gives 6.")


def test_keys(visit):
    page = visit(flow_of(CHAIN))
    for key in "Enter", "Enter", "u", "1":
        page.keyboard.press(key)
    assert at(page) == "Two"
    for key in "r", "u", "u":
        page.keyboard.press(key)
    for _ in range(3):
        page.keyboard.down("Enter")
    assert at(page) == "Two"


@pytest.mark.parametrize(("typed", "steps"), [("2", ["No"]), ("15", []), ("20", []), ("24", [])])
def test_a_number_and_then_enter_is_one_answer(visit, typed, steps):
    page = visit(flow_of(SRD))
    page.keyboard.type(f"{typed}\n")
    assert log_of(page) == steps


def test_a_result_comes_first_and_is_logged_and_a_restart_offers_the_modifier(visit):
    page = visit(FORGE)
    usual(page, 7)
    press(page, "2", "1")
    assert (at(page), page.is_visible("#text table")) == ("Worse", False)
    press(page, "Log")
    last = page.locator("#entries li").all_text_contents()[-2:]
    assert last == ["Flat check (1d20): 1", "Flat checkcritical failure → Dying 3, not stable, DC 8"]
    press(page, "Close", "Restart")
    usual(page, 7)
    assert page.input_value("#answer") == "2"
    press(page, "OK")
    assert (page.inner_text("#status"), page.input_value("#answer")) == ("Dying 1, not stable, DC 8", "")


def test_back_leaves_the_page_at_once_and_undoes_nothing(visit, write):
    page, elsewhere = visit(flow_of(CHAIN)), write("Elsewhere", "elsewhere.html").as_uri()
    for address in elsewhere, page.url:
        page.goto(address)
    usual(page, 2)
    add(page, "Mira")
    usual(page)
    page.evaluate("history.back()")
    page.wait_for_url(elsewhere)
    page.go_forward()
    assert at(page) == "One"
    switch(page, "Character 1")
    assert at(page) == "Two"


def test_ok_on_an_empty_field_changes_nothing(visit):
    page = visit(flow_of(':: Start\n<<ask "$d" 1 99 "Damage">><<roll "$r" "1d6" "Luck">>[[Start]]'))
    for typed, message in ("12", "from 1 to 99"), ("3", "or tap Roll"), ("12", "from 1 to 99"):
        before = log_of(page)
        press(page, "OK")
        type_answer(page, " ")
        assert (message in page.inner_text("#controls .problem"), log_of(page)) == (True, before)
        type_answer(page, typed)
        usual(page, typed == "3")


@pytest.mark.parametrize("gap", [0, 250])
def test_a_double_tap_is_one_action(visit, screen, gap):
    page = visit(flow_of(CHAIN))
    box = page.locator(".choice").bounding_box()
    tap = page.touchscreen.tap if screen.get("has_touch") else page.mouse.click
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    for wait, expected in (gap, "One"), (500, "One"), (0, "Two"):
        tap(box["x"] + 50, box["y"] + 20)
        page.clock.run_for(wait)
        assert at(page) == expected


def test_only_the_end_says_so_and_no_button_there_restarts(visit):
    page = visit(flow_of(":: Start\n[[Rest]]\n:: Rest [end]\n[[Dead]]\n:: Dead [end]\n"))
    usual(page)
    assert page.inner_text("#controls") == "Dead"
    press(page, "Dead")
    assert (page.inner_text("#controls"), log_of(page)[-1]) == ("The end", "The end: Dead")


def test_a_roll_leads_on_to_its_verdict_but_not_through_a_plain_link(visit):
    page = visit(flow_of(SRD.replace("$successes, failures $failures", "$successes of 3, failures $failures of 3")))
    usual(page, 2)
    press(page, "4")
    assert (at(page), page.locator("#status .pips .full").count(), page.locator("#status .pips i").count()) == (
        "Dying",
        1,
        6,
    )
    assert "4 against DC 10: a failure" in page.inner_text("#text")
    press(page, "Undo")
    assert offered(page) == "Death save"
    page = visit(
        flow_of(':: Start\n<<roll "$r" "1d6" "Turns to live">>[[Time runs out->Dead]]\n:: Dead [end]'), "other.html"
    )
    press(page, "4")
    assert offered(page) == ["Time runs out"]


@pytest.mark.parametrize("size", ["100%", "200%"])
def test_the_result_and_a_whole_button_show_on_the_smallest_screen(visit, new_context, size):
    page = visit(flowrun.load("negative-hit-points"), context=new_context(viewport={"width": 320, "height": 568}))
    page.evaluate(f"document.documentElement.style.fontSize = '{size}'")
    press(page, "levelled")
    type_answer(page, "-2")
    expect(page.locator(".answer").last).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".choice").first).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#text").get_by_text("ordinary member")).to_be_hidden()
    assert_sound(page)


@pytest.mark.parametrize("size", ["100%", "200%"])
def test_a_long_table_wraps_on_the_smallest_screen(visit, new_context, size):
    page = visit(FORGE, context=new_context(viewport={"width": 320, "height": 568}))
    page.evaluate(f"document.documentElement.style.fontSize = '{size}'")
    usual(page, 7)
    columns = [" ".join(each.split()) for each in page.locator("#text tr").all_text_contents()]
    assert columns[1:] == [f"{bonus:+} {10 - bonus}".replace("+0", "0").replace("-", "−") for bonus in range(-5, 6)]
    assert page.locator("#text .table").evaluate("it => it.scrollWidth <= it.clientWidth")


@pytest.mark.parametrize("sentences", [1, 3, 5, 20])
def test_with_large_text_a_step_shows_its_top_and_its_end(visit, new_context, sentences):
    twee = f":: Start\n{'A long way down. ' * 30}[[Fall]]\n:: Fall [end]\n{'You fall and fall. ' * sentences}"
    page = visit(flow_of(twee), context=new_context(viewport={"width": 320, "height": 568}))
    page.evaluate("document.documentElement.style.fontSize = '200%'; app.scrollTop = 1e4")
    press(page, "Fall")
    expect(page.locator("#passage")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".end")).to_be_in_viewport(ratio=0.99)


def test_with_large_text_choices_below_the_screen_are_hinted_at(visit, new_context):
    ways = "".join(f"[[Way {number}->Start]]\n" for number in range(12))
    page = visit(flow_of(f":: Start\n{ways}"), context=new_context(viewport={"width": 320, "height": 568}))
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    press(page, "Way 0")
    expect(page.locator("#bar")).to_have_class("more")
    page.evaluate("app.scrollTop = 1e4")
    expect(page.locator("#bar")).not_to_have_class("more")


def test_the_diagram_is_the_flowchart_with_the_way_lit(visit):
    page = visit(FORGE, "forge.html")
    usual(page, 7)
    press(page, "0", "4", "Diagram")
    expect(page.locator("#picture")).to_contain_text("Did one attack")
    assert page.locator("#drawing .here").get_attribute("data-name") == "Dying 1, Failure"
    expect(page.locator("#drawing .here")).to_be_in_viewport(ratio=0.99)
    here, lines = page.locator("#drawing .here").bounding_box(), page.locator("#picture text")
    inside = "(all, { x, y, width, height }) => all.filter((it) => (r = it.getBoundingClientRect(), r.x > x && r.x < x + width && r.y > y - 2 && r.bottom < y + height + 2)).map((it) => it.textContent)"
    assert "sink to Dying 2" in " ".join(lines.evaluate_all(inside, here))
    lit = page.locator("#drawing rect.came").evaluate_all("all => all.map((it) => it.dataset.name)")
    assert ("Instant Death" in lit or "Initiative" in lit, [name for name in lit if "Dying 2" in name]) == (True, [])
    assert page.locator("#drawing path.came").count() >= 3


def test_the_diagram_pans_zooms_finds_and_jumps(visit):
    page = visit(flow_of(CHAIN.replace("Three", "Café, 3")))
    press(page, "Diagram")
    before = page.locator("#drawing .here").bounding_box()
    page.mouse.move(150, 400)
    page.mouse.down()
    page.mouse.move(190, 430)
    page.mouse.up()
    assert page.locator("#drawing .here").bounding_box()["x"] == pytest.approx(before["x"] + 40, abs=1)
    press(page, "Zoom in")
    box = page.locator("#drawing .here").bounding_box()
    assert box["width"] > before["width"] * 1.3
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert page.input_value("#find") == "Start"
    page.fill("#find", "nowhere")
    assert (page.inner_text("#found"), page.is_disabled("#jump")) == ("Nothing matches.", True)
    page.fill("#find", " CAFE  3 ")
    press(page, "Jump here")
    page.reload()
    assert at(page) == "Café, 3"


@pytest.mark.parametrize("name", BUNDLED)
def test_every_passage_has_a_place_in_the_diagram(name):
    job = flowrun.load(name).job()
    program = job.compiled()
    diagram = diagram_data(program, job.copy(), look_of(job.story, job.theme))
    (sheet,), names = diagram["sheets"], list(program.story.passages)
    assert {names[spot[0]] for spot in sheet["spots"]} >= set(program.places) - {"Totals", "Score", "Marks"}
    assert {names[way[0]] for way in diagram["ways"]} <= {"Totals", "Score"}


def test_a_step_that_paper_leaves_out_is_lit_by_itself_and_leads_back_to_the_chart(visit):
    page = visit(flow_of(":: Start\nBegin. <<screen>>[[Aside]]<</screen>> [[One]]\n:: Aside\n[[Two]]\n:: One\n[[Two]]\n:: Two\nDone."))  # fmt: skip
    press(page, "Aside", "Diagram")
    assert page.get_attribute("#drawing .here", "data-name") == "Aside"
    tap(page, page.locator("#picture text").get_by_text("Two"))
    expect(page.locator("#picture")).to_contain_text("Begin.")


def web(size, links):
    return flow_of(
        "".join(
            f":: P{at}\nRoom {at}.\n" + "".join(f"[[Door {n}->P{(at + 7**n) % size}]]\n" for n in range(links))
            for at in range(size)
        ),
        start="P0",
    )


def tap(page, locator):
    locator.wait_for()
    box = locator.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize(("size", "links"), [(250, 2), (23, 12)])
def test_a_large_or_dense_flowchart_is_in_sheets_that_connectors_join(visit, size, links):
    page = visit(web(size, links))
    press(page, "Door 1", "Door 0", "Diagram")
    expect(page.locator("#picture")).to_contain_text("Room 8.")
    assert page.get_attribute("#drawing .here", "data-name") == "P8"
    expect(page.locator("#drawing .here")).to_be_in_viewport()
    page.fill("#find", f"P{size - 3}")
    expect(page.locator("#picture")).to_contain_text(f"Room {size - 3}.")
    press(page, *["Zoom out"] * 6)
    connector = page.locator("#picture .jump", has_text=re.compile(r"P\d+, ?p\.")).first
    name = re.search(r"P\d+", connector.text_content())[0]
    tap(page, connector)
    expect(page.locator("#picture")).to_contain_text(f"Room {name[1:]}.")
    press(page, "Jump here")
    assert at(page) == name


def test_past_the_limit_the_diagram_draws_a_step_at_a_time(visit, monkeypatch):
    monkeypatch.setattr(limits, "DIAGRAMMED", 100)
    page = visit(web(250, 2))
    press(page, "Door 1", "Diagram")
    words = page.locator("#picture text")
    expect(words).to_have_text(["P7", "P8", "P14", "P0", "Door 0", "Door 1"])
    assert (page.get_attribute("#drawing .here", "data-name"), page.locator("path.came").count()) == ("P7", 1)
    tap(page, words.get_by_text("P14"))
    expect(words).to_have_text(["P14", "P15", "P21", "P7", "Door 0", "Door 1"])
    press(page, "Jump here")
    assert at(page) == "P14"


def test_with_large_text_the_bar_never_comes_up_under_a_tap(visit, new_context):
    ways = "".join(f"[[Way {number}->Short]]\n" for number in range(8))
    page = visit(flow_of(f":: Start\n{ways}:: Short\n[[Start]]"), context=new_context(viewport={"width": 320, "height": 568}))  # fmt: skip
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    for y in range(460, 568, 20):
        page.evaluate("app.scrollTop = 0")
        page.locator(".choice").nth(3).dispatch_event("click", {"detail": 1, "clientX": 200, "clientY": y})
        bar = page.locator("#bar").bounding_box()
        assert (at(page), bar["y"] > y) == ("Short", True)
        usual(page)


def test_faces_are_typed_on_the_number_pad_and_a_question_takes_no_colon(visit):
    page = visit(flow_of(':: Start\n<<yesno "$a" "Advantage?">><<roll "$r" "2d6" "Pool" faces>>Done'))
    press(page, "Yes")
    page.fill("#answer", "6")
    press(page, "Next die")
    page.keyboard.type("4\n")
    assert log_of(page) == ["Advantage? Yes", "Pool (2d6): 6, 4"]
    press(page, "Undo")
    assert page.get_attribute("#answer", "inputmode") == "numeric"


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
        assert (at(page), page.inner_text("#text p").strip()) == (name, f"Text {name}")
        press(page, "Undo")


def test_pages_are_small():
    assert len(flow_of(THREE_PASSAGES).render("html")) < 45_000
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


@pytest.mark.parametrize(
    ("dice", "typed", "total"), [("2d6 + 1", "3 4", 8), ("4d6kh3", "1 2 3 4", 9), ("{d4,d6}k", "2 5", 5)]
)
def test_a_small_page_carries_the_dice_that_it_needs(visit, dice, typed, total):
    page = visit(flow_of(f':: Start\n<<roll "$r" "{dice}" "Luck">>Total $r'))
    type_answer(page, typed)
    assert f"Total {total}" in page.inner_text("#text")
