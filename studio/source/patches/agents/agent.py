"""The call that makes an agent, seen as arguments that can be patched."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass
from functools import cached_property

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.source.patches.agents.names import imports_for
from studio.source.patches.agents.origins import other_uses
from studio.source.patches.splices import Patch, add_element, refusal, swap
from studio.source.patches.style import quoted
from studio.source.reader.agents import PROMPTS, AgentCode, arguments_of
from studio.source.reader.reading import Reading
from studio.source.reader.values import PlacedValue, constant_of, options
from studio.source.text import Place

_ARGUMENTS: dict[str, tuple[int | None, tuple[str, ...]]] = {
    "model": (0, ("model",)),
    "tools": (1, ("tools",)),
    "prompt": (None, PROMPTS),
}
INHERITED = ("model", "tools", "interrupt_on")
"""What a sub-agent of deepagents takes from its parent, unless it has its own."""


@dataclass(frozen=True)
class Agent:
    """A *field* is `model`, `prompt`, `tools`, `middleware` or `interrupt_on`."""

    reading: Reading
    graph: str

    @property
    def code(self) -> AgentCode:
        if code := self.reading.prebuilt.agents.get(self.graph):
            return code
        raise StudioError(ErrorCode.EDIT, "Only a run shows this graph, so it cannot be edited.")

    @property
    def place(self) -> Place:
        return self.code.call.place

    @property
    def takes_middleware(self) -> bool:
        return self.code.info.maker != "create_react_agent"

    @cached_property
    def parent(self) -> Agent | None:
        """For a sub-agent that is written as a dict, the deep agent that lists it."""
        node = self.place.node
        if isinstance(node, ast.Call) and not re.search("SubAgent$|dict", ast.unparse(node.func)):
            return None
        for graph, code in self.reading.prebuilt.agents.items():
            holds = any(self.code.call in options(each) for each in code.subagents.values())
            if holds and code.info.maker == "create_deep_agent":
                return Agent(self.reading, graph)
        return None

    def argument(self, field: str) -> PlacedValue | None:
        index, names = _ARGUMENTS.get(field, (None, (field,)))
        item = arguments_of(self.code.call).get(index, *names)
        # The reader gives a sub-agent `None` for what its parent lacks too.
        return None if item and not item.place and constant_of(item.value) is None else item

    def given(self, field: str) -> PlacedValue | None:
        """The argument, unless it is `None`."""
        item = self.argument(field)
        return item if item and constant_of(item.value) is not None else None

    def inherits(self, field: str) -> bool:
        item = self.argument(field)
        return bool(item and self.parent and item is self.parent.argument(field))

    def literal(self, text: str) -> str:
        return quoted(text, self.place.text + self.place.file.text.replace('"""', ""))

    def set_argument(self, field: str, text: str, home: Place | None = None) -> Patch:
        """Gives the agent this expression as its own argument, with the imports that it needs."""
        item, call = self.argument(field), self.place
        if item and item.place and not self.inherits(field):
            return [swap(item.place, text), *imports_for(self.reading, text, item.place, home)]
        if self.code.call.arguments.open or (item and not item.place):
            raise refusal(Text("Only a run can tell what this call is given."), [call])
        name = field
        if field == "prompt" and self.takes_middleware:
            name = "system_prompt"
        is_dict = isinstance(call.node, ast.Dict)
        entry = f"{self.literal(name)}: {text}" if is_dict else f"{name}={text}"
        return [*add_element(call, entry), *imports_for(self.reading, text, call, home)]

    def sharers(self, field: str, place: Place) -> list[Place]:
        """The other agents and code that a change at `place`, in this field, would reach."""
        if self.parent and self.inherits(field):
            return [self.parent.place]
        # A model that the agent's own middleware uses too is still this agent's.
        items = (self.argument(each) for each in (field, "middleware"))
        own = [item.place for item in items if item and item.place] + [self.place] * (
            place == self.place
        )

        def is_own(use: Place) -> bool:
            if not self.place.holds(use):
                return False
            return any(x.holds(use) or not self.place.holds(x) for x in own)

        return list(dict.fromkeys(other_uses(self.reading, place, is_own)))
