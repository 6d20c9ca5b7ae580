"""`ast.parse` for a process with several threads."""

import ast
import threading

# Python 3.11 can fail with a SystemError when two threads build trees at once.
_LOCK = threading.RLock()


def parse_module(source: str | bytes) -> ast.Module:
    with _LOCK:
        return ast.parse(source)


def parse_expression(source: str) -> ast.expr:
    with _LOCK:
        return ast.parse(source, mode="eval").body
