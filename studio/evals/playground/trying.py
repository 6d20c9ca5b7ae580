"""Runs a model call again on the state that it had, and applies what was tried."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath
from studio.core.text import Text
from studio.debugger.intent import pins_for
from studio.debugger.session import Session
from studio.debugger.threads import positions
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Span, Trace
from studio.debugger.threads.values import is_message, message_text
from studio.documents.document import Document
from studio.documents.written import WrittenDocument
from studio.evals import effects, prompts
from studio.evals.playground import options as model_options
from studio.evals.playground.sharing import Sharing
from studio.evals.playground.tries import Attempt, Setup, Tries
from studio.evals.versions import CURRENT, Versions
from studio.model.agents import form_of, is_prebuilt
from studio.model.places import locate
from studio.model.project import Project
from studio.protocol.calls import CallEnded, CallStarted, likeness
from studio.protocol.pins import pin_at
from studio.protocol.requests import Options, Trial, TryNode
from studio.source.patches.splices import refusal

Reach = Literal["all", "own"]
"""Whom a change to a shared text is for: all who use it, or the agent that made the call."""


class Playground:
    def __init__(self, document: Document, session: Session, trace: Trace, span: Span) -> None:
        if not (span.kind == "model" and span.started):
            raise StudioError(ErrorCode.REQUEST, "Only a model call can be tried again.")
        self._document, self._session = document, session
        self._versions = Versions(document, session.history)
        self._request = _request(document.project, trace, span, session.options)
        self.allowed: set[str] = set()
        """The tools that a try may run on its way to the call, or `all`."""
        output = span.ended.output if span.ended else None
        sent, reply, settings = (
            packed and trace.thread.value(packed).plain()
            for packed in (span.started.input, output, span.started.settings)
        )
        self.original = Attempt(span, sent, reply, settings or {})
        self.tries = Tries(session.history, trace.thread.id, span.started)
        slots = prompts.slots_of(document, self._versions.modules()).values()
        own_slots = [slot for slot in slots if self._feeds(slot, span)]
        self.prompts = {slot.name: slot.text for slot in own_slots if not slot.is_model}
        """The texts that went into the call, by name."""
        self.labels = {s.name: s.label for s in own_slots if isinstance(s, prompts.Setting)}
        """The inspector's labels of the prompts that are fields of a form."""
        self._slots = {slot.name: slot for slot in own_slots}
        self._models = [slot for slot in own_slots if slot.is_model]
        self._card = _pictured_path(document.project, span)
        if sharing := self._sharing():
            self._models = sharing.own_models(self._models)
        self.options = model_options.read(document, self._models, self._versions.modules())
        """The model's options, as far as its profile or the code spells them out."""

    @property
    def model(self) -> str | None:
        """The model's name, or `None` if the code does not spell it out."""
        return self._models[0].text if self._models else None

    @property
    def models(self) -> list[str]:
        return list(self._document.project.resources("models")) or [self.model or ""]

    def options_of(self, model: str | None) -> dict[str, Any]:
        """Another profile has options of its own. Another name takes the present ones."""
        if not (model and self._models and model in self._document.project.resources("models")):
            return self.options
        return model_options.read(self._document, [replace(self._models[0], text=model)], {})

    async def attempt(self, setup: Setup) -> Attempt:
        """Run the node up to the end of this call, and no further. Only the try is kept."""
        variant, session = self._versions.open(CURRENT), self._session
        self._fill(variant, setup)
        program = variant.program()
        lease = session.runners.new_lease(program)
        try:
            await lease.load(program, session.options.config or {}, session.options.context)
            consent = effects.consent_for(self._document, self.allowed, own_nodes=False)
            trial = await lease.call(replace(self._request, consent=consent))
        finally:
            lease.runner.kill()
        if trial.unallowed:
            raise effects.refusal([trial.unallowed])
        texts = {**self.prompts, **setup.prompts}
        given = self.options_of(setup.model) | setup.options
        chosen = {k: v for k, v in given.items() if v is not None}
        attempt = _attempt(trial, self._request, Setup(texts, setup.model or self.model, chosen))
        self.tries.keep(attempt)
        return attempt

    def as_in(self, attempt: Attempt) -> Setup:
        """The setup that makes the call as a try made it. A prompt that has gone is left out."""
        tried = attempt.setup
        texts = {name: text for name, text in tried.prompts.items() if name in self.prompts}
        return Setup(
            texts, tried.model, dict.fromkeys(self.options_of(tried.model)) | tried.options
        )

    def apply(self, setup: Setup, reach: Reach | None = None) -> None:
        """With no `reach`, a change to what other code uses is refused. The error's `own` says
        whether the agent could have a copy."""
        self._document.require_editable()
        wanted, sharing, options = self._wanted(setup), self._sharing(), self._new_options(setup)
        changed = {
            self._slots[x]: text for x, text in wanted.items() if text != self._slots[x].text
        }
        touched = {*changed, *(self._models if options else ())}
        if sharing and reach != "all" and (others := sharing.others(touched)):
            if reach == "own" and not options:
                sharing.change_own(changed)
                return
            error = refusal(Text("Other code uses this too:"), others)
            error.values.update(own=not options and sharing.can_change_own(changed))
            raise error
        self._fill(self._document, setup)

    def _sharing(self) -> Sharing | None:
        """In a drawn project, each prompt is a field of one part."""
        document = self._document
        return Sharing(document, self._card) if isinstance(document, WrittenDocument) else None

    def _new_options(self, setup: Setup) -> dict[str, Any]:
        had = self.options_of(setup.model)
        # What is not shown may still be set, by an expression, so its removal counts.
        return {k: value for k, value in setup.options.items() if had.get(k, ...) != value}

    def _fill(self, document: Document, setup: Setup) -> None:
        label, files = Text("Apply prompt"), self._versions.modules()
        wanted, options = self._wanted(setup), self._new_options(setup)
        if isinstance(document, WrittenDocument):
            with document.adoption(label):  # Both are one undo step.
                prompts.fill(document, wanted, label, files)
                model_options.fill(document, [s.name for s in self._models], options, label, files)
            return
        is_profile = setup.model in document.project.resources("models")
        model_options.check(document, (setup.model if is_profile else self.model) or "", options)
        prompts.fill(document, wanted, label, files, options)

    def _wanted(self, setup: Setup) -> dict[str, str]:
        texts, model = setup.prompts, setup.model
        if unknown := texts.keys() - self.prompts.keys():
            raise StudioError(
                ErrorCode.REQUEST,
                "This call has no prompt “{prompt}”. Its prompts are: {prompts}.",
                prompt=min(unknown),
                prompts=", ".join(self.prompts) or Text("none"),
            )
        if (model or setup.options) and not self._models:
            raise StudioError(
                ErrorCode.REQUEST,
                "The code does not spell out this model's name, so it cannot be changed.",
            )
        return {**texts, **{slot.name: model or slot.text for slot in self._models}}

    def _feeds(self, slot: prompts.Slot, span: Span) -> bool:
        if isinstance(slot, prompts.Setting):
            project = self._document.project
            path = _pictured_path(project, span)
            if (picture := project.graph_at(path[:-1])) and (form := form_of(picture)):
                return slot.record == form
            places = ((project.graph_at(path[:n]), name) for n, name in enumerate(path))
            return any(g and (g.name, name) == (slot.graph, slot.node) for g, name in places)
        assert isinstance(slot, prompts.Literal)
        if slot.is_model:
            return span.name in (
                slot.text,
                slot.text.partition(":")[2],
                slot.text.partition("/")[2],
            )
        sent = self.original.sent if isinstance(self.original.sent, list) else [self.original.sent]
        said = " ".join(
            " ".join(message_text(m) if is_message(m) else str(m) for m in sent).split()
        )
        parts = [" ".join(part.split()) for part in slot.fixed_parts]
        return bool(parts) and all(part in said for part in parts)


