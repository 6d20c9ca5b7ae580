"""Finds passages in a folder of documents."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from nodes_library._http import host_of, openai_key, openai_secrets, url_problems, variable_problems
from nodes_library._writing import function, helper, imported, latest_text, update
from nodes_library.helpers.retrieval.folder import Folder
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Problem,
    Secret,
    Settings,
    Text,
    base_type,
    identifier,
    literal,
)

_SERVER = ("search", ("server",))
_MEANING = ("search", ("local", "server"))


class Retrieve(NodeKind):
    id = "retrieve"
    title = "Retrieve"
    category = "Tools and data"
    icon = "books"
    has_index = True
    suffixes = Folder.READABLE
    description = "Searches a folder of text, Markdown and PDF files, and names its sources."
    fields = (
        Field("folder", "Folder", Control.PATH, "documents", required=True),
        Field("query", "Search for", Control.PROMPT, required=True),
        Field(
            "output",
            "Results go to",
            Control.STATE_KEY,
            "passages",
            help="Each has its source, text and score, and the page of a PDF.",
            required=True,
            access="write",
            key_type="list[dict]",
            gives=("list",),
        ),
        Field("limit", "Most results", Control.INTEGER, 4, minimum=1),
        Field(
            "search",
            "Search by",
            Control.CHOICE,
            "keywords",
            choices=(
                ("keywords", "Keywords"),
                ("local", "Meaning, with a model on this machine"),
                ("server", "Meaning, with an OpenAI-compatible server"),
            ),
        ),
        Field(
            "local_model",
            "Embedding model",
            default="sentence-transformers/all-MiniLM-L6-v2",
            help="A fastembed model, downloaded on first use. For Chinese: BAAI/bge-small-zh-v1.5.",
            required=True,
            shown_if=("search", ("local",)),
        ),
        Field(
            "local_folder",
            "Or its folder",
            help="Where that model's ONNX files already are, so that nothing is downloaded.",
            shown_if=("search", ("local",)),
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
            "base_url",
            "Address",
            default="https://api.openai.com/v1",
            required=True,
            shown_if=_SERVER,
        ),
        Field("key_env", "Key's variable", placeholder="OPENAI_API_KEY", shown_if=_SERVER),
        Field(
            "min_score",
            "Least similarity",
            Control.NUMBER,
            0,
            help="Leave out passages whose cosine similarity is lower.",
            shown_if=_MEANING,
            advanced=True,
        ),
        Field("size", "Passage size (letters)", Control.INTEGER, 800, minimum=50, advanced=True),
    )

    def starter(self, part: Part) -> Settings:
        return {"query": latest_text(part) or "What is this about?"}

    def summary(self, part: Part) -> str:
        return Text("top {count} from {folder}", count=part["limit"], folder=part["folder"])

    def problems(self, part: Part) -> Iterable[Problem]:
        if part["search"] == "server":
            yield from url_problems(part, "base_url")
            yield from variable_problems(part)
        if base_type(part, part["output"]) not in ("list", "any"):
            message = Text(
                "“{name}” finds a list of passages. Choose a list key for them.", name=part.name
            )
            yield part.problem("wrong-key-type", message, field="output")

    def secrets(self, part: Part) -> Iterable[Secret]:
        return openai_secrets(part) if part["search"] == "server" else ()

    def reaches(self, part: Part) -> Iterable[str]:
        if part["search"] == "server":
            yield host_of(part["base_url"])
        elif part["search"] == "local" and not part["local_folder"]:
            yield "huggingface.co"

    def files(self, part: Part) -> Iterable[str]:
        return [part["local_folder"]] if part["search"] == "local" else ()

    def packages(self, part: Part) -> Mapping[str, str]:
        needs = {
            "local": {"fastembed": "fastembed"},
            "server": {"langchain_openai": "langchain-openai", "numpy": "numpy"},
        }
        return {"chardet": "chardet", **needs.get(part["search"], {})}

    def write(self, part: Part, code: Code) -> Action:
        name = code.name(f"{identifier(part.name)}_documents")
        reader = helper(code, "retrieval.folder", "Folder")
        folder = f"{reader}({code.path(part['folder'])}, {part['size']})"
        if part["search"] == "keywords":
            code.add(
                f"{name} = {helper(code, 'retrieval.keyword_search', 'KeywordSearch')}({folder})"
            )
        else:
            arguments = f"{folder}, {self._embeddings(part, code)}, {literal(part['min_score'])}"
            code.add(
                f"{name} = {helper(code, 'retrieval.vector_search', 'VectorSearch')}({arguments})"
            )
        retriever = (
            f"{helper(code, 'retrieval.passages', 'Passages')}(index={name}, limit={part['limit']})"
        )
        found = f"{retriever}.find({code.prompt(part['query'])})"
        return function(part, code, [f"return {update({part['output']: found})}"])

    def _embeddings(self, part: Part, code: Code) -> str:
        if part["search"] == "local":
            folder = f", {code.path(part['local_folder'])}" if part["local_folder"] else ""
            local = helper(code, "retrieval.local_embeddings", "LocalEmbeddings")
            return f"{local}({literal(part['local_model'])}{folder})"
        arguments = (
            f"model={literal(part['server_model'])}",
            f"base_url={literal(part['base_url'].strip())}",
            f"api_key={openai_key(part, code)}",
            "timeout=60",
            # Ten is the most that some providers take at once.
            f"chunk_size={100 if host_of(part['base_url']) == 'api.openai.com' else 10}",
            "check_embedding_ctx_length=False",  # The check sends tokens that only OpenAI reads.
        )
        return f"{imported(code, 'langchain_openai', 'OpenAIEmbeddings')}({', '.join(arguments)})"
