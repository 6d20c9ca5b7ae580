"""Messages as data, so that the window can translate them and leave the user's words alone."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Self

_FIELD = re.compile(r"\{(\w+)\}")


class Text(str):
    """An English message that remembers the template and the values that it was made from.

    Give the template as a literal, so that it is catalogued. Only `{name}` with a value of that
    name is filled in; other braces are text. A value that is a `Text` is translated too, and any
    other is shown as it is. Joining with `+` or an f-string gives a plain string, which is never
    translated: use `sentences`, `listed`, or a template with a field for each part.
    """

    template: str
    values: dict[str, str]

    def __new__(cls, template: str, /, **values: object) -> Self:
        shown = {name: v if isinstance(v, str) else str(v) for name, v in values.items()}
        text = super().__new__(cls, fill(template, shown))
        text.template, text.values = template, shown
        return text

    def __reduce__(self) -> tuple[Callable[[str], Text], tuple[str]]:
        return functools.partial(Text, **self.values), (self.template,)


def fill(template: str, values: Mapping[str, str]) -> str:
    # A template may come from a shared run, and `str.format` would follow its attributes.
    return _FIELD.sub(lambda field: values.get(field[1], field[0]), template)


def fields_of(template: str) -> list[str]:
    return _FIELD.findall(template)


def map_values(text: str, change: Callable[[str], str]) -> str:
    """The same message, with `change` applied to every part that is not our own wording."""
    if not isinstance(text, Text):
        return change(text)
    return Text(text.template, **{name: map_values(v, change) for name, v in text.values.items()})


def sentences(*parts: str) -> str:
    """Whole sentences, one after another. Empty ones are left out."""
    return _joined(
        parts, lambda first, second: Text("{first} {second}", first=first, second=second)
    )


def lines(parts: Iterable[str]) -> str:
    return _joined(
        parts, lambda first, second: Text("{first}\n{second}", first=first, second=second)
    )


def listed(parts: Iterable[str]) -> str:
    """Phrases with commas between them. For the user's own names, `", ".join` is enough."""
    return _joined(
        parts, lambda first, second: Text("{first}, {second}", first=first, second=second)
    )


def _joined(parts: Iterable[str], pair: Callable[[str, str], Text]) -> str:
    """Joins by halves, so that a thousand parts nest ten deep."""
    kept = list(filter(None, parts))
    if len(kept) < 2:
        return kept[0] if kept else ""
    middle = len(kept) // 2
    return pair(_joined(kept[:middle], pair), _joined(kept[middle:], pair))
