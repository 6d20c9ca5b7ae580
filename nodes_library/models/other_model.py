"""Any provider that `init_chat_model` knows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar

from nodes_library._http import host_of, url_problems, variable_problems
from nodes_library._writing import imported, secret
from nodes_library.models.openai_model import KEY, TUNING, guard, tuning, write_model
from studio.model.kinds import Code, Field, Part, Problem, ResourceKind, Secret, Settings, literal

_HOSTS = {
    "anthropic": "api.anthropic.com",
    "google_genai": "generativelanguage.googleapis.com",
    "groq": "api.groq.com",
    "mistralai": "api.mistral.ai",
}
_MODULES = {
    "azure_openai": "openai",
    "bedrock": "aws",
    "bedrock_converse": "aws",
    "google_anthropic_vertex": "google_vertexai",
    "nvidia": "nvidia_ai_endpoints",
}
_GIVE_REASON = (
    "anthropic",
    "azure_openai",
    "deepseek",
    "google_genai",
    "groq",
    "mistralai",
    "ollama",
    "openai",
)
"""The providers whose whole replies say why they ended, so one that does not has broken off."""


class OtherProvider(ResourceKind):
    id = "provider"
    section = "models"
    title = "Another provider"
    category = "Models"
    color = "accent"
    icon = "cloud"
    description = "Anthropic, Google, Mistral and others, each through its LangChain package."
    fields = (
        Field("provider", "Provider", required=True, placeholder="anthropic"),
        Field("model", "Model", required=True),
        replace(KEY, placeholder="ANTHROPIC_API_KEY"),
        Field("base_url", "Address", help="Only if it is not the provider's own.", advanced=True),
        *TUNING,
    )
    presets: ClassVar[Mapping[str, Settings]] = {
        "Anthropic": {
            "provider": "anthropic",
            "model": "claude-sonnet-4-5",
            "key_env": "ANTHROPIC_API_KEY",
        },
        "Google": {
            "provider": "google_genai",
            "model": "gemini-2.5-flash",
            "key_env": "GOOGLE_API_KEY",
        },
    }

    def starter(self, part: Part) -> Settings:
        return self.presets["Anthropic"]

    def summary(self, part: Part) -> str:
        return str(part["model"])

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from url_problems(part, "base_url") if part["base_url"] else ()
        yield from variable_problems(part)

    def reaches(self, part: Part) -> Iterable[str]:
        return [host_of(part["base_url"]) or _HOSTS.get(_provider(part), part["provider"])]

    def secrets(self, part: Part) -> Iterable[Secret]:
        return [Secret(part["key_env"], host) for host in self.reaches(part) if part["key_env"]]

    def packages(self, part: Part) -> Mapping[str, str]:
        provider = _provider(part)
        module = f"langchain_{_MODULES.get(provider, provider)}"
        return {"langchain": "langchain", module: module.replace("_", "-")}

    def write(self, part: Part, code: Code) -> str:
        provider = _provider(part)
        arguments = [literal(part["model"].strip()), f"model_provider={literal(provider)}"]
        if part["key_env"]:
            arguments.append(f"api_key={secret(code, part['key_env'])}")
        if part["base_url"]:
            arguments.append(f"base_url={literal(part['base_url'].strip())}")
        if part["base_url"] and not part["key_env"]:
            arguments.append('api_key="none"')  # Otherwise the provider's own key would go there.
        if provider in ("openai", "azure_openai"):
            arguments += ["stream_usage=True", "use_responses_api=False"]
        if provider == "ollama":  # It has names of its own for these, and ignores the usual ones.
            arguments.append(f"client_kwargs={literal({'timeout': part['timeout']})}")
            arguments += [f"num_predict={part['max_tokens']}"] if part["max_tokens"] else []
        unsure = [] if provider in _GIVE_REASON else ["gives_reason=False"]
        maker = imported(code, "langchain.chat_models", "init_chat_model")
        return write_model(
            part, code, maker, [*arguments, *tuning(part), guard(part, code, *unsure)]
        )


def _provider(part: Part) -> str:
    return str(part["provider"].strip().replace("-", "_").lower())
