import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import launch_chromium

from flowrun.bundled import TEMPLATES

SOURCES = "http://templates.test/"  # Answered from the disk, without the network.
PAGES = "http://pages.test/"  # Likewise.
BLANK = '<link rel="icon" href="data:,"><script id="flow" type="application/json">{"words": {}}</script>'
SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}


@pytest.fixture(scope="session")
def browser(request):
    with sync_playwright() as playwright:
        if request.config.getoption("firefox"):
            path = shutil.which("firefox-esr") or shutil.which("firefox")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            yield launch_chromium(playwright)


@pytest.fixture(params=SCREENS)
def screen(request):
    return SCREENS[request.param]


@pytest.fixture
def new_context(browser):
    """Makes browser contexts. The test fails if any logs an error, raises an alert or asks the network for anything."""
    contexts, problems = [], []

    def new_context(**options):
        if browser.browser_type.name == "firefox":
            # It cannot emulate these.
            options.pop("is_mobile", None)
            options |= dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")
        context = browser.new_context(**options)
        context.set_default_timeout(15_000)
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("console", lambda message: message.type == "error" and problems.append(message.text))
        context.on(
            "dialog",
            lambda dialog: problems.append(dialog.message) if dialog.type == "alert" else dialog.accept("Renamed"),
        )
        context.on(
            "request",
            lambda request: (
                request.url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:", SOURCES, PAGES))
                or problems.append(request.url)
            ),
        )
        contexts.append(context)
        return context

    yield new_context
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def sources(new_context):
    """A blank page that can import the modules in templates/."""
    page = new_context().new_page()
    page.route(f"{SOURCES}**", lambda route: route.fulfill(path=TEMPLATES / route.request.url.removeprefix(SOURCES)))
    page.route(SOURCES, lambda route: route.fulfill(content_type="text/html", body=BLANK))
    page.goto(SOURCES)
    return page


@pytest.fixture
def visit(new_context, screen, write):
    """Exports a flow, and opens its page. In a private context, Chromium now and then drops a file: page's storage."""

    def visit(flow, name="page.html", context=None, settings=None, **options):
        page = (context or new_context(**screen, **options)).new_page()
        path = write(flow.render("html", settings=settings or {}), name)
        page.route(PAGES + name, lambda route: route.fulfill(path=path))
        page.goto(PAGES + name)
        return page

    return visit
