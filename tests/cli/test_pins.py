"""Pins, through the command line, real runners and real model clients."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.cli import sgstudio
from tests.support.debugger import write_program
from tests.support.model_server import ModelServer, Reply

NOTE = """
from pathlib import Path

def note(word):
    with open(Path(__file__).with_name("effects"), "a") as file:
        file.write(word + "\\n")
"""
FLOW = """
import operator
from typing import Annotated, Literal
from typing_extensions import TypedDict
from langchain_core.tools import tool
from langgraph.func import task
from langgraph.graph import START, StateGraph
from langgraph.types import Command, RetryPolicy, interrupt

class State(TypedDict, total=False):
    price: int
    log: Annotated[list[str], operator.add]

@tool
def mail(to: str) -> str:
    '''Send a mail.'''
    note("mail")
    return "sent"

@task
def tax(price):
    note("tax")
    return 1

def quote(state):
    import requests
    note("quote")
    return {"price": 5}

def triage(state) -> Command[Literal["cheap", "dear"]]:
    return Command(goto="cheap")

def dear(state):
    interrupt("Go on?")
    return {"log": [mail.invoke({"to": "a"}), str(tax(state["price"]).result())]}

def is_busy(error):
    import requests
    return isinstance(error, requests.HTTPError) and error.response.status_code == 429

retry = RetryPolicy(initial_interval=0.001, jitter=False, retry_on=is_busy)
inner = StateGraph(State).add_node("quote", quote, retry_policy=retry).add_edge(START, "quote")
builder = StateGraph(State).add_node("pricing", inner.compile()).add_node(triage).add_node(dear)
builder.add_node("cheap", lambda state: {"log": ["cheap"]}).add_edge(START, "pricing")
builder.add_conditional_edges("pricing", lambda s: "dear" if s["price"] > 9 else "triage")
graph = builder.compile()
"""
AGENT = """
import httpx, openai
from langchain.agents import create_agent
from langchain.agents.middleware import ModelFallbackMiddleware, ModelRetryMiddleware
from langchain.agents.middleware import ToolRetryMiddleware
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph

def chat(name):
    return ChatOpenAI(model=name, base_url="URL", api_key="k", max_retries=0)

@tool
def lookup(order: str) -> str:
    '''Find an order.'''
    note(f"lookup {order}")
    return f"{order} is shipped"

model = chat("main")
graph = create_agent(model, [lookup], system_prompt="Be brief.")

retry = ToolRetryMiddleware(retry_on=(httpx.HTTPStatusError,), initial_delay=0, jitter=False)
again = ModelRetryMiddleware(
    max_retries=1, retry_on=(openai.RateLimitError,), initial_delay=0, on_failure="error"
)
fallback = ModelFallbackMiddleware(chat("spare"))
tough = create_agent(model, [lookup], middleware=[retry, fallback, again])

clerk = create_agent(chat("clerk"), [lookup], name="clerk")

@tool
def ask(question: str) -> str:
    '''Ask the clerk.'''
    return clerk.invoke({"messages": [("user", question)]})["messages"][-1].content

boss = create_agent(model, [ask])

def reply(state):
    note("reply")
    return {"messages": [model.bind(temperature=0).invoke(state["messages"])]}

