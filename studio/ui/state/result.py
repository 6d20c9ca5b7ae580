"""Which keys of a finished run are its result."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from studio.core.paths import START
from studio.debugger.summaries.agent_state import FILES, TODOS
from studio.debugger.threads.steps import Step
from studio.debugger.threads.values import Excerpt
from studio.model.kinds.key_roles import deciding_keys
from studio.model.kinds.part import Parts
from studio.ui.run.view import RunView
from studio.ui.workspace.workspace import Workspace

_STEPS_SEARCHED = 50


def result_keys(
    workspace: Workspace, view: RunView, last: Step, is_private: Callable[[str], bool]
) -> list[str]:
    """The graph's output keys, if it has any. Otherwise, the last content that it wrote.

    Counts and flags are no content. Nor is a verdict on an earlier step, by which a route was
    chosen, unless the run wrote nothing else.
    """
    graph, info = workspace.project.root, view.session.info
    outputs = [name for name, key in graph.state.items() if key.settings.get("output") is True]
    if not outputs and info and len(info.output_keys) < len(info.keys):
        # An agent's files and todos have tabs of their own, and would stand before its answer.
        outputs = [key for key in info.output_keys if not (info.agent and key in (FILES, TODOS))]
    if outputs:
        return [key for key in outputs if key in last.state]

    def is_content(key: str) -> bool:
        value = view.value_at(last, key)
        return bool(value and value.kind in (str, Excerpt, list, dict)) and not is_private(key)

    deciding = deciding_keys(Parts(workspace.project, workspace.kinds), graph)
    verdict: list[str] = []
    for step in _steps_back(last):
        written = [key for key in step.saved.changes if key in last.state and not is_private(key)]
        if any(map(is_content, written)):
            if deciding.isdisjoint(written):
                return written
            verdict = verdict or written
    return verdict


def _steps_back(last: Step) -> Iterator[Step]:
    """The steps since the input, latest first."""
    step: Step | None = last
    for _ in range(_STEPS_SEARCHED):
        if step is None or step.saved.input or any(t.path[-1] == START for t in step.tasks):
            return
        if step.saved.source != "fork":
            yield step
        step = step.parent
