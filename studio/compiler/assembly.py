"""A whole module: the shared code, the states, the graphs and the way to run it."""

from __future__ import annotations

import re
from collections.abc import Mapping

from studio.compiler.blockers import blockers, part_problems, shared_problems, used_graphs
from studio.compiler.builder import write_graph
from studio.compiler.imports import Line, import_block
from studio.compiler.linker import Chunk, Linked, Tier
from studio.compiler.module import Module, Origin, Section, compile_error
from studio.compiler.scan import binding_ends, scan
from studio.compiler.state import write_context, write_state
from studio.compiler.writer import Unit, helper_source
from studio.core.paths import HELPERS_MODULE
from studio.model.graph import Graph
from studio.model.kinds import Action, Code, Kinds, Part, Problem, ResourceKind, docstring
from studio.model.kinds.part import Parts
from studio.model.project import ROOT, Project

_ABOUT_HELPERS = "Ready-made parts that the graph uses. Keep this file beside it."


def compile_project(
    project: Project, kinds: Kinds, inline: bool = False, moved: Mapping[str, str] | None = None
) -> Module:
    """The project as a module. Raises `StudioError` if a problem leaves no right code to write.

    Ready-made parts go in a second module, unless they are wanted `inline`.
    `moved` gives other paths for some that forms name.
    """
    parts = Parts(project, kinds)
    _refuse(list(blockers(parts)))
    unit = _begin(parts, used_graphs(project))
    unit.moved = moved or {}
    write_graph(unit, project.root)
    code = unit.code(project.root)
    main = code.helper(helper_source("terminal"), "run_in_terminal")
    code.add(f'if __name__ == "__main__":\n    {main}(graph, __file__)')
    return _finish(unit, project.name, "" if inline else HELPERS_MODULE)


def compile_part(part: Part, name: str = "part", trials: bool = False) -> Module:
    """A node, router, model or tool by itself, in a module whose last line calls it `name`.

    With `trials`, a model also gets the functions `structured(schema)` and `server_models()`.
    """
    project = part.project
    parts = [part, *part.resources()]
    _refuse([*shared_problems(project), *(p for each in parts for p in part_problems(each))])
    graphs = used_graphs(project)
    graphs += [] if part.graph in graphs else [part.graph]
    unit = _begin(Parts(project, part.kinds), graphs)
    action: Action = unit.write(part)
    if trials and isinstance(part.kind, ResourceKind):
        _write_trials(part.kind, part, unit.code(part.graph), action.expression)
    result = unit.linker.name(name)
    unit.code(part.graph).add(f"{result} = {action.expression}")
    return _finish(unit)


def _write_trials(kind: ResourceKind, part: Part, code: Code, model: str) -> None:
    structured = kind.structured(part, code, model, "schema")
    code.add(f"def {code.name('structured')}(schema):\n    return {structured}")
    if names := kind.server_models(part, model):
        code.add(f"def {code.name('server_models')}():\n    return {names}")


def _refuse(problems: list[Problem]) -> None:
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise compile_error(errors)


def _begin(parts: Parts, graphs: list[Graph]) -> Unit:
    project, unit = parts.project, Unit(parts, graphs, write_graph)
    lines = re.split(r"\r\n?|\n", project.code)
    split = _states_place(project.code, graphs) if project.code else 0
    before, after = "\n".join(lines[:split]), "\n".join(lines[split:])
    unit.linker.add(Chunk(before, Tier.SHARED, Section.SHARED, Origin(ROOT, None, "code", 1)))
    write_context(unit, graphs)
    for graph in graphs:
        unit.once["schemas", graph.name] = write_state(unit, graph)
    unit.linker.add(
        Chunk(after, Tier.SHARED, Section.SHARED, Origin(ROOT, None, "code", split + 1))
    )
    return unit


def _states_place(shared: str, graphs: list[Graph]) -> int:
    """The line of the shared code after which the states go: its end, unless it uses them."""
    if not scan(shared).free & {"State", "Context"}:
        return len(shared)
    keys = [key for graph in graphs for key in graph.state.values()]
    texts = (f"{key.type} {key.reducer} {key.settings.get('default', '')}" for key in keys)
    words = (word for text in texts for word in re.findall(r"\w+", text))
    ends = binding_ends(shared)
    return max((ends.get(word, 0) for word in words), default=0)


def _finish(unit: Unit, title: str = "", helpers: str = "") -> Module:
    unit.list_key_variables()
    offered = {"State": unit.states[ROOT], "Context": unit.context}
    main, apart = unit.linker.link(
        {name: stand_in for name, stand_in in offered.items() if stand_in}, helpers
    )
    lines, pieces = _laid_out(main, title.strip(), helpers)
    return Module(
        _text(lines),
        secrets=tuple(unit.secrets),
        imports=tuple(sorted(unit.linker.libraries)),
        packages=tuple(unit.packages),
        reaches=tuple(unit.reaches),
        origins=tuple(origin for _, origin in lines),
        pieces=tuple(pieces),
        helpers=_text(_laid_out(apart, _ABOUT_HELPERS)[0]) if helpers else "",
    )


def _laid_out(
    module: Linked, title: str, own: str = ""
) -> tuple[list[Line], list[tuple[Section, range]]]:
    lines, pieces = import_block(module.imports, own), []
    if title:
        lines[:0] = [(docstring(title), None), ("", None)]
    for section, piece in module.pieces:
        lines += [("", None), ("", None), *piece]
        pieces.append((section, range(len(lines) - len(piece), len(lines))))
    return lines, pieces


def _text(lines: list[Line]) -> str:
    return "".join(f"{text}\n" for text, _ in lines)
