"""The clients of vendors that have an API of their own, and the choice among all clients."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from nodes_library._http import host_of, pairs
from nodes_library._proxy import direct_clients
from nodes_library._writing import helper, secret, subclass, update
from nodes_library.helpers.loopback import is_loopback
from nodes_library.models._client import EFFORTS, AnyProvider, Client, Method, version_of
from nodes_library.models._openai_clients import (
    AzureOpenAi,
    Compatible,
    CompatibleDeepSeek,
    DeepSeek,
    OpenAi,
    Qwen,
)
from studio.model.kinds import Code, Part, literal


class Anthropic(Client):
    module = "langchain_anthropic"
    releases = ">=1.9,<2"
    class_name = "ChatAnthropic"
    listing = "[one.id for one in {}._client.models.list()]"
    host = "api.anthropic.com"

    def lacks(self) -> Sequence[str]:
        return ("seed",)

    def reasoning_choices(self) -> Sequence[str]:
        if not self.abilities:
            return ("none", "on", *EFFORTS[1:])
        off = [] if self._always_thinks else ["none"]
        return (*off, "on", *self.abilities.get("reasoning_effort_levels", ()))

    @property
    def _always_thinks(self) -> bool:
        return not super().forces_tools() or self.model.startswith("claude-fable")

    @property
    def _thinks(self) -> bool:
        return self.reasoning not in ("default", "none")

    @property
    def _is_recent(self) -> bool:
        return not (0,) < version_of(self.model, "claude") < (4, 6)

    def samples(self) -> bool:
        return super().samples() and not self._thinks

    def forces_tools(self) -> bool:
        return not self._always_thinks and not self._thinks

    def method(self, is_open: bool) -> Method | None:
        chosen = self.part["structured"]
        has_schemas = self.abilities.get("structured_output", self._is_recent)
        # Its schemas are always closed, so an open dict could only come back empty.
        if is_open or chosen == "function_calling" or (chosen == "auto" and not has_schemas):
            return self.by_tool()
        return "json_schema"

    def values(self) -> dict[str, Any]:
        thinking: dict[str, Any] | None = None
        if self.reasoning == "none":
            thinking = {"type": "disabled"}
        elif self._thinks and self._is_recent:
            thinking = {"type": "adaptive", "display": "summarized"}
        elif self._thinks:
            budget = max(1024, (self.part["max_tokens"] or 8192) // 2)
            thinking = {"type": "enabled", "budget_tokens": budget}
        return super().values() | {
            "thinking": thinking,
            "effort": self.reasoning if self.reasoning in EFFORTS else None,
            "model_kwargs": {"extra_body": self.extra} if self.extra else None,
        }

    def transport(self, code: Code) -> dict[str, str]:
        direct = direct_clients(self.address, code, "anthropic", **self.watch(code))
        return self.headers(code, "default_headers") | direct

    def maker(self, code: Code) -> str:
        mixin = helper(code, "models.own_reasoning", "OwnReasoning")
        return subclass(code, "AnthropicModel", mixin, super().maker(code))


class Google(Client):
    module = "langchain_google_genai"
    releases = ">=4.6,<5"
    class_name = "ChatGoogleGenerativeAI"
    listing = (
        '[one.name.removeprefix("models/") for one in {}.client.models.list() '
        'if "generateContent" in (one.supported_actions or ())]'
    )
    host = "generativelanguage.googleapis.com"

    def lacks(self) -> Sequence[str]:
        return ("extra_body",)

    def reasoning_choices(self) -> Sequence[str]:
        if (0,) < version_of(self.model, "gemini") < (3, 0):
            return ("none", "on")
        return ("on", *self.abilities.get("reasoning_effort_levels", ("low", "medium", "high")))

    def samples(self) -> bool:
        """The client drops them for these, though their profiles say that they take them."""
        is_fixed = version_of(self.model, "gemini") >= (3, 6) or "3.5-flash-lite" in self.model
        return super().samples() and not is_fixed

    def values(self) -> dict[str, Any]:
        return super().values() | {
            "max_retries": self.part["retries"] + 1,  # This client counts the first attempt too.
            "thinking_level": self.reasoning if self.reasoning in EFFORTS else None,
            "thinking_budget": 0 if self.reasoning == "none" else None,
            "include_thoughts": self.reasoning not in ("default", "none") or None,
        }

    def transport(self, code: Code) -> dict[str, str]:
        options = self.watch(code) | ({"trust_env": "False"} if is_loopback(self.address) else {})
        return self.headers(code, "additional_headers") | {"client_args": update(options)}


class Ollama(Client):
    module = "langchain_ollama"
    releases = ">=1.2,<2"
    class_name = "ChatOllama"
    listing = "[one.model for one in {}._client.list().models]"
    shows_schema = False
    _OPTIONS = ("num_ctx", "num_gpu", "num_thread", "top_k", "repeat_last_n", "repeat_penalty")
    """What the client can put in a request's `options`, beyond our own settings."""

    def lacks(self) -> Sequence[str]:
        known = {*self._OPTIONS, "keep_alive"}
        return () if known.issuperset(self._extra_arguments()) else ("extra_body",)

    def reasoning_choices(self) -> Sequence[str]:
        return ("none", "on", "low", "medium", "high")

    def forces_tools(self) -> bool:
        return False

    def maker(self, code: Code) -> str:
        if self.part["retries"]:
            client = helper(code, "models.retrying_ollama", "RetryingOllama")
        else:
            client = super().maker(code)
        mixin = helper(code, "models.own_reasoning", "OwnReasoning")
        return subclass(code, "OllamaModel", mixin, client)

    def key(self, code: Code, variable: str) -> dict[str, str]:
        """This client takes its key as a header."""
        return {}

    def values(self) -> dict[str, Any]:
        think = {"default": None, "none": False, "on": True}.get(self.reasoning, self.reasoning)
        return super().values() | {
            "timeout": None,
            "max_retries": self.part["retries"] or None,
            "max_tokens": None,
            "num_predict": self.part["max_tokens"] or None,
            "reasoning": think,
            **self._extra_arguments(),
        }

    def transport(self, code: Code) -> dict[str, str]:
        headers = pairs(self.part, "headers", code)
        if variable := self.part["key_env"]:
            headers.setdefault("Authorization", f'"Bearer " + {secret(code, variable)}')
        options = {"timeout": literal(self.part["timeout"]), **self.watch(code)}
        if headers:
            options["headers"] = update(headers)
        if not self.address or is_loopback(self.address):
            options["trust_env"] = "False"
        return {"client_kwargs": update(options)}

    def _extra_arguments(self) -> dict[str, Any]:
        arguments = dict(self.extra)
        if isinstance(arguments.get("options"), dict):
            arguments |= arguments.pop("options")
        return arguments


_PROVIDERS: dict[str, type[Client]] = {
    "anthropic": Anthropic,
    "azure_openai": AzureOpenAi,
    "deepseek": DeepSeek,
    "google_genai": Google,
    "ollama": Ollama,
}


def client_for(part: Part, provider: str) -> Client:
    if provider != "openai":
        return _PROVIDERS.get(provider, AnyProvider)(part, provider)
    # A gateway passes a request on as it is, so the model's name counts as much as the host.
    host, model = host_of(part["base_url"]) or OpenAi.host, part["model"].strip()
    if host == OpenAi.host or re.match(r"gpt-(\d|daybreak)|o\d\b", model):
        return OpenAi(part, provider)
    if host == DeepSeek.host or re.fullmatch(r"deepseek-(chat|reasoner|flash|v\d+-\w+)", model):
        return CompatibleDeepSeek(part, provider)
    if "dashscope" in host or re.match(r"qwen[\d.]*-(plus|max|turbo|flash)", model):
        return Qwen(part, provider)
    return Compatible(part, provider)
