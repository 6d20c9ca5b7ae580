"""Commands that look into a run's calls, replay them and try them again."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from studio.cli import trace_text
from studio.cli.arguments import (
    AsJson,
    GraphName,
    LiveModels,
    Overwrite,
    PinnedRecorded,
    RunArguments,
    ShowMiddleware,
    TargetText,
    replay_pins,
    runs_graph,
)
from studio.cli.driving import Driver, drive
from studio.cli.graphs import open_target
from studio.cli.text import marked
from studio.cli.threads import read_thread, stored
from studio.cli.trace_text import attempt_data, attempt_lines
from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import path_text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.base import Backend
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer, recording_in
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Span, Trace
from studio.documents import locate
from studio.documents.outputs import Output
from studio.evals.case_store import save_run
from studio.evals.playground import options as model_options
from studio.evals.playground.tries import Attempt, Setup
from studio.evals.playground.trying import Playground, Reach
from studio.protocol.packing import to_json
from studio.protocol.requests import Pace
from studio.target import RUN_SUFFIX

AnyThread = Annotated[
    str | None, Option("--thread", metavar="ID", help="The thread; the latest by default.")
]
BranchNumber = Annotated[
    int | None, Option("--branch", min=1, metavar="N", help="The branch; the newest by default.")
]
CallNumber = Annotated[
    int | None, Option("--call", min=1, metavar="N", help="A call, by its number in the trace.")
]


async def find_branch(
    backend: Backend, thread_id: str | None, number: int | None
) -> tuple[Thread, Branch]:
    if thread_id is None and not (latest := await backend.threads(limit=1)):
        raise StudioError(ErrorCode.REQUEST, "Nothing has been run yet.")
    thread = await read_thread(backend, latest[0].id if thread_id is None else thread_id)
    return thread, branch_of(thread, number)


def branch_of(thread: Thread, number: int | None) -> Branch:
    """By default the last one that no experiment made."""
    if number and number > len(thread.branches):
        raise StudioError(
            ErrorCode.REQUEST, "The thread has {count} branches.", count=len(thread.branches)
        )
    if number:
        return thread.branches[number - 1]
    return next(branch for branch in reversed(thread.branches) if not branch.experiment)


def _find_call(found: Trace, number: int | None) -> Span:
    if number is None and (models := [call for call in found.calls if call.kind == "model"]):
        return models[-1]
    if number is None or number > len(found.calls):
        raise StudioError(
            ErrorCode.REQUEST,
            "There is no such call. The trace has {count}: see sgstudio trace.",
            count=len(found.calls),
        )
    return found.calls[number - 1]


def trace(
    target: TargetText,
    thread: AnyThread = None,
    branch: BranchNumber = None,
    call: CallNumber = None,
    graph: GraphName = None,
    middleware: ShowMiddleware = False,
    as_json: AsJson = False,
) -> None:
    """Show a thread's nodes and calls with their time, tokens and cost, or one call in full."""
    with stored(target, graph) as backend:
        found = Trace(*asyncio.run(find_branch(backend, thread, branch)))
        for run in found.runs:
            found.lay_out(run)
        if call:
            data = trace_text.span_data(found, _find_call(found, call), {})
            print(to_json(data) if as_json else "\n".join(trace_text.call_lines(data)))
        elif as_json:
            print(to_json(trace_text.trace_data(found)))
        else:
            print("\n".join(trace_text.waterfall(found, middleware)))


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
            driver.report.more = _replay_data(replayer)
            if (differs := replayer.divergence()) is not None:
                driver.report.say(*differs.lines())
                if live:
                    driver.report.say("Going on live.")
                    await replayer.go_live()
                else:
                    driver.report.more["error"] = {
                        "node": path_text(differs.path),
                        "message": differs.message,
                    }
            elif not driver.session.live:
                verdict = replayer.verdict()
                driver.report.say(verdict.text())
                failed = not verdict.is_good

        return await driver.follow(begin) or int(failed or "error" in driver.report.more)

    return drive(target, how, act, Ability.LOCAL_CODE)


def _replay_data(replayer: Replayer) -> dict[str, Any]:
    verdict, differs = replayer.verdict(), replayer.divergence()
    summary = {"of": replayer.recording.thread.id, "identical": verdict.identical}
    summary |= {"differing_keys": verdict.keys, "unused_calls": verdict.unused}
    divergence = differs and {
        "node": path_text(differs.path),
        "message": differs.message,
        "changes": [vars(change) for change in differs.changes],
    }
    return {"replay": summary, "divergence": divergence}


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


