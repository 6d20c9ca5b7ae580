"""Brings the translation catalogues up to date with the source, and compiles them.

Run it, fill in what is unfinished with `pyside6-linguist resources/translations/*.ts`, and run it
again. It exits with 1 while anything is untranslated.
"""

import ast
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

from studio.ui.kit.sentences import CONTEXT as SENTENCES
from studio.ui.kit.sentences import PHRASES, SUMMARIES

from studio.documents import examples
from studio.model.kinds import Field, common, load_kinds
from studio.ui.kit.i18n import CONTEXT, LANGUAGES

ROOT = Path(__file__).parents[1]
SOURCES = [*(ROOT / "studio" / "ui").rglob("*.py"), ROOT / "studio/model/kinds/editing.py"]


SPEAKERS = [
    file
    for package in ("studio", "nodes_library")
    for file in (ROOT / package).rglob("*.py")
    if not {"ui", "cli", "helpers", "templates"} & {*file.relative_to(ROOT).parts}
]
"""What speaks to the window in English. Helpers and templates are part of generated code."""


def written_texts(file: Path) -> Iterator[str]:
    """The literals in calls of `tr`, and the words of each `Field`."""
    for call in ast.walk(ast.parse(file.read_bytes())):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            continue
        parts: list[ast.AST] = []
        if call.func.id == "tr":
            parts = [call.args[0]]
        elif call.func.id == "Field":
            worded = (k.value for k in call.keywords if k.arg in ("help", "placeholder", "choices"))
            parts = [*call.args[1:2], *(inner for value in worded for inner in ast.walk(value))]
        yield from (
            p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, str)
        )


def literals(file: Path) -> Iterator[tuple[str, bool]]:
    """Each text, with a null for each value, and whether it labels a fix."""
    skipped: set[ast.AST] = set()
    labels: set[ast.AST] = set()
    for node in ast.walk(ast.parse(file.read_bytes())):
        called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
        if isinstance(node, ast.Expr):
            skipped.add(node.value)
        elif called == "Field" or ast.unparse(getattr(node, "targets", [])) == "description":
            skipped.update(ast.walk(node))  # these are among `data_texts`
        elif isinstance(node, ast.Call) and re.search("[Ff]ix$|removal|change_key", called):
            labels.update(node.args)
        if node not in skipped and isinstance(node, ast.JoinedStr | ast.Constant):
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            skipped.update(parts)
            yield "".join(map(spelled, parts)), node in labels


def spelled(part: ast.expr) -> str:
    if isinstance(part, ast.Constant):
        return str(part.value)
    return "{label}" if ast.unparse(part) == "{field.label}" else "\0"


def sentences(file: Path) -> Iterator[str]:
    """The sentences and the labels of fixes in a file, with a numbered field for each value."""
    for text, is_label in literals(file):
        text = re.sub(r"^\0 (?=[A-Z][a-z]* )|(?<=:)\n\0*$", "", text)  # values that stand alone
        if re.search(r"\n|[=T] \?", text):  # code or SQL
            continue
        for piece in re.split(r"(?<=[.?])(?: (?=[A-Z“`\0])|(?=\0(?: |$)))", text):
            whole = re.fullmatch(r"[A-Z“`\0].*([.?]|name:)", piece := piece.strip())
            if (whole or is_label) and re.search(r"[a-z]{2} [\w“]|\w [a-z]{2}", piece):
                first, *rest = piece.split("\0")
                yield first + "".join(f"{{{n}}}{text}" for n, text in enumerate(rest))


def field_texts(fields: Iterable[Field]) -> Iterator[str]:
    for field in fields:
        yield from (field.label, field.help)
        yield from (text for value, text in field.choices if text != value)
        yield from field_texts(field.columns)
        if " " in field.placeholder and field.placeholder[0].isupper():  # not a sample of code
            yield field.placeholder


def data_texts() -> Iterator[str]:
    kinds = load_kinds()
    for table in (kinds.nodes, kinds.routers, *kinds.resources.values()):
        for kind in table.values():
            yield from (kind.title, kind.category, kind.description)
            for name in ("fields", "route_fields", "jump_fields"):
                yield from field_texts(getattr(kind, name, None) or ())
    for fields in (
        common.NODE_OPTIONS,
        common.ERROR_ROUTE_FIELDS,
        common.KEY_FIELDS,
        common.GRAPH_FIELDS,
    ):
        yield from field_texts(fields)
    for example in examples():
        yield from (example.title, example.description)


def qt_tool(name: str, *arguments: object) -> None:
    tool = Path(sysconfig.get_path("scripts")) / f"pyside6-{name}"
    subprocess.run([tool, "-silent", *map(str, arguments)], check=True)


def main() -> int:
    texts = {*data_texts(), *(text for file in SOURCES for text in written_texts(file))} - {""}
    said = {*PHRASES, *SUMMARIES, *(text for file in SPEAKERS for text in sentences(file))}
    pairs = [*product([CONTEXT], sorted(texts)), *product([SENTENCES], sorted(said))]
    unfinished = 0
    with tempfile.TemporaryDirectory() as folder:
        # lupdate finds neither a plain `tr` function nor data, so it is given a listing of both.
        listing = Path(folder) / "texts.py"
        calls = (f"QCoreApplication.translate{pair!r}\n" for pair in pairs)
        listing.write_text("".join(calls), encoding="utf-8")
        for language in LANGUAGES.keys() - {"en"}:
            catalogue = ROOT / "resources" / "translations" / f"studio_{language}.ts"
            options = ["-no-obsolete", "-locations", "none", "-target-language", language]
            qt_tool(
                "lupdate", listing, *options, "-disable-heuristic", "similartext", "-ts", catalogue
            )
            qt_tool("lrelease", catalogue, "-nounfinished")
            left = ElementTree.parse(catalogue).findall(".//translation[@type='unfinished']")
            print(f"{catalogue.name}: {len(pairs)} texts, {len(left)} untranslated")
            unfinished += len(left)
    return int(unfinished > 0)


if __name__ == "__main__":
    sys.exit(main())
