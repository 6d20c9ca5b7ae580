"""The interface that drawn projects and hand-written programs share, and how both are saved."""

from __future__ import annotations

import difflib
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from enum import Flag, auto
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Protocol

from studio.compiler.module import Module
from studio.core.errors import ErrorCode, StudioError
from studio.core.files import name_in, write_together
from studio.core.text import Text
from studio.debugger.backends.local_backend import LocalBackend
from studio.debugger.program import Program
from studio.debugger.session import Session
from studio.debugger.threads.versions import Version
from studio.documents import merging, moving, recovery
from studio.documents.files import changed_since, read_if_present
from studio.model.kinds import Kinds, Problem
from studio.model.project import Project
from studio.protocol.graphs import GraphInfo
from studio.target import Target

Contents = Mapping[Path, bytes]


class Capability(Flag):
    """What a sort of document offers. Features ask for one of these, and never for the sort."""

    LOCAL_CODE = auto()
    """Its code is on this machine, so it can be run, tested and versioned."""
    GENERATED_CODE = auto()
    """Its code is compiled from the picture, so each line leads back to a field, and it exports."""
    FORMS = auto()
    """Its parts are kept as the values of their forms. Otherwise a form is written out as code."""
    SUBGRAPHS = auto()
    """It takes parts that are more than one node: subgraphs and counted loops."""
    ENTRY = auto()
    """Its graph is whatever an entry gives once it is loaded, and the user may choose the entry."""


class Snapshot(Protocol):
    """A document at one moment. It is cheap to take and compare, and safe on any thread."""

    def contents(self) -> Contents: ...