@runs_graph
def playground(
    target: TargetText,
    how: RunArguments,
    thread: AnyThread = None,
    branch: BranchNumber = None,
    call: CallNumber = None,
    prompt: Annotated[
        list[str] | None,
        Option(metavar="NAME=TEXT", help="A prompt's new text. NAME=@FILE reads it. Repeatable."),
    ] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="Another model.")] = None,
    option: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="An option of the model; null removes it. Repeatable."),
    ] = None,
    earlier: Annotated[
        int | None, Option("--try", min=1, metavar="N", help="Start from that earlier try.")
    ] = None,
    apply: Annotated[bool, Option("--apply", help="Save the change. Nothing is tried.")] = False,
    shared: Annotated[
        Reach | None,
        Option(help="Apply a text that other code uses for all, or to this agent's own copy."),
    ] = None,
) -> int:
    """Try a model call again with another prompt, model or options, or list those and its tries."""
    texts, options = dict(map(parse_prompt, prompt or ())), model_options.parse(option or ())

    async def act(driver: Driver) -> int:
        session, document = driver.session, open_target(driver.session.target)
        found = Trace(*await find_branch(session.backend, thread, branch))
        ground = Playground(document, session, found, _find_call(found, call))
        data: dict[str, Any] = {"prompts": ground.prompts, "model": ground.model}
        data["options"], tries = ground.options, ground.tries.read()
        if earlier and earlier > len(tries):
            raise StudioError(
                ErrorCode.REQUEST, "There is no such try. This call has {count}.", count=len(tries)
            )
        base = ground.as_in(tries[earlier - 1]) if earlier else Setup()
        setup = Setup(base.prompts | texts, model or base.model, base.options | options)
        if apply:
            try:
                ground.apply(setup, shared)
            except StudioError as error:
                if "own" not in error.values:
                    raise
                choices = "--shared all" + " or --shared own" * error.values["own"]
                raise StudioError(
                    error.code, "{error}\nTo go on, add {choices}.", error=error, choices=choices
                ) from None
            document.save()
            data["applied"], lines = True, ["Applied and saved."]
        elif setup != Setup():
            sides = {"recorded": ground.original, "new": await ground.attempt(setup)}
            data |= {name: attempt_data(side) for name, side in sides.items()}
            lines = [line for name, side in sides.items() for line in attempt_lines(name, side)]
        else:
            lines = [f"{name} = {to_json(text)}" for name, text in ground.prompts.items()]
            lines.append(f"model = {ground.model or 'not spelt out in the code'}")
            lines += [f"  {name} = {to_json(value)}" for name, value in ground.options.items()]
            data["tries"] = [attempt_data(each) | {"setup": vars(each.setup)} for each in tries]
            for number, each in enumerate(tries, 1):
                lines += ["", *attempt_lines(f"try {number}", each), *_setup_lines(ground, each)]
        print(to_json(data) if how.as_json else "\n".join(lines))
        return int(bool(data.get("new", {}).get("error")))

    return drive(target, how, act, Ability.LOCAL_CODE)


def _setup_lines(ground: Playground, attempt: Attempt) -> Iterator[str]:
    """How a try differs from the graph as it is now."""
    setup = ground.as_in(attempt)
    for name, text in setup.prompts.items():
        if text != ground.prompts[name]:
            yield f"  with {name}: {marked(ground.prompts[name], text)}".replace("\n", "\n    ")
    for name, value in setup.options.items():
        if value != ground.options.get(name):
            yield f"  with {name} = {to_json(value)}"


def parse_prompt(given: str) -> tuple[str, str]:
    name, equals, text = given.partition("=")
    if not equals:
        raise StudioError(
            ErrorCode.REQUEST,
            "--prompt looks like NAME=TEXT. Without it, the command lists the names.",
        )
    try:
        return name, Path(text[1:]).read_text("utf-8-sig") if text.startswith("@") else text
    except (OSError, UnicodeDecodeError) as error:
        raise StudioError(
            ErrorCode.REQUEST,
            "{text} cannot be read as UTF-8 text: {error}.",
            text=text[1:],
            error=error,
        ) from None
