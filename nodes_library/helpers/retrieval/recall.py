"""Finding memories."""

import sqlite3
from contextlib import closing

from .keywords import KeywordIndex


def most_relevant(known: list[str], text: str, limit: int) -> list[str]:
    """Those that share words with `text`, then the first of the others."""
    with closing(sqlite3.connect(":memory:")) as database:
        index = KeywordIndex(database)
        for place, memory in enumerate(known):
            index.add(place, memory)
        related = [known[place] for place, _ in index.search(text, limit)]
    return list(dict.fromkeys(related + known))[:limit]
