"""An agent with middleware, an approval and two sub-agents, on a model that follows a script."""

from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ModelCallLimitMiddleware,
    SummarizationMiddleware,
    ToolRetryMiddleware,
    before_model,
    dynamic_prompt,
)
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool


class ChatScript(BaseChatModel):
    model: str
    turns: list

    @property
    def _llm_type(self):
        return "script"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        turn = sum(message.type == "ai" for message in messages)
        names = self.turns[turn] if turn < len(self.turns) else []
        calls = [{"name": x, "args": {"text": x}, "id": f"{x}-{turn}"} for x in names]
        usage = {"input_tokens": 400, "output_tokens": 20, "total_tokens": 420}
        reply = AIMessage("" if calls else "Done.", tool_calls=calls, usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=reply)])


@tool
def search(text: str):
    """Search."""
    return "Broken goods are refunded."


@tool
def spell(text: str):
    """Spell."""
    return text


researcher = create_agent(
    ChatScript(model="small", turns=[["search"]]), [search], name="researcher"
)
writer = create_agent(ChatScript(model="small", turns=[["spell"]]), [spell], name="writer")


@tool
def lookup_order(text: str):
    """Look up."""
    raise LookupError("No such order.")


@tool
def research(text: str):
    """Ask the researcher."""
    return researcher.invoke({"messages": [text]})["messages"][-1].text


@tool
def write(text: str):
    """Ask the writer."""
    return writer.invoke({"messages": [text]})["messages"][-1].text


@tool
def refund(text: str):
    """Refund."""
    return "Refunded."


@dynamic_prompt
def add_customer(request):
    return f"{request.system_prompt} The customer is Ann."


@before_model
def audit(state, runtime):
    return None


turns = [["lookup_order"], ["research", "write"], ["refund"]]
support = create_agent(
    ChatScript(model="large", turns=turns),
    [lookup_order, research, write, refund],
    system_prompt="You handle refunds for a tea shop. Check the policy before you promise a thing.",
    middleware=[
        SummarizationMiddleware(ChatScript(model="small", turns=[]), trigger=("tokens", 8000)),
        ModelCallLimitMiddleware(run_limit=20),
        audit,
        add_customer,
        ToolRetryMiddleware(max_retries=0),
        HumanInTheLoopMiddleware({"refund": True}),
    ],
    name="support",
)
