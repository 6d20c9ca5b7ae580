"""Runs each line of cases.jsonl, on a thread of its own, and checks what it expects."""

import ast
import asyncio
import importlib
import inspect
import itertools
import json
import os
import pkgutil
import re
import sys
from pathlib import Path
from typing import Any

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from studio.core.comparing import contains, follows, same

PACKAGE = "your_package"
KEYS: list[str] = []
SERVICES: list[str] = []

UNDRAWN = re.compile(r"__|reset_loop_counts$")
UNSET = [name for name in KEYS if not os.environ.get(name)]
LINES = Path(__file__).with_name("cases.jsonl").read_text("utf-8").split("\n")
CASES = [json.loads(line) for line in LINES if line.strip()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case: dict[str, Any]) -> None:
    if SERVICES and not os.environ.get("LIVE_TESTS"):
        pytest.skip(f"It calls {', '.join(SERVICES)}. Set LIVE_TESTS=1 to allow that.")
    if UNSET:
        pytest.skip(f"It needs {', '.join(UNSET)} in the environment.")
    if case.get("state_edits") or "[hidden:" in json.dumps(case):
        pytest.skip("It edits the state or hides a secret, so it needs `sgstudio test`.")
    run, expected = Run(case), case.get("expect", [])
    asyncio.run(run.play())
    if not any("status" in each for each in expected):
        if run.error:
            raise run.error
        assert run.status == "done", f"The case has no answer for {run.questions}."
    for each in (each for each in expected if "judge" not in each):
        holds, seen = run.check(each)
        assert holds != each.get("not", False), f"Expected {each}, and got {seen!r}."
    if any("judge" in each for each in expected):
        pytest.skip("All else holds, but a model's judgement needs `sgstudio test`.")


class Run(BaseCallbackHandler):
    def __init__(self, case: dict[str, Any]) -> None:
        graph = importlib.import_module(f"{PACKAGE}.graph").graph
        self.graph = graph.copy({"checkpointer": InMemorySaver(), "store": InMemoryStore()})
        self.case, self.answers = case, list(case.get("answers", []))
        self.config = {
            "configurable": {**case.get("config", {}), "thread_id": "case"},
            "recursion_limit": 100 + sum(len(e.get("path", "")) for e in case.get("expect", [])),
            "callbacks": [*(graph.config or {}).get("callbacks", []), self],
        }
        self.calls: list[tuple[str, Any]] = []
        self.questions: dict[str, tuple[str, dict[str, Any]]] = {}
        self.error: Exception | None = None

    def on_tool_start(self, serialized: dict[str, Any], input_str: str, **more: Any) -> None:
        self.calls.append((serialized["name"], more.get("inputs") or {}))

    @property
    def status(self) -> str:
        return "error" if self.error else "waiting" if self.questions else "done"

    async def play(self) -> None:
        try:
            for given in [self.case["input"], *self.case.get("then", [])]:
                await self.send(self.as_input(given))
                while answers := self.take_answers():
                    await self.send(Command(resume=answers))
        except Exception as error:  # noqa: BLE001, RUF100
            self.error = error
        self.history = list(self.graph.get_state_history(self.config))[::-1]
        self.state = self.history[-1].values if self.history else {}

    async def send(self, given: Any) -> None:
        self.questions = {}
        options = {"context": self.case.get("context", {}), "subgraphs": True}
        tasks = self.graph.astream(given, self.config, stream_mode="tasks", **options)
        async for namespace, task in tasks:
            outer = [part.partition(":")[0] for part in namespace if not part.isdigit()]
            for question in task.get("interrupts", ()):  # The innermost node reports it first.
                node = "/".join([*outer, task["name"]])
                self.questions.setdefault(question["id"], (node, question))

    def as_input(self, given: Any) -> Any:
        """A bare text is a chat message, or the value of the graph's one text key."""
        if not isinstance(given, str):
            return given
        keys = self.graph.get_input_jsonschema()["properties"]
        chats = [key for key, schema in keys.items() if "HumanMessage" in json.dumps(schema)]
        if len(chats) == 1:
            return {chats[0]: [{"role": "user", "content": given}]}
        texts = [key for key, schema in keys.items() if schema.get("type") == "string"]
        (key,) = ["input"] if "input" in texts else texts
        return {key: given}

    def take_answers(self) -> dict[str, Any]:
        """An answer goes to the question that it was saved with, or else to its node's next."""
        taken: dict[str, Any] = {}
        asked = sorted(self.questions.values(), key=lambda q: (q[0], repr(q[1]["value"])))
        for exact, (node, question) in itertools.product((True, False), asked):
            for place, answer in enumerate(self.answers):
                if not (isinstance(answer, dict) and {"node", "answer"} <= answer.keys()):
                    answer = {"node": node, "answer": answer}
                fits = not exact or answer.get("question") == question["value"]
                if fits and answer["node"] == node and question["id"] not in taken:
                    taken[question["id"]] = answer_to(question, answer)
                    del self.answers[place]
                    break
        return taken

    def steps(self) -> list[list[Any]]:
        """The tasks of each finished step, without those that are not drawn."""
        pairs = itertools.pairwise(self.history)
        done = (step for step, after in pairs if after.metadata["source"] == "loop")
        return [[task for task in step.tasks if not UNDRAWN.match(task.name)] for step in done]

    def output_key(self) -> str:
        """The conversation if the model had the last word in it, else the key written last."""
        said = self.state.get("messages")
        if said and isinstance(said[-1], BaseMessage) and said[-1].type != "human":
            return "messages"
        steps = ({key for task in step for key in task.result or ()} for step in self.steps()[::-1])
        keys = next(filter(None, steps), set())
        return keys.pop() if len(keys) == 1 else ""

    def value(self, key: str) -> Any:
        value = self.state
        for step in [key] if key in value else key.split(".") if key else ():
            value = value[int(step)] if isinstance(value, list) else dict(value)[step]
        if isinstance(value, list) and value and isinstance(value[-1], BaseMessage):
            value = value[-1]
        return str(value.text) if isinstance(value, BaseMessage) else json.loads(to_json(value))

    def check(self, expected: dict[str, Any]) -> tuple[bool, Any]:
        """Whether it holds, and what was looked at."""
        if "status" in expected:
            return self.status == expected["status"], self.status
        if "path" in expected:
            path = [name for step in self.steps() for name in sorted(task.name for task in step)]
            return follows(path, expected["path"]), path
        if "tool" in expected:
            some = expected.get("arguments", {}).items()
            calls = (given for name, given in self.calls if name == expected["tool"])
            return any(all(same(g.get(k), v) for k, v in some) for g in calls), self.calls
        if "python" in expected:
            return passes(expected["python"], self.state, expected.get("at_least")), self.state
        value = self.value(expected.get("key") or self.output_key())
        text = value if isinstance(value, str) else to_json(value)
        if "exact" in expected:
            return same(value, expected["exact"]), value
        if "pattern" in expected:
            return bool(re.search(expected["pattern"], text)), value
        return contains(value, text, expected["contains"]), value


