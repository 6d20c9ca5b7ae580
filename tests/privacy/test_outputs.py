"""Markers under random names, by every route, are in nothing that leaves the data folder."""

import base64
import json
import random
import re
import shutil
import string
import zlib
from urllib.parse import quote

import pytest

from tests.support.cli import sgstudio
from tests.support.debugger import write_program
from tests.support.model_server import ModelServer

PROGRAM = """
    import httpx
    from langchain_core.messages import AIMessage
    from langchain_core.tools import tool
    NAMES = {names!r}
    def secret(route): return open(f"{{route}}.txt").read()

    @tool
    def search(q: str) -> str:
        "Search."
        return f"3 postgres offers for {{q}} at {{os.environ[NAMES['dotenv']]}}"

    def use(state, config, runtime):
        met = [os.environ[NAMES[route]] for route in ("dotenv", "shell", "login", "hook")]
        met += [config["configurable"][NAMES["config"]], runtime.context[NAMES["context"]]]
        met += [secret(route) for route in ("header", "basic", "query", "body")]
        return {{"value": met, "log": [search.invoke(runtime.context["keyword"])]}}

    def call(state):
        httpx.post(os.environ[NAMES["hook"]], json={{"early": secret("header")}})
        reply = httpx.post(
            "{url}/login",
            params={{"appid": secret("query")}},
            headers={{"X-" + NAMES["header"]: secret("header")}},
            auth=("me", secret("basic")),
            json={{"auth": {{"password": secret("body")}}}},
        )
        print(state, reply.text)
        said = " ".join([*state["value"], *state["log"], reply.json()["access_token"]])
        nested = {{"many": [said] * 40, "raw": said.encode()}}
        return {{"value": [AIMessage(said * 3, id="a"), nested, said]}}

    graph = chain(use, call).compile()
"""
ROUTES = [
    "dotenv",
    "shell",
    "login",
    "hook",
    "config",
    "context",
    "header",
    "basic",
    "query",
    "body",
    "reply",
]


class Project:
    def __init__(self, folder, seed, url, monkeypatch):
        self.folder, self.url, self._monkeypatch = folder, url, monkeypatch
        self.chance = random.Random(seed)
        self.names = {route: self._text(string.ascii_uppercase, 9) for route in ROUTES}
        self.file = write_program(folder, PROGRAM.format(names=self.names, url=url))
        self.markers = []

    def _text(self, letters, length):
        return "".join(self.chance.choices(letters, k=length))

    def new_keys(self):
        keys = self.keys = {
            route: self._text(string.ascii_letters, 10) + self._text(string.digits, 6)
            for route in ROUTES
        }
        for route in ("dotenv", "query"):
            keys[route] += "+/="
        self.markers += keys.values()
        variables = {
            self.names["dotenv"]: keys["dotenv"],
            self.names["login"]: f"postgresql://me:{keys['login']}@db/shop",
            self.names["hook"]: f"{self.url}/services/{keys['hook']}",
            "DB_PASSWORD": "postgres",
        }
        (self.folder / ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))
        self._monkeypatch.setenv(f"{self.names['shell']}", keys["shell"])
        for route in ("header", "basic", "query", "body"):
            (self.folder / f"{route}.txt").write_text(keys[route])

    def options(self):
        context = {self.names["context"]: self.keys["context"], "keyword": "dishwasher"}
        return "--context", context, "--config", {self.names["config"]: self.keys["config"]}

    def leaks(self, data):
        login = base64.b64encode(f"me:{self.keys['basic']}".encode()).decode()
        forms = [login, *(form for key in self.markers for form in (key[:12], quote(key)))]
        return [form for form in forms if form.encode() in data]


def unpacked(file):
    data = file.read_bytes()
    return zlib.decompress(data.split(b"\n", 2)[2]) if file.suffix == ".sgrun" else data


def succeeds(*arguments):
    result = sgstudio(*arguments)
    assert result.status == 0, result.out + result.err
    return result


