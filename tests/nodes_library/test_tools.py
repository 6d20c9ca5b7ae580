import asyncio
import json
import sqlite3
import sys
import zoneinfo
from contextlib import closing
from pathlib import PureWindowsPath
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from langchain_core.messages import AIMessage

from nodes_library.helpers.tools.sqlite_reader import read_only_uri
from studio.compiler import compile_part
from studio.core.errors import StudioError
from studio.model.kinds import Part
from tests.support.graphs import MESSAGES, graph_of, kinds, load, project_of
from tests.support.mcp_server import McpServer
from tests.support.model_server import ModelServer, Reply

AWKWARD = 'a/b?c=d&e#f {x} "q"\n中'


def tool_of(settings, folder=None, head=""):
    project = project_of(f"{head}\n[tools.it]\n{settings}")
    part = Part(project, kinds(), project.root, project.resources("tools")["it"])
    return load(compile_part(part).source, folder).part


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        (" (2 + 3) × 4^2", "80"),
        ("0.1 + 0.2", "0.3"),
        ("max(sqrt(16), -pi) // 3", "1"),
        ("1 / 0", "Error: division by zero."),
        ("9 ** 9 ** 9", "Error: the result is too large."),
        ("round(1, -10 ** 9)", "Error: that is too many digits."),
        ("'a' * 3", "Error: 'a' is not arithmetic."),
        ("open('file')", "Error: open('file') is not arithmetic."),
        ("1" * 2000, "Error: the expression is longer than 1000 characters."),
    ],
)
def test_calculator(expression, result):
    assert tool_of('kind = "calculator"').invoke({"expression": expression}) == result


def test_time():
    clock = tool_of('kind = "time"')
    assert clock.invoke({"timezone": "Asia/Shanghai"}).endswith("+08:00")
    assert clock.invoke({"timezone": "Nowhere"}).startswith("Error")


def test_python_tools_take_their_name_from_the_project():
    decorated = 'code = """\n@tool\ndef other(a: int):\n    "Doubles."\n    return a * 2"""'
    assert tool_of(f'kind = "python"\n{decorated}').name == "it"
    shared = tool_of('kind = "python"', head='code = "def it(a: int): return -a\\ndef z(): 0"')
    assert shared.invoke({"a": 1}) == -1


def test_sqlite_only_reads(tmp_path):
    file = tmp_path / "a #b%3F.db"
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE t(name)")
        database.executemany("INSERT INTO t VALUES (?)", [["O'Hara"], ["b"], ["c"]])
    before = file.read_bytes()
    query = tool_of(f'kind = "sqlite"\nfile = "{file.name}"\nrows = 2', tmp_path)
    found = query.invoke({"sql": "SELECT * FROM t WHERE name = ?", "parameters": ["O'Hara"]})
    assert json.loads(found) == {"columns": ["name"], "rows": [["O'Hara"]], "more": False}
    assert json.loads(query.invoke({"sql": "SELECT * FROM t"}))["more"]
    other = tmp_path / "copy.db"
    for sql in (
        "DELETE FROM t",
        "SELECT 1; DROP TABLE t",
        f"VACUUM INTO '{other}'",
        f"ATTACH '{other}' AS o",
    ):
        assert query.invoke({"sql": sql}).startswith("Error")
    assert file.read_bytes() == before and not other.exists()


def test_sqlite_reads_virtual_tables(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "a.db")) as database:
        database.executescript(
            """CREATE TABLE t(tags); INSERT INTO t VALUES ('["x", "y"]');
            CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('green tea');
            CREATE VIRTUAL TABLE boxes USING rtree(id, a, b); INSERT INTO boxes VALUES (7, 0, 2)"""
        )
    before = file.read_bytes()
    query = tool_of('kind = "sqlite"\nfile = "a.db"', tmp_path)
    for sql, rows in {
        "SELECT value FROM t, json_each(tags)": [["x"], ["y"]],
        "SELECT body FROM notes WHERE notes MATCH 'tea' ORDER BY rank": [["green tea"]],
        "SELECT id FROM boxes WHERE a < 1": [[7]],
        "SELECT name FROM pragma_table_info('t')": [["tags"]],
        "PRAGMA table_info(t)": [[0, "tags", "", 0, None, 0]],
    }.items():
        assert json.loads(query.invoke({"sql": sql}))["rows"] == rows
    for sql in (
        "INSERT INTO notes(notes) VALUES ('rebuild')",
        "WITH x AS (SELECT 1) UPDATE t SET tags = 1",
        "CREATE TEMP TABLE u(a)",
        "PRAGMA journal_mode = WAL",
        "PRAGMA user_version = 3",
    ):
        assert query.invoke({"sql": sql}).startswith("Error")
    assert file.read_bytes() == before and list(tmp_path.iterdir()) == [file]


