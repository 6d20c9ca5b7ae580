from dataclasses import dataclass
from enum import StrEnum

from langgraph.graph import StateGraph


class Step(StrEnum):
    PLAN = "plan"
    COLLECT = "collect"


@dataclass
class State:
    topic: str = ""


def analyst(field):
    async def analyse(state):
        return {}

    return analyse


class Research:
    def __init__(self, deep=False):
        self.deep = deep
        self._build()

    def plan(self, state):
        text = """Plan
this."""
        return {"topic": text}

    def collect(self, state):
        return {}

    def enough(self, state):
        return Step.PLAN if not state.topic else "report"

    def _build(self):
        self.workflow = StateGraph(State)
        self.workflow.add_node(Step.PLAN, self.plan)
        fields = ["news", "money", "people"]
        for field in fields:
            self.workflow.add_node(field, analyst(field))
        self.workflow.add_node(Step.COLLECT, self.collect)
        self.workflow.add_node("report", lambda state: {})
        if self.deep:
            self.workflow.add_edge("report", "news")
        self.workflow.set_entry_point(Step.PLAN)
        for field in fields:
            self.workflow.add_edge(Step.PLAN, field)
        self.workflow.add_edge(fields, Step.COLLECT)
        self.workflow.add_conditional_edges(Step.COLLECT, self.enough, [Step.PLAN, "report"])
        self.workflow.set_finish_point("report")

    def compile(self):
        return self.workflow.compile()