@pytest.mark.parametrize("seed", range(2))
def test_no_marker_leaves_and_what_leaves_replays_with_other_keys_or_none(
    seed, tmp_path, monkeypatch
):
    out = tmp_path / "out"
    out.mkdir()
    with ModelServer(lambda body: json.dumps({"access_token": project.keys["reply"]})) as server:
        project = Project(tmp_path, seed, server.url, monkeypatch)
        project.new_keys()
        file, thread = project.file, ("--thread", "t")
        live = succeeds("run", file, "--record", "--json", *thread, *project.options()).json
    said = live["values"]["value"][2]
    assert all(key in said for key in project.keys.values()), "the live state is as it was"
    shown = succeeds("state", file, *thread).out
    assert "[hidden" in shown and not project.leaks(shown.encode())

    # The runner is gone, and the editor has neither its variables nor its options.
    (tmp_path / ".env").unlink()
    monkeypatch.delenv(project.names["shell"])
    succeeds("share", file, *thread, "-o", out / "run.sgrun")
    succeeds("threads", file, *thread, "--export", out / "thread.sqlite")
    succeeds("cases", file, "--from-thread", "t", "--context", {}, "--config", {})
    shutil.rmtree(tmp_path / ".sgstudio")

    project.new_keys()
    if seed % 2:
        (tmp_path / ".env").unlink()
    replayed = succeeds("replay", file, "--from", out / "run.sgrun", *project.options())
    assert "is identical" in replayed.out + replayed.err
    reports = "--junit", out / "junit.xml", "--csv", out / "results.csv"
    with (tmp_path / "agent.cases.jsonl").open("r+") as cases:
        case = json.loads(cases.read())
        cases.write(json.dumps({**case, "name": "b", "expect": [{"exact": "other"}]}) + "\n")
    results = sgstudio("test", file, *reports, *project.options())
    assert "✓ t" in results.out and "✗ b" in results.out, results.out

    written = [*out.iterdir(), *tmp_path.glob("*.jsonl"), *tmp_path.glob("recordings/*")]
    assert len(written) == 6
    for each in written:
        assert not project.leaks(unpacked(each)), each.name
        assert b"[hidden" in unpacked(each), each.name
    assert b"3 postgres offers for dishwasher" in unpacked(out / "run.sgrun")


def test_a_secret_that_the_state_does_not_hold_is_not_stored_to_be_found(tmp_path):
    body = """
        def use(state, runtime): return {"n": len(runtime.context["token"])}
        graph = chain(use).compile()
    """
    succeeds("run", write_program(tmp_path, body), "--context", {"token": "marker-12345"})
    stored = b"".join(file.read_bytes() for file in tmp_path.glob(".sgstudio/runs.*"))
    assert stored and b"marker" not in stored and b"secret_places" not in stored


