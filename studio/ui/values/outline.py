"""Stored values as rows, unfolded as far as the user has asked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtWidgets import QWidget

from studio.debugger.threads.values import LARGE, Excerpt, Value
from studio.protocol.packing import to_json
from studio.ui.kit.feed.chat_rows import Fold
from studio.ui.kit.feed.paging import PAGE, Pager
from studio.ui.kit.feed.rows import Block, KeyRow, Row, RowAction
from studio.ui.kit.i18n import tr
from studio.ui.values.files import file_chip
from studio.ui.values.messages import SHORT, Message, message_card, read_message, thought_row
from studio.ui.values.shapes import brief, count_text, holds_messages, opening

Path = tuple[str | int, ...]
"""A state key, then indexes and field names."""

_INLINE = 22
"""The longest text that stands on its key's line."""
_UNFOLDED_ITEMS, _UNFOLDED_TEXT = 10, 5000
"""The most that is unfolded before the user asks."""


class Outline:
    def __init__(
        self,
        owner: QWidget,
        refresh: Callable[[], None],
        actions: Callable[[Path, Value | None, bool], Sequence[RowAction]] = lambda *_: (),
        text_limit: int = SHORT,
        thought: Callable[[str], float | None] = lambda _: None,
    ) -> None:
        """`actions` is given a part's path, its value, and whether it is a message.

        `thought` gives the seconds that the reply with an id was thought about.
        """
        self._refresh, self._actions, self._text_limit = refresh, actions, text_limit
        self._opened: dict[Path, bool] = {}
        self.pager = Pager(owner, refresh)
        self.message = lru_cache(512)(read_message)
        self._card = lru_cache(512)(partial(message_card, names_files=False))
        self._chip = lru_cache(128)(lambda file, on_right: file_chip(file, owner, on_right))
        self._thought = lru_cache(512)(
            lambda message, seconds: thought_row(message.reasoning, seconds)
        )
        self._seconds = thought
        self.holds_messages = lru_cache(64)(holds_messages)

    def rows(
        self,
        path: Path,
        value: Value | None,
        old: Value | None = None,
        changed: bool = False,
        unfolded: bool = False,
    ) -> list[Row]:
        """If `unfolded`, the value and the objects in it start open, and a text is shown whole."""
        name = f"[{path[-1]}]" if isinstance(path[-1], int) else str(path[-1])
        if len(path) == 1:  # These are LangGraph's names for a state that has no keys.
            name = {"__end__": tr("result"), "__root__": tr("state")}.get(name, name)
        head = KeyRow(name, changed=changed, depth=len(path) - 1, id=path)
        head.key = "" if head.depth else name
        head.actions = self._actions(path, value, False)
        if value is None or value.kind not in (list, dict) or not value.length:
            self._fill_single(head, path, value, old, unfolded)
            return [head]
        chat = len(path) == 1 and self.holds_messages(value)
        head.opened = self._opened.get(path, chat or unfolded or (changed and len(path) == 1))
        head.click = partial(self._toggle, path, head.opened)
        head.value = count_text(value) if head.opened else brief(value)
        if changed and old is not None and not (head.opened and old.length == value.length):
            head.old = f"{old.length:,}" if head.opened and old.kind is value.kind else brief(old)
        if not head.opened:
            return [head]
        before = old if old is not None and old.kind is value.kind else None
        is_small = len(path) < 3 and value.length <= _UNFOLDED_ITEMS
        inside = self.messages if chat else partial(self._items, unfolded=unfolded and is_small)
        return [head, *inside(path, value, before, changed)]

    def messages(
        self, path: Path, value: Value, old: Value | None = None, changed: bool = False
    ) -> Iterator[Row]:
        cards = partial(self._cards, path, value, old, changed)
        return self.pager.rows(path, value.length, cards, from_end=True)

    def message_rows(
        self, path: Path, message: Message, note: str = "", actions: Sequence[RowAction] = ()
    ) -> Iterator[Row]:
        """A message's card, between its reasoning and its files."""
        opened = self._opened.get(path, False)
        card = self._card(message, None if opened else self._text_limit)
        card = replace(card, id=path, actions=actions)
        if note and not card.note:
            card.note, card.edge = note, "success"
        if opened or card.whole:
            card.opened, card.click = opened, partial(self._toggle, path, opened)
        yield from self.thought(path, message)
        yield card
        yield from self.chips(path, message)

    def thought(self, path: Path, message: Message) -> Iterator[Row]:
        if message.reasoning:
            yield self.fold((*path, "thought"), self._thought(message, self._seconds(message.id)))

    def chips(self, path: Path, message: Message, on_right: bool = False) -> Iterator[Row]:
        for number, file in enumerate(message.files):
            yield replace(self._chip(file, on_right), id=(*path, "file", number))

    def fold(self, path: Path, row: Fold) -> Fold:
        """The row as the user has left it, open or not."""
        if not row.blocks:
            return replace(row, id=path)
        opened = self._opened.get(path, False)
        return replace(row, id=path, opened=opened, click=partial(self._toggle, path, opened))

    def forget(self) -> None:
        """What was opened belongs to another thread."""
        self._opened = {path: is_open for path, is_open in self._opened.items() if len(path) == 1}
        self.pager.clear()

    def _cards(
        self, path: Path, value: Value, old: Value | None, changed: bool, shown: range
    ) -> Iterator[Row]:
        earlier = set(_near(old, shown).values()) if changed else set()
        earlier_ids = {each.id for each in map(self.message, earlier) if each and each.id}
        for index, item in value.items(shown.start, shown.stop):
            at = (*path, index)
            if message := self.message(item):
                note = ""
                if changed and item not in earlier:
                    note = tr("changed") if message.id in earlier_ids else tr("new")
                yield from self.message_rows(at, message, note, self._actions(at, item, True))
            else:
                yield from self.rows(at, item)

    def _items(
        self, path: Path, value: Value, old: Value | None, changed: bool, unfolded: bool
    ) -> Iterator[Row]:
        def parts(shown: range) -> Iterator[Row]:
            before = _near(old, shown) if changed else {}
            for key, item in value.items(shown.start, shown.stop):
                was = before.get(key)
                differs = changed and old is not None and was != item
                yield from self.rows((*path, key), item, was, differs, unfolded)

        # What was added to a long list is at its end.
        grew = changed and old is not None and value.kind is list and value.length > old.length
        return self.pager.rows(path, value.length, parts, from_end=grew)

    def _fill_single(
        self, row: KeyRow, path: Path, value: Value | None, old: Value | None, unfolded: bool
    ) -> None:
        replaced = row.changed and old is not None
        sides = [(old, "danger"), (value, "success")] if replaced else [(value, "text")]
        is_prose = unfolded and len(path) == 1 and value is not None and value.kind is str
        if not is_prose and all(len(brief(side)) <= _INLINE for side, _ in sides):
            row.value, row.old = brief(value), brief(old) if len(sides) > 1 else None
            return
        texts = [_text(side) for side, _ in sides]
        opened = self._opened.get(path, is_prose and SHORT // 2 < len(texts[-1]) <= _UNFOLDED_TEXT)
        limit = LARGE if opened else SHORT // 2
        row.blocks = [
            Block(opening(text, limit), side is None or side.kind not in (str, Excerpt), token)
            for text, (side, token) in zip(texts, sides, strict=True)
        ]
        if value is not None and value.kind is Excerpt and texts[-1].endswith(")"):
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
