"""The differences between two runs, as rows of a feed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

from studio.core.diffs import stretches
from studio.debugger.comparing.paths import Change, Paths, Visit
from studio.debugger.comparing.texts import parts_of
from studio.debugger.threads.values import Value
from studio.ui.kit.feed.diff_rows import marked_pair
from studio.ui.kit.feed.paging import Pager
from studio.ui.kit.feed.rows import Block, Caption, CardRow, KeyRow, Pair, Row
from studio.ui.kit.i18n import tr
from studio.ui.run.words import time_text, usage_text
from studio.ui.values.messages import LONG, message_card, one_line, read_message
from studio.ui.values.outline import Outline, Path, path_title
from studio.ui.values.shapes import count_text, opening

_ALIGNED = 2000
"""Longer lists are set side by side in their order, so that only a page of them is read."""


def path_rows(paths: Paths, pager: Pager) -> Iterator[Row]:
    def lines(shown: range) -> Iterator[Row]:
        for number in shown:
            line = paths.lines[number]
            is_alone = not (line.left and line.right)
            sides = line.left, line.right
            yield Pair(*(_visit(v, line.depth, is_alone) if v else None for v in sides))
            yield from map(_change, paths.changes(number))

    if paths.shared:
        yield Caption(tr("The first {n} are the same", n=f"{paths.shared:,}"))
    elif not paths.lines:
        yield Caption(tr("NO NODE HAS RUN"))
    yield from pager.rows("path", len(paths.lines), lines)


def _visit(visit: Visit, depth: int, is_alone: bool) -> Row:
    words = {"failed": tr("failed"), "waiting": tr("waiting"), "stopped": tr("stopped")}
    span = visit.span
    notes = [words.get(span.status), tr("pinned") * span.is_pinned, tr("only here") * is_alone]
    spent = "" if visit.children and span.task else usage_text(visit.totals())
    figures = " · ".join(filter(None, [*notes, time_text(visit.seconds), spent]))
    return KeyRow(visit.title, writer=figures, changed=is_alone, depth=depth)


def _change(change: Change) -> Row:
    roles = {"human": tr("Human"), "system": tr("System"), "tool": tr("Tool"), "ai": tr("AI")}
    title = {
        "model": tr("Model"),
        "settings": tr("Setting {name}", name=change.name),
        "sent": " · ".join(filter(None, [tr("Sent"), roles.get(change.name)])),
        "received": tr("Received"),
        "wrote": tr("Wrote {key}", key=change.name),
        "error": tr("Error"),
    }[change.part]
    token = "danger" if change.part == "error" else "muted"
    texts = [change.old, change.new]
    if not all(texts):
        texts = [opening(text, LONG) for text in texts]
    left, right = (CardRow(title, token, [Block(text)]) if text else None for text in texts)
    return marked_pair(left, right, short=True)


def state_rows(
    path: Path, left: Value | None, right: Value | None, outline: Outline, pager: Pager
) -> Iterator[Row]:
    name = path_title(path)
    if left and right and left.kind is right.kind is str:
        old, new = (CardRow(name, "muted", [Block(one.plain())]) for one in (left, right))
        yield marked_pair(old, new, short=True)
    elif not (left and right) or left.kind not in (list, dict) or left.kind != right.kind:
        sides = (outline.rows((name,), one, changed=True) for one in (left, right))
        for a, b in zip_longest(*sides):
            click = (a.click if a else None) or (b.click if b else None)
            yield Pair(a, b, id=(a or b).id, click=click)
    elif left.kind is dict:
        mine, theirs = dict(left.items()), dict(right.items())
        keys = [key for key in {**mine, **theirs} if mine.get(key) != theirs.get(key)]

        def fields(shown: range) -> Iterator[Row]:
            for key in keys[shown.start : shown.stop]:
                yield from state_rows((*path, key), mine.get(key), theirs.get(key), outline, pager)

        yield from pager.rows(path, len(keys), fields)
    else:
        yield Pair(*(KeyRow(name, count_text(one), changed=True) for one in (left, right)))
        yield from _list_rows(path, left, right, pager)


def _list_rows(path: Path, left: Value, right: Value, pager: Pager) -> Iterator[Row]:
    same = left.shared_start(right)
    places: list[tuple[int | None, int | None]] = []
    mine, theirs = range(same, left.length), range(same, right.length)
    if mine and theirs and len(mine) + len(theirs) <= _ALIGNED:
        old, new = ([_likeness(item) for _, item in one.items(same)] for one in (left, right))
        for is_same, a, b in stretches(old, new):
            if is_same and not places:
                same += a.stop
            else:
                places += zip_longest(mine[a], theirs[b])
    else:
        places += zip_longest(mine, theirs)
    if same:
        yield Caption(tr("The first {n} are the same", n=f"{same:,}"))

    def items(shown: range) -> Iterator[Row]:
        for a, b in places[shown.start : shown.stop]:
            yield marked_pair(_item(left, a), _item(right, b), short=True)

    yield from pager.rows(path, len(places), items)


def _likeness(item: Value) -> object:
    """The same message has another id in another run."""
    return parts_of(item.plain())[0] if read_message(item) else item


def _item(items: Value, index: int | None) -> Row | None:
    if index is None:
        return None
    _, item = items.items(index, index + 1)[0]
    if message := read_message(item):
        return message_card(message)
    return CardRow(f"[{index}]", "muted", [Block(one_line(item), True)])
