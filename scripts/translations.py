"""Brings the translation catalogues up to date with the source, and compiles them.

Run it, fill in what is unfinished with `pyside6-linguist resources/translations/*.ts`, and run it
again. It exits with 1 while anything is amiss. With `--check` it only reports.
"""

import argparse
import ast
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from PySide6.QtCore import QTranslator

from studio.core.text import fields_of
from studio.documents.starters import examples
from studio.model.kinds import Field, common, load_kinds
from studio.ui.kit.i18n import CONTEXT, LANGUAGES

ROOT = Path(__file__).parents[1]
TEMPLATE_POSITIONS = {"tr": 0, "Text": 0, "StudioError": 1}
JOINING_CALLS = {"format", "join", "sentences", "lines", "listed"}
GENERATED_CODE = {"helpers", "templates"}
"""The files in folders with these names are copied into generated code."""


def source_files() -> Iterator[Path]:
    for package in ("studio", "nodes_library"):
        for file in sorted((ROOT / package).rglob("*.py")):
            folders = file.relative_to(ROOT).parts[:-1]
            if folders[:2] != ("studio", "cli") and not GENERATED_CODE.intersection(folders):
                yield file


class TemplateFinder(ast.NodeVisitor):
    """Finds a module's literal templates, and the lines where a template is computed."""

    def __init__(self, module: ast.Module) -> None:
        self.templates: set[str] = set()
        self.computed: set[int] = set()
        self._variables = _assignments(module.body)
        self.visit(module)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        outer = self._variables
        parameters = {one.arg for one in ast.walk(node.args) if isinstance(one, ast.arg)}
        visible = {name: values for name, values in outer.items() if name not in parameters}
        self._variables = visible | _assignments(ast.walk(node))
        self.generic_visit(node)
        self._variables = outer

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> None:
        self.visit_FunctionDef(node)

    def visit_Call(self, node: ast.Call) -> None:
        position = TEMPLATE_POSITIONS.get(_called_name(node))
        if position is not None and position < len(node.args):
            for text, is_whole in self._literals(node.args[position], True, frozenset()):
                if is_whole:
                    self.templates.add(text)
                elif re.search(r"[A-Za-z]{2}", text):
                    self.computed.add(node.lineno)
        self.generic_visit(node)

    def _literals(
        self, node: ast.expr, is_whole: bool, followed: frozenset[str]
    ) -> Iterator[tuple[str, bool]]:
        """Each literal that can end up in a template, and whether it would be all of it."""
        choices: list[ast.expr] = []
        pieces: list[ast.expr] = []
        match node:
            case ast.Constant(str(text)):
                yield text, is_whole
            case ast.Name(name) if name not in followed:
                choices, followed = self._variables.get(name, []), followed | {name}
            case ast.IfExp():
                choices = [node.body, node.orelse]
            case ast.BoolOp() | ast.Dict():
                choices = node.values
            case ast.List() | ast.Tuple():
                choices = node.elts
            case ast.Subscript(slice=ast.Slice()) | ast.FormattedValue():
                pieces = [node.value]
            case ast.Subscript() | ast.Starred():
                choices = [node.value]
            case ast.JoinedStr():
                pieces = node.values
            case ast.BinOp():
                pieces = [node.left, node.right]
            case ast.GeneratorExp() | ast.ListComp():
                pieces = [node.elt]
            case ast.Call():
                pieces = [node.func.value] if isinstance(node.func, ast.Attribute) else []
                pieces += node.args if _called_name(node) in JOINING_CALLS else []
        for choice in choices:
            yield from self._literals(choice, is_whole, followed)
        for piece in pieces:
            yield from self._literals(piece, False, followed)


def _called_name(call: ast.Call) -> str:
    return getattr(call.func, "id", "") or getattr(call.func, "attr", "")


def _assignments(nodes: Iterable[ast.AST]) -> dict[str, list[ast.expr]]:
    found: dict[str, list[ast.expr]] = {}
    for node in nodes:
        match node:
            case (
                ast.Assign([ast.Name(name)], value)
                | ast.AnnAssign(ast.Name(name), _, ast.expr() as value)
                | ast.NamedExpr(ast.Name(name), value)
            ):
                found.setdefault(name, []).append(value)
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                found.setdefault(name, []).append(ast.BinOp(target, operator, value))
    return found


