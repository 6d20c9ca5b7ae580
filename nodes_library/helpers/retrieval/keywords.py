"""Ranking by shared words."""

import re
import sqlite3
import unicodedata


class KeywordIndex:
    """BM25 over texts, through SQLite's own full-text search."""

    UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    COMMON = re.compile(
        r"a|an|and|are|at|be|can|do|does|for|how|i|in|is|it|me|my|not|of|on|or|s|t|that|the|this"
        r"|to|was|what|when|where|which|who|why|will|with|you|your"
    )

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.execute("CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(w, tokenize=porter)")

    def add(self, place: int, text: str) -> None:
        row = place, " ".join(self.words(text))
        self.database.execute("INSERT INTO texts(rowid, w) VALUES (?, ?)", row)

    def words(self, text: str, singles: bool = True) -> list[str]:
        """Chinese and Japanese have no spaces, so their words are taken to be pairs of letters."""
        # Full-width letters become plain ones. So would ™, which is no part of its word.
        text = unicodedata.normalize("NFKC", text.replace("™", " "))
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
