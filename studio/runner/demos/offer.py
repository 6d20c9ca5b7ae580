"""Turns the arguments of a demo call into values for the Run form and the command line."""

from __future__ import annotations

import json
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages, convert_to_openai_messages
from langgraph.types import Command
from pydantic_core import to_jsonable_python

from ...engine import key_types, secrets
from ...engine.compat import Graph, callers_own
from ...protocol.loading import DemoCall


def offer(graph: Graph, given: Any, config: Any, context: Any) -> DemoCall | None:
    """`None` if JSON cannot hold them. Values that hold a key are left out."""
    if given is None or isinstance(given, Command):
        return None
    named = callers_own(config.get("configurable", {}) if isinstance(config, dict) else {})
    try:
        return DemoCall(_input(graph, given), _public(context or {}), _public(named))
    except (ValueError, TypeError, NotImplementedError):
        return None


def _input(graph: Graph, given: Any) -> Any:
    if (keys := key_types.input_keys(graph)) is None:
        return json.loads(secrets.redact(json.dumps(_data(given), ensure_ascii=False)))
    values, types = (
        dict(given if isinstance(given, dict) else vars(given)),
        key_types.key_types(graph),
    )
    for key in keys:
        if key in values and key_types.is_chat(graph, key, types[key]):
            values[key] = convert_to_messages(v if isinstance(v := values[key], list) else [v])
    return _public({key: value for key, value in values.items() if key in keys})


def _public(values: Any) -> dict[str, Any]:
    data = dict(_data(values))
    secrets.remember(data)
    texts = {name: json.dumps(value, ensure_ascii=False) for name, value in data.items()}
    return {name: data[name] for name, text in texts.items() if secrets.redact(text) == text}


def _data(value: Any) -> Any:
    if isinstance(value, BaseMessage):
        return convert_to_openai_messages(value)
    if isinstance(value, dict):
        return {key: _data(item) for key, item in value.items()}
    return list(map(_data, value)) if isinstance(value, list) else to_jsonable_python(value)
