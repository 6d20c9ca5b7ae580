"""Questions that ask for tool calls to be approved, and the answers that they can take.

A batched `HumanInTheLoopMiddleware` checks an answer only once that is saved, so we check first.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.hints import did_you_mean
from studio.core.paths import path_text
from studio.core.text import Text, sentences
from studio.debugger.threads.moment import Moment
from studio.protocol.approvals import asked_calls
from studio.protocol.events import Question
from studio.protocol.packing import to_json

FOR_ALL = ("approve", "reject")
"""Either word, as the whole answer, decides every call."""
_FIELDS = {
    "approve": (),
    "edit": ("edited_action",),
    "reject": ("message",),
    "respond": ("message",),
}
_USUAL_PREFIX = "Tool execution requires approval"
_LONGEST_PROBLEM = 300

Decision = dict[str, Any]


@dataclass(frozen=True)
class PendingCall:
    tool: str
    args: dict[str, Any]
    description: str
    """What the program says about it, beyond the tool's name and arguments."""
    allowed: Sequence[str]
    schema: Mapping[str, Any]
    """The JSON Schema of its arguments; empty if that is not known."""

    def edited(self, args: Mapping[str, Any]) -> Decision:
        return {"type": "edit", "edited_action": {"name": self.tool, "args": dict(args)}}


@dataclass(frozen=True)
class Approval:
    calls: Sequence[PendingCall]
    is_batch: bool
    """Its answer is a list of decisions. In `per_call` mode it is one decision."""
    tools: Sequence[str] = ()
    """The tools that an edit may call instead; empty if they are not known."""
    notes_approvals: ClassVar[bool] = False
    """Whether a `message` reaches the model with any decision."""

    def answer(self, decisions: Sequence[Decision]) -> Any:
        return {"decisions": list(decisions)} if self.is_batch else decisions[0]

    def checked(self, answer: Any) -> Any:
        """The answer as the middleware takes it. Raises `StudioError` if it would not."""
        if answer in FOR_ALL:
            answer = self.answer([{"type": answer} for _ in self.calls])
        decisions: Any = [answer]
        if self.is_batch:
            decisions = answer.get("decisions") if isinstance(answer, dict) else None
        if not (isinstance(decisions, list) and all(isinstance(d, dict) for d in decisions)):
            raise StudioError(
                ErrorCode.REQUEST,
                'An approval is answered with "approve", "reject" or JSON such as {example}.',
                example=to_json(self.example()),
            )
        if len(decisions) != len(self.calls):
            raise StudioError(
                ErrorCode.REQUEST,
                "Give one decision for each call, in this order: {tools}. The answer has {count}.",
                tools=", ".join(call.tool for call in self.calls),
                count=len(decisions),
            )
        for call, decision in zip(self.calls, decisions, strict=True):
            self.check(call, decision)
        return answer

    def example(self) -> Any:
        """An answer that shows the longest form which each call allows."""
        return self.answer([_example(call) for call in self.calls])

    def check(self, call: PendingCall, decision: Decision) -> None:
        kind = decision.get("type")
        if kind not in call.allowed:
            raise StudioError(
                ErrorCode.REQUEST,
                "{given} is no decision that {tool} allows. Its “type” is one of: {allowed}.",
                given=to_json(kind)[:40],
                tool=call.tool,
                allowed=", ".join(call.allowed),
            )
        if kind not in _FIELDS:  # A subclass has added it.
            return
        for name in decision.keys() - {"type", *_FIELDS[kind]}:
            if did_you_mean(name, ["message", "edited_action", "args"]):
                problem = Text("“{kind}” would ignore “{name}”.", kind=kind, name=name)
                raise StudioError(
                    ErrorCode.REQUEST, sentences(problem, did_you_mean(name, _FIELDS[kind]))
                )
        if not isinstance(decision.get("message", None if kind == "respond" else ""), str):
            raise StudioError(ErrorCode.REQUEST, "“{kind}” takes a text as “message”.", kind=kind)
        if kind == "edit":
            self._check_edit(call, decision.get("edited_action"))

    def _check_edit(self, call: PendingCall, action: Any) -> None:
        match action:
            case {"name": call.tool, "args": dict(args)}:
                _check_arguments(call, args)
            case {"name": str(name), "args": dict()}:
                tools = self.tools if self.is_batch else [call.tool]
                if tools and name not in tools:
                    raise StudioError(
                        ErrorCode.REQUEST,
                        "The call cannot be changed to “{name}”, only to: {tools}.",
                        name=name,
                        tools=", ".join(tools),
                    )
            case _:
                raise StudioError(
                    ErrorCode.REQUEST,
                    "An edit looks like {example}.",
                    example=to_json(call.edited(dict.fromkeys(call.args, "…"))),
                )


class _DrawnApproval(Approval):
    notes_approvals = True

    def answer(self, decisions: Sequence[Decision]) -> Any:
        (decision,) = decisions
        answer = {"approved": decision["type"] != "reject"}
        if "edited_action" in decision:
            answer["arguments"] = decision["edited_action"]["args"]
        return answer | ({"comment": decision["message"]} if "message" in decision else {})

    def checked(self, answer: Any) -> Any:
        """The tool's own code reads the rest, and asks again if it cannot."""
        if isinstance(answer, dict) and "arguments" in answer:
            call = self.calls[0]
            if not isinstance(answer["arguments"], dict):
                raise StudioError(
                    ErrorCode.REQUEST,
                    "An edit looks like {example}.",
                    example=to_json(self.example()),
                )
            _check_arguments(call, answer["arguments"])
        return answer

    def check(self, call: PendingCall, decision: Decision) -> None:
        self.checked(self.answer([decision]))


