"""Records and replays what does not show at the HTTP transport: tools, local models, memory."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.errors import GraphInterrupt, ParentCommand
from langgraph.store.base import BaseStore, GetOp, Item, Op, PutOp, Result, SearchItem, SearchOp
from langgraph.types import interrupt

from ...core.text import Text
from .. import compat
from ..compat.patches import Patches
from ..tasks import current
from .recorder import CallRequest, Outcome, Recorder, covered, error_outcome, raise_recorded
from .tracer import Tracing


def _recorder() -> Recorder | None:
    tracer = Tracing.find()
    return tracer.recorder if tracer and not covered.get() else None


@contextlib.contextmanager
def _tool_call(tool: Any, given: Any, call_id: str | None) -> Iterator[tuple[Any, Outcome]]:
    """Gives the tool to run, and an outcome to put its result in."""
    outcome: Outcome = {}
    if (recorder := _recorder()) is None:
        yield tool, outcome
        return
    arguments = compat.tool_arguments(tool, given)
    asked = CallRequest.of("tool", tool.name, {"tool": tool.name, "arguments": arguments})
    if recorder.replaying:
        # Only the body is replaced, so the arguments are checked and callbacks fire as ever.
        yield compat.with_body(tool, lambda: _replay_tool(recorder, asked, call_id)), outcome
        return
    before, token = len(_answers()), covered.set(True)
    try:
        yield tool, outcome
    except GraphInterrupt as raised:
        for question in raised.args[0][:1]:
            outcome["question"] = [question.value, getattr(question, "response_schema", None)]
        raise
    except ParentCommand as jump:
        outcome["jump"] = jump.args[0]
        raise
    except Exception as error:
        outcome.update(error_outcome(error))
        raise
    finally:
        covered.reset(token)
        if outcome:
            recorder.keep(asked, {**outcome, "answers": _answers()[before:]})


def _answers() -> list[Any]:
    """The answers that the running task has taken so far."""
    return compat.answers_taken(task.raw) if (task := current.get()) else []


def _replay_tool(recorder: Recorder, asked: CallRequest, call_id: str | None) -> Any:
    outcome = recorder.take(asked)
    if [interrupt(None) for _ in outcome["answers"]] != outcome["answers"]:
        recorder.diverge(asked, Text("It was recorded with another answer to its question."))
    if "question" in outcome:
        value, schema = outcome["question"]
        interrupt(value, **({"response_schema": schema} if schema else {}))
        return _replay_tool(recorder, asked, call_id)  # An inner graph has its answer.
    if "jump" in outcome:
        raise ParentCommand(outcome["jump"])
    raise_recorded(outcome)
    if isinstance(result := outcome["result"], ToolMessage) and call_id:
        result.tool_call_id = call_id
    return result


def tap_tools(module: ModuleType, patches: Patches) -> None:
    run, arun = module.BaseTool.run, module.BaseTool.arun

    def tapped(tool: Any, tool_input: Any, *args: Any, **options: Any) -> Any:
        with _tool_call(tool, tool_input, options.get("tool_call_id")) as (chosen, outcome):
            outcome["result"] = run(chosen, tool_input, *args, **options)
        return outcome["result"]

    async def atapped(tool: Any, tool_input: Any, *args: Any, **options: Any) -> Any:
        with _tool_call(tool, tool_input, options.get("tool_call_id")) as (chosen, outcome):
            outcome["result"] = await arun(chosen, tool_input, *args, **options)
        return outcome["result"]

    patches.replace(module.BaseTool, "run", tapped)
    patches.replace(module.BaseTool, "arun", atapped)


@dataclass
class _Generation:
    messages: list[Any]
    result: ChatResult | None = None


@contextlib.contextmanager
def _model_call(model: Any, messages: Any, options: dict[str, Any]) -> Iterator[_Generation]:
    """A model that speaks HTTP is left to the transport. Any other is recorded here."""
    tracer = Tracing.find()
    call = _Generation(messages + tracer.sequel if tracer and tracer.sequel else messages)
    if (recorder := _recorder()) is None:
        yield call
        return
    name = str(getattr(model, "model_name", "") or getattr(model, "model", "") or model.get_name())

    def asked() -> CallRequest:
        given = {key: value for key, value in options.items() if key != "run_manager" and value}
        return CallRequest.of("model", name, {"model": name, "messages": _said(messages), **given})

    if recorder.replaying and (upcoming := recorder.upcoming()) and upcoming.kind == "model":
        call.result = _as_result(recorder.take(asked()))
    with recorder.watching() as exchanges:
        replayed = call.result is not None
        yield call
    if call.result and not replayed and not exchanges:
        if recorder.replaying:
            call.result = _as_result(recorder.take(asked()))
        else:
            replies = [[each.message, each.generation_info] for each in call.result.generations]
            recorder.keep(asked(), {"replies": replies})


def _said(messages: Any) -> list[dict[str, Any]]:
    """The messages without their ids, which are random."""
    kept = ("type", "content", "name", "tool_calls", "tool_call_id")
    return [{key: getattr(m, key) for key in kept if getattr(m, key, None)} for m in messages]


def _as_result(outcome: Outcome) -> ChatResult:
    replies = [ChatGeneration(message=m, generation_info=info) for m, info in outcome["replies"]]
    return ChatResult(generations=replies)


def tap_models(module: ModuleType, patches: Patches) -> None:
    generate, agenerate = (getattr(module.BaseChatModel, name) for name in compat.GENERATE)

    def tapped(model: Any, messages: Any, *args: Any, **options: Any) -> Any:
        with _model_call(model, messages, options) as call:
            call.result = call.result or generate(model, call.messages, *args, **options)
        return call.result

    async def atapped(model: Any, messages: Any, *args: Any, **options: Any) -> Any:
        with _model_call(model, messages, options) as call:
            call.result = call.result or await agenerate(model, call.messages, *args, **options)
        return call.result

    for name, wrapper in zip(compat.GENERATE, (tapped, atapped), strict=True):
        patches.replace(module.BaseChatModel, name, wrapper)


class RecordedStore(BaseStore):
    """A replay recalls what the recorded run recalled, whatever has been remembered since."""

    def __init__(self, store: BaseStore) -> None:
        self._store = store

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._one(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return self.batch(ops)

    def _one(self, op: Op) -> Result:
        if isinstance(op, PutOp) or (recorder := _recorder()) is None:
            return self._store.batch([op])[0]
        asked = CallRequest.of("memory", "memory", [type(op).__name__, op])
        if recorder.replaying and (outcome := recorder.find(asked)):
            return _recalled(op, outcome["found"])
        result: Any = self._store.batch([op])[0]
        found = [item.dict() for item in result] if isinstance(op, SearchOp) else result
        recorder.keep(asked, {"found": result.dict() if isinstance(result, Item) else found})
        return result  # type: ignore[no-any-return]


def _recalled(op: Op, found: Any) -> Result:
    if isinstance(op, GetOp):
        return Item(**found) if found else None
    if isinstance(op, SearchOp):
        return [SearchItem(**item) for item in found]
    return list(map(tuple, found))