def test_a_database_on_a_windows_share_has_no_host_in_its_uri():
    assert read_only_uri(PureWindowsPath(r"\\nas\a b\c.db")) == "file:////nas/a%20b/c.db?mode=ro"
    assert read_only_uri(PureWindowsPath(r"C:\c.db")) == "file:///C:/c.db?mode=ro"


def test_a_machine_with_no_time_zones_is_told_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "tzdata", None)
    zoneinfo.reset_tzpath([])
    try:
        with pytest.raises(RuntimeError, match="pip install tzdata"):
            tool_of('kind = "time"').invoke({"timezone": "Africa/Lome"})
    finally:
        zoneinfo.reset_tzpath()


def test_searxng_that_refuses_json_says_how_to_allow_it():
    with ModelServer(Reply(status=403)) as server:
        search = tool_of(f'kind = "web_search"\nprovider = "searxng"\nurl = "{server.url}"')
        with pytest.raises(PermissionError, match=r"search\.formats"):
            search.invoke({"query": "tea"})


def http_node(server, settings, state='out = { type = "dict" }'):
    keys = f'id = {{ type = "str" }}\nn = {{ type = "int" }}\n{state}'
    text = f'[state]\n{keys}\n[nodes.a]\nkind = "http"\n'
    return project_of(text + settings.replace("URL", server.url), "START", "a")


def test_values_cannot_alter_a_request(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "marker")
    with ModelServer('{"ok": true}') as server:
        project = http_node(
            server,
            """method = "POST"
            url = "URL/orders/{id}?note={id}"
            headers = [{ name = "Authorization", value = "Bearer", key_env = "SHOP_KEY" }]
            body = [{ name = "count", value = "{n}" }, { name = "why", value = '"{id}"' }]
            query = [{ name = "api_key", key_env = "SHOP_KEY" }]
            output = "out"
            """,
        )
        assert graph_of(project).invoke({"id": AWKWARD, "n": 2})["out"] == {"ok": True}
        graph_of(project).invoke({"id": "..", "n": 2})
    request, dots = server.requests
    address = urlsplit(request.path)
    assert [unquote(piece) for piece in address.path.split("/")] == ["", "v1", "orders", AWKWARD]
    assert parse_qs(address.query) == {"note": [AWKWARD], "api_key": ["marker"]}
    assert request.body == {"count": 2, "why": f'"{AWKWARD}"'}
    assert request.headers["authorization"] == "Bearer marker"
    assert dots.path.startswith("/v1/orders/")
    assert Part(project, kinds(), project.root, project.root.node("a")).has_effect()


def test_a_request_that_fails_says_why():
    with ModelServer(Reply("Gone", status=404), Reply(hang=True)) as server:
        header = 'headers = [{ name = "X-Note", value = "{id}" }]'
        graph = graph_of(http_node(server, f'url = "URL/x"\nrequest_timeout = 0.2\n{header}'))
        with pytest.raises(Exception, match=r"answered 404 Not Found.*Gone"):
            graph.invoke({"id": "a"})
        with pytest.raises(TimeoutError, match=server.host):
            graph.invoke({"id": "a"})
        with pytest.raises(ValueError, match="line break"):
            graph.invoke({"id": "a\r\nX-Other: b"})
    assert len(server.requests) == 2


def test_the_http_tool_fills_in_the_address_and_the_query():
    with ModelServer("found", Reply(status=500)) as server:
        tool = tool_of(
            f'kind = "http"\ndescription = "Find."\nurl = "{server.url}/items/{{id}}?v=1"\n'
            'parameters = [{ name = "max count", type = "number" }]'
        )
        assert tool.invoke({"id": "a/b", "max count": 2}) == "found"
        assert tool.invoke({"id": "a", "max count": 2}).startswith(
            f"Error: {server.host} answered 500"
        )
        assert tool.invoke({"id": "a"}) == "Error: give ['max count']."
    assert server.requests[0].path == "/v1/items/a%2Fb?v=1&max+count=2"


