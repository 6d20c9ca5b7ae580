"""The command that replays a recorded run."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from studio.cli.arguments import (
    AnyThread,
    BranchNumber,
    LiveModels,
    PinnedRecorded,
    RunArguments,
    TargetText,
    replay_pins,
    runs_graph,
)
from studio.cli.driving import Driver, drive
from studio.cli.finding import find_branch
from studio.core.paths import path_text
from studio.debugger.backends.abilities import Ability
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer, Verdict, recording_in
from studio.protocol.requests import Pace

_OUTRAN = "The replay has taken more steps than the recorded run, and has not ended."


@runs_graph
def replay(
    target: TargetText,
    how: RunArguments,
    thread: AnyThread = None,
    branch: BranchNumber = None,
    file: Annotated[
        Path | None, Option("--from", metavar="FILE.sgrun", help="A saved run, not a thread.")
    ] = None,
    live: Annotated[bool, Option("--live", help="Go on live from the first difference.")] = False,
    live_models: LiveModels = False,
    recorded: PinnedRecorded = None,
) -> int:
    """Run the current graph on a run's recorded replies. Exit 1 unless it is identical."""

    async def act(driver: Driver) -> int:
        if file:
            recording = recording_in(file)
        else:
            recording = Recording(*await find_branch(driver.session.backend, thread, branch))
        driver.session.options.pins += replay_pins(live_models, recorded)
        replayer, failed = Replayer(driver.session, recording), False

        async def begin(pace: Pace) -> None:
            nonlocal failed
            await replayer.start(pace)
            verdict = replayer.verdict()
            driver.report.more = _replay_data(replayer, verdict)
            if (differs := replayer.divergence()) is not None:
                if live:
                    driver.report.say(*differs.lines(), "Going on live.")
                    await replayer.go_live()
                else:
                    driver.report.verdict = list(differs.lines())
                    driver.report.more["error"] = {
                        "node": path_text(differs.path),
                        "message": differs.message,
                    }
            elif not driver.session.live:
                driver.report.verdict, failed = [verdict.text()], not verdict.is_good
            elif (paused := driver.session.paused) and paused.reason == "limit":
                driver.report.verdict, failed = [_OUTRAN], True

        return await driver.follow(begin) or int(failed or "error" in driver.report.more)

    return drive(target, how, act, Ability.LOCAL_CODE)


def _replay_data(replayer: Replayer, verdict: Verdict) -> dict[str, Any]:
    differs = replayer.divergence()
    summary = {"of": replayer.recording.thread.id, "identical": verdict.identical}
    summary |= {"differing_keys": verdict.keys, "unused_calls": verdict.unused}
    divergence = differs and {
        "node": path_text(differs.path),
        "message": differs.message,
        "changes": [vars(change) for change in differs.changes],
    }
    return {"replay": summary, "divergence": divergence}
