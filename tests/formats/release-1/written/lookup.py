import os

import httpx
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langgraph.func import entrypoint, task

SERVER = os.environ["OPENAI_BASE_URL"]
GREETING = httpx.get(f"{SERVER}/greeting").text


class Shelf(BaseRetriever):
    def _get_relevant_documents(self, query, *, run_manager):
        return [Document(f"All about {query}")]


@task
def stock(item):
    return httpx.post(f"{SERVER}/stock", json={"item": item}).text


@entrypoint()
def graph(given):
    found = Shelf().invoke(given["item"])[0].page_content
    return {"said": f"{GREETING} {found}: {stock(given['item']).result()}"}