def written_field_texts(module: ast.Module) -> Iterator[str]:
    """The words of each `Field` that a module makes. These belong to no kind."""
    for call in ast.walk(module):
        if isinstance(call, ast.Call) and _called_name(call) == "Field":
            worded = (k.value for k in call.keywords if k.arg in ("help", "placeholder", "choices"))
            for part in (*call.args[1:2], *(one for value in worded for one in ast.walk(value))):
                if isinstance(part, ast.Constant) and isinstance(part.value, str):
                    yield part.value


def field_texts(fields: Iterable[Field]) -> Iterator[str]:
    for field in fields:
        yield from (field.label, field.help)
        yield from (text for value, text in field.choices if text != value)
        yield from field_texts(field.columns)
        if " " in field.placeholder and field.placeholder[0].isupper():  # not a sample of code
            yield field.placeholder


def data_texts() -> Iterator[str]:
    """The words of kinds, fields and examples, which the window translates as it shows them."""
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


def collect() -> tuple[set[str], list[str]]:
    """Every text to translate, and a complaint for each template that cannot be catalogued."""
    texts, problems = set(data_texts()), []
    for file in source_files():
        name, module = file.relative_to(ROOT).as_posix(), ast.parse(file.read_bytes())
        finder = TemplateFinder(module)
        texts |= finder.templates
        problems += [f"{name}:{line}: the template is computed" for line in sorted(finder.computed)]
        if name.startswith("studio/ui/") or name == "studio/model/kinds/editing.py":
            texts.update(written_field_texts(module))
    return texts - {""}, problems


def read_catalogue(catalogue: Path) -> dict[str, ElementTree.Element]:
    """Each `message` element by its English text."""
    messages = ElementTree.parse(catalogue).iter("message") if catalogue.exists() else ()
    return {message.findtext("source", ""): message for message in messages}


def finished_translation(message: ElementTree.Element) -> str:
    """The translation, or nothing if Linguist marks it as unfinished or obsolete."""
    return (
        ""
        if message.find("translation[@type]") is not None
        else message.findtext("translation", "")
    )


def write_catalogue(catalogue: Path, language: str, texts: set[str]) -> None:
    """Keep the messages that are still used, add the new ones as unfinished, and compile them."""
    known = read_catalogue(catalogue)
    root = ElementTree.Element("TS", version="2.1", language=language)
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for text in sorted(texts):
        if text in known:
            context.append(known[text])
        else:
            message = ElementTree.SubElement(context, "message")
            ElementTree.SubElement(message, "source").text = text
            ElementTree.SubElement(message, "translation", type="unfinished")
    ElementTree.indent(root, "    ")
    body = ElementTree.tostring(root, "unicode", short_empty_elements=False)
    catalogue.write_bytes(
        f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n{body}\n'.encode()
    )
    lrelease = Path(sysconfig.get_path("scripts")) / "pyside6-lrelease"
    subprocess.run([lrelease, "-silent", "-nounfinished", catalogue], check=True)


def catalogue_problems(catalogue: Path, texts: set[str]) -> Iterator[str]:
    known = {text: finished_translation(one) for text, one in read_catalogue(catalogue).items()}
    for text in sorted(texts | known.keys()):
        if text not in known:
            yield f"{catalogue.name}: missing: {text!r}"
        elif text not in texts:
            yield f"{catalogue.name}: obsolete: {text!r}"
        elif not known[text]:
            yield f"{catalogue.name}: untranslated: {text!r}"
        elif set(fields_of(text)) != set(fields_of(known[text])):
            yield f"{catalogue.name}: the fields differ: {text!r}"
    compiled, translator = catalogue.with_suffix(".qm"), QTranslator()
    translator.load(str(compiled))
    if any((translator.translate(CONTEXT, text) or "") != known[text] for text in known):
        yield f"{compiled.name}: stale"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing")
    only_check = parser.parse_args().check
    texts, problems = collect()
    for language in sorted(LANGUAGES.keys() - {"en"}):
        catalogue = ROOT / "resources" / "translations" / f"studio_{language}.ts"
        if not only_check:
            write_catalogue(catalogue, language, texts)
        problems += catalogue_problems(catalogue, texts)
    print(*problems, f"{len(texts)} texts, {len(problems)} problems", sep="\n")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
