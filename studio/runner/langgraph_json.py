"""Follows what a `langgraph.json` says about the store, and names what is not followed."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import hashlib
import importlib
import inspect
import json
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings
from langgraph.store.base import ensure_embeddings

from ..core.errors import ErrorCode, StudioError
from ..core.text import Text
from ..engine.recording.recorder import covered
from ..engine.recording.tracer import Tracing
from ..engine.storage.stores import FileStore
from ..engine.storage.vectors import Index
from ..protocol.loading import ListedGraph

_FOLLOWED = {
    "": ("dependencies", "graphs", "env", "store"),
    "store": ("index", "ttl", "path"),
    "store.index": ("embed", "dims", "fields"),
    "store.ttl": ("default_ttl", "refresh_on_read", "sweep_interval_minutes"),
}
_FOR_IMAGES = (
    *("$schema", "python_version", "api_version", "base_image", "image_distro", "source"),
    *("pip_config_file", "pip_installer", "dockerfile_lines", "keep_pkg_tools"),
)
"""These say how an image is built, and `langgraph dev` passes over them too."""


class Settings:
    def __init__(self, listing: ListedGraph, data: bytes) -> None:
        self._listing, self._folder = listing, Path(listing.file).parent
        self._config = json.loads(data)

    def notes(self, has_own_store: bool) -> Iterator[Text]:
        left = [
            f"{section}.{name}".lstrip(".")
            for section, followed in _FOLLOWED.items()
            for name, value in self._section(section).items()
            if value and name not in (*followed, *_FOR_IMAGES)
        ]
        if left:
            yield Text("Not followed in langgraph.json: {keys}.", keys=", ".join(left))
        if has_own_store and (self._section("store.index") or self._section("store.ttl")):
            yield Text("The graph has its own store, so store.index and store.ttl do not apply.")
        if self._listing.overridden:
            yield Text(
                "Your environment overrides what langgraph.json sets for: {names}.",
                names=", ".join(self._listing.overridden),
            )

    def configure(self, store: FileStore) -> None:
        ttl: Any = self._section("store.ttl")
        if not isinstance(ttl.get("default_ttl"), int | float | None):
            raise _wrong("store.ttl.default_ttl")
        store.ttl_config = ttl or None
        if index := self._section("store.index"):
            store.index = self._index(index)

    def custom_store(self) -> Any:
        """What `store.path` names: a store, or something that makes one."""
        path = self._section("store").get("path")
        return self._named("store.path", path) if path else None

    def _section(self, path: str) -> dict[str, Any]:
        section = self._config
        for name in filter(None, path.split(".")):
            if not isinstance(section := section.get(name) or {}, dict):
                raise _wrong(path)
        return dict(section)

    def _index(self, index: dict[str, Any]) -> Index:
        embed, fields = index.get("embed"), index.get("fields") or ["$"]
        if not isinstance(embed, str):
            raise _wrong("store.index.embed")
        if not isinstance(fields, list) or not all(isinstance(each, str) for each in fields):
            raise _wrong("store.index.fields")
        model = f"{embed} {index.get('dims')}"
        if ".py:" not in embed:
            return Index(_Embedder(functools.partial(_from_provider, embed)), model, fields)
        found = self._named("store.index.embed", embed)
        if not (callable(found) or isinstance(found, Embeddings)):
            raise _wrong("store.index.embed")
        return Index(_Embedder(lambda: found), f"{model} {_fingerprint(found)}", fields)

    def _named(self, key: str, path: Any) -> Any:
        """What `./file.py:name` or `package.module.name` stands for."""
        place, _, name = str(path).rpartition(":" if ":" in str(path) else ".")
        if not place.endswith(".py"):
            module = importlib.import_module(place)
        elif (file := (self._folder / place).resolve()).is_file():
            module = _module_at(file)
        else:
            module = None
        if not hasattr(module, name):
            raise StudioError(
                ErrorCode.ENTRY,
                "In langgraph.json, {key} names {path}, which was not found.",
                key=key,
                path=path,
            )
        return getattr(module, name)


def _wrong(key: str) -> StudioError:
    return StudioError(ErrorCode.ENTRY, "In langgraph.json, {key} has a wrong value.", key=key)


def _module_at(file: Path) -> Any:
    """A file that the graph has imported is not run a second time."""
    for module in list(sys.modules.values()):
        if inspect.getattr_static(module, "__file__", None) == str(file):
            return module
    spec: Any = spec_from_file_location(f"langgraph_json_{file.stem}", file)
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _from_provider(name: str) -> Any:
    return importlib.import_module("langchain.embeddings").init_embeddings(name)


def _fingerprint(embed: Any) -> str:
    """It changes when the function is edited or the object is given another model."""
    parts = [type(embed).__name__, *(getattr(embed, name, "") for name in ("model", "model_name"))]
    with contextlib.suppress(OSError, TypeError):
        parts.append(inspect.getsource(embed))
    text = " ".join(part for part in parts if isinstance(part, str))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class _Embedder(Embeddings):
    """It is made on first use, so that a run which never embeds needs no key for it."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._source = functools.cache(make)
        self._loop = asyncio.new_event_loop()
        """An async client keeps its connections on one loop, and the caller may block its own."""
        self._thread = ThreadPoolExecutor(1)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return list(self._call("embed_documents", texts))

    def embed_query(self, text: str) -> list[float]:
        return list(self._call("embed_query", text))

    def _call(self, method: str, given: Any) -> Any:
        # A recording has what each search found, so a replay embeds only for one that it lacks.
        recorder = Tracing.recorder()
        context = copy_context()
        context.run(covered.set, covered.get() or not (recorder and recorder.replaying))
        embeddings = ensure_embeddings(source := context.run(self._source))
        if not any(map(inspect.iscoroutinefunction, (source, type(source).__call__))):
            return context.run(getattr(embeddings, method), given)
        call = getattr(embeddings, f"a{method}")(given)
        return self._thread.submit(context.run, self._loop.run_until_complete, call).result()
