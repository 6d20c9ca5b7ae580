"""Presets and their options, through each vendor's client, against a server that refuses."""

import contextlib
import json
import select
import socket
import socketserver
import threading

import pytest
import tomlkit

from nodes_library.models._catalogue import catalogue, current_models
from nodes_library.models._structured import are_open
from studio.compiler import compile_part, compile_project
from studio.compiler.blockers import part_problems
from studio.core.errors import StudioError
from studio.documents.model_profiles import Offer, presets
from studio.engine.failures import failure
from tests.support.graphs import MESSAGES, Thread, graph_of, kinds, load, project_of
from tests.support.model_server import VENDORS, ModelServer, Reply

PRESETS = {offer.title: offer for offer in presets(kinds())}
CLIENTS = ["OpenAI", "Qwen", "LM Studio", "Anthropic", "Google", "DeepSeek", "Ollama"]


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for offer in PRESETS.values():
        monkeypatch.setenv(offer.settings.get("key_env", "NO_KEY"), "key-marker")


def profile(title, server=None, **settings):
    preset, address = PRESETS[title], {"base_url": server.url} if server else {}
    return Offer(title, preset.kind, {**preset.settings, **address, **settings}).part(kinds())


def project(part, node='kind = "chat"', state="", head=""):
    table = tomlkit.dumps({"models": {"main": {"kind": part.kind.id, **part.settings}}})
    text = f'{head}\n[state]\n{MESSAGES}\n{state}\n{table}\n[nodes.a]\nmodel = "main"\n{node}'
    return project_of(text, "START", "a")


def say(part, streamed=False):
    return Thread(graph_of(project(part)), streamed=streamed).say("hi")["messages"][-1].text


def found(part):
    return [(problem.code, problem.severity, problem.field) for problem in part_problems(part)]


def at(body, path):
    for key in path.split("."):
        body = body[key]
    return body


@pytest.mark.parametrize("title", PRESETS)
def test_no_preset_is_deprecated_or_unknown_to_its_package(title):
    part = profile(title)
    assert found(part) == []
    if (vendor := VENDORS.get(title)) and vendor.package:
        assert part["model"] in current_models(vendor.package)
        assert part["model"] in part.kind.suggestions(part, "model")
        assert "status" not in catalogue(vendor.package)[part["model"]]


@pytest.mark.parametrize(
    ("title", "settings", "code", "successor"),
    [
        ("OpenAI", {"model": "gpt-4o-mini"}, "deprecated-model", "OpenAI"),
        ("OpenAI", {"model": "gpt-4o-mini-2024-07-18"}, "deprecated-model", "OpenAI"),
        ("Google", {"model": "gemini-2.5-flash"}, "deprecated-model", "Google"),
        ("Anthropic", {"model": "claude-sonnet-4-5"}, "unlisted-model", "Anthropic"),
        (
            "OpenAI",
            {"model": "deepseek-chat", "base_url": "https://api.deepseek.com/v1"},
            "unlisted-model",
            "DeepSeek",
        ),
    ],
)
def test_the_first_releases_presets_are_warned_of_and_mended(title, settings, code, successor):
    part = profile(title, **settings)
    (problem,) = part_problems(part)
    assert (problem.code, problem.severity) == (code, "warning")
    problem.fix.apply(part.project)
    mended = part.live(part.project)
    assert mended["model"] == PRESETS[successor].settings["model"] and found(mended) == []


def test_a_model_on_ones_own_server_may_have_any_name():
    assert found(profile("Anthropic", model="mine", base_url="http://localhost:1")) == []
    assert found(profile("LM Studio", model="gpt-oss-20b")) == []


SAMPLING = {"temperature": 0.5, "top_p": 0.25, "max_tokens": 2000, "stop": "END\n\\n\\n"}
STOPS = ["END", "\n\n"]
CHAT = {"temperature": 0.5, "top_p": 0.25, "max_tokens": 2000, "stop": STOPS}
EXTRA = '{"user": "u"}'