class Document(ABC):
    """`project` is the same object for the document's whole life: a reload is an edit of it."""

    project: Project
    capabilities: ClassVar[Capability]
    why_no_edits: Text | None = None
    """If it has a reason, its nodes can be moved and no more."""

    def __init__(self, target: Target, kinds: Kinds) -> None:
        self.target = target
        self.kinds = kinds
        self._on_disk: dict[Path, bytes | None] = {}
        self._saved: Snapshot | None = None
        self._writing = threading.RLock()
        self._saving = threading.Lock()
        """Held by a save, and not by a recovery copy, which leaves the files alone."""
        self._taken = self._written = 0

    def can(self, capability: Capability) -> bool:
        return capability in self.capabilities

    def require_editable(self) -> None:
        if self.why_no_edits:
            raise StudioError(ErrorCode.EDIT, self.why_no_edits)

    @property
    def title(self) -> str:
        return self.project.name or self.target.folder.name

    @property
    def modified(self) -> bool:
        return self._snapshot() != self._saved

    @property
    def files(self) -> list[Path]:
        """The files that the picture was read from, for the window to watch."""
        return list(self._on_disk)

    @property
    def has_lost_folder(self) -> bool:
        """Whether its folder has been renamed or deleted since it was opened."""
        return bool(self._on_disk) and not self.target.file.parent.is_dir()

    @cached_property
    def copies(self) -> recovery.Copies:
        return recovery.Copies(self.target)

    def needed_files(self) -> list[Path]:
        """The other files that the graph names, such as documents to search."""
        return []

    def problems(self) -> list[Problem]:
        return self.prepare_problems()()

    def module(self) -> Module:
        """The code that runs, unsaved edits included. May raise `StudioError`."""
        return self.prepare_python()()

    def python(self) -> str:
        return self.module().source

    @abstractmethod
    def prepare_problems(self) -> Callable[[], list[Problem]]:
        """Take a snapshot now. The returned function checks it, and may run on any thread."""

    @abstractmethod
    def prepare_python(self) -> Callable[[], Module]:
        """Take a snapshot now. The returned function gives its code, and may run on any thread."""

    @abstractmethod
    def program(self) -> Program:
        """What a run needs, unsaved edits included."""

    async def compile_ahead(self) -> None:  # noqa: B027
        """Do the slow part of `program` on another thread, if it has one."""

    def session(self) -> Session:
        """A new session, through which the window runs this document."""
        return Session(LocalBackend(self.target, self.program))

    @abstractmethod
    def _snapshot(self) -> Snapshot: ...

    @abstractmethod
    def _load(self, label: str, unsaved: Contents) -> dict[Path, bytes | None]:
        """Bring the project to what the files hold, `unsaved` first. Returns what was read."""

    @abstractmethod
    def reveal(self, info: GraphInfo) -> None:
        """Add, read-only, what the really loaded graph has and the picture lacks."""

    def recall(self, version: Version) -> None:  # noqa: B027
        """Fill in its agents from a stored run, as far as that still holds for the code."""

    def save(self, overwrite: bool = False) -> None:
        self.prepare_save(overwrite)()

    def prepare_save(self, overwrite: bool = False) -> Callable[[], None]:
        """Take a snapshot now. The returned function writes it, and may run on any thread."""
        snapshot = self._snapshot()
        turn = self._take_turn()

        def write() -> None:
            with self._writing, self._saving:
                if turn > self._written:
                    self._write(snapshot.contents(), overwrite)
                    self._saved, self._written = snapshot, turn
                    self.copies.discard_own()

        return write

    def save_in(self, folder: Path) -> Target:
        """Save it elsewhere, once it has lost its folder. Returns what to open from now on."""
        with self._writing:
            target = moving.save_in(folder, self.target, self._on_disk, self.unsaved())
            self.discard_recovery()
        return target

    def unsaved(self) -> Contents:
        """The files that saving would change."""
        return self._changed(self._snapshot().contents())

    def diff(self) -> str:
        """What saving would change, as a unified diff."""
        return self.prepare_diff()()

    def prepare_diff(self) -> Callable[[], str]:
        reviewed, on_disk, folder = self._reviewed(), dict(self._on_disk), self.target.folder

        return lambda: unified_diff(on_disk, reviewed(), folder)

    def changed_on_disk(self) -> bool:
        """Whether another program has changed a file since it was last read or saved."""
        if not self._saving.acquire(blocking=False):
            return False  # Our own save is under way, and it makes the same check.
        try:
            return any(read_if_present(file) != data for file, data in self._on_disk.items())
        finally:
            self._saving.release()

    def read_ahead(self, unsaved: Contents) -> None:  # noqa: B027
        """Do the slow part of the next reload or merge, if it has one. It may run on any thread."""

    def reload(self) -> None:
        """Take what is on disk, as one undo step. On `StudioError` the picture stays."""
        with self._writing:
            self._on_disk = self._load(Text("Reload"), {})
            self._saved, self._written = self._snapshot(), self._take_turn()

    def prepare_merge(self) -> Callable[[], Callable[[], bool]]:
        """Take a snapshot now. The returned function merges it with the disk, on any thread.

        That gives the function that takes the result as one undo step, or returns false if there
        have been edits or a save since. Both raise `CHANGED_ON_DISK` for a conflict.
        """
        snapshot, on_disk, bases = self._snapshot(), self._on_disk, self._bases()

        def merge() -> Callable[[], bool]:
            ours = self._changed(snapshot.contents())
            theirs = {file: read_if_present(file) for file in ours}
            merged = {x: merging.merge_file(x, bases.get(x), ours[x], theirs[x]) for x in ours}
            self.read_ahead(merged)

            def take() -> bool:
                with self._writing:
                    if self._snapshot() != snapshot or self._on_disk is not on_disk:
                        return False
                    self._on_disk = self._load_merged(Text("Merge"), merged) | theirs
                    self._written = self._take_turn()
                    self._rebase(merged)
                    return True

            return take

        return merge

    def texts(self) -> Contents:
        """The files that make the graph, with unsaved edits."""
        return {}

    def is_source(self, file: Path) -> bool:
        """Whether the file can be one of `texts`, and so is restored with a version."""
        return file == self.target.file

    def code_texts(self, texts: Contents) -> dict[str, str]:
        """The Python that the user wrote, by the name under which versions compare it."""
        return {}

    def model_source(self, model: str) -> tuple[Program, str]:
        """A program, and code to run beside it that puts the named model in `part`.

        With no name it is the model for judging, and empty code stands for the graph's own.
        """
        maker = f"import langchain.chat_models as chat\npart = chat.init_chat_model({model!r})"
        named = f"part = {model}" if model.isidentifier() else maker
        return self.program(), named if model else ""

    def replace_texts(self, label: str, texts: Contents) -> None:
        """Give files new contents as one undo step. The saved files stay as they are."""
        for file in self._load(label, {**self.texts(), **texts}):
            self._on_disk.setdefault(file, read_if_present(file))

    def prepare_recovery(self, drafts: Sequence[recovery.Draft] = ()) -> Callable[[], None]:
        """Like `prepare_save`, for the copy of unsaved edits that outlives a crash."""
        snapshot, modified = self._snapshot(), self.modified
        turn = self._take_turn()

        def write() -> None:
            with self._writing:
                if turn < self._written:
                    return
                if not modified and not drafts:
                    self.copies.discard_own()
                else:
                    contents = self._changed(snapshot.contents())
                    bases = self._bases()
                    self.copies.keep(contents, {x: bases.get(x) for x in contents}, drafts)

        return write

    def recoverable(self) -> list[recovery.Copy]:
        """The edits that other windows left unsaved, the newest first."""
        found = []
        for copy in self.copies.abandoned():
            if copy.drafts or any(read_if_present(x) != new for x, new in copy.contents.items()):
                found.append(copy)
            else:
                copy.discard()  # Its edits are saved.
        return found

    def restore(self, copy: recovery.Copy) -> None:
        """Merge a copy's edits in, as one undo step. A conflict raises `CHANGED_ON_DISK`."""
        now, merged = {**self._on_disk, **self.unsaved()}, {}
        for file, data in copy.contents.items():
            current = now[file] if file in now else read_if_present(file)
            if copy.bases is not None:
                base = copy.bases.get(file)
            elif changed_since(file, copy.time) and current != data:
                raise merging.conflict(file)
            else:
                base = read_if_present(file)
            merged[file] = merging.merge_file(file, base, data, current)
        for file in self._load_merged(Text("Recover"), {**self.texts(), **merged}):
            self._on_disk.setdefault(file, read_if_present(file))
        self._restored(merged)

    def discard_recovery(self) -> None:
        with self._writing:
            self._written = self._take_turn()
            self.copies.discard_own()

    def _bases(self) -> Mapping[Path, bytes | None]:
        """The files as they would be with no unsaved edits."""
        return self._on_disk

    def _load_merged(self, label: str, merged: Contents) -> dict[Path, bytes | None]:
        try:
            self._refuse_flaws(merged)
            return self._load(label, merged)
        except StudioError:
            raise merging.conflict(self.target.file) from None

    def _refuse_flaws(self, merged: Contents) -> None:  # noqa: B027
        """Raise `StudioError` if files that are each sound do not fit together."""

    def _restored(self, merged: Contents) -> None:  # noqa: B027
        """The project now shows `merged`, and the saved files are as they were."""

    def _rebase(self, merged: Contents) -> None:  # noqa: B027
        """The project now shows `merged`, and `_on_disk` has what the other program wrote."""

    def _reviewed(self) -> Callable[[], Contents]:
        return self._snapshot().contents

    def _take_turn(self) -> int:
        # Writes may reach their threads out of order; an older one must not undo a newer.
        self._taken += 1
        return self._taken

    def _changed(self, contents: Contents) -> Contents:
        return {file: data for file, data in contents.items() if data != self._on_disk.get(file)}

    def _write(self, contents: Contents, overwrite: bool) -> None:
        if self.has_lost_folder:
            raise StudioError(
                ErrorCode.DOCUMENT,
                "The folder {folder} was renamed or deleted. Save the project in another one.",
                folder=self.target.file.parent,
            )
        current = {file: read_if_present(file) for file in contents}
        for file, data in contents.items():
            if not overwrite and current[file] not in (None, data, self._on_disk.get(file)):
                raise merging.conflict(file)
        try:
            write_together({x: data for x, data in contents.items() if data != current[x]})
        except OSError as error:
            raise StudioError(
                ErrorCode.DOCUMENT,
                "{file} was not saved: {cause}. The file is unchanged and your edits are still "
                "open.",
                file=self.target.file,
                cause=error.strerror,
            ) from None
        self._on_disk = {**self._on_disk, **contents}


def unified_diff(old: Mapping[Path, bytes | None], new: Contents, folder: Path) -> str:
    lines: list[str] = []
    for file, data in new.items():
        name = name_in(folder, file)
        before, after = _lines(old.get(file) or b""), _lines(data)
        lines += difflib.unified_diff(before, after, name, name, lineterm="")
    return "".join(f"{line}\n" for line in lines)


def _lines(data: bytes) -> list[str]:
    return data.decode(errors="replace").splitlines()
