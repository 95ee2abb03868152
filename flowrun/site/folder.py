"""Putting a site's files in a folder, without touching any that flowrun did not write."""

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from flowrun.errors import FlowError
from flowrun.files import SITE_MANIFEST, make_folder, site_files, write_whole


def publish(files: Mapping[str, bytes], folder: Path) -> None:
    """The manifest lists what flowrun wrote by name and content. Only such files are replaced or removed."""
    earlier = site_files(folder)
    ours = {name for name, digests in earlier.items() if _digest_at(folder, name) in digests}
    digests = {name: [_digest(content)] for name, content in files.items()}
    for name in sorted(files.keys() - ours):
        if (folder / name).exists() and [_digest_at(folder, name)] != digests[name]:
            raise FlowError(
                f"{folder / name} is in the way, and is not as flowrun wrote it. Move it, or build elsewhere."
            )
    make_folder(folder)
    # Until the last file is in place both builds are listed, so a build that is killed can be run again.
    _record(folder, {name: earlier.get(name, []) + digests.get(name, []) for name in [*ours, *files]})
    for name, content in files.items():
        make_folder((folder / name).parent)
        write_whole(folder / name, content)
    for name in ours - files.keys():
        (folder / name).unlink()
        with suppress(OSError):
            (folder / name).parent.rmdir()
    _record(folder, digests)


def _record(folder: Path, files: Mapping[str, list[str]]) -> None:
    write_whole(folder / SITE_MANIFEST, json.dumps({"version": 1, "files": files}, indent=1, sort_keys=True) + "\n")


def _digest_at(folder: Path, name: str) -> str | None:
    path = folder / name
    inside = path.resolve().is_relative_to(folder.resolve())
    return _digest(path.read_bytes()) if inside and path.is_file() else None


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