@pytest.mark.parametrize(
    ("title", "settings", "wanted"),
    [
        (
            "OpenAI",
            {"reasoning": "high", "max_tokens": 9, "extra_body": EXTRA},
            {"reasoning.effort": "high", "max_output_tokens": 9, "user": "u", "store": False},
        ),
        (
            "OpenAI",
            {"reasoning": "none", "temperature": 0.5, "top_p": 0.25, "seed": 0, "max_tokens": 9},
            {"reasoning_effort": "none", "top_p": 0.25, "seed": 0, "max_completion_tokens": 9},
        ),
        (
            "LM Studio",
            {**SAMPLING, "seed": 0, "reasoning": "low", "extra_body": EXTRA},
            {**CHAT, "seed": 0, "reasoning_effort": "low", "user": "u"},
        ),
        ("Qwen", {**SAMPLING, "reasoning": "on"}, {**CHAT, "enable_thinking": True}),
        (
            "DeepSeek",
            {**SAMPLING, "reasoning": "none", "extra_body": EXTRA},
            {**CHAT, "thinking.type": "disabled", "user": "u"},
        ),
        ("DeepSeek", {"reasoning": "max"}, {"thinking.type": "enabled", "reasoning_effort": "max"}),
        (
            "Anthropic",
            {"reasoning": "low", "stop": "END", "max_tokens": 9, "extra_body": EXTRA},
            {
                "output_config.effort": "low",
                "stop_sequences": ["END"],
                "max_tokens": 9,
                "user": "u",
            },
        ),
        (
            "Anthropic",
            {"model": "claude-haiku-4-5", "top_p": 0.25, "extra_body": EXTRA},
            {"top_p": 0.25, "user": "u"},
        ),
        (
            "Anthropic",
            {"model": "claude-haiku-4-5", "reasoning": "on", "max_tokens": 4000},
            {"thinking.budget_tokens": 2000},
        ),
        (
            "Google",
            {**SAMPLING, "model": "gemini-3.1-pro-preview", "seed": 0, "reasoning": "low"},
            {
                "generationConfig.topP": 0.25,
                "generationConfig.seed": 0,
                "generationConfig.maxOutputTokens": 2000,
                "generationConfig.stopSequences": STOPS,
                "generationConfig.thinkingConfig.thinking_level": "LOW",
            },
        ),
        (
            "Ollama",
            {
                **SAMPLING,
                "seed": 0,
                "reasoning": "none",
                "extra_body": '{"options": {"num_ctx": 8192}, "keep_alive": "1h"}',
            },
            {
                "think": False,
                "keep_alive": "1h",
                "options": {
                    "temperature": 0.5,
                    "top_p": 0.25,
                    "num_predict": 2000,
                    "stop": STOPS,
                    "seed": 0,
                    "num_ctx": 8192,
                },
            },
        ),
    ],
)
def test_each_option_arrives_as_its_server_spells_it(title, settings, wanted, monkeypatch):
    monkeypatch.setenv("TEAM", "team-marker")
    headers = [{"name": "X-Team", "key_env": "TEAM"}, {"name": "X-Title", "value": 'a "b" {c}'}]
    with ModelServer("Hello.", vendor=title) as server:
        part = profile(title, server, headers=headers, **settings)
        assert found(part) == [] and say(part) == "Hello."
    (request,) = server.requests
    assert {path: at(request.body, path) for path in wanted} == wanted
    assert request.asked.limit == settings.get("max_tokens", request.asked.limit)
    assert (request.headers["x-team"], request.headers["x-title"]) == ("team-marker", 'a "b" {c}')
    module = compile_part(part)
    assert ("TEAM", server.host) in [(secret.name, secret.host) for secret in module.secrets]


@pytest.mark.parametrize("title", ["OpenAI", "DeepSeek", "Anthropic", "Google"])
def test_every_listed_model_takes_each_reasoning_that_is_not_reported(title):
    """With a temperature too, which is either sent or reported."""
    choices = [value for value, _ in profile(title).by_key["reasoning"].choices]
    models = current_models(VENDORS[title].package)
    with ModelServer("Hello.", vendor=title) as server:
        for number, model in enumerate(models):
            for reasoning in ("default", choices[1 + number % (len(choices) - 1)]):
                part = profile(title, server, model=model, reasoning=reasoning, temperature=0.5)
                fields = [field for *_, field in found(part)]
                if "reasoning" not in fields:
                    load(compile_part(part).source).part.invoke("hi")
                    is_sent = '"temperature": 0.5' in json.dumps(server.requests[-1].body)
                    assert is_sent != ("temperature" in fields), (model, reasoning)


