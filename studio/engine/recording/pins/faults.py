"""The errors that pins raise. A status or a timeout is what the code's own client makes of it."""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import inspect
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from email.message import Message
from types import ModuleType
from typing import Any
from urllib.error import HTTPError

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable

from ....core.errors import ErrorCode, StudioError
from ....protocol.pins import TIMEOUT
from ...compat.stand_ins import ask_client
from ..recorder import stand_in_error

_SAID = "made to fail by a pin"
_NOWHERE = "http://127.0.0.1/pinned"
_HTTPX_MODELS = {
    "langchain_openai",
    "langchain_anthropic",
    "langchain_google_genai",
    "langchain_ollama",
}
"""All their requests pass the transport of httpx, so none can get past a fault."""
_CLIENTS = ("openai", "anthropic", "requests", "httpx", "httpx2", "urllib")
_DEEPEST = 4
_MOST_VALUES = 2000


class PinnedError(Exception):
    """What a pin raises if it names no other error. Retry policies try again, by default."""


at_transport: ContextVar[str] = ContextVar("fault", default="")
"""While it is set, httpx sends nothing, and each request comes to this."""


@dataclass
class ModelFault:
    """It fails the first model that an agent asks, each time. A fallback is left to answer."""

    how: str
    model: Any = None

    def strikes(self, model: Any) -> bool:
        self.model = model if self.model is None else self.model
        return self.model is model


of_model: ContextVar[ModelFault | None] = ContextVar("model_fault", default=None)


def is_of_client(how: str) -> bool:
    return how == TIMEOUT or how.isdigit()


def error_class(how: str, names: dict[str, Any]) -> type[Exception]:
    """`names` are the program's own."""
    name = how.partition(":")[0]
    module, _, last = name.rpartition(".")
    found = (vars(builtins) | names).get(name) or getattr(sys.modules.get(module), last, None)
    if not (isinstance(found, type) and issubclass(found, Exception)):
        raise StudioError(
            ErrorCode.REQUEST,
            "“{name}” is no exception of Python, of the program or of a module that it imports.",
            name=name,
        )
    return found


def fail(how: str, code: Any, names: dict[str, Any]) -> None:
    """Raise what this function or model would raise, without running it."""
    if is_of_client(how):
        reached = list(_reached(code))
        for model in (each for each in reached if BaseChatModel in type(each).__mro__):
            if _HTTPX_MODELS & set(map(_package, type(model).__mro__)):
                _ask(how, functools.partial(ask_client, model, _SAID))
        used = set(map(_package, reached))
        _fail_client(how, next((name for name in _CLIENTS if name in used), ""))
    if not how:
        raise PinnedError(_SAID)
    kind, text = error_class(how, names), how.partition(":")[2].strip() or _SAID
    try:
        error = kind(text)
    except Exception:  # It wants more than a text.
        error = stand_in_error(kind.__module__, kind.__name__, text, f"{kind.__name__}({text!r})")
    raise error


def response(httpx: ModuleType, request: Any, how: str) -> Any:
    if how == TIMEOUT:
        raise httpx.ReadTimeout(_SAID, request=request)
    body = {"error": {"message": _SAID, "code": int(how)}}
    # The vendors' clients try again by themselves, and need not wait to do so.
    return httpx.Response(int(how), json=body, headers={"retry-after-ms": "1"}, request=request)


def _ask(how: str, call: Callable[[], Any]) -> None:
    token = at_transport.set(how)
    try:
        call()
    finally:
        at_transport.reset(token)


def _fail_client(how: str, name: str) -> None:
    if how == TIMEOUT and name in ("", "urllib"):
        raise TimeoutError(_SAID)
    if name == "urllib":
        raise HTTPError(_NOWHERE, int(how), _SAID, Message(), None)
    client = importlib.import_module(name or "httpx")  # LangGraph brings httpx.
    if name in ("openai", "anthropic"):
        _ask(how, client.Client(api_key="none", base_url=_NOWHERE, max_retries=0).models.list)
    elif name != "requests":
        response(client, client.Request("GET", _NOWHERE), how).raise_for_status()
    elif how == TIMEOUT:
        raise client.ReadTimeout(_SAID)
    else:
        reply = client.Response()
        reply.status_code, reply.reason, reply.url = int(how), _SAID, _NOWHERE
        reply.raise_for_status()


def _package(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0]
    owner = value if inspect.isfunction(value) or isinstance(value, type) else type(value)
    return str(owner.__module__).partition(".")[0]


def _reached(code: Any) -> Iterator[Any]:
    """What the code names, and what that names in turn, nearest first."""
    found, seen = [(code, 0)], {id(code)}
    for value, depth in found:
        yield value
        for part in _parts(value) if depth < _DEEPEST and len(found) < _MOST_VALUES else ():
            if id(part) not in seen:
                seen.add(id(part))
                found.append((part, depth + (not isinstance(value, Runnable))))


def _parts(value: Any) -> list[Any]:
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if type(value) in (list, tuple):
        return list(value[:20])
    is_ours = not _package(value).startswith(("langgraph", "langchain", *_CLIENTS))
    if inspect.isfunction(value) and is_ours:
        with contextlib.suppress(ValueError):  # A variable has no value yet.
            named = inspect.getclosurevars(value)
            # A function that imports its client itself may never have run.
            imported = [ModuleType(name) for name in _CLIENTS if name in named.unbound]
            return [*named.nonlocals.values(), *named.globals.values(), *imported]
    if isinstance(value, ModuleType | type | BaseChatModel):
        return []
    opens = is_ours or isinstance(value, Runnable)
    return list(getattr(value, "__dict__", {}).values()) if opens else []
