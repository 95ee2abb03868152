"""The page's characters: nothing is lost, the past is never judged again, and the terminal's saves are the same."""

import json
import os
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from pathlib import Path
from random import Random
from threading import Thread

import programs
import pytest
from edits import CHAIN, EDITS, HARDER, OPENS, PARTY, RELEASED, SRD, STORIES
from pages import add, assert_sound, at, log_of, offered, press, status, switch, type_answer, usual
from support import flow_of, run, wander

import flowrun
from flowrun import limits
from flowrun.engine.state import Fault
from flowrun.export.page_saves import page_data
from flowrun.saves.character import Character
from flowrun.saves.positions import position_of

IFID = ':: StoryData\n{"ifid": "A5C0BB49-7A0E-43AA-97C1-303C53C7C000"}\n'
STORED = "Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.startsWith('flowrun:')))"
STORE = "([name, text]) => (localStorage[`flowrun:${JSON.parse(flow.text).id}:${name}`] = text)"


@pytest.fixture
def screen():
    return {"viewport": {"width": 360, "height": 740}}


def answer(page, typed):
    if page.locator("#answer").count():
        type_answer(page, typed)
    else:
        page.locator(".choice").nth(int(typed) - 1).dispatch_event("click")


def republish(page, write, twee):
    write(flow_of(twee).render("html"), "page.html")
    page.reload()


def open_file(page, path):
    press(page, "Party")
    page.set_input_files("#file", path)
    page.wait_for_function("!party.open || refusal.textContent")


@pytest.mark.parametrize("edit", EDITS)
def test_after_an_edit_a_character_from_the_terminal_goes_on_from_its_state(visit, write, edit):
    twee, typed, change, expected, waiting, obstacle = EDITS[edit]
    run("play", write(IFID + twee), input="\n".join(typed) + "\n")
    page = visit(flow_of(IFID + twee))
    open_file(page, next(Path("state").rglob("*.json")))
    press(page, "Restart", "Undo")  # Now the save is as the page writes it.
    log, stored = log_of(page), page.evaluate(STORED)
    republish(page, write, IFID + twee.replace(*change))
    assert (status(page), offered(page), log_of(page), page.evaluate(STORED)) == (expected, waiting, log, stored)
    assert (obstacle or "What has happened stands") in page.inner_text("#notice")
    answer(page, "1")
    moved = status(page), at(page)
    assert at(page) != "Pass" or "With 11." in page.inner_text("#text")
    page.reload()
    assert (status(page), at(page)) == moved
    press(page, "Undo")
    assert (status(page), offered(page)) == (expected, waiting)


def test_a_higher_dc_and_a_new_title_do_not_touch_the_past(visit, write):
    page = visit(flow_of(SRD))
    usual(page)
    for roll in "11", "5", "4":
        usual(page)
        press(page, roll)
    republish(page, write, HARDER.replace("Death Saving Throws", "Harder Saves"))
    assert (at(page), status(page), log_of(page)[2:4]) == ("Dying", "Dying: successes 1, failures 2", ["Death save (1d20): 11", "a success"])  # fmt: skip
    usual(page)
    press(page, "11")
    assert log_of(page)[-2:] == ["a failure", "The end: Dead"]


def test_a_restart_outlasts_a_reload_and_a_switch(visit):
    page = visit(flow_of(CHAIN))
    usual(page, 2)
    press(page, "Restart")
    add(page, "Mira")
    page.reload()
    switch(page, "Character 1")
    press(page, "Undo")
    assert at(page) == "Two"
    press(page, "Restart", "One", "Log")
    page.click("#walks summary")
    press(page, "Go back to this walk")
    assert (at(page), page.locator("#walks").text_content()[:11]) == ("Two", "Walk 1: Two")
    press(page, "Log")
    assert page.inner_text("#walks summary") == "Walk 1: One"


def test_the_party_shows_everyone_and_renames_and_removes(visit):
    page = visit(flow_of(SRD))
    usual(page, 2)
    add(page, "Mira")
    press(page, "Yes", "Party")
    rows = [" ".join(row.split()) for row in page.locator("#cast li > :first-child").all_inner_texts()]
    assert rows == ["Character 1 Death save Dying: successes 0, failures 0", "Mira The end Dead"]
    press(page, "Edit Character 1")
    assert page.eval_on_selector_all("#cast li", "all => all.map((it) => it.clientTop > 0)") == [True, False]
    assert_sound(page)
    press(page, "Rename", "Edit Mira", "Remove", "Close")
    page.reload()
    assert (page.inner_text("#character"), at(page), len(page.evaluate(STORED))) == ("Renamed", "Death save", 1)


