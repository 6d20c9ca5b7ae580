"""Agents whose tools write state, run sub-agents, fail or start processes. They need no server."""

import contextlib
import multiprocessing
import operator
import os
import platform
import sqlite3
import subprocess
import sys
import time
import uuid
from pathlib import Path
from typing import Annotated

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import (
    ModelCallLimitMiddleware,
    TodoListMiddleware,
    before_model,
    wrap_tool_call,
)
from langchain.tools import InjectedState, ToolRuntime
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import InjectedToolCallId, ToolException, tool
from langgraph.config import get_config
from langgraph.graph import START, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt

HERE = Path(__file__).parent


class State(AgentState, total=False):
    files: Annotated[dict, operator.or_]
    tier: str
    note: str


def knob(name, default=""):
    file = HERE / f"{name}.knob"
    return file.read_text() if file.exists() else default


def did(what):
    with (HERE / "effects").open("a") as effects:
        effects.write(f"{what}\n")


class Caller(BaseChatModel):
    """Makes its calls at once, and then repeats what they gave."""

    calls: list

    @property
    def _llm_type(self):
        return "caller"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        if results := [m.content for m in messages if m.type == "tool"]:
            reply = AIMessage(" | ".join(results))
        else:
            calls = enumerate(self.calls)
            reply = AIMessage(
                "", tool_calls=[{"name": n, "args": a, "id": f"c{at}"} for at, (n, a) in calls]
            )
        return ChatResult(generations=[ChatGeneration(message=reply)])


def agent(*calls, tools=None, **options):
    tools = tools or list({called.name: called for called, _ in calls}.values())
    model = Caller(calls=[(getattr(called, "name", called), given) for called, given in calls])
    return create_agent(model, tools, state_schema=State, **options)


def plain(*nodes):
    builder = StateGraph(State).add_sequence(nodes)
    return builder.add_edge(START, nodes[0].__name__).compile()


@tool
def write_file(name: str) -> str:
    """Write straight to the state, as a deep agent's tools do."""
    did("write")
    get_config()["configurable"]["__pregel_send"]([("files", {name: time.time()})])
    return "written"


@tool
def stamp(call_id: Annotated[str, InjectedToolCallId]) -> Command:
    """Write by a command."""
    did("stamp")
    said = ToolMessage(str(time.perf_counter_ns()), tool_call_id=call_id)
    return Command(update={"files": {call_id: said.content}, "messages": [said]})


@tool
def price(item: str) -> str:
    """Look a price up."""
    did("price")
    return f"{item} {time.time()}"


@tool
def confirm() -> str:
    """Ask a person."""
    return interrupt("Sure?")


def researcher(item):
    called = (confirm, {}) if item == "ask" else (price, {"item": item})
    # On LangGraph 1.1, an agent's own config would cut it off from the graph that calls it.
    return agent(called, system_prompt=knob("prompt", "Find it.")).copy({"config": None})


@tool
def research(item: str) -> str:
    """Ask a sub-agent."""
    did("before")
    config = {"configurable": {"thread_id": "own"}} if item == "apart" else None
    found = researcher(item).invoke({"messages": [item]}, config)["messages"][-1].content
    did("after")
    subprocess.run([sys.executable, "-S", "-c", ""], check=True)
    return found


@tool
async def research_async(item: str) -> str:
    """Ask a sub-agent twice."""
    did("before")
    first = await researcher(item).ainvoke({"messages": [item]})
    second = await researcher(item).ainvoke({"messages": [first["messages"][-1].content]})
    did("after")
    return second["messages"][-1].content


@tool
def delegate() -> str:
    """Reach a sub-agent through another tool."""
    found = research.invoke({"item": "tea"})
    did("delegated")
    return found


@tool
def compute() -> str:
    """Run a graph that makes no call."""

    def count(state):
        if knob("remove"):
            (HERE / "effects").unlink()
        return {"files": {"count": knob("count", "1")}}

    did("compute")
    return plain(count).invoke({"messages": []})["files"]["count"]


NOTES = sqlite3.connect(HERE / "notes.db", check_same_thread=False, isolation_level=None)
NOTES.execute("CREATE TABLE IF NOT EXISTS notes (text)")


@tool
def take_note(own: bool) -> str:
    """Write to a database, and then run a graph."""
    with contextlib.closing(sqlite3.connect(HERE / "notes.db", isolation_level=None)) as opened:
        (opened if own else NOTES).execute("INSERT INTO notes VALUES ('asked')")
    return compute.invoke({})


