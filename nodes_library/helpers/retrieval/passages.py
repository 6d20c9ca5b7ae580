"""A search that traces show as a retrieval."""

import logging
from typing import Any

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever


class Passages(BaseRetriever):
    """An index as a LangChain retriever, so that callbacks and traces see each search."""

    index: Any
    limit: int

    def find(self, query: str) -> list[dict[str, Any]]:
        return [{**found.metadata, "text": found.page_content} for found in self.invoke(query)]

    def _get_relevant_documents(self, query: str, **details: Any) -> list[Document]:
        if not query.strip():
            logging.getLogger(__name__).warning(
                "The query is empty, so %s was not searched.", self.index.folder.path.name
            )
            return []
        found = map(dict, self.index.search(query, self.limit))
        return [Document(passage.pop("text"), metadata=passage) for passage in found]