def test_a_character_goes_from_the_page_to_the_terminal_and_back(visit, write):
    path = write(PARTY)
    page = visit(flowrun.load(path))
    press(page, "2", "Party")
    with page.expect_download() as download:
        press(page, "Edit Character 1", "Save file")
    run("saves", path, "--import", download.value.path(), "--as", "Mira")
    played = run("play", path, "--resume", "--as", "Mira", input="u\n3\n1\n")
    assert ("[5.5 3 9]" in played.stdout, "changed" in played.stderr) == (True, False)
    run("saves", path, "--as", "Mira", "--export", "mira.json")
    press(page, "Close")
    open_file(page, "mira.json")
    assert (page.inner_text("#character"), status(page), page.inner_text("#notice")) == ("Mira", "4.5 2 9", "")
    open_file(page, path)
    assert "not a character" in page.inner_text("#refusal")


def test_two_tabs_and_two_flows_keep_their_own_walks(visit):
    first = visit(flow_of(CHAIN))
    second = visit(flow_of(CHAIN), context=first.context)
    other = visit(flow_of(f":: StoryTitle\nOther\n{CHAIN}"), "other.html", first.context)
    usual(first, 2)
    second.wait_for_function(f"Object.values({STORED}).some((save) => save.includes('Three'))")
    usual(second)
    assert "Another tab" in second.inner_text("#notice")
    for page in first, second, other:
        page.reload()
    assert [at(page) for page in (first, second, other)] == ["Two", "One", "Start"]


def test_a_character_that_has_gone_from_storage_is_saved_again_with_no_fuss(visit):
    page = visit(flow_of(CHAIN))
    usual(page)
    page.evaluate("localStorage.clear()")
    usual(page)
    assert (page.inner_text("#notice"), len(page.evaluate(STORED))) == ("", 1)


def test_it_plays_where_storage_is_blocked(visit, new_context, screen):
    context = new_context(**screen)
    context.add_init_script(
        "for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, {get() { throw Error() }})"
    )
    page = visit(flow_of(CHAIN), context=context)
    usual(page, 2)
    assert "will not save" in page.inner_text("#notice")
    add(page, "Mira")
    switch(page, "Character 1")
    assert at(page) == "Two"


def test_saves_in_format_1_open_whole(visit):
    for (name, modules), group in groupby(RELEASED, lambda old: (old["flow"], old["modules"])):
        page, saves = visit(flowrun.load(name, modules)), list(group)
        stored = {f"{old['prefix']}Old {number}": old["page"] for number, old in enumerate(saves)}
        page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
        page.reload()
        page.wait_for_selector("#passage")
        for number, old in enumerate(saves):
            switch(page, f"Old {number}")
            assert page.inner_text("#notice") in ("", "The rules have changed. What has happened stands.")
            press(page, "Restart")
            (kept, _) = next(json.loads(text)["walks"] for key, text in page.evaluate(STORED).items() if key.endswith(f"Old {number}"))  # fmt: skip
            assert (kept["state"]["passage"], kept["state"]["values"].items() >= old["values"].items()) == (old["passage"], True)  # fmt: skip
            assert [entry["words"] for entry in kept["log"] if entry["words"] in old["log"]] == old["log"]


@pytest.mark.parametrize("old", STORIES, ids=lambda old: old["name"])
def test_a_save_in_format_1_of_a_story_opens_as_far_as_the_story_goes(visit, write, old):
    page, (passage, values, missing) = visit(flowrun.load(write(old["twee"]), start=old["start"])), OPENS[old["name"]]
    page.evaluate("([key, text]) => (localStorage[key] = text)", [old["key"], old["page"]])
    page.reload()
    assert (at(page), f'next step, "{missing}"' in page.inner_text("#notice")) == (passage, bool(missing))
    press(page, "Restart")
    *earlier, opened, _ = json.loads(*page.evaluate(STORED).values())["walks"]
    assert opened["state"]["values"].items() >= values.items()
    assert [each["log"][-1]["words"] for each in earlier] == ["Out"] * bool(missing)


def test_a_save_in_format_1_of_rules_that_are_gone_is_not_judged_again(visit):
    moves = [["choose", "No", "Dying", 1], ["choose", "Nothing: make a death save", "Death save", 3], ["answer", "save", 11], ["choose", "a success", "Tally", 0]]  # fmt: skip
    old = json.dumps({"version": 1, "edition": "0", "summary": "Dying: successes 1, failures 0", "moves": moves})
    for twee, notice in (SRD.replace("You wake.", "Up!"), ""), (HARDER, "holds only its steps"):
        page = visit(flow_of(twee))
        page.evaluate(STORE, ["Character 1", old])
        page.reload()
        assert (status(page), log_of(page)[-1]) == ("Dying: successes 1, failures 0", "a success")
        assert notice in page.inner_text("#notice")


@pytest.mark.parametrize("damage", ["{broken", '{"version": 2, "flow": "TEST", "walks": [{}]}', '{"version": 3}'])
def test_a_damaged_save_is_left_as_it_is(visit, damage):
    page = visit(flow_of(CHAIN))
    page.evaluate(STORE, ["Character 1", damage])
    page.reload()
    assert (at(page), "could not be read" in page.inner_text("#notice")) == ("Start", True)
    usual(page)
    assert damage in page.evaluate(STORED).values()


