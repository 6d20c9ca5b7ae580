"""The graph that `window_chat` runs. Its input says what it does."""

import time

from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, ToolMessage
from langchain_core.outputs import ChatGenerationChunk
from langgraph.graph import START, MessagesState, StateGraph

PROSE = "Parcel {n} left the **depot** this morning, as [the log](https://example.com/{n}) says. "
CODE = (
    'def total_{n}(items):\n    return sum(item["price"] * 1.2 for item in items)  # With tax.\n\n'
)
ROW = "| Teapot {n} | `A{n}` | ${n} |\n"


def reply(n, size=4):
    code = "".join(CODE.format(n=n + m) for m in range(size))
    rows = "".join(ROW.format(n=n + m) for m in range(size))
    return (
        f"## Order {n}\n\n{PROSE.format(n=n) * 4}\n\n- One\n- Two, with *stress*\n\n"
        f"```python\n{code}```\n\n| Item | Code | Amount |\n|---|---|--:|\n{rows}\n"
    )


LONG = {
    "mixed": lambda: "".join(map(reply, range(200))),
    "code": lambda: f"```python\n{''.join(CODE.format(n=n) for n in range(2200))}```",
    "table": lambda: "| A | B | C |\n|-|-|-|\n" + "".join(ROW.format(n=n) for n in range(5500)),
    "line": lambda: "".join(PROSE.format(n=n) for n in range(2200)),
}
"""Replies of about 200,000 characters."""


class Model(FakeListChatModel):
    def _stream(self, *args, **options):
        text = self.responses[0]
        size = max(len(text) // 500, 4)
        for at in range(0, len(text), size):
            time.sleep(0.01)
            yield ChatGenerationChunk(message=AIMessageChunk(text[at : at + size]))


def turn(n):
    call = {"name": "lookup_order", "args": {"order": f"A{n}"}, "id": f"call_{n}"}
    yield "user", f"Where is order {n}?"
    yield AIMessage("", tool_calls=[call], additional_kwargs={"reasoning_content": "Look. " * 50})
    yield ToolMessage('{"status": "sent"}' * 20, tool_call_id=call["id"])
    yield AIMessage(reply(n, 2 + n % 20))


def talk(state):
    asked = state["messages"][-1].text
    if asked.isdigit():
        return {"messages": [message for n in range(int(asked) // 4) for message in turn(n)]}
    model = Model(responses=[LONG.get(asked, lambda: reply(0))()])
    return {"messages": [AIMessage("".join(chunk.text for chunk in model.stream(asked)))]}


graph = StateGraph(MessagesState).add_node(talk).add_edge(START, "talk").compile()
