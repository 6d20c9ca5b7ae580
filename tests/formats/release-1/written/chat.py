from langgraph.graph import END, START, MessagesState, StateGraph


class State(MessagesState):
    index: dict[str, int]
    essay: str


def begin(state):
    return {"index": {f"word {n}": n for n in range(70)}, "essay": "茶 and tea. " * 500}


def talk(state):
    count = len(state["messages"])
    return {"messages": [("ai" if n % 2 else "human", f"line {n}") for n in range(count, count + 12)]}


builder = StateGraph(State).add_node(begin).add_node(talk)
builder.add_conditional_edges(START, lambda state: "begin")
builder.add_edge("begin", "talk")
builder.add_conditional_edges("talk", lambda state: "talk" if len(state["messages"]) < 96 else END)
graph = builder.compile()
