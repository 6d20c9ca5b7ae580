"""Text cut into passages."""

import re
from collections.abc import Iterator

from langchain_text_splitters import RecursiveCharacterTextSplitter


class Splitter:
    """Keeps paragraphs whole where they fit, and repeats a table's header in each of its parts."""

    # The dot after the number of a list's item ends no sentence.
    SENTENCE = r"[。！？]+[”’」』）]*|(?<!^\d)(?<!\n\d)(?<!\n\d\d)[.!?][\"”’)]*\s+"
    ITEM = r"\n(?= *(?:[-*+]|\d+\.) )"
    BREAKS = (f"{SENTENCE}|{ITEM}", r"\n", r"[；;，、]|[,:]\s", r"\s", "")
    TABLE = re.compile(r"(?m)^((?=.*\|).*\n(?=.*\|)[ \t|:]*-[-| \t:]*\n)((?:(?=.*\|).*\n?)+)")
    RECORD = re.compile(r'(?:(?<![^,;\t\n])"(?:[^"]|"")*+"|[^\n])+')  # Quotes may hold a new line.

    def __init__(self, size: int, overlap: int) -> None:
        self.size, self.overlap = size, overlap

    def split_text(self, text: str) -> list[str]:
        """Paragraphs joined up to the size. A heading starts a new passage."""
        passages: list[str] = []
        for paragraph in filter(None, map(str.strip, re.split(r"\n\s*\n", text))):
            first, *rest = [paragraph] if len(paragraph) <= self.size else self.pieces(paragraph)
            last = passages[-1] if passages else ""
            heading = last.startswith("#") and "\n" not in last
            if heading or (last and first[0] != "#" and len(last) + len(first) < self.size):
                first = f"{passages.pop()}\n\n{first}"
            passages += [first, *rest]
        return passages

    def split_csv(self, text: str) -> list[str]:
        records = list(filter(str.strip, self.RECORD.findall(text)))
        if len(records) < 2:
            return self.cut(text, self.size)
        return self.table(f"{records[0]}\n", records[1:])

    def pieces(self, paragraph: str) -> Iterator[str]:
        start = 0
        for table in self.TABLE.finditer(paragraph):
            before = self.cut(paragraph[start : table.start()], self.size)
            first, *rest = self.table(table[1], table[2].rstrip("\n").split("\n"))
            caption = f"{before.pop()}\n" if before and len(before[-1]) <= self.size // 5 else ""
            yield from [*before, caption + first, *rest]
            start = table.end()
        yield from self.cut(paragraph[start:], self.size)

    def table(self, header: str, rows: list[str]) -> list[str]:
        room = max(self.size - len(header), self.size // 2)
        parts: list[str] = []
        for row in rows:
            if len(row) > room:
                parts += self.cut(row, room)
            elif parts and len(parts[-1]) + len(row) < room:
                parts[-1] += f"\n{row}"
            else:
                parts.append(row)
        return [header + part for part in parts]

    def cut(self, text: str, size: int) -> list[str]:
        splitter = RecursiveCharacterTextSplitter(
            list(self.BREAKS),
            keep_separator="end",
            is_separator_regex=True,
            chunk_size=size,
            chunk_overlap=self.overlap * size // self.size,
        )
        return splitter.split_text(text)
