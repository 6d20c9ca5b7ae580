"""Which commands a database or a server cannot honour, each with the reason."""

from __future__ import annotations

from studio.debugger.threads.positions import step_before
from studio.ui.kit.i18n import tr
from studio.ui.run.view import RunView

_ONLY_LOOK = ("run.compare", "run.follow")
_NEED_CODE = ("save", "diff", "folder", "add-key", "run.ide")
_THREAD_CHANGES = ("thread.rename", "thread.export", "thread.delete")
EDIT_AND_PAUSE = "run.edit-and-pause"


def without_code() -> dict[str, str]:
    return dict.fromkeys(_NEED_CODE, tr("That needs the graph’s code, which is not open here."))


def in_database(view: RunView) -> dict[str, str]:
    reason = tr("A database is only read. Copy the thread into a project to run it.")
    running = [name for name in view.shell.commands.table if name.startswith("run.")]
    return {name: reason for name in (*running, *_THREAD_CHANGES) if name not in _ONLY_LOOK}


def on_server(view: RunView) -> dict[str, str]:
    inside = ["run.into", "run.out"]
    inside += ["run.fork", "run.edit"] if view.step and view.step.path else []
    earlier = step_before(view.moment) if view.moment and not view.in_past else None
    inside += ["run.back"] if earlier and earlier.path else []
    inside += ["run.break", "run.until"] if view.workspace.path else []
    return {
        **dict.fromkeys(inside, tr("A server does not pause or fork inside a subgraph.")),
        **dict.fromkeys(_THREAD_CHANGES, tr("A server’s threads are not managed from here.")),
        "run.pause": tr("A server cannot hold a run in progress. Stop it, or set a breakpoint."),
        "run.alone": tr("A server cannot run one node alone without saving it."),
        "run.condition": tr("A server does not break on conditions, changes or errors."),
        EDIT_AND_PAUSE: tr("A server applies an exact edit only as it runs on."),
    }
