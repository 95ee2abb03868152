import re
from pathlib import Path

import pytest
from pages import assert_sound
from pdfs import Printed
from support import ROOT, awkward_twee, run

import flowrun
from flowrun.site import build_site

SITE = ROOT / "site"
SMALL = ':: Start\n<<ask "$n" 1 3 "Skill">><<roll "$r" "1d4" "R">><<if $r lte $n>>[[Won]]<<else>>[[Lost]]<</if>>\n:: Won [end]\n:: Lost [end]'


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def gist(name, content):
    """Layout engines differ a little between machines, so drawings are compared by their words."""
    if name.endswith(".pdf"):
        return sorted(Printed(content).text)
    if "chart-" in name:
        return re.findall(
            rb">([^<>]+)<", re.sub(rb"base64,[\w+/=]+", b"", content)
        )  # Each fonttools packs a font its own way.
    return None if name == ".flowrun-site.json" else re.sub(rb'"diagram":.*?</script>', b"", content)


def test_the_committed_site_is_current_and_small():
    assert run("site", "-o", "fresh").returncode == 0
    fresh, committed = files_in(Path("fresh")), files_in(SITE)
    assert b"40.49% dead" in fresh["compare.html"]  # The published chance, for fifth-edition death saves.
    assert fresh.keys() == committed.keys()
    stale = [
        name
        for name in fresh
        if fresh[name] != committed[name] and gist(name, fresh[name]) != gist(name, committed[name])
    ]
    assert stale == [], "Run: flowrun site -o site"
    assert sum(map(len, committed.values())) < 5_000_000


def test_every_link_is_relative_and_leads_somewhere():
    for page in SITE.rglob("*.html"):
        html = page.read_text(encoding="utf-8")
        assert str(ROOT) + "/" not in html
        for link in re.findall(r'<(?:a|img) [^>]*?(?:href|src)="([^"]*)"', html):
            if link.startswith("#"):
                assert f'id="{link[1:]}"' in html
            elif not link.startswith("https://"):
                assert (link[0] != "/", (page.parent / link).is_file()) == (True, True), (page, link)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_kind_of_page_is_sound(new_context, screen, scheme):
    page = new_context(**screen, color_scheme=scheme).new_page()
    for name in "index.html", "compare.html", "forge-dying/index.html", "srd-death-saves/index.html":
        page.goto((SITE / name).as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
        assert_sound(page)


def test_each_flow_leads_with_its_flowchart_and_has_a_thumbnail(write, new_context, screen):
    build_site([flowrun.load(write(SMALL))], Path("out"))
    page = new_context(**screen).new_page()
    for name in "index.html", "flow/index.html":
        page.goto(Path("out", name).resolve().as_uri())
        first = page.locator("img").first
        assert first.evaluate("(image) => image.naturalWidth && image.src").endswith("out/flow/chart-1.svg")
        assert first.bounding_box()["y"] < page.viewport_size["height"] / 2
        assert_sound(page)
    assert 'class="arrow"' in Path("out/flow/chart-1.svg").read_text(encoding="utf-8")


def test_a_site_of_anyones_flows(write):
    assert (
        run("site", write(SMALL), write(awkward_twee().replace("\x1b", ""), "other/flow.twee"), "-o", "out").returncode
        == 0
    )
    page = Path("out/flow/index.html").read_text(encoding="utf-8")
    assert [words for words in ("by Skill", "75.00%", "Clean") if words not in page] == []
    assert "&lt;/title&gt;&lt;i&gt;T" in Path("out/flow-2/index.html").read_text(encoding="utf-8")
    assert not Path("out/compare.html").exists()


def test_a_site_removes_only_what_it_wrote(write):
    first, second = write(SMALL, "first.twee"), write(SMALL, "second.twee")
    run("site", first, "-o", "out")
    write("mine", "out/first/notes.txt")
    write("edited", "out/first/play.html")
    assert run("site", second, "-o", "out").returncode == 0
    assert files_in(Path("out/first")) == {"notes.txt": b"mine", "play.html": b"edited"}


def test_a_site_never_overwrites_what_it_did_not_write(write):
    write("mine", "out/index.html")
    result = run("site", write(SMALL), "-o", "out")
    assert (result.returncode, "in the way" in result.stderr) == (2, True)
    assert files_in(Path("out")) == {"index.html": b"mine"}
