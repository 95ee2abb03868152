"""Where the bundled flows and templates are, and what sits beside a flow."""

from os.path import exists, isdir, isfile  # Unlike those of Path, these take any text for a name.
from pathlib import Path

from flowrun.errors import FlowError, suggestion
from flowrun.text import listed

_PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package; a checkout keeps it at the top level.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
FLOWS = _DATA / "flows"
TEMPLATES = _DATA / "templates"


def flows() -> dict[str, Path]:
    return _by_stem(FLOWS, ".twee")


def themes() -> dict[str, Path]:
    return _by_stem(TEMPLATES / "themes", ".toml")


def named(flow: Path) -> Path:
    """A path that ends in the flow's own name, as "." and ".." do not."""
    return flow.resolve() if flow.name in ("", "..") else flow


def modules_of(flow: Path) -> dict[str, Path]:
    flow = named(flow)
    return _by_stem(flow.parent / "modules" / flow.stem, ".twee")


def editions_of(flow: Path) -> list[Path]:
    """Earlier editions, each in a folder of its own with its modules."""
    flow = named(flow)
    return [folder / flow.name for folder in sorted((flow.parent / "editions").glob("*")) if exists(folder / flow.name)]


def walks_folder(flow: Path) -> Path:
    flow = named(flow)
    return flow.parent / "walks" / flow.stem


def walks_in(folder: Path) -> list[Path]:
    return list(_by_stem(folder, ".walk").values())


def find_flow(name: str | Path) -> Path:
    path, known = Path(name), flows()
    if str(name) in known and not isfile(path):
        return known[str(name)]
    if name and exists(path):
        return path
    neighbours = [str(file) for file in path.parent.glob("*.*")] if isdir(path.parent) else []
    hint = suggestion(str(name), [*known, *neighbours]) or ' "flowrun list" shows the bundled flows.'
    raise FlowError(f'There is no flow, file or folder called "{name}".{hint}')


def find_module(name: str | Path, flow: Path) -> Path:
    flow = named(flow)
    known = modules_of(FLOWS / flow.name) | modules_of(flow)
    if str(name) in known and not isfile(name):
        return known[str(name)]
    if name and exists(name):
        return Path(name)
    offer = f" The modules of {flow.stem} are {listed(known)}." if known else ""
    raise FlowError(f'There is no module or file called "{name}".{suggestion(str(name), known) or offer}')


def find_theme(name: str | Path) -> Path:
    path, known = Path(name), themes()
    if isfile(path):
        return path
    if str(name) in known:
        return known[str(name)]
    neighbours = [str(file) for file in path.parent.glob("*.toml")] if isdir(path.parent) else []
    hint = suggestion(str(name), [*known, *neighbours]) or f" Use {listed([*known, 'a .toml file'], 'or')}."
    raise FlowError(f'There is no theme or file called "{name}".{hint}')


def template_text(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _by_stem(folder: Path, suffix: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*")) if path.suffix.lower() == suffix}
