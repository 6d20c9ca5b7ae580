"""Says where and how a replay differs from its recording."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, get_args

from studio.core.paths import NodePath, path_text
from studio.core.text import Text, listed, sentences
from studio.debugger.replay.recording import Recording
from studio.debugger.step_names import call_name
from studio.debugger.threads.thread import Thread
from studio.protocol.calls import Blocked, Diverged, Recorded, blocked_text
from studio.protocol.events import RunStarted

_SHOWN = 160


_ROLES = {"human": "user", "ai": "assistant"}


@dataclass(frozen=True)
class CallDifference:
    place: str
    """Where in the call the difference is, in words."""
    recorded: str
    now: str

    def excerpts(self) -> tuple[str, str]:
        """Both texts, cut to the part where they first differ."""
        same = next((n for n, (a, b) in enumerate(zip(self.recorded, self.now)) if a != b), None)  # noqa: B905
        start = max((min(len(self.recorded), len(self.now)) if same is None else same) - 60, 0)

        def cut(text: str) -> str:
            part = " ".join(text[start : start + _SHOWN].split("\n")).strip()
            return "…" * bool(start) + part + "…" * (len(text) > start + _SHOWN)

        return cut(self.recorded), cut(self.now)


@dataclass(frozen=True)
class Divergence:
    path: NodePath
    message: str
    changes: list[CallDifference]

    def lines(self) -> Iterator[str]:
        yield self.message
        for change in self.changes[:5]:
            recorded, now = change.excerpts()
            yield Text("  {place}", place=change.place)
            yield Text("    recorded: {text}", text=recorded)
            yield Text("    now:      {text}", text=now)


def lacking_tool(thread: Thread) -> str:
    """The tool at whose call the thread's latest run stopped, for want of a recorded result."""
    return found.name if (found := _diverged(thread)) and found.kind == "tool" else ""


def _diverged(thread: Thread) -> Diverged | None:
    found = None
    for event in reversed(thread.events):
        found = event if isinstance(event, Diverged) else found
        if isinstance(event, RunStarted):
            break
    return found


def divergence(thread: Thread, recording: Recording) -> Divergence | None:
    """Why the thread's latest run stopped, if it was for a difference."""
    if (found := _diverged(thread)) is None:
        return None
    told = _divergence(found, thread, recording)
    cause = missing_edits(thread, recording) if found.kind not in get_args(Blocked) else ""
    return replace(told, message=sentences(cause, told.message)) if cause else told


def missing_edits(thread: Thread, recording: Recording) -> str:
    """Names the tools that the replay stood in for, and that had changed what they were given."""
    made = {e.digest for e in thread.events if isinstance(e, Recorded) and e.kind == "tool"}
    edits: dict[str, list[str]] = {}
    for event in (call.event for call in recording.calls if call.event.digest in made):
        if edited := dict(recording.thread.value(event.outcome).items()).get("edited"):
            edits.setdefault(event.name, []).extend(edited.plain())
    if not edits:
        return ""
    # Of tools that ran at once, any may have made the edit.
    return Text(
        "The replay lacks an edit that was made in place to {places} while the tool {tools} ran, "
        "since it does not run tools. A change that a tool returns in a Command is replayed.",
        places=", ".join(sorted({place for each in edits.values() for place in each})),
        tools=", ".join(edits),
    )


def _divergence(found: Diverged, thread: Thread, recording: Recording) -> Divergence:
    who = Text("“{node}”", node=path_text(found.path))
    who = who if found.path else Text("A thread that a node started")
    changes: list[CallDifference] = []
    if said := blocked_text(who, found.kind, found.name):
        return Divergence(found.path, said, changes)
    request = thread.value(found.request).plain()
    call = _call_text(found.kind, found.name, request)
    if found.kind == "graph":
        return _graph_divergence(found, request, recording, who)
    if found.why:
        message = sentences(Text("{who} made {call}.", who=who, call=call), found.why)
    elif found.expected < 0:
        message = Text("{who} made {call}, which the recording does not have.", who=who, call=call)
        if found.kind == "tool":
            changes = [CallDifference("arguments", _text(None), _text(request["arguments"]))]
    else:
        event = recording.calls[found.expected].event
        old = recording.thread.value(event.request).plain()
        if event.kind != found.kind:
            was = _call_text(event.kind, event.name, old)
            message = Text(
                "{who} made {call}, where the recording has {was}.", who=who, call=call, was=was
            )
        else:
            changes = list(_changes(_flat(old), _flat(request), ""))
            places = listed(change.place for change in changes[:3])
            message = Text(
                "{who} made {call} that differs in {places}.", who=who, call=call, places=places
            )
    return Divergence(found.path, message, changes)


def _graph_divergence(found: Diverged, end: Any, recording: Recording, who: str) -> Divergence:
    """A graph that a tool ran has ended otherwise, although none of its calls differed."""
    message = Text(
        "{who} called the tool {tool}, whose graph ended with another result.",
        who=who,
        tool=found.name,
    )
    event = recording.calls[found.expected].event if found.expected >= 0 else None
    if event is None or event.kind != "graph":
        return Divergence(found.path, message, [])
    old = recording.thread.value(event.request).plain()
    return Divergence(found.path, message, list(_changes(old, end, "")))


def _flat(request: dict[str, Any]) -> dict[str, Any]:
    """A model's request, with the members of its body at the top."""
    body = request.get("body")
    if isinstance(body, dict) and "model" in body:
        return {"address": request["url"], **body}
    return request


def _call_text(kind: str, name: str, request: Any) -> str:
    if model := _flat(request).get("model"):
        return call_name("model", model)
    if kind == "graph":
        return Text("the end of the graph that {tool} runs", tool=name)
    if kind == "listing":
        return Text("a request for the tools of an MCP server")
    return call_name("tool" if kind == "tool" else "http", name)


def _changes(old: Any, new: Any, place: str) -> Iterator[CallDifference]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            if key == "messages" and all(isinstance(s.get(key), list) for s in (old, new)):
                yield from _message_changes(old[key], new[key])
            elif old.get(key, ...) != new.get(key, ...):
                yield from _changes(old.get(key), new.get(key), f"{place}.{key}".lstrip("."))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            if pair[0] != pair[1]:
                yield from _changes(*pair, f"{place}.{at}")
    else:
        yield CallDifference(place, _text(old), _text(new))


def _message_changes(old: list[Any], new: list[Any]) -> Iterator[CallDifference]:
    matcher = difflib.SequenceMatcher(None, list(map(_text, old)), list(map(_text, new)))
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        for offset in range(max(old_end - old_start, end - start) if tag != "equal" else 0):
            was = old[old_start + offset] if old_start + offset < old_end else None
            now = new[start + offset] if start + offset < end else None
            either = found if isinstance(found := now or was, dict) else {}
            role = str(either.get("role") or either.get("type") or "")
            place = Text("message {n} ({role})", n=start + offset + 1, role=_ROLES.get(role, role))
            said = [m.get("content") if isinstance(m, dict) else m for m in (was, now)]
            yield CallDifference(place, *map(_text, said if said[0] != said[1] else (was, now)))


def _text(value: Any) -> str:
    if value is None:
        return Text("(nothing)")
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
