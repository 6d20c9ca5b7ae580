"""A model that thinks cannot be forced to call a tool, so it is asked to."""

from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.output_parsers import PydanticToolsParser
from langchain_core.runnables import Runnable
from pydantic import BaseModel


def answering_by_tool(model: BaseChatModel, schema: type[BaseModel]) -> Runnable[Any, Any]:
    """Structured output from a model that cannot be forced to call a tool, and so is asked to."""

    def ask(messages: list[Any]) -> list[Any]:
        return [*messages, ("human", f"Give your answer by calling the {schema.__name__} tool.")]

    parser = PydanticToolsParser(tools=[schema], first_tool_only=True)
    return ask | model.bind_tools([schema]) | parser
