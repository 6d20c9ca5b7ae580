"""Every test program and example, with what it is given."""

import os
import random
import zlib
from dataclasses import dataclass, field

from tests.programs.random_values import random_text
from tests.programs.shapes import SHAPES, SINCE
from tests.projects.test_examples import NEW_THREAD, STORIES, Answer, given
from tests.support.calling import HELLO

WHOLE_TABLE = os.environ.get("SGSTUDIO_ORACLE") == "all"
PROCESS = ("fresh", "forked")
"""The ways that are not tried where a program keeps something outside its state."""


@dataclass
class Subject:
    name: str
    file: str
    entry: str = "make"
    config: dict = field(default_factory=dict)
    moves: list = field(default_factory=lambda: [{"input": {}}])
    """Inputs and answers. A question that has no answer here is answered with its own text."""
    not_tried: tuple = ()
    saved: str = ""
    """If plain Python needs a checkpointer for it, the durability."""
    is_example: bool = False
    since: tuple = ()

    @property
    def fails(self):
        return self.name in ("runaway_loop", "node_timeout", "write_conflict", "divides")

    @property
    def is_sync(self):
        """Its middleware has no async half."""
        return self.name in ("delegating_middleware", "routed_agent")

    @property
    def seed(self):
        return zlib.crc32(self.name.encode())


def _shapes():
    not_tried = dict.fromkeys(["retry", "async_retry", "cache_hit"], PROCESS)
    not_tried["untracked_value"] = ("released", *PROCESS)
    for name in SHAPES:
        yield Subject(
            *(name, "shapes.py", "make", {"shape": name}),
            not_tried=not_tried.get(name, ()),
            saved="sync" * (name == "subgraph_with_history"),
            since=SINCE.get(name, ()),
        )


def _calling():
    names = "agent ask ask_async stubborn ask_often stream_often local approve look_up fetch"
    for name in f"{names} fetch_lines refused fallible remember divide".split():
        moves = [{"input": HELLO}, *[{"answer": 4}] * (name == "divide")]
        yield Subject(
            *(name, "calling.py", "make", {"graph": name}, moves),
            not_tried=PROCESS * (name == "remember"),
        )


def _others():
    names = "usage streams context seeded seeded_in_a_node seeded_with_a_saver beside_a_question"
    for name in names.split():
        yield Subject(name, "watched.py", config={"graph": name})
    for seed in range(16 if WHOLE_TABLE else 6):
        yield Subject(f"random_graph_{seed}", "random_graphs.py", config={"seed": seed})
    # It starts a process as it loads, which a replay refuses.
    moves = [{"input": {"n": 39}}]
    yield Subject("long_run", "long_run.py", "graph", moves=moves, not_tried=("replayed",))
    inputs = {"chat": HELLO, "divides": {"n": 0}, "asks_at_join": {}, "counts": {"n": 207}}
    for name, value in inputs.items():
        yield Subject(name, "served.py", name, moves=[{"input": value}], since=(1, 2))


def _agents_and_routers():
    names = "writes sub_agent sub_agents sub_agent_async sub_agent_asks sub_agent_deep sub_graph"
    for name in f"{names} tool_node bad_arguments middleware own_handler no_such_tool".split():
        moves = [{"input": HELLO}]
        yield Subject(f"delegating_{name}", "delegating.py", "make", {"graph": name}, moves)
    names = "plain at_start derived asking parallel fan_out fan_out_to_subgraphs own_routes"
    for name in f"{names} built_as_it_runs agent".split():
        moves = [{"input": HELLO if name == "agent" else {"n": 2}}]
        moves += [{"answer": 4}] * (name == "asking")
        yield Subject(f"routed_{name}", "routed.py", "make", {"name": name}, moves)
    for seed in range(3):
        yield Subject(f"routed_graph_{seed}", "routed_graphs.py", config={"seed": seed})


def _held_values():
    kinds = "last after_finish any ephemeral topic accumulating barrier reducer overwrite delta"
    graphs = [("everywhere", False), ("shared",), *(("channel", kind) for kind in kinds.split())]
    for graph, *arguments in graphs:
        name, config = "_".join(map(str, [graph, *arguments])), {"graph": graph, "given": arguments}
        yield Subject(name, "held_values.py", config=config | {"values": None}, since=(1, 2))


def _examples():
    for name, story in STORIES.items():
        if name == "mcp-tools" and not WHOLE_TABLE:  # Each of its calls starts a server.
            continue
        rng, moves = random.Random(name), []
        for turn, _ in story:
            if turn is not NEW_THREAD:
                is_answer = isinstance(turn, Answer)
                moves.append({"answer": turn.value} if is_answer else {"input": given(turn)})
        first, text = story[0][0], random_text(rng)
        moves.append(
            {"input": given(text) if isinstance(first, str) else dict.fromkeys(first, text)}
        )
        moves += {"article-approval": [{"answer": True}]}.get(name, [])
        yield Subject(
            *(name, f"{name}/graph.py", "graph", {}, moves),
            not_tried=PROCESS * (name in ("long-term-memory", "mcp-tools")),
            saved="sync",
            is_example=True,
            since=(1, 3),
        )


_ALL = [*_shapes(), *_calling(), *_others(), *_examples()]
_ALL += [*_agents_and_routers(), *_held_values()][:: 1 if WHOLE_TABLE else 4]
SUBJECTS = {each.name: each for each in _ALL}
