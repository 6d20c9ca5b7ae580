"""Expressions that are evaluated again for whichever step or frame is shown."""

from __future__ import annotations

import asyncio
import contextlib
import json
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from studio.core.errors import StudioError
from studio.debugger.evaluating import Evaluation, Scope, loaded_process
from studio.debugger.session import Session
from studio.ui.code.stack import Variable
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.preferences import recall, remember
from studio.ui.workspace.project_settings import setting_key
from studio.ui.workspace.shell import Shell

PATIENCE = 5
"""Seconds after which a watch is cancelled, and left alone until the user asks again."""
_SETTLE = 0.03
"""Seconds for which a step must stay shown, so that scrubbing evaluates only the last."""


def recall_expressions(session: Session, name: str) -> list[str]:
    """They are kept with the user's own settings, where a project cannot plant any."""
    with contextlib.suppress(ValueError, TypeError):
        return list(map(str, json.loads(recall(setting_key(session.target, name), "[]"))))
    return []


def remember_expressions(session: Session, name: str, expressions: Sequence[str]) -> None:
    secrets = session.history.secrets()
    harmless = [code for code in expressions if secrets.hide(code) == code]
    remember(setting_key(session.target, name), json.dumps(harmless))


class Watches(QObject):
    """They never load the program, so they run only once the user has run or loaded it."""

    changed = Signal()

    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, session
        self.expressions = recall_expressions(session, "watches")
        self._values: dict[str, Variable] = {}
        self._digests: dict[str, str] = {}
        self._slow: set[str] = set()
        self._shown: tuple[object, ...] | None = None
        self._work: asyncio.Task[None] | None = None

    @property
    def rows(self) -> list[Variable]:
        unknown = tr("Not evaluated yet")
        return [self._values.get(c) or Variable(c, unknown, "faint") for c in self.expressions]

    def set(self, expressions: Sequence[str]) -> None:
        self.expressions = list(dict.fromkeys(expressions))
        remember_expressions(self._session, "watches", self.expressions)
        self._slow.intersection_update(expressions)
        self.expire()

    def expire(self, even_slow: bool = False) -> None:
        """Have the next `follow` evaluate them again."""
        self.fade()
        if even_slow:
            self._slow.clear()

    def fade(self) -> None:
        """The run has moved on, and the values must not pass for those of where it is now."""
        if self._shown:
            self._shown = None
            if self._work:
                self._work.cancel()
            self._values = {c: shown._replace(token="faint") for c, shown in self._values.items()}
            self.changed.emit()

    def follow(self, scope: Scope, moment: int | None) -> None:
        """`moment` tells one pause from the next in the same frame."""
        process = loaded_process(self._session)
        if (shown := (scope, moment, process)) == self._shown:
            return
        self.fade()
        self._shown = shown
        if process and scope and self.expressions:
            self._work = self._shell.spawn(self._evaluate_all(scope))
        else:
            self._values = {}
        self.changed.emit()

    async def _evaluate_all(self, scope: Scope) -> None:
        await asyncio.sleep(_SETTLE)
        wanted = [code for code in self.expressions if code not in self._slow]
        await asyncio.gather(*(self._evaluate(code, scope) for code in wanted))

    async def _evaluate(self, code: str, scope: Scope) -> None:
        evaluation, before = Evaluation(self._session, code, scope), self._values.get(code)
        digest = ""
        try:
            result = await asyncio.wait_for(evaluation.result(load=False), PATIENCE)
        except asyncio.CancelledError:
            evaluation.abandon()
            raise
        except TimeoutError:
            self._slow.add(code)
            self._shell.spawn(evaluation.cancel())
            shown = Variable(code, tr("Cancelled after {n} seconds.", n=PATIENCE), "danger")
        except StudioError as error:
            shown = Variable(code, translated(error.message), "danger")
        else:
            digest = result.digest
            differs = before is not None and self._digests[code] != digest
            shown = Variable(code, result.text, "warning" if differs else "text")
            if result.error:
                shown = Variable(code, translated(result.error.message), "faint")
        self._values[code], self._digests[code] = shown, digest
        self.changed.emit()
