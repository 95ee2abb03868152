import io
from base64 import b64decode
from pathlib import Path

import pytest
from pdfs import Printed, area_of, pixels
from PIL import Image

import flowrun
from flowrun import limits
from flowrun.pictures import read_picture

GREEN = (1, 200, 3)


def flow_with(markup, format="SugarCube"):
    Path("rules/art").mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (120, 80), GREEN).save("rules/art/the wall.PNG")
    text = f':: StoryData\n{{"format": "{format}"}}\n:: Start\nLook. {markup}\n[[Go->End]]\n:: End\nDone.'
    Path("rules/rule.twee").write_text(text, encoding="utf-8")
    return flowrun.load("rules/rule.twee")


@pytest.mark.parametrize(
    ("markup", "format", "layout"),
    [
        *(("[img[A wall|art/the wall.PNG]]", "SugarCube", layout) for layout in ("chart", "cards", "book")),
        ('<img src="./art/the%20wall.PNG">', "Harlowe", "book"),
        ("![A wall](<art/the wall.PNG>)", "Snowman", "book"),
        ("{embed image: 'art/the wall.PNG'}", "Chapbook", "book"),
    ],
)
def test_a_picture_prints(markup, format, layout):
    content = flow_with(markup, format).render("pdf", layout)
    assert (area_of(GREEN, pixels(content)) > 0.9 * 90 * 60, "[image" in Printed(content)) == (True, False)


def test_a_picture_that_is_used_often_is_held_once():
    flow = flow_with("[img[art/the wall.PNG]]" * 3)
    svg, page = flow.render("svg"), flow.render("html")
    assert [svg.count(b"<use"), svg.count(b"data:image/png"), page.count(b"data:image/png")] == [3, 1, 1]


@pytest.mark.parametrize("format", ["pdf", "html"])
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("../secret.png", "outside the flow's folder"),
        ("art/%2e%2e/%2e%2e/secret.png", "outside the flow's folder"),
        ("{here}/secret.png", "outside the flow's folder"),
        ("link.png", "outside the flow's folder"),
        ("art/the wal.png", 'Did you mean "art/the wall.PNG"'),
        ("rule.twee", "not a whole PNG"),
        ("cut.png", "not a whole PNG"),
    ],
)
def test_a_picture_that_may_not_or_cannot_be_read_is_named_and_left_as_words(source, cause, format):
    flow = flow_with(f'<img alt="A wall" src="{source.format(here=Path.cwd())}">')
    Image.new("RGB", (120, 80), GREEN).save("secret.png")
    Path("rules/link.png").symlink_to("../secret.png")
    Path("rules/cut.png").write_bytes(Path("secret.png").read_bytes()[:60])
    with pytest.warns(UserWarning, match=f"rule.twee:4: A picture is left out.*{cause}"):
        content = flow.render(format)
    assert "[image: A wall]" in (Printed(content) if format == "pdf" else content.decode())
    assert not any(sign in content for sign in (b"data:image", b"/Subtype/Image", b"/Subtype /Image", b"/URI"))


def test_an_address_is_left_as_words():
    page = flow_with('<img src="https://example.org/a.png">').render("html")
    assert (b"[image]" in page, b"example.org" in page) == (True, False)


@pytest.mark.parametrize(
    "shape", ['<text y="70" font-size="90" font-family="Nonesuch">WM</text>', '<path d="M0 0h50v50z"/>']
)
def test_an_svg_prints_with_its_words_and_without_the_files_that_it_names(shape):
    flow = flow_with("[img[art/sign.svg]]")
    Image.new("RGB", (120, 80), (200, 1, 3)).save("secret.png")
    linked = "".join(
        f'<image href="{name}" width="200" height="100"/>' for name in (Path.cwd() / "secret.png", "secret.png")
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100" fill="rgb{GREEN}">{linked}{shape}</svg>'
    Path("rules/art/sign.svg").write_text(svg, encoding="utf-8")
    image = pixels(flow.render("pdf", "book"))
    assert (area_of(GREEN, image) > 300, area_of((200, 1, 3), image)) == (True, 0)


def test_a_photograph_is_turned_upright_scaled_down_and_stripped():
    notes = Image.Exif()
    notes[0x0112], notes[0x010E] = 6, "At home"
    Image.new("RGB", (3200, 1600)).save("photo.jpg", exif=notes)
    content = b64decode(read_picture(Path("photo.jpg")).address.partition(",")[2])
    assert (Image.open(io.BytesIO(content)).size, b"At home" in content) == ((800, 1600), False)


@pytest.mark.parametrize("limit", ["PICTURE_BYTES", "PICTURE_PIXELS"])
def test_a_picture_past_a_limit_is_left_out(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.warns(UserWarning, match="the limit of"):
        assert b"data:image" not in flow_with("[img[art/the wall.PNG]]").render("svg")
