"""The graphs that `window_debugging` runs. It copies this file and `shapes.py` into one folder."""

import shapes
from langchain_core.language_models import BaseChatModel, FakeListChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send, interrupt
from typing_extensions import TypedDict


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


def long_messages(size):
    said = [
        ("ai", f"{n} " + "Your parcel left the depot this morning. " * size) for n in range(200)
    ]
    builder = StateGraph(MessagesState).add_node("talk", lambda _: {"messages": said})
    return builder.add_edge(START, "talk")


def many_keys(size):
    keys = {f"key_{n}": str for n in range(size)}
    nodes = [(word, lambda _, word=word: dict.fromkeys(keys, word * 20)) for word in ("a ", "b ")]
    return StateGraph(TypedDict("Keys", keys)).add_sequence(nodes).add_edge(START, "a ")


def table(size):
    rows = {str(n): [{"id": m, "tags": ["a", "b"]} for m in range(100)] for n in range(size)}
    return shapes.single(lambda _: {"value": rows})


def questions(size):
    builder = StateGraph(shapes.State).add_node("ask", lambda n: {"log": [interrupt(f"Pay {n}?")]})
    return builder.add_conditional_edges(START, lambda _: [Send("ask", n) for n in range(size)])


def memories(size):
    def remember(state, runtime: Runtime):
        for n in range(size):
            runtime.store.put(("people", str(n % 100)), f"fact {n}", {"text": f"Likes tea {n}"})

    return shapes.single(remember)


class Planned(BaseChatModel):
    """It makes the tool calls of one turn after another, and then answers."""

    turns: list

    @property
    def _llm_type(self):
        return "planned"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        turn = sum(message.type == "ai" for message in messages)
        planned = self.turns[turn] if turn < len(self.turns) else []
        calls = [
            {"name": name, "args": given, "id": f"{turn}-{n}"}
            for n, (name, given) in enumerate(planned)
        ]
        reply = AIMessage(f"**Step {turn}.** Let me look.", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def search(query: str) -> str:
    """Searches."""
    return f"- Found `{query}` in the [manual](https://example.com).\n" * 30


def deep_agent(turns, **options):
    from deepagents import create_deep_agent

    return create_deep_agent(Planned(turns=turns), [search], **options)


def agent_files(size):
    def turn(n):
        todos = [{"content": f"Write part {m}", "status": "pending"} for m in range(n, n + 8)]
        file = {"file_path": f"/part{n % 10}/{n}.md", "content": search(str(n))}
        return [("write_todos", {"todos": todos}), ("write_file", file)]

    from langchain.agents.middleware import TodoListMiddleware

    return deep_agent(list(map(turn, range(size))), middleware=[TodoListMiddleware()])


def sub_agents(size):
    model = Planned(turns=[[("search", {"query": f"topic {n}"})] for n in range(5)])
    helper = {"name": "helper", "description": "Helps.", "system_prompt": "Help.", "model": model}
    tasks = [("task", {"description": f"Part {n}", "subagent_type": "helper"}) for n in range(size)]
    return deep_agent([tasks], subagents=[helper])


def make(config: RunnableConfig):
    given = config["configurable"]
    shape = globals().get(given["shape"]) or getattr(shapes, given["shape"])
    made = shape(given["size"])
    return (made.compile() if isinstance(made, StateGraph) else made).with_config(
        recursion_limit=10**6
    )
