"""The tools of an MCP server."""

from __future__ import annotations

import posixpath
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from nodes_library import _http as shared
from nodes_library._tool_names import handoff_names, tool_users
from nodes_library._tools import APPROVAL, ToolKind
from nodes_library._writing import helper, imported, secret, update
from nodes_library.tools._mcp_config import servers_in
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    Imported,
    NodeKind,
    Part,
    Problem,
    Secret,
    Settings,
    Text,
    identifier,
    literal,
    split_choices,
)

_STDIO = ("transport", ("stdio",))
_HTTP = ("transport", ("http", "sse"))
_TRANSPORTS = {"stdio": "StdioTransport", "http": "StreamableHttpTransport", "sse": "SSETransport"}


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
            choices=(("stdio", "A command"), ("http", "HTTP"), ("sse", "HTTP with SSE (older)")),
        ),
        Field(
            "command",
            "Command",
            help="Run with no shell. “python” is the project's own. "
            "Write a key as ${env:MY_API_KEY}.",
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
        Field(
            "environment",
            "Variables to set",
            Control.ROWS,
            (),
            columns=(
                Field("name", "Name", required=True),
                Field("value", "Value", unquoted=True),
                shared.VARIABLE,
            ),
            shown_if=_STDIO,
        ),
        Field(
            "folder",
            "Working folder",
            help="Leave empty for the project's folder.",
            shown_if=_STDIO,
            advanced=True,
        ),
        Field("url", "Address", required=True, shown_if=_HTTP),
        replace(shared.headers_field(Control.TEXT), shown_if=_HTTP),
        Field("only", "Only these tools", help="Leave empty for all.", placeholder="read, search"),
        replace(shared.SECONDS, default=60),
        APPROVAL,
    )

    def starter(self, part: Part) -> Settings:
        return {"command": "python server.py"}

    def read_config(self, config: Any, variables: Mapping[str, str]) -> Iterable[Imported]:
        return servers_in(config, variables)

    def summary(self, part: Part) -> str:
        return next(iter(self.reaches(part)))

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from shared.header_problems(part)
        if part["transport"] != "stdio":
            yield from shared.url_problems(part, "url")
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
        elif not all(map(shared.is_variable, split_choices(part["variables"]))):
            message = Text(
                "“{name}” passes variables on by name. Put their values in .env.", name=part.name
            )
            yield part.problem("secret-in-project", message, field="variables")

    def secrets(self, part: Part) -> Iterable[Secret]:
        passed = split_choices(part["variables"]) if part["transport"] == "stdio" else []
        names = dict.fromkeys([*passed, *shared.key_variables(part)])
        return [Secret(name, self.summary(part)) for name in names]

    def reaches(self, part: Part) -> Iterable[str]:
        return [part["command"] if part["transport"] == "stdio" else shared.host_of(part["url"])]

    def packages(self, part: Part) -> Mapping[str, str]:
        return {**super().packages(part), "fastmcp": "langchain[mcp]"}

    def files(self, part: Part) -> Iterable[str]:
        words = _words(part) if part["transport"] == "stdio" else ()
        return [posixpath.join(part["folder"], word) for word in words]

    def has_effect(self, part: Part) -> bool:
        return True

    def write(self, part: Part, code: Code) -> Action:
        taken, earlier = self._neighbours(part)
        servers = [code.resource("tools", name).expression for name in earlier]
        options = {
            "timeout": literal(part["request_timeout"]),
            "clean": code.without_keys(),
            "only": literal(split_choices(part["only"])),
            "taken": literal(taken),
            "after": f"[{', '.join(each.removesuffix('.tools') for each in servers)}]",
        }
        arguments = [literal(part.name), f"lambda: {_transport(part, code)}"]
        arguments += (f"{name}={value}" for name, value in options.items() if value != "[]")
        server = code.name(f"{identifier(part.name, 'mcp')}_server")
        kind = helper(code, "tools.mcp_tools", "McpServer")
        code.add(f"{server} = {kind}({', '.join(arguments)})")
        code.callback(helper(code, "tools.mcp_sessions", "mcp_sessions"))
        return Action(f"{server}.tools", is_async=True)

    def _neighbours(self, part: Part) -> tuple[list[str], list[str]]:
        """The tools, and the earlier servers, that some node uses together with this one.

        A name must mean the same to the model that calls it and to the node that runs the call,
        so clashes are settled for the whole project.
        """
        beside: set[str] = set()
        taken: list[str] = []
        for node, names in tool_users(part):
            beside.update(names)
            taken += handoff_names(node) if isinstance(node.kind, NodeKind) else ()
        tools = part.project.resources("tools")
        taken += (name for name in tools if name in beside and tools[name].kind != self.id)
        earlier = list(tools)[: list(tools).index(part.name)]
        servers = [name for name in earlier if name in beside and tools[name].kind == self.id]
        return list(dict.fromkeys(taken)), servers


def _transport(part: Part, code: Code) -> str:
    transport = imported(code, "fastmcp.client.transports", _TRANSPORTS[part["transport"]])
    if part["transport"] != "stdio":
        arguments = [transport, shared.with_variables(part["url"].strip(), code)]
        if headers := shared.pairs(part, "headers", code):
            arguments.append(f"headers={update(headers)}")
        if part["transport"] == "http":  # A screenshot can be over the usual limit of 1 MB.
            arguments.append("max_sse_event_size=64_000_000")
        return f"{helper(code, 'tools.mcp_http', 'mcp_over_http')}({', '.join(arguments)})"
    program, *words = (shared.with_variables(word, code) for word in _words(part))
    if _words(part)[0] in ("python", "python3"):
        program = f"{imported(code, 'sys')}.executable"
    arguments = [program, f"[{', '.join(words)}]"]
    passed = {name: secret(code, name) for name in split_choices(part["variables"])}
    if environment := passed | shared.pairs(part, "environment", code):
        arguments.append(f"env={update(environment)}")
    folder = code.path("")
    if part["folder"].strip():
        folder += f" / ({shared.with_variables(part['folder'].strip(), code)})"
    return f"{transport}({', '.join(arguments)}, cwd=str({folder}), keep_alive=False)"


def _words(part: Part) -> list[str]:
    words = shlex.shlex(part["command"], posix=True)
    # A backslash is part of a Windows path, and # part of an argument.
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError:
        return []
