"""What servers refuse. Each rule takes the request, and its docstring gives the source."""

import base64
import binascii
import json
import re

from tests.support.model_server import gemini
from tests.support.model_server.exchange import require, sign

IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
PDF = "application/pdf"


def has_messages(asked):
    """platform.openai.com/docs/api-reference/chat: `messages` has at least one item."""
    require(asked.turns, "Invalid 'messages': empty array.")
    for turn in asked.turns:
        require(turn.role in ("system", "user", "assistant", "tool"), f"Invalid role: {turn.role}")


def calls_are_answered(asked):
    """OpenAI's, Anthropic's and Google's guides to function calling all say so."""
    waiting = []
    unanswered = "Tool calls must be followed by a result for each. These have none: {}"
    for turn in asked.turns:
        if turn.role == "tool":
            require(turn.answers in waiting, f"The result {turn.answers!r} follows no such call.")
            waiting.remove(turn.answers)
        else:
            require(not waiting, unanswered.format(waiting))
            waiting = [call.id for call in turn.calls]
    require(not waiting, unanswered.format(waiting))


def tools_are_named(asked):
    """`FunctionDefinition.name` in `openai/types`, and `FunctionDeclaration.name` for Gemini."""
    legal = r"[a-zA-Z_][\w.:-]{0,127}" if asked.protocol == "gemini" else r"[\w-]{1,64}"
    names = [tool["name"] for tool in asked.tools]
    for name in names:
        require(re.fullmatch(legal, name, re.ASCII), f"The tool name {name!r} must match {legal}.")
    require(len(set(names)) == len(names), "tools: Tool names must be unique.")
    require(names or not asked.forced, "'tool_choice' is only allowed when 'tools' are specified.")


def attachments_are_base64(asked):
    """`ImageURL` in `openai/types/chat`, and `Base64ImageSourceParam` in `anthropic/types`."""
    for attachment in _attachments(asked):
        try:
            base64.b64decode(attachment.data or "", validate=True)
        except binascii.Error:
            require(False, "An attachment is not valid base64.")


def results_are_text(asked):
    """`ChatCompletionToolMessageParam.content` in `openai/types/chat` has only text parts."""
    for turn in asked.turns if asked.protocol == "chat" else []:
        message = f"Images are only allowed for the role 'user', not '{turn.role}'."
        require(turn.role == "user" or not turn.attachments, message)


def takes(*media_types):
    def rule(asked):
        """Each vendor's guide to vision and files lists its types."""
        for attachment in _attachments(asked):
            known = attachment.data is None or attachment.media_type.startswith(media_types)
            require(known, f"Unsupported media type: {attachment.media_type!r}.")

    return rule


def json_is_mentioned(asked):
    """The guides to JSON mode of OpenAI, DeepSeek and Alibaba's Model Studio."""
    if asked.format == "json_object":
        mentioned = any("json" in turn.text.lower() for turn in asked.turns)
        require(mentioned, "'messages' must contain the word 'json' to use 'json_object'.")


def strict_schemas_are_closed(asked):
    """OpenAI's and Anthropic's guides to structured outputs; agentscope-java 2548."""
    schemas = [tool["parameters"] for tool in asked.tools if tool.get("strict")]
    for schema in [*schemas, *([asked.schema] if asked.strict else [])]:
        for part in _subschemas(schema):
            typed = {"type", "anyOf", "$ref", "enum", "const"} & set(part)
            require(typed, "Invalid schema: schema must have a 'type' key.")
            if part.get("type") == "array":
                require("items" in part, "Invalid schema: array schema missing items.")
            if part.get("type") == "object":
                closed = part.get("additionalProperties") is False
                require(closed, "Invalid schema: 'additionalProperties' is required to be false.")
                optional = set(part.get("properties", {})) - set(part.get("required", []))
                allowed = asked.protocol == "anthropic" or not optional
                require(allowed, f"Invalid schema: 'required' is missing {sorted(optional)}.")


def openai_tools_need_responses(asked):
    """BerriAI/litellm PR 34569 for GPT-5.6, and onyx-dot-app/onyx 15008 for GPT-6."""
    if asked.protocol == "chat" and asked.model.startswith(("gpt-5.6", "gpt-6")):
        message = (
            f"Function tools with reasoning_effort are not supported for {asked.model} in "
            "/v1/chat/completions. Use /v1/responses or set reasoning_effort to 'none'."
        )
        require(not (asked.tools and asked.thinks), message)


def openai_parameters(asked):
    """The `*_create_params.py` of `openai/types`, and OpenAI's guide to reasoning models."""
    body = asked.body
    if asked.protocol == "responses":
        unread = ["seed", "stop", "max_tokens", "max_completion_tokens", "reasoning_effort"]
    else:
        unread = ["reasoning", "max_output_tokens", *["max_tokens", "stop"] * asked.thinks]
    for name in [*unread, "thinking", "enable_thinking", "top_k"]:
        require(body.get(name) is None, f"Unsupported parameter: '{name}'.")
    for name in ("temperature", "top_p") if asked.thinks else ():
        require(body.get(name) in (None, 1), f"Unsupported parameter with reasoning: '{name}'.")


def openai_reasoning_stays_with_its_reply(asked):
    """OpenAI's guide to reasoning: an item that is sent by its id needs its neighbour."""
    items = asked.body["input"] if isinstance(asked.body.get("input"), list) else []
    for item, following in zip(items, [*items[1:], {}], strict=False):
        if item.get("type") == "reasoning":
            followed = (
                following.get("type") == "function_call" or following.get("role") == "assistant"
            )
            require(followed, "A reasoning item was provided without its required following item.")
            found = asked.body.get("store") is not False or item.get("encrypted_content")
            require(found, "Items are not persisted when `store` is set to false.", 404)


