"""The command that tries a model call again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Option

from studio.cli.arguments import (
    AllowEffects,
    AnyThread,
    BranchNumber,
    CallNumber,
    RunArguments,
    TargetText,
    parse_prompt,
    runs_graph,
)
from studio.cli.calls.trace_text import totals_data, value_lines
from studio.cli.driving import Driver, drive
from studio.cli.finding import find_branch, find_call, open_target
from studio.cli.text import marked, seconds
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.abilities import Ability
from studio.debugger.threads.trace import Trace
from studio.evals.playground import options as model_options
from studio.evals.playground.tries import Attempt, Setup
from studio.evals.playground.trying import Playground, Reach
from studio.protocol.packing import to_json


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
    allow_effects: AllowEffects = None,
) -> int:
    """Try a model call again with another prompt, model or options, or list those and its tries."""
    texts, options = dict(map(parse_prompt, prompt or ())), model_options.parse(option or ())

    async def act(driver: Driver) -> int:
        session, document = driver.session, open_target(driver.session.target)
        found = Trace(*await find_branch(session.backend, thread, branch))
        ground = Playground(document, session, found, find_call(found, call))
        ground.allowed.update(allow_effects or ())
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
            data |= {name: _attempt_data(side) for name, side in sides.items()}
            lines = [line for name, side in sides.items() for line in _attempt_lines(name, side)]
        else:
            lines = [f"{name} = {to_json(text)}" for name, text in ground.prompts.items()]
            lines.append(f"model = {ground.model or 'not spelt out in the code'}")
            lines += [f"  {name} = {to_json(value)}" for name, value in ground.options.items()]
            data["tries"] = [_attempt_data(each) | {"setup": vars(each.setup)} for each in tries]
            for number, each in enumerate(tries, 1):
                lines += ["", *_attempt_lines(f"try {number}", each), *_setup_lines(ground, each)]
        print(to_json(data) if how.as_json else session.history.secrets().hide("\n".join(lines)))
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


def _attempt_data(attempt: Attempt) -> dict[str, Any]:
    span = attempt.span
    data = {"model": span.name, "input": attempt.sent, "output": attempt.reply}
    data["settings"] = attempt.settings
    return {
        **data,
        "seconds": span.seconds,
        "error": span.error or None,
        **totals_data(span.totals()),
    }


def _attempt_lines(title: str, attempt: Attempt) -> Iterator[str]:
    span, totals = attempt.span, attempt.span.totals()
    figures = (
        f"tokens {totals.tokens_text()}, cost {totals.cost_text()}" if totals.calls else "failed"
    )
    yield f"{title.capitalize()}: {span.name}, {seconds(span.seconds)}, {figures}"
    yield from value_lines(span.error or attempt.reply)