def test_random_moves_reloads_restarts_switches_and_edits_lose_no_step(visit, write):
    """Each character's logs are followed here as they grow on screen, and must be just so after anything else."""
    random, pages = (
        Random(16),
        [
            flow_of(twee).render("html")
            for twee in (
                SRD,
                HARDER,
                SRD.replace("Tally", "Count").replace(":: Damage", ":: Hurt").replace("->Damage", "->Hurt"),
            )
        ],
    )
    page, name = visit(flow_of(SRD)), "Mira"
    logs, left, standing = {name: []}, {name: []}, {}
    add(page, name)
    for _ in range(120):
        action, buttons = random.random(), page.locator("#controls .choice, #controls .keys button")
        if action < 0.6 and buttons.count():
            buttons.nth(max(random.randrange(buttons.count()) for _ in range(2))).dispatch_event("click")
            before, logs[name] = logs[name], log_of(page)
            assert logs[name][: len(before)] == before != logs[name]
            standing[name] = status(page)
        elif action < 0.68:
            press(page, "Restart")
            left[name] += [logs[name]] * bool(logs[name])
            logs[name], standing[name] = [], status(page)
        elif action < 0.8:
            name = random.choice(["Mira", "Tobin", "Ash"])
            (switch if name in logs else add)(page, name)
            logs.setdefault(name, []), left.setdefault(name, [])
        else:
            write(random.choice(pages), "page.html")
            page.reload()
        assert (log_of(page), status(page)) == (logs[name], standing.get(name, status(page)))
    for text in page.evaluate(STORED).values():
        save = json.loads(text)
        kept = [[entry["words"] for entry in walk["log"]] for walk in save["walks"]]
        assert kept == [*left[save["name"]], logs[save["name"]]]
    assert sum(map(len, left.values())) > 3


RESTORE = """async (cases) => {
  const modules = ["engine/rules", "page/saves/carrying", "page/saves/positions"].map((name) => import(`/${name}.js`));
  const { Rules, restored, saved } = Object.assign({}, ...(await Promise.all(modules)));
  return JSON.stringify(JSON.parse(cases).map(([flow, save]) => [save.edition, "earlier"].map((edition) => {
    const walk = restored(new Rules(flow), { ...save, edition });
    return [!!walk.origin, walk.obstacle, saved(Object.assign(walk, { origin: null })).state];
  })));
}"""


def test_generated_programs_are_taken_up_where_they_stood_by_both_engines(sources, monkeypatch):
    """Wherever that is: in a loop, a widget, or a passage that has changed in place."""

    def standing(state):
        values = {name: state["values"].get(name) for name in state["own"]}
        return state["passage"], values, state.get("question"), state.get("choices")

    monkeypatch.setattr(limits, "JUMPS", 100)  # Many of them jump for ever.
    cases = []
    for seed, (name, flow) in enumerate(programs.flows(0, 120)):
        character = Character(flow.walk(seed=seed))
        list(wander(character.walk, Random(seed), seed % 7))
        if not isinstance(character.walk.prompt, Fault):
            save = json.loads(json.dumps(character.saved()))
            after = Character.restored(flow.walk(), [save | {"edition": "earlier"}])
            assert standing(position_of(after.walk, save["state"]["own"], None)) == standing(save["state"]), name
            cases.append((page_data(flow.job(), flow.program, {}), save, name))
    restored = json.loads(sources.evaluate(RESTORE, json.dumps(cases, default=list)))
    for (_, save, name), both in zip(cases, restored, strict=True):
        expected = [(was_carried, "", standing(save["state"])) for was_carried in (False, True)]
        assert [(was_carried, why, standing(state)) for was_carried, why, state in both] == expected, name
    assert sum(bool(save["state"]["since"]) for _, save, _ in cases) > 5


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def test_served_from_a_site_it_can_be_installed_and_plays_offline(new_context, write):
    run("site", write(CHAIN), "-o", "out")
    os.utime("out/flow/play.html", (0, 0))  # The server tells editions apart only to the second.
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=Path("out").resolve()))
    Thread(target=server.serve_forever).start()
    try:
        page = new_context().new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/flow/play.html")
        page.wait_for_function("navigator.serviceWorker.controller")
        errors = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {each["errorId"] for each in errors} <= {"in-incognito"}
        usual(page)
        run("site", write(CHAIN.replace("[[Two]]", "[[Onward->Two]]")), "-o", "out")
        page.reload()
        # On a slow network the old page is shown, and the new one is kept when it comes.
        kept = "caches.match(location.href).then((response) => response.text())"
        assert any("Onward" in page.evaluate(kept) or page.wait_for_timeout(200) for _ in range(100))
    finally:
        server.shutdown()
        server.server_close()
    page.reload()
    assert (at(page), offered(page)) == ("One", ["Onward"])
