"""Searching a folder, as a node and as a tool."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from nodes_library._embeddings import EMBEDDING_FIELDS, SEARCH_BY, Searching, embeddings, method
from nodes_library._writing import helper
from nodes_library.helpers.retrieval.suffixes import READABLE
from studio.model.kinds import Code, Control, Field, Part, Problem, Text, identifier, literal

FOLDER = Field("folder", "Folder", Control.PATH, "documents", required=True)
SEARCH_FIELDS = (
    Field("limit", "Most results", Control.INTEGER, 4, minimum=1),
    SEARCH_BY,
    *EMBEDDING_FIELDS,
    Field("size", "Passage size (letters)", Control.INTEGER, 800, minimum=50, advanced=True),
    Field(
        "overlap",
        "Overlap (letters)",
        Control.INTEGER,
        help="Where a paragraph is cut, the sentences that fit in this many letters are repeated.",
        placeholder="A fifth of the size",
        minimum=0,
        advanced=True,
    ),
)


class SearchingDocuments(Searching):
    """A kind whose form has `FOLDER` and `SEARCH_FIELDS`."""

    icon = "books"
    has_index = True
    suffixes = READABLE

    def summary(self, part: Part) -> str:
        return Text("top {count} from {folder}", count=part["limit"], folder=part["folder"])

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        if (part["overlap"] or 0) > (most := part["size"] // 2):
            message = Text(
                "The overlap of “{name}” can be at most {most}, which is half a passage.",
                name=part.name,
                most=most,
            )
            yield part.problem("bad-setting", message, field="overlap")

    def packages(self, part: Part) -> Mapping[str, str]:
        own = {"chardet": "chardet", "langchain_text_splitters": "langchain-text-splitters"}
        return {**own, **super().packages(part)}


def retriever(part: Part, code: Code) -> str:
    """Define the part's retriever, and return its name."""
    overlap = "" if part["overlap"] is None else f", overlap={part['overlap']}"
    reader = helper(code, "retrieval.folder", "Folder")
    folder = f"{reader}({code.path(part['folder'])}, size={part['size']}{overlap})"
    if method(part) == "keywords":
        index = f"{helper(code, 'retrieval.keyword_search', 'KeywordSearch')}({folder})"
    else:
        arguments = f"{folder}, {embeddings(part, code)}, least_score={literal(part['min_score'])}"
        index = f"{helper(code, 'retrieval.vector_search', 'VectorSearch')}({arguments})"
    name = code.name(f"{identifier(part.name)}_retriever")
    passages = helper(code, "retrieval.passages", "Passages")
    code.add(f"{name} = {passages}(index={index}, limit={part['limit']})")
    return name
