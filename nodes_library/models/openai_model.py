"""A model behind an OpenAI-compatible API."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from nodes_library._http import openai_secrets
from nodes_library.models._client import Client
from nodes_library.models._clients import client_for
from nodes_library.models._options import KEY, MODEL_NAME, OPTIONS
from nodes_library.models._served import ServedModel
from studio.model.kinds import Control, Field, Part, Settings


class OpenAiCompatible(ServedModel):
    id = "openai"
    title = "OpenAI-compatible"
    icon = "sparkle"
    description = "OpenAI, or any server that speaks its API."
    fields = (
        MODEL_NAME,
        Field("base_url", "Address", default="https://api.openai.com/v1", required=True),
        KEY,
        *OPTIONS,
        Field(
            "api",
            "API",
            Control.CHOICE,
            "auto",
            choices=(
                ("auto", "What the model needs"),
                ("chat_completions", "Chat completions"),
                ("responses", "Responses"),
            ),
            advanced=True,
        ),
    )
    presets: ClassVar[Mapping[str, Settings]] = {
        "OpenAI": {
            "model": "gpt-6-luna",
            "base_url": "https://api.openai.com/v1",
            "key_env": "OPENAI_API_KEY",
        },
        "Qwen": {
            "model": "qwen-plus",
            "base_url": "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "key_env": "DASHSCOPE_API_KEY",
        },
        "LM Studio": {"model": "local-model", "base_url": "http://localhost:1234/v1"},
        "llama.cpp": {"model": "local-model", "base_url": "http://localhost:8080/v1"},
    }

    def starter(self, part: Part) -> Settings:
        return self.presets["OpenAI"]

    def client(self, part: Part) -> Client:
        return client_for(part, "openai")

    def key_variable(self, part: Part) -> str:
        return next((key.name for key in openai_secrets(part)), "")
