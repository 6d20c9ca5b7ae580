"""A model through its provider's own LangChain package."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from nodes_library.models._client import Client
from nodes_library.models._clients import client_for
from nodes_library.models._options import KEY, MODEL_NAME, OPTIONS
from nodes_library.models._served import ServedModel
from studio.model.kinds import Field, Part, Settings


class OtherProvider(ServedModel):
    id = "provider"
    title = "Another provider"
    icon = "cloud"
    description = "Anthropic, Google, DeepSeek, Ollama and others, each through its own package."
    fields = (
        Field("provider", "Provider", required=True, placeholder="anthropic"),
        MODEL_NAME,
        replace(KEY, placeholder="MY_API_KEY"),
        Field("base_url", "Address", help="Only if it is not the provider's own.", advanced=True),
        *OPTIONS,
    )
    presets: ClassVar[Mapping[str, Settings]] = {
        "Anthropic": {
            "provider": "anthropic",
            "model": "claude-sonnet-5-5",
            "key_env": "ANTHROPIC_API_KEY",
        },
        "Google": {
            "provider": "google_genai",
            "model": "gemini-3.8-flash",
            "key_env": "GOOGLE_API_KEY",
        },
        "DeepSeek": {
            "provider": "deepseek",
            "model": "deepseek-flash",
            "key_env": "DEEPSEEK_API_KEY",
        },
        "Ollama": {"provider": "ollama", "model": "llama3.2", "base_url": "http://localhost:11434"},
    }

    def starter(self, part: Part) -> Settings:
        return self.presets["Anthropic"]

    def client(self, part: Part) -> Client:
        return client_for(part, part["provider"].strip().replace("-", "_").lower())
