"""Writes a project over the text it was read from, so that only the edited lines differ."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.model.project_file.limits import MAX_BYTES
from studio.model.project_file.reader import parse_project
from studio.model.project_file.sections import Line, TomlSection, comments, split
from studio.model.project_file.tables import ProjectSnapshot, TomlTable, tables
from studio.model.project_file.values import fingerprint, key_text, patched_list, value_text

_BOM = "\ufeff"


@dataclass(frozen=True)
class Original:
    """A file as it was opened. Every save starts from it, so undoing all edits restores it."""

    text: str
    graphs: ProjectSnapshot


def project_text(graphs: ProjectSnapshot, original: Original | None = None) -> str:
    """The text of the project file. It touches no live project, so any thread may call it."""
    wanted = tables(graphs)
    if original is None:
        return "".join(map(_new_table, wanted))
    old = tables(original.graphs)
    if _meaning(old) == _meaning(wanted):
        return original.text
    clean = original.text.removeprefix(_BOM).replace("\r\n", "\n")
    text = _checked(_Rewrite(clean if clean.endswith("\n") else f"{clean}\n", old, wanted).text())
    if original.text.partition("\n")[0].endswith("\r"):
        text = text.replace("\n", "\r\n")
    return _BOM + text if original.text.startswith(_BOM) else text


def _checked(text: str) -> str:
    """Refuse text that cannot be read back, so that a file that opens is never replaced by it."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise StudioError(
            ErrorCode.DOCUMENT, "The project is too large to save. Move data to files beside it."
        )
    parse_project(text)
    return text


def _meaning(found: list[TomlTable]) -> list[object]:
    return [
        (table.path, list(table.values) if table.key_ids else None, fingerprint(table.values))
        for table in found
    ]


class _Rewrite:
    def __init__(self, text: str, old: list[TomlTable], wanted: list[TomlTable]) -> None:
        self._sections, self._end = split(text)
        self._wanted = {table.id: table for table in wanted}
        self._implied = {table.path for table in old} & {
            table.path[:length] for table in wanted for length in range(len(table.path))
        }
        """The tables that need no header of their own, as `[graphs.a.state]` implies one."""
        self._owners = list(_owners(self._sections, old))
        self._moved: dict[tuple[Hashable, Hashable], str] = defaultdict(str)
        """Comments of the sub-tables that are now written inline."""
        self._apart: set[tuple[Hashable, Hashable]] = set()
        """The keys that stay in sub-tables."""
        for section, (table, key) in zip(self._sections, self._owners, strict=True):
            if table and key is not None:
                if self._stays_apart(table, key):
                    self._apart.add((table.id, table.key_id(key)))
                else:
                    self._moved[table.id, table.key_id(key)] += comments(section.text)

    def text(self) -> str:
        pieces: list[str] = []
        last: dict[Hashable, int] = {}
        headed = set()
        for section, (table, key) in zip(self._sections, self._owners, strict=True):
            if table is None:
                pieces.append(_paragraph(comments(section.text)))
            elif table.id not in self._wanted:
                pieces.append(_banner(section.header.lead))
            else:
                last[table.id] = len(pieces)
                if key is None:
                    headed.add(table.id)
                    pieces.append(self._table(section, table, self._wanted[table.id]))
                else:
                    apart = (table.id, table.key_id(key)) in self._apart
                    pieces.append(section.text if apart else "")
        after = 0
        for table in self._wanted.values():
            after = last.get(table.id, after)
            if table.id not in headed:
                text = self._table(TomlSection(_header(table)), replace(table, values={}), table)
                implied = table.id in last or table.path in self._implied
                if not implied or text != _header(table).text:
                    pieces[after] += text
        return "".join(pieces) + self._end

    def _stays_apart(self, old: TomlTable, key: str) -> bool:
        new = self._wanted.get(old.id)
        if new is None or new.path != old.path:
            return False
        if old.key_ids:  # The order of its keys matters.
            return _meaning([old]) == _meaning([new])
        return fingerprint(old.values.get(key)) == fingerprint(new.values.get(key))

    def _table(self, section: TomlSection, old: TomlTable, new: TomlTable) -> str:
        if isinstance(old.id, int) and _meaning([old]) == _meaning([new]):
            return section.text  # The record is as it was.
        header = section.header
        if new.path != old.path:
            header = replace(header, value=_header(new).value)
        written: dict[Hashable, list[Line]] = defaultdict(list)
        names = {}
        for line in section.entries:
            name = line.path[0]
            written[old.key_id(name)].append(line)
            names[old.key_id(name)] = name
        keys = {new.key_id(key): key for key in new.values}
        text = header.text
        for key_id in _merged(list(written), list(keys), ordered=new.path[-1:] == ("state",)):
            lines, key = written.get(key_id, []), keys.get(key_id)
            if key is None:
                gone = names[key_id] in old.values
                text += "".join(_banner(x.lead) if gone else comments(x.text) for x in lines)
            elif (new.id, key_id) in self._apart:
                text += "".join(line.text for line in lines)
            else:
                text += self._moved.get((new.id, key_id), "")
                was = names.get(key_id, key)
                whole = (new.id, key_id) not in self._moved
                text += _entry(lines, was, old.values.get(was) if whole else None, key, new)
        return text


