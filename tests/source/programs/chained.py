from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


def clock() -> str:
    """Tell the time."""
    return "noon"


def greet(state: MessagesState):
    return {"messages": [("ai", "Hello")]}


def think(state: MessagesState):
    return {"messages": [("ai", "Done")]}


graph = (
    StateGraph(MessagesState)
    .add_sequence([greet, ("agent", think)])
    # The tools
    .add_node(ToolNode([clock]))
    .add_edge("__start__", "greet")
    .add_conditional_edges("agent", tools_condition)
    .add_edge("tools", "agent")
    .compile()
)
