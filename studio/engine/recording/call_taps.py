"""Records and replays what does not show at the HTTP transport: local models, and memory."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.store.base import BaseStore, GetOp, Item, Op, PutOp, Result, SearchItem, SearchOp

from .. import compat
from ..compat.patches import Patches
from .pins import faults
from .recorder import CallRequest, Outcome
from .tracer import Tracing, generating


@dataclass
class _Generation:
    messages: list[Any]
    result: ChatResult | None = None


@contextlib.contextmanager
def _model_call(model: Any, messages: Any, options: dict[str, Any]) -> Iterator[_Generation]:
    """A model that speaks HTTP is left to the transport. Any other is recorded here."""
    tracer = Tracing.find()
    call = _Generation(messages + tracer.sequel if tracer and tracer.sequel else messages)
    if (recorder := Tracing.recorder()) is None:
        yield call
        return
    name = str(getattr(model, "model_name", "") or getattr(model, "model", "") or model.get_name())

    def asked() -> CallRequest:
        given = {key: value for key, value in options.items() if key != "run_manager" and value}
        return CallRequest.of("model", name, {"model": name, "messages": list(messages), **given})

    replays = recorder.replays(is_model=True)
    if replays and (upcoming := recorder.upcoming()) and upcoming.kind == "model":
        call.result = _as_result(recorder.take(asked()))
    with recorder.watching() as exchanges:
        replayed = call.result is not None
        yield call
    if call.result and not replayed and not exchanges:
        if replays:
            call.result = _as_result(recorder.take(asked()))
        else:
            replies = [[each.message, each.generation_info] for each in call.result.generations]
            recorder.keep(asked(), {"replies": replies})


@contextlib.contextmanager
def _generating() -> Iterator[None]:
    token = generating.set(True)
    try:
        yield
    finally:
        generating.reset(token)


def _as_result(outcome: Outcome) -> ChatResult:
    replies = [ChatGeneration(message=m, generation_info=info) for m, info in outcome["replies"]]
    return ChatResult(generations=replies)


def tap_models(module: ModuleType, patches: Patches) -> None:
    generate, agenerate = (getattr(module.BaseChatModel, name) for name in compat.GENERATE)

    def tapped(model: Any, messages: Any, *args: Any, **options: Any) -> Any:
        if (fault := faults.of_model.get()) and fault.strikes(model):
            faults.fail(fault.how, model, {})
        with _model_call(model, messages, options) as call, _generating():
            call.result = call.result or generate(model, call.messages, *args, **options)
        return call.result

    async def atapped(model: Any, messages: Any, *args: Any, **options: Any) -> Any:
        if (fault := faults.of_model.get()) and fault.strikes(model):
            await asyncio.to_thread(faults.fail, fault.how, model, {})
        with _model_call(model, messages, options) as call, _generating():
            call.result = call.result or await agenerate(model, call.messages, *args, **options)
        return call.result

    for name, wrapper in zip(compat.GENERATE, (tapped, atapped), strict=True):
        patches.replace(module.BaseChatModel, name, wrapper)


class RecordedStore(BaseStore):
    """A replay recalls what the recorded run recalled, whatever has been remembered since."""

    def __init__(self, store: BaseStore) -> None:
        self._store = store
        self.supports_ttl, self.ttl_config = store.supports_ttl, store.ttl_config

    def __getattr__(self, name: str) -> Any:
        """The program may use more of its own store than every store has."""
        return getattr(object.__getattribute__(self, "_store"), name)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with _recalling(list(ops)) as (results, rest, given):
            given += self._store.batch(rest) if rest else ()
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        with _recalling(list(ops)) as (results, rest, given):
            given += await self._store.abatch(rest) if rest else ()
        return results


@contextlib.contextmanager
def _recalling(ops: list[Op]) -> Iterator[tuple[list[Result], list[Op], list[Result]]]:
    """Gives the results, the operations that are left to the store, and a list for its answers."""
    recorder = Tracing.recorder()
    reads = {
        at: CallRequest.of("memory", "memory", [type(op).__name__, op])
        for at, op in enumerate(ops)
        if recorder and not isinstance(op, PutOp)
    }
    results: list[Result] = [None] * len(ops)
    rest = dict(enumerate(ops))
    for at, asked in reads.items():
        if recorder and recorder.replaying and (outcome := recorder.find(asked)):
            results[at] = _recalled(rest.pop(at), outcome["found"])
        elif recorder:
            recorder.reads_store()
    given: list[Any] = []
    yield results, list(rest.values()), given
    for (at, op), result in zip(rest.items(), given, strict=True):
        results[at] = result
        if recorder and at in reads:
            found = [item.dict() for item in result] if isinstance(op, SearchOp) else result
            recorder.keep(
                reads[at], {"found": result.dict() if isinstance(result, Item) else found}
            )


def _recalled(op: Op, found: Any) -> Result:
    if isinstance(op, GetOp):
        return Item(**found) if found else None
    if isinstance(op, SearchOp):
        return [SearchItem(**item) for item in found]
    return list(map(tuple, found))
