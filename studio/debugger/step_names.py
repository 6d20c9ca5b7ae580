"""Names steps and tasks for what they did: the tool, the sub-agent or the item of a Send."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from studio.core.paths import NodePath, is_middleware
from studio.core.text import Text
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Step, TaskRun
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import Value
from studio.protocol.events import Held

Fields = dict[str, Value]

_RECENT = 64
"""How many messages from the end are searched for the model's last reply."""


def task_title(task: TaskRun | Held) -> str:
    """Such as `price: tea`, `researcher: refund window` or `write: Origins`."""
    if len(task.uses) > 1:
        return ", ".join(task_names(task))
    about = task.uses[0].about if task.uses else task.item
    return _titled(task_names(task)[0], about)


def task_names(task: TaskRun | Held) -> list[str]:
    subagents = task.subagents if isinstance(task, TaskRun) else {}
    return [subagents.get(use.id, use.tool) for use in task.uses] or [task.path[-1]]


def graph_title(step: Step) -> str:
    """The title of the subgraph's run that a step belongs to."""
    use, item = step.use, step.owner.item if step.owner else ""
    return _titled(step.place[-1], use.about if use else item)


def held_place(thread: Thread, task: Held) -> NodePath:
    """The titles that lead to a waiting task, which tell it from its twins in other lanes."""
    owner = thread.tasks.get(task.namespace.rpartition(":")[2].partition("|")[0])
    outer = (*owner.place[:-1], task_title(owner)) if owner else task.path[:-1]
    return (*outer, task_title(task)) if len(outer) + 1 == len(task.path) else task.path


def names_of(step: Step) -> list[str]:
    """What ran to make a step."""
    named = [task for task in step.tasks if task.uses or task.item]
    if len(step.saved.ran) == len(named) == 1 and named[0].item:
        return [task_title(named[0])]
    nodes = Counter(step.saved.ran) - Counter(task.path[-1] for task in named)
    return [*nodes.elements(), *sorted(name for task in named for name in task_names(task))]


def names_after(thread: Thread, step: Step, moment: Moment | None = None) -> list[str]:
    """What runs after a step. The tasks that had finished by `moment` are left out."""
    nodes, calls = _upcoming(thread, step, moment)
    return [str(call["name"].plain()) for call in calls] or nodes


def calls_after(thread: Thread, step: Step, moment: Moment | None = None) -> list[dict[str, Any]]:
    """The tool calls that run after a step, each with its `tool`, `args` and `id`."""
    keys = {"tool": "name", "args": "args", "id": "id"}
    calls = _upcoming(thread, step, moment)[1]
    return [
        {name: call[key].plain() for name, key in keys.items() if key in call} for call in calls
    ]


def _upcoming(thread: Thread, step: Step, moment: Moment | None) -> tuple[list[str], list[Fields]]:
    tasks = moment.finished_tasks if moment else ()
    done = [t for t in tasks if t.step and t.step.saved.checkpoint == step.saved.checkpoint]
    nodes = list((Counter(step.saved.next) - Counter(t.path[-1] for t in done)).elements())
    leads_to_tools = [n == "tools" or (is_middleware(n) and "after_model" in n) for n in nodes]
    if nodes and all(leads_to_tools) and "messages" in step.state:
        answered = {use.id for task in done for use in task.uses}
        return nodes, _open_calls(thread.value(step.state["messages"]), answered)
    return nodes, []


def call_name(kind: str, name: str) -> Text:
    if kind == "model":
        return Text("a call to the model {model}", model=name)
    if kind == "tool":
        return Text("a call to the tool {tool}", tool=name)
    return Text("a request ({name})", name=name)


def folded(names: Iterable[str]) -> list[str]:
    """Upcoming nodes, with the model's call in place of the middleware that stands before it."""
    leading = ("model" if x.endswith((".before_agent", ".before_model")) else x for x in names)
    return [name for name in leading if not is_middleware(name)]


def _open_calls(messages: Value, answered: set[str]) -> list[Fields]:
    """The calls of the model's last reply that have not been answered."""
    for _, message in reversed(messages.items(max(messages.length - _RECENT, 0))):
        fields = _fields(message)
        if "tool_call_id" not in fields:
            calls = map(_fields, _values(fields.get("tool_calls")))
            named = (call for call in calls if "name" in call and "id" in call)
            return [call for call in named if call["id"].plain() not in answered]
        answered.add(str(fields["tool_call_id"].plain()))
    return []


def _fields(value: Value) -> Fields:
    return dict(value.items()) if value.kind is dict else {}


def _values(value: Value | None) -> Iterable[Value]:
    return (item for _, item in value.items()) if value else ()


def _titled(name: str, about: str) -> str:
    return f"{name}: {about}" if about else name
