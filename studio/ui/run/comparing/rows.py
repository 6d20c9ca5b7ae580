"""The differences between two runs, as rows of a feed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from studio.core.diffs import stretches
from studio.debugger.comparing.paths import Change, Paths, Visit
from studio.debugger.comparing.texts import (
    field_texts,
    holds_message,
    is_alike,
    parts_of,
    whole_texts,
    without_ids,
)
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
        mine, theirs = (
            dict((Value.holding(without_ids(one.plain())) if holds_message(one) else one).items())
            for one in (left, right)
        )
        keys = [key for key in {**mine, **theirs} if not is_alike(mine.get(key), theirs.get(key))]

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
        for _, a, b in stretches(old, new):
            places += zip_longest(mine[a], theirs[b])
        while places and is_alike(*map(_item, (left, right), places[0])):
            same, places = same + 1, places[1:]
    else:
        places += zip_longest(mine, theirs)
    if same:
        yield Caption(tr("The first {n} are the same", n=f"{same:,}"))

    def items(shown: range) -> Iterator[Row]:
        for a, b in places[shown.start : shown.stop]:
            yield _item_pair(_item(left, a), _item(right, b), (a, b))

    yield from pager.rows(path, len(places), items)


def _likeness(item: Value) -> object:
    """The same message has another id in another run."""
    return parts_of(item.plain())[0] if read_message(item) else item


def _item(items: Value, index: int | None) -> Value | None:
    return None if index is None else items.items(index, index + 1)[0][1]


def _item_pair(left: Value | None, right: Value | None, places: tuple[int | None, ...]) -> Row:
    """A card shows only some of an item, so what differs in the rest is added to it."""
    old, new = map(_card, (left, right), places)
    if left and right and old and new and not is_alike(left, right):
        was, now, texts = left.plain(), right.plain(), (old.text, new.text)
        if holds_message(left) and holds_message(right):
            more = field_texts(parts_of(was)[0], parts_of(now)[0], minor=True)
            if any(more):
                texts = f"{old.text}\n{more[0]}", f"{new.text}\n{more[1]}"
        is_brief = not read_message(left) and len(repr([was, now])) <= LONG
        if is_brief or texts[0] == texts[1]:
            texts = whole_texts(was, now)
        if texts[0] != texts[1]:
            old, new = replace(old, whole=texts[0]), replace(new, whole=texts[1])
    return marked_pair(old, new, short=True)


def _card(item: Value | None, index: int | None) -> CardRow | None:
    if item is None:
        return None
    if message := read_message(item):
        return message_card(message)
    return CardRow(f"[{index}]", "muted", [Block(one_line(item), True)])
