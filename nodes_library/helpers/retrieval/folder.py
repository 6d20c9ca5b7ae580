"""A folder of documents, read as passages."""

import os
import re
from pathlib import Path
from typing import Any

from ..decoding import encoding_of
from .splitting import Splitter
from .suffixes import READABLE


class Folder:
    """The text, Markdown, CSV and PDF files under a path."""

    VERSION = 2  # Files are read again when this changes, as it must if they are split otherwise.

    def __init__(self, path: Path, size: int, overlap: int | None = None) -> None:
        self.path, self.splitter = path, Splitter(size, size // 5 if overlap is None else overlap)
        self.settings = f"{size}" if overlap is None else f"{size} {overlap}"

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
                    elif entry.name.lower().endswith(READABLE) and entry.is_file():
                        about = entry.stat()
                        # A copy or an archive may keep a file's time, but cannot set its ctime.
                        mark = f"{about.st_mtime_ns} {about.st_ctime_ns} {about.st_size}"
                        found[prefix + entry.name] = f"{mark} {self.VERSION}"
        return found

    def passages(self, name: str) -> list[dict[str, Any]]:
        file = self.path / name
        if re.search(r"[\ud800-\udfff]", name):
            raise ValueError("its name is not in this system's encoding")
        if file.suffix.lower() != ".pdf":
            if not (encoding := encoding_of(file.read_bytes())):
                raise ValueError("it is not text")
            is_table = file.suffix.lower() in (".csv", ".tsv")
            split = self.splitter.split_csv if is_table else self.splitter.split_text
            return [{"source": name, "text": text} for text in split(file.read_text(encoding))]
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
            for passage in self.splitter.split_text(page.encode(errors="replace").decode())
        ]
