"""Makes or changes one breakpoint, of any kind."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.breakpoints import condition_problem
from studio.model.agents import Role, agent_of
from studio.model.places import graphs_within, places_of
from studio.model.project import Project
from studio.protocol.requests import Breakpoint
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import styled
from studio.ui.run.words import line_title, place
from studio.ui.workspace.shell import Shell


async def ask_breakpoint(shell: Shell, point: Breakpoint) -> Breakpoint | None:
    dialog = (_LineDialog if point.kind == "line" else _BreakpointDialog)(shell, point)
    return dialog.point if await answered(dialog) else None


class _LineDialog(FormDialog):
    def __init__(self, shell: Shell, point: Breakpoint) -> None:
        super().__init__(shell, tr("Breakpoint at {line}", line=line_title(point)), width=460)
        self.point = point
        self._condition = styled(QLineEdit(point.condition, placeholderText="total > 100"), "mono")
        self._condition.setAccessibleName(title := tr("Condition"))
        about = tr("It has the function’s variables. Leave it empty to pause every time.")
        self.form.addWidget(titled(title, self._condition, help_text=about))
        self.offer(tr("Set"), self._make)
        self._condition.setFocus()

    async def _make(self) -> bool:
        condition = self._condition.text().strip()
        if problem := condition and condition_problem(condition):
            raise StudioError(ErrorCode.FORM, problem)
        self.point = replace(self.point, condition=condition)
        return True


class _BreakpointDialog(FormDialog):
    def __init__(self, shell: Shell, point: Breakpoint) -> None:
        super().__init__(shell, tr("Breakpoint"), width=460)
        self.point, project = point, shell.workspace.project
        graphs = dict(graphs_within(project, project.root))
        nodes = {(*at, node.name): node for at, graph in graphs.items() for node in graph.nodes}
        roles = {
            at: node.settings.get("role")
            for card, node in nodes.items()
            for at in places_of(project, card)
        }
        self._paths = list(dict.fromkeys(filter(None, [*roles, point.path])))
        self._subagents = {at for at, role in roles.items() if role == Role.SUBAGENT}
        self._kind, self._node, self._key = QComboBox(), QComboBox(), QComboBox()
        for kind, title in (
            ("before", tr("Before a node")),
            ("after", tr("After a node")),
            ("tool", tr("Before a call of a tool")),
            ("condition", tr("When a condition becomes true")),
            ("change", tr("When a key changes")),
            ("error", tr("On any error")),
        ):
            self._kind.addItem(title, kind)
        self._kind.setCurrentIndex(self._kind.findData(point.kind))
        self._node.addItems(list(map(place, self._paths)))
        self._node.setCurrentText(place(point.path))
        self._key.addItems(list({key: 0 for graph in graphs.values() for key in graph.state}))
        self._key.setCurrentText(point.key)
        self._tool = QComboBox(editable=True)
        self._tool.addItems(_tool_names(project))
        self._tool.setCurrentText(point.tool or self._tool.currentText())
        self._hits = QSpinBox(minimum=1, maximum=1_000_000, value=point.hits)
        self._condition = styled(QLineEdit(point.condition), "mono")
        self._parts = []
        for title, control, kinds in (
            (tr("Pause"), self._kind, "before after tool condition change error"),
            (tr("Node"), self._node, "before after"),
            (tr("Key"), self._key, "change"),
            (tr("Tool"), self._tool, "tool"),
            (tr("From its call number"), self._hits, "tool"),
            (tr("Condition"), self._condition, "before after tool condition"),
        ):
            control.setAccessibleName(title)
            self._parts.append((titled(title, control), kinds.split()))
            self.form.addWidget(self._parts[-1][0])
        self._kind.currentIndexChanged.connect(self._show_parts)
        self._show_parts()
        self.offer(tr("Set"), self._make)

    def _show_parts(self) -> None:
        for part, kinds in self._parts:
            part.setVisible(self._kind.currentData() in kinds)
        on_tool = self._kind.currentData() == "tool"
        self._condition.setPlaceholderText("amount > 100" if on_tool else 'state["tries"] > 2')

    async def _make(self) -> bool:
        kind, condition = self._kind.currentData(), self._condition.text().strip()
        point = Breakpoint(kind)
        if kind in ("before", "after"):
            if not self._paths:
                raise StudioError(ErrorCode.FORM, "The graph has no nodes yet.")
            point.path = self._paths[self._node.currentIndex()]
            if kind == "after" and point.path in self._subagents:
                raise StudioError(
                    ErrorCode.FORM, "To pause after a sub-agent, choose the tools that run it."
                )
        if kind == "tool":
            point.tool, point.hits = self._tool.currentText().strip(), self._hits.value()
            if not point.tool:
                raise StudioError(ErrorCode.FORM, "Name the tool.")
        if kind == "change":
            point.key = self._key.currentText()
            if not point.key:
                raise StudioError(ErrorCode.FORM, "The state has no keys yet.")
        elif kind == "condition" or (condition and (point.path or point.tool)):
            if problem := condition_problem(condition):
                raise StudioError(ErrorCode.FORM, problem)
            point.condition = condition
        self.point = point
        return True


def _tool_names(project: Project) -> list[str]:
    agents = filter(None, map(agent_of, project.graphs.values()))
    written = (tool.name for agent in agents for tool in agent.tools)
    return list(dict.fromkeys((*project.resources("tools"), *written)))
