"""The names of tools and graphs: those that a program gives, and those that libraries give."""

from __future__ import annotations

import ast

from studio.source.reader.operators import add
from studio.source.reader.scope import Function, Instance, Reader
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    Compiled,
    Const,
    External,
    ExternalResult,
    PlacedValue,
    ServerTools,
    StaticValue,
    constant_of,
    is_external,
    resolved,
)
from studio.source.text import Place

WRAPPERS = ("tool", "Tool", "StructuredTool", "from_function")
"""What makes a tool of a function."""
_NAME_POSITIONS = {"tool": 0, "Tool": 0, "from_function": 1, "create_retriever_tool": 1}
_SQL_TOOLS = {
    "QuerySQLDatabaseTool": "sql_db_query",
    "InfoSQLDatabaseTool": "sql_db_schema",
    "ListSQLDatabaseTool": "sql_db_list_tables",
    "QuerySQLCheckerTool": "sql_db_query_checker",
}
_FILE_TOOLS = {
    "CopyFileTool": "copy_file",
    "DeleteFileTool": "file_delete",
    "FileSearchTool": "file_search",
    "MoveFileTool": "move_file",
    "ReadFileTool": "read_file",
    "WriteFileTool": "write_file",
    "ListDirectoryTool": "list_directory",
}
_TOOLKITS = {"SQLDatabaseToolkit": _SQL_TOOLS, "FileManagementToolkit": _FILE_TOOLS}
_TOOL_NAMES = {
    **_SQL_TOOLS,
    **_FILE_TOOLS,
    "ArxivQueryRun": "arxiv",
    "BraveSearch": "brave_search",
    "DuckDuckGoSearchResults": "duckduckgo_results_json",
    "DuckDuckGoSearchRun": "duckduckgo_search",
    "GoogleSerperResults": "google_serper_results_json",
    "GoogleSerperRun": "google_serper",
    "PubmedQueryRun": "pub_med",
    "PythonAstREPLTool": "python_repl_ast",
    "PythonREPLTool": "Python_REPL",
    "ShellTool": "terminal",
    "TavilyCrawl": "tavily_crawl",
    "TavilyExtract": "tavily_extract",
    "TavilyMap": "tavily_map",
    "TavilySearch": "tavily_search",
    "TavilySearchResults": "tavily_search_results_json",
    "WikipediaQueryRun": "wikipedia",
    "YahooFinanceNewsTool": "yahoo_finance_news",
    "YouTubeSearchTool": "youtube_search",
    "create_forward_message_tool": "forward_message",
    "create_manage_memory_tool": "manage_memory",
    "create_search_memory_tool": "search_memory",
}
"""The names that common classes and functions give their tools."""
_LOADED_TOOLS = {
    "arxiv": "arxiv",
    "ddg-search": "duckduckgo_search",
    "google-serper": "google_serper",
    "human": "human",
    "llm-math": "Calculator",
    "openweathermap-api": "open_weather_map",
    "pubmed": "pub_med",
    "serpapi": "Search",
    "terminal": "terminal",
    "wikipedia": "wikipedia",
    "wolfram-alpha": "wolfram_alpha",
}
"""The name of the tool that `load_tools` gives for each key."""


def text_of(item: PlacedValue | None) -> str | None:
    value = constant_of(item.value) if item else None
    return value if isinstance(value, str) else None


def name_of(value: StaticValue) -> str | None:
    """The `name` of a tool or a graph. `None` means that it has none, or only a run can tell."""
    match value := resolved(value):
        case Function() | Compiled() | ExternalResult() if value.renamed:
            return text_of(PlacedValue(value.renamed))
        case Function():
            return marked_name(value, "tool", 0, "name_or_callable")
        case Compiled():
            return text_of(value.builder.calls[value.calls - 1].arguments.get(None, "name"))
        case ExternalResult():
            return _made_name(value)
    return None


def is_tool(value: StaticValue) -> bool | None:
    """Whether it is a `BaseTool`, or `None` if only a run can tell."""
    match value:
        case Function():
            is_plain = not getattr(value.node, "decorator_list", None)
            return not is_plain if is_plain or mark_of(value, "tool") else None
        case Instance():
            return any(is_external(x, "BaseTool") for x in value.of.lineage()) or None
        case ExternalResult():
            return value.by.name in (*WRAPPERS, *_TOOL_NAMES) or None
    return None


