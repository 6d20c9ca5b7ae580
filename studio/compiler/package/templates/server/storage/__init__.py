"""Where threads are kept. Only the chosen database's driver has to be installed."""

import importlib
from contextlib import AbstractAsyncContextManager

from ..settings import Settings
from .base import Storage


def open_storage(settings: Settings) -> AbstractAsyncContextManager[Storage]:
    backend = importlib.import_module(f".{settings.backend}", __name__)
    opened: AbstractAsyncContextManager[Storage] = backend.connect(settings)
    return opened