def _owners(
    sections: list[TomlSection], old: list[TomlTable]
) -> Iterator[tuple[TomlTable | None, str | None]]:
    """For each section its table, and for a sub-table also the key that it stands for."""
    by_path = defaultdict(list)
    for table in old:
        by_path[table.path].append(table)
    seen: Counter[tuple[str, ...]] = Counter()
    for section in sections:
        path = section.header.path
        seen[path] += 1
        owned = next(path[:n] for n in range(len(path), -1, -1) if path[:n] in by_path)
        table = by_path[owned][max(seen[owned] - 1, 0)]
        key = path[len(owned)] if owned != path else None
        yield (table, key) if key is None or key in table.values else (None, None)


def _merged(written: list[Hashable], wanted: list[Hashable], ordered: bool) -> list[Hashable]:
    """The file's keys in the file's order, with each new key after the one that it follows."""
    if ordered:
        written, wanted = wanted, written
    known = set(written)
    following: dict[Hashable, list[Hashable]] = defaultdict(list)
    previous = None
    for key in wanted:
        if key in known:
            previous = key
        else:
            following[previous].append(key)
    return [*following[None], *(key for old in written for key in (old, *following[old]))]


def _entry(lines: list[Line], old_key: str, old: Any, key: str, table: TomlTable) -> str:
    value = table.values[key]
    same = fingerprint(old) == fingerprint(value)
    if lines and same and key == old_key:
        return "".join(line.text for line in lines)
    start = f"{key_text(key)} = "
    if len(lines) != 1 or len(lines[0].path) > 1:
        return comments("".join(line.text for line in lines)) + f"{start}{value_text(value)}\n"
    line = lines[0] if key == old_key else replace(lines[0], key=start)
    if same:
        return line.text
    inner = comments(line.value)
    if inner and isinstance(old, list) and isinstance(value, list) and old and value:
        return replace(line, value=patched_list(line.value, old, value)).text
    return replace(line, lead=line.lead + inner, value=value_text(value)).text


def _header(table: TomlTable) -> Line:
    if not table.path:
        return Line("", "", "", "")
    name = ".".join(map(key_text, table.path))
    return Line("\n", "", f"[[{name}]]" if table.listed else f"[{name}]", "\n")


def _new_table(table: TomlTable) -> str:
    return _header(table).text + "".join(_entry([], key, None, key, table) for key in table.values)


def _banner(lead: str) -> str:
    """A comment right above a deleted part goes with it. One set off by a blank line stays."""
    return _paragraph(comments(lead.rpartition("\n\n")[0]))


def _paragraph(text: str) -> str:
    return f"\n{text}" if text else ""
