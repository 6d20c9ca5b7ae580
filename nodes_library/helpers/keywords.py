"""Ranking by shared words."""

import re
import sqlite3
from collections.abc import Sequence


class KeywordIndex:
    """BM25 over texts, through SQLite's own full-text search."""

    UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    COMMON = re.compile(
        r"a|an|and|are|at|be|can|do|does|for|how|i|in|is|it|me|my|not|of|on|or|s|t|that|the|this"
        r"|to|was|what|when|where|which|who|why|will|with|you|your"
    )

    def __init__(self, texts: Sequence[str]) -> None:
        self.database = sqlite3.connect(":memory:", check_same_thread=False)
        self.database.execute("CREATE VIRTUAL TABLE texts USING fts5(words, tokenize=porter)")
        rows = ((place, " ".join(self.words(text))) for place, text in enumerate(texts))
        self.database.executemany("INSERT INTO texts(rowid, words) VALUES (?, ?)", rows)

    def __del__(self) -> None:
        self.database.close()

    def words(self, text: str, singles: bool = True) -> list[str]:
        """Chinese and Japanese have no spaces, so their words are taken to be pairs of letters."""
        found = re.findall(rf"[^\W_{self.UNSPACED}]+", text.casefold())
        for run in re.findall(rf"[{self.UNSPACED}]+", text):
            found += [run[place : place + 2] for place in range(len(run) - 1)]
            found += run if singles or len(run) == 1 else ""
        return found

    def search(self, query: str, limit: int) -> list[tuple[int, float]]:
        """The places of the best texts, with their scores."""
        words = [
            word for word in self.words(query, singles=False) if not self.COMMON.fullmatch(word)
        ]
        match = " OR ".join(f'"{word}"' for word in dict.fromkeys(words)) or '""'
        best = "SELECT rowid, -rank FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT ?"
        return self.database.execute(best, (match, limit)).fetchall()
