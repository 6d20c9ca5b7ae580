"""Commands that try one part of a project, and run no graph: a search, or a model."""

from __future__ import annotations

import asyncio
import json
import sys
import textwrap
from typing import Annotated, Any

from typer import Argument, Option

from studio.cli.arguments import AsJson, TargetText
from studio.cli.finding import open_target
from studio.core.errors import ErrorCode, StudioError
from studio.core.hints import did_you_mean
from studio.debugger.parts import findings, indexed_parts, list_models, reach_model, search_folder
from studio.documents import model_profiles
from studio.documents.document import Document
from studio.documents.locating import locate
from studio.model.kinds import Kinds, Part, ResourceKind, load_kinds


def search(
    target: TargetText,
    query: Annotated[str, Argument(metavar="QUERY", help="What to search for.")],
    part: Annotated[
        str | None, Option("--in", metavar="NAME", help="Which Retrieve node or tool to use.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print the passages that a Retrieve node or tool finds, without running the graph."""
    document = open_target(locate(target))
    parts = indexed_parts(document.project, document.kinds)
    if not parts:
        raise StudioError(ErrorCode.REQUEST, "It has no Retrieve node or tool.")
    if part not in parts and (part or len(parts) > 1):
        raise StudioError(
            ErrorCode.REQUEST, "Name one of these with --in: {names}.", names=", ".join(parts)
        )
    found = asyncio.run(search_folder(document.target, parts[part or min(parts)], query))
    for cause in found.unreadable:
        print(f"Left out: {cause}.", file=sys.stderr)
    if as_json:
        print(json.dumps(found.passages, ensure_ascii=False))
        return
    for passage in found.passages:
        page = f", page {passage['page']}" if "page" in passage else ""
        print(f"{passage['source']}{page} (score {passage['score']})")
        print(textwrap.indent(passage["text"], "  "), end="\n\n")
    if not found.passages:
        print("Nothing was found.")


def models(
    target: Annotated[
        str | None, Argument(help="A drawn project. Without one, what --use takes is listed.")
    ] = None,
    profile: Annotated[
        str | None, Option(metavar="NAME", help="Only this profile, and not all that are in use.")
    ] = None,
    use: Annotated[
        str | None, Option(metavar="NAME", help="Switch to a preset or a saved model.")
    ] = None,
    test: Annotated[
        bool, Option("--test", help="Try a reply, a tool call and structured output.")
    ] = False,
    served: Annotated[bool, Option("--served", help="Ask the server for its models.")] = False,
    save: Annotated[
        str | None, Option(metavar="NAME", help="Save the profile for other projects.")
    ] = None,
    forget: Annotated[str | None, Option(metavar="NAME", help="Remove a saved model.")] = None,
    as_json: AsJson = False,
) -> int:
    """List, switch, save or test a project's models. Exit 1 if a server fails at something."""
    if forget is not None:
        model_profiles.forget(forget)
    if target is None:
        if profile or use or test or served or save is not None:
            raise StudioError(ErrorCode.REQUEST, "Name the project's folder.")
        _list_offers(load_kinds(), as_json)
        return 0
    document = open_target(locate(target))
    if not document.target.is_project:
        raise StudioError(ErrorCode.REQUEST, "Only a drawn project has model profiles.")
    profiles = _chosen(document, profile)
    if use is not None:
        offer, names = _offer(document.kinds, use), [part.name for part in profiles]
        model_profiles.switch(document.project, document.kinds, offer, names)
        document.save()
        profiles = _chosen(document, profile)
    if save is not None:
        if len(profiles) != 1:
            raise StudioError(ErrorCode.REQUEST, "Name the profile to save with --profile.")
        model_profiles.save(save, profiles[0])
    reports = [_report(document, part, test, served, as_json) for part in profiles]
    if as_json:
        print(json.dumps(reports, ensure_ascii=False))
    elif not reports:
        print("It has no models.")
    return int(any(report["faults"] for report in reports))


def _chosen(document: Document, name: str | None) -> list[Part]:
    project, kinds = document.project, document.kinds
    every = project.resources("models")
    if name is not None and name not in every:
        raise StudioError(
            ErrorCode.REQUEST,
            "There is no model “{model}”. The models are: {models}.",
            model=name,
            models=", ".join(every) or "none",
        )
    chosen = [every[name]] if name else model_profiles.in_use(project, kinds) or every.values()
    return [Part(project, kinds, project.root, model) for model in chosen]


def _offer(kinds: Kinds, title: str) -> model_profiles.Offer:
    offers = [
        *model_profiles.saved(kinds),
        *model_profiles.presets(kinds),
        *model_profiles.scripted(kinds),
    ]
    exact = [offer for offer in offers if offer.title == title]
    for offer in exact or offers:
        if offer.title.casefold() == title.casefold():
            return offer
    raise StudioError(
        ErrorCode.REQUEST,
        "“{name}” is neither a preset nor a saved model. {hint}",
        name=title,
        hint=did_you_mean(title, [offer.title for offer in offers]) or "See sgstudio models.",
    )


def _list_offers(kinds: Kinds, as_json: bool) -> None:
    saved = model_profiles.saved(kinds)
    rows = [
        {"name": offer.title, "model": offer.part(kinds).summary(), "saved": offer in saved}
        for offer in (*saved, *model_profiles.presets(kinds))
    ]
    if as_json:
        print(json.dumps(rows, ensure_ascii=False))
        return
    for row in rows:
        print(f"{row['name']}: {row['model']}{' (saved)' if row['saved'] else ''}")


def _report(
    document: Document, part: Part, test: bool, served: bool, as_json: bool
) -> dict[str, Any]:
    """What is known of a profile. It is printed as it is found out, unless `as_json`."""

    def say(line: str) -> None:
        if not as_json:
            print(line, flush=True)

    kind = part.kind
    hosts = list(kind.reaches(part)) if kind else []
    problems = [problem.message for problem in kind.problems(part)] if kind else []
    faults: dict[str, str] = {}
    report: dict[str, Any] = {
        "name": part.name,
        "model": part.summary(),
        "problems": problems,
        "faults": faults,
    }
    say(f"{part.name}: {part.summary()}" + "".join(f" at {host}" for host in hosts))
    for problem in problems:
        say(f"  {problem}")
    if not (test or served):
        return report
    if isinstance(kind, ResourceKind) and kind.scripted:
        say("  It has no server to ask.")
        return report
    if served:
        try:
            report["served"] = names = asyncio.run(list_models(document.target, part))
            say("\n".join(f"  {name}" for name in names) or "  The server lists no models.")
        except StudioError as error:
            faults["served"] = str(error)
            say(f"  The models cannot be listed. {error}")
    if test:
        try:
            reached = asyncio.run(reach_model(document.target, part))
        except StudioError as error:
            faults["reply"] = str(error)
            say(f"  It did not answer. {error}")
        else:
            report |= {"reply": reached.reply, "seconds": reached.seconds}
            found = {"tools": reached.tool_fault, "structured": reached.structured_fault}
            faults |= {trial: fault for trial, fault in found.items() if fault}
            say(f"  It answered in {reached.seconds:.1f} s: {reached.reply[:80]}")
            for line in findings(reached):
                say(f"  {line}")
    return report
