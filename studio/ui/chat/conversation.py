"""Messages as a conversation, in which a tool's result stands in the row of its call."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from studio.debugger.threads.values import Value
from studio.protocol.packing import to_json
from studio.ui.kit.feed.chat_rows import Bubble, Fold, Prose
from studio.ui.kit.feed.paging import PAGE
from studio.ui.kit.feed.rows import Block, Row
from studio.ui.kit.i18n import tr, translated
from studio.ui.run.view import RunView
from studio.ui.run.words import time_text
from studio.ui.values.messages import Message, call_text
from studio.ui.values.outline import Outline, Path
from studio.ui.values.shapes import clipped

_TITLE = 200


class Conversation:
    def __init__(self, view: RunView, outline: Outline) -> None:
        self._view, self._outline = view, outline
        self._call_row = lru_cache(512)(_call_row)

    def rows(self, messages: Value) -> Iterator[Row]:
        make = partial(self._rows, messages)
        return self._outline.pager.rows(("",), messages.length, make, from_end=True)

    def _rows(self, messages: Value, shown: range) -> Iterator[Row]:
        items = dict(messages.items(shown.start, shown.stop + PAGE))
        read = {index: self._outline.message(item) for index, item in items.items()}
        paired: set[int] = set()
        for index in shown:
            at = ("", index)
            if (message := read[index]) is None:
                yield from self._outline.rows(at, items[index])
            elif message.kind == "human":
                if message.blocks:
                    yield Bubble(tr("Human"), "text", _as_typed(message), id=at)
                yield from self._outline.chips(at, message, on_right=True)
            elif message.kind == "ai":
                results = _results(read, index + 1)
                yield from self._reply(at, message)
                is_last = index + len(results) + 1 == messages.length
                for number, call in enumerate(message.calls):
                    found = (n for n in results if results[n].answers == call.get("id"))
                    place = next((n for n in found if n not in paired), -1)
                    paired.add(place)
                    yield from self._call((*at, number), message, results.get(place), is_last)
            elif index not in paired:
                yield from self._aside(at, message)

    def _reply(self, at: Path, message: Message) -> Iterator[Row]:
        yield from self._outline.thought(at, message)
        note, edge = message.note
        if not (message.blocks or message.calls or message.files or note):
            note, edge = tr("empty reply"), "warning"
        if message.blocks or note:
            yield Prose(message.name, "text", message.blocks, note, edge, id=at)
        yield from self._outline.chips(at, message)

    def _call(
        self, at: Path, reply: Message, result: Message | None, is_last: bool
    ) -> Iterator[Row]:
        view, number = self._view, int(at[-1])
        row, call = self._call_row(reply, number, result), reply.calls[number]
        timings = view.timings
        ended = timings.tool(reply.id, str(call.get("id") or "")) if timings else None
        is_now = is_last and not view.in_past
        if ended and (result or is_now) and not row.note:
            row = replace(row, note=tr("replayed") if ended.replayed else time_text(ended.seconds))
            if timings and (ran := timings.made(ended)):
                given = view.session.thread.value(ran.input).plain()
                row = _as_it_ran(row, call, {"name": ran.name, "args": given})
        if result is None and row.token != "danger":
            if ended and is_now:  # The step that will hold its result is not over, or has failed.
                row = _with_outcome(row, translated(ended.error), "failed" if ended.error else "")
            elif is_now and view.busy:
                row = replace(row, glyph="circle-notch", token="accent", note=tr("running"))
            elif is_now and view.moment and view.moment.questions:
                row = replace(row, glyph="user-circle", token="purple", note=tr("waiting"))
            else:
                row = replace(row, note=tr("not run yet") if is_last else tr("no result"))
        yield self._outline.fold(at, row)
        if result:
            yield from self._outline.chips(at, result)

    def _aside(self, at: Path, message: Message) -> Iterator[Row]:
        """Instructions, or a result whose call is not in sight."""
        row = Fold(tr("System"), message.blocks, result=_first_words(message.text))
        if message.kind == "tool":
            row = _with_outcome(Fold(message.name or tr("Tool")), message.text, message.fault)
        yield self._outline.fold(at, row)
        yield from self._outline.chips(at, message)


@lru_cache(512)
def _as_typed(message: Message) -> list[Block]:
    """Markdown would hide the stars and backslashes that the model is sent."""
    return [replace(block, markdown=False) for block in message.blocks]


def _results(read: Mapping[int, Message | None], start: int) -> dict[int, Message]:
    """The messages of tools from a position on, up to the next message of another kind."""
    found: dict[int, Message] = {}
    while (message := read.get(start + len(found))) and message.kind == "tool":
        found[start + len(found)] = message
    return found


def _call_row(reply: Message, number: int, result: Message | None) -> Fold:
    call = reply.calls[number]
    given: Any = call.get("args")
    title = _title(call)
    row = Fold(title, _arguments(given), "circle-dashed", hint=title)
    if result:
        return _with_outcome(row, result.text, result.fault)
    if not isinstance(given, dict):
        return _with_outcome(row, tr("Its arguments could not be read."), "failed")
    return row


def _title(call: Mapping[str, Any]) -> str:
    """A deep agent reaches all its sub-agents through one tool, whose name tells nothing."""
    match call:
        case {"name": "task", "args": {"subagent_type": str(name), "description": str(about)}}:
            return _first_words(f"{name}: {about}")
    return _first_words(call_text(call))


def _arguments(given: Any) -> list[Block]:
    text = to_json(given, 2) if isinstance(given, dict) else str(given)
    return [Block(text, True, "muted")] if given else []


def _as_it_ran(row: Fold, asked: Mapping[str, Any], ran: Mapping[str, Any]) -> Fold:
    """The model's message keeps the call that it asked for, even if another one was made."""
    if all(asked.get(part) == ran[part] for part in ran):
        return row
    title = _title(ran)
    was = tr("The model asked for {call}", call=_first_words(call_text(asked)))
    outcome = row.blocks[bool(asked.get("args")) :]
    blocks = [*_arguments(ran["args"]), Block(was, token="warning"), *outcome]
    note = tr("changed, {time}", time=row.note)
    return replace(row, title=title, hint=f"{title}\n{was}", blocks=blocks, note=note)


def _with_outcome(row: Fold, text: str, fault: str) -> Fold:
    failed = fault not in ("", "rejected")
    said = [Block(text, True, "danger" if failed else "text")] if text else []
    glyph, token = ("x", "danger") if failed else ("check", "success")
    if fault == "rejected":  # A person decided so, and nothing went wrong.
        row, glyph, token = replace(row, note=tr("rejected")), "user-circle", "purple"
    blocks = [*row.blocks, *said]
    return replace(row, blocks=blocks, glyph=glyph, token=token, result=_first_words(text))


def _first_words(text: str) -> str:
    return clipped(" ".join(text[: 2 * _TITLE].split()), _TITLE)
