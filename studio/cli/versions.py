"""The command that names, compares and restores versions."""

from __future__ import annotations

import json
from typing import Annotated

from typer import Argument, Option

from studio.cli.arguments import AsJson, GraphName, TargetText
from studio.cli.finding import open_target, stored
from studio.cli.text import when
from studio.core.errors import ErrorCode, StudioError
from studio.documents.locating import locate
from studio.evals.versions import CURRENT, Versions


def versions(
    target: TargetText,
    version: Annotated[
        str | None, Argument(metavar="[VERSION]", help="A name, the start of a hash, or “current”.")
    ] = None,
    other: Annotated[str, Argument(metavar="[OTHER]", help="What to compare it with.")] = "current",
    name: Annotated[str | None, Option(help="Name it; with no VERSION, the current one.")] = None,
    restore: Annotated[bool, Option("--restore", help="Bring it back, and save.")] = False,
    prompt: Annotated[
        str | None, Option(metavar="NAME", help="With --restore, only this prompt.")
    ] = None,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> None:
    """List versions, show what changed since one, or name or restore one."""
    if (restore and version is None) or (prompt and not restore):
        raise StudioError(
            ErrorCode.REQUEST, "--restore needs a VERSION, and --prompt needs --restore."
        )
    with stored(target, graph) as backend:
        document = open_target(locate(target, graph))
        known = Versions(document, backend.history)
        data: object
        if name is not None:
            info = known.name(version or CURRENT, name)
            data, lines = vars(info), [f"{info.hash[:8]} is named “{info.name}”."]
        elif version and restore:
            known.restore(version, prompt)
            document.save()
            data = {"restored": version, "prompt": prompt}
            lines = [f"Restored {prompt or version}. What stood there is kept as a version."]
        elif version:
            changes = known.changes(version, other)
            data = [{**vars(change), "change": change.verb} for change in changes]
            lines = []
            for change in changes:
                lines.append(f"{change.verb} {change.kind} {change.name}")
                if change.verb == "changed" or change.kind == "prompt":
                    lines += [f"    {line}" for line in change.diff() if not line.startswith("@@")]
        else:
            listed = known.listed()
            data = list(map(vars, listed))
            lines = [f"{i.hash[:8]}  {when(i.created)}  {i.name}".rstrip() for i in listed]
        text = backend.history.secrets().hide("\n".join(lines))
    nothing = "No changes." if version else "No versions. Each run keeps the one that made it."
    print(json.dumps(data, ensure_ascii=False) if as_json else text or nothing)
