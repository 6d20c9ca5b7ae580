"""The paths that the user's code opens, and the project's files that they may stand for."""

from __future__ import annotations

import ast
import glob
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from studio.model.analysis.trees import Definition, called, last_name, text_of

_OPENERS = re.compile(
    r"((io|codecs|gzip|bz2|tarfile|aiofiles|Image|pymupdf|pdfplumber)\.)?open"
    r"|((sqlite3|aiosqlite|duckdb)\.)?connect|(os\.)?(listdir|scandir|walk|stat)|(glob\.)?i?glob"
    r"|(path\.)?(exists|isfile|isdir|getsize|abspath|realpath)|(np|numpy|torch|joblib)\.load"
    r"|(pd|pandas|pl|polars)\.read_(?!sql)\w+|read_(csv|excel|json|parquet)"
    r"|(\w+\.)?(Path|ZipFile|loadtxt|load_workbook|\w+(Loader|Reader))"
    r"|(shutil\.)?copy(2|file|tree)|shutil\.copy|(?i:_?(conf|cfg|ini|parser|settings)\w*)\.read"
)
"""Functions are listed by the last two names of their dotted path."""
_CHANGERS = re.compile(
    r"os\.(remove|unlink|rename|replace|mkdir|makedirs|rmdir|access|chmod|utime)"
    r"|(path\.)?get[amc]time|path\.(relpath|samefile)|shutil\.(move|rmtree)"
    r"|(np|numpy)\.save\w*|\w*\.to_(csv|excel|parquet)"
)
"""These calls must find the same files as the openers do, but bring none into an export."""
_OF_TWO_PATHS = re.compile(r"rename|replace|move|copy(2|file|tree)?|relpath|samefile")
_KEYWORDS = re.compile(r"file(name)?|(file_?)?path|filepath_or_buffer|database|input_dir|src|dst")
_BLANK = re.compile(r"\{[^{}]*\}|%[sd]|\*")
_SAME_PATH = ("Path", "str", "abspath", "dirname")
_LIKE_A_PATH = re.compile(r"\w/|\.\w+$")
_LONGEST_PATH, _MOST_CHOICES = 240, 256


class Names:
    """What the names in all of a project's code may hold, whatever their scope."""

    def __init__(self) -> None:
        self._values: dict[str, list[ast.expr]] = defaultdict(list)
        self._known: dict[str, list[str]] = {}

    def learn(self, nodes: list[ast.AST]) -> None:
        self._known.clear()
        for node in nodes:
            match node:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if value:
                    self._assign(target, value)
                case ast.For(target, values) | ast.comprehension(target, values):
                    self._assign(target, values)
                case ast.arguments(args=names, defaults=defaults):
                    for name, default in zip(reversed(names), reversed(defaults), strict=False):
                        self._values[name.arg].append(default)

    def patterns(self, node: ast.AST) -> list[str]:
        """What an expression may come to, with * for what cannot be known."""
        match node:
            case ast.Constant(str(text)):
                return [_BLANK.sub("*", text)]
            case ast.Name("__file__"):
                return ["."]
            case ast.JoinedStr(parts):
                return self._joined("", parts)
            case ast.BinOp(left, ast.Add() | ast.Div() as operator, right):
                return self._joined("/" if isinstance(operator, ast.Div) else "", [left, right])
            case ast.Call(ast.Attribute(start, "joinpath"), parts):
                return self._joined("/", [start, *parts])
            case ast.Call(_, parts) if _is_joined(node) or called(node) in _SAME_PATH:
                return self._joined("/", parts)
            case ast.List(parts) | ast.Tuple(parts) | ast.Dict(_, parts):
                return [pattern for part in parts for pattern in self.patterns(part)]
            case ast.IfExp(_, first, second) | ast.BoolOp(_, [first, second]):
                return [*self.patterns(first), *self.patterns(second)]
            case ast.Call(_, [_, default]) if called(node) in ("get", "getenv"):
                return self.patterns(default)
            case (
                ast.FormattedValue(inner)
                | ast.BinOp(inner, ast.Mod())
                | ast.Subscript(inner)
                | ast.Attribute(inner, "parent")
                | ast.Call(ast.Attribute(inner, "resolve" | "format"))
            ):
                return self.patterns(inner)
            case ast.Name(name) | ast.Attribute(_, name):
                return self._of_name(name)
        return ["*"]

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts, strict=False):
                self._assign(*pair)
        elif name := last_name(target):
            self._values[name].append(value)

    def _of_name(self, name: str) -> list[str]:
        if name not in self._known:
            self._known[name] = ["*"]  # This ends the search for a value that is made from itself.
            found = (pattern for value in self._values[name] for pattern in self.patterns(value))
            self._known[name] = list(dict.fromkeys(found)) or ["*"]
        return self._known[name]

    def _joined(self, separator: str, parts: list[ast.expr]) -> list[str]:
        choices = itertools.product(*map(self.patterns, parts))
        found = map(separator.join, itertools.islice(choices, _MOST_CHOICES))
        return [pattern[:_LONGEST_PATH] for pattern in found]


