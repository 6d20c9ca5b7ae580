"""What the kinds that search by keywords or by meaning have in common."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from nodes_library._http import host_of, openai_key, openai_secrets, url_problems, variable_problems
from nodes_library._proxy import direct_clients
from nodes_library._writing import helper, imported, settable, variable_for
from studio.model.kinds import Code, Control, Field, Kind, Part, Problem, Secret, literal

_LOCAL = ("search", ("local",))
_SERVER = ("search", ("server",))
SEARCH_BY = Field(
    "search",
    "Search by",
    Control.CHOICE,
    "keywords",
    choices=(
        ("keywords", "Keywords"),
        ("local", "Meaning, with a model on this machine"),
        ("server", "Meaning, with an OpenAI-compatible server"),
    ),
)
EMBEDDING_FIELDS = (
    Field(
        "local_model",
        "Embedding model",
        default="sentence-transformers/all-MiniLM-L6-v2",
        help="A fastembed model, downloaded on first use. For Chinese: BAAI/bge-small-zh-v1.5.",
        required=True,
        shown_if=_LOCAL,
    ),
    Field(
        "local_folder",
        "Or its folder",
        help="Where that model's ONNX files already are, so that nothing is downloaded.",
        shown_if=_LOCAL,
        advanced=True,
    ),
    Field(
        "server_model",
        "Embedding model",
        default="text-embedding-3-small",
        required=True,
        shown_if=_SERVER,
    ),
    Field(
        "base_url", "Address", default="https://api.openai.com/v1", required=True, shown_if=_SERVER
    ),
    Field("key_env", "Key's variable", placeholder="OPENAI_API_KEY", shown_if=_SERVER),
    Field(
        "min_score",
        "Least similarity",
        Control.NUMBER,
        0,
        help="Leave out results whose cosine similarity is lower.",
        shown_if=("search", ("local", "server")),
        advanced=True,
    ),
)


class Searching(Kind):
    """A kind whose form has `SEARCH_BY` and `EMBEDDING_FIELDS`."""

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        if method(part) == "server":
            yield from url_problems(part, "base_url")
            yield from variable_problems(part)

    def secrets(self, part: Part) -> Iterable[Secret]:
        keys = openai_secrets(part) if method(part) == "server" else ()
        return [replace(key, moved_by=variable_for(part, "EMBEDDING_URL")) for key in keys]

    def reaches(self, part: Part) -> Iterable[str]:
        if method(part) == "server":
            yield host_of(part["base_url"])
        elif method(part) == "local" and not part["local_folder"]:
            yield "huggingface.co"

    def files(self, part: Part) -> Iterable[str]:
        return [part["local_folder"]] if method(part) == "local" else ()

    def packages(self, part: Part) -> Mapping[str, str]:
        needs = {
            "local": {"fastembed": "fastembed"},
            "server": {"langchain_openai": "langchain-openai", "numpy": "numpy"},
        }
        return {**super().packages(part), **needs.get(method(part), {})}


def method(part: Part) -> str:
    """How the part searches; empty if its other settings mean that it does not."""
    return str(part["search"]) if any(field.key == "search" for _, field in part.entries) else ""


def model_name(part: Part, code: Code) -> str:
    """An expression that differs for models whose embeddings cannot be compared."""
    if method(part) == "local":
        return literal(f"{part['local_folder']} {part['local_model']}".strip())
    return f'" ".join([{", ".join(_served(part, code))}])'


def _served(part: Part, code: Code) -> tuple[str, str]:
    """Expressions for the server's address, and for its model."""
    address = settable(part, code, "EMBEDDING_URL", part["base_url"].strip())
    return address, settable(part, code, "EMBEDDING_MODEL", part["server_model"])


def embeddings(part: Part, code: Code) -> str:
    if method(part) == "local":
        folder = f", {code.path(part['local_folder'])}" if part["local_folder"] else ""
        local = helper(code, "retrieval.local_embeddings", "LocalEmbeddings")
        return f"{local}({literal(part['local_model'])}{folder})"
    address, model = _served(part, code)
    arguments = (
        f"model={model}",
        f"base_url={address}",
        f"api_key={openai_key(part, code)}",
        "timeout=60",
        # Ten is the most that some providers take at once.
        f"chunk_size={100 if host_of(part['base_url']) == 'api.openai.com' else 10}",
        "check_embedding_ctx_length=False",  # The check sends tokens that only OpenAI reads.
        *(f"{name}={client}" for name, client in direct_clients(part["base_url"], code).items()),
    )
    return f"{imported(code, 'langchain_openai', 'OpenAIEmbeddings')}({', '.join(arguments)})"
