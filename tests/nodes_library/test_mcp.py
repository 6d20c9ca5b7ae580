"""MCP servers: their sessions, the names of their tools, and their results."""

import asyncio
import re
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from studio.compiler import compile_project
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer
from tests.support.graphs import MESSAGES, debugger_of, graph_of, kinds, load, project_of
from tests.support.mcp_server import McpServer
from tests.support.model_server import ModelServer, Reply

pytest.importorskip("fastmcp")

BROWSER = {
    "open_page": lambda session, name: session.update(page=name) or "Opened.",
    "read_page": lambda session: session.get("page", "No page is open."),
}
BROWSING = """[models.main]
kind = "scripted"
replies = [
    { when = "read {page}", tool = "open_page", arguments = '{"name": "{page}"}' },
    { tool = "read_page" },
    { text = "{result}" },
]
"""
AGENT = '[nodes.a]\nkind = "agent"\nmodel = "main"\ntools = ["web"]\n'
LOOP = """[nodes.a]
kind = "chat"
model = "main"
tools = ["web"]
[nodes.tools]
kind = "tools"
[[routers]]
from = "a"
kind = "tool_calls"
routes = [
    { label = "tool calls", outcome = "tool_calls", to = "tools" },
    { label = "answered", outcome = "answered", to = "END" },
]
[[edges]]
from = "tools"
to = "a"
"""
THREAD = {"configurable": {"thread_id": "1"}}


def over_http(server, name="web", more=""):
    return f'[tools.{name}]\nkind = "mcp"\ntransport = "http"\nurl = "{server.url}"\n{more}\n'


def drawn(*tables):
    return project_of("".join([f"[state]\n{MESSAGES}\n", *tables]), "START", "a")


def write(folder, tool):
    start = '[[edges]]\nfrom = "START"\nto = "a"\n'
    text = f"format = 1\n[state]\n{MESSAGES}\n{BROWSING}{tool}{LOOP}{start}"
    (folder / "graph.toml").write_text(text)


def asking(text):
    return {"messages": [{"role": "user", "content": text}]}


def calling(*names):
    calls = [(name, {}) for name in names[1:]]
    return ModelServer(Reply(tool=names[0], arguments={}, more_calls=calls), "Done.")


def model_at(server):
    return f'[models.main]\nkind = "openai"\nmodel = "small"\nbase_url = "{server.url}"\n'


def results(project):
    messages = asyncio.run(graph_of(project).ainvoke(asking("Go")))["messages"]
    return [message for message in messages if message.type == "tool"]


@pytest.mark.parametrize("nodes", [AGENT, LOOP], ids=["agent", "chat and tools"])
def test_runs_at_once_each_keep_one_session_and_close_it(nodes):
    together = threading.Barrier(3, timeout=60)

    def read_page(session):
        together.wait()
        return session["page"]

    async def run(graph):
        ends = await asyncio.gather(*(graph.ainvoke(asking(f"read {page}")) for page in "abc"))
        assert (server.opened, server.sessions) == (3, {})
        return [end["messages"][-1].text for end in ends]

    with McpServer({**BROWSER, "read_page": read_page}) as server:
        assert asyncio.run(run(graph_of(drawn(BROWSING, over_http(server), nodes)))) == list("abc")


def test_a_session_waits_for_an_answer_but_not_for_ever():
    async def run(module):
        graph = module.graph.copy({"checkpointer": InMemorySaver()})
        end = await graph.ainvoke(asking("read prices"), THREAD)
        while "__interrupt__" in end:
            end = await graph.ainvoke(Command(resume=True), THREAD)
        assert (end["messages"][-1].text, server.opened, server.sessions) == ("prices", 1, {})
        module.mcp_sessions.wait_seconds = 0
        assert "__interrupt__" in await graph.ainvoke(asking("read news"), THREAD)
        while server.sessions:
            await asyncio.sleep(0.01)

    with McpServer(BROWSER) as server:
        project = drawn(BROWSING, over_http(server, more="approval = true"), AGENT)
        asyncio.run(run(load(compile_project(project, kinds()))))


