"""Long-term memory in the graph's store."""

import hashlib
import re
import time

from langgraph.config import get_store
from langgraph.store.base import BaseStore, SearchItem


def memory_of(user: str, section: str = "memories") -> tuple[BaseStore, tuple[str, str]]:
    """The store, and the namespace in it that is this user's."""
    store: BaseStore | None = get_store()
    if store is None:
        raise RuntimeError("Memory needs a store, as in builder.compile(store=InMemoryStore()).")
    if not user.strip():
        raise ValueError("It is not known whose memory this is. Give the run a user.")
    return store, (section, user.replace("%", "%25").replace(".", "%2E"))  # no dots allowed


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def items_in(store: BaseStore, namespace: tuple[str, str]) -> list[SearchItem]:
    """A search goes by prefix, and would give Ann what is Anna's."""
    found = store.search(namespace, limit=2**31 - 1)
    return [item for item in found if item.namespace == namespace]


def save_memory(user: str, text: str) -> None:
    """The same text is saved once, however often its node runs. A file's bytes are left out."""
    store, namespace = memory_of(user)
    encoded = r"data:[\w/+.;=-]*;base64,[\w+/=%-]+|[A-Za-z0-9+/]{500,}=*"
    if text := re.sub(encoded, "[file]", text, flags=re.ASCII).strip():
        store.put(namespace, digest(text), {"text": text, "saved": time.time()})


def memories_of(user: str) -> list[str]:
    """Newest first."""
    found = items_in(*memory_of(user))
    found.sort(key=lambda item: item.value.get("saved", item.updated_at.timestamp()), reverse=True)
    return [str(item.value.get("text", item.value)) for item in found]
