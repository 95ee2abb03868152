"""The files that let a flow's pages be put on a home screen, and opened with no network."""

import json
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from urllib.parse import quote

from flowrun.bundled import TEMPLATES, template_text
from flowrun.theme.palette import Palette


def manifest_of(page: str) -> str:
    return PurePosixPath(page).with_suffix(".webmanifest").name


def installing_files(titles: Mapping[str, str], colours: Palette) -> Iterator[tuple[str, str | bytes]]:
    """`titles` has each page of one folder."""
    for page, title in titles.items():
        manifest = {
            "name": title,
            "start_url": quote(page),
            "display": "standalone",
            "background_color": colours.paper,
            "theme_color": colours.accent,
            "icons": [{"src": "icon.png", "sizes": "512x512", "type": "image/png", "purpose": "any maskable"}],
        }
        yield manifest_of(page), json.dumps(manifest, indent=1) + "\n"
    yield "icon.png", (TEMPLATES / "site/icon.png").read_bytes()
    kept = json.dumps([*titles, *map(manifest_of, titles), "icon.png"])
    yield "offline.js", template_text("site/offline.js").replace("const FILES = []", f"const FILES = {kept}")
