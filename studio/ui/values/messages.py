"""Chat messages and other values as cards."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from studio.debugger.attachments import Attachment, StandIns, split_files
from studio.debugger.threads.values import Value, is_message
from studio.protocol.packing import to_json
from studio.protocol.reasoning import REASONING_BLOCKS, split_reasoning
from studio.ui.kit.feed.chat_rows import Fold
from studio.ui.kit.feed.rows import Block, CardRow
from studio.ui.kit.i18n import tr
from studio.ui.values.shapes import clipped, message_kind, opening

SHORT, LONG = 600, 12_000
"""How many characters of a text are shown before and after it is clicked."""

_SHOWN_BLOCKS = ("text", "tool_use", "tool_call", "function_call", "refusal", *REASONING_BLOCKS)
_ENDINGS = ("finish_reason", "stop_reason", "done_reason")
_REJECTED = "User rejected the tool call"
"""How `HumanInTheLoopMiddleware` begins its reply, which it gives the status of an error."""
_REFUSED = {"refusal", "content_filter", "safety", "prohibited_content", "blocklist", "recitation"}
_CUT = {"length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"}


@dataclass(frozen=True, eq=False)
class Message:
    """A message as it is shown, read no further than that needs."""

    kind: str
    """`human`, `system`, `tool` or `ai`."""
    id: str
    name: str
    text: str
    reasoning: str
    calls: Sequence[Mapping[str, Any]]
    """A call whose arguments could not be read has them as a text."""
    answers: str
    """The id of the call that it is the result of."""
    files: Sequence[Attachment]
    others: Sequence[str]
    """The types of the blocks that have no look of their own."""
    fault: str
    """`rejected`, `failed`, `refused` or `cut`, if it did not end well."""

    @cached_property
    def blocks(self) -> list[Block]:
        is_tool = self.kind == "tool"
        blocks = [Block(self.text, mono=is_tool, markdown=not is_tool)] if self.text else []
        return blocks + [Block(f"[{', '.join(self.others)}]", token="muted")] * bool(self.others)

    @property
    def note(self) -> tuple[str, str]:
        """What went wrong in a word, and its colour."""
        notes = {"refused": (tr("refused"), "danger"), "cut": (tr("cut short"), "warning")}
        return notes.get(self.fault, ("", ""))


def read_message(value: Value) -> Message | None:
    if not (kind := message_kind(value)):
        return None
    parts = dict(value.items())

    def field(name: str, wanted: type) -> Any:
        found = parts[name].preview() if name in parts else None
        return found if isinstance(found, wanted) else wanted()

    content, files = split_files(parts["content"])
    beside, about = field("additional_kwargs", dict), field("response_metadata", dict)
    reasoning, text = split_reasoning(
        {"type": kind, "content": content, "additional_kwargs": beside}
    )
    blocks = _dicts(content)
    refusal = next(filter(None, (each.get("refusal") for each in (beside, *blocks))), "")
    endings = {str(about.get(name)).lower() for name in _ENDINGS}
    endings.update(str(each.get("reason")) for each in _dicts([about.get("incomplete_details")]))
    is_error = field("status", str) == "error"
    faults = {
        "rejected": is_error and text.startswith(_REJECTED),
        "failed": is_error,
        "refused": refusal or endings & _REFUSED,
        "cut": endings & _CUT,
    }
    return Message(
        *(kind, field("id", str), field("name", str)),
        text=text.strip() or str(refusal),
        reasoning=reasoning,
        calls=_dicts(field("tool_calls", list) + field("invalid_tool_calls", list)),
        answers=field("tool_call_id", str),
        files=files,
        others=[str(each.get("type")) for each in blocks if each.get("type") not in _SHOWN_BLOCKS],
        fault=next((name for name, found in faults.items() if found), ""),
    )


def messages_in(plain: Any) -> list[Message]:
    """The messages of a value that is one, or a list of nothing else."""
    items = plain if isinstance(plain, list) else [plain]
    read = [read_message(Value.holding(item)) for item in items if is_message(item)]
    return list(filter(None, read)) if len(read) == len(items) else []


def message_card(message: Message, limit: int | None = SHORT, names_files: bool = True) -> CardRow:
    title, token = {
        "human": (tr("Human"), "purple"),
        "system": (tr("System"), "muted"),
        "tool": (tr("Tool"), "teal"),
    }.get(message.kind, (tr("AI"), "accent"))
    blocks = [*message.blocks, *(Block(call_text(call), mono=True) for call in message.calls)]
    blocks += [Block(str(file), token="muted") for file in message.files if names_files]
    whole = ""
    if limit and any(len(block.text) > limit for block in blocks):
        whole = "\n".join(block.text for block in blocks)
        blocks = [replace(block, text=opening(block.text, limit)) for block in blocks]
    if message.calls:
        title = tr("AI, tool call")
    elif message.fault == "failed":
        title, token = tr("Tool, failed"), "danger"
    elif message.fault == "rejected":
        title, token = tr("Tool, rejected"), "purple"
    title = f"{title} · {message.name}" if message.name else title
    return CardRow(title, token, blocks, *message.note, whole=whole)


def thought_row(reasoning: str, seconds: float | None, is_live: bool = False) -> Fold:
    title = tr("Thinking…") if is_live else tr("Thought")
    if seconds is not None and not is_live:
        title = tr(
            "Thought for {n} s", n=round(seconds) if seconds >= 1 else max(round(seconds, 1), 0.1)
        )
    return Fold(title, [Block(reasoning, token="muted", markdown=True)])


def call_text(call: Mapping[str, Any]) -> str:
    given = call.get("args")
    if not isinstance(given, dict):
        return f"{call.get('name')}({given or ''})"
    pairs = (f"{key}={to_json(value)}" for key, value in given.items())
    return f"{call.get('name')}({', '.join(pairs)})"


def text_card(title: str, token: str, value: Any) -> CardRow:
    value = StandIns().hide(value)
    text = value if isinstance(value, str) else to_json(value, 2)
    return CardRow(title, token, [Block(opening(text, LONG), mono=not isinstance(value, str))])


def one_line(item: Value) -> str:
    if message := read_message(item):
        card = message_card(message, 160)
        return f"{card.title}: " + "\n".join(block.text for block in card.blocks)
    return clipped(to_json(item.preview(8, 2)), 300)


def _dicts(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
