"""Chains as targets, held to `chain.invoke(x)` in plain Python."""

import asyncio
import json
import random
import runpy

import pytest
from pydantic_core import to_jsonable_python

from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.engine.chains.graph import chain_graph
from studio.engine.describe import describe
from studio.model.kinds import load_kinds
from tests.support.cli import sgstudio
from tests.support.model_server import ModelServer, Reply
from tests.support.written import arrows

HEAD = """
from operator import itemgetter
from langchain_core.chat_history import InMemoryChatMessageHistory
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_core.runnables import RunnableBranch, RunnableLambda, RunnableParallel
from langchain_core.runnables import RunnablePassthrough, RunnableSequence, chain as runnable
from langchain_core.runnables.history import RunnableWithMessageHistory
from pydantic import BaseModel
calls = []
"""
PARTS = """
from langchain_openai import ChatOpenAI
llm = ChatOpenAI(model="m", base_url="URL", api_key="k", max_retries=0)
prompt = ChatPromptTemplate.from_template("Tell me of {topic}")
ask = prompt | llm | StrOutputParser()

class Mood(BaseModel):
    mood: str

def flaky(text):
    calls.append(text)
    if len(calls) < 2:
        raise ValueError("not yet")
    return text

def words(chunks):
    for chunk in chunks:
        yield chunk.upper()

async def slowly(text):
    return {"topic": text}

def tone(given, config):
    return {"topic": f"{config['configurable']['tone']} {config['recursion_limit']}"}

def past(session_id):
    history = InMemoryChatMessageHistory()
    history.add_user_message(f"I am {session_id}")
    return history

talk = ChatPromptTemplate.from_messages([MessagesPlaceholder("past"), ("user", "{topic}")]) | llm
"""
TOPIC = {"topic": "owls"}
CHAINS = {
    "assign": ("RunnablePassthrough.assign(a=ask, b=lambda x: 2).pick(['a', 'b'])", TOPIC),
    "text": ("{'topic': RunnablePassthrough()} | ask | words", "owls"),
    "branch": ("RunnableBranch((lambda n: n > 5, str), (ask.pipe(len), str), int)", 7),
    "fallback": ("(itemgetter('no') | llm).with_fallbacks([ask])", TOPIC),
    "retry": ("(ask | flaky).with_retry(wait_exponential_jitter=False) | len", TOPIC),
    "bound": ("(tone | ask).with_config(configurable={'tone': 'dry'})", 0),
    "keywords": ("RunnableSequence(first=prompt, middle=[llm], last=StrOutputParser())", TOPIC),
    "async": ("slowly | ask", "owls"),
    "each": ("ask.map() | sorted", [TOPIC, {"topic": "bats"}]),
    "typed": ("prompt | llm.bind(seed=3).with_structured_output(Mood) | repr", TOPIC),
    "history": (
        "RunnableWithMessageHistory(talk, past, input_messages_key='topic',"
        " history_messages_key='past') | StrOutputParser()",
        TOPIC,
    ),
}
CONFIG = {"session_id": "ann"}


def answer(body):
    said = body["messages"][-1]["content"]
    return Reply(data={"mood": said}) if "response_format" in body else Reply(f"On “{said}”")


@pytest.fixture
def server():
    with ModelServer(answer) as server:
        yield server


def write(folder, server, chain, after=""):
    file = folder / "chain.py"
    file.write_text(f"{HEAD}{PARTS.replace('URL', server.url)}\nchain = {chain}\n{after}", "utf-8")
    return file


def taken(server):
    bodies = sorted(json.dumps(each.body, sort_keys=True) for each in server.requests)
    server.requests.clear()
    return bodies


def opened(file, entry=None):
    return open_document(locate(file, entry), load_kinds())


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_sends_and_gives_what_it_does_in_plain_python(name, tmp_path, server):
    text, given = CHAINS[name]
    file, config = write(tmp_path, server, text), {"configurable": CONFIG}
    chain = runpy.run_path(str(file))["chain"]
    is_async = name == "async"
    plain = asyncio.run(chain.ainvoke(given, config)) if is_async else chain.invoke(given, config)
    sent = taken(server)

    arguments = ("--input", json.dumps(given), "--config", CONFIG, "--json")
    ran = sgstudio("run", f"{file}:chain", *arguments).json

    assert (ran["status"], ran["output"]) == ("done", {"output": to_jsonable_python(plain)})
    assert taken(server) == sent
    drawn = [node.name for node in opened(file, "chain").project.root.nodes]
    assert drawn == [node.name for node in describe(chain_graph(chain)).nodes]


def test_a_chain_is_stepped_forked_replayed_and_tested(tmp_path, server):
    demo = "print(chain.invoke({'topic': 'demo'}))"
    file = write(
        tmp_path, server, "RunnablePassthrough.assign(said=ask) | itemgetter('said')", demo
    )
    file, thread = f"{file}:chain", ("--thread", "t", "--json")

    paused = sgstudio("run", file, "--input", TOPIC, "--break", "said_model", "--record", *thread)
    assert (paused.json["next"], paused.json["demo"]["input"]) == (
        ["said_model"],
        {"topic": "demo"},
    )
    assert not server.requests
    done = sgstudio("resume", file, "--record", *thread).json
    assert done["output"] == {"output": "On “Tell me of owls”"}
    assert len(taken(server)) == 1

    assert sgstudio("replay", file, *thread).status == 0
    assert sgstudio("cases", file, "--from-thread", "t").status == 0
    assert sgstudio("test", file).status == 0
    assert not server.requests

    edit = ("--from-node", "said_prompt", "--set", {"input": {"topic": "bats"}})
    assert sgstudio("fork", file, *edit, *thread).json["output"] == {
        "output": "On “Tell me of bats”"
    }

    table = tmp_path / "batch.jsonl"
    rows = [{"input": {"topic": x}, "expect": [{"contains": "of ants"}]} for x in ("ants", "elk")]
    table.write_text("\n".join(map(json.dumps, rows)))
    results = sgstudio("test", file, table, "--csv", tmp_path / "out.csv")
    assert results.status == 1
    assert "1 of 2 passed" in results.out
    assert "On “Tell me of elk”" in (tmp_path / "out.csv").read_text("utf-8-sig")


