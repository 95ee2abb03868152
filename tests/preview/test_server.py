"""Whom the preview answers, and what it gives away."""

import json
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
from previews import previewing
from support import run

import flowrun
from flowrun.export import FORMATS, LAYOUTS
from flowrun.preview.downloads import DOWNLOADS

VIEW = {"modules": [], "paper": "a4", "orientation": "", "theme": "default", "inputs": {}, "reach": False}


@pytest.fixture(scope="module")
def flow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "flow.twee").write_text(":: Start\n[[Done]]\n:: Done [end]\nOver.")
    (folder / "private.twee").write_text(":: Done [end]\nA secret.")
    (folder / "private.toml").write_text('footer = "A secret."')
    return folder / "flow.twee"


@pytest.fixture(scope="module")
def port(flow):
    with previewing(flow) as process:
        assert urlsplit(process.address).hostname == "127.0.0.1"
        yield urlsplit(process.address).port


def get(port, path="/", **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def export(port, key, **view):
    return get(port, f"/export/{key}?view={quote(json.dumps(VIEW | view))}")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the kernel's table of sockets")
def test_it_listens_on_the_loopback_address_alone(port):
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"] == [f"0100007F:{port:04X}"]


@pytest.mark.parametrize("path", ["/", "/live", "/export/twee"])
def test_other_hosts_and_origins_are_refused(port, path):
    for headers in (
        {"Host": f"rules.example:{port}"},
        {"Host": f"127.0.0.1.rules.example:{port}"},
        {"Origin": "http://rules.example"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
    ):
        assert get(port, path, **headers)[0] == 403


def test_another_site_may_link_to_the_page_and_no_more(port):
    assert [get(port, path, Sec_Fetch_Site="cross-site")[0] for path in ("/", "/export/twee")] == [200, 403]
    assert get(port, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0] == 200


def test_no_file_outside_the_flow_is_served(port, flow):
    for path in "/private.twee", "/flow.twee", "/export/../private.twee", "/export/..%2Fprivate.twee":
        assert get(port, path)[0] == 404
    status, content = export(port, "twee", modules=[str(flow.with_name("private.twee"))])
    assert (status, b"Over." in content, b"secret" in content) == (200, True, False)
    assert export(port, "svg", theme=str(flow.with_name("private.toml")))[0] == 400
    assert get(port, "/export/svg?view=[")[0] == 400


def test_each_export_is_offered_as_the_command_writes_it(port, flow):
    assert {each.format for each in DOWNLOADS.values()} == set(FORMATS)
    assert {each.layout for each in DOWNLOADS.values()} == set(LAYOUTS)
    for key, each in DOWNLOADS.items():
        written = flowrun.load(flow).render(each.format, each.layout, "a5", orientation="landscape", theme="ink")
        assert export(port, key, paper="a5", orientation="landscape", theme="ink") == (200, written), key


def test_a_busy_port_is_named(flow):
    with socket.create_server(("127.0.0.1", 0)) as other:
        result = run("preview", flow, "--no-open", "--port", port := other.getsockname()[1])
    said = f"flowrun: Cannot listen on port {port}: another program is using it. Give another with --port.\n"
    assert (result.returncode, result.stderr) == (2, said)


def test_other_commands_do_not_load_the_server():
    code = "import sys, flowrun.cli.app, flowrun.cli.preview; print([name for name in ('aiohttp', 'asyncio') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
