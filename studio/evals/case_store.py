"""A document's saved cases, and making one from a run."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.secrets import Secrets, nameless, places_in
from studio.debugger.replay.recording import Recording
from studio.debugger.threads.history import History
from studio.debugger.threads.naming import public_name
from studio.debugger.threads.run_file import run_bytes
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.documents.document import Document
from studio.evals.cases import Case, Expectation, cases_file, write_cases, write_file
from studio.evals.edits import edits_of
from studio.evals.importing import named, read_cases
from studio.evals.outcome import RunOutcome
from studio.model.chains import is_chain
from studio.protocol.packing import to_json
from studio.protocol.requests import Options, StateEdit
from studio.target import RUN_SUFFIX, Outline, Stored

_UUID = r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
_MOMENT = r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+\d)?"
_SECONDS = r"\d{10}(?:\.\d+)?"
_CHANGING = re.compile(rf"(?<![0-9a-f])(?:({_UUID})|({_MOMENT})|({_SECONDS}))(?![0-9a-f])")


class SavedCases:
    """The cases of one graph, in a file that it shares with the other graphs of its program.

    Each change reads the file first, so that edits made elsewhere are kept.
    """

    def __init__(self, document: Document, history: History, file: Path | None = None) -> None:
        self.file = file or cases_file(document.target)
        self._document, self._history = document, history

    def read(self, file: Path | None = None) -> list[Case]:
        cases, target = self._read_all(file), self._document.target
        stored = {at: _stored(case) for at, case in enumerate(cases) if case.for_graph}
        asked = list(set(stored.values()))
        owners = dict(zip(asked, target.owners(asked), strict=True))
        others = {at for at, each in stored.items() if owners[each] != target.entry}
        return [case for at, case in enumerate(cases) if at not in others]

    def _read_all(self, file: Path | None = None) -> list[Case]:
        if file is None and not self.file.exists():
            return []
        graph = self._document.project.root
        # A chain's state keys are its steps, and none of them is a key of its input.
        keys = {} if is_chain(graph) else {name: key.type for name, key in graph.state.items()}
        return read_cases(file or self.file, keys)

    def add(self, cases: Sequence[Case]) -> list[Case]:
        """Returns them as they were saved, with names that no other case has."""
        self._refuse_secrets(cases)
        return self._append(cases)

    def _append(self, cases: Sequence[Case]) -> list[Case]:
        entry = self._document.target.entry
        own = (replace(case, for_graph=entry or case.for_graph) for case in cases)
        saved = named([*self._read_all(), *own])
        self._history.require_project()
        write_cases(self.file, saved)
        return saved[len(saved) - len(cases) :]

    def change(self, changed: dict[str, Case | None]) -> None:
        """Replace or remove cases by name."""
        before = self._read_all()
        edited = [case for case in changed.values() if case]
        self._refuse_secrets(edited, [case for case in before if case.name in changed])
        cases = (changed.get(case.name, case) for case in before)
        self._history.require_project()
        write_cases(self.file, named([case for case in cases if case]))

    def add_run(self, case: Case, thread: Thread, branch: Branch, recorded: bool) -> Case:
        """It is refused without the run's context and config, since it could not pass."""
        Recording(thread, branch).require_options(Options(case.context, case.config))
        case = _public(case, self._history.secrets())
        return self._append([self.with_recording(case, thread, branch) if recorded else case])[0]

    def with_recording(self, case: Case, thread: Thread, branch: Branch) -> Case:
        file, folder = case.recording, self.file.parent / "recordings"
        if not (file and file.parent == folder and file.suffix == RUN_SUFFIX):
            stem = re.sub(r"\W+", "-", case.name.casefold()).strip("-")[:40] or "case"
            names = (folder / f"{stem}-{number}{RUN_SUFFIX}" for number in range(1, 10**9))
            file = next(name for name in names if not name.exists())
        self._history.require_project()
        save_run(self._document, self._history, thread, branch, file)
        return replace(case, recording=file)

    def _refuse_secrets(self, cases: Sequence[Case], saved: Sequence[Case] = ()) -> None:
        """Hiding could make different rows alike. What `saved` holds is in the file already."""
        known = self._history.secrets()
        written = {place for case in saved for place in _secrets_of(case, known)}
        for case in cases:
            if places := sorted(_secrets_of(case, known) - written):
                raise StudioError(
                    ErrorCode.CASE,
                    "The case “{case}” holds a key or a password, which does not belong in {file}. "
                    "Write {place} for it, and give its value in .env, the context or the config. "
                    "Nothing was saved.",
                    case=case.name,
                    file=self.file.name,
                    place=places[0],
                )


def cases_to_ship(document: Document) -> list[dict[str, Any]]:
    """The cases as a package takes them. Only the editor can replay their recordings.

    One with pins is left out, since the package would run what they stand in for.
    """
    cases = [c for c in SavedCases(document, History(document.target)).read() if not c.pins]
    return [replace(case, recording=None).as_data(document.target.folder) for case in cases]