def test_trying_a_node_leaves_a_waiting_session_alone(tmp_path):
    with McpServer(BROWSER) as server:
        write(tmp_path, over_http(server, more="approval = true"))
        with debugger_of(tmp_path) as debugger:
            debugger.run(asking("read prices"))
            debugger.answer(True)
            debugger.try_node(debugger.before("a"), "a")
            debugger.answer(True)
            assert debugger.values["messages"][-1]["content"] == "prices"
        assert (server.opened, server.sessions) == (2, {})


def test_a_run_that_fails_or_is_cancelled_closes_its_session():
    async def run(graph):
        with pytest.raises(RecursionError):
            await graph.ainvoke(asking("read a"), {"recursion_limit": 2})
        assert (server.opened, server.sessions) == (1, {})
        task = asyncio.create_task(graph.ainvoke(asking("read b")))
        await asyncio.to_thread(reading.wait)
        task.cancel()
        await asyncio.wait([task])
        assert (server.opened, server.sessions) == (2, {})

    def read_page(session):
        reading.set()
        ended.wait()
        return "Too late."

    reading, ended = threading.Event(), threading.Event()
    with McpServer({**BROWSER, "read_page": read_page}) as server:
        try:
            asyncio.run(run(graph_of(drawn(BROWSING, over_http(server), LOOP))))
        finally:
            ended.set()


def test_a_graph_that_is_compiled_again_keeps_a_session_for_each_node():
    async def run(graph):
        assert (await graph.ainvoke(asking("read a")))["messages"][-1].text == "a"
        while server.sessions:
            await asyncio.sleep(0.01)

    with McpServer(BROWSER) as server:
        asyncio.run(run(graph_of(drawn(BROWSING, over_http(server), AGENT)).builder.compile()))


def test_the_debugger_keeps_one_server_through_steps_and_replays_without_it(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "programs" / "mcp_browser.py", tmp_path)
    tool = '[tools.web]\nkind = "mcp"\ncommand = "python mcp_browser.py"\napproval = true\n'
    write(tmp_path, tool)
    with debugger_of(tmp_path) as debugger:
        debugger.session.options = replace(debugger.options, record=True)
        debugger.run(asking("read prices"), "step")
        while debugger.status != "done":
            if debugger.moment.questions:
                debugger.answer(True, pace="step")
            else:
                debugger.go("step")
        assert debugger.values["messages"][-1]["content"] == "prices"
        (started,) = (tmp_path / "started").read_text().split()
        assert not psutil.pid_exists(int(started))

        thread = debugger.history.load(debugger.thread.id)
        replayer = Replayer(debugger.session, Recording(thread, thread.branches[-1]))
        debugger.loop.run_until_complete(replayer.start("continue"))
        assert (debugger.status, replayer.differing_keys(), replayer.unused()) == ("done", [], 0)
        assert (tmp_path / "started").read_text().split() == [started]


def test_every_tool_gets_a_name_of_its_own_that_models_take():
    names = ["search", "a.b", "a_b", "a/b", "3d", "查询", "搜索", "x" * 128, "x" * 127, "sums"]
    first, second = ({n: lambda _, n=n, s=s: f"{s} {n}" for n in names} for s in ("one", "two"))

    def call_all(body):
        one, *more = (tool["function"]["name"] for tool in body["tools"][1:])
        return Reply(tool=one, arguments={}, more_calls=[(name, {}) for name in more])

    with McpServer(first) as one, McpServer(second) as two, ModelServer(call_all, "Done.") as model:
        tools = '[tools.sums]\nkind = "calculator"\n' + over_http(one) + over_http(two, "docs")
        nodes = LOOP.replace('["web"]', '["sums", "docs", "web"]')
        said = {each.name: each.content for each in results(drawn(model_at(model), tools, nodes))}
    assert sorted(said.values()) == sorted(f"{s} {n}" for s in ("one", "two") for n in names)
    assert all(re.fullmatch(r"[A-Za-z_][\w-]{0,63}", name, re.ASCII) for name in said)
    kept = ["search", "docs_search", "a_b", "web_sums"]
    assert [said[name] for name in kept] == ["one search", "two search", "one a_b", "one sums"]
    assert (one.opened, two.opened, model.refusals) == (1, 1, [])


