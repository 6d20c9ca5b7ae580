"""The images that tools gave, for a model that can see."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import HumanMessage, ToolMessage


def images_in(message: Any) -> list[dict[str, Any]]:
    """Those of a type and a size that every vendor takes."""
    artifact = message.artifact if isinstance(message, ToolMessage) else None
    return [
        {"type": "image", "base64": each["base64"], "mime_type": each["mime_type"]}
        for each in (artifact.get("attachments", ()) if isinstance(artifact, dict) else ())
        if each.get("mime_type") in ("image/png", "image/jpeg", "image/webp")
        and len(each["base64"]) <= 5_000_000
    ]


def with_tool_images(messages: Sequence[Any], *models: Any) -> list[Any]:
    """Shows the latest 8 after their results, since some vendors take images only from the user."""
    if not all((model.profile or {}).get("image_inputs") for model in models):
        return list(messages)
    too_old = sum(len(images_in(message)) for message in messages) - 8
    sent: list[Any] = []
    waiting: list[Any] = []
    for message, following in zip(messages, [*messages[1:], None], strict=True):
        sent.append(message)
        for image in images_in(message):
            if (too_old := too_old - 1) < 0:
                about = f"(An image from the tool {message.name}, not from the user.)"
                waiting += [{"type": "text", "text": about}, image]
        if waiting and not isinstance(following, ToolMessage):
            sent.append(HumanMessage(waiting))
            waiting = []
    return sent
