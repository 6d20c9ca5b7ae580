"""The clients of OpenAI, and of the servers that speak its API."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from nodes_library._proxy import direct_clients
from nodes_library._writing import helper, subclass
from nodes_library.models._client import EFFORTS, Client, Method, version_of
from studio.model.kinds import Code


class Compatible(Client):
    """Any server that speaks OpenAI's chat completions."""

    module = "langchain_openai"
    releases = ">=1.8,<2"
    class_name = "ChatOpenAI"
    listing = "[one.id for one in {}.root_client.models.list()]"
    shows_schema = False

    @property
    def catalogue(self) -> str:
        return self.lists_models

    @property
    def uses_responses(self) -> bool:
        return self.part.settings.get("api") == "responses"

    def lacks(self) -> Sequence[str]:
        return ("seed", "stop") if self.uses_responses else ()

    def reasoning_choices(self) -> Sequence[str]:
        return ("none", "on", *EFFORTS)

    def method(self, is_open: bool) -> Method | None:
        if self.part["structured"] == "function_calling":
            return self.by_tool()
        return "loose_schema" if is_open else "json_schema"

    def values(self) -> dict[str, Any]:
        values = super().values()
        body = self.body()
        if self.renames_limit() and (limit := values.pop("max_tokens")):
            body["max_tokens"] = limit
        values |= {"reasoning_effort": self.effort(), "extra_body": body | self.extra or None}
        if self.uses_responses:
            # The thread is kept here, so the reasoning has to come back with the reply.
            kept = {"store": False, "include": ["reasoning.encrypted_content"]}
            return {**values, "use_responses_api": True, **kept}
        return {**values, "stream_usage": True, "use_responses_api": False}

    def renames_limit(self) -> bool:
        """Whether the client would call it `max_completion_tokens`, which this server ignores."""
        return not self.uses_responses

    def effort(self) -> str | None:
        return {"default": None, "on": "medium"}.get(self.reasoning, self.reasoning)

    def body(self) -> dict[str, Any]:
        """What the server reads and the client has no argument for."""
        return {}

    def transport(self, code: Code) -> dict[str, str]:
        direct = direct_clients(self.address, code, **self.watch(code))
        return self.headers(code, "default_headers") | direct

    def maker(self, code: Code) -> str:
        if self.uses_responses:
            return super().maker(code)
        mixin = helper(code, "models.compatible_replies", "CompatibleReplies")
        return subclass(code, f"Compatible{self.class_name}", mixin, super().maker(code))


class OpenAi(Compatible):
    lists_models = "langchain_openai"
    host = "api.openai.com"
    shows_schema = True

    @property
    def uses_responses(self) -> bool:
        if (api := self.part.settings.get("api")) in ("responses", "chat_completions"):
            return bool(api == "responses")
        # On chat completions, these refuse tools while they reason, or are not served at all.
        version = version_of(self.model, "gpt")
        if self.reasoning == "default":
            return version >= (5, 6) or self._has_only_responses
        return (version >= (5, 4) and self.reasoning != "none") or self._has_only_responses

    @property
    def _has_only_responses(self) -> bool:
        return bool(re.search(r"-pro\b|codex", self.model))

    def lacks(self) -> Sequence[str]:
        return (*super().lacks(), *(["stop"] if self.abilities.get("reasoning_output") else []))

    def reasoning_choices(self) -> Sequence[str]:
        if not self.abilities:
            return super().reasoning_choices()
        levels = self.abilities.get("reasoning_effort_levels")
        return ("on", *levels) if levels else ()

    def samples(self) -> bool:
        reasons = self.abilities.get("reasoning_output") and self.reasoning != "none"
        return super().samples() and not reasons

    def renames_limit(self) -> bool:
        return False


class AzureOpenAi(OpenAi):
    class_name = "AzureChatOpenAI"
    listing = ""
    host = ""

    @property
    def is_at_vendor(self) -> bool:
        """A deployment has whatever name its owner gave it."""
        return False


class _Thinking(Compatible):
    """A server whose models think by default, and then refuse to be forced to call a tool."""

    def forces_tools(self) -> bool:
        return self.reasoning == "none"

    def method(self, is_open: bool) -> Method | None:
        return (
            super().method(is_open) if self.part["structured"] == "json_schema" else self.by_tool()
        )

    def effort(self) -> str | None:
        return self.reasoning if self.reasoning in EFFORTS else None


class Qwen(_Thinking):
    def reasoning_choices(self) -> Sequence[str]:
        return ("none", "on")

    def body(self) -> dict[str, Any]:
        return {} if self.reasoning == "default" else {"enable_thinking": self.reasoning == "on"}


class CompatibleDeepSeek(_Thinking):
    """DeepSeek in a profile of the OpenAI-compatible kind."""

    lists_models = "langchain_deepseek"
    host = "api.deepseek.com"

    def lacks(self) -> Sequence[str]:
        return ("seed",)

    def reasoning_choices(self) -> Sequence[str]:
        return ("none", "on", "low", "high", "max")

    def forces_tools(self) -> bool:
        return super().forces_tools() or self.model == "deepseek-chat"

    def samples(self) -> bool:
        """It ignores them while it thinks."""
        return self.forces_tools()

    def body(self) -> dict[str, Any]:
        state = "disabled" if self.reasoning == "none" else "enabled"
        return {} if self.reasoning == "default" else {"thinking": {"type": state}}

    def values(self) -> dict[str, Any]:
        wants_it = self.reasoning != "none" and not self.uses_responses
        return super().values() | {"needs_reasoning": wants_it or None}


class DeepSeek(CompatibleDeepSeek):
    module = "langchain_deepseek"
    releases = ">=1.2,<2"
    class_name = "ChatDeepSeek"

    def renames_limit(self) -> bool:
        return False
