"""Graph shapes whose results change under naive stepping. Each node prints its name."""

import asyncio
import operator
from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langgraph import channels
from langgraph.cache.memory import InMemoryCache
from langgraph.channels import UntrackedValue
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph
from langgraph.managed import RemainingSteps
from langgraph.types import CachePolicy, Command, RetryPolicy, Send, interrupt
from typing_extensions import TypedDict

SHAPES = {}
SINCE = dict.fromkeys(["error_handler", "node_timeout", "delta_channel"], (1, 2))
SINCE["untracked_value"] = (1, 0, 3)
"""The oldest tested release of LangGraph that can run a shape by itself."""


def shape(build):
    SHAPES[build.__name__] = build
    return build


def make(config: RunnableConfig):
    built = SHAPES[config["configurable"]["shape"]]()
    return built.compile() if isinstance(built, StateGraph) else built


class State(TypedDict, total=False):
    n: int
    value: Any
    log: Annotated[list, operator.add]


def node(name, work=None):
    def run(state):
        print(name + "\n", end="")
        return work(state) if work else {"log": [name]}

    return run


def graph(edges, schema=State, **nodes):
    """`edges` is written "a>b a>c b+c>d". The first node follows START."""
    builder = StateGraph(schema)
    pairs = [edge.split(">") for edge in edges.split()]
    names = dict.fromkeys(name for pair in pairs for end in pair for name in end.split("+"))
    for name in {**names, **nodes}:
        work, options = nodes[name] if isinstance(nodes.get(name), tuple) else (nodes.get(name), {})
        ready = hasattr(work, "invoke") or asyncio.iscoroutinefunction(work)
        builder.add_node(name, work if ready else node(name, work), **options)
    builder.add_edge(START, next(iter(names)))
    for source, *target in pairs:
        if target:
            builder.add_edge(source.split("+") if "+" in source else source, target[0])
    return builder


def count(state):
    return {"n": state.get("n", 0) + 1}


def ask(question):
    return lambda state: {"log": [interrupt(question)]}


@shape
def uneven_join():
    return graph("a>b a>c c>d b+d>e")


@shape
def send():
    work = lambda state: {"log": [state["n"]]}  # noqa: E731
    return (
        graph("a", work=work, z=None)
        .add_edge("work", "z")
        .add_conditional_edges("a", lambda state: [Send("work", {"n": n}) for n in range(3)])
    )


@shape
def goto():
    return graph("a", a=lambda state: Command(update={"n": 7}, goto="c"), b=None, c=None)


@shape
def defer():
    return graph("a>b a>c c>d b>z d>z", z=(None, {"defer": True}))


@shape
def two_questions():
    return graph("a>b", a=lambda state: {"log": [interrupt("name"), interrupt("address")]})


@shape
def parallel_questions():
    return graph("a>b a>c b+c>d", b=ask("first"), c=ask("second"))


@shape
def subgraph():
    return graph("a>sub sub>z", sub=graph("x>y").compile())


@shape
def question_in_subgraph():
    return graph("a>sub sub>z", sub=graph("x>y y>w", y=ask("inner")).compile())


@shape
def question_beside_a_task_in_subgraph():
    return graph("a>sub sub>z", sub=graph("x>q x>w q+w>y", q=ask("inner")).compile())


@shape
def subgraph_in_sync_function():
    inner = graph("x>y x>w", x=count).compile()
    return graph("a>z", a=lambda state: {"log": inner.invoke({})["log"] + inner.invoke({})["log"]})


@shape
def command_to_parent():
    jump = lambda state: Command(graph=Command.PARENT, goto="z", update={"n": 3})  # noqa: E731
    return graph("sub", sub=graph("x>y", y=jump).compile(), z=None)


@shape
def error_handler():
    def handle(state):
        print("handler")
        return Command(update={"log": ["handled"]}, goto="z")

    return graph("a>b b>c", b=(lambda state: 1 / 0, {"error_handler": handle}), z=None)


