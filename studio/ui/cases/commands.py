"""The commands that save a case and run the cases."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from studio.debugger.run_rules import RunRules
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr

if TYPE_CHECKING:
    from studio.ui.cases.panel import CasesPanel


def case_commands(rules: RunRules, panel: Callable[[], CasesPanel]) -> list[Command]:
    command = partial(Command, menu="test/cases")
    return [
        command(
            "run.save_test",
            tr("Save as test…"),
            lambda: panel().save_run(),
            icon="test-tube",
            enabled=lambda: rules.can_use_branch,
        ),
        command("run.cases", tr("Run the cases"), lambda: panel().run_all(), keys="Ctrl+Shift+R"),
    ]
