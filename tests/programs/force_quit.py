"""Edits the project in the given folder around a run, and ends with no chance to clean up."""

import asyncio
import os
import sys
from pathlib import Path

import qasync
from PySide6.QtWidgets import QApplication

from tests.support.running import Running
from tests.support.window import Driver

loop = qasync.QEventLoop(QApplication([]))
asyncio.set_event_loop(loop)
ui = Driver(loop, Path(sys.argv[1]))
run = Running(ui)
run.open(ui.folder)
ui.fill("Project name", "Before\n")
run.start()
assert run.status == "Finished"
ui.editor.right.show_tab("inspector")
ui.fill("Project name", "Before and after\n")
ui.until(lambda: not ui.editor.saving.is_busy)
os._exit(9)
