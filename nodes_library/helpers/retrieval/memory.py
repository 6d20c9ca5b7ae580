"""Long-term memory in the graph's store."""

import hashlib
import time

from langgraph.config import get_store
from langgraph.store.base import BaseStore


def memory_of(user: str) -> tuple[BaseStore, tuple[str, str]]:
    """The store, and the namespace in it that is this user's."""
    store: BaseStore | None = get_store()
    if store is None:
        raise RuntimeError("Memory needs a store, as in builder.compile(store=InMemoryStore()).")
    if not user.strip():
        raise ValueError("It is not known whose memory this is. Give the run a user.")
    return store, ("memories", user.replace("%", "%25").replace(".", "%2E"))  # no dots allowed


def save_memory(user: str, text: str) -> None:
    """The same text is saved once, however often its node runs."""
    store, namespace = memory_of(user)
    if text := text.strip():
        key = hashlib.sha256(text.encode()).hexdigest()[:12]
        store.put(namespace, key, {"text": text, "saved": time.time()})


def memories_of(user: str) -> list[str]:
    """Newest first."""
    store, namespace = memory_of(user)
    # A search goes by prefix, and would give Ann what is Anna's.
    found = [
        item for item in store.search(namespace, limit=2**31 - 1) if item.namespace == namespace
    ]
    found.sort(key=lambda item: item.value.get("saved", item.updated_at.timestamp()), reverse=True)
    return [str(item.value.get("text", item.value)) for item in found]
