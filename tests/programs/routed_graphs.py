"""Random graphs whose routers read the state, for comparing an edit with a plain run.

With `forced`, a node's first run really produces the values that a test puts in by an edit.
"""

import operator
import random
from typing import Annotated

from langgraph.graph import END, START, StateGraph
from langgraph.managed import RemainingSteps
from langgraph.types import Command, Send
from typing_extensions import TypedDict


def latest(old, new):
    return new


class State(TypedDict, total=False):
    x: Annotated[int, latest]
    y: Annotated[int, latest]
    log: Annotated[list, operator.add]
    remaining: RemainingSteps


def _node(name, values, forced, goto):
    def node(state):
        print(name)
        update = {
            **values,
            **forced.pop(name, {}),
            "log": [[name, state.get("x"), state.get("item")]],
        }
        return Command(update=update, goto=goto) if goto else update

    return node


def _worker(state):
    print("work")
    return {"log": [["work", state["item"]]]}


def _router(rng, later):
    choices = [rng.sample([*later, END], rng.randint(0, min(2, len(later)))) for _ in range(4)]

    def by_x(state):
        return choices[state["x"] % 4]

    async def by_y(state):
        return choices[(state["y"] + state["remaining"]) % 4]

    def sends(state):
        items = range(state["x"] % 3, state["y"] % 4)
        return [*(Send("work", {"item": item}) for item in items), *choices[0][:1]]

    return rng.choice([by_x, by_y, sends])


def _graph(rng, forced, prefix, depth):
    names = [f"{prefix}{number}" for number in range(rng.randint(4, 7))]
    builder = StateGraph(State).add_node("work", _worker).add_edge(START, names[0])
    for place, name in enumerate(names):
        later = names[place + 1 :]
        if depth and place == 1:
            builder.add_node(name, _graph(rng, forced, f"{name}_", depth - 1))
        else:
            values = {"x": rng.randrange(12), "y": rng.randrange(12)}
            jumps = [Send("work", {"item": name}), *later[-1:]]
            goto = [jump for jump in jumps if rng.random() < 0.25]
            defer = place > 1 and rng.random() < 0.3
            builder.add_node(name, _node(name, values, forced, goto), defer=defer)
        if later and (not place or rng.random() < 0.4):
            builder.add_edge(name, later[0])
        for number in range(rng.randint(0, 2)):
            router = _router(rng, later)
            router.__name__ += str(number)
            builder.add_conditional_edges(name, router)
    builder.add_edge(rng.sample(names[:-1], 2), names[-1])
    return builder.compile()


def make(config):
    given = config["configurable"]
    rng = random.Random(given["seed"])
    return _graph(rng, dict(given.get("forced", {})), "n", depth=given["seed"] % 3)