def approval_of(question: Question) -> Approval | None:
    """What the question asks to have approved, or `None` if it is of another kind."""
    if (found := asked_calls(question.value, question.schema)) is None:
        return None
    (form, asked), tools = found, question.tools or {}
    if form == "drawn":
        call = _call(asked[0], ["approve", "edit", "reject"], tools.get(asked[0]["name"], {}))
        return _DrawnApproval([call], False)
    if form == "per_call":
        allowed, schema = _per_call(question.schema or {})
        return Approval([_call(asked[0], allowed, schema)], False) if allowed else None
    configs, calls = question.value["review_configs"], []
    for at, action in enumerate(asked):
        # LangChain gives a config for each call, and its documents show one for each tool.
        own = (c for c in (*configs[at:], *configs) if c.get("action_name") == action["name"])
        match next(own, None):
            case {"allowed_decisions": [_, *_] as kinds, "args_schema": dict(own_schema)}:
                calls.append(_call(action, kinds, own_schema))
            case {"allowed_decisions": [_, *_] as kinds}:
                calls.append(_call(action, kinds, tools.get(action["name"], {})))
            case _:
                return None
    return Approval(calls, True, list(tools))


def asking_agent(moment: Moment, question: Question) -> tuple[str, str]:
    """The sub-agent that asks, and the start of its task. Both are empty for the top agent."""
    step = next(task.step for task, asked in moment.waiting if asked.id == question.id)
    if step and step.use:
        return step.subagent or step.use.tool, step.use.about
    place = step.place if step else question.path[:-1]
    if place[-1:] == ("tools",):  # A server does not tell which one a tool has called.
        return Text("A sub-agent"), ""
    return path_text(place), step.owner.item if step and step.owner else ""


def checked_answer(question: Question, answer: Any) -> Any:
    if (approval := approval_of(question)) is None:
        return answer
    try:
        return approval.checked(answer)
    except StudioError as error:
        raise StudioError(error.code, "{error} The question stays open.", error=error) from None


def _call(action: dict[str, Any], allowed: Sequence[Any], schema: Mapping[str, Any]) -> PendingCall:
    said = str(action.get("description") or "").partition(f"\n\nTool: {action['name']}\nArgs: ")[0]
    said = "" if said == _USUAL_PREFIX else said
    kinds = list(dict.fromkeys(map(str, allowed)))
    return PendingCall(action["name"], action["args"], said, kinds, schema)


def _per_call(root: Mapping[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """The decisions in the schema of an answer, and the schema of an edit's arguments."""
    definitions = root.get("$defs", {})

    def followed(part: Mapping[str, Any]) -> Mapping[str, Any]:
        found: Mapping[str, Any] = definitions.get(part.get("$ref", "").rpartition("/")[2], part)
        return found

    def field(part: Mapping[str, Any], name: str) -> Mapping[str, Any]:
        return followed(part.get("properties", {}).get(name, {}))

    kinds = {
        field(each, "type").get("const"): each for each in map(followed, root.get("oneOf", [root]))
    }
    args = field(field(kinds.get("edit", {}), "edited_action"), "args")
    return list(filter(None, kinds)), {"$defs": definitions, **args} if args else {}


def _example(call: PendingCall) -> Decision:
    if "edit" in call.allowed:
        return call.edited(dict.fromkeys(call.args, "…"))
    kind = call.allowed[-1]
    return {"type": kind, **dict.fromkeys(_FIELDS.get(kind, ()), "…")}


def _check_arguments(call: PendingCall, args: dict[str, Any]) -> None:
    """What the model itself gave is left to the tool, which may convert it."""
    known = call.schema.get("properties")
    if known and not call.schema.get("additionalProperties"):
        for name in args.keys() - known.keys() - call.args.keys():
            unknown = Text("{tool} has no argument “{name}”.", tool=call.tool, name=name)
            raise StudioError(ErrorCode.REQUEST, sentences(unknown, did_you_mean(name, known)))
    for path, problem in _problems(call.schema, args):
        if not (path and path[0] in call.args and call.args[path[0]] == args[path[0]]):
            raise StudioError(
                ErrorCode.REQUEST,
                "{place}: {problem}.",
                place=".".join(map(str, (call.tool, *path))),
                problem=problem[-_LONGEST_PROBLEM:],
            )


def _problems(schema: Mapping[str, Any], args: Any) -> list[tuple[Sequence[Any], str]]:
    # These take a tenth of a second to import, and few runs have a call edited.
    from jsonschema import Draft202012Validator, SchemaError
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    try:
        Draft202012Validator.check_schema(schema)
        # With a registry of its own, it fetches no schema that a reference names.
        errors = Draft202012Validator(schema, registry=Registry()).iter_errors(args)
        return [(error.absolute_path, error.message) for error in errors]
    except (SchemaError, Unresolvable, RecursionError, re.error):
        return []  # The tool checks its arguments itself, when it is called.
