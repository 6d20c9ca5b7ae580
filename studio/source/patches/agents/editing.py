"""The edits of a hand-written agent.

Each patches the code and reads the program again. It is refused if it did not have the wanted
effect, or had any other. One that would reach other code raises an error whose values name the
field as `shared`, and the `places`. The user then chooses `everywhere`, or `own_copy` first.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Collection, Iterator

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model.kinds import Kinds
from studio.model.records import Settings
from studio.source.patches.agents import lists, middleware, tools
from studio.source.patches.agents.agent import INHERITED, Agent
from studio.source.patches.agents.names import checked, imports_for
from studio.source.patches.agents.texts import text_sharers, written_texts
from studio.source.patches.agents.wrapping import wrapped
from studio.source.patches.applying import NO_EFFECT, OTHER_EFFECT, new_code, patched
from studio.source.patches.splices import Patch, refusal, swap
from studio.source.patches.style import quoted
from studio.source.reader.reading import Reading
from studio.source.text import Place

_NOT_COPIED = Text("It cannot be copied into this agent's call. Do that in the code:")
_COPY_STEPS = 6


class AgentEditor:
    def __init__(self, reading: Reading, graph: str, everywhere: bool = False) -> None:
        """With `everywhere`, what the agent shares changes for all that use it."""
        self.agent = Agent(reading, graph)
        self._everywhere = everywhere

    def set_text(
        self, field: str, text: str, index: int = 0, placeholders: Collection[str] = ()
    ) -> None:
        """Sets the model's name or a piece of the prompt. `placeholders` are earlier ones of it."""
        agent, found = self.agent, written_texts(self.agent, field)
        if field == "model" and not (text := text.strip()):
            raise StudioError(ErrorCode.EDIT, "A model needs a name.")
        if index < len(found):
            literal = found[index].literal
            patch = [swap(literal.place, literal.holding(text, placeholders))]
        elif item := agent.given(field):
            raise refusal(Text("Only a run can tell this text."), [item.place or agent.place])
        else:
            patch = agent.set_argument(field, agent.literal(text))
        self._apply(field, patch)
        now = [each.literal.text for each in written_texts(self.agent, field)]
        self._expect(text in now or (len(found) > 1 and len(now) < len(found)), patch)

    def add(self, field: str, expression: str, home: Place | None = None) -> None:
        """Adds a tool or a middleware, as Python that is written for this file or for `home`."""
        if field == "middleware" and not self.agent.takes_middleware:
            raise refusal(Text("This agent takes no middleware."), [self.agent.place])
        if self.agent.inherits(field):
            self.own_copy(field, [])
        before = self._names(field)
        patch = lists.add(self.agent, field, checked(expression), home)
        self._apply(field, patch)
        added = Counter(self._names(field)) - Counter(before)
        if not added:
            raise StudioError(ErrorCode.EDIT, "The agent has that already.")
        self._expect(len(self._names(field)) == len(before) + 1, patch)

    def add_tool(self, name: str) -> None:
        """Adds one of the program's own tools."""
        if (place := tools.program_tools(self.agent.reading).get(name)) is None:
            raise StudioError(ErrorCode.EDIT, "The program has no tool “{name}”.", name=name)
        self.add("tools", place.node.name, place)
        self._expect(name in self._names("tools"), [swap(place, "")])

    def new_tool(self, name: str) -> None:
        if self.agent.inherits("tools"):
            self.own_copy("tools", [])
        self._apply("", tools.new_tool(self.agent, name))
        self.add("tools", name)

    def add_middleware(self, kinds: Kinds, values: Settings) -> None:
        self.add("middleware", middleware.written_form(self.agent, kinds, values))

    def remove(self, field: str, index: int) -> None:
        names = self._names(field)
        patch = lists.remove(lists.place_of(self.agent, field, index))
        self._apply(field, patch)
        self._expect(self._names(field) == names[:index] + names[index + 1 :], patch)

    def move_up(self, field: str, index: int) -> None:
        names = self._names(field)
        patch = lists.exchange(*(lists.place_of(self.agent, field, x) for x in (index - 1, index)))
        self._apply(field, patch)
        names.insert(index - 1, names.pop(index))
        self._expect(self._names(field) == names, patch)

    def set_middleware(self, index: int, expression: str) -> None:
        place, text = middleware.call_of(self.agent, index), checked(expression)
        count = len(self._names("middleware"))
        patch = [swap(place, text), *imports_for(self.agent.reading, text, place)]
        self._apply("middleware", patch)
        self._expect(len(self._names("middleware")) == count, patch)

    def set_middleware_value(self, index: int, key: str, value: object) -> None:
        given = middleware.plain_arguments(middleware.call_of(self.agent, index))
        place = next((place for field, place in given if field.key == key), None)
        if place is None or value is None:
            raise StudioError(ErrorCode.FORM, "Give a value, or take it out of the Python below.")
        text = quoted(value, place.text) if isinstance(value, str) else repr(value)
        self._apply("middleware", [swap(place, text)])

    def set_approval(self, tool: str, wanted: bool) -> None:
        if (tool in tools.approved(self.agent)) != wanted:
            field, patch = tools.set_approval(self.agent, tool, wanted)
            self._apply(field, patch)
            self._expect((tool in tools.approved(self.agent)) == wanted, patch)

    def set_tool_code(self, name: str, code: str) -> None:
        entries = lists.entries(self.agent, "tools")
        place = next((tools.function_place(x) for x in entries if x.part.name == name), None)
        self._apply("", new_code(place, code))

    def own_text(self, field: str) -> None:
        """Gives the agent a prompt or a model that nothing else uses, and that is the same."""
        self.own_copy(field, [each.literal.place for each in written_texts(self.agent, field)])
        if others := text_sharers(self.agent, field):
            raise refusal(_NOT_COPIED, others)

    def own_copy(self, field: str, places: list[Place]) -> None:
        """Writes what is shared at these places into the agent's own call. Nothing else changes."""
        start, dumps = self.agent, [ast.dump(place.node) for place in places]
        for _ in range(_COPY_STEPS):
            # Places belong to one reading, so they are found again by what they hold.
            modules = self.agent.reading.reader.modules
            files = {modules[x.file.path].file for x in places if x.file.path in modules}
            sorts = tuple({type(place.node) for place in places})
            nodes = (Place(file, x) for file in files for x in ast.walk(file.tree))
            now = [x for x in nodes if isinstance(x.node, sorts) and ast.dump(x.node) in dumps]
            if not (patch := lists.copy_into_call(self.agent, field, now)):
                break
            self._apply(field, patch, is_copy=True)
        if self.agent is start or _differences(start, self.agent) - {"model", "prompt"}:
            raise refusal(_NOT_COPIED, [start.place, *places])

    def _names(self, field: str) -> list[str]:
        return [entry.part.name for entry in lists.entries(self.agent, field)]

    def _expect(self, holds: bool, patch: Patch) -> None:
        if not holds:
            raise refusal(NO_EFFECT, [splice.about for splice in patch])

    def _apply(self, field: str, patch: Patch, is_copy: bool = False) -> None:
        """With no field, the patch is to a function, which is the same for all who use it."""
        before, places = self.agent, [splice.about for splice in patch]
        is_guarded = bool(field) and not self._everywhere
        if is_guarded and not is_copy and (others := before.sharers(field, places[0])):
            raise _shared(field, places[:1], others)
        reading = patched(before.reading, [list(map(wrapped, patch))])
        if before.graph not in reading.prebuilt.agents:
            raise refusal(NO_EFFECT, places)
        after = Agent(reading, before.graph)
        _check_own(before, after, field, places)
        if is_guarded and (others := list(_changed_agents(before, reading, field))):
            raise _shared(field, places[:1], others)
        self.agent = after


