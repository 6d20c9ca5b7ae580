"""Turns the model, tool and retriever calls of a run into events."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage
from langchain_core.outputs import LLMResult
from langgraph.errors import GraphBubbleUp

from ...protocol.calls import CallEnded, CallKind, CallStarted, PinUsed, Prices, Usage
from ...protocol.events import Failure, Tokens, ToolError
from ...protocol.pins import Pin
from ..clock import Clock
from ..compat import message_text
from ..compat.threads import claimed
from ..failures import failure
from ..storage.chunks import Remembered
from ..storage.serde import Packed
from ..tasks import current
from .masking import masked, public_url
from .pins.scopes import is_live
from .recorder import Emit, Pack, Recorder
from .tokens import TokenStream
from .tool_calls import messages_in, running_tool
from .usage import caches_for_hour, prices_in, usage_in, usage_of

_PRICING_SECONDS = 30
"""How long a model call waits for the editor to price it."""
_ADDRESSES = ("openai_api_base", "azure_endpoint", "anthropic_api_url", "base_url", "api_base")
_NOT_SETTINGS = ("_type", "model", "model_name", "stream", "default_headers", "extra_headers")


@dataclass
class _OpenCall:
    kind: CallKind
    task: str
    began: float
    first_token: float | None = None
    first_word: float | None = None
    subject: str = ""
    is_open: bool = True
    counts: list[Any] = field(default_factory=list)
    """The token counts of its chunks."""
    caches_for_hour: bool = False


generating: ContextVar[bool] = ContextVar("generating", default=False)
"""It is set while a model makes a whole reply. A stream has no such block to set it around."""
_latest_model_call: ContextVar[_OpenCall | None] = ContextVar("model_call", default=None)


class Tracer(BaseCallbackHandler):
    """A tracer ignores chains, so a step that makes no call pays nothing for it."""

    run_inline = True
    ignore_chain = True

    def __init__(self, emit: Emit, clock: Clock) -> None:
        self.emit, self._clock = emit, clock
        self.is_over = False
        self.recorder: Recorder | None = None
        self.unpriced: dict[str, threading.Event] | None = None
        """With a budget, a model call ends only once the editor has priced it."""
        self.spending: Callable[[], Future[None] | None] = lambda: None
        """What a request to a model has to wait for once the budget is spent."""
        self.before_tool: Callable[[str, Any], Future[None] | None] = lambda name, arguments: None
        """What a node's own call of a tool has to wait for at a breakpoint."""
        self.admit_tool: Callable[[Any], None] = lambda tool: None
        """It ends the run if a tool that is about to run for real must not."""
        self.sequel: list[Any] = []
        """Messages that the next model call gets after its own."""
        self.pins: Sequence[Pin] = ()
        self.names: dict[str, Any] = {}
        """The program's globals, among which a pin may name an error."""
        self._open: dict[UUID, _OpenCall] = {}
        self._packed_messages: Remembered | None = None

    def is_live(self, is_model: bool) -> bool:
        """Whether a pin has a replay make this call for real."""
        if not self.pins:
            return False
        # A thread with no context may be anybody's, so it is never taken for a model's.
        return is_live(self.pins, is_model or bool(current.get() and self.is_inside_model()))

    def start(
        self,
        call: UUID,
        parent: UUID | None,
        kind: CallKind,
        name: str,
        input: Any,
        settings: Any = None,
        provider: str = "",
        address: str = "",
        prices: Prices | None = None,
    ) -> None:
        task_id = task.id if (task := current.get()) else ""
        outer, now = parent.hex if parent and parent in self._open else "", time.time()
        self.emit(
            lambda pack: CallStarted(
                *(call.hex, task_id, outer, kind, name, now),
                input=self._packed_input(input, pack),
                settings=pack(masked(settings)) if settings else None,
                provider=provider,
                address=address,
                prices=prices,
            )
        )
        self._open[call] = _OpenCall(kind, task_id, self._clock.now())
        if kind == "model":
            _latest_model_call.set(self._open[call])

    def _packed_input(self, input: Any, pack: Pack) -> bytes:
        """A conversation is read once, and only its new messages are masked and packed."""
        if not (type(input) is list and input and isinstance(input[0], BaseMessage)):
            return pack(masked(input))
        self._packed_messages = self._packed_messages or Remembered(
            lambda messages: [Packed(pack(message)) for message in masked(messages)]
        )
        return pack(self._packed_messages(input))

    def end(
        self,
        call: UUID,
        output: Any = None,
        error: BaseException | Failure | None = None,
        usage: Usage | None = None,
        model: str = "",
    ) -> None:
        if (began := self._open.pop(call, None)) is None:
            return
        began.is_open, seconds = False, self._clock.now() - began.began
        failed = error if isinstance(error, Failure) else _failure_of(error)
        priced, is_model = None, began.kind == "model" or bool(model)
        if is_model and self.unpriced is not None:
            priced = self.unpriced[call.hex] = threading.Event()
        self.emit(
            lambda pack: CallEnded(
                call.hex,
                seconds,
                output=None if output is None else pack(masked(output)),
                error=failed.message if failed else "",
                usage=usage,
                model=model,
                first_token=began.first_token,
                replayed=bool(self.recorder and self.recorder.replays(is_model)),
                frames=failed.frames if failed else [],
                subject=began.subject,
                first_word=began.first_word,
            )
        )
        if priced:
            priced.wait(_PRICING_SECONDS)

    def innermost(self) -> UUID | None:
        """The latest tool or retriever of this task that has not ended."""
        task_id = task.id if (task := current.get()) else ""
        calls = (item for item in reversed(list(self._open.items())) if item[1].task == task_id)
        return next((key for key, call in calls if call.kind in ("tool", "retrieval")), None)

    def is_inside_model(self) -> bool:
        """Whether a request made here is that of a LangChain model, whose callbacks report it."""
        if current.get() is None:  # A model may make it on a thread of its own.
            return any(call.kind == "model" for call in list(self._open.values()))
        # Once a stream speaks, what runs in its context is the code that reads it.
        call = _latest_model_call.get()
        return generating.get() or bool(call and call.is_open and call.first_token is None)

    def on_chat_model_start(self, serialized: Any, messages: Any, **details: Any) -> None:
        self._model_start(serialized, [*messages[0], *self.sequel], details)
        settings = details.get("invocation_params") or {}
        if "anthropic" in str(settings.get("_type")):
            self._open[details["run_id"]].caches_for_hour = caches_for_hour(messages[0], settings)

    def on_llm_start(self, serialized: Any, prompts: list[str], **details: Any) -> None:
        self._model_start(serialized, prompts[0], details)

    def on_llm_new_token(self, token: Any, *, run_id: UUID, **details: Any) -> None:
        if (call := self._open.get(run_id)) is None:
            return
        if call.first_token is None:
            call.first_token = self._clock.now() - call.began
        chunk = getattr(details.get("chunk"), "message", None)
        if counts := getattr(chunk, "usage_metadata", None):
            call.counts.append(counts)

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **details: Any) -> None:
        reply = next((reply for replies in response.generations for reply in replies), None)
        if (message := getattr(reply, "message", None)) is None:
            counts = (response.llm_output or {}).get("token_usage")
            self.end(run_id, reply and reply.text, usage=usage_in(counts))
        else:
            self._replied(run_id, message)

    def _replied(self, run_id: UUID, message: Any, error: BaseException | None = None) -> None:
        if (call := self._open.get(run_id)) is None:
            return
        call.subject = str(message.id or "")
        usage = usage_of(message, call.counts, call.caches_for_hour)
        self.end(
            run_id, message, error, usage, str(message.response_metadata.get("model_name", ""))
        )

    def on_tool_start(
        self, serialized: Any, input_str: str, *, run_id: UUID, **details: Any
    ) -> None:
        given = input_str if details.get("inputs") is None else details["inputs"]
        self.start(run_id, details.get("parent_run_id"), "tool", serialized["name"], given)

    def on_tool_end(self, output: Any, *, run_id: UUID, **details: Any) -> None:
        failed = _failure_of(call.handled) if (call := running_tool.get()) else None
        for message in () if failed else messages_in(output):
            if message.status == "error":
                failed = Failure(masked(message_text(message)))
        self._tool_ended(run_id, output, failed)

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **details: Any) -> None:
        self._tool_ended(run_id, None, _failure_of(error), error)

    def _tool_ended(
        self, run_id: UUID, output: Any, failed: Failure | None, error: BaseException | None = None
    ) -> None:
        if failed and (call := running_tool.get()) and call.task:
            if call.caller:
                call.caller.inner_error = error
            if error is None or error is not call.inner_error:
                failed.path = call.task.path
                call.task.tool_errors.append(ToolError(call.name, call.id or "", failed))
        if (tool := running_tool.get()) and run_id in self._open:
            self._open[run_id].subject = str(tool.id or "")
            if tool.is_pinned:
                task_id = self._open[run_id].task
                self.emit(lambda pack: PinUsed(task_id, tool.name, run_id.hex))
        self.end(run_id, output, failed)

    def on_retriever_start(
        self, serialized: Any, query: str, *, run_id: UUID, **details: Any
    ) -> None:
        name = details.get("name") or "retriever"
        self.start(run_id, details.get("parent_run_id"), "retrieval", name, query)

    def on_retriever_end(self, documents: Any, *, run_id: UUID, **details: Any) -> None:
        self.end(run_id, list(documents))

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **details: Any) -> None:
        # A reply that was refused or cut short has been paid for, and shows what went wrong.
        if isinstance(message := getattr(error, "raw_message", None), BaseMessage):
            self._replied(run_id, message, error)
        else:
            self.end(run_id, error=error)

    on_retriever_error = on_llm_error

    def _model_start(self, serialized: Any, input: Any, details: dict[str, Any]) -> None:
        about, made = details.get("metadata") or {}, serialized or {}
        arguments = made.get("kwargs") or {}
        given = details.get("invocation_params") or {}
        self.start(
            details["run_id"],
            details.get("parent_run_id"),
            "model",
            str(about.get("ls_model_name") or made.get("name") or "model"),
            input,
            {k: v for k, v in given.items() if v is not None and k not in _NOT_SETTINGS},
            str(about.get("ls_provider", "")),
            public_url(str(next(filter(None, map(arguments.get, _ADDRESSES)), ""))),
            prices_in(about),
        )


