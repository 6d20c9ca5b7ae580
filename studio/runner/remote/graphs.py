"""A server's graphs, as far as it describes them."""

from __future__ import annotations

from typing import Any

from ...core.errors import ErrorCode, StudioError
from ...core.paths import END, START
from ...engine.tasks import shown
from ...protocol.addresses import Address
from ...protocol.graphs import EdgeInfo, GraphInfo, KeyInfo, NodeInfo
from ...protocol.remote import DrawGraph, ListGraphs
from ..host import Host
from .connection import connected

Json = dict[str, Any]

_MOST = 1000
_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
_TYPES |= {"array": "list", "object": "dict"}
_drawn: dict[tuple[str, str], GraphInfo] = {}


async def assistants(client: Any) -> dict[str, Json]:
    """The assistants, by the name that the user picks: a graph's own, or a given one."""
    found: dict[str, Json] = {}
    for entry in await client.assistants.search(
        limit=_MOST, sort_by="created_at", sort_order="asc"
    ):
        own = (entry.get("metadata") or {}).get("created_by") == "system"
        name = entry["graph_id"] if own else entry.get("name")
        found[name if name and name not in found else entry["assistant_id"]] = entry
    return found


async def assistant(client: Any, address: Address) -> Json:
    known = await assistants(client)
    found = {entry["assistant_id"]: entry for entry in known.values()} | known
    if address.graph not in found:
        listed = ", ".join(sorted(known))
        raise StudioError(
            ErrorCode.REQUEST,
            "{server} has no graph called “{graph}”. It has: {graphs}.",
            server=address.title,
            graph=address.graph,
            graphs=listed,
        )
    return found[address.graph]


async def list_graphs(request: ListGraphs, host: Host) -> list[str]:
    async with connected(request.address) as client:
        return sorted(await assistants(client))


async def draw_graph(request: DrawGraph, host: Host) -> GraphInfo:
    _drawn.pop((request.address.place, request.address.graph), None)
    async with connected(request.address) as client:
        return await drawing(client, request.address)


async def drawing(client: Any, address: Address) -> GraphInfo:
    if (address.place, address.graph) not in _drawn:
        key = (await assistant(client, address))["assistant_id"]
        top, whole = [await client.assistants.get_graph(key, xray=xray) for xray in (False, True)]
        schemas = {"": await client.assistants.get_schemas(key)}
        if len(whole["nodes"]) != len(top["nodes"]):
            schemas |= await client.assistants.get_subgraphs(key, recurse=True)
        _drawn[address.place, address.graph] = _graph(address.graph, (), top, whole, schemas)
    return _drawn[address.place, address.graph]


def _graph(name: str, path: tuple[str, ...], own: Json, whole: Json, schemas: Json) -> GraphInfo:
    """`whole` names a node in a subgraph `outer:inner`, and leaves out most of their terminals."""

    def inside(node: str) -> list[str]:
        parts = str(node).split(":")
        return parts[len(path) :] if tuple(parts[: len(path)]) == path else []

    nested = {parts[0] for node in whole["nodes"] if len(parts := inside(node["id"])) > 1}
    names = dict.fromkeys(parts[0] for node in own["nodes"] if (parts := inside(node["id"])))
    nodes = [
        NodeInfo(
            n, "", 0, False, _graph(n, (*path, n), whole, whole, schemas) if n in nested else None
        )
        for n in names
        if not n.startswith("__")
    ]
    edges = []
    for edge in own["edges"]:
        source, target = inside(edge["source"]), inside(edge["target"])
        deeper = source[:1] == target[:1] and len(source) != 1
        ends = shown(source[0]) if source else START, shown(target[0]) if target else END
        if not (deeper or ends[0] in (END, "") or ends[1] == START or ends[0].startswith("__")):
            chosen = bool(edge.get("conditional") and source and target)
            label = shown(str(edge.get("data") or ends[1])) if chosen else ""
            found = EdgeInfo(ends[:1], ends[1], "conditional" if chosen else "normal", label)
            edges += [] if found in edges else [found]
    schema = schemas.get("|".join(path)) or {}
    state, output = (_properties(schema.get(part)) for part in ("state_schema", "output_schema"))
    return GraphInfo(
        name=name,
        nodes=nodes,
        edges=edges,
        keys=[KeyInfo(key, _type_text(part), "") for key, part in (state or output).items()],
        input_schema=_form(schema.get("input_schema") or {}),
        output_keys=list(output or state),
        context_schema=schema.get("context_schema") or None,
    )


def _properties(schema: Json | None) -> Json:
    schema = schema or {}
    named = schema.get("$defs", {}).get(schema.get("$ref", "").rpartition("/")[2], schema)
    return dict(named.get("properties") or {})


def _is_chat(part: Json) -> bool:
    return part.get("type") == "array" and "Message'" in str(part.get("items"))


def _type_text(part: Json) -> str:
    return "list[AnyMessage]" if _is_chat(part) else _TYPES.get(str(part.get("type")), "Any")


def _form(schema: Json) -> Json:
    chat = {"type": "array", "format": "messages"}
    properties = {
        key: chat if _is_chat(part) else part for key, part in _properties(schema).items()
    }
    # A TypedDict's keys all count as required, although a graph fills most of them itself.
    return {**schema, "properties": properties, "required": []} if properties else schema


def routes_of(
    graph: GraphInfo | None, node: str, upcoming: list[str] | None
) -> list[tuple[str, str]] | None:
    """The edges that a node took, judged by what runs next; `None` until that is known."""
    edges = [edge for edge in (graph.edges if graph else ()) if edge.sources == (shown(node),)]
    choices = [edge for edge in edges if edge.kind == "conditional"]
    if choices and upcoming is None:
        return None
    taken = [edge for edge in choices if edge.target in (upcoming or ())]
    taken = taken or [edge for edge in choices if edge.target == END]
    plain = [edge for edge in edges if edge.kind == "normal" and edge.target != END]
    return [(edge.label, edge.target) for edge in (*taken, *plain)]