def variable_of(value: StaticValue) -> str | None:
    """The variable that the result of a call is assigned to."""
    match isinstance(value, ExternalResult) and next(value.place.statements()).node:
        case ast.Assign([target]) | ast.AnnAssign(target):
            return ast.unparse(target).removeprefix("self.")
    return None


def handoff_name(agent: str, prefix: str = "transfer_to_") -> str:
    return prefix + "_".join(agent.split()).lower()


def mark_of(function: Function, name: str) -> StaticValue | None:
    """The decorator of that name or, for no name, the last from a package."""
    for mark in reversed(function.marks):
        by = mark.by if isinstance(mark, ExternalResult) else mark
        if isinstance(by, External) and name in ("", by.name):
            return mark
    return None


def marked_name(function: Function, decorator: str, index: int | None, *names: str) -> str | None:
    """The name that a decorator gives the function. `None` means that only a run can tell."""
    mark = mark_of(function, decorator)
    given = mark.arguments.get(index, *names) if isinstance(mark, ExternalResult) else None
    return text_of(given) if given else function.name


def held_function(call: ExternalResult) -> Function | None:
    held = (resolved(item.value) for item in call.arguments.all())
    return next((each for each in held if isinstance(each, Function)), None)


def toolkit_tools(
    reader: Reader, toolkit: ExternalResult, given: Arguments, place: Place
) -> StaticValue:
    """What `get_tools` gives, if the toolkit's tools are always the same."""
    if toolkit.by.name == "MultiServerMCPClient":
        return server_tools(
            reader, given.get(None, "server_name"), toolkit.arguments.value(0, "connections")
        )
    classes = _TOOLKITS.get(toolkit.by.name)
    chosen = toolkit.arguments.possible(None, "selected_tools").value
    if not classes or constant_of(chosen) is not None:
        return UNKNOWN
    package = toolkit.by.path.partition(".")[0]
    tools = (ExternalResult(External(f"{package}.{x}"), Arguments(), place) for x in classes)
    return Collection(list, [*map(PlacedValue, tools)], created_under=reader.context.uncertainties)


def server_tools(reader: Reader, chosen: PlacedValue | None, servers: StaticValue) -> Collection:
    """The tools of the chosen MCP server or, without a choice, of all in the table."""
    keys = [x.key for x, _ in servers.in_order()] if isinstance(servers, Collection) else []
    names = dict.fromkeys(text_of(x) or "" for x in ([chosen] if chosen or not keys else keys))
    maybe = [PlacedValue(ServerTools(name)) for name in names]
    return Collection(list, [], [*maybe, PlacedValue(UNKNOWN)], None, reader.context.uncertainties)


def loaded_tools(reader: Reader, given: Arguments, place: Place) -> StaticValue:
    """What `load_tools` gives. A key that is not known here may stand for several tools."""
    tools = Collection(list, [], created_under=reader.context.uncertainties)
    keys = given.value(0, "tool_names")
    if not isinstance(keys, Collection):
        return UNKNOWN
    tools.holders = keys.holders
    for key, is_sure in keys.in_order():
        name = _LOADED_TOOLS.get(text_of(key) or "")
        named = Arguments([PlacedValue(Const(name))])
        tool = ExternalResult(External("langchain_core.tools.Tool"), named, place)
        add(tools, PlacedValue(tool if name else UNKNOWN), is_sure and bool(name))
    return tools


def _made_name(call: ExternalResult) -> str | None:
    given, maker = call.compiled_with or call.arguments, call.by.name
    named = given.get(None, "name", "name_or_callable") or given.get(_NAME_POSITIONS.get(maker))
    if named and not isinstance(resolved(named.value), Function | Const):
        return None
    if name := text_of(named):
        return name
    if maker in (*WRAPPERS, "entrypoint") and (function := held_function(call)):
        return None if given.open else name_of(function)
    if maker == "create_handoff_tool":
        return (agent := text_of(given.get(None, "agent_name"))) and handoff_name(agent)
    return name_of(given.value(0)) if maker == "as_tool" else _TOOL_NAMES.get(maker)
