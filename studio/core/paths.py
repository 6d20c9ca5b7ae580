"""A node's place among nested graphs."""

from __future__ import annotations

import re

NodePath = tuple[str, ...]
"""The subgraph nodes that lead to a node, then its own name."""

START = "START"
END = "END"
RESET = "reset_loop_counts"
"""The node that sets counts to 0 where START leads straight into a drawn loop."""

HELPERS_MODULE = "drawn_graph_helpers"
"""Where a drawn project's code finds its ready-made parts when the editor runs it."""

_HOOKS = (".before_agent", ".before_model", ".after_model", ".after_agent")


def is_middleware(node: str) -> bool:
    """Whether this node is a hook, as `create_agent` and `create_react_agent` make, or `RESET`."""
    return node.endswith(_HOOKS) or node in ("pre_model_hook", "post_model_hook", RESET)


def path_of(namespace: str) -> NodePath:
    """The nodes in a LangGraph namespace such as `outer:ID|1|inner:ID`."""
    parts = namespace.split("|") if namespace else []
    return tuple(part.partition(":")[0] for part in parts if not part.isdigit())


def path_text(path: NodePath) -> str:
    return "/".join(name.replace("/", "\\/") for name in path)


def parse_path(text: str) -> NodePath:
    return tuple(name.replace("\\/", "/") for name in re.split(r"(?<!\\)/", text))
