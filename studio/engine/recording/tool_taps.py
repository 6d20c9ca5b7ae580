"""Records a tool's result and the state that it wrote, and on a replay gives both back.

A replay does not run a tool. The exception is a tool that runs a graph, such as a sub-agent, since
a change in there must show. That tool runs, on recorded calls, until its last graph has ended.
"""

from __future__ import annotations

import asyncio
import contextlib
import copy
import functools
from collections.abc import Iterator
from concurrent.futures import Future
from types import ModuleType
from typing import Any

from langgraph.errors import GraphBubbleUp, GraphInterrupt, ParentCommand
from langgraph.types import interrupt

from ...core.text import Text
from ...protocol.pins import LIVE_MODELS, Pin, pin_at
from .. import compat
from ..compat import tool_hooks
from ..compat.patches import Patches
from ..tasks import current
from .injected import Injected
from .pins import faults
from .pins.scopes import paths_of
from .recorder import CallRequest, Halted, Outcome, Recorder, error_outcome, raise_recorded
from .tool_calls import ToolCall, messages_in, replayed_bodies, running_tool, without_ids
from .tracer import Tracing


class _GraphsDone(BaseException):
    """Leaves a replayed tool after its last graph, so that the rest of it is not repeated."""


def tap_tools(module: ModuleType, patches: Patches) -> None:
    run, arun = module.BaseTool.run, module.BaseTool.arun

    def tapped(tool: Any, tool_input: Any, *args: Any, **options: Any) -> Any:
        if permit := _permit(tool, tool_input):
            permit.result()
        with _tool_call(tool, tool_input, options.get("tool_call_id")) as (chosen, outcome):
            outcome["result"] = run(chosen, tool_input, *args, **options)
        return outcome["result"]

    async def atapped(tool: Any, tool_input: Any, *args: Any, **options: Any) -> Any:
        if permit := _permit(tool, tool_input):
            await asyncio.wrap_future(permit)
        with _tool_call(tool, tool_input, options.get("tool_call_id")) as (chosen, outcome):
            outcome["result"] = await arun(chosen, tool_input, *args, **options)
        return outcome["result"]

    patches.replace(module.BaseTool, "run", tapped)
    patches.replace(module.BaseTool, "arun", atapped)
    tool_hooks.watch_graphs(patches, _graph_began)
    tool_hooks.watch_handled_errors(module, patches, _handled)


def _permit(tool: Any, given: Any) -> Future[None] | None:
    """The calls of a `ToolNode` have met their breakpoints before it began."""
    task, outer, tracer = current.get(), running_tool.get(), Tracing.find()
    if not (task and tracer) or (task.uses and not (outer and outer.task is task)):
        return None
    return tracer.before_tool(tool.name, given)


@contextlib.contextmanager
def _tool_call(tool: Any, given: Any, call_id: str | None) -> Iterator[tuple[Any, Outcome]]:
    """Gives the tool to run, and an outcome to put its result in."""
    recorder = tracer.recorder if (tracer := Tracing.find()) else None
    call = ToolCall(tool, call_id, current.get(), running_tool.get())
    outcome: Outcome = {}
    if tracer and (pin := pin_at(tracer.pins, *paths_of(call))) and pin.replaces:
        call.is_pinned = True
        result = functools.partial(_pinned_result, pin, tool, tracer.names)
        with call.running():
            yield tool_hooks.with_stand_in(tool, _left_out, result), outcome
        return
    if tracer:
        tracer.admit_tool(tool)
    if tracer is None or recorder is None:
        with call.running():
            yield tool, outcome
        return
    arguments = compat.tool_arguments(tool, given)
    asked = CallRequest.of("tool", tool.name, {"tool": tool.name, "arguments": arguments})
    injected = Injected(tool, given, arguments)
    with call.running():
        replays = recorder.replaying
    call.runs_whole = replays and tool.name in recorder.whole_tools
    if call.runs_whole or not replays:
        body = _guarded(call) if replays else contextlib.nullcontext()
        with _recording(call, recorder, asked, outcome, injected), call.running(), body:
            yield tool, outcome
        return
    if LIVE_MODELS in tracer.pins:
        injected.overlook_conversation()
    replay = _ToolReplay(call, recorder, asked, injected)
    try:
        with call.running():
            # Only the body is replaced, so the arguments are checked and callbacks fire as ever.
            yield tool_hooks.with_stand_in(tool, replay.body, replay.result), outcome
    except GraphBubbleUp:
        raise
    except Exception:
        replay.end()
        raise
    replay.end()


def _left_out() -> contextlib.AbstractContextManager[bool]:
    return contextlib.nullcontext(False)


def _pinned_result(pin: Pin, tool: Any, names: dict[str, Any]) -> Any:
    if pin.kind == "fail":
        faults.fail(pin.value, tool, names)
    return copy.deepcopy(pin.value)


@contextlib.contextmanager
def _guarded(call: ToolCall) -> Iterator[None]:
    replayed_bodies.add(call)
    try:
        yield
    finally:
        replayed_bodies.discard(call)


