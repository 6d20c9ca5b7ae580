"""Starts a runner under any interpreter: `python boot.py`.

Our package is loaded under an alias, so that the editor's site-packages stay off the path and a
user's own package called `studio` stays theirs. The first line on standard output is JSON: empty if
the runner is ready, else why this interpreter cannot run graphs. Old versions of Python must be
able to read this file, in order to say so.
"""

import gc
import importlib
import json
import os
import sys
import types
from pathlib import Path

ALIAS = "_sgstudio"


def report(pipe: int, problem: str = "", found: str = "") -> None:
    os.write(pipe, json.dumps([problem, found] if problem else []).encode() + b"\n")
    if problem:
        sys.exit(1)


def check_langgraph(pipe: int) -> str:
    from importlib import metadata  # Python 3.7 lacks it, and has been refused by now.

    try:
        version = metadata.version("langgraph")
    except metadata.PackageNotFoundError:
        report(pipe, "no-langgraph")
    if version.startswith("0."):
        report(pipe, "old-langgraph", version)
    return version


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        report(1, "old-python", sys.version.split()[0])
    here = Path(__file__).resolve().parent
    sys.path = [entry for entry in sys.path if Path(entry).resolve() != here]
    package = sys.modules[ALIAS] = types.ModuleType(ALIAS)
    package.__path__ = [str(here.parent)]
    if sys.platform == "linux":
        importlib.import_module(ALIAS + ".runner.reaper").start_reaper()
    pipe = os.dup(1)
    os.dup2(2, 1)  # From here on, nothing that a library or a node prints can reach the protocol.
    gc.disable()  # The libraries stay for good, so no collection need go through them.
    version = check_langgraph(pipe)
    try:
        server = importlib.import_module(ALIAS + ".runner.server")
    except Exception as error:
        report(pipe, "unusable", version + " (" + repr(error) + ")")
    gc.freeze()
    gc.enable()
    report(pipe)
    server.serve(pipe)


if __name__ == "__main__":
    main()