def test_opening_runs_nothing_and_a_run_fills_in_what_cannot_be_read(tmp_path, server):
    file = write(tmp_path, server, "{'a': ask, 'b': len} | hidden")
    text = file.read_text("utf-8")
    hide = "hidden = eval(\"itemgetter('a') | RunnableLambda(flaky)\")\nchain ="
    file.write_text(text.replace("\nchain =", f"\n{hide}") + "raise SystemExit", "utf-8")

    document = opened(file, "chain")
    assert document.project.root.node("hidden").settings["step"] == "step"
    assert "a_parser+b > parallel" in arrows(document.project.root)

    file.write_text(text.replace("\nchain =", f"\n{hide}"), "utf-8")
    document.reveal(describe(chain_graph(runpy.run_path(str(file))["chain"])))
    assert {"parallel > pick", "pick > flaky", "flaky > END"} <= arrows(document.project.root)
    assert not document.project.root.has("hidden")
    assert not document.problems()
    assert not document.modified


def test_types_and_dicts_are_no_chains_and_a_graph_comes_first(tmp_path):
    file = tmp_path / "chain.py"
    others = (
        "Maybe = int | None\nboth = {'a': len} | {'b': len}\npart = RunnableLambda(len) | str\n"
    )
    file.write_text(f"{HEAD}{others}whole = part | len\n")
    assert locate(tmp_path).entry == "whole"
    graph = "from langgraph.graph import StateGraph\ng = StateGraph(dict).add_node('a', whole)"
    file.write_text(file.read_text() + graph)
    assert locate(tmp_path).entry == "g"


def random_chain(dice, depth=3):
    def inner():
        return random_chain(dice, depth - 1)

    n = dice.randrange(1000)
    forms = [
        lambda: f"RunnableLambda(lambda x: calls.append(({n}, repr(x))) or {{'v': [{n}, x]}})",
        lambda: "RunnablePassthrough()",
        lambda: "noted",
        lambda: f"({inner()} | {inner()})",
        lambda: f"{inner()}.pipe({inner()}, {inner()})",
        lambda: f"({{'input': {inner()}, 'a/b:c': {inner()}}} | {inner()})",
        lambda: f"RunnableParallel(END={inner()}, noted={inner()})",
        lambda: f"RunnablePassthrough.assign(v={inner()}, w={inner()})",
        lambda: f"{inner()}.assign(w={inner()}).pick(['w'])",
        lambda: f"RunnableBranch((lambda x: len(repr(x)) % 2, {inner()}), {inner()})",
        lambda: f"{inner()}.with_config(tags=['t{n}'])",
        lambda: f"{inner()}.with_retry(stop_after_attempt=1)",
    ]
    return dice.choice(forms[3:] if depth == 3 else forms if depth else forms[:3])()


@pytest.mark.parametrize("seed", range(30))
def test_a_random_chain_is_drawn_as_it_is_loaded_and_runs_as_it_would(seed, tmp_path):
    noted = "@runnable\ndef noted(x, config):\n    return {'t': sorted(config['tags']), 'x': x}\n"
    file = tmp_path / "chain.py"
    file.write_text(f"{HEAD}{noted}chain = noted | {random_chain(random.Random(seed))}\n")
    names = runpy.run_path(str(file))
    chain, calls = names["chain"], names["calls"]
    plain, called = chain.invoke("go"), sorted(calls)
    calls.clear()

    graph = chain_graph(chain)
    assert graph.invoke("go") == {"output": plain}
    assert sorted(calls) == called
    drawn = opened(file, "chain").project.root.edges
    assert {(frozenset(x.sources), x.target, x.label) for x in drawn} == {
        (frozenset(x.sources), x.target, x.label) for x in describe(graph).edges
    }


def test_assign_refuses_a_text_before_its_steps_run(tmp_path):
    (file := tmp_path / "chain.py").write_text(
        f"{HEAD}chain = RunnablePassthrough.assign(a=calls.append)"
    )
    names = runpy.run_path(str(file))
    with pytest.raises(ValueError, match="must be a dict"):
        chain_graph(names["chain"]).invoke("text")
    assert not names["calls"]


def test_a_step_may_change_its_input_as_in_plain_python(tmp_path):
    file = tmp_path / "chain.py"
    step = "def mark(given):\n    given['seen'] = True\n    return given\n"
    file.write_text(f"{HEAD}{step}chain = RunnablePassthrough.assign(n=len) | mark | sorted\n")
    ran = sgstudio("run", file, "--input", TOPIC, "--key", "output")
    assert json.dumps(runpy.run_path(str(file))["chain"].invoke(TOPIC)) in ran.out
    assert "Warning" not in ran.out + ran.err
