"""Text as Windows saves it."""

import chardet


def encoding_of(data: bytes) -> str | None:
    """None means that it is no text. With more candidates, short texts are often misread."""
    known = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp932", "cp1252"]
    return chardet.detect(data, include_encodings=known, max_bytes=len(data) + 1)["encoding"]