@pytest.mark.parametrize("provider", ["tavily", "brave", "searxng"])
def test_web_search(provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "marker")
    results = [{"title": "Tea", "url": "u", "content": "Leaf", "description": "Leaf"}] * 3
    with ModelServer(json.dumps({"results": results, "web": {"results": results}})) as server:
        search = tool_of(
            f'kind = "web_search"\nprovider = "{provider}"\nurl = "{server.url}"\nresults = 1'
        )
        assert search.invoke({"query": AWKWARD}) == "Tea\nu\nLeaf"
    (request,) = server.requests
    assert (
        request.body["query"] if request.body else parse_qs(urlsplit(request.path).query)["q"][0]
    ) == AWKWARD
    assert ("marker" in str(request.headers)) == (provider != "searxng")


def result_of(settings, arguments, folder=None):
    """The message that a Tools node gives for one call."""
    node = '[nodes.a]\nkind = "tools"\ntools = ["it"]'
    project = project_of(f"[state]\n{MESSAGES}\n[tools.it]\n{settings}\n{node}", "START", "a")
    call = AIMessage("", tool_calls=[{"name": "it", "args": arguments, "id": "1"}])
    return asyncio.run(graph_of(project, folder).ainvoke({"messages": [call]}))["messages"][-1]


def posting(server, **types):
    rows = ", ".join(f'{{ name = "{name}", type = "{sort}" }}' for name, sort in types.items())
    return (
        f'kind = "http"\ndescription = "Order."\nmethod = "POST"\nurl = "{server.url}/orders"\n'
        f"parameters = [{rows}]"
    )


def test_a_call_that_fails_is_marked_as_failed(tmp_path):
    (tmp_path / "a.db").touch()
    with ModelServer(Reply(status=404)) as server:
        for settings, arguments in [
            ('kind = "calculator"', {"expression": "1 / 0"}),
            ('kind = "time"', {"timezone": "Nowhere"}),
            ('kind = "sqlite"\nfile = "a.db"', {"sql": "SELECT * FROM nothing"}),
            (posting(server, n="integer"), {"n": 1}),
        ]:
            result = result_of(settings, arguments, tmp_path)
            assert (result.status, result.text[:7]) == ("error", "Error: ")
    assert result_of('kind = "calculator"', {"expression": "1"}).status == "success"


def test_the_http_tool_sends_each_value_as_its_type_or_sends_nothing():
    with ModelServer("Done.") as server:
        tool = posting(server, n="integer", paid="boolean", sizes="number[]", note="string")
        good = {"n": "3", "paid": "false", "sizes": [1, "2.5"], "note": 7}
        for bad in ({"n": 2.5}, {"paid": "perhaps"}, {"sizes": "1"}, {"note": None}, {"more": 1}):
            result = result_of(tool, good | bad)
            assert result.status == "error" and next(iter(bad)) in result.text
        assert result_of(tool, good).text == "Done."
    (request,) = server.requests
    assert json.dumps(request.body) == '{"n": 3, "paid": false, "sizes": [1, 2.5], "note": "7"}'


def test_arguments_may_have_the_names_of_langchains_own():
    pytest.importorskip("fastmcp")
    given = dict.fromkeys(["config", "run_manager", "callbacks", "self", "args", "kwargs"], "x")
    with ModelServer("Done.") as server:
        result_of(posting(server, **dict.fromkeys(given, "string")), given)
    assert [request.body for request in server.requests] == [given]
    with McpServer({"it": lambda session, **arguments: json.dumps(arguments)}) as server:
        result = result_of(f'kind = "mcp"\ntransport = "http"\nurl = "{server.url}"', given)
    assert json.loads(result.text) == given


def test_a_python_tool_whose_config_would_be_dropped_is_refused():
    with pytest.raises(StudioError, match="argument called “config”"):
        tool_of('kind = "python"\ncode = "def it(config: str = str()): return config"')
    own = tool_of('kind = "python"\ncode = "def it(config: RunnableConfig): return 1"')
    assert own.invoke({}) == 1
