"""What the runner says of a pause, a misfit or a replay, in the user's language.

The runner knows only English, so its sentences are recognised by their wording.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from studio.ui import i18n

_PHRASES = ("who", "call", "other", "places")
"""The fields that hold wording too. All others hold the user's own names, which stay."""


def translated(sentence: str) -> str:
    for template in _templates(str):
        if found := _pattern(template).fullmatch(sentence):
            values = found.groupdict()
            phrases = {name: translated(values[name]) for name in _PHRASES if name in values}
            return i18n.tr(template).format(**values | phrases)
    return sentence


@cache
def _pattern(template: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(template)), re.DOTALL)


def _templates(tr: Callable[[str], str]) -> list[str]:
    """The calls are for the catalogue. The first that fits is taken."""
    return [
        tr("Breakpoint before {node}"),
        tr("Breakpoint after {node}"),
        tr("Reached {node}"),
        tr("Paused after {n} steps, in case this is a runaway loop"),
        tr("Paused at {n} tokens, with a budget of {budget}"),
        tr("Paused at {cost}, with a budget of {budget}"),
        tr("Paused: {model} has no known price, so the budget cannot count it"),
        tr("Paused: {model} reports no token counts, so the budget cannot count it"),
        tr("The condition {condition} failed: {error}"),
        tr("{condition} is true"),
        tr("{key} changed"),
        tr("“{node}” was to run next, but there is no such node now."),
        tr("The state key “{key}” has a value here, but the graph has no such key now."),
        tr("The join {join} had heard from {nodes}, but there is no such join now."),
        tr("A node that finished in this step wrote to something that no longer exists."),
        tr("{who} tried to connect to {host}. A replay makes only recorded calls."),
        tr("{who} made {call}, which the recording does not have."),
        tr("{who} made {call}, where the recording has {other}."),
        tr("{who} made {call} that differs in {places}."),
        tr("{node} raised {error}"),
        tr("A thread that a node started"),
        tr("a call to the model {model}"),
        tr("a call to the tool {tool}"),
        tr("a request ({name})"),
        tr("message {n} ({role}), {places}"),
        tr("message {n} ({role})"),
    ]
