"""The results of running cases, and where the latest are kept."""

from __future__ import annotations

import contextlib
import json
import statistics
from dataclasses import asdict, dataclass, field, is_dataclass, replace
from typing import Any, Literal

from studio.core.text import Text
from studio.debugger.threads.history import CASE_THREADS, History
from studio.evals.cases import Case, write_file

KEPT = 20
"""How many evaluations of a graph are kept, with their threads."""

Status = Literal["pending", "passed", "failed", "error", "cancelled"]


@dataclass
class Check:
    label: str
    passed: bool
    detail: str
    score: float | None = None
    """From 0 to 1. Higher is better, so that of a negated expectation is turned round."""


@dataclass
class Result:
    case: str
    attempt: int
    thread: str
    status: Status = "pending"
    """`failed` is an expectation that was not met, and `error` a run that could not be judged."""
    message: str = ""
    output: str = ""
    seconds: float | None = None
    tokens: int | None = None
    cost: float | None = None
    replayed: bool = False
    checks: list[Check] = field(default_factory=list)
    score: float | None = None
    """The mean score of its expectations that give one. It is 0 if the run went wrong."""
    calls: int | None = None
    """The replies that it had from models."""

    def end_unchecked(self, status: Status, message: str, case: Case) -> None:
        """Left without a score, a version that crashes on the hard cases would seem better."""
        self.status, self.message = status, message
        self.score = 0.0 if any(each.at_least is not None for each in case.expect) else None


@dataclass(frozen=True)
class Summary:
    passed: int
    judged: int
    cancelled: int
    seconds: float | None
    """The median time of a case."""
    tokens: int | None
    cost: float | None
    mean_score: float | None

    @property
    def score(self) -> float | None:
        return self.passed / self.judged if self.judged else None


@dataclass
class Evaluation:
    id: str
    label: str
    """The version and model that were tried."""
    time: float
    version: str = ""
    results: list[Result] = field(default_factory=list)
    watched: list[list[str]] = field(default_factory=list)
    """The path and digest of each file that the runs depended on, and that the version lacks."""
    graph: str = ""
    """Its owner at the time. Its threads know better, but a case that never began has none."""

    def summary(self) -> Summary:
        judged = [r for r in self.results if r.status not in ("pending", "cancelled")]
        timed = [result for result in judged if result.seconds is not None]
        scores = [result.score for result in judged if result.score is not None]
        return Summary(
            passed=sum(result.status == "passed" for result in judged),
            judged=len(judged),
            cancelled=sum(result.status == "cancelled" for result in self.results),
            seconds=statistics.median(r.seconds or 0 for r in timed) if timed else None,
            tokens=_total([result.tokens for result in timed]),
            cost=_total([result.cost for result in timed]),
            mean_score=statistics.fmean(scores) if scores else None,
        )

    def worst(self) -> Result:
        """The first result that went wrong, or else the first."""
        return next((r for r in self.results if r.status in ("failed", "error")), self.results[0])

    def by_case(self) -> dict[str, Evaluation]:
        cases: dict[str, Evaluation] = {}
        for result in self.results:
            if result.case not in cases:
                cases[result.case] = replace(self, results=[])
            cases[result.case].results.append(result)
        return cases

    def as_data(self) -> dict[str, Any]:
        summary, data = self.summary(), asdict(self)
        del data["watched"], data["graph"]
        return {**data, "summary": {**asdict(summary), "score": summary.score}}


def thread_prefix(evaluation_id: str) -> str:
    return f"{CASE_THREADS}{evaluation_id}:"


def _total(values: list[Any]) -> Any:
    return None if None in values or not values else sum(values)


def _stored(value: Any) -> Any:
    """A message keeps its template, so that it is translated when it is read again."""
    if isinstance(value, Text):
        return {"template": value.template, "values": list(map(_stored, value.values.items()))}
    if isinstance(value, list | tuple):
        return list(map(_stored, value))
    return {k: _stored(item) for k, item in vars(value).items()} if is_dataclass(value) else value


def _revived(data: dict[str, Any]) -> Any:
    return Text(data["template"], **dict(data["values"])) if "template" in data else data


class Evaluations:
    """The stored evaluations of one graph."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._folder = (
            history.folder / "evaluations" / history.graph.replace("/", "~").replace(":", "~")
        )

    def ids(self) -> list[str]:
        """The evaluations' ids, newest first."""
        found = sorted((file.stem for file in self._folder.glob("*.json")), reverse=True)
        return list(filter(self._is_own, found))

    def _is_own(self, evaluation_id: str) -> bool:
        owner = self._history.owner_of(thread_prefix(evaluation_id))
        if owner is None and (evaluation := self.read(evaluation_id)):
            owner = evaluation.graph
        return not owner or owner == self._history.owner

    def read(self, evaluation_id: str) -> Evaluation | None:
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            stored = (self._folder / f"{evaluation_id}.json").read_bytes()
            data = json.loads(stored, object_hook=_revived)
            results = [
                Result(**{**result, "checks": [Check(**check) for check in result["checks"]]})
                for result in data["results"]
            ]
            return Evaluation(**{**data, "results": results})
        return None

    def result_of(self, thread_id: str) -> Result | None:
        """The result of the case that made a thread, if one did."""
        own = (each for each in self.ids() if thread_id.startswith(thread_prefix(each)))
        results = (r for each in filter(None, map(self.read, own)) for r in each.results)
        return next((result for result in results if result.thread == thread_id), None)

    def latest(self) -> dict[str, Evaluation]:
        """By the name of a case, its results from the last time that it ran to its end."""
        found: dict[str, Evaluation] = {}
        for evaluation in filter(None, map(self.read, self.ids())):
            found = {
                n: own for n, own in evaluation.by_case().items() if own.summary().judged
            } | found
        return found

    def keep(self, evaluation: Evaluation) -> None:
        data = json.dumps(_stored(evaluation)).encode()
        self._history.require_project()
        write_file(self._folder / f"{evaluation.id}.json", data)
        for old in self.ids()[KEPT:]:
            self._history.delete_all(thread_prefix(old))
            (self._folder / f"{old}.json").unlink(missing_ok=True)
