"""How each vendor's server differs from the others."""

import functools
import importlib.util
import re
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.support.model_server import anthropic, chat, gemini, ollama, responses, rules


@dataclass(frozen=True)
class Vendor:
    name: str
    protocols: tuple
    rules: tuple = ()
    path: str = "/v1"
    """What its clients want after the host."""
    wants_key: bool = False
    package: str = ""
    """The LangChain package whose profiles name its models. With none, any name is taken."""
    listed: tuple = ()
    thinks: Callable = lambda asked: False
    reasoning_field: str = "reasoning_content"
    """Where a chat completion has the reasoning."""
    reads_only_max_tokens: bool = False

    @property
    def models(self):
        return list(_profiles(self.package) if self.package else self.listed)


@functools.cache
def _profiles(package):
    """Reads the table alone, since importing the package takes a second."""
    folder = Path(importlib.util.find_spec(package).origin).parent
    return runpy.run_path(str(folder / "data" / "_profiles.py"))["_PROFILES"]


def _openai_thinks(asked):
    profile = _profiles("langchain_openai").get(asked.model, {})
    effort = asked.body.get("reasoning_effort") or (asked.body.get("reasoning") or {}).get("effort")
    effort = effort or profile.get("reasoning_effort_default")
    return bool(profile.get("reasoning_output")) and effort != "none"


def _deepseek_thinks(asked):
    return (asked.body.get("thinking") or {}).get("type") != "disabled"


def _qwen_thinks(asked):
    """Thinking is on by default since Qwen 3.5: can1357/oh-my-pi 886."""
    return asked.body.get("enable_thinking", bool(re.match(r"qwen3\.[5-9]", asked.model)))


def _ollama_thinks(asked):
    """Models that can think do so by default: docs.ollama.com/capabilities/thinking."""
    wanted = asked.body.get("think", asked.body.get("reasoning_effort"))
    able = asked.model.startswith(("qwen3", "deepseek-r1", "gpt-oss"))
    return able and wanted not in (False, "none")


def _claude_thinks(asked):
    usual = "adaptive" if re.match(r"claude-[a-z]+-5", asked.model) else "disabled"
    return (asked.body.get("thinking") or {}).get("type", usual) != "disabled"


ANY = Vendor("", (chat, responses, anthropic, gemini, ollama), listed=("small", "large"))
_VENDORS = (
    Vendor(
        "OpenAI",
        (chat, responses),
        (
            rules.results_are_text,
            rules.takes(*rules.IMAGES, rules.PDF),
            rules.json_is_mentioned,
            rules.strict_schemas_are_closed,
            rules.openai_tools_need_responses,
            rules.openai_parameters,
            rules.openai_reasoning_stays_with_its_reply,
        ),
        wants_key=True,
        package="langchain_openai",
        thinks=_openai_thinks,
        reasoning_field="",
    ),
    Vendor(
        "DeepSeek",
        (chat,),
        (
            rules.results_are_text,
            rules.takes(*rules.IMAGES),
            rules.json_is_mentioned,
            rules.thinking_is_not_forced,
            rules.deepseek_has_no_schemas,
            rules.deepseek_reasoning_comes_back,
        ),
        wants_key=True,
        package="langchain_deepseek",
        thinks=_deepseek_thinks,
        reads_only_max_tokens=True,  # langchain-ai/langchain 30113
    ),
    Vendor(
        "Qwen",
        (chat,),
        (rules.takes(*rules.IMAGES), rules.json_is_mentioned, rules.thinking_is_not_forced),
        path="/compatible-mode/v1",
        wants_key=True,
        listed=("qwen-plus", "qwen3.7-plus", "qwen3.8-max"),
        thinks=_qwen_thinks,
    ),
    Vendor(
        "Ollama",
        (ollama, chat),
        (rules.takes("image/"),),
        path="",
        listed=("llama3.2:latest", "qwen3:latest"),
        thinks=_ollama_thinks,
        reasoning_field="reasoning",
        reads_only_max_tokens=True,  # ollama/ollama 7125
    ),
    Vendor(
        "LM Studio",
        (chat,),
        (rules.results_are_text, rules.takes(*rules.IMAGES), rules.lm_studio_choices),
        listed=("local-model",),
        reads_only_max_tokens=True,  # lmstudio.ai/docs/developer/openai-compat/chat-completions
    ),
    Vendor(
        "llama.cpp",
        (chat,),
        (
            rules.takes(*rules.IMAGES),
            rules.llama_cpp_continues_one_reply,
            rules.llama_cpp_parses_arguments,
        ),
        listed=("local-model",),
    ),
    Vendor(
        "Anthropic",
        (anthropic,),
        (
            rules.takes(*rules.IMAGES, rules.PDF),
            rules.user_speaks_last,
            rules.nothing_is_empty,
            rules.strict_schemas_are_closed,
            rules.anthropic_ids,
            rules.anthropic_thinking_is_unchanged,
            rules.anthropic_parameters,
        ),
        path="",
        wants_key=True,
        package="langchain_anthropic",
        thinks=_claude_thinks,
    ),
    Vendor(
        "Google",
        (gemini,),
        (
            rules.takes("image/", "audio/", "video/", "text/", rules.PDF),
            rules.user_speaks_last,
            rules.nothing_is_empty,
            rules.gemini_calls_follow_the_user,
            rules.gemini_calls_are_signed,
            rules.gemini_parameters,
        ),
        path="",
        wants_key=True,
        package="langchain_google_genai",
        thinks=lambda asked: True,
    ),
)
VENDORS = {vendor.name: vendor for vendor in _VENDORS}
