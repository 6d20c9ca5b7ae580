"""A folder of documents, read as passages."""

import os
import re
import textwrap
from pathlib import Path
from typing import Any


class Folder:
    """The text, Markdown and PDF files under a path."""

    READABLE = (".txt", ".md", ".markdown", ".rst", ".pdf")

    def __init__(self, path: Path, size: int) -> None:
        self.path, self.size = path, size

    def files(self) -> dict[str, str]:
        """Each file's name, with a mark that changes when the file does."""
        if not self.path.is_dir():
            raise FileNotFoundError(f"There is no folder {self.path}. Make it, and add documents.")
        found, folders = {}, [(str(self.path), "")]
        for folder, prefix in folders:
            with os.scandir(folder) as entries:
                for entry in (each for each in entries if not each.name.startswith(".")):
                    if entry.is_dir(follow_symlinks=False):
                        folders.append((entry.path, f"{prefix}{entry.name}/"))
                    elif entry.name.lower().endswith(self.READABLE) and entry.is_file():
                        about = entry.stat()
                        # A copy or an archive may keep a file's time, but cannot set its ctime.
                        mark = f"{about.st_mtime_ns} {about.st_ctime_ns} {about.st_size}"
                        found[prefix + entry.name] = mark
        return found

    def passages(self, name: str) -> list[dict[str, Any]]:
        file = self.path / name
        if file.suffix.lower() != ".pdf":
            try:
                text = file.read_text(encoding="utf-8-sig")
            except UnicodeDecodeError:
                raise ValueError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
            return [{"source": name, "text": passage} for passage in self.split(text)]
        try:
            import pypdf
        except ImportError:
            raise ImportError(f"Reading {name} needs the package pypdf. Install it.") from None
        try:
            pages = [page.extract_text() for page in pypdf.PdfReader(file).pages]
        except pypdf.errors.PyPdfError as error:
            raise ValueError(f"{name} cannot be read as a PDF: {error}. Remove it.") from None
        return [
            {"source": name, "page": number, "text": passage}
            for number, page in enumerate(pages, 1)
            for passage in self.split(page)
        ]

    def split(self, text: str) -> list[str]:
        """Paragraphs joined up to the size. A heading starts a new passage."""
        passages: list[str] = []
        for paragraph in filter(None, map(str.strip, re.split(r"\n\s*\n", text))):
            fits = len(paragraph) <= self.size
            for piece in [paragraph] if fits else textwrap.wrap(paragraph, self.size):
                last = passages[-1] if passages else ""
                heading = last.startswith("#") and "\n" not in last
                if heading or (last and piece[0] != "#" and len(last) + len(piece) < self.size):
                    passages[-1] += f"\n\n{piece}"
                else:
                    passages.append(piece)
        return passages
