"""A LangChain chat client: what it accepts, and how it is told each option."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, ClassVar, Literal

from nodes_library._http import host_of, pairs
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
    releases: ClassVar[str] = ""
    """The releases of it that take these arguments."""
    lists_models: ClassVar[str] = ""
    """The package that lists the vendor's models, if that is another."""
    host: str = ""
    """The vendor's own server."""
    class_name: ClassVar[str] = ""
    listing: ClassVar[str] = ""
    """An expression for the server's models, with `{}` for the client. It is never exported."""
    gives_reason: bool = True
    """Whether a whole reply says why it ended, so that one that does not has broken off."""
    shows_schema: ClassVar[bool] = True
    """Whether the model reads a JSON schema. A local server only makes a grammar of it."""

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

    def hides_descriptions(self, is_open: bool) -> bool:
        """Whether the model is not shown what the fields of a structured answer are for."""
        return not self.shows_schema and self.method(is_open) != self.by_tool()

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


def version_of(model: str, family: str) -> tuple[int, ...]:
    """`(4, 5)` for `claude-opus-4-5`; `(0,)` for a name that does not say."""
    found = re.search(rf"{family}-(?:[a-z]+-)?(\d\d?)(?:[.-](\d)\b)?", model)
    return (int(found[1]), int(found[2] or 0)) if found else (0,)
