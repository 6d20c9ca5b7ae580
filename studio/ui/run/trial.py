"""Runs one node alone on the shown step's state, and shows what it would write."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from studio.core.paths import NodePath
from studio.debugger.attachments import StandIns
from studio.debugger.session import Session
from studio.debugger.threads.steps import Step
from studio.model.agents import is_called
from studio.model.places import locate
from studio.model.project import Project
from studio.protocol.requests import Trial
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Block, Caption, CardRow, Row
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import banner
from studio.ui.run.commands import RunCommands
from studio.ui.run.failures import frame_links
from studio.ui.run.view import RunView
from studio.ui.run.words import place, step_title
from studio.ui.values.fields import as_json, choice_text
from studio.ui.values.messages import LONG, message_card, messages_in
from studio.ui.values.shapes import clipped
from studio.ui.workspace.overlay import duration
from studio.ui.workspace.shell import Shell


def state_for(view: RunView, project: Project, path: NodePath) -> Step | None:
    """The shown step, or the one around it that belongs to the node's graph."""
    heads = view.moment.heads.values() if view.moment else ()
    steps = filter(None, (view.step, *heads))
    return next((x for x in steps if locate(project, x.path, x.place) == path[:-1]), None)


async def run_alone(
    shell: Shell, session: Session, view: RunView, runs: RunCommands, path: NodePath
) -> None:
    project = shell.workspace.project
    if (graph := project.graph_at(path[:-1])) and is_called(graph.node(path[-1])):
        text = tr("“{node}” runs only when it is called. Run its caller alone.", node=path[-1])
        shell.notify(text, key="run")
        return
    if (step := state_for(view, project, path)) is None:
        shell.notify(tr("Pick a step of this node’s graph on the timeline first."), key="run")
        return
    retry = partial(run_alone, shell, session, view, runs, path)
    work = runs.attempt(lambda: session.try_node(step, path[-1]), retry)
    if trial := await shell.working(tr("Running {node} alone…", node=place(path)), work):
        await answered(TrialDialog(shell, path, view.as_drawn(step), trial))


class TrialDialog(Dialog):
    def __init__(self, shell: Shell, path: NodePath, step: Step, trial: Trial) -> None:
        text = tr(
            "It took {time} on the state of “{step}”. Nothing was saved.",
            time=duration(trial.seconds),
            step=step_title(step),
        )
        super().__init__(shell, tr("{node}, run alone", node=place(path)), text, 560)
        self.feed = Feed(tr("Result"), margin=0)
        if trial.error:
            self.body.addWidget(banner(trial.error.message, "error"))
            for link in frame_links(shell, trial.error):
                link.clicked.connect(self.accept)
                self.body.addWidget(link)
        else:
            self.feed.show_rows(_rows(trial))
            self.feed.fit(520, 380)
            self.body.addWidget(self.feed)
        self.add_buttons(tr("Close"), cancel=False)


def _rows(trial: Trial) -> list[Row]:
    rows: list[Row] = [Caption(tr("WRITES") if trial.writes else tr("IT WRITES NOTHING"))]
    for key, value in trial.writes.items():
        if messages := messages_in(value)[-20:]:
            rows += [replace(message_card(message, None), note=key) for message in messages]
        else:
            rows.append(
                CardRow(key, "text", [Block(clipped(as_json(StandIns().hide(value)), LONG), True)])
            )
    rows += [
        CardRow(tr("It asks"), "purple", [Block(clipped(choice_text(question), LONG))])
        for question in trial.questions
    ]
    if targets := [target for _, target in trial.routes]:
        rows.append(CardRow(tr("Then goes to"), "success", [Block(", ".join(targets))]))
    return rows