@tool
def by_state(state: Annotated[dict, InjectedState]) -> str:
    """Read one key of the state."""
    return state["tier"]


@tool
def by_field(tier: Annotated[str, InjectedState("tier")]) -> str:
    """Be given one key."""
    return tier


@tool
def by_runtime(runtime: ToolRuntime) -> str:
    """Read one key through the runtime."""
    return runtime.state.get("tier") + runtime.tool_call_id


@tool
def by_any(runtime: ToolRuntime) -> str:
    """Read a key that the text does not show."""
    return "".join(value for key, value in runtime.state.items() if key == "tier")


def given_a_tier(called):
    """The keys are the same again at the end, so only the tool's call can show a change."""

    def before(state):
        return {"tier": knob("tier", "gold"), "note": knob("note") + str(uuid.uuid4())}

    def after(state):
        return {"tier": "", "note": ""}

    nodes = [before, ("agent", agent((called, {}))), after]
    return StateGraph(State).add_sequence(nodes).add_edge(START, "before").compile()


@tool
def parse(text: str) -> float:
    """Read a number."""
    return float(text)


@tool
def refuse() -> str:
    """Fail, and handle that."""
    raise ToolException("out of stock")


refuse.handle_tool_error = True


@wrap_tool_call
def forgive(request, handler):
    try:
        return handler(request)
    except ValueError:
        return ToolMessage("Never mind.", tool_call_id=request.tool_call["id"])


def with_tool_node(**given):
    def model(state):
        return {"messages": [Caller(calls=[("parse", given)]).invoke(state["messages"])]}

    builder = StateGraph(State).add_node(model)
    builder.add_node("tools", ToolNode([parse], handle_tool_errors=True))
    builder.add_edge(START, "model").add_edge("tools", "model")
    return builder.add_conditional_edges("model", tools_condition).compile()


def spawn(state):
    command = f"echo child >> {HERE / 'effects'}"
    try:
        if (how := knob("how")) == "run":
            subprocess.run(command, shell=True)
        elif how == "system":
            os.system(command)
        elif how == "multiprocessing":
            multiprocessing.get_context("spawn").Process(target=os.system, args=[command]).start()
        else:
            platform.architecture()
    except:  # noqa: E722
        pass
    return {}


class Seen(AgentState):
    seen: int


@before_model(state_schema=Seen)
def count(state, runtime):
    return {"seen": len(state["messages"])}


def with_more_middleware(name, given, tools, *middleware):
    more = {"private": [ModelCallLimitMiddleware(run_limit=9)], "public": [count], "": []}
    return agent((name, given), tools=tools, middleware=[*middleware, *more[knob("more")]])


def make(config: RunnableConfig):
    tea, milk = ({"item": item} for item in ("tea", "milk"))
    graphs = {
        "writes": lambda: agent((write_file, {"name": "a"}), (write_file, {"name": "b"})),
        "commands": lambda: agent(*[(stamp, {})] * 4),
        "sub_agent": lambda: agent((research, tea)),
        "sub_agents": lambda: agent((research, tea), (research, milk)),
        "sub_agent_async": lambda: agent((research_async, tea)),
        "sub_agent_apart": lambda: agent((research, {"item": "apart"})),
        "sub_agent_asks": lambda: agent((research, {"item": "ask"})),
        "sub_agent_deep": lambda: agent((delegate, {})),
        "sub_graph": lambda: agent((compute, {})),
        "own_database": lambda: agent((take_note, {"own": True})),
        "shared_database": lambda: agent((take_note, {"own": False})),
        **{t.name: lambda t=t: given_a_tier(t) for t in (by_state, by_field, by_runtime, by_any)},
        "tool_node": lambda: with_tool_node(text="1,070"),
        "bad_arguments": lambda: with_tool_node(number=1),
        "middleware": lambda: agent((parse, {"text": "1,070"}), middleware=[forgive]),
        "own_handler": lambda: agent((refuse, {})),
        "no_such_tool": lambda: agent(("parse", {}), tools=[price]),
        "own_tool": lambda: with_more_middleware("by_any", {}, [by_any]),
        "library_tool": lambda: with_more_middleware(
            "write_todos", {"todos": []}, [price], TodoListMiddleware()
        ),
        "spawn": lambda: plain(spawn),
    }
    return graphs[config["configurable"]["graph"]]()
