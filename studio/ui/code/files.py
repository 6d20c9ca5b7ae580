"""Chooses a file of the project, and edits it here or in the user's own editor."""

from __future__ import annotations

import asyncio
import os
import shlex
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QLineEdit

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import write_atomically
from studio.core.text import Text
from studio.model.decoding import declared_encoding
from studio.target import is_notebook
from studio.ui.code.places import Places, is_code
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import FormDialog
from studio.ui.kit.dialogs.picker import Picker
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import Entry
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.widgets import styled
from studio.ui.workspace.shell import Shell

_MOST_FILES = 20_000
_SKIPPED = {"node_modules", "site-packages", "__pycache__"}
_EDITORS = (
    "code --goto {file}:{line}",
    "cursor --goto {file}:{line}",
    "pycharm --line {line} {file}",
    "zed {file}:{line}",
    "subl {file}:{line}",
)


def language_of(file: Path) -> str:
    return "python" if is_code(file) else "json" if file.suffix == ".json" else "text"


async def pick_file(shell: Shell, folder: Path, show: Callable[[Path], object]) -> None:
    files = await asyncio.to_thread(lambda: list(islice(_walk(folder), _MOST_FILES)))
    entries = [
        Entry(
            file.relative_to(folder).as_posix(),
            partial(show, file),
            "file-code" if is_code(file) else "file-text",
        )
        for file in sorted(files, key=lambda file: not is_code(file))
    ]
    Picker(shell, tr("Open a file of the project"), entries)


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        is_environment = "pyvenv.cfg" in names
        kept = (name for name in folders if name[0] != "." and name not in _SKIPPED)
        folders[:] = [] if is_environment else sorted(kept)
        yield from (Path(parent, n) for n in sorted(names) if n[0] != "." and not is_environment)


async def edit_here(shell: Shell, places: Places, file: Path, line: int) -> bool:
    """A file of the open program changes as any edit does. Another is written at once."""
    if is_notebook(file):
        raise StudioError(ErrorCode.EDIT, "A notebook is edited in Jupyter, or in your own editor.")
    before, is_ours = places.data_of(file), places.is_in_document(file)
    dialog = FormDialog(shell, file.name, width=min(900, shell.width() - 80))
    editor = CodeEditor(language_of(file))
    editor.setAccessibleName(file.name)
    editor.set_text(places.text_of(file))
    editor.setFixedHeight(max(shell.height() - 280, 200))
    dialog.form.addWidget(editor)

    async def save() -> bool:
        if places.data_of(file) != before:
            raise StudioError(
                ErrorCode.CHANGED_ON_DISK,
                "Another program has changed {file} since you began. Copy your text, and open the "
                "file again.",
                file=file.name,
            )
        text = editor.text().replace("\n", "\r\n" if b"\r\n" in before else "\n")
        try:
            data = text.encode(declared_encoding(before))
            if is_ours:
                shell.workspace.document.replace_texts(Text("Edit"), {file: data})
            else:
                write_atomically(file, data)
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", error)
            raise StudioError(
                ErrorCode.DOCUMENT, "{file} was not saved: {cause}.", file=file.name, cause=cause
            ) from None
        return True

    dialog.offer(tr("Apply") if is_ours else tr("Save"), save)
    editor.go_to(line)
    editor.setFocus()
    return await answered(dialog)


async def edit_outside(shell: Shell, file: Path, line: int) -> None:
    """The system's own choice is not used, since on Windows that may run the file."""
    if not (command := recall("editor", "") or await choose_editor(shell)):
        return
    program, *words = (
        word.replace("{line}", str(line)).replace("{file}", str(file)) for word in _words(command)
    )
    started, _ = QProcess.startDetached(shutil.which(program) or program, words)
    if not started:
        choose = tr("Choose the editor…"), partial(choose_editor, shell)
        shell.notify(tr("{program} could not be started.", program=program), "error", [choose])


async def choose_editor(shell: Shell) -> str:
    about = tr("The command that opens a file at a line. It is used for all projects.")
    dialog = FormDialog(shell, tr("Your editor"), about)
    found = next((each for each in _EDITORS if shutil.which(each.split()[0])), "")
    field = styled(QLineEdit(recall("editor", "") or found, placeholderText=_EDITORS[0]), "mono")
    field.setAccessibleName(tr("Command"))
    dialog.form.addWidget(field)

    async def keep() -> bool:
        words = _words(field.text())
        if not any("{file}" in word for word in words[1:]):
            raise StudioError(
                ErrorCode.FORM, "Write {place} where the file's name goes.", place="{file}"
            )
        if not shutil.which(words[0]):
            raise StudioError(ErrorCode.FORM, "There is no program {program}.", program=words[0])
        remember("editor", field.text().strip())
        return True

    dialog.offer(tr("Use it"), keep)
    return str(recall("editor", "")) if await answered(dialog) else ""


def _words(command: str) -> list[str]:
    """Backslashes stay, for the paths of Windows."""
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError:
        raise StudioError(ErrorCode.FORM, "A quote in the command is not closed.") from None
