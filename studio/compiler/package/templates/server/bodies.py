"""What clients send, and the graph's input that it stands for."""

import inspect
from collections.abc import Collection
from typing import Any

from fastapi import HTTPException
from langchain_core.runnables import RunnableConfig
from langgraph.types import Command, StateSnapshot
from pydantic import BaseModel, field_validator

from .encoding import Json, described
from .graphs import Graph


class Body(BaseModel, extra="forbid"):
    context: Json = {}
    config: Json = {}
    """The values that nodes read from `config["configurable"]`."""

    @field_validator("config")
    @classmethod
    def leave_out_langgraphs_own(cls, config: Json) -> Json:
        for key in config:
            if key == "thread_id" or key.startswith(("__", "checkpoint_")):
                raise ValueError(f"{key!r} is set by the server")
        return config

    def context_for(self, graph: Graph) -> Json:
        if schema := graph.context_schema:
            bases = inspect.getmro(schema)
            known = {key for base in bases for key in inspect.get_annotations(base)}
            refuse_unknown(self.context, known, "context")
        return self.context


class Start(Body):
    input: Any

    def input_for(self, graph: Graph) -> Any:
        builder = getattr(graph, "builder", None)  # The functional API has none.
        known = builder.schemas[builder.input_schema] if builder else {}
        if known and "__root__" not in known:
            if not isinstance(self.input, dict):
                raise HTTPException(422, f"The input must be an object. It has: {sorted(known)}.")
            refuse_unknown(self.input, known, "input")
        return self.input


class Resume(Body):
    answer: Any = None
    answers: Json = {}

    def input_at(self, state: StateSnapshot) -> Command[Any] | None:
        asked = [question["id"] for question in described(state)["interrupts"]]
        answers = self.answers
        if "answer" in self.model_fields_set:
            if len(asked) != 1:
                detail = f"{len(asked)} questions are waiting. Give `answers` by id."
                raise HTTPException(409, detail)
            answers = {asked[0]: self.answer}
        if unknown := sorted(answers.keys() - asked):
            raise HTTPException(409, f"No question with the id {unknown[0]!r} is waiting.")
        return Command(resume=answers) if answers else None


def config_of(thread: str, values: Json | None = None) -> RunnableConfig:
    return {"configurable": {**(values or {}), "thread_id": thread}}


def refuse_unknown(given: Json, known: Collection[str], what: str) -> None:
    """LangGraph would drop an unknown key in silence."""
    if unknown := sorted(given.keys() - known):
        names = sorted(name for name in known if not name.startswith("_"))
        raise HTTPException(422, f"The {what} has no key {unknown[0]!r}. It has: {names}.")