def _secrets_of(case: Case, known: Secrets) -> set[str]:
    """The place that each secret in it would leave."""
    own = Secrets(case.context)
    own.learn(case.config)
    found = {f"[hidden:{name}]" for name in own.names.values()}
    text = to_json(replace(case, recording=None).as_data(Path()))
    if (hidden := known.hide(text)) != text:
        found |= {*places_in(hidden)} - {*places_in(text)} or {"[hidden:NAME]"}
    return found


def _stored(case: Case) -> Stored:
    """The nodes that a case expects tell its graph, should that be renamed."""
    paths = (each.value for each in case.expect if each.kind == "path")
    return Stored(case.for_graph, Outline(frozenset(name for path in paths for name in path)))


def save_run(
    document: Document, history: History, thread: Thread, branch: Branch, file: Path
) -> None:
    write_file(file, run_bytes(history, thread, branch, dict(document.project.root.positions)))


def case_of(
    history: History, thread: Thread, branch: Branch, recorded: bool, given: Options | None = None
) -> Case:
    """It expects what the run did. A live model's words are expected only if they are recorded."""
    recording, outcome = Recording(thread, branch), RunOutcome(thread, branch)
    recording.require_whole()
    if not (branch.ended and recording.turns) or branch.ended.status == "paused":
        raise StudioError(
            ErrorCode.REQUEST, "This run is paused. Let it finish, and then save it as a test."
        )
    if any(turn.abandoned for turn in recording.turns):
        raise StudioError(
            ErrorCode.REQUEST,
            "New input was given before an earlier run on this thread had finished, which a case "
            "cannot repeat. Run it in a new thread, and save that.",
        )
    expect = [Expectation("path", outcome.path)]
    expect += [Expectation("tool", name) for name in dict.fromkeys(n for n, _ in outcome.tools)]
    if branch.ended.status != "done":
        expect.append(Expectation("status", branch.ended.status))
    settled = recorded or all(call.kind != "model" for call in outcome.trace.calls)
    if settled and outcome.path:
        last = outcome.output_key
        steps = [
            step for step in branch.path_to() if not step.saved.namespace and step.saved.writers
        ]
        written = sorted(key for step in steps[-1:] for key in step.saved.writers)
        for key in written if last is None else [last]:
            if not key or key in outcome.state:
                expect.append(_expected_value(outcome, key, branch.ended.time))
    first, *rest = (json.loads(to_json(turn.input)) for turn in recording.turns)
    answers = [answer for turn in recording.turns for answer in turn.answers]
    nodes = Counter(answer.node for answer in answers)
    answers = [a if nodes[a.node] > 1 else replace(a, question=None) for a in answers]
    name = public_name(thread.name, outcome.secrets).removeprefix("Replay: ")
    case = Case(
        name or thread.id,
        first,
        rest,
        answers,
        expect,
        state_edits=edits_of(history, thread, branch),
        pins=recording.pins,
        had_store=recording.had_store,
    )
    if given:
        case = replace(case, context=given.context, config=given.config)
    return _public(case, outcome.secrets)


def _public(case: Case, secrets: Secrets) -> Case:
    """The case with names in place of secrets. Its runs get back those that are set."""
    secrets.learn(case.context)
    secrets.learn(case.config)
    hide = secrets.hide_found
    return replace(
        case,
        input=hide(case.input),
        then=hide(case.then),
        context=hide(case.context),
        config=hide(case.config),
        answers=[replace(a, value=hide(a.value), question=hide(a.question)) for a in case.answers],
        expect=[replace(each, value=hide(each.value)) for each in case.expect],
        state_edits=[
            replace(e, given=hide(e.given), changes=[_public_change(c, secrets) for c in e.changes])
            for e in case.state_edits
        ],
        pins=[replace(pin, value=hide(pin.value)) for pin in case.pins],
        name=hide(case.name),
    )


def _public_change(change: StateEdit, secrets: Secrets) -> StateEdit:
    field = {change.path[-1]: change.value}  # Its name may be what marks it as a secret.
    secrets.learn_fields([field])
    return replace(change, value=next(iter(secrets.hide_found(field).values())))


def _expected_value(outcome: RunOutcome, key: str, when: float) -> Expectation:
    """The exact value, unless it holds random ids or the time of the run, which will differ."""
    today = datetime.fromtimestamp(when, UTC).date()
    days = {str(today + timedelta(days)) for days in (-1, 0, 1)}  # It may be in any time zone.
    outcome.secrets.learn_fields([outcome.state])
    text, pattern, end = nameless(outcome.public(outcome.text(key))), "", 0
    for found in _CHANGING.finditer(text):
        uuid, moment, seconds = found.groups()
        if uuid or (moment[:10] in days if moment else abs(float(seconds) - when) < 86400):
            pattern += re.escape(text[end : found.start()])
            pattern += _UUID if uuid else _MOMENT if moment else _SECONDS
            end = found.end()
    if pattern:
        return Expectation("pattern", f"^{pattern}{re.escape(text[end:])}$", key)
    return Expectation("exact", json.loads(to_json(outcome.value(key))), key)
