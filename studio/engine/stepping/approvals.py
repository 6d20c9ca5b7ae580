"""Adds to an approval what its question leaves out: the schemas of the tools."""

from __future__ import annotations

from typing import Any

from ...protocol.approvals import asked_calls
from .. import key_types
from ..compat import agents
from ..compat.loop import LoopView
from ..recording.masking import masked


def tool_schemas(question: Any, schema: Any, loop: LoopView) -> dict[str, dict[str, Any]] | None:
    """Each of the agent's tools by name. Only those that are asked about have their schema."""
    found = asked_calls(question, schema)
    if found is None or found[0] == "per_call":  # In that mode, the answer's schema has it.
        return None
    asked = {call["name"] for call in found[1]}
    return {t.name: masked(_schema(t)) if t.name in asked else {} for t in agents.tools_of(loop)}


def _schema(tool: Any) -> dict[str, Any]:
    schema = tool.tool_call_schema  # It lacks the arguments that are injected.
    return schema if isinstance(schema, dict) else key_types.json_schema(schema)
