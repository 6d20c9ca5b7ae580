"""Text as Windows saves it. The node library has a copy for the code that it writes."""

from __future__ import annotations

import io
import re
import tokenize


def encoding_of(data: bytes) -> str | None:
    """None means that it is no text."""
    import chardet  # It is slow to import, and most starts read no such file.

    # English lines would outvote the few that tell one encoding from another.
    telling = re.sub(rb"(?m)^[\t\n\r -~]*\n", b"", data)
    return chardet.detect(
        telling,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(telling) + 1,
        prefer_superset=True,
    )["encoding"]


def declared_encoding(source: bytes) -> str:
    """The encoding in which Python reads a file of code. It is never guessed."""
    return tokenize.detect_encoding(io.BytesIO(source).readline)[0]
