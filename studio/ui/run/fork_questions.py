"""What is asked before a run goes on: effects that would repeat, and repairs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from studio.core.errors import StudioError
from studio.core.paths import NodePath
from studio.debugger.repeats import branches_through, tools_after
from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.model.kinds import Part
from studio.model.places import locate
from studio.protocol.requests import Mismatch
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.dialogs.form import FormDialog
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.notices import banner
from studio.ui.kit.page import Page
from studio.ui.kit.theme import XS
from studio.ui.kit.widgets import column, label
from studio.ui.run.words import place
from studio.ui.workspace.shell import Shell


def ran_after(thread: Thread, step: Step) -> set[tuple[NodePath, NodePath]]:
    """The path and place of the nodes that finished after a step, on any branch through it."""
    return {
        node
        for branch in branches_through(thread, step)
        for node in branch.seconds
        if branch.marks["node", *node][-1] > step.index
    }


async def may_repeat(shell: Shell, thread: Thread, step: Step) -> bool:
    """Whether to fork at a step. The user is asked if tools or side effects came after it."""
    workspace, effects = shell.workspace, []
    project = workspace.project
    for path in sorted({locate(project, *node) for node in ran_after(thread, step)}):
        graph = project.graph_at(path[:-1])
        if graph and (node := graph.node(path[-1])):
            part = Part(project, workspace.kinds, graph, node)
            if part.has_effect():
                effects.append(f"{place(path)}: {translated(part.summary())}")
    for tool, count in tools_after(thread, step).items():
        once = tr("The tool {tool} ran once", tool=tool)
        effects.append(
            tr("The tool {tool} ran {n} times", tool=tool, n=count) if count > 1 else once
        )
    if not effects:
        return True
    dialog = Dialog(
        shell.window(),
        tr("This may happen twice"),
        tr(
            "These nodes and tools have already run after this step. A fork does not undo what "
            "they did outside the graph, and they run again if the new branch reaches them."
        ),
    )
    dialog.body.addWidget(banner("\n".join(effects), "warning"))
    dialog.add_buttons(tr("Fork anyway"))
    return await answered(dialog)


async def may_have_effects(
    parent: QWidget, text: str, effects: Mapping[str, str], *controls: QWidget
) -> bool:
    """Whether these nodes and tools may run many times with nobody watching."""
    dialog = Dialog(parent.window(), tr("Run these for real?"), text)
    dialog.body.addWidget(banner(effects_text(effects), "warning"))
    for control in controls:
        dialog.body.addWidget(control)
    dialog.add_buttons(tr("Allow and run")).setDefault(False)
    return await answered(dialog)


def effects_text(effects: Mapping[str, str]) -> str:
    """A line for each known effect, and one for the code whose effect is not known."""
    lines = [f"{name}: {translated(does)}" for name, does in effects.items() if does]
    if others := [name for name, does in effects.items() if not does]:
        lines.append(tr("May change something outside the graph: {names}", names=", ".join(others)))
    return "\n".join(lines)


async def may_remake(page: Page, refusal: StudioError) -> bool:
    """Whether to run again from the node that made a value which cannot come back."""
    dialog = Dialog(page.window(), tr("A value cannot come back"), translated(refusal.message))
    dialog.add_buttons(tr("Run from “{nodes}”", nodes=refusal.values["nodes"]))
    return await answered(dialog)


async def choose_repairs(page: Page, mismatches: Sequence[Mismatch]) -> dict[str, str] | None:
    dialog = FormDialog(
        page,
        tr("The graph has changed since this run"),
        tr("Say how the run should go on. It does so on a new branch, and the old one stays."),
    )
    chosen = {mismatch.name: mismatch.suggestion for mismatch in mismatches}
    for mismatch in mismatches:
        box = QComboBox()
        box.setAccessibleName(message := translated(mismatch.message))
        for choice in mismatch.choices:
            rerun = mismatch.name.startswith("finished:")
            text = tr("Run it again") if rerun else tr("Use “{name}” instead", name=choice)
            box.addItem(text, choice)
        box.addItem(tr("Go on without it"), "")
        box.setCurrentIndex(box.findData(mismatch.suggestion))
        box.currentIndexChanged.connect(
            lambda _, box=box, name=mismatch.name: chosen.update({name: box.currentData()})
        )
        dialog.form.addLayout(column(label(message, wrap=True), box, spacing=XS))
    dialog.add_buttons(tr("Repair and run"))
    return chosen if await answered(dialog) else None
