"""The tools of an MCP server."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace

from nodes_library import _http as shared
from nodes_library._tools import APPROVAL, ToolKind
from nodes_library._writing import choices, imported, secret, update
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    Part,
    Problem,
    Secret,
    Settings,
    Text,
    identifier,
    literal,
)

_STDIO = ("transport", ("stdio",))
_HTTP = ("transport", ("http",))
_ADAPTER = """\
from langchain_core._api import suppress_langchain_beta_warning

with suppress_langchain_beta_warning():
    from langchain.mcp import MCPAdapter  # noqa: F401, RUF100
"""
_QUIET = """\
def hide_keys_in_errors(tools: list) -> list:
    for each in tools:
        each.handle_tool_error = lambda error: {without_keys}(str(error))
    return tools
"""


class McpServer(ToolKind):
    id = "mcp"
    title = "MCP server"
    is_server = True
    icon = "share-network"
    description = "All the tools of an MCP server, started as a command or reached over HTTP."
    fields = (
        Field(
            "transport",
            "Reached by",
            Control.CHOICE,
            "stdio",
            choices=(("stdio", "A command"), ("http", "HTTP")),
        ),
        Field(
            "command",
            "Command",
            help="Run in the project's folder, with no shell. “python” is the project's own.",
            placeholder="python server.py",
            required=True,
            shown_if=_STDIO,
        ),
        Field(
            "variables",
            "Variables to pass on",
            help="The server sees no other key of yours.",
            placeholder="GITHUB_TOKEN",
            shown_if=_STDIO,
        ),
        Field("url", "Address", required=True, shown_if=_HTTP),
        replace(shared.headers_field(Control.TEXT), shown_if=_HTTP),
        Field("only", "Only these tools", help="Leave empty for all.", placeholder="read, search"),
        replace(shared.SECONDS, default=60),
        APPROVAL,
    )

    def starter(self, part: Part) -> Settings:
        return {"command": "python server.py"}

    def summary(self, part: Part) -> str:
        return next(iter(self.reaches(part)))

    def problems(self, part: Part) -> Iterable[Problem]:
        if part["transport"] == "http":
            yield from shared.url_problems(part, "url")
            yield from shared.header_problems(part)
        elif shared.holds_secret(part["command"]):
            message = Text(
                "The command of “{name}” holds a key or a password, which would be "
                "saved and exported. Put it in .env, and pass its variable on.",
                name=part.name,
            )
            yield part.problem("secret-in-project", message, field="command")
        elif not _words(part):
            message = Text(
                "The command of “{name}” has a quote that is not closed. Close it.", name=part.name
            )
            yield part.problem("bad-setting", message, field="command")
        elif not all(map(shared.is_variable, choices(part["variables"]))):
            message = Text(
                "“{name}” passes variables on by name. Put their values in .env.", name=part.name
            )
            yield part.problem("secret-in-project", message, field="variables")

    def secrets(self, part: Part) -> Iterable[Secret]:
        if part["transport"] == "http":
            return shared.header_secrets(part)
        return [Secret(name, part["command"]) for name in choices(part["variables"])]

    def reaches(self, part: Part) -> Iterable[str]:
        return [shared.host_of(part["url"]) if part["transport"] == "http" else part["command"]]

    def packages(self, part: Part) -> Mapping[str, str]:
        return {**super().packages(part), "fastmcp": "langchain[mcp]"}

    def files(self, part: Part) -> Iterable[str]:
        return _words(part) if part["transport"] == "stdio" else ()

    def has_effect(self, part: Part) -> bool:
        return True

    def write(self, part: Part, code: Code) -> Action:
        stem = identifier(part.name, "mcp")
        server, lister = code.name(f"{stem}_server"), code.name(f"{stem}_tools")
        seconds = literal(part["request_timeout"])
        arguments = f"{self._transport(part, code)}, timeout={seconds}, init_timeout={seconds}"
        client = f"{imported(code, 'fastmcp', 'Client')}({arguments})"
        code.add(f"{server} = {code.helper(_ADAPTER, 'MCPAdapter')}({client})")
        tools = f"await {server}.list_tools()"
        if only := choices(part["only"]):
            tools = f"[tool for tool in {tools} if tool.name in {literal(only)}]"
        quiet = code.helper(_QUIET.format(without_keys=code.without_keys()), "hide_keys_in_errors")
        tools = f"{quiet}({tools})"
        code.add(f"async def {lister}() -> list:\n    return {tools}")
        return Action(lister, is_async=True)

    def _transport(self, part: Part, code: Code) -> str:
        module = "fastmcp.client.transports"
        if part["transport"] == "http":
            headers = update(shared.pairs(part, "headers", code))
            arguments = f"{literal(part['url'].strip())}, headers={headers}"
            return f"{imported(code, module, 'StreamableHttpTransport')}({arguments})"
        program, *words = _words(part)
        is_python = program in ("python", "python3")
        command = f"{imported(code, 'sys')}.executable" if is_python else literal(program)
        env = update({name: secret(code, name) for name in choices(part["variables"])})
        arguments = f"{command}, {literal(words)}, env={env}, cwd=str({code.path('')})"
        return f"{imported(code, module, 'StdioTransport')}({arguments})"


def _words(part: Part) -> list[str]:
    words = shlex.shlex(part["command"], posix=True)
    # A backslash is part of a Windows path, and # part of an argument.
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError:
        return []
