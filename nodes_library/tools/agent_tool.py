"""Lets the model give a task to another agent."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nodes_library._agents import MAX_CALLS, RunningAgent, create_agent, reads_state
from nodes_library._middleware.form import MIDDLEWARE
from nodes_library._middleware.problems import middleware_problems
from nodes_library._models import FALLBACK, MODEL, SYSTEM
from nodes_library._tools import APPROVAL, DESCRIPTION, TOOLS, ToolKind, tool_list
from nodes_library._writing import imported, invoke, update
from nodes_library.nodes.chat import model_summary
from nodes_library.tools._functions import (
    context_problems,
    cycle_problems,
    effect_inside,
    tool_function,
)
from studio.model.kinds import Action, Code, Part, Problem, Text


class AgentTool(RunningAgent, ToolKind):
    id = "agent"
    title = "Agent"
    description = "A sub-agent with tools of its own. It sees only its task, and gives its answer."
    fields = (
        DESCRIPTION,
        MODEL,
        replace(SYSTEM, help="The system message. {key} is a value of the run's context."),
        TOOLS,
        MIDDLEWARE,
        MAX_CALLS,
        FALLBACK,
        APPROVAL,
    )

    def summary(self, part: Part) -> str:
        return model_summary(part)

    def has_effect(self, part: Part) -> bool:
        return effect_inside(part)

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        yield from cycle_problems(part, "tools")
        yield from context_problems(part)
        yield from middleware_problems(part)
        if reads_state(part):
            message = Text("The middleware of the tool “{name}” cannot see state.", name=part.name)
            yield part.problem("not-context", message, field="middleware")

    def write(self, part: Part, code: Code) -> Action:
        tools = tool_list(part, code, part["tools"])
        agent, body = create_agent(part, code, tools, with_system=True, name=part.name)
        human = imported(code, "langchain_core.messages", "HumanMessage")
        body += [
            f"result = {invoke(agent, update({'messages': f'[{human}(task)]'}), tools.is_async)}",
            'return result["messages"][-1].text',
        ]
        about = f"Give a task to the agent {part.name}. It knows only what the task says."
        return tool_function(part, code, about, ["task: str"], body, tools.is_async)
