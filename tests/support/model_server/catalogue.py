"""What a server answers beside chat: its lists of models, and embeddings."""

import re
import zlib


def listing(path, models, vendor):
    """The list of models at this path, or None if there is none."""
    if path == "/api/tags":
        return {"models": [{"name": name, "model": name} for name in models]}
    if path == "/v1beta/models":
        methods = {"supportedGenerationMethods": ["generateContent"]}
        return {"models": [{"name": f"models/{name}", **methods} for name in models]}
    if not path.endswith("/models"):
        return None
    if vendor.name == "Anthropic":
        about = {"type": "model", "created_at": "2027-01-01T00:00:00Z"}
        data = [{"id": name, "display_name": name, **about} for name in models]
        return {"data": data, "has_more": False, "first_id": models[0], "last_id": models[-1]}
    about = {"object": "model", "created": 0, "owned_by": vendor.name}
    return {"object": "list", "data": [{"id": name, **about} for name in models]}


def embeddings(body):
    texts = body["input"] if isinstance(body["input"], list) else [body["input"]]
    data = [
        {"index": n, "object": "embedding", "embedding": _vector(t)} for n, t in enumerate(texts)
    ]
    return {"object": "list", "model": body["model"], "data": data}


def _vector(text):
    values = [0.0] * 256
    for word in re.findall(r"[a-z]+|\w", text.lower()):
        values[zlib.crc32(word.encode()) % 256] += 1
    return values