@shape
def send_loop():
    def again(state):
        return [Send("work", {}), Send("work", {})] if state["n"] < 3 else END

    return graph("a", a=count, work=None).add_edge("work", "a").add_conditional_edges("a", again)


class Budget(State):
    remaining: RemainingSteps


def log_remaining(state):
    return {"log": [state["remaining"]]}


@shape
def steps_around_a_question():
    inner = graph("x>y y>q q>w", Budget, q=ask("inner"), **dict.fromkeys("xyw", log_remaining))
    outer = graph(
        "a>sub sub>b b>c", Budget, sub=inner.compile(), **dict.fromkeys("abc", log_remaining)
    )
    return outer.compile().with_config(recursion_limit=9)


@shape
def remaining_steps():
    builder = graph("a", Budget, a=log_remaining)
    builder.add_conditional_edges("a", lambda state: "a" if state["remaining"] > 2 else END)
    return builder.compile().with_config(recursion_limit=6)


@shape
def runaway_loop():
    return graph("a>a", a=count).compile().with_config(recursion_limit=5)


@shape
def untracked_value():
    class Secret(State):
        scratch: Annotated[object, UntrackedValue]

    read = lambda state: {"log": [type(state.get("scratch")).__name__]}  # noqa: E731
    return graph("a>b b>c", Secret, a=lambda state: {"scratch": object()}, c=read)


@shape
def tuple_in_state():
    return graph("a>b b>c", a=lambda s: {"value": (1, 2)}, c=lambda s: {"log": [repr(s["value"])]})


@shape
def mutation_in_place():
    def read(state):
        return {"log": list(state["value"])}

    return graph("a>b b>c", a=lambda s: {"value": [1]}, b=lambda s: s["value"].append(2), c=read)


@shape
def node_timeout():
    async def slow(state):
        print("slow")
        await asyncio.sleep(60)

    return graph("a>slow", slow=(slow, {"timeout": 0.05}))


@shape
def one_at_a_time():
    return graph("a>b a>c a>d").compile().with_config(max_concurrency=1)


@shape
def retry(wrap=lambda flaky: flaky):
    failures = iter([ConnectionError("down")] * 2)

    def flaky(state):
        if error := next(failures, None):
            raise error

    policy = RetryPolicy(initial_interval=0, jitter=False)
    return graph("a>b", a=(wrap(flaky), {"retry_policy": policy}))


@shape
def async_retry():
    def wrap(flaky):
        async def run(state):
            return node("a", flaky)(state)

        return run

    return retry(wrap)


@shape
def cache_hit():
    policy = CachePolicy(key_func=lambda state: "same")
    builder = graph("a>b a>c b+c>d", b=(None, {"cache_policy": policy}), d=count)
    builder.add_conditional_edges("d", lambda state: "a" if state["n"] < 2 else END)
    return builder.compile(cache=InMemoryCache())


@shape
def write_conflict():
    return graph("a>b a>c", b=count, c=count)


@shape
def delta_channel():
    def extend(items, writes):
        return [*items, *(item for write in writes for item in write)]

    class Delta(TypedDict):
        log: Annotated[list, channels.DeltaChannel(extend)]

    return graph("a>b b>c c>d", Delta, c=ask("delta"))


@shape
def subgraph_with_history():
    builder = graph("a>sub sub>z", sub=graph("x>y").compile(checkpointer=True), z=count)
    return builder.add_conditional_edges("z", lambda state: "a" if state["n"] < 2 else END)


@shape
def subgraph_without_checkpoints():
    return graph("a>sub sub>z", sub=graph("x>y").compile(checkpointer=False))


@shape
def functional():
    @task
    def double(n):
        print("double\n", end="")
        return 2 * n

    @entrypoint()
    def main(given):
        doubled = [future.result() for future in [double(1), double(2)]]
        return {"log": [*doubled, interrupt("more"), double(5).result()]}

    return main
