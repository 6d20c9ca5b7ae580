"""A data folder, with the program that is recording into it."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from studio.debugger.backends.attached.backend import AttachedBackend
from studio.debugger.backends.attached.command import ShellCommand
from studio.debugger.backends.attached.processes import Processes
from studio.documents.read_only.recorded import RecordedDocument
from studio.hosted.environment import Settings
from studio.model.kinds import Kinds
from studio.protocol.attached import Launch
from studio.target import DataFolder


class AttachedDocument(RecordedDocument):
    """It listens for the program from when it is made until it is closed."""

    def __init__(self, launch: Launch, kinds: Kinds) -> None:
        self.launch, self.processes = launch, Processes()
        self.command: ShellCommand | None = None
        folder, address = Path(launch.folder), self.processes.listener.address
        self._settings = Settings.at(folder, window=address, keep_alive=launch.keep_alive)
        target = DataFolder(Path(self._settings.data_folder), folder)
        backend = partial(AttachedBackend, target, self.processes)
        super().__init__(backend, folder.name, kinds)

    def start_command(self) -> ShellCommand:
        env, private = self._settings.environment(os.environ), self.processes.listener.folder
        if self.command:
            self.command.close()
        self.command = ShellCommand(self.launch.line, self.target.folder, env, private)
        return self.command

    def close(self) -> None:
        if self.command:
            self.command.close()
        self.processes.close()