def answer_to(question: dict[str, Any], answer: dict[str, Any]) -> Any:
    """What a person gave back unedited is taken from the question of this run."""
    value, shown = answer["answer"], question["value"]
    form = question.get("response_schema") or {}
    fields = {f"default.{key}": part for key, part in form.get("properties", {}).items()}
    drafts = {
        k: part["default"] for k, part in {"default": form, **fields}.items() if "default" in part
    }
    parts = shown if isinstance(shown, dict) else {}
    drafts |= {"question": shown, **{f"question.{key}": part for key, part in parts.items()}}
    for key, name in answer.get("unedited", {}).items():
        if name in drafts:
            value = {**value, key: drafts[name]} if key else drafts[name]
    if value in ("approve", "reject") and "action_requests" in parts:
        return {"decisions": [{"type": value} for _ in parts["action_requests"]]}
    return value


def passes(code: str, state: dict[str, Any], at_least: float | None) -> bool:
    """The code ends with a function of the state, and sees the names of the graph's modules."""
    names: dict[str, Any] = {}
    for module in pkgutil.iter_modules(importlib.import_module(PACKAGE).__path__):
        if f"{PACKAGE}.{module.name}" in sys.modules:
            names |= vars(sys.modules[f"{PACKAGE}.{module.name}"])
    exec(code, names)  # noqa: S102, RUF100
    last: Any = ast.parse(code).body[-1]
    function = eval(ast.unparse(last), names) if isinstance(last, ast.Expr) else names[last.name]
    try:
        result = function(state)
        result = asyncio.run(result) if inspect.iscoroutine(result) else result
    except Exception:  # noqa: BLE001, RUF100
        return False
    if at_least is not None:
        assert 0 <= result <= 1, f"{result} is not a score from 0 to 1."
        return bool(round(result, 9) >= at_least)
    return result is None or result == 1


def to_json(value: Any) -> str:
    def plain(item: Any) -> Any:
        return item.model_dump() if hasattr(item, "model_dump") else str(item)

    return json.dumps(value, ensure_ascii=False, default=plain)
