"""Makes the manual's pictures:  .venv/bin/python docs/pictures.py"""

import io
import os
import sys
import tempfile
from html import escape
from pathlib import Path

import pdfplumber
import pexpect
from PIL import Image
from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

import flowrun

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))
from previews import previewing, settled  # noqa: E402
from support import FLOWRUN, launch_chromium  # noqa: E402

HEIGHT = 620


def keep(image, name, height=HEIGHT):
    image = image.convert("RGB").resize((round(image.width * height / image.height), height), Image.Resampling.LANCZOS)
    image.quantize(256, Image.Quantize.FASTOCTREE).save(HERE / "pictures" / f"{name}.png", optimize=True)


def terminal(page, folder):
    environment = os.environ | {"XDG_STATE_HOME": folder, "TERM": "xterm"}
    arguments = [*FLOWRUN[1:], "play", "srd-death-saves"]
    child = pexpect.spawn(FLOWRUN[0], arguments, encoding="utf-8", dimensions=(40, 50), env=environment)
    child.send("\r\r7\r")
    child.expect(r"(?s)failures ●.*\(Enter\).*> ")
    console = Console(record=True, width=50, file=io.StringIO())
    lines = (child.before + child.after).replace("\r", "").split("\n")
    console.print(Text.from_ansi("\n".join(lines[-31:])))
    style = "margin: 0; padding: 14px; width: fit-content; font: 14px/1.3 monospace"
    page.set_content(
        console.export_html(
            theme=MONOKAI,
            inline_styles=True,
            code_format=f'<pre style="{escape(style)}; color: {{foreground}}; background: {{background}}">{{code}}</pre>',
        )
    )
    return page.locator("pre").screenshot()


def phone(page, folder):
    path = Path(folder, "forge.html")
    flowrun.load("forge-dying").export(path, settings={"con_mod": 2})
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(path.as_uri())
    for _ in range(7):
        page.dispatch_event("#controls .usual", "click")
    return page.screenshot()


def preview(page, folder):
    page.set_viewport_size({"width": 1400, "height": 860})
    with previewing("forge-dying", "--with", "audit") as process:
        page.goto(process.address)
        page.check("#reach")
        page.click(".finding")
        page.frame_locator("iframe").last.get_by_role("button", name="Witness").wait_for()
        settled(page)
        return page.screenshot(animations="disabled")


with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
    (HERE / "pictures").mkdir(exist_ok=True)
    for picture, height in (terminal, HEIGHT), (phone, HEIGHT), (preview, 1100):
        page = launch_chromium(playwright).new_page(device_scale_factor=2)
        keep(Image.open(io.BytesIO(picture(page, folder))), picture.__name__, height)
with pdfplumber.open(io.BytesIO(flowrun.load("forge-dying").render("pdf"))) as pdf:
    keep(pdf.pages[0].to_image(resolution=300, antialias=True).original, "chart", 1750)
row = Image.new("RGB", (3 * 1260 - 20, 1754), "#888")
for index, theme in enumerate(("default", "ink", "fantasy")):
    content = flowrun.load("srd-death-saves").render("pdf", orientation="portrait", theme=theme)
    with pdfplumber.open(io.BytesIO(content)) as pdf:
        row.paste(pdf.pages[0].to_image(resolution=150, antialias=True).original, (index * 1260, 0))
keep(row, "themes", 900)