def _request(project: Project, trace: Trace, call: Span, options: Options) -> TryNode:
    """An agent gets its prompt from the node around it. So that node runs as far as the agent's
    first call, which is then given what the agent had said and done since."""
    thread, node, first = trace.thread, call.node, call
    outer = node
    while outer.parent and len(outer.path) > 1 and not _is_in_own_graph(project, outer):
        outer = outer.parent.node
    sequel, way = None, _steps_around(call, outer)
    tool_call = _tool_call(way)
    calls = _model_calls(trace, outer)
    calls = [each for each in calls if _tool_call(_steps_around(each, outer)) == tool_call]
    if outer is not node:
        first = next(each for each in calls if each.path == call.path)
        start, whole = (_sent(thread, each) for each in (first, call))
        if call.started and whole[: len(start)] == start:
            node, sequel = outer, (thread.stock(call.started.input), len(start))
    if (task := trace.task_of(node)) is None or task.step is None:
        raise StudioError(
            ErrorCode.REQUEST,
            "The state that this call had was not saved, so it cannot be tried again.",
        )
    position = positions.position_of(thread, Moment.of(task.step))
    calls = calls if sequel else [s for s in node.walk() if s.kind == "model"]
    earlier = calls[: calls.index(first if sequel else call)]
    replies = sum(each.status == "done" for each in earlier) + 1
    pins = pins_for(thread, task.step.run, options)
    options = replace(options, pins=[p for p in pins if not pin_at([p], call.path, call.place)])
    namespace = task.step.saved.namespace
    only = tool_call if sequel else ""
    return TryNode(position, namespace, node.name, options, replies, sequel, task.id, only)


def _steps_around(call: Span, outer: Span) -> list[Step]:
    """A step of each graph between a call and a node around it, innermost first."""
    steps, task = list[Step](), call.node.task
    while task and task.step and len(task.path) > len(outer.path):
        steps.append(task.step)
        task = task.step.owner
    return steps


def _tool_call(way: list[Step]) -> str:
    return use.id if way and (use := way[-1].use) else ""


def _pictured_path(project: Project, span: Span) -> NodePath:
    return locate(project, span.path, span.place)


def _is_in_own_graph(project: Project, node: Span) -> bool:
    """Whether the user drew or wrote the graph around a node."""
    graph = project.graph_at(_pictured_path(project, node)[:-1])
    return graph is not None and graph.name not in project.revealed and not is_prebuilt(graph)


def _model_calls(trace: Trace, node: Span) -> list[Span]:
    """The model calls of all starts of one task, which starts again after each question."""
    events = trace.thread.events
    spans = (span for run in trace.runs for span in run.walk() if span.kind == "node")
    task = getattr(events[node.index], "id", None)
    starts = (span for span in spans if getattr(events[span.index], "id", None) == task)
    return [span for start in starts for span in start.walk() if span.kind == "model"]


def _sent(thread: Thread, call: Span) -> list[Any]:
    sent = thread.value(call.started.input).plain() if call.started else []
    return [likeness(each) if is_message(each) else each for each in sent]


def _attempt(trial: Trial, request: TryNode, setup: Setup) -> Attempt:
    begun = {e.id: e for e in trial.calls if isinstance(e, CallStarted) and e.kind == "model"}
    ended = next(
        (e for e in reversed(trial.calls) if isinstance(e, CallEnded) and e.id in begun), None
    )
    if ended is None or len(begun) < request.replies:
        raise StudioError(
            ErrorCode.REQUEST,
            trial.error.message if trial.error else "The node did not come to this call this time.",
        )
    return Attempt.of(begun[ended.id], ended, setup)
