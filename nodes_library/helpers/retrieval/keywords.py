"""Ranking by shared words."""

import json
import math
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
        (total,) = self.database.execute("SELECT count(*) FROM texts_docsize").fetchone()
        weights = [(f'"{word}"', self.weight(f'"{word}"', total)) for word in dict.fromkeys(words)]
        best = """
            SELECT texts.rowid, sum(-rank * json_extract(word.value, '$[1]')) AS score
            FROM json_each(?) AS word CROSS JOIN texts
            WHERE texts MATCH json_extract(word.value, '$[0]')
            GROUP BY texts.rowid ORDER BY score DESC, texts.rowid LIMIT ?
        """
        return self.database.execute(best, (json.dumps(weights), limit)).fetchall()

    def weight(self, phrase: str, total: int) -> float:
        """What turns SQLite's score for a word into Lucene's.

        To SQLite a word that half the texts have is worth nothing, and among two texts any word is.
        """
        query = "SELECT count(*) FROM texts WHERE texts MATCH ?"
        (having,) = self.database.execute(query, [phrase]).fetchone()
        odds = (total - having + 0.5) / (having + 0.5)
        return math.log(1 + odds) / (math.log(odds) if odds > 1 else 1e-6)
