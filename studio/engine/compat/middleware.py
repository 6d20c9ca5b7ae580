"""Shows the request that each of an agent's middleware is given, and the one that it passes on."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from operator import attrgetter
from types import ModuleType
from typing import Any

from .agents import model_name
from .patches import Patches

Parts = dict[str, Any]
"""A request's parts by name, copied so that a change made in place shows too."""

Watch = Callable[[str, Any], Callable[[Any], None] | None]
"""It is given a middleware's name and request, and gives what to tell of each one passed on."""

_CHAINS = {
    "_chain_model_call_handlers": False,
    "_chain_async_model_call_handlers": True,
    "_chain_tool_call_wrappers": False,
    "_chain_async_tool_call_wrappers": True,
}
"""The functions with which `create_agent` joins the hooks, and whether those are asynchronous."""
_CONTENT = attrgetter("content")


def watch_requests(factory: ModuleType, patches: Patches, watch: Watch) -> None:
    def watch_chain(name: str, is_async: bool) -> None:
        stock = getattr(factory, name)

        def chain(hooks: Sequence[Any]) -> Any:
            return stock([_watched(hook, is_async, watch) for hook in hooks])

        patches.replace(factory, name, chain)

    # LangChain is released apart from LangGraph, and a trace without these is no reason to refuse.
    for name in _CHAINS.keys() & vars(factory).keys():
        watch_chain(name, _CHAINS[name])


def parts_of(request: Any) -> Parts:
    if call := getattr(request, "tool_call", None):
        return {"tool": call["name"], "arguments": dict(call["args"])}
    # The prompt is a message since LangChain 1.1.
    prompt = request.system_prompt if "system_prompt" in vars(request) else request.system_message
    chosen = {"tool_choice": request.tool_choice, "response_format": request.response_format}
    return {
        "prompt": getattr(prompt, "content", prompt) or "",
        "messages": (list(request.messages), _contents(request.messages)),
        "tools": list(request.tools),
        "model": (id(request.model), model_name(request.model)),
        "settings": {**chosen, **request.model_settings},
    }


def _contents(messages: Sequence[Any]) -> list[Any]:
    try:
        return list(map(_CONTENT, messages))
    except AttributeError:  # A middleware may add a message as a dict or a tuple.
        return [getattr(message, "content", None) for message in messages]


def _watched(hook: Any, is_async: bool, watch: Watch) -> Any:
    name = inspect.unwrap(hook, stop=inspect.ismethod).__self__.name

    def told(request: Any, handler: Any) -> Any:
        if (tell := watch(name, request)) is None:
            return handler

        def passed(request: Any) -> Any:
            tell(request)
            return handler(request)

        async def apassed(request: Any) -> Any:
            return await passed(request)

        return apassed if is_async else passed

    def wrap(request: Any, handler: Any) -> Any:
        return hook(request, told(request, handler))

    return wrap
