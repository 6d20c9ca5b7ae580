"""Spells names and imports the way a file already does."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field

from studio.model.records import END, START, TERMINALS
from studio.source.drawing import Drawing, name_in
from studio.source.expressions import evaluate
from studio.source.patches.splices import Patch, add_element, after, before
from studio.source.reading import Reading
from studio.source.scope import Scope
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


@dataclass
class Style:
    reading: Reading
    drawing: Drawing
    file: SourceFile
    imports: Patch = field(default_factory=list)
    """What the text spelled so far needs. Add it to the patch."""

    @property
    def module(self) -> Scope:
        return self.reading.reader.modules[self.file.path]

    def literal(self, value: object) -> str:
        if not isinstance(value, str):
            return repr(value)
        origins = (x.origin for names in self.drawing.mentions.values() for x in names if x.origin)
        return quoted(value, next((x.text for x in origins if x.file is self.file), ""))

    def node(self, name: str) -> str:
        if name in TERMINALS:
            return self._terminal(name)
        code = self.drawing.nodes.get(name)
        place = code.name.place if code and code.name else None
        if place and place.file is self.file and re.fullmatch(r"[\w.]+", place.text):
            is_constant = not any(step.item for step in code.call.trail) if code else False
            if is_constant and name_in(evaluate(self.module, place.node)) == name:
                return place.text
        return self.literal(real_name(name))

    def key(self, label: str) -> str:
        """A path map's key."""
        return self._terminal(END) if label in (END, "__end__") else self.literal(label)

    def has(self, name: str) -> bool:
        return self.module.find(name) is not None

    def need(self, module: str, name: str = "", alias: str = "") -> None:
        """Have `import module` or `from module import name` in the file."""
        if self.has(alias or name or module):
            return
        spelled = (name or module) + (f" as {alias}" if alias else "")
        body = self.file.tree.body
        leading = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
        limit = next((x.lineno for x in body if hasattr(x, "decorator_list")), len(self.file.lines))
        limit = min(
            limit, *(c.place.line for c in self.drawing.calls if c.place.file is self.file), limit
        )
        leading = [node for node in leading if node.lineno <= limit]
        same = [
            node
            for node in leading
            if isinstance(node, ast.ImportFrom) and (node.module, node.level) == (module, 0)
            if node.names[0].name != "*"
        ]
        line = f"from {module} import {spelled}\n" if name else f"import {spelled}\n"
        if name and same:
            self.imports += add_element(Place(self.file, same[0]), spelled)
        elif leading:
            self.imports.append(after(Place(self.file, leading[-1]), line))
        elif ast.get_docstring(self.file.tree) is not None:
            self.imports.append(after(Place(self.file, body[0]), f"\n{line}"))
        else:
            self.imports.append(before(Place(self.file, body[0]), f"{line}\n"))

    def _terminal(self, name: str) -> str:
        if name_in(self.module.find(name)) == name:
            return name
        if self.has(name) or re.search(r"['\"]__(start|end)__", self.file.text):
            return self.literal(real_name(name))
        self.need("langgraph.graph", name)
        return name
