"""The inspector's pages, apart from an edge's."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterator
from functools import partial

from studio.documents.document import Capability
from studio.model import edits
from studio.model.fields import Control, Field
from studio.model.kinds import Problem, renaming
from studio.model.records import END, SOURCE_KIND, Node, Note, Record, Resource, Settings
from studio.ui.canvas.operations import Operations
from studio.ui.forms import pieces
from studio.ui.forms.binding import Binding, bind_options
from studio.ui.forms.form import Form, record_form
from studio.ui.forms.pieces import Live, header, section
from studio.ui.forms.tools import pick_resource
from studio.ui.inspector.flow import Flow
from studio.ui.inspector.model_dialog import choose_model
from studio.ui.inspector.part_actions import part_actions
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.widgets import ElidedLabel, Part, button, label, row
from studio.ui.workspace import looks
from studio.ui.workspace.looks import Look
from studio.ui.workspace.shell import Shell
from studio.ui.workspace.workspace import Workspace

PROJECT_FIELDS = (
    Field("name", "Project name", Control.TEXT, ""),
    Field("description", "Description", Control.LONG_TEXT, "", placeholder="What it does"),
)
SHARED_CODE = Field(
    "code",
    "Shared code",
    Control.CODE,
    "",
    help="Imports, helpers, classes and reducers that every node can use.",
    placeholder="# Imports and helpers for all nodes",
)
NOTE_FIELDS = (
    Field("text", "Text", Control.LONG_TEXT, ""),
    Field("width", "Width", Control.NUMBER, 220, minimum=120),
    Field("height", "Height", Control.NUMBER, 100, minimum=48),
)


def _name_of(workspace: Workspace, record: Node | Resource) -> str:
    current = workspace.part(record).graph.get(record.id)
    return (current if isinstance(current, Node | Resource) else record).name


def node_page(shell: Shell, operations: Operations, node: Node) -> Iterator[Part]:
    workspace, graph = shell.workspace, shell.workspace.graph
    current = partial(_name_of, workspace, node)

    def rename(name: str) -> None:
        if isinstance(now := graph.get(node.id), Node):
            operations.rename(now, name)

    name = pieces.name_edit(workspace, tr("Node name"), current, rename)
    name.setReadOnly(bool(node.locked))
    look = looks.record_kind_look(workspace.kinds, node)
    yield header(look, name, shell.commands.button("delete", "icon"))
    if look.summary:
        yield label(look.summary, "hint", wrap=True)
    yield from pieces.origin(node)

    def problems() -> list[Problem]:
        formed = {node.id, *(router.id for router in graph.routers_from(current()))}
        return [p for p in workspace.problems_at(current()) if not (p.field and p.record in formed)]

    yield pieces.problem_list(workspace, problems)
    if workspace.project.inner(graph, node.name):
        yield button(
            tr("Open the graph inside"),
            lambda: workspace.open_path((*workspace.path, current())),
            "",
            "arrow-square-in",
        )
    yield record_form(workspace, node)
    yield from _unknown_settings(workspace, node)
    yield from part_actions(shell, node)
    yield Live(workspace, current, lambda: [Flow(shell, operations).after(current())])


def terminal_page(shell: Shell, operations: Operations, name: str) -> Iterator[Part]:
    if name == END:
        yield header(Look(tr("Where a run finishes"), "", "flag", "muted"), ElidedLabel(name))
    else:
        yield header(Look(tr("Where a run begins"), "", "play", "success"), ElidedLabel(name))
        yield Flow(shell, operations).after(name)


def note_page(shell: Shell, note: Note) -> Iterator[Part]:
    workspace, graph = shell.workspace, shell.workspace.graph

    def now() -> Note:
        current = graph.get(note.id)
        return current if isinstance(current, Note) else note

    def read() -> Settings:
        return {"text": now().text, "width": now().box[2], "height": now().box[3]}

    def write(changed: Settings, merge: Hashable) -> None:
        values = {**read(), **changed}
        text, width, height = (values[field.key] or field.default for field in NOTE_FIELDS)
        edits.update(
            workspace.project, graph, note, merge, text=text, box=(*now().box[:2], width, height)
        )

    if note.group:
        title, look = tr("Group"), Look(tr("Carries the nodes on it"), "", "bounding-box", "accent")
    else:
        title, look = tr("Note"), Look(tr("Has no effect on a run"), "", "note", "warning")
    yield header(look, ElidedLabel(title), shell.commands.button("delete", "icon"))
    yield Form(Binding(workspace, graph, lambda: NOTE_FIELDS, read, write))


def selection_page(shell: Shell) -> Iterator[Part]:
    count = ElidedLabel(tr("{count} selected", count=len(shell.workspace.selection)))
    look = Look(tr("Drag one to move them all"), "", "selection", "accent")
    yield header(look, count, shell.commands.button("delete", "icon"))
    for command in ("column", "row", "group", "subgraph", "duplicate"):
        yield row(shell.commands.button(command, "flat"), None)


def project_page(shell: Shell) -> Iterator[Part]:
    workspace, document = shell.workspace, shell.workspace.document
    root = workspace.project.root
    if document.why_no_edits:
        hint = tr("Select a node or an edge to see it")
    else:
        hint = tr("Select a node or an edge to edit it")
    look = Look(hint, "", "tree-structure", "accent")
    yield header(
        look,
        ElidedLabel(tr("Project") if document.can(Capability.FORMS) else document.target.file.name),
    )
    yield pieces.problem_list(
        workspace, lambda: pieces.unplaced(workspace, 0) if root.nodes else []
    )
    if reason := document.why_no_edits:
        yield label(translated(reason), "muted", wrap=True)
        return
    if not document.can(Capability.FORMS):
        text = tr(
            "This graph was read from Python, without running it. "
            "Each edit changes only the statements concerned."
        )
        yield label(text, "muted", wrap=True)
        yield shell.commands.button("diff", "")
        return
    yield Form(bind_options(workspace, root, PROJECT_FIELDS))
    for part, title, add in (
        ("models", tr("Models"), tr("Add a model")),
        ("tools", tr("Tools"), tr("Add a tool")),
    ):
        adder = button(add, role="small")
        adder.clicked.connect(lambda _=False, b=adder, p=part: pick_resource(b, workspace, p))
        yield section(title, adder)
        yield Live(
            workspace,
            partial(_resource_looks, workspace, part),
            partial(_resource_items, workspace, part),
        )
    yield section(tr("Python"))
    yield Form(bind_options(workspace, root, [SHARED_CODE]))


def resource_page(shell: Shell, resource: Resource) -> Iterator[Part]:
    workspace, project = shell.workspace, shell.workspace.project

    def rename(name: str) -> None:
        with workspace.editing("Rename"):
            if isinstance(now := project.root.get(resource.id), Resource):
                renaming.rename_resource(project, workspace.kinds, now, name)

    def remove() -> None:
        with workspace.editing("Delete"):
            edits.remove(project, project.root, [resource])

    yield row(
        button(
            tr("Back"), partial(workspace.record_requested.emit, None, "", 0), "small", "arrow-left"
        ),
        None,
    )
    name = pieces.name_edit(workspace, tr("Name"), partial(_name_of, workspace, resource), rename)
    look = looks.record_kind_look(workspace.kinds, resource)
    yield header(look, name, button(tr("Delete"), remove, "icon", "trash"))
    if look.summary:
        yield label(look.summary, "hint", wrap=True)
    if resource.section == "models":
        scripted = looks.is_scripted(workspace.part(resource))
        text = tr("Switch to a real model…") if scripted else tr("Key and connection…")
        yield button(
            text,
            lambda: shell.spawn(choose_model(shell, _name_of(workspace, resource))),
            "",
            "lightning",
        )
    yield pieces.problem_list(workspace, partial(pieces.unplaced, workspace, resource.id))
    yield record_form(workspace, resource)
    yield from _unknown_settings(workspace, resource)
    yield from part_actions(shell, resource)


def _resource_looks(workspace: Workspace, part: str) -> list[tuple[int, Look]]:
    found = []
    for name, resource in workspace.project.resources(part).items():
        look = looks.record_kind_look(workspace.kinds, resource)
        summary = translated(workspace.part(resource).summary())
        found.append((resource.id, look._replace(title=name, summary=summary)))
    return found


def _resource_items(workspace: Workspace, part: str) -> Iterator[Part]:
    for record_id, look in _resource_looks(workspace, part):
        yield pieces.item(
            look,
            partial(workspace.record_requested.emit, workspace.project.root.get(record_id), "", 0),
        )
    if not workspace.project.resources(part):
        yield label(tr("None yet."), "hint")


def _unknown_settings(workspace: Workspace, record: Record) -> Iterator[Part]:
    if not workspace.kinds.of(record) and getattr(record, "kind", "") != SOURCE_KIND:
        yield label(tr("Its settings are kept as they are:"), "hint", wrap=True)
        text = json.dumps(dict(record.settings), indent=2, ensure_ascii=False, default=str)
        yield label(text[:2000], "preview", wrap=True)