class StreamingTracer(Tracer, TokenStream):
    """It is one handler and not two, since LangChain visits every handler at every step."""

    def __init__(
        self, emit: Emit, clock: Clock, send: Callable[[Tokens], None], live_tokens: bool
    ) -> None:
        Tracer.__init__(self, emit, clock)
        TokenStream.__init__(self, send)
        self.live_tokens = live_tokens

    def forces_stream(self) -> bool:
        """A request says whether it streams, so a replay does as its recording did."""
        upcoming = self.recorder.upcoming() if self.recorder else None
        return upcoming.live_tokens if upcoming else self.live_tokens

    def on_chat_model_start(self, *args: Any, **details: Any) -> None:
        Tracer.on_chat_model_start(self, *args, **details)
        TokenStream.on_chat_model_start(self, *args, **details)

    def on_llm_new_token(self, token: Any, *, run_id: UUID, **details: Any) -> None:
        Tracer.on_llm_new_token(self, token, run_id=run_id, **details)
        TokenStream.on_llm_new_token(self, token, run_id=run_id, **details)
        call, reply = self._open.get(run_id), self._speaking.get(run_id)
        if call and call.first_word is None and reply and reply.has_text:
            call.first_word = self._clock.now() - call.began

    def on_llm_end(self, response: Any, **details: Any) -> None:
        TokenStream.on_llm_end(self, response, **details)
        Tracer.on_llm_end(self, response, **details)

    def on_llm_error(self, error: BaseException, **details: Any) -> None:
        TokenStream.on_llm_error(self, error, **details)
        Tracer.on_llm_error(self, error, **details)


def _failure_of(error: BaseException | None) -> Failure | None:
    fails = isinstance(error, Exception) and not isinstance(error, GraphBubbleUp)
    return failure(error, task=current.get()) if error and fails else None


class Tracing:
    """Finds the tracer of the run that the calling code belongs to."""

    here: ContextVar[Tracer | None] = ContextVar("tracer", default=None)
    attended: Tracer | None = None
    """It claims the calls of threads that a node started, which have no context."""

    @classmethod
    def find(cls) -> Tracer | None:
        """A worker that an earlier run has started may be serving the present one."""
        here = claimed(cls.here)
        return cls.attended or here if here is None or here.is_over else here

    @classmethod
    def recorder(cls) -> Recorder | None:
        return tracer.recorder if (tracer := cls.find()) else None
