"""What the type, the reducer and the marks of a state key say about it."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from studio.model.analysis.trees import unquoted
from studio.model.graph import Graph
from studio.model.records import StateKey
from studio.model.schemas.types import field_paths, parse_schema, schema_at

MESSAGES = "list[AnyMessage]"


def holds_messages(key: StateKey | None) -> bool:
    """Whether a key is a conversation."""
    listed = r"(list|List|Sequence)\[(\w+\.)*(Any|Base|Human|AI)Message\b"
    if key is None:
        return False
    return merges_messages(key) or bool(re.match(listed, unquoted(key.type)))


def merges_messages(key: StateKey | None) -> bool:
    """Whether an update to a key can replace and remove messages."""
    return bool(key and key.reducer.endswith("add_messages"))


def adds(key: StateKey) -> bool:
    return key.reducer in ("add", "operator.add")


def collects(key: StateKey) -> bool:
    """Whether a key is a list to which each update adds its items."""
    return adds(key) and annotation_base(key.type) == "list"


def as_list(annotation: str) -> str:
    return annotation if annotation_base(annotation) == "list" else f"list[{annotation}]"


def is_context(key: StateKey) -> bool:
    return key.settings.get("context") is True


def is_pydantic(graph: Graph) -> bool:
    return graph.options.get("state_class") == "pydantic"


def passed_keys(graph: Graph, side: str) -> set[str]:
    """The keys that a graph takes as `input` or gives as `output`."""
    keys = [key for key in graph.state.values() if not is_context(key)]
    return {key.name for key in [key for key in keys if key.settings.get(side) is True] or keys}


def key_paths(graph: Graph) -> list[str]:
    """Each key, followed by the fields inside it as `key.field`."""
    return [
        path
        for name, key in graph.state.items()
        for path in (name, *field_paths(name, parse_schema(key.type)))
    ]


class KeysAndFields(Mapping[str, StateKey]):
    """A graph's keys. A field that a key's type describes is found too, as `key.field`."""

    def __init__(self, keys: Mapping[str, StateKey]) -> None:
        self._keys = keys

    def __getitem__(self, name: str) -> StateKey:
        if (key := self._keys.get(name)) is not None:
            return key
        root, *path = name.split(".")
        if schema := schema_at(parse_schema(self._keys[root].type), path):
            return StateKey(name, schema.annotation)
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


@lru_cache(maxsize=1024)
def annotation_base(annotation: str) -> str:
    bare = re.sub(
        r"^((Optional|NotRequired|Required|Annotated)\[|None *\| *)+", "", unquoted(annotation)
    )
    if re.match(r"Literal\[\s*-?\d", bare):
        return "int"
    if re.match(r"Literal\[\s*['\"]", bare):
        return "str"
    if bare.startswith("{"):
        return "dict"
    name = re.split(r"[|\[\],]", bare)[0].strip().lower()
    return {"sequence": "list", "mapping": "dict"}.get(name, name)


ADDED_FROM = {"list": "[]", "tuple": "()", "str": '""', "int": "0", "float": "0"}
"""The types of which it can be told what was added to them, each with its empty value."""


def adds_up(key: StateKey) -> bool:
    return adds(key) and annotation_base(key.type) in ADDED_FROM
