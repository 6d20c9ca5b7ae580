"""The former home of these names, until their users import them from `studio.model.analysis`."""

from studio.model.analysis.idioms import key_named
from studio.model.analysis.trees import Definition as Function
from studio.model.analysis.trees import called, last_name, nodes_in, parse, text_of, unquoted

__all__ = [
    "Function",
    "called",
    "key_named",
    "last_name",
    "nodes_in",
    "parse",
    "text_of",
    "unquoted",
]
