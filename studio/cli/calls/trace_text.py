"""A trace as lines for people, and as plain data."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import Any

from studio.cli.pauses.frames import frames_data
from studio.cli.text import brief, seconds, with_named_files
from studio.core.paths import path_text
from studio.debugger.attachments import StandIns
from studio.debugger.step_names import task_title
from studio.debugger.summaries import request_changes
from studio.debugger.threads.trace import Span, Totals, Trace
from studio.debugger.threads.values import Value, call_texts, is_message
from studio.protocol.calls import RequestChanged
from studio.protocol.packing import to_json
from studio.protocol.reasoning import split_reasoning

_BAR = 24
_CHANGED_LINES = 4
_REPEATED = 32
"""From how many messages on a stretch that an earlier call was sent is not written again."""


def waterfall(trace: Trace, shows_middleware: bool) -> Iterator[str]:
    numbers = {call: number for number, call in enumerate(trace.calls, 1)}

    def lines(span: Span, run: Span, depth: int) -> Iterator[str]:
        if span.changed:
            yield from (f"{'  ' * depth}{line}" for line in _change_lines(trace, span.changed))
        if span.changed or (span.is_idle and not shows_middleware):
            return
        name = f"{numbers[span]}. {span.kind} {span.name}" if span in numbers else span.name
        name = task_title(span.task) if span.task else name
        name = "  " * depth + (f"Run {name}" if span is run else name)
        scale = _BAR / (run.seconds or 1)
        left = min(int(span.start * scale), _BAR - 1)
        bar = " " * left + "█" * max(1, min(round(span.seconds * scale), _BAR - left))
        said = span.error.partition("\n")[0] or ("" if span.status == "done" else span.status)
        if failed := ", ".join(dict.fromkeys(each.tool for each in span.handled)):
            said = f"handled errors of {failed}"
        said = said or ("replayed" if span.ended and span.ended.replayed else "")
        said = f"pinned  {said.removeprefix('replayed')}" if span.is_pinned else said
        figures = _figures(span.seconds, span.totals())
        yield f"{name[:38]:38} {bar:{_BAR}} {figures}  {said}".rstrip()
        for child in span.children:
            yield from lines(child, run, depth + 1)

    yield f"{'':{39 + _BAR}} {'Time':>8} {'Tokens':>9} {'Cost':>10}"
    for run in trace.runs:
        yield from lines(run, run, 0)
    yield "\nBy node"
    for path, node in trace.by_node(trace.runs).items():
        name = f"  {path_text(path)} ×{node.count}"
        yield f"{name:{39 + _BAR}} {_figures(node.seconds, Totals.of(node.calls))}".rstrip()


def _change_lines(trace: Trace, event: RequestChanged) -> Iterator[str]:
    yield f"{event.middleware} {request_changes.summary(event)}"
    for change in event.changes:
        lines = request_changes.difference(trace.thread, change)
        yield from (f"  {sign} {text[:100]}" for sign, text in lines[:_CHANGED_LINES])
        if len(lines) > _CHANGED_LINES:
            yield f"  … {len(lines) - _CHANGED_LINES} more lines"


def _figures(duration: float, totals: Totals) -> str:
    return f"{seconds(duration):>8} {totals.tokens_text():>9} {totals.cost_text():>10}"


def trace_data(trace: Trace) -> dict[str, Any]:
    nodes = [
        {"node": path_text(path), "count": node.count, "seconds": node.seconds}
        | totals_data(Totals.of(node.calls))
        for path, node in trace.by_node(trace.runs).items()
    ]
    earlier = _earlier_calls(trace)
    runs = [span_data(trace, run, earlier) for run in trace.runs]
    totals = totals_data(Totals.of(trace.calls))
    return {"thread": trace.thread.id, "runs": runs, "nodes": nodes, **totals}


def _earlier_calls(trace: Trace) -> dict[Span, Span]:
    """For each model call, the one whose conversation it most likely carries on."""
    latest: dict[object, Span] = {}
    earlier = {}
    for call in trace.calls:
        if call.kind == "model":
            graph = task.namespace if (task := call.node.task) else ""
            if before := latest.get((graph, call.place)) or latest.get(call.place):
                earlier[call] = before
            latest[graph, call.place] = latest[call.place] = call
    return earlier


def _sent(trace: Trace, call: Span) -> Value:
    return trace.thread.value(call.started.input) if call.started else Value.holding(None)


def _number(trace: Trace, call: Span) -> int:
    return bisect_right(trace.calls, call.index, key=lambda each: each.index)


def _input_data(trace: Trace, call: Span, earlier: Span | None) -> Any:
    """The messages that an earlier call was sent too are named, and not written again."""
    sent = _sent(trace, call)
    if not earlier or sent.kind is not list or (before := _sent(trace, earlier)).kind is not list:
        return sent.plain()
    for start in (0, 1):  # The system prompt may be made anew for each call.
        if (stop := sent.shared_start(before, start)) >= start + _REPEATED:
            same = {
                "type": "earlier",
                "call": _number(trace, earlier),
                "start": start,
                "stop": stop,
            }
            first, rest = ([m.plain() for _, m in sent.items(*at)] for at in ((0, start), (stop,)))
            return [*first, same, *rest]
    return sent.plain()


def span_data(trace: Trace, span: Span, earlier: Mapping[Span, Span]) -> dict[str, Any]:
    data: dict[str, Any] = {
        "kind": span.kind,
        "name": span.name,
        "node": path_text(span.path) or None,
    }
    data |= {"status": span.status, "start": span.start, "seconds": span.seconds}
    data |= {"error": span.error or None, **totals_data(span.totals())}
    data["frames"] = frames_data(span.frames)
    if span.is_pinned:
        data["pinned"] = True
    if span.handled:
        data["handled"] = [
            {"tool": each.tool, "message": each.failure.message}
            | {"frames": frames_data(each.failure.frames)}
            for each in span.handled
        ]
    if span.task:
        data |= {"title": task_title(span.task), "folded": span.is_idle}
    if span.changed:
        value = trace.thread.value
        data["changes"] = {
            each.part: {"before": value(each.before).plain(), "after": value(each.after).plain()}
            for each in span.changed.changes
        }
    if started := span.started:
        ended = span.ended
        data["input"] = _input_data(trace, span, earlier.get(span))
        parts = {"settings": started.settings, "output": ended and ended.output}
        data |= {
            key: packed and trace.thread.value(packed).plain() for key, packed in parts.items()
        }
        data |= {"call": _number(trace, span), "replayed": bool(ended and ended.replayed)}
    return {**data, "children": [span_data(trace, child, earlier) for child in span.children]}


def totals_data(totals: Totals) -> dict[str, Any]:
    counted = totals.tokens is not None
    return {
        "tokens": totals.tokens,
        "input_tokens": totals.input if counted else None,
        "output_tokens": totals.output if counted else None,
        "reasoning_tokens": totals.reasoning if counted else None,
        "cost": totals.cost,
    }


def call_lines(call: dict[str, Any]) -> Iterator[str]:
    yield f"{call['kind']} {call['name']} in {call['node']}, {seconds(call['seconds'])}"
    for title, key in (("Sent", "input"), ("Settings", "settings"), ("Received", "output")):
        if call[key] is not None:
            yield f"\n{title}"
            yield from value_lines(call[key])
    if call["error"]:
        yield f"\nError: {call['error']}"
        for frame in reversed(call["frames"]):
            yield f"  {frame['place']}: {frame['text']}"
            yield from (f"    {name} = {text}" for name, text in frame["locals"].items())


def value_lines(value: Any) -> Iterator[str]:
    items = value if isinstance(value, list) and value and all(map(is_message, value)) else [value]
    for item in items:
        if is_message(item):
            calls = call_texts(item, lambda given: brief(given, 10**6))
            reasoning, said = split_reasoning(
                with_named_files(item, Value.holding(item["content"]))
            )
            if reasoning:
                yield "  reasoning: " + reasoning.replace("\n", "\n    ")
            text = f"{item['type']}: " + " ".join(filter(None, [said, *calls]))
        else:
            shown = StandIns().hide(item)
            text = shown if isinstance(shown, str) else to_json(shown, 2)
        yield "  " + text.rstrip().replace("\n", "\n    ")
