"""A model behind an OpenAI-compatible API."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import ClassVar

from nodes_library._http import host_of, openai_key, openai_secrets, url_problems, variable_problems
from nodes_library._writing import helper, imported
from studio.model.kinds import (
    Code,
    Control,
    Field,
    Part,
    Problem,
    ResourceKind,
    Secret,
    Settings,
    identifier,
    literal,
)

KEY = Field(
    "key_env",
    "Key's variable",
    help="The environment variable that holds the key. Leave empty if the server needs none.",
    placeholder="OPENAI_API_KEY",
)
TUNING = (
    Field("temperature", "Temperature", Control.NUMBER, minimum=0, advanced=True),
    Field(
        "max_tokens",
        "Longest reply (tokens)",
        Control.INTEGER,
        0,
        help="A reply is cut there. With 0, one that the server cuts is an error.",
        minimum=0,
        advanced=True,
    ),
    Field("timeout", "Timeout (s)", Control.NUMBER, 60, minimum=0.01, advanced=True),
    Field(
        "retries",
        "Retries",
        Control.INTEGER,
        2,
        help="After a timeout, a rate limit or a server's error.",
        minimum=0,
        advanced=True,
    ),
)


def tuning(part: Part) -> list[str]:
    arguments = [f"timeout={literal(part['timeout'])}", f"max_retries={part['retries']}"]
    if part["temperature"] is not None:
        arguments.append(f"temperature={literal(part['temperature'])}")
    return [*arguments, *([f"max_tokens={part['max_tokens']}"] if part["max_tokens"] else [])]


def guard(part: Part, code: Code, *options: str) -> str:
    """The argument that makes a reply which was cut short an error."""
    options += ("may_be_cut=True",) if part["max_tokens"] else ()
    return (
        f"callbacks=[{helper(code, 'models.whole_replies', 'WholeReplies')}({', '.join(options)})]"
    )


def write_model(part: Part, code: Code, maker: str, arguments: list[str]) -> str:
    name = code.name(identifier(f"{part.name} model"))
    code.add(f"{name} = {maker}(\n" + "".join(f"    {item},\n" for item in arguments) + ")")
    return name


class OpenAiCompatible(ResourceKind):
    id = "openai"
    section = "models"
    title = "OpenAI-compatible"
    category = "Models"
    color = "accent"
    icon = "sparkle"
    description = "OpenAI, or any server that speaks its API."
    fields = (
        Field("model", "Model", required=True),
        Field("base_url", "Address", default="https://api.openai.com/v1", required=True),
        KEY,
        *TUNING,
        Field(
            "structured",
            "Structured output by",
            Control.CHOICE,
            "json_schema",
            choices=(("json_schema", "JSON schema"), ("function_calling", "A tool call")),
            advanced=True,
        ),
    )
    presets: ClassVar[Mapping[str, Settings]] = {
        "OpenAI": {
            "model": "gpt-4o-mini",
            "base_url": "https://api.openai.com/v1",
            "key_env": "OPENAI_API_KEY",
        },
        "Ollama": {"model": "llama3.2", "base_url": "http://localhost:11434/v1"},
        "LM Studio": {"model": "local-model", "base_url": "http://localhost:1234/v1"},
        "DeepSeek": {
            "model": "deepseek-chat",
            "base_url": "https://api.deepseek.com/v1",
            "key_env": "DEEPSEEK_API_KEY",
            "structured": "function_calling",
        },
        "Qwen": {
            "model": "qwen-plus",
            "base_url": "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "key_env": "DASHSCOPE_API_KEY",
            "structured": "function_calling",
        },
    }

    def starter(self, part: Part) -> Settings:
        return self.presets["OpenAI"]

    def summary(self, part: Part) -> str:
        return str(part["model"])

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from url_problems(part, "base_url")
        yield from variable_problems(part)

    def secrets(self, part: Part) -> Iterable[Secret]:
        return openai_secrets(part)

    def reaches(self, part: Part) -> Iterable[str]:
        return [host_of(part["base_url"])]

    def packages(self, part: Part) -> Mapping[str, str]:
        return {"langchain_openai": "langchain-openai"}

    def write(self, part: Part, code: Code) -> str:
        arguments = [
            f"model={literal(part['model'].strip())}",
            f"base_url={literal(part['base_url'].strip())}",
            f"api_key={openai_key(part, code)}",
            *tuning(part),
            "stream_usage=True",
            "use_responses_api=False",
            guard(part, code),
        ]
        return write_model(part, code, imported(code, "langchain_openai", "ChatOpenAI"), arguments)