@pytest.mark.parametrize(
    ("title", "settings", "code"),
    [
        ("OpenAI", {"seed": 0}, "unsupported-option"),
        ("OpenAI", {"stop": "END"}, "unsupported-option"),
        ("OpenAI", {"reasoning": "minimal"}, "unsupported-option"),
        ("Anthropic", {"seed": 1}, "unsupported-option"),
        ("Anthropic", {"reasoning": "none"}, "unsupported-option"),
        ("DeepSeek", {"seed": 1}, "unsupported-option"),
        ("Qwen", {"reasoning": "high"}, "unsupported-option"),
        ("Google", {"extra_body": EXTRA}, "unsupported-option"),
        ("Ollama", {"extra_body": '{"base_url": "x"}'}, "unsupported-option"),
        ("LM Studio", {"top_p": 1.5}, "bad-setting"),
        ("LM Studio", {"extra_body": "[1]"}, "bad-setting"),
        ("LM Studio", {"extra_body": '{"a": NaN}'}, "bad-setting"),
        ("LM Studio", {"extra_body": '{"a": {"api_key": "sk-1f2e3d4c5b6a"}}'}, "secret-in-project"),
        ("LM Studio", {"headers": [{"name": "X-Api-Key", "value": "abc"}]}, "secret-in-project"),
        ("LM Studio", {"headers": [{"name": "A\nB", "value": "c"}]}, "bad-setting"),
        ("LM Studio", {"input_price": 1}, "missing-setting"),
    ],
)
def test_an_option_that_would_not_arrive_stops_the_run(title, settings, code):
    part = profile(title, **settings)
    assert [problem[:2] for problem in found(part)] == [(code, "error")]
    with pytest.raises(StudioError):
        compile_project(project(part), kinds())


@pytest.mark.parametrize("title", CLIENTS)
@pytest.mark.parametrize(
    ("annotation", "value"),
    [("int", 3), ("dict", {"a": [1]}), ("list", [1, "b"]), ("Order", {"extras": {"a": "b"}})],
)
def test_structured_output_is_asked_for_in_a_way_that_the_server_takes(title, annotation, value):
    node = 'kind = "structured"\nprompt = "Fill it in."\nfields = [{ key = "out" }]'
    head = 'code = """\nfrom pydantic import BaseModel\nclass Order(BaseModel):\n  extras: dict"""'
    model = {"model": "qwen3.7-plus"} if title == "Qwen" else {}
    with ModelServer(Reply(data={"out": value}), vendor=title) as server:
        part = profile(title, server, **model)
        graph = graph_of(project(part, node, f'out = {{ type = "{annotation}" }}', head))
        out = Thread(graph, streamed=annotation == "dict").run({})["out"]
    assert (out.model_dump() if annotation == "Order" else out) == value
    if annotation != "int":  # A schema that was closed would let the model give only `{}`.
        assert not server.requests[0].asked.strict


@pytest.mark.parametrize("title", CLIENTS)
def test_a_fields_description_is_said_where_the_server_would_not_show_it(title):
    node = 'kind = "structured"\nsystem = "Be exact."\nprompt = "Hi"\n'
    node += 'fields = [{ key = "n", description = "Count {these}" }]'
    with ModelServer(Reply(data={"n": 3}), vendor=title) as server:
        graph_of(project(profile(title, server), node, 'n = { type = "int" }')).invoke({})
    said = server.requests[0].asked.turns[0].text
    assert said.startswith("Be exact.")
    assert said.endswith("\n- n: Count {these}") == (title in ("LM Studio", "Ollama"))


@pytest.mark.parametrize(
    ("annotation", "is_open"),
    [
        ("list[str] | None", False),
        ('Annotated[Literal["dict"], 1]', False),
        ("list[Tree]", False),
        ("list[dict[str, int]]", True),
        ("Optional[list]", True),
        ("Any", True),
        ("Child", True),
        ("Imported", True),
    ],
)
def test_a_type_is_open_if_any_part_of_it_is(annotation, is_open):
    code = "class Tree: kids: list[Tree]\nclass Bag: items: dict\nclass Child(Bag): name: str"
    assert are_open([annotation], code) == is_open


