"""A map runs as many items at once as its limit allows, and no more."""

import json

import pytest

from studio.checks import check_project
from tests.support.graphs import Thread, debugger_of, graph_of, kinds, project_of

COUNTING = """import asyncio, threading, time
lock, running, most = threading.Lock(), [], [0]
def enter():
    with lock:
        running.append(1)
        most[0] = max(most[0], len(running))
def is_waiting(limit, since):
    waited = time.monotonic() - since
    return waited < 0.02 or (most[0] < limit and waited < 10)
def leave():
    running.pop()
    return {"peaks": [most[0]]}
"""
STATE = """items = { type = "list[str]" }
item = { type = "str" }
peaks = { type = "list[int]", reducer = "add" }
"""
ITEMS = {"items": list("abcdefgh")}


def mapping(limit, is_async, at=""):
    """Each item waits until `limit` of them have run together, and notes the most that have."""
    head, sleep = ("async def", "await asyncio.sleep") if is_async else ("def", "time.sleep")
    code = (
        f"{head} work(state):\n    enter()\n    since = time.monotonic()\n"
        f"    while is_waiting({limit}, since):\n        {sleep}(0.002)\n    return leave()\n"
    )
    return (
        f'[{at}state]\n{STATE}[{at}nodes.work]\nkind = "python"\ncode = {json.dumps(code)}\n'
        f'[[{at}routers]]\nfrom = "START"\nkind = "map"\nconcurrency = {limit}\n'
        'routes = [{ kind = "send", to = "work" }]\n'
    )


@pytest.mark.parametrize("limit", [1, 3])
@pytest.mark.parametrize(
    ("is_async", "way"),
    [
        (False, {}),
        (False, {"awaited": True}),
        (True, {"awaited": True}),
        (True, {"streamed": True}),
    ],
)
def test_the_limit_holds(limit, is_async, way):
    project = project_of(f"code = {json.dumps(COUNTING)}\n{mapping(limit, is_async)}")
    peaks = Thread(graph_of(project), **way).run(ITEMS)["peaks"]
    assert (len(peaks), max(peaks)) == (8, limit)


@pytest.mark.parametrize("outer", ["", "concurrency = 6"])
def test_a_subgraph_keeps_its_limit_inside_a_wider_one(outer):
    project = project_of(
        f"code = {json.dumps(COUNTING)}\n[state]\n{STATE}jobs = {{ type = 'list[str]' }}\n"
        '[nodes.inner]\nkind = "subgraph"\ngraph = "inner"\n'
        f'[[routers]]\nfrom = "START"\nkind = "map"\nlist = "jobs"\n{outer}\n'
        f'routes = [{{ kind = "send", to = "inner" }}]\n{mapping(2, False, "graphs.inner.")}'
    )
    assert max(graph_of(project).invoke({**ITEMS, "jobs": ["one"]})["peaks"]) == 2
    slowed = [p.graph for p in check_project(project, kinds()) if p.code == "shared-limit"]
    assert slowed == ([project.root.name] if outer else [])


def test_maps_in_subgraphs_of_their_own_keep_their_own_limits():
    project = project_of(
        f"code = {json.dumps(COUNTING)}\n[state]\n{STATE}"
        + "".join(f'[nodes.{name}]\nkind = "subgraph"\ngraph = "{name}"\n' for name in "ab")
        + mapping(1, False, "graphs.a.")
        + mapping(3, False, "graphs.b."),
        *("START", "a", "b"),
    )
    peaks = graph_of(project).invoke(ITEMS)["peaks"]
    assert (max(peaks[:8]), max(peaks[8:])) == (1, 3)
    assert "shared-limit" not in [problem.code for problem in check_project(project, kinds())]


@pytest.mark.parametrize("is_async", [False, True])
def test_the_limit_holds_in_the_debugger_and_across_its_steps(is_async, tmp_path):
    text = f"format = 1\ncode = {json.dumps(COUNTING)}\n{mapping(3, is_async)}"
    (tmp_path / "graph.toml").write_text(text, encoding="utf-8")
    with debugger_of(tmp_path) as debugger:
        for pace in ("continue", "pause"):
            debugger.fresh().run(ITEMS, pace)
            while debugger.paused:
                debugger.go("over")
            peaks = debugger.values["peaks"]
            assert (debugger.status, len(peaks), max(peaks)) == ("done", 8, 3)
