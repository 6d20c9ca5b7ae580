"""Saves a debugger's run as a case, and runs the saved cases."""

from dataclasses import replace

from studio.documents.opening import open_document
from studio.evals.case_store import SavedCases, case_of
from tests.support.cli import sgstudio
from tests.support.graphs import kinds


def save_as_case(debugger, name):
    run = debugger.thread, debugger.branch
    case = replace(
        case_of(debugger.history, *run, recorded=True), name=name, config=debugger.options.config
    )
    saved = SavedCases(open_document(debugger.target, kinds()), debugger.history)
    saved.add_run(case, *run, recorded=True)


def failures(target, count):
    """The messages of the cases that do not pass, by name."""
    results = sgstudio("test", target, "--concurrency", 1, "--json").json["evaluations"][0][
        "results"
    ]
    assert len(results) == count and all(result["replayed"] for result in results)
    return {result["case"]: result["message"] for result in results if result["status"] != "passed"}
