"""Stored values as rows, unfolded as far as the user has asked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtWidgets import QWidget

from studio.debugger.threads.values import Excerpt, Value
from studio.protocol.packing import to_json
from studio.ui.kit.feed.paging import PAGE, Pager
from studio.ui.kit.feed.rows import Block, CardRow, KeyRow, Row, RowAction
from studio.ui.kit.i18n import tr
from studio.ui.values.messages import LONG, SHORT, message_card
from studio.ui.values.shapes import as_message, brief, clipped, count_text, holds_messages

Path = tuple[str | int, ...]
"""A state key, then indexes and field names."""

_INLINE = 22
"""The longest text that stands on its key's line."""


class Outline:
    def __init__(
        self,
        owner: QWidget,
        refresh: Callable[[], None],
        actions: Callable[[Path, Value | None, bool], Sequence[RowAction]] = lambda *_: (),
        text_limit: int = SHORT,
    ) -> None:
        """`actions` is given a part's path, its value, and whether it is a message."""
        self._refresh, self._actions, self._text_limit = refresh, actions, text_limit
        self._opened: dict[Path, bool] = {}
        self.pager = Pager(owner, refresh)
        self._card = lru_cache(512)(_card)
        self.holds_messages = lru_cache(64)(holds_messages)

    def rows(
        self, path: Path, value: Value | None, old: Value | None = None, changed: bool = False
    ) -> list[Row]:
        name = f"[{path[-1]}]" if isinstance(path[-1], int) else str(path[-1])
        if len(path) == 1:  # These are LangGraph's names for a state that has no keys.
            name = {"__end__": tr("result"), "__root__": tr("state")}.get(name, name)
        head = KeyRow(name, changed=changed, depth=len(path) - 1, id=path)
        head.key = "" if head.depth else name
        head.actions = self._actions(path, value, False)
        if value is None or value.kind not in (list, dict) or not value.length:
            self._fill_single(head, path, value, old)
            return [head]
        chat = len(path) == 1 and self.holds_messages(value)
        head.opened = self._opened.get(path, chat or (changed and len(path) == 1))
        head.click = partial(self._toggle, path, head.opened)
        head.value = count_text(value) if head.opened else brief(value)
        if changed and old is not None and not (head.opened and old.length == value.length):
            head.old = f"{old.length:,}" if head.opened and old.kind is value.kind else brief(old)
        if not head.opened:
            return [head]
        before = old if old is not None and old.kind is value.kind else None
        inside = self.messages if chat else self._items
        return [head, *inside(path, value, before, changed)]

    def messages(
        self, path: Path, value: Value, old: Value | None = None, changed: bool = False
    ) -> Iterator[Row]:
        cards = partial(self._cards, path, value, old, changed)
        return self.pager.rows(path, value.length, cards, from_end=True)

    def _cards(
        self, path: Path, value: Value, old: Value | None, changed: bool, shown: range
    ) -> Iterator[Row]:
        earlier = set(_near(old, shown).values()) if changed else set()
        for index, item in value.items(shown.start, shown.stop):
            at = (*path, index)
            opened = self._opened.get(at, False)
            if (card := self._card(item, LONG if opened else self._text_limit)) is None:
                yield from self.rows(at, item)
                continue
            new = changed and item not in earlier
            cut = opened or any(len(block.text) > self._text_limit for block in card.blocks)
            yield replace(
                card,
                id=at,
                note=tr("new") if new else "",
                edge="success" if new else "",
                actions=self._actions(at, item, True),
                click=partial(self._toggle, at, opened) if cut else None,
            )

    def _items(self, path: Path, value: Value, old: Value | None, changed: bool) -> Iterator[Row]:
        def parts(shown: range) -> Iterator[Row]:
            before = _near(old, shown) if changed else {}
            for key, item in value.items(shown.start, shown.stop):
                was = before.get(key)
                differs = changed and old is not None and was != item
                yield from self.rows((*path, key), item, was, differs)

        # What was added to a long list is at its end.
        grew = changed and old is not None and value.kind is list and value.length > old.length
        return self.pager.rows(path, value.length, parts, from_end=grew)

    def _fill_single(self, row: KeyRow, path: Path, value: Value | None, old: Value | None) -> None:
        replaced = row.changed and old is not None
        sides = [(old, "danger"), (value, "success")] if replaced else [(value, "text")]
        if all(len(brief(side)) <= _INLINE for side, _ in sides):
            row.value, row.old = brief(value), brief(old) if len(sides) > 1 else None
            return
        opened = self._opened.get(path, False)
        limit = LONG if opened else SHORT // 2
        texts = [_text(side) for side, _ in sides]
        row.blocks = [
            Block(clipped(text, limit), side is None or side.kind not in (str, Excerpt), token)
            for text, (side, token) in zip(texts, sides, strict=True)
        ]
        if value is not None and value.kind is Excerpt:
            row.value = texts[-1].rpartition("… ")[2].strip("()")
        if opened or any(len(text) > limit for text in texts):
            row.opened, row.click = opened, partial(self._toggle, path, opened)

    def _toggle(self, path: Path, opened: bool) -> None:
        self._opened[path] = not opened
        self.pager.forget(path)
        self._refresh()


def path_title(path: Path) -> str:
    return str(path[0]) + "".join(f"[{to_json(part)}]" for part in path[1:])


def _near(old: Value | None, shown: range) -> dict[str | int, Value]:
    """The old items of a range and of the next page, since removals shift items forward."""
    return dict(old.items(shown.start, shown.stop + PAGE)) if old else {}


def _text(value: Value | None) -> str:
    return value.preview() if value and value.kind in (str, Excerpt) else brief(value)


def _card(value: Value, limit: int) -> CardRow | None:
    message = as_message(value)
    return message_card(message, limit) if message else None