def named_files(nodes: list[ast.AST], names: Names, bases: Iterable[Path]) -> Iterator[Path]:
    """The files and folders under any of `bases` that a module may open."""
    paths = [*_opened(nodes), *filter(_is_joined, nodes)]
    patterns = sorted({pattern for path in paths for pattern in names.patterns(path)})
    texts = {text for node in nodes if (text := text_of(node)) and _LIKE_A_PATH.search(text)}
    for base in dict.fromkeys(bases):
        yield from (path for pattern in patterns for path in _matches(base, pattern))
        for text in sorted(texts):
            # Outside a call that opens it, a text may be any word that a folder is called too.
            found = _matches(base, _BLANK.sub("*", text)) if text[0] not in "{%*" else []
            yield from (path for path in found if "/" in text or path.is_file())


def relative_paths(nodes: list[ast.AST], folder: Path) -> Iterator[ast.expr]:
    """The opened paths that may be relative ones into the project."""
    # An absolute path that is joined on would replace all before it.
    tails = {tail for node in nodes for tail in _tails(node) if called(tail) == "Path"}
    calls = (call for call in _calls(nodes) if call not in tails)
    for path in (path for call in calls for path in _paths_given(call)):
        if not isinstance(path, ast.Constant):
            yield from () if _is_anchored(path) else [path]
        elif text := text_of(path):
            top = text.replace("\\", "/").removeprefix("./").partition("/")[0]
            yield from [path] if text in (".", "./") or _matches(folder, top) else ()


def _opened(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    openers = (call for call in _calls(nodes) if not _CHANGERS.fullmatch(_callee(call)))
    return (path for call in openers for path in _paths_given(call)[:1])


def _calls(nodes: list[ast.AST]) -> Iterator[ast.Call]:
    own = {node.name for node in nodes if isinstance(node, Definition)}
    return (n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") not in own)


def _callee(call: ast.Call) -> str:
    owner = f"{last_name(call.func.value)}." if isinstance(call.func, ast.Attribute) else ""
    return owner + called(call)


def _paths_given(call: ast.Call) -> list[ast.expr]:
    name = _callee(call)
    if name in ("path.append", "path.insert") and ast.unparse(call.func) == f"sys.{name}":
        given = call.args[-1:]
    elif _OPENERS.fullmatch(name) or _CHANGERS.fullmatch(name):
        given = call.args[: 2 if _OF_TWO_PATHS.fullmatch(called(call)) else 1]
        given += (each.value for each in call.keywords if _KEYWORDS.fullmatch(each.arg or ""))
    else:
        given = []
    return [path for path in given if not isinstance(path, ast.Starred | ast.GeneratorExp)]


def _tails(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(_, ast.Div(), tail):
            return [tail]
        case ast.Call(_, parts) if _is_joined(node) or called(node) == "Path":
            return parts if called(node) == "joinpath" else parts[1:]
    return []


def _is_joined(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(_, ast.Div()) | ast.Call(ast.Attribute(ast.Attribute(_, "path"), "join")):
            return True
    return called(node) == "joinpath"


def _is_anchored(node: ast.AST) -> bool:
    """Whether it starts from the module's file, or from a `Path` that is anchored by itself."""
    return any(last_name(each) in ("__file__", "Path") for each in ast.walk(node))


def _matches(base: Path, pattern: str) -> list[Path]:
    """A folder stands for all that a pattern may name inside it."""
    if not 0 < len(pattern) < _LONGEST_PATH or not pattern.isprintable() or ":" in pattern:
        return []
    name = PurePosixPath(pattern.replace("\\", "/"))
    if name.is_absolute() or not name.parts or ".." in name.parts:
        return []
    parts = name.parts
    known = next((place for place, part in enumerate(parts) if "*" in part), len(parts))
    if known:
        return _globbed(base, glob.escape("/".join(parts[:known])))
    if parts[0] == "*":  # It lies under a folder that cannot be read, such as the module's own.
        return _matches(base, "/".join(parts[1:]))
    return _globbed(base, str(name))


def _globbed(base: Path, pattern: str) -> list[Path]:
    is_specific = "*" not in pattern or re.search(r"\.\w+$", pattern)
    found = glob.glob(pattern, root_dir=base) if is_specific else []  # noqa: PTH207 - never raises
    return [base / name for name in sorted(found)]
