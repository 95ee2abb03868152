"""Playing a page, and what is asked of every page."""

from axe_playwright_python.sync_playwright import Axe


def assert_sound(page):
    """No sideways scroll, and nothing that axe objects to."""
    scrolling = "[document.documentElement, ...document.querySelectorAll('#app, #step, dialog[open] > div')]"
    assert page.evaluate(f"{scrolling}.every((each) => each.scrollWidth <= each.clientWidth)")
    assert page.evaluate("innerWidth") == page.viewport_size["width"]
    violations = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:120]) for each in violations] == []


def press(page, *names):
    """With no pointer, so that there is no double tap to wait out."""
    for name in names:
        within = page.locator("dialog[open]") if page.locator("dialog[open]").count() else page
        within.get_by_role("button", name=name, exact=name.isdigit() or name == "Party").first.dispatch_event("click")


def usual(page, times=1):
    for _ in range(times):
        page.dispatch_event("#controls .usual", "click")


def type_answer(page, text):
    page.fill("#answer", text)
    page.press("#answer", "Enter")


def at(page):
    return page.text_content("#passage")


def status(page):
    return page.text_content("#status")


def offered(page):
    """The labels of the choices, or the question."""
    return page.locator(".choice").all_text_contents() or page.eval_on_selector(".prompt", "it => it.firstChild.data")


def log_of(page):
    press(page, "Log")
    entries = page.eval_on_selector_all(
        "#entries li", "all => all.map((it) => [...it.childNodes].find((node) => node.data).data)"
    )
    press(page, "Close")
    return entries


def add(page, name):
    press(page, "Party")
    page.fill("#name", name)
    press(page, "Add")


def switch(page, name):
    press(page, "Party")
    page.locator("#cast button", has=page.get_by_text(name, exact=True)).dispatch_event("click")
