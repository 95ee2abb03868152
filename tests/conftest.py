import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=80, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test works in a folder of its own, and saves its walks there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def write(tmp_path):
    def write(text, name="flow.twee"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="Run tests/page in the machine's own Firefox.")
