"""What is asked of every page."""

from axe_playwright_python.sync_playwright import Axe


def assert_sound(page):
    """No sideways scroll, and nothing that axe objects to."""
    scrolling = "[document.documentElement, ...document.querySelectorAll('#step, #controls')]"
    assert page.evaluate(f"{scrolling}.every((each) => each.scrollWidth <= each.clientWidth)")
    assert page.evaluate("innerWidth") == page.viewport_size["width"]
    violations = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:120]) for each in violations] == []
