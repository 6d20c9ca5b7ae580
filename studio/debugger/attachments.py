"""The files that a message holds, read no further than their names and sizes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from studio.core.secrets import map_text
from studio.debugger.threads.values import Excerpt, Value
from studio.protocol.attachments import describe_file, size_text, text_file

_MOST_BLOCKS = 200
_PICTURES = ("image", "image_url", "input_image")
_FILES = ("file", "document", "input_file", "audio", "input_audio", "video", "media", "text-plain")
_PLACES = ("base64", "data", "file_data", "url", "image_url", "source", "file", "input_audio")
"""The fields under which LangChain and the vendors keep a file, or the object that holds it."""


@dataclass(frozen=True, eq=False)
class Attachment:
    name: str
    kind: str
    """`image`, `file` or `text`."""
    size: int = 0
    data: Value | None = None
    """The file in base64, or a text file's block. A file that lies elsewhere has none."""

    @property
    def note(self) -> str:
        return size_text(self.size) if self.data else ""

    def __str__(self) -> str:
        return f"[{', '.join(filter(None, [self.name, self.note]))}]"


def split_files(content: Value) -> tuple[Any, list[Attachment]]:
    """A message's content as plain data of bounded size without its files, and the files."""
    if content.kind is not list:
        return content.preview(), []
    found = [(block, attachment_in(block)) for _, block in content.items(0, _MOST_BLOCKS)]
    rest = [block.preview() for block, file in found if not file]
    return rest + ["…"] * (content.length > _MOST_BLOCKS), [file for _, file in found if file]


def attachment_in(block: Value) -> Attachment | None:
    fields = _fields(block)
    kind = fields["type"].preview() if "type" in fields else ""
    if kind == "text" and (text := fields.get("text")):
        named = text_file(str(text.preview()))
        return named and Attachment(named[0], "text", text.size, text)
    if kind not in (*_PICTURES, *_FILES):
        return None
    data = block
    while places := [inner for name, inner in _fields(data).items() if name in _PLACES]:
        data = places[0]
    holders = (fields, *(_fields(fields.get(name)) for name in ("extras", "metadata", "file")))
    name = next((str(each["filename"].preview()) for each in holders if "filename" in each), "")
    plain = "image" if kind in _PICTURES else "file"
    if data.kind is Excerpt:
        mime = str(data.preview()).partition(",")[0].removeprefix("<")
        return Attachment(
            name or (mime if len(mime) < 60 else kind), plain, data.size * 3 // 4, data
        )
    address = data.preview() if data.kind is str and "://" in data.preview()[:12] else ""
    return Attachment(name or address[:300] or kind, plain)


class StandIns:
    """Puts a few words in the place of each file in plain data, and can put the files back."""

    def __init__(self) -> None:
        self._files: dict[str, str] = {}

    def hide(self, plain: Any) -> Any:
        return map_text(plain, self._stand_in)

    def restore(self, plain: Any) -> Any:
        return map_text(plain, lambda text: self._files.get(text, text)) if self._files else plain

    def _stand_in(self, text: str) -> str:
        named = text_file(text)
        words = f"<{named[0]}, {size_text(len(text))}>" if named else describe_file(text, len(text))
        while words and self._files.setdefault(words, text) != text:
            words += "'"
        return words or text


def _fields(value: Value | None) -> dict[Any, Value]:
    return dict(value.items(0, 24)) if value is not None and value.kind is dict else {}