def _shared(field: str, places: list[Place], others: list[Place]) -> StudioError:
    error = refusal(Text("Other code uses this too:"), others)
    error.values.update(shared=field, places=places)
    return error


def _facts(agent: Agent) -> dict[str, object]:
    info = agent.code.info
    return {
        "model": info.model,
        "prompt": info.prompt,
        "tools": [entry.part.name for entry in lists.entries(agent, "tools")],
        "middleware": [(x.part.name, x.part.detail) for x in lists.entries(agent, "middleware")],
        "interrupt_on": tools.approved(agent),
    }


def _differences(before: Agent, after: Agent) -> set[str]:
    old, new = _facts(before), _facts(after)
    return {field for field in old if old[field] != new[field]}


def _check_own(before: Agent, after: Agent, field: str, places: list[Place]) -> None:
    allowed = {field, "interrupt_on"} if field in ("tools", "middleware") else {field}
    if _differences(before, after) - allowed or _wiring(before, after) != _wiring(after, before):
        raise refusal(OTHER_EFFECT, places)
    for names in (
        middleware.identities,
        lambda x: [y.part.name for y in lists.entries(x, "tools")],
    ):
        old, new = names(before), names(after)
        if len(new) - len(set(new)) > len(old) - len(set(old)):
            raise StudioError(ErrorCode.EDIT, "The agent has that already.")


def _wiring(agent: Agent, other: Agent) -> object:
    """The nodes and edges of the graphs that builders make. A tool may bring one of its own."""
    codes, others = agent.reading.graph_codes, other.reading.graph_codes
    graphs = {name: code.graph for name, code in codes.items() if name in others}
    return {
        name: ({x.name for x in graph.nodes}, {(x.sources, x.target) for x in graph.edges})
        for name, graph in graphs.items()
    }


def _changed_agents(edited: Agent, reading: Reading, field: str) -> Iterator[Place]:
    for graph in edited.reading.prebuilt.agents.keys() & reading.prebuilt.agents.keys():
        other, now = Agent(edited.reading, graph), Agent(reading, graph)
        is_same = other.place == edited.place and other.code.info == edited.code.info
        is_heir = other.parent == edited and field in INHERITED
        is_heir = is_heir and (other.inherits(field) or now.inherits(field))
        # A name may pass to another agent when the tool that ran the first one is removed.
        is_other = other.code.info.name != now.code.info.name
        if not (is_same or is_heir or is_other) and _differences(other, now):
            yield other.place
