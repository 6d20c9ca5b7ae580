"""The question before a project from elsewhere first runs, and what is kept for each project."""

from __future__ import annotations

import hashlib
import os
import sys
from typing import TYPE_CHECKING

from studio.documents import Capability
from studio.target import Target
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.i18n import tr
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import XS, M
from studio.ui.kit.widgets import Glyph, column, frame, label, row

if TYPE_CHECKING:
    from studio.ui.run.view import RunView

_TRACING = ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2")


def setting_key(target: Target, name: str) -> str:
    """Kept with the user's own preferences, so that a project cannot bring it along."""
    return f"project-{hashlib.sha256(bytes(target.file)).hexdigest()[:24]}/{name}"


def trust(target: Target) -> None:
    remember(setting_key(target, "trusted"), True)


def is_trusted(target: Target) -> bool:
    return bool(recall(setting_key(target, "trusted"), False))


def interpreter(view: RunView) -> str:
    from studio.debugger.program import find_python

    return view.session.runners.python or find_python(view.document.target)


async def agreed(view: RunView) -> bool:
    from studio.ui.kit.dialogs.form import FormDialog

    document = view.document
    if is_trusted(document.target):
        return True
    listed = _facts(view)
    dialog = FormDialog(
        view.shell,
        tr("Run “{title}”?", title=document.title),
        tr(
            "It was not made here. Its Python runs with your rights: it can read and change your "
            "files and use the network. You are asked only once."
        ),
    )
    facts = column(spacing=M, margin=M)
    for glyph, title, text in listed:
        words = column(label(title, "field"), label(text, wrap=True), spacing=XS // 2)
        facts.addLayout(row(Glyph(glyph, "muted", 28, tile=True), words, spacing=M))
    dialog.form.addWidget(frame(facts, "box"))
    dialog.add_buttons(tr("Trust and run")).setFocus()
    if yes := await answered(dialog):
        trust(document.target)
    return yes


def _facts(view: RunView) -> list[tuple[str, str, str]]:
    from studio.debugger.api_keys import read_env_file

    document, program = view.document, view.document.program()
    if document.can(Capability.GENERATED_CODE):
        reaches = "\n".join(document.module().reaches) or tr("None in its forms")
    else:
        reaches = tr("Whatever its code chooses. Loading it runs {file}.", file=program.file.name)
    keys = [f"{key.name} → {key.host}" if key.host else key.name for key in program.secrets]
    own = {**read_env_file(document.target), **document.target.env}
    if others := sorted(own.keys() - {key.name for key in program.secrets}):
        keys.append(tr("From the project’s .env: {names}", names=", ".join(others)))
    env = {**os.environ, **program.env()}
    if any(env.get(name, "").lower() == "true" for name in _TRACING):
        host = env.get("LANGSMITH_ENDPOINT") or env.get("LANGCHAIN_ENDPOINT") or "LangSmith"
        tracing = tr("On: prompts and state are sent to {host}", host=host)
    else:
        tracing = tr("Off")
    python = interpreter(view)
    return [
        ("globe", tr("Hosts and commands"), reaches),
        (
            "key",
            tr("API keys"),
            "\n".join(keys) or tr("None named. Code can read your environment."),
        ),
        ("terminal", tr("Python"), tr("The editor’s own") if python == sys.executable else python),
        ("broadcast", tr("Tracing"), tracing),
    ]