def test_a_key_that_a_model_streams_in_pieces_is_in_no_log_or_recording(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_PASSPHRASE", "Zebra7 Quartz9 Violin3")
    with ModelServer("It is Zebra7 Quartz9 Violin3, I think.") as server:
        body = f"""
            from langchain_openai import ChatOpenAI
            model = ChatOpenAI(base_url="{server.url}", api_key="none", streaming=True)
            def ask(state): return {{"value": model.invoke("What is it?").text}}
            graph = chain(ask).compile()
        """
        file = write_program(tmp_path, body)
        shown = succeeds("run", file, "--record", "--thread", "t").out
    assert shown.count("It is [hidden:SHOP_PASSPHRASE], I think.") == 2
    succeeds("share", file, "--thread", "t", "-o", tmp_path / "run.sgrun")
    written = unpacked(tmp_path / "run.sgrun") + shown.encode()
    assert not re.search(rb"Zebra7|Quartz9|Violin3", written)
    replayed = succeeds("replay", file, "--from", tmp_path / "run.sgrun", "--json").json
    assert replayed["values"]["value"] == "It is Zebra7 Quartz9 Violin3, I think."


def test_a_key_from_a_reply_stays_hidden_in_each_later_command_and_its_run_replays(tmp_path):
    key = "q7Zx41mPk90Lw2Vb"
    with ModelServer(json.dumps({"access_token": key})) as server:
        body = f"""
            import httpx
            def login(state):
                return {{"value": httpx.post("{server.url}/in", json={{}}).json()["access_token"]}}
            def send(state):
                print("using", state["value"])
                httpx.post("{server.url}/send", json={{"note": state["value"]}})
            graph = chain(login, send).compile()
        """
        file, thread = write_program(tmp_path, body), ("--thread", "t")
        paused = succeeds("run", file, *thread, "--record", "--step", "--json").json
        tried = succeeds("try", file, "send", *thread, "--at", paused["checkpoint"]).out
        resumed = succeeds("resume", file, *thread).out
    assert "using [hidden:access_token]" in tried and "using [hidden:access_token]" in resumed
    traced = succeeds("trace", file, *thread, "--call", "2").out
    assert '"note": "[hidden:access_token]"' in traced
    replayed = succeeds("replay", file, *thread)
    assert "is identical" in replayed.out + replayed.err


def test_streamed_keys_of_the_context_or_recognised_only_later_do_not_leave(tmp_path):
    given, later = "Zebra7 Quartz9 Violin3", "Walrus4 Cobalt2 Fiddle8"
    with ModelServer(f"It is {given} or {later}, says Z") as server:
        body = f"""
            from langchain_openai import ChatOpenAI
            model = ChatOpenAI(base_url="{server.url}", api_key="none", streaming=True)
            def ask(state): return {{"n": len(model.invoke("What is it?").text)}}
            graph = chain(ask).compile()
        """
        file, context = write_program(tmp_path, body), ("--context", {"password": given})
        shown = succeeds("run", file, "--record", "--thread", "t", *context).out
    assert f"It is [hidden:password] or {later}, says Z\n" in shown
    (tmp_path / ".env").write_text(f"SHOP_PASSPHRASE={later}\n")
    succeeds("share", file, "--thread", "t", "-o", tmp_path / "run.sgrun")
    assert not re.search(rb"Zebra7|Quartz9|Walrus4|Cobalt2", unpacked(tmp_path / "run.sgrun"))
    replayed = succeeds("replay", file, "--from", tmp_path / "run.sgrun", *context)
    assert "is identical" in replayed.out + replayed.err


@pytest.mark.parametrize(
    ("case", "place"),
    [
        ({"input": {"value": "It is Größe#2025."}}, "[hidden:DB_PASSWORD]"),
        ({"answers": ["Größe#2025"]}, "[hidden:DB_PASSWORD]"),
        ({"expect": [{"contains": "Größe#2025"}]}, "[hidden:DB_PASSWORD]"),
        ({"context": {"password": "geheim"}}, "[hidden:password]"),
        ({"config": {"smtp": {"token": "Lenz#2026"}}}, "[hidden:smtp.token]"),
        ({"notes": "sk-" + "a1" * 12}, "[hidden:NAME]"),
    ],
)
def test_a_case_with_a_secret_is_not_imported(case, place, tmp_path):
    file = write_program(tmp_path, "def a(state): return {}\ngraph = chain(a).compile()")
    (tmp_path / ".env").write_text("DB_PASSWORD=Größe#2025\n", "utf-8")
    table, saved = tmp_path / "table.jsonl", tmp_path / "agent.cases.jsonl"
    table.write_text(json.dumps({"name": "mine", "input": {"n": 1}, **case}))
    refused = sgstudio("cases", file, "--import", table)
    assert refused.status == 2 and "“mine”" in refused.err and place in refused.err
    assert not saved.exists()
    table.write_text(json.dumps({"input": {"value": place}, "context": {"password": place}}))
    succeeds("cases", file, "--import", table)
    assert place in saved.read_text()


def test_a_live_case_does_not_run_with_a_name_in_place_of_its_key(tmp_path):
    body = """
        def use(state, runtime): return {"n": len(runtime.context["token"])}
        graph = chain(use).compile()
    """
    file = write_program(tmp_path, body)
    case = {"name": "a", "input": {}, "context": {"token": "[hidden:token]"}}
    (tmp_path / "agent.cases.jsonl").write_text(json.dumps(case))
    refused = sgstudio("test", file)
    assert refused.status == 1 and "real value of [hidden:token]" in refused.out
    succeeds("test", file, "--context", {"token": "marker-12345"})


def test_a_key_in_a_threads_name_or_a_prompt_is_not_printed(tmp_path):
    key = "q7Xm29LpW4zT81"
    (tmp_path / ".env").write_text(f"SHOP_AUTH={key}")
    file = write_program(tmp_path, "graph = chain('a').compile()")
    for start in ("Use", "The name of this thread is cut short in"):
        succeeds("run", file, "--input", {"value": f"{start} {key}"})
    succeeds("versions", file, "--name", "first")
    file.write_text(f"{file.read_text()}\nPROMPT = 'Sign in with {key}'\n")
    for command, *more in (["threads"], ["threads", "--json"], ["versions", "first"]):
        shown = succeeds(command, file, *more).out
        assert "[hidden:SHOP_AUTH]" in shown and key[:5] not in shown
