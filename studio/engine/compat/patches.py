"""Changes to other libraries that can be taken back."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable
from contextlib import ExitStack
from types import MethodType
from typing import Any

Stock = Callable[..., Any]
"""A library's own function, in whose place a wrapper stands."""


class _Wrapped(functools.partial[Any]):
    """It binds like a function, and adds no frame to a traceback."""

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)


class Patches:
    """One set of patches, which is in place for as long as anyone has entered it.

    `install` makes them through the methods below. If it fails, those that it had made are taken
    back. A wrapper must stay harmless afterwards, since a program may have kept a reference.
    """

    def __init__(self, install: Callable[[Patches], None]) -> None:
        self._install = install
        self._undo = ExitStack()
        self._lock = threading.RLock()
        self._users = 0

    @property
    def active(self) -> bool:
        return self._users > 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                try:
                    self._install(self)
                except BaseException:
                    self._undo.close()
                    raise
            self._users += 1

    def __exit__(self, *raised: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()

    def replace(self, owner: Any, name: str, new: Any) -> None:
        """Raises `AttributeError` if there is nothing of that name to replace."""
        old, inherited = getattr(owner, name), name not in vars(owner)

        def restore() -> None:
            # Another library may have wrapped our wrapper since, and its patch must stay.
            if vars(owner).get(name) is not new:
                return
            if inherited:
                delattr(owner, name)
            else:
                setattr(owner, name, old)

        setattr(owner, name, new)
        self.on_undo(restore)

    def wrap(self, owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
        """`wrapper` is called with the function that it replaces, and then the arguments."""
        stock = getattr(owner, name)
        self.replace(owner, name, functools.update_wrapper(_Wrapped(wrapper, stock), stock))

    def on_undo(self, undo: Callable[[], object]) -> None:
        self._undo.callback(undo)
