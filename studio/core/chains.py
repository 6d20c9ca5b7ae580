"""Lays a chain out as the steps of a graph, alike for its source and for the loaded object."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Generic, TypeVar

from .paths import END, START

T = TypeVar("T")
INPUT, OUTPUT = "input", "output"
"""The state keys of a chain's own input and output. Each other key is named after its step."""
DEFAULT = "default"
_RESERVED = (INPUT, OUTPUT, "checkpoint_id", "checkpoint_ns", "configurable")


class Form(StrEnum):
    SEQUENCE = "sequence"
    PARALLEL = "parallel"
    ASSIGN = "assign"
    BRANCH = "branch"
    PROMPT = "prompt"
    PARSER = "parser"
    RETRIEVER = "retriever"
    MODEL = "model"
    PASSTHROUGH = "passthrough"
    PICK = "pick"
    FUNCTION = "function"
    CHAIN = "chain"
    """Several steps under something that has to run them itself, such as a retry."""
    UNKNOWN = "step"
    RELAY = "relay"
    """It passes a value on, where a route or a join needs a single node."""


_CLASSES = {
    Form.PROMPT: re.compile(r"\w*PromptTemplate|\w*Prompt"),
    Form.PARSER: re.compile(r"\w*Parser"),
    Form.RETRIEVER: re.compile(r"\w*Retriever"),
    Form.MODEL: re.compile(r"(Azure)?Chat\w+|\w*(ChatModel|LLM|OpenAI)|_ConfigurableModel"),
    Form.PASSTHROUGH: re.compile(r"RunnablePassthrough"),
    Form.PICK: re.compile(r"RunnablePick|itemgetter"),
}


def form_of(classes: Sequence[str]) -> Form | None:
    """What the names of a step's class and its bases say that it is."""
    return next((x for x, name in _CLASSES.items() if any(map(name.fullmatch, classes))), None)


@dataclass
class Part(Generic[T]):
    form: Form
    origin: T
    """What it was made from."""
    parts: list[tuple[str, Part[T]]] = field(default_factory=list)
    """What it is made of, each with its key or its route's label."""
    name: str = ""


def route_labels(conditions: int) -> list[str]:
    return [*(f"condition {n}" for n in range(1, conditions + 1)), DEFAULT]


@dataclass
class Step(Generic[T]):
    name: str
    part: Part[T]
    reads: str
    writes: str
    gathers: dict[str, str] = field(default_factory=dict)
    """For a parallel step, the state key that holds each of its values."""
    within: tuple[Part[T], ...] = ()
    """The `assign` steps whose input this step is the first to read."""


@dataclass(frozen=True)
class Link:
    sources: tuple[str, ...]
    target: str = ""
    label: str = ""
    """Only a branch's route has one."""


class Layout(Generic[T]):
    def __init__(self, chain: Part[T]) -> None:
        self.steps: list[Step[T]] = []
        self.links: list[Link] = []
        self._taken = {*_RESERVED, START, END}
        self._link(self._add(chain, [Link((START,))], INPUT, OUTPUT, "", ())[0], END)

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys([INPUT, *(step.writes for step in self.steps)]))

    def _add(
        self,
        part: Part[T],
        ends: list[Link],
        reads: str,
        writes: str,
        key: str,
        within: tuple[Part[T], ...],
        is_alone: bool = False,
    ) -> tuple[list[Link], str]:
        """Adds a part after the loose `ends`. It gives the new ones, and the key of its result."""
        if part.form is Form.SEQUENCE:
            for n, (_, each) in enumerate(part.parts, 1):
                last = writes if n == len(part.parts) else ""
                ends, reads = self._add(each, ends, reads, last, key, within)
                within = ()
            return ends, reads
        gathers: dict[str, str] = {}
        sources: list[str] = []
        if part.form in (Form.PARALLEL, Form.ASSIGN):
            if any(end.label for end in ends):
                split = Part(Form.RELAY, part.origin, name="split")
                ends, reads = self._add(split, ends, reads, "", key, ())
            inner = (*within, part) if part.form is Form.ASSIGN else within
            for label, each in part.parts:
                tails, held = self._add(each, ends, reads, "", label, inner, is_alone=True)
                if len(tails) > 1:
                    result = Part(Form.RELAY, each.origin, name="result")
                    tails, held = self._add(result, tails, held, "", label, ())
                gathers[label] = held
                sources += tails[0].sources
        own = part.name or part.form
        name = self._named([key] if is_alone and part.form is not Form.BRANCH else [key, own])
        self._link([Link(tuple(sources))] if sources else ends, name)
        if part.form is not Form.BRANCH:
            self.steps.append(Step(name, part, reads, writes or name, gathers, within))
            return [Link((name,))], writes or name
        self.steps.append(Step(name, part, reads, name, within=within))
        writes, ends = writes or self._named([name, "output"]), []
        for label, each in part.parts:
            ends += self._add(each, [Link((name,), label=label)], reads, writes, key, ())[0]
        return ends, writes

    def _link(self, ends: list[Link], target: str) -> None:
        self.links += [Link(end.sources, target, end.label) for end in ends]

    def _named(self, words: Iterable[str]) -> str:
        stem = "_".join(re.findall(r"[^\W_]+", " ".join(words))) or Form.UNKNOWN.value
        name, count = stem, 1
        while name in self._taken:
            name = f"{stem}_{(count := count + 1)}"
        self._taken.add(name)
        return name