plain = StateGraph(MessagesState).add_node(reply).add_edge(START, "reply").compile()
"""
ASKED = {"messages": [{"role": "user", "content": "Where are my orders?"}]}


def effects(folder):
    """What has really run since this was last asked."""
    file = folder / "effects"
    lines = file.read_text().splitlines() if file.exists() else []
    file.unlink(missing_ok=True)
    return lines


def said(result, kind):
    return [m["content"] for m in result.json["values"]["messages"] if m["type"] == kind]


@pytest.fixture
def flow(tmp_path):
    (tmp_path / "flow.py").write_text(NOTE + FLOW)
    return f"{tmp_path / 'flow.py'}:graph"


class Shop:
    """Its models look up `orders` one by one, and then repeat the results."""

    def __init__(self, folder):
        self.file, self.orders = folder / "agent.py", ["A", "B"]
        self.server = ModelServer(self.answer)

    def answer(self, body):
        results = [m["content"] for m in body["messages"] if m["role"] == "tool"]
        if body["tools"][0]["function"]["name"] == "ask" and not results:
            return Reply(tool="ask", arguments={"question": f"Find {self.orders}"})
        if body["tools"][0]["function"]["name"] == "lookup" and len(results) < len(self.orders):
            return Reply(tool="lookup", arguments={"order": self.orders[len(results)]})
        return Reply(f"{body['model']}: {', '.join(results)}")

    def __call__(self, command, *arguments, graph="graph"):
        given = ["--input", ASKED, "--thread", "t"] if command == "run" else []
        return sgstudio(command, f"{self.file}:{graph}", *given, *arguments)


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path)
    with shop.server:
        url = shop.server.url.replace("127.0.0.1", "localhost")  # A name has to be looked up.
        shop.file.write_text(NOTE + AGENT.replace("URL", url))
        yield shop


def test_pins_hold_at_any_depth_and_stay_with_the_thread(flow, tmp_path):
    pins = ["--pin", 'pricing/quote={"price": 50}', "--pin", 'mail="not sent"', "--pin", "tax=7"]
    first = sgstudio("run", flow, "--thread", "t", *pins)
    assert 'Pinned: pricing/quote gives {"price": 50}, mail gives "not sent"' in first.out
    assert "✓ pricing/quote  pinned" in first.out
    second = sgstudio("resume", flow, "--thread", "t", "--answer", "1", "--json").json
    assert second["values"] == {"price": 50, "log": ["not sent", "7"]}
    assert [pin["name"] for pin in second["pins"]] == ["pricing/quote", "mail", "tax"]
    assert effects(tmp_path) == []
    traced = sgstudio("trace", flow).out.splitlines()
    assert len([line for line in traced if line.endswith("pinned")]) == 3
    sgstudio("fork", flow, "--thread", "t", "--from-node", "pricing", "--unpin", "pricing/quote")
    assert effects(tmp_path) == ["quote"]


def test_a_node_tried_alone_keeps_the_pins_inside_it(flow, tmp_path):
    sgstudio("run", flow, "--thread", "t", "--break", "pricing", "--pin", 'quote={"price": 8}')
    tried = sgstudio("try", flow, "pricing", "--thread", "t", "--json").json
    assert (tried["writes"]["price"], effects(tmp_path)) == (8, [])


def test_a_node_that_chooses_its_route_is_told_where_to_go(flow):
    lost = sgstudio("run", flow, "--pin", "triage={}")
    assert lost.status == 1
    assert "“$goto” where the node goes: cheap, dear, END" in lost.err
    sent = sgstudio("run", flow, "--pin", 'triage={"$goto": "dear"}', "--json")
    assert sent.json["next"] == ["dear"]


@pytest.mark.parametrize(
    ("how", "error", "retries"),
    [
        ("=429", "HTTPError: 429", 2),
        ("=timeout", "ReadTimeout", 0),
        ("=ValueError: no stock", "ValueError: no stock", 0),
        ("", "PinnedError", 0),
    ],
)
def test_a_retry_policy_sees_the_error_of_the_nodes_client(flow, tmp_path, how, error, retries):
    result = sgstudio("run", flow, "--fail", f"quote{how}")
    assert (result.status, result.out.count("↻"), effects(tmp_path)) == (1, retries, [])
    assert error in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--fail", "qoute"], "The names are: pricing, triage, dear, cheap, pricing/quote, mail"),
        (["--fail", "dear/quote"], "names no node or tool"),
        (["--fail", "nowhere/mail"], "names no node or tool"),
        (["--fail", "quote=200"], "no way to fail"),
        (["--fail", "quote=Missing"], "“Missing” is no exception"),
        (["--fail", "quote", "--pin", "quote={}"], "a name of its own"),
        (["--pin", "quote"], "is not NAME=JSON"),
        (["--pin", "quote=five"], "--pin quote is not valid JSON"),
        (["--pin", 'quote={"cost": 1}'], "keys among: price, log"),
        (["--pin", 'quote={"price": "5"}'], "does not fit"),
    ],
)
def test_a_wrong_pin_runs_nothing(flow, tmp_path, arguments, message):
    result = sgstudio("run", flow, *arguments)
    assert result.status != 0
    assert message in result.err
    assert effects(tmp_path) == []


def test_middleware_sees_what_the_real_clients_raise(shop, tmp_path):
    shop.orders = ["A"]
    result = shop("run", "--fail", "lookup=429", "--fail", "model=429", "--json", graph="tough")
    assert "3 attempts with HTTPStatusError" in said(result, "tool")[0]
    assert said(result, "ai")[-1].startswith("spare: ")
    assert {request.body["model"] for request in shop.server.requests} == {"spare"}
    assert shop("trace", graph="tough").out.count("model main") == 2 * 2  # It was tried again.
    assert effects(tmp_path) == []


def test_a_node_fails_as_its_model_would_without_running(shop, tmp_path):
    result = shop("run", "--fail", "reply=timeout", graph="plain")
    assert "did not answer in time" in result.err
    assert (effects(tmp_path), shop.server.requests) == ([], [])


def test_a_live_model_gets_recorded_results_by_arguments_and_not_by_order(shop, tmp_path):
    shop("run", "--record")
    assert effects(tmp_path) == ["lookup A", "lookup B"]
    shop.file.write_text(shop.file.read_text().replace("Be brief.", "Be kind."))
    shop.orders = ["B", "A"]
    result = shop("replay", "--thread", "t", "--live-models", "--json")
    assert (result.status, said(result, "tool")) == (0, ["B is shipped", "A is shipped"])
    assert shop.server.requests[-1].body["messages"][0]["content"] == "Be kind."
    assert effects(tmp_path) == []
    calls = [line for line in shop("trace").out.splitlines() if ". " in line]
    assert [line.endswith("replayed") for line in calls] == [False, True, False, True, False]


@pytest.mark.parametrize(
    ("answer", "results", "done"),
    [
        (["--pin", 'lookup="lost"'], ["A is shipped", "lost"], []),
        (["--pin-live", "lookup"], ["A is shipped", "C is shipped"], ["lookup C"]),
    ],
)
def test_a_call_that_the_recording_lacks_stops_and_asks(shop, tmp_path, answer, results, done):
    shop("run", "--record")
    effects(tmp_path)
    shop.orders = ["A", "C"]
    stopped = shop("replay", "--thread", "t", "--live-models")
    assert (stopped.status, effects(tmp_path)) == (1, [])
    assert "now:      C" in stopped.out
    assert "add --pin lookup=JSON or --pin-live lookup" in stopped.out
    thread = stopped.out.split("--thread ")[1].split()[0]
    result = shop("resume", "--thread", thread, *answer, "--json")
    assert (said(result, "tool"), effects(tmp_path)) == (results, done)
    assert result.json["pins"][0] == {"name": "", "kind": "live", "value": None}


def test_a_sub_agent_is_asked_live_over_its_recorded_tools(shop, tmp_path):
    shop("run", "--record", graph="boss")
    effects(tmp_path)
    pinned = shop("replay", "--pin", 'clerk/lookup="x"', "--live-models", "--json", graph="boss")
    assert said(pinned, "tool") == ["clerk: x, x"]
    shop.orders = ["B"]
    result = shop("replay", "--thread", "t", "--live-models", "--json", graph="boss")
    assert (said(result, "tool"), effects(tmp_path)) == (["clerk: B is shipped"], [])
    shop.orders, asked = ["A", "B"], len(shop.server.requests)
    kept = ["--live-models", "--pin-recorded", "clerk/model"]
    assert shop("replay", "--thread", "t", *kept, graph="boss").status == 0
    assert [each.body["model"] for each in shop.server.requests[asked:]] == ["main", "main"]


def test_a_run_is_replayed_as_it_was_under_its_own_pins(shop):
    """With other pins the tool would run to its end, and give another stamp."""
    stamp = '["messages"][-1].content + __import__("uuid").uuid4().hex\n\nboss'
    shop.file.write_text(shop.file.read_text().replace('["messages"][-1].content\n\nboss', stamp))
    shop("run", "--record", "--pin", 'clerk/lookup="x"', graph="boss")
    assert "state is identical" in shop("replay", "--thread", "t", graph="boss").out
    freed = shop(
        "replay", "--thread", "t", "--pin", 'clerk/lookup="y"', "--live-models", graph="boss"
    )
    assert "clerk: y, y" in freed.out


def test_cases_run_on_live_models_and_never_on_real_tools(shop, tmp_path):
    shop("run", "--record")
    shop("cases", "--from-thread", "t")
    effects(tmp_path)
    file = tmp_path / "agent.cases.jsonl"
    case = json.loads(file.read_text())
    cases = [{**case, "name": f"case {n}"} for n in range(8)] + [{"name": "bare", "input": "Hi"}]
    file.write_text("\n".join(map(json.dumps, cases)))
    asked = len(shop.server.requests)
    result = shop("test", "--live-models")
    assert "8 of 9 passed" in result.out
    assert "It has no recording" in result.out
    assert (len(shop.server.requests) - asked, effects(tmp_path)) == (8 * 3, [])


def test_a_case_and_a_replay_keep_the_pins_of_their_run(shop, tmp_path):
    shop("run", "--record", "--pin", 'lookup="lost"')
    assert "identical to the recorded one" in shop("replay").out
    assert 'Pinned: lookup gives "lost".' in shop("cases", "--from-thread", "t").out
    assert (shop("test", "--live").status, effects(tmp_path)) == (0, [])
    assert shop("test", "--live", "--pin", 'lookup="found"').status == 1


def test_a_drawn_project_is_pinned_and_its_export_is_not(tmp_path):
    project = tmp_path / "project"
    shutil.copytree(Path(__file__).parents[2] / "projects" / "chatbot", project)
    pin = 'chat={"messages": [{"role": "assistant", "content": "a fixed reply"}]}'
    result = sgstudio("run", project, "--thread", "t", "--input", ASKED, "--pin", pin, "--json")
    assert said(result, "ai") == ["a fixed reply"]
    assert sgstudio("cases", project, "--from-thread", "t").status == 0
    assert sgstudio("export", project, "-o", tmp_path / "out").status == 0
    files = [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert files
    assert not [file for file in files if b"a fixed reply" in file.read_bytes()]


def test_a_pin_raises_the_programs_class_where_that_hides_one_of_pythons(tmp_path):
    body = """
        from requests import ConnectionError
        from langgraph.types import RetryPolicy
        retry = RetryPolicy(initial_interval=0.001, retry_on=ConnectionError)
        graph = StateGraph(State).add_node("ask", print, retry_policy=retry).add_edge(START, "ask")
    """
    result = sgstudio("run", write_program(tmp_path, body), "--fail", "ask=ConnectionError")
    assert (result.status, result.out.count("↻")) == (1, 2)


def test_a_pin_holds_for_a_tool_that_a_rerun_calls_from_a_pool(tmp_path):
    body = """
        from concurrent.futures import ThreadPoolExecutor
        from langchain_core.tools import tool
        pool = ThreadPoolExecutor(1)
        @tool
        def mail(to: str) -> str:
            "Send a mail."
            return "sent"
        def tell(state):
            return {"log": [pool.submit(mail.invoke, "a").result()]}
        graph = chain(tell).compile()
    """
    sgstudio("run", file := write_program(tmp_path, body), "--thread", "t")
    times = "fork", file, "--thread", "t", "--from-node", "tell", "--times", 2, "--json"
    times += "--by", "state['log']", "--allow-effects", "tell"
    assert "--allow-effects mail" in sgstudio(*times).err
    (outcome,) = sgstudio(*times, "--pin", 'mail="kept"').json["outcomes"]
    assert (outcome["value"], outcome["count"]) == (["kept"], 2)
