"""A folder of documents, read as passages."""

import os
import re
import textwrap
from pathlib import Path
from typing import Any

from ..decoding import encoding_of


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
            if prefix and not os.access(folder, os.R_OK | os.X_OK):
                found[prefix] = ""  # reading it fails, and so it is named
                continue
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
        if re.search(r"[\ud800-\udfff]", name):
            raise ValueError("its name is not in this system's encoding")
        if file.suffix.lower() != ".pdf":
            if not (encoding := encoding_of(file.read_bytes())):
                raise ValueError("it is not text")
            text = file.read_text(encoding)
            return [{"source": name, "text": passage} for passage in self.split(text)]
        try:
            import pypdf
        except ImportError:
            raise ValueError("a PDF needs the package pypdf") from None
        try:
            pages = [page.extract_text() for page in pypdf.PdfReader(file).pages]
        except Exception as error:  # a damaged file can make pypdf raise anything
            raise ValueError(f"it cannot be read as a PDF ({error})") from error
        return [
            {"source": name, "page": number, "text": passage}
            for number, page in enumerate(pages, 1)
            for passage in self.split(page.encode(errors="replace").decode())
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
