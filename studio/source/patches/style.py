"""Spells names and imports the way a file already does."""

from __future__ import annotations

import ast
import re

from studio.compiler.imports import is_standard
from studio.compiler.scan import imports_in
from studio.model.records import END, START, TERMINALS
from studio.source.patches.splices import Patch, add_element, after, before
from studio.source.reader.expressions import evaluate
from studio.source.reader.graph_code import GraphCode, name_in
from studio.source.reader.reading import Reading
from studio.source.reader.scope import Scope
from studio.source.text import Place, SourceFile

_REAL_NAMES = {START: "__start__", END: "__end__", f"“{START}”": START, f"“{END}”": END}


def real_name(name: str) -> str:
    return _REAL_NAMES.get(name, name)


def quoted(text: str, like: str) -> str:
    """A literal with the first kind of quote that occurs in `like`."""
    quote = next(iter(re.findall("['\"]", like)), '"')
    body = "".join(x if x.isprintable() and x != "\\" else repr(x)[1:-1] for x in text)
    if quote in body:
        other = "'" if quote == '"' else '"'
        quote = quote if other in body else other
    return quote + body.replace(quote, f"\\{quote}") + quote


class Imports:
    """The imports that new text needs. They go above the file's definitions, and above `uses`."""

    def __init__(self, reading: Reading, file: SourceFile, uses: list[Place]) -> None:
        self.reading, self.file, self._uses = reading, file, uses
        self._needed: dict[tuple[str, bool], set[str]] = {}

    @property
    def module(self) -> Scope:
        return self.reading.reader.modules[self.file.path]

    def has(self, name: str) -> bool:
        return self.module.find(name) is not None

    def need(self, module: str, name: str = "", alias: str = "") -> None:
        """Notes that the file needs `import module` or `from module import name`."""
        if not self.has(alias or name or module):
            spelled = (name or module) + (f" as {alias}" if alias else "")
            self._needed.setdefault((module, bool(name)), set()).add(spelled)

    @property
    def imports(self) -> Patch:
        """The imports that the text spelled so far needs, which the caller adds to its patch."""
        needed = sorted(self._needed.items(), key=lambda item: item[0][::-1])
        return [x for key, names in needed for x in self._import(*key, ", ".join(sorted(names)))]

    def _import(self, module: str, is_from: bool, names: str) -> Patch:
        body = [Place(self.file, node) for node in self.file.tree.body]
        code = [place for place in body if hasattr(place.node, "decorator_list")]
        code += [place for place in self._uses if place.file is self.file]
        limit = min((place.line for place in code), default=len(self.file.lines))
        leading = [x for x in body if x.line <= limit and imports_in(x.node)]
        for place in leading:
            is_same = is_from and place.text.startswith(f"from {module} import ")
            if is_same and "*" not in place.text:
                return add_element(place, names)
        line = f"from {module} import {names}\n" if is_from else f"import {names}\n"
        alike = [
            x for x in leading if is_standard(imports_in(x.node)[0].module) == is_standard(module)
        ]
        if leading:
            return [after((alike or leading)[-1], line)]
        if ast.get_docstring(self.file.tree) is not None:
            return [after(body[0], f"\n{line}")]
        return [before(body[0], f"{line}\n")]


class Style(Imports):
    def __init__(self, reading: Reading, graph_code: GraphCode, file: SourceFile) -> None:
        super().__init__(reading, file, [call.place for call in graph_code.calls])
        self.graph_code = graph_code

    def literal(self, value: object) -> str:
        if not isinstance(value, str):
            return repr(value)
        origins = (
            x.origin for names in self.graph_code.mentions.values() for x in names if x.origin
        )
        return quoted(value, next((x.text for x in origins if x.file is self.file), ""))

    def node(self, name: str) -> str:
        if name in TERMINALS:
            return self._terminal(name)
        code = self.graph_code.nodes.get(name)
        place = code.name.place if code and code.name else None
        if place and place.file is self.file and re.fullmatch(r"[\w.]+", place.text):
            is_constant = not any(step.item for step in code.call.call_path) if code else False
            if is_constant and name_in(evaluate(self.module, place.node)) == name:
                return place.text
        return self.literal(real_name(name))

    def key(self, label: str) -> str:
        """Spells a label as a key of a path map."""
        return self._terminal(END) if label in (END, "__end__") else self.literal(label)

    def _terminal(self, name: str) -> str:
        if name_in(self.module.find(name)) == name:
            return name
        if self.has(name) or re.search(r"['\"]__(start|end)__", self.file.text):
            return self.literal(real_name(name))
        self.need("langgraph.graph", name)
        return name
