"""Writing a file so that a failure leaves the old one whole."""

from __future__ import annotations

import os
import shutil
import uuid
from pathlib import Path


def write_atomically(file: Path, data: bytes) -> None:
    file = file.resolve()  # a symbolic link stays a link
    draft = file.with_name(f".{file.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("xb") as stream:
            if file.exists():
                shutil.copymode(file, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def read_if_present(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None
