"""Agents that ask before they refund. The config picks the `mode`, and `nested` adds sub-agents."""

from typing import Annotated, Literal

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field


class Model(BaseChatModel):
    """It makes its calls for the order that it was told of, and then repeats their results."""

    leads: bool = False
    _llm_type = property(lambda self: "scripted")

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        order = messages[0].text
        wanted = [("refund", {"order": order, "amount": 999}), ("email", {"text": f"On {order}"})]
        if self.leads:
            wanted = [("task", {"description": each}) for each in ("A1", "B2")]
        calls = [{"name": n, "args": a, "id": f"{n}{at}"} for at, (n, a) in enumerate(wanted)]
        results = " | ".join(sorted(m.text for m in messages if m.type == "tool"))
        reply = AIMessage(results, tool_calls=[] if results else calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def refund(
    order: str, amount: Annotated[int, Field(gt=0)], method: Literal["card", "cash"] = "card"
) -> str:
    """Refund an order."""
    return f"refunded {amount} of {order} by {method}"


def email(text: str) -> str:
    """Write to the customer."""
    return f"sent {text}"


def alone(config):
    options = config["configurable"]
    mode = {"interrupt_mode": options["mode"]} if "mode" in options else {}
    plain = {"allowed_decisions": ["approve", "reject"], "description": "It cannot be recalled."}
    asking = HumanInTheLoopMiddleware({"refund": True, "email": plain}, **mode)
    return create_agent(Model(), [refund, email], middleware=[asking], name="clerk")


def nested(config):
    clerk = alone(config)

    def task(description: str) -> str:
        """Delegate."""
        return clerk.invoke({"messages": description})["messages"][-1].text

    return create_agent(Model(leads=True), [task])


def make(config):
    return (nested if config["configurable"].get("nested") else alone)(config)
