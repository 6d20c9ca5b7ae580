"""Each vendor's LangChain client: what it accepts, and how it is told each option."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, ClassVar, Literal

from nodes_library._http import host_of, pairs
from nodes_library._proxy import direct_clients, is_loopback
from nodes_library._writing import helper, imported, secret, update
from nodes_library.models import _catalogue
from nodes_library.models._options import extra_body, stops
from studio.model.kinds import Code, Part, literal

Method = Literal["json_schema", "loose_schema", "forced_tool", "offered_tool"]
"""How an answer in a set form is asked for. A loose schema is one that is not `strict`."""

EFFORTS = ("minimal", "low", "medium", "high", "xhigh", "max")


class Client:
    """A provider of which we know only LangChain's standard arguments."""

    module: str = ""
    """The package that has the client."""
    lists_models: ClassVar[str] = ""
    """The package that lists the vendor's models, if that is another."""
    host: str = ""
    """The vendor's own server."""
    class_name: ClassVar[str] = ""
    listing: ClassVar[str] = ""
    """An expression for the server's models, with `{}` for the client. It is never exported."""
    gives_reason: bool = True
    """Whether a whole reply says why it ended, so that one that does not has broken off."""

    def __init__(self, part: Part, provider: str) -> None:
        self.part, self.provider = part, provider
        self.model: str = part["model"].strip()
        self.address: str = part["base_url"].strip()
        self.reasoning: str = part["reasoning"]
        self.extra = extra_body(part) or {}

    @property
    def catalogue(self) -> str:
        return self.lists_models or self.module

    @property
    def abilities(self) -> _catalogue.Abilities:
        return _catalogue.abilities(self.catalogue, self.model)

    @property
    def is_at_vendor(self) -> bool:
        return not self.address or host_of(self.address) == self.host

    def lacks(self) -> Sequence[str]:
        """The settings that cannot reach the server."""
        return ("seed", "extra_body", "headers")

    def reasoning_choices(self) -> Sequence[str]:
        return ()

    def samples(self) -> bool:
        """Whether the model takes a temperature and a top-p."""
        return self.abilities.get("temperature") is not False

    def forces_tools(self) -> bool:
        return self.abilities.get("tool_choice") is not False

    def method(self, is_open: bool) -> Method | None:
        """`is_open` says that the schema has an open dict or an untyped list.

        `None` leaves the choice to the client.
        """
        if self.part["structured"] == "auto":
            return None
        return self.by_tool() if self.part["structured"] == "function_calling" else "json_schema"

    def by_tool(self) -> Method:
        return "forced_tool" if self.forces_tools() else "offered_tool"

    def maker(self, code: Code) -> str:
        return imported(code, self.module, self.class_name)

    def key(self, code: Code, variable: str) -> dict[str, str]:
        if variable:
            return {"api_key": secret(code, variable)}
        # With no key given, the client would send the vendor's own to whatever server this is.
        return {"api_key": '"none"'} if self.address else {}

    def values(self) -> dict[str, Any]:
        """The arguments that are plain values. Those that are `None` are left out."""
        part, samples = self.part, self.samples()
        return {
            "timeout": part["timeout"],
            "max_retries": part["retries"],
            "temperature": part["temperature"] if samples else None,
            "top_p": part["top_p"] if samples else None,
            "seed": part["seed"],
            "max_tokens": part["max_tokens"] or None,
            "stop": stops(part) or None,
        }

    def transport(self, code: Code) -> dict[str, str]:
        """The arguments for headers and proxies, as expressions."""
        return {}

    def headers(self, code: Code, argument: str) -> dict[str, str]:
        rows = pairs(self.part, "headers", code)
        return {argument: update(rows)} if rows else {}

    def watch(self, code: Code) -> dict[str, str]:
        """The HTTP client's argument that fails a response which holds no reply."""
        hooks = helper(code, "models.reply_watch", "reply_watch")
        return {"event_hooks": f"{hooks}({literal(self.part['timeout'])})"}


class AnyProvider(Client):
    _HOSTS: ClassVar = {"groq": "api.groq.com", "mistralai": "api.mistral.ai"}
    _MODULES: ClassVar = {
        "bedrock": "aws",
        "bedrock_converse": "aws",
        "google_anthropic_vertex": "google_vertexai",
        "nvidia": "nvidia_ai_endpoints",
    }

    def __init__(self, part: Part, provider: str) -> None:
        super().__init__(part, provider)
        self.module = f"langchain_{self._MODULES.get(provider, provider)}"
        self.host = self._HOSTS.get(provider, "")
        self.gives_reason = provider in self._HOSTS

    def maker(self, code: Code) -> str:
        return imported(code, "langchain.chat_models", "init_chat_model")

    def values(self) -> dict[str, Any]:
        return {"model_provider": self.provider, **super().values()}


class Compatible(Client):
    """Any server that speaks OpenAI's chat completions."""

    module = "langchain_openai"
    class_name = "ChatOpenAI"
    listing = "[one.id for one in {}.root_client.models.list()]"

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
        name = f"Compatible{self.class_name}"
        mixin = helper(code, "models.compatible_replies", "CompatibleReplies")
        return code.helper(f"class {name}({mixin}, {super().maker(code)}): ...", name)


class OpenAi(Compatible):
    lists_models = "langchain_openai"
    host = "api.openai.com"

    @property
    def uses_responses(self) -> bool:
        if (api := self.part.settings.get("api")) in ("responses", "chat_completions"):
            return bool(api == "responses")
        # On chat completions, these refuse tools while they reason, or are not served at all.
        version = _version(self.model, "gpt")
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
    class_name = "ChatDeepSeek"

    def renames_limit(self) -> bool:
        return False


class Anthropic(Client):
    module = "langchain_anthropic"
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
        return not (0,) < _version(self.model, "claude") < (4, 6)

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


class Google(Client):
    module = "langchain_google_genai"
    class_name = "ChatGoogleGenerativeAI"
    listing = (
        '[one.name.removeprefix("models/") for one in {}.client.models.list() '
        'if "generateContent" in (one.supported_actions or ())]'
    )
    host = "generativelanguage.googleapis.com"

    def lacks(self) -> Sequence[str]:
        return ("extra_body",)

    def reasoning_choices(self) -> Sequence[str]:
        if (0,) < _version(self.model, "gemini") < (3, 0):
            return ("none", "on")
        return ("on", *self.abilities.get("reasoning_effort_levels", ("low", "medium", "high")))

    def samples(self) -> bool:
        """The client drops them for these, though their profiles say that they take them."""
        is_fixed = _version(self.model, "gemini") >= (3, 6) or "3.5-flash-lite" in self.model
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
    class_name = "ChatOllama"
    listing = "[one.model for one in {}._client.list().models]"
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
            return helper(code, "models.retrying_ollama", "RetryingOllama")
        return super().maker(code)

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


def _version(model: str, family: str) -> tuple[int, ...]:
    """`(4, 5)` for `claude-opus-4-5`; `(0,)` for a name that does not say."""
    found = re.search(rf"{family}-(?:[a-z]+-)?(\d\d?)(?:[.-](\d)\b)?", model)
    return (int(found[1]), int(found[2] or 0)) if found else (0,)
