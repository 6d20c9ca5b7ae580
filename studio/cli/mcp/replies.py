"""Keeps a reply short enough for a model's context, and the rest at hand."""

from __future__ import annotations

import re
from itertools import pairwise

LIMIT = 1400
"""Pieces in one reply. A tokenizer makes up to 1.4 tokens of each, as of Chinese or Base64."""
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,4}|[A-Z]{1,2}|\s{2,8}|\n|\S")


class Reply:
    """The first page is the start and the end of a text, since a command ends with its result."""

    def __init__(self, text: str) -> None:
        starts = [0, *(token.start() for token in _TOKEN.finditer(text))]
        if len(starts) <= LIMIT:
            self.first, self.pages = text, []
            return
        head, tail = LIMIT // 3, len(starts) - LIMIT * 2 // 3
        cuts = [*(starts[at] for at in range(head, tail, LIMIT)), starts[tail]]
        self.pages = [text[start:end] for start, end in pairwise(cuts)]
        gap = f"[Left out: {len(self.pages)} page(s). Ask for less, or call `more`.]"
        self.first = f"{text[: cuts[0]]}\n{gap}\n{text[cuts[-1] :]}"
