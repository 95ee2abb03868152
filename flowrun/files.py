"""Reading text, and writing files whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from flowrun import limits
from flowrun.errors import FlowError, Location, suggestion
from flowrun.text import excerpt, visible

# It lists the files that "flowrun site" wrote in its folder.
SITE_MANIFEST = ".flowrun-site.json"


def read_text(path: Path) -> str:
    try:
        refuse_oversize(path, path.stat().st_size)
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FlowError("This is not UTF-8 text. Save it as UTF-8.", Location(str(path), line)) from None
    except OSError as error:
        raise FlowError(f"Cannot read {path}: {error.strerror}.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FlowError("This is binary data, not UTF-8 text.", Location(str(path), line))
    return text


def site_files(folder: Path) -> dict[str, list[str]]:
    """The files of a site that was built in the folder, each with the digests that it may have."""
    import json

    path = folder / SITE_MANIFEST
    try:
        listed = json.loads(read_text(path))["files"] if path.exists() else {}
        return {str(name): list(digests) for name, digests in listed.items()}
    except (ValueError, TypeError, KeyError, AttributeError):
        raise FlowError(f"{path} is damaged. Remove the folder, or build elsewhere.") from None


def refuse_oversize(path: Path, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise FlowError(f"{path} is larger than the limit of {limits.FILE_BYTES >> 20} MB.")


def file_inside(folder: Path, name: str, what: str) -> Path:
    """The file that `name` leads to from the folder, which neither ".." nor a link may lead out of."""
    shown, root = excerpt(name), folder.resolve()
    path = Path(os.path.realpath(root / visible(name).replace("\\", "/")))
    if not path.is_relative_to(root):
        raise FlowError(f'"{shown}" is outside {what}, so it is not read. Copy the file into that folder.')
    if not os.path.isfile(path):  # noqa: PTH113 - Unlike that of Path, it takes a name of any length.
        beside = path.parent.glob("*") if path != root and os.path.isdir(path.parent) else ()  # noqa: PTH112
        known = [each.relative_to(root).as_posix() for each in beside if each.suffix]
        raise FlowError(f'There is no file "{shown}" in {what}.{suggestion(name, known)}')
    if not os.access(path, os.R_OK):
        raise FlowError(f'Cannot read "{shown}": permission denied.')
    return path


def write_whole(path: Path, content: str | bytes, *, inputs: Iterable[Path] = ()) -> None:
    """Replace `path` in one move, so that a failure or a kill leaves the earlier file as it was."""
    data = content.encode() if isinstance(content, str) else content
    try:
        refuse_unwritable(path, inputs)
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe must not be replaced.
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise FlowError(f"Cannot write {path}: {error.strerror}.") from None


def refuse_unwritable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Find out before the work is done, where that is possible."""
    if path.exists() and any(map(path.samefile, inputs)):
        raise FlowError(f"{path} is one of the flow's own files. Write to another name.")
    if path.is_dir():
        raise FlowError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise FlowError(f"Cannot write {path}: there is no folder {path.parent}.")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FlowError(f"Cannot make the folder {path}: {error.strerror}.") from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".flowrun-{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
