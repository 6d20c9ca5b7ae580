"""`ast.parse` for a process with several threads."""

import ast
import threading
import warnings

# Python 3.11 can fail with a SystemError when two threads build trees at once.
_LOCK = threading.RLock()
# Python would print its remarks on the user's code, with no file name, at every check.
for _category in (SyntaxWarning, DeprecationWarning):
    warnings.filterwarnings("ignore", category=_category, module="<")


def parse_module(source: str | bytes) -> ast.Module:
    with _LOCK:
        return ast.parse(source)


def parse_expression(source: str) -> ast.expr:
    with _LOCK:
        return ast.parse(source, mode="eval").body
