"""Finds passages in a folder of documents."""

from __future__ import annotations

from collections.abc import Iterable

from nodes_library._documents import FOLDER, SEARCH_FIELDS, SearchingDocuments, retriever
from nodes_library._writing import function, latest_text, update
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Problem,
    Settings,
    Text,
    base_type,
)


class Retrieve(SearchingDocuments, NodeKind):
    id = "retrieve"
    title = "Retrieve"
    category = "Tools and data"
    description = "Searches a folder of text, Markdown, CSV and PDF files, and names its sources."
    keywords = (
        "rag search documents knowledge vector embeddings pdf lookup 检索 知识库 文档 搜索 向量"
    )
    fields = (
        FOLDER,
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
            collects=True,
        ),
        *SEARCH_FIELDS,
    )

    def starter(self, part: Part) -> Settings:
        return {"query": latest_text(part) or "What is this about?"}

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        if base_type(part, part["output"]) not in ("list", "any"):
            message = Text(
                "“{name}” finds a list of passages. Choose a list key for them.", name=part.name
            )
            yield part.problem("wrong-key-type", message, field="output")

    def write(self, part: Part, code: Code) -> Action:
        found = f"{retriever(part, code)}.find({code.prompt(part['query'])})"
        return function(part, code, [f"return {update({part['output']: found})}"])
