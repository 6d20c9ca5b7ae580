"""Plays the model by a few rules, so that the guides need no key."""

import itertools
import json
import re

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

# A real model is careless by chance. This one takes turns, so that you see what the guides show.
careless = itertools.cycle([True, False, False, False])


def call(name, **arguments):
    return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": name}])


def reply_to(messages):
    prompt, last = messages[0].text, messages[-1]
    question = next(message.text for message in reversed(messages) if message.type == "human")
    if not (order_id := re.search(r"\b[A-Za-z]\d{3}\b", question)):
        return AIMessage("Which order is it?")
    if last.type == "human":
        return call("find_order", order_id=order_id[0])
    if last.name == "refund":
        return AIMessage(f"I am sorry. {last.text}")
    order = json.loads(last.text)
    if order["days_late"] or ("Never" not in prompt and next(careless)):
        return call("refund", order_id=order_id[0], dollars=order["dollars"])
    return AIMessage("Your order is on time, so I cannot refund it.")


class StandInModel(BaseChatModel):
    @property
    def _llm_type(self):
        return "stand-in"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        return ChatResult(generations=[ChatGeneration(message=reply_to(messages))])