@contextlib.contextmanager
def _recording(
    call: ToolCall,
    recorder: Recorder,
    asked: CallRequest,
    outcome: Outcome,
    injected: Injected,
) -> Iterator[None]:
    answers, call.held = len(_answers()), []
    digests, edited = injected.digests(), injected.watch()
    try:
        yield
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
        if outcome:
            more = {
                "id": call.id,
                "injected": digests,
                "edited": edited(),
                "graphs": call.graphs,
                "asked_inside": call.asked_inside,
                "writes": list(map(list, call.claim_writes())),
                "handled": call.handled and error_outcome(call.handled),
            }
            outcome = {**outcome, **{name: value for name, value in more.items() if value}}
            recorder.keep(asked, {**outcome, "answers": _answers()[answers:]})


class _ToolReplay:
    def __init__(
        self, call: ToolCall, recorder: Recorder, asked: CallRequest, injected: Injected
    ) -> None:
        self._call, self._recorder, self._asked = call, recorder, asked
        self._injected = injected
        self._outcome: Outcome = {}
        self._answers = len(_answers())

    @contextlib.contextmanager
    def body(self) -> Iterator[bool]:
        """Says whether the tool's own function has to run."""
        call = self._call
        self._outcome = self._take()
        call.graphs_left = self._outcome.get("graphs", 0)
        if call.graphs_left:
            replayed_bodies.add(call)
        try:
            yield call.graphs_left > 0
        except (Halted, GraphBubbleUp):
            raise
        except BaseException:
            if call.graphs_left:
                raise
        finally:
            replayed_bodies.discard(call)
        if call.graphs < self._outcome.get("graphs", 0):
            why = Text("It was recorded running a graph that it no longer runs.")
            self._recorder.diverge(self._asked, why)

    def result(self) -> Any:
        outcome, call = self._outcome, self._call
        answers = _answers()[self._answers :]
        answers += [interrupt(None) for _ in outcome["answers"][len(answers) :]]
        if answers != outcome["answers"] and not call.graphs:
            why = Text("It was recorded with another answer to its question.")
            self._recorder.diverge(self._asked, why)
        if "question" in outcome:
            value, schema = outcome["question"]
            if not outcome.get("asked_inside"):  # That graph has just ended, so it has its answer.
                interrupt(value, **({"response_schema": schema} if schema else {}))
            self._outcome = self._take()
            # While a tool beside it was answered first, it was recorded asking again.
            while not call.graphs and _asks_again(self._outcome, outcome):
                self._outcome = self._take()
            if len(self._outcome["answers"]) == len(outcome["answers"]):
                self._answers = len(_answers())  # An inner graph has its answer.
            return self.result()
        call.replace_writes(outcome.get("writes", ()))
        if "jump" in outcome:
            raise ParentCommand(outcome["jump"])
        raise_recorded(outcome)
        try:
            raise_recorded(outcome.get("handled", {}))
        except Exception as error:
            call.handled = error
        result = outcome["result"]
        for message in messages_in(result):
            if call.id and (message is result or message.tool_call_id == outcome.get("id")):
                message.tool_call_id = call.id
        return result

    def end(self) -> None:
        if not self._outcome:  # Its arguments were refused, as they were in the recording.
            self._recorder.find(self._asked, self._fits)
        if self._call.graphs and (caller := self._call.caller):
            _count_down(caller)

    def _take(self) -> Outcome:
        outcome = self._recorder.take(self._asked, self._fits)
        if changed := self._injected.changed(outcome.get("injected", {})):
            why = Text("It was recorded with other values in {places}.", places=", ".join(changed))
            self._recorder.diverge(self._asked, why)
        return outcome

    def _fits(self, outcome: Outcome) -> bool:
        same_id = outcome.get("id") == (self._call.id or None)
        return same_id and not self._injected.changed(outcome.get("injected", {}))


def _asks_again(outcome: Outcome, earlier: Outcome) -> bool:
    return all(outcome.get(key) == earlier[key] for key in ("question", "answers"))


def _answers() -> list[Any]:
    """The answers that the running task has taken so far."""
    return compat.answers_taken(task.raw) if (task := current.get()) else []


def _handled(error: Exception) -> None:
    if call := running_tool.get():
        call.handled = error


def _graph_began() -> tool_hooks.Ended | None:
    call = running_tool.get()
    if not (call and call.task is current.get() and (tracer := Tracing.find())):
        return None
    if (recorder := tracer.recorder) is None:
        return None
    call.graph_began()

    def ended(output: Any, error: BaseException | None) -> None:
        call.asked_inside |= isinstance(error, GraphInterrupt)
        if error and (isinstance(error, GraphBubbleUp) or not isinstance(error, Exception)):
            return
        end = {"error": str(error)} if error else {"output": without_ids(output)}
        asked = CallRequest.of("graph", call.name, {"tool": call.name, **end})
        if recorder.replaying and not call.runs_whole:
            recorder.take(asked)
            _count_down(call)
        else:
            recorder.keep(asked, {"ended": True})

    return ended


def _count_down(call: ToolCall) -> None:
    call.graphs_left -= 1
    if not call.graphs_left:
        raise _GraphsDone
