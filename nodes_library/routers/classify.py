"""A router that lets a model choose."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nodes_library import _models as shared
from nodes_library._writing import bare, imported, latest_text, one_of, router
from studio.model.kinds import (
    END,
    Action,
    Code,
    Control,
    Field,
    Part,
    Route,
    RouterKind,
    Settings,
    Text,
    literal,
)


class Classify(RouterKind):
    id = "classify"
    title = "Model's choice"
    icon = "traffic-sign"
    description = "A model reads the text and picks a route by its label and description."
    keywords = "llm classify intent triage category router 分类 意图 分流 路由"
    fields = (
        shared.MODEL,
        Field("prompt", "Text to judge", Control.PROMPT, required=True),
        replace(shared.SYSTEM, help="Put before the list of routes."),
        shared.FALLBACK,
    )
    route_fields = (Field("description", "Take when", Control.LONG_TEXT),)

    def starter(self, part: Part) -> Settings:
        shared.script_reply(part, {"route": "other"})
        return {"prompt": latest_text(part) or "Choose a route."}

    def routes(self, part: Part) -> Iterable[Route]:
        if not part.routes:
            yield Route("other", {"description": "No other route fits."}, END)

    def summary(self, part: Part) -> str:
        return Text("chosen by {model}", model=shared.model_title(part))

    def write(self, part: Part, code: Code) -> Action:
        schema, routes = code.name("Choice"), part.routes
        options = one_of(code, (route.label for route in routes))
        code.add(
            f"class {schema}({imported(code, 'pydantic', 'BaseModel')}):\n    route: {options}"
        )
        listed = "".join(f"\n- {r.label}: {r['description']}".removesuffix(": ") for r in routes)
        task = f"Choose the one route that fits best.{listed}"
        system = code.prompt(part["system"] + "\n" * bool(part["system"]), then=task)
        texts = {"SystemMessage": system, "HumanMessage": code.prompt(part["prompt"])}
        messages = (
            f"{imported(code, 'langchain_core.messages', role)}({bare(text)})"
            for role, text in texts.items()
        )
        sent = shared.sendable(part, code, "messages")
        body = [
            f"messages = [{', '.join(messages)}]",
            f"chooser = {shared.models(part, code, schema=schema)}",
            f'answer = chooser.invoke({sent}, {{"tags": ["nostream"]}})',
            *shared.answered(),
            "return answer.route",
        ]
        return router(part, code, body, options)

    def route_key(self, part: Part, route: Part, code: Code) -> str:
        return literal(route.label)
