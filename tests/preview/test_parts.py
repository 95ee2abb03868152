"""The order in which a page gets its parts, and what they hold."""

import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from aiohttp import ClientSession
from procedures import procedure
from support import flow_of

import flowrun
from flowrun.chart import parts
from flowrun.preview import Project, downloads, server, session
from flowrun.preview.odds import reckoned
from flowrun.preview.picture import Picture
from flowrun.progress import checkpoint, heed

CLIMB = """
    :: StoryInit
    <<set $dc to 4>>
    :: Start
    <<ask "$skill" 0 2 "Skill">><<roll "$r" "1d4" "Climb">><<if $r + $skill gte $dc>>[[Top]]<<else>>[[Slip]]<</if>>
    :: Slip
    <<roll "$g" "1d2" "Grab">><<if $g is 2>>[[Start]]<<else>>[[Fallen]]<</if>>
    :: Top [end]
    :: Fallen [end]
"""


def test_the_chance_of_reaching_counts_a_play_once_and_counts_endings():
    # Half of the climbs succeed, and half of the slips start again: so 1/2 over 3/4 reach the top.
    odds = reckoned(flow_of(CLIMB).program, {"skill": 1})
    chances = odds.reach(["Start", "Slip", "Top", "Fallen"])
    assert chances == {"Start": "100%", "Slip": "50%", "Top": "67%", "Fallen": "33%"}


def test_an_open_choice_makes_the_chance_of_reaching_a_span():
    flow = flow_of(":: Start\n[[Left]] [[Gate]]\n:: Left\n[[Gate]]\n:: Gate\nOver.")
    assert reckoned(flow.program, {}).reach(["Left", "Gate"]) == {"Left": "0% to 100%", "Gate": "100%"}


def test_a_constant_is_an_input_and_a_value_that_no_longer_fits_is_dropped():
    odds = reckoned(flow_of(CLIMB).program, {"dc": 2, "skill": 9, "gone": 1})
    assert {name: each.value for name, each in odds.inputs.items()} == {"dc": 2, "skill": 1}
    assert odds.odds.outcomes == {"Top": 1}


def test_the_finished_picture_is_the_exported_one_and_new_words_move_no_box():
    twee = procedure(1, 9, 400)
    picture = Picture(flow_of(twee).job(), None)
    picture.finish()
    assert picture.data()["sheets"] == [flow_of(twee).render("svg").decode()]
    sketch = Picture(flow_of(twee.replace("Box3x", "Other")).job(), picture)
    assert sketch.pages[0].layout.placement.cells == picture.pages[0].layout.placement.cells
    assert ("Other" in sketch.data()["sheets"][0], "Box3x" in sketch.data()["sheets"][0]) == (True, False)


def test_a_long_chart_is_sketched_again_only_where_it_changed(monkeypatch):
    twee, calls, laid_out = procedure(1, 150, 15_000), [], parts.laid_out
    earlier = Picture(flow_of(twee).job(), None)
    monkeypatch.setattr(parts, "laid_out", lambda *given: calls.append(given) or laid_out(*given))
    edited = flow_of(twee.replace("Box149x", "Box941x")).job()
    sheets = Picture(edited, earlier).data()["sheets"]
    assert 0 < len(calls) < len(earlier.pages) / 2
    assert sheets == Picture(edited, None).data()["sheets"]


def test_a_layout_can_be_called_off_midway():
    picture, calls = Picture(flowrun.load("forge-dying").job(), None), count()
    token = heed.set(lambda: 1 / (20 - next(calls)))
    try:
        with pytest.raises(ZeroDivisionError):
            picture.finish()
    finally:
        heed.reset(token)


def test_slow_work_never_holds_up_the_picture_and_a_newer_save_stops_it(write, monkeypatch):
    started, stopped = threading.Semaphore(0), threading.Semaphore(0)

    def endless(*given):
        started.release()
        try:
            while not threading.Event().wait(0.005):
                checkpoint()
        finally:
            stopped.release()

    for owner, name in (session, "findings_data"), (session, "reckoned"), (Picture, "finish"):
        monkeypatch.setattr(owner, name, endless)

    async def edit_twice():
        messages = asyncio.Queue()
        project = Project(str(write("")), (), None, None, "a4", "default")
        page = session.Session(project, messages.put, project.first)
        for words in "Before", "After":
            write(f":: Start\n{words}\n[[Done]]\n:: Done [end]")
            page.reload()
            while (message := await messages.get())["part"] != "chart":
                pass
            assert words in message["sheets"][0]
            assert [await asyncio.to_thread(started.acquire, timeout=20) for _ in range(3)] == [True] * 3
        assert [stopped.acquire(timeout=20) for _ in range(3)] == [True] * 3
        assert not stopped.acquire(blocking=False)
        page.stop()

    with ThreadPoolExecutor() as pool:  # Once a browser has been started, this thread has an event loop of its own.
        pool.submit(asyncio.run, asyncio.wait_for(edit_twice(), 60)).result()


def test_a_newer_save_stops_a_download_and_starts_it_again(write, monkeypatch):
    started, stopped, render = threading.Event(), threading.Event(), downloads.render

    def endless_at_first(job, format):
        try:
            while "Before" in job.story.passages["Start"].text and not stopped.wait(0.005):
                started.set()
                checkpoint()
        finally:
            stopped.set()
        return render(job, format)

    async def download_over_a_save(listener):
        address = asyncio.Queue()
        project = Project(str(write(":: Start\nBefore")), (), None, None, "a4", "default")
        serving = asyncio.create_task(server._Server(project, listener).run(address.put_nowait))
        async with ClientSession(await address.get()) as client:
            response = asyncio.create_task(client.get("/export/twee"))
            assert await asyncio.to_thread(started.wait, 20)
            write(":: Start\nAfterwards")
            assert "Afterwards" in (await (await response).read()).decode()
        serving.cancel()

    monkeypatch.setattr(downloads, "render", endless_at_first)
    with ThreadPoolExecutor() as pool, socket.create_server(("127.0.0.1", 0)) as listener:
        pool.submit(asyncio.run, asyncio.wait_for(download_over_a_save(listener), 60)).result()