@pytest.mark.parametrize("title", ["OpenAI", "Anthropic", "Google", "DeepSeek", "Ollama"])
@pytest.mark.parametrize(
    ("reply", "retries", "requests"),
    [(Reply(status=503), 0, 1), (Reply(status=429), 1, 2), (Reply(status=400), 1, 1)],
)
def test_retries_are_the_attempts_after_the_first(title, reply, retries, requests):
    with ModelServer(reply, vendor=title) as server, pytest.raises(Exception, match="Status"):
        say(profile(title, server, retries=retries), streamed=reply.status == 429)
    assert len(server.requests) == requests


@pytest.mark.parametrize("title", ["Google", "Ollama"])
def test_a_timeout_is_retried_by_clients_that_are_not_openais(title):
    with ModelServer(Reply(hang=True), "Hello.", vendor=title) as server:
        assert say(profile(title, server, timeout=0.5, retries=3)) == "Hello."


@pytest.mark.parametrize("title", ["OpenAI", "Anthropic", "Google", "DeepSeek", "Ollama"])
def test_a_server_lists_its_models_and_is_named_once_it_is_gone(title):
    with ModelServer(vendor=title, models=["large", "small"]) as server:
        part = profile(title, server, retries=0)
        assert list(load(compile_part(part, trials=True).source).server_models()) == server.models
    with pytest.raises(Exception, match=r"(?i)connect") as caught:
        say(part)
    assert f"{server.host} cannot be reached" in failure(caught.value).message


@pytest.fixture
def proxied(monkeypatch):
    """Sets the variables that are named to an address."""
    for name in ("no_proxy", "all_proxy", "http_proxy", "https_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return monkeypatch.setenv


@pytest.mark.parametrize("title", CLIENTS)
def test_a_server_on_this_machine_is_not_sought_through_a_proxy(title, proxied):
    with ModelServer("Proxy.") as proxy, ModelServer("Hello.", vendor=title) as server:
        proxied("HTTP_PROXY", f"http://{proxy.host}")
        assert [say(profile(title, server), way) for way in (False, True)] == ["Hello."] * 2
    assert proxy.requests == []


def test_an_embedding_server_on_this_machine_is_not_either(proxied, tmp_path):
    (tmp_path / "tea.md").write_text("Green tea.")
    with ModelServer() as proxy, ModelServer() as server:
        proxied("HTTP_PROXY", f"http://{proxy.host}")
        node = f'kind = "retrieve"\nfolder = "."\nsearch = "server"\nbase_url = "{server.url}"'
        text = (
            f'[state]\nout = {{ type = "list" }}\n[nodes.a]\n{node}\nquery = "tea"\noutput = "out"'
        )
        assert "Green tea" in str(graph_of(project_of(text, "START", "a"), tmp_path).invoke({}))
    assert server.requests and proxy.requests == []


class _Socks(socketserver.BaseRequestHandler):
    """Carries each connection to the one server of the test, whatever it asks for."""

    def handle(self):
        client = self.request
        client.recv(64)
        client.sendall(b"\5\0")
        self.server.asked.append(client.recv(512))
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(self.server.target) as far, contextlib.suppress(OSError):
            while data := (ready := select.select([client, far], [], [])[0][0]).recv(65536):
                (far if ready is client else client).sendall(data)


@pytest.mark.parametrize("title", ["OpenAI", "Anthropic", "Google", "DeepSeek", "Ollama"])
def test_any_other_server_is_reached_through_a_socks_proxy(title, proxied, monkeypatch):
    for module in ("_proxy", "models._clients"):
        monkeypatch.setattr(f"nodes_library.{module}.is_loopback", lambda url: False)
    with (
        ModelServer("Hello.", vendor=title) as server,
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Socks) as proxy,
    ):
        proxy.asked, proxy.target = [], ("127.0.0.1", int(server.host.partition(":")[2]))
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        proxied("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        try:
            assert [say(profile(title, server), way) for way in (False, True)] == ["Hello."] * 2
        finally:
            proxy.shutdown()
    assert len(proxy.asked) == 2
