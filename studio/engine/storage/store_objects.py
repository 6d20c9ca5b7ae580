"""Keeps beside a memory's JSON the objects that JSON would change, as an in-memory store would."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json

from ...core.errors import ErrorCode, StudioError
from ...protocol import packing
from ..tasks import current
from .encoder import Encoder
from .objects import ObjectReader

SCHEMA = """
CREATE TABLE IF NOT EXISTS store_objects (
    prefix TEXT NOT NULL, key TEXT NOT NULL, json BLOB NOT NULL, packed BLOB NOT NULL,
    PRIMARY KEY (prefix, key)
)
"""
_AT = "FROM store_objects WHERE prefix = ? AND key = ?"


def as_json(value: Any) -> bytes:
    return to_json(value, bytes_mode="base64", fallback=lambda other: f"<{type(other).__name__}>")


def keep(
    connection: sqlite3.Connection, address: tuple[str, str], value: Mapping[str, Any] | None
) -> bytes:
    """Returns the JSON for the store's own table."""
    text, encoder = as_json(value), Encoder()
    packed, plain = encoder.dump(value and dict(value)), encoder.dump(json.loads(text))
    connection.execute(f"DELETE {_AT}", address)
    if packed != plain:
        connection.execute(
            "INSERT INTO store_objects VALUES (?, ?, ?, ?)", (*address, text, packed)
        )
    return text


def read(connection: sqlite3.Connection, address: tuple[str, str], text: bytes) -> Any:
    """Objects count only while their JSON stands, since another program may write that."""
    for (packed,) in connection.execute(f"SELECT packed {_AT} AND json = ?", (*address, text)):
        reader = ObjectReader()
        value = packing.unpack(packed, reader.read)
        if not reader.missing:
            return value
        if current.get():  # The Memory tab must still show it, so that it can be deleted.
            raise StudioError(
                ErrorCode.REQUEST,
                "The memory “{key}” holds a {type}, which cannot come back. Delete that memory.",
                key=address[1],
                type=reader.missing[0].type,
            )
    return json.loads(text)
