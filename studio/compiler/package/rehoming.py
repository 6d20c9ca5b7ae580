"""Fits code that ran from the project's folder to life inside a package."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from studio.model.syntax import parse_module

_OPENERS = re.compile(
    r"open|Path|connect|listdir|scandir|walk|load(txt)?|read_\w+|\w+(Loader|Reader)"
)
_LONGEST_PATH = 240

Patch = tuple[ast.expr | ast.stmt, str]


def decoded(data: bytes) -> tuple[str, str]:
    """Python source as text, with the encoding that it declares."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    return data.decode(encoding), encoding


def imported(tree: ast.Module) -> set[str]:
    """Dotted names; `from a import b` gives `a.b`, as `b` may be a module."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.update(f"{node.module}.{alias.name}" for alias in node.names)
    return names


def named_paths(tree: ast.Module, folder: Path, beside: Path) -> list[Path]:
    """What the code's texts name in the project: from its folder, or from `beside` the code."""
    found = [path for node in _opened(tree) if (path := _existing(folder, node.value))]
    for node in ast.walk(tree):
        joined = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
        text = node.right if isinstance(node, ast.BinOp) and joined else node
        for base in (folder, beside) if isinstance(text, ast.Constant) else ():
            path = _existing(base, getattr(text, "value", None))
            if path and (joined or (path.suffix and path.is_file())):
                found.append(path)
    return found


def rehome(source: str, package: str, own: Collection[str], folder: Path, depth: int) -> str:
    """Import the modules in `own` from `package`, and open data files from beside the code.

    `depth` is how many folders lie between the project's and this module.
    """
    tree = parse_module(source)
    patches = list(_imports(tree, package, own))
    here = f"Path(__file__).parents[{depth}]" if depth else "Path(__file__).parent"
    data = [node for node in _opened(tree) if _existing(folder, node.value)]
    for node in data:
        name = PurePosixPath(str(node.value).replace("\\", "/")).as_posix()
        patches.append((node, f"str({_path_class(tree)}{here} / {name!r})"))
    text = _patched(source, patches)
    if data and (needed := _path_import(tree)):
        text = _with_import(text, needed)
    return text


def _existing(folder: Path, text: object) -> Path | None:
    if not isinstance(text, str) or not 0 < len(text) < _LONGEST_PATH or not text.isprintable():
        return None
    name = PurePosixPath(text.replace("\\", "/"))
    if name.is_absolute() or not name.parts or ".." in name.parts or ":" in text:
        return None
    try:
        return folder / name if (folder / name).exists() else None
    except OSError:
        return None


def _opened(tree: ast.Module) -> list[ast.Constant]:
    """Texts that are given to a function that opens files, directly or through a constant."""
    given = [
        node.args[0]
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and node.args
        if _OPENERS.fullmatch(getattr(node.func, "id", "") or getattr(node.func, "attr", ""))
    ]
    names = {node.id for node in given if isinstance(node, ast.Name)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in names:
            given.append(node.value)
    # Before Python 3.12, positions inside an f-string cannot be trusted.
    quoted = {id(n) for f in ast.walk(tree) if isinstance(f, ast.JoinedStr) for n in ast.walk(f)}
    return [node for node in given if isinstance(node, ast.Constant) and id(node) not in quoted]


def _imports(tree: ast.Module, package: str, own: Collection[str]) -> Iterator[Patch]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and not node.level:
            if (node.module or "").partition(".")[0] in own:
                moved = ast.ImportFrom(f"{package}.{node.module}", node.names, 0)
                yield node, ast.unparse(moved)
        elif isinstance(node, ast.Import) and any(a.name.split(".")[0] in own for a in node.names):
            yield node, "; ".join(_import(alias, package, own) for alias in node.names)


def _import(alias: ast.alias, package: str, own: Collection[str]) -> str:
    top, dotted, _ = alias.name.partition(".")
    if top not in own:
        return f"import {ast.unparse(alias)}"
    if not dotted:
        return f"from {package} import {ast.unparse(alias)}"
    whole = f"import {package}.{ast.unparse(alias)}"
    return whole if alias.asname else f"{whole}; from {package} import {top}"


def _path_import(tree: ast.Module) -> str:
    if _path_class(tree):
        return "import pathlib"
    top = ast.Module([node for node in tree.body if isinstance(node, ast.ImportFrom)], [])
    return "" if "pathlib.Path" in imported(top) else "from pathlib import Path"


def _path_class(tree: ast.Module) -> str:
    """`pathlib.` where the code has a `Path` of its own."""
    others = {name for name in imported(tree) if name.endswith(".Path")} - {"pathlib.Path"}
    own = any(isinstance(node, ast.ClassDef) and node.name == "Path" for node in ast.walk(tree))
    return "pathlib." if others or own else ""


def _with_import(source: str, statement: str) -> str:
    line = 0
    for node in parse_module(source).body:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_docstring or getattr(node, "module", "") == "__future__"):
            line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
            break
    lines = source.encode().splitlines(keepends=True)
    ending = "\r\n" if "\r\n" in source else "\n"
    return b"".join([*lines[:line], f"{statement}{ending}".encode(), *lines[line:]]).decode()


def _patched(source: str, patches: list[Patch]) -> str:
    data = source.encode()  # the tree counts columns in bytes
    starts = [0]
    for line in data.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    for node, text in sorted(patches, key=lambda p: (p[0].lineno, p[0].col_offset), reverse=True):
        start = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        data = data[:start] + text.encode() + data[end:]
    return data.decode()
