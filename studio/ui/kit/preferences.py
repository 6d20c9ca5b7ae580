"""What the window remembers between starts."""

from __future__ import annotations

from typing import Any

from platformdirs import user_config_path
from PySide6.QtCore import QSettings


def _settings() -> QSettings:
    file = user_config_path("stategraph-studio", appauthor=False) / "window.ini"
    return QSettings(str(file), QSettings.Format.IniFormat)


def recall(key: str, default: Any) -> Any:
    """The remembered value, as the type of `default`."""
    value = _settings().value(key, default, type(default))
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: Any) -> None:
    _settings().setValue(key, value)
