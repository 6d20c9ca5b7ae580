"""Asks before a project that was not made here first runs, and keeps each project's settings."""

from __future__ import annotations

import os
import sys
from dataclasses import replace

from studio.debugger.api_keys import read_env_file
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.local.process import find_python
from studio.debugger.session import Session
from studio.documents.document import Capability, Document
from studio.target import Target
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import FormDialog
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import XS, M
from studio.ui.kit.widgets import Glyph, column, frame, label, row
from studio.ui.workspace.project_settings import setting_key
from studio.ui.workspace.shell import Shell

_TRACING = ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2")


def trust(target: Target) -> None:
    remember(setting_key(target, "trusted"), True)


def is_trusted(target: Target) -> bool:
    return bool(recall(setting_key(target, "trusted"), False))


def interpreter(session: Session) -> str:
    return session.runners.python or find_python(session.target)


def restore_settings(session: Session) -> None:
    session.runners.python = recall(setting_key(session.target, "python"), "") or None
    live_tokens = recall(setting_key(session.target, "live-tokens"), False)
    session.options = replace(session.options, live_tokens=live_tokens)


def set_live_tokens(session: Session, on: bool) -> None:
    session.options = replace(session.options, live_tokens=on)
    remember(setting_key(session.target, "live-tokens"), on)


def set_interpreter(session: Session, python: str) -> None:
    """Run the project with this Python from now on. With an empty string, it is found anew."""
    session.runners.python = python or None
    remember(setting_key(session.target, "python"), python)


async def ask_trust(shell: Shell, session: Session) -> bool:
    """Whether the project's code may run. The user is asked once for each project."""
    document = shell.workspace.document
    if is_trusted(document.target) or not session.can(Ability.LOCAL_CODE):
        return True
    listed = _facts(document, interpreter(session))
    dialog = FormDialog(
        shell,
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


def _facts(document: Document, python: str) -> list[tuple[str, str, str]]:
    program = document.program()
    if document.can(Capability.GENERATED_CODE):
        reaches = "\n".join(map(translated, document.module().reaches)) or tr("None in its forms")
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
