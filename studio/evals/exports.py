"""Results as JUnit XML, and as CSV that a spreadsheet opens as it is."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from studio.core.secrets import Secrets
from studio.evals.results import Evaluation, Result

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A spreadsheet would run these as formulas, or turn them into numbers, dates and truth values.
_NOT_LEFT_ALONE = re.compile(
    r"\s*[=+\-@'＝＋－＠]|[\t\r]|\s*(true|false)\s*$|[\s($€£.]*\d[\d\s.,:/%)eE+-]*([ap]m)?$"
    r"|(\d+[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ -]?\d[\d ,]*$"
    r"|\d+[ -](jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*$",
    re.IGNORECASE,
)
_TAGS = {"failed": "failure", "error": "error", "cancelled": "skipped", "pending": "skipped"}


def as_junit(evaluations: Sequence[Evaluation], secrets: Secrets) -> bytes:
    root = Element("testsuites")
    for evaluation in evaluations:
        label, results = _xml(evaluation.label), _public(evaluation.results, secrets)
        tags = [_TAGS.get(result.status) for result in results]
        suite = SubElement(root, "testsuite", name=label, tests=str(len(results)))
        for attribute, tag in (
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped", "skipped"),
        ):
            suite.set(attribute, str(tags.count(tag)))
        suite.set("time", f"{sum(result.seconds or 0 for result in results):.3f}")
        repeated = any(result.attempt > 1 for result in results)
        for result, found in zip(results, tags, strict=True):
            name = _xml(result.case) + f" [{result.attempt}]" * repeated
            case = SubElement(suite, "testcase", name=name, classname=label)
            case.set("time", f"{result.seconds or 0:.3f}")
            if found:
                problem = SubElement(case, found, message=_xml(result.message.partition("\n")[0]))
                problem.text = _xml(f"{result.message}\nThread: {result.thread}")
    indent(root)
    data: bytes = tostring(root, "utf-8", xml_declaration=True)
    return data


def as_csv(evaluations: Sequence[Evaluation], secrets: Secrets) -> bytes:
    out = io.StringIO()
    table = csv.writer(out, quoting=csv.QUOTE_ALL)
    table.writerow(
        [
            "version",
            "case",
            "attempt",
            "status",
            "seconds",
            "tokens",
            "cost",
            "output",
            "message",
            "thread",
        ]
    )
    for evaluation in evaluations:
        for r in _public(evaluation.results, secrets):
            seconds = None if r.seconds is None else f"{r.seconds:.3f}"
            cost = None if r.cost is None else f"{r.cost:.8f}"
            numbers = [r.attempt, r.status, seconds, r.tokens, cost]
            texts = map(_as_text, (r.output, r.message, r.thread))
            table.writerow([_as_text(evaluation.label), _as_text(r.case), *numbers, *texts])
    return out.getvalue().encode("utf-8-sig", errors="replace")


def _public(results: Sequence[Result], secrets: Secrets) -> list[Result]:
    hide = secrets.hide
    return [
        replace(r, case=hide(r.case), output=hide(r.output), message=hide(r.message))
        for r in results
    ]


def _as_text(text: str) -> str:
    return f"'{text}" if _NOT_LEFT_ALONE.match(text) else text


def _xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
