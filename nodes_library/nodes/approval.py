"""Has a person approve, edit or refuse, and the router that follows the decision."""

from __future__ import annotations

from collections.abc import Iterable

from nodes_library._outcomes import WithOutcomes, outcome, outcome_field, outcome_problems, outcomes
from nodes_library._writing import bare, function, helper, router, update
from nodes_library.nodes.ask import AskingKind, answer_schema
from studio.model.kinds import (
    END,
    Action,
    Code,
    Control,
    Field,
    Part,
    Problem,
    Route,
    RouterKind,
    Settings,
    Text,
    Usage,
    holds_messages,
    literal,
)

_ROUTES = (outcome("approved", Text("Approved")), outcome("refused", Text("Refused"), END))


class Approval(AskingKind):
    id = "approval"
    title = "Approval"
    icon = "user-circle"
    description = "Pauses until a person approves, edits or refuses."
    keywords = "human hitl review confirm interrupt 审批 批准 审核 人工 确认"
    fields = (
        Field("question", "Question", Control.PROMPT, required=True),
        Field(
            "output",
            "Decision goes to",
            Control.STATE_KEY,
            "approved",
            required=True,
            access="write",
            key_type="bool",
            gives=("bool",),
        ),
        Field("edit", "The person may edit", Control.STATE_KEY, access="both"),
        Field(
            "comment",
            "Comment goes to",
            Control.STATE_KEY,
            access="write",
            key_type="str",
            gives=("str",),
        ),
    )
    router = "approved"

    def starter(self, part: Part) -> Settings:
        return {"question": "Go ahead?"}

    def summary(self, part: Part) -> str:
        return (
            Text("a person reviews {key}", key=part["edit"])
            if part["edit"]
            else Text("asks a person")
        )

    def problems(self, part: Part) -> Iterable[Problem]:
        key = part.keys.get(part["edit"])
        if key and (key.reducer or holds_messages(key)):
            message = Text(
                "An edit in “{name}” would be added to “{key}” instead of replacing it. "
                "Choose a key with no reducer.",
                name=part.name,
                key=key.name,
            )
            yield part.problem("wrong-key-type", message, field="edit")

    def write(self, part: Part, code: Code) -> Action:
        extras, values = [], {part["output"]: 'answer["approved"]'}
        if key := part["edit"]:
            schema = {"title": key, **answer_schema(part, key)}
            written = {name: literal(value) for name, value in schema.items()}
            current = code.read(key, '""' if schema.get("type") == "string" else "None")
            extras.append(f"value={update({**written, 'default': current})}")
            values[key] = 'answer["value"]'
        if part["comment"]:
            extras.append('comment={"type": "string", "default": ""}')
            values[part["comment"]] = 'answer["comment"]'
        arguments = ", ".join([bare(code.prompt(part["question"])), *extras])
        ask = helper(code, "tools.approval", "ask_approval")
        return function(part, code, [f"answer = {ask}({arguments})", f"return {update(values)}"])


class Approved(WithOutcomes, RouterKind):
    id = "approved"
    title = "Approved or refused"
    icon = "check-circle"
    description = "Follows the decision of an Approval node."
    route_fields = (outcome_field(_ROUTES),)

    def routes(self, part: Part) -> Iterable[Route]:
        return _ROUTES

    def summary(self, part: Part) -> str:
        return Text("approved or refused")

    def usage(self, part: Part) -> Usage:
        return Usage(frozenset(filter(None, [_decision_key(part)])))

    def problems(self, part: Part) -> Iterable[Problem]:
        if _decision_key(part) not in part.keys:
            message = Text(
                "“{name}” is not an Approval node. Choose another kind of router.", name=part.name
            )
            yield part.problem("wrong-router", message)
        yield from outcome_problems(part, ("approved", "refused"))

    def write(self, part: Part, code: Code) -> Action:
        labels = {name: code.target(route.label) for name, route in outcomes(part).items()}
        decision = code.read(_decision_key(part))
        return router(
            part, code, [f"return {labels['approved']} if {decision} else {labels['refused']}"]
        )


def _decision_key(part: Part) -> str:
    node = part.graph.node(part.name)
    return str(part.other(node)["output"]) if node and node.kind == Approval.id else ""
