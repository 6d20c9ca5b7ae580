"""Lets the model decide when to search a folder, and for what."""

from __future__ import annotations

from nodes_library._documents import FOLDER, SEARCH_FIELDS, SearchingDocuments, retriever
from nodes_library._tools import APPROVAL, DESCRIPTION, ToolKind
from nodes_library._writing import helper
from nodes_library.tools._functions import tool_function
from studio.model.kinds import Action, Code, Part


class RetrieveTool(SearchingDocuments, ToolKind):
    id = "retrieve"
    title = "Retrieve"
    description = "Lets the model search a folder of text, Markdown, CSV and PDF files."
    fields = (DESCRIPTION, FOLDER, *SEARCH_FIELDS, APPROVAL)

    def write(self, part: Part, code: Code) -> Action:
        cited = helper(code, "retrieval.citing", "with_sources")
        body = [
            "if not query.strip():",
            '    return "The query is empty. Say what to search for."',
            f"return {cited}({retriever(part, code)}.find(query))",
        ]
        about = "Search the documents. Each passage comes with its source."
        return tool_function(part, code, about, ["query: str"], body)
