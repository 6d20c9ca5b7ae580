"""The command that saves a run as a file."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import Annotated

from typer import Option

from studio.cli.arguments import (
    AnyThread,
    AsJson,
    BranchNumber,
    GraphName,
    Overwrite,
    TargetText,
)
from studio.cli.finding import find_branch, open_target, stored
from studio.documents.locating import locate
from studio.documents.outputs import Output
from studio.evals.case_store import save_run
from studio.protocol.packing import to_json
from studio.target import RUN_SUFFIX


def share(
    target: TargetText,
    output: Annotated[Path, Option("-o", "--output", metavar=f"FILE{RUN_SUFFIX}")],
    overwrite: Overwrite = False,
    thread: AnyThread = None,
    branch: BranchNumber = None,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> None:
    """Save a thread as one file that opens without the code or keys."""
    file = output if output.suffix == RUN_SUFFIX else output.with_name(output.name + RUN_SUFFIX)
    with stored(target, graph) as backend:
        document = open_target(locate(target, graph))
        run = asyncio.run(find_branch(backend, thread, branch))
        with Output(file, document, overwrite).writing():
            save_run(document, backend.history, *run, file)
    print(
        to_json({"path": str(file)}) if as_json else f"Wrote {file}. Open it with: sgstudio {file}"
    )