def test_any_result_is_text_for_the_model():
    note = {"uri": "file:///a.txt", "mimeType": "text/plain", "blob": "dGVh"}
    tools = {
        "link": lambda _: [{"type": "resource_link", "uri": "file:///a.pdf", "name": "a"}],
        "sound": lambda _: [{"type": "audio", "data": "AAAA", "mimeType": "audio/wav"}],
        "nothing": lambda _: [],
        "file": lambda _: [{"type": "resource", "resource": note}],
    }
    with McpServer(tools) as server, calling(*tools) as model:
        link, sound, nothing, file = results(drawn(model_at(model), over_http(server), AGENT))
    assert "file:///a.pdf" in link.content and "audio/wav" in sound.content
    assert "returned nothing" in nothing.content and file.content == "tea" and not model.refusals


def test_a_mistyped_name_is_reported():
    with McpServer(BROWSER) as server:
        project = drawn(BROWSING, over_http(server, more='only = "open_page, raed_page"'), AGENT)
        with pytest.raises(ValueError, match=r"no tool called raed_page.*open_page, read_page"):
            results(project)


def test_a_refused_key_is_reported_at_the_start_and_in_a_call(monkeypatch):
    def open_page(session, name):
        server.key = "another"
        return "Opened."

    header = 'headers = [{ name = "Authorization", value = "Bearer", key_env = "WEB_KEY" }]'
    with McpServer({**BROWSER, "open_page": open_page}, key="right") as server:
        graph = graph_of(drawn(BROWSING, over_http(server, more=header), AGENT))
        monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
        monkeypatch.setenv("WEB_KEY", "wrong")
        with pytest.raises(ConnectionError, match=r"server web .* answered 401 Unauthorized"):
            asyncio.run(graph.ainvoke(asking("read a")))
        monkeypatch.setenv("WEB_KEY", "right")
        assert "401" in asyncio.run(graph.ainvoke(asking("read a")))["messages"][-1].text


@pytest.mark.parametrize(
    ("vendor", "provider", "name", "sees"),
    [
        ("OpenAI", "openai", "gpt-6-luna", True),
        ("OpenAI", "openai", "gpt-4.1", True),
        ("Anthropic", "anthropic", "claude-sonnet-5-5", True),
        ("Google", "google_genai", "gemini-3.8-flash", True),
        ("DeepSeek", "deepseek", "deepseek-flash", True),
        ("Ollama", "ollama", "qwen3", False),
    ],
)
def test_each_vendor_takes_an_image_and_a_link(vendor, provider, name, sees, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "k")
    image = {"type": "image", "data": "iVBORw0KGgo=", "mimeType": "image/png"}
    link = {"type": "resource_link", "uri": "file:///a.png", "name": "a", "mimeType": "image/png"}
    tools = {"page.shoot": lambda _: [image], "page/save": lambda _: [link]}
    calls = Reply(tool="page_shoot", arguments={}, more_calls=[("page_save", {})])
    for nodes in (AGENT, LOOP):
        with McpServer(tools) as server, ModelServer(calls, "Done.", vendor=vendor) as model:
            main = f'[models.main]\nkind = "provider"\nprovider = "{provider}"\nmodel = "{name}"\n'
            main += f'base_url = "{model.url}"\nkey_env = "MODEL_KEY"\n'
            shot, _ = results(drawn(main, over_http(server), nodes))
        assert shot.artifact["attachments"][0]["base64"] == image["data"] and not model.refusals
        shown = [each.data for turn in model.requests[-1].asked.turns for each in turn.attachments]
        assert shown == [image["data"]] * sees


def test_a_handoff_gives_way_to_a_tool_of_its_name():
    tools = '[tools.transfer_to_end]\nkind = "calculator"\n'
    jump = '[[edges]]\nfrom = "a"\nto = "END"\nkind = "goto"\n'
    nodes = AGENT.replace('["web"]', '["transfer_to_end", "web"]')
    with McpServer({"transfer_to_1": str}) as server, ModelServer() as model:
        results(drawn(model_at(model), tools, over_http(server), nodes, jump))
    names = [tool["name"] for tool in model.requests[0].asked.tools]
    assert names == ["transfer_to_end", "web_transfer_to_1", "transfer_to_1"]
