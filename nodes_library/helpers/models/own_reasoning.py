"""Some clients pass on another vendor's reasoning, which their servers refuse."""

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import BaseMessage
from langchain_core.prompt_values import ChatPromptValue, PromptValue


class OwnReasoning(BaseChatModel):
    """Of another vendor's reply, it sends only the text and the tool calls."""

    def _convert_input(self, model_input: LanguageModelInput) -> PromptValue:
        own = self._get_ls_params()["ls_provider"]

        def sent(message: BaseMessage) -> BaseMessage:
            if message.response_metadata.get("model_provider", own) == own:
                return message
            return message.model_copy(update={"content": str(message.text)})

        messages = super()._convert_input(model_input).to_messages()
        return ChatPromptValue(messages=list(map(sent, messages)))
