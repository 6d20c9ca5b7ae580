"""The import block, and the names that code may use without importing them."""

from __future__ import annotations

import sys
from collections.abc import Mapping

from studio.compiler.module import Origin
from studio.compiler.scan import Import

_OFFERED = {
    "typing": "Annotated Any Dict List Literal NotRequired Optional Sequence Set Tuple Union",
    "langchain.agents.middleware": "AgentMiddleware AgentState ClearToolUsesEdit "
    "ContextEditingMiddleware FilesystemFileSearchMiddleware HumanInTheLoopMiddleware "
    "LLMToolEmulator LLMToolSelectorMiddleware ModelCallLimitMiddleware ModelFallbackMiddleware "
    "ModelRefusalMiddleware ModelRetryMiddleware ModelRouterMiddleware PIIMiddleware "
    "ProviderToolSearchMiddleware ShellToolMiddleware SummarizationMiddleware TodoListMiddleware "
    "ToolCallLimitMiddleware ToolErrorMiddleware ToolRetryMiddleware ToolSearchMiddleware "
    "AutoModeMiddleware",
    "langchain_core.documents": "Document",
    "langchain_core.messages": "AIMessage AnyMessage BaseMessage HumanMessage RemoveMessage "
    "SystemMessage ToolMessage",
    "langchain_core.runnables": "RunnableConfig",
    "langchain_core.tools": "tool",
    "langgraph.graph": "END START add_messages",
    "langgraph.runtime": "Runtime",
    "langgraph.types": "Command Send interrupt",
}
KNOWN = {name: Import(module, name) for module, names in _OFFERED.items() for name in names.split()}
KNOWN["operator"] = Import("operator")

Line = tuple[str, Origin | None]


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def import_block(imports: Mapping[Import, Origin | None], own: str = "") -> list[Line]:
    """The imports in the usual groups, one statement for each module. `own` goes last."""
    statements: dict[tuple[int, bool, str, str], list[Import]] = {}
    for item in imports:
        group = 0 if item.module == "__future__" else 1 if is_standard(item.module) else 2
        group += item.module == own
        apart = item.alias or ("*" if item.name == "*" else "")
        statements.setdefault((group, bool(item.name), item.module, apart), []).append(item)
    lines: list[Line] = []
    last_group = None
    for (group, _, module, _), items in sorted(statements.items()):
        if lines and group != last_group:
            lines.append(("", None))
        last_group, first = group, items[0]
        names = ", ".join(sorted({item.name for item in items}))
        text = f"from {module} import {names}" if names else f"import {module}"
        origin = next(filter(None, (imports[item] for item in items)), None)
        lines.append((f"{text} as {first.alias}" if first.alias else text, origin))
    return lines