def thinking_is_not_forced(asked):
    """cloudwego/eino 994 shows it for both DeepSeek and Qwen."""
    require(not (asked.thinks and asked.forced), "Thinking mode does not support this tool_choice")


def deepseek_has_no_schemas(asked):
    """api-docs.deepseek.com/api/create-chat-completion: the format is text or json_object."""
    require(asked.format != "json_schema", "This response_format type is unavailable now")


def deepseek_reasoning_comes_back(asked):
    """api-docs.deepseek.com/guides/thinking_mode; skye-harris/hass_local_openai_llm 72."""
    message = "The `reasoning_content` in the thinking mode must be passed back to the API."
    for turn in asked.turns if asked.thinks else []:
        require(not turn.calls or turn.reasoning is not None, message)


def lm_studio_choices(asked):
    """lmstudio-ai/lmstudio-bug-tracker 670 and 189."""
    named = isinstance(asked.body.get("tool_choice"), dict)
    require(not named, "Invalid tool_choice type: 'object'. Supported: none, auto, required")
    require(asked.format != "json_object", "'response_format.type' must be 'json_schema' or 'text'")


def llama_cpp_continues_one_reply(asked):
    """What `llama-server` answers. It takes a single last reply as one to go on with."""
    twice = [turn.role for turn in asked.turns[-2:]] == ["assistant"] * 2
    require(not twice, "Cannot have 2 or more assistant messages at the end of the list.")


def llama_cpp_parses_arguments(asked):
    """What `llama-server` answers when an earlier call's arguments are not JSON."""
    for call in (call for turn in asked.turns for call in turn.calls):
        try:
            json.loads(call.text)
        except ValueError:
            require(False, "Failed to parse tool call arguments as JSON.", 500)


def user_speaks_last(asked):
    """langchain-ai/deepagents 1585, and `_FIXED_SAMPLING_AND_NO_PREFILL_MODELS` for Gemini."""
    roles = [turn.role for turn in asked.turns if turn.role != "system"]
    require(roles, "At least one message is required.")
    if not re.match(r"claude-\w+-4-5|gemini-3(\.1|-|\.5-flash$)", asked.model):
        message = "This model does not support prefill. The conversation must end with the user."
        require(roles[-1] != "assistant", message)


def nothing_is_empty(asked):
    """The errors of Anthropic's Messages API, and of Gemini's, for a message with no content."""
    for turn in asked.turns:
        filled = turn.text.strip() or turn.calls or turn.attachments or turn.signature
        require(filled or turn.role == "tool", "All messages must have non-empty content.")


def anthropic_ids(asked):
    """The pattern of `tool_use.id` in Anthropic's API reference."""
    ids = [call.id for turn in asked.turns for call in turn.calls]
    require(len(set(ids)) == len(ids), "`tool_use` ids must be unique")
    require(all(re.fullmatch(r"[\w-]+", one, re.ASCII) for one in ids), "Invalid `tool_use.id`")


def anthropic_thinking_is_unchanged(asked):
    """Anthropic's guide to extended thinking, on preserving thinking blocks."""
    for turn in asked.turns:
        if turn.reasoning is not None:
            require(
                turn.signature == sign(turn.reasoning), "Invalid `signature` in `thinking` block"
            )


def anthropic_parameters(asked):
    """`_supports_forced_tool_choice` and `_assert_valid_model_configuration` in its package."""
    body, thinking = asked.body, asked.body.get("thinking") or {}
    for name in ("seed", "stop", "reasoning_effort", "response_format"):
        require(name not in body, f"{name}: Extra inputs are not permitted")
    newest = re.match(r"claude-(fable-5-|mythos-5-2|(opus|sonnet)-5-[56])", asked.model)
    if newest or thinking.get("type") == "enabled":
        require(not asked.forced, "tool_choice: type 'tool' and 'any' are not supported here.")
        for name in ("temperature", "top_p", "top_k"):
            require(body.get(name) in (None, 1), f"`{name}` is not supported for {asked.model}.")
    require(not newest or thinking.get("type") in (None, "adaptive"), "Use adaptive thinking.")
    if thinking.get("type") == "enabled":
        fits = 1024 <= thinking["budget_tokens"] < body["max_tokens"]
        require(fits, "`budget_tokens` must be at least 1024, and less than `max_tokens`.")


def gemini_calls_follow_the_user(asked):
    """Google's guide to function calling, on the order of turns."""
    for before, turn in zip([None, *asked.turns], asked.turns, strict=False):
        placed = not turn.calls or (before and before.role in ("user", "tool"))
        require(placed, "A function call turn must come right after a user or a response turn.")


def gemini_calls_are_signed(asked):
    """ai.google.dev/gemini-api/docs/thought-signatures: only the turn under way is checked."""
    for turn in asked.under_way:
        require(not turn.calls or turn.signature, "Function call is missing a thought_signature.")


def gemini_parameters(asked):
    """Google's guides to Gemini 3 and to function calling."""
    both = {"thinking_level", "thinking_budget"} <= set(gemini.thinking(asked.body))
    require(not both, "You can only set one of thinking budget and thinking level.")
    for tool in asked.tools:
        for part in _subschemas(tool["parameters"]):
            require(part.get("type") != "ARRAY" or part.get("items"), "items: missing field.")


def _attachments(asked):
    return [attachment for turn in asked.turns for attachment in turn.attachments]


def _subschemas(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for part in [*inner, *schema.get("anyOf", []), schema.get("items")]:
        if isinstance(part, dict):
            yield from _subschemas(part)


EVERYWHERE = (has_messages, calls_are_answered, tools_are_named, attachments_are_base64)
