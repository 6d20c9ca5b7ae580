"""The graphs that `window_debugging` runs. It copies this file and `shapes.py` into one folder."""

import shapes
from langchain_core.language_models import FakeListChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.runtime import Runtime


def chat(size):
    """Two messages and a model call in each step."""
    model = FakeListChatModel(responses=["Your parcel left the depot this morning. " * 6])

    def talk(state):
        said = ("user", f"Where is parcel {len(state['messages'])}?")
        return {"messages": [said, model.invoke([*state["messages"][-4:], said], stream=False)]}

    builder = StateGraph(MessagesState).add_node(talk).add_edge(START, "talk")
    return builder.add_conditional_edges(
        "talk", lambda state: "talk" if len(state["messages"]) < size else END
    )


def memories(size):
    def remember(state, runtime: Runtime):
        for n in range(size):
            runtime.store.put(("people", str(n % 100)), f"fact {n}", {"text": f"Likes tea {n}"})

    return shapes.single(remember)


def make(config: RunnableConfig):
    given = config["configurable"]
    shape = globals().get(given["shape"]) or getattr(shapes, given["shape"])
    return shape(given["size"]).compile().with_config(recursion_limit=10**6)
