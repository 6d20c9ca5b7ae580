"""Random edits of the kinds that the window makes, and a way to compare two projects."""

from dataclasses import replace

from hypothesis import strategies as st

from studio.core.errors import ErrorCode, StudioError
from studio.model import edits
from studio.model.graph import Graph
from studio.model.project_file.values import fingerprint
from studio.model.records import Edge, EdgeKind, Node, Note, Resource, Router, StateKey

NAMES = st.sampled_from(["a", "b", "c", "it's", "two words", "审核", "a.b", 'q"', "state", "END"])
PIECES = ["'''", '"""', "'", '"', "\\", "\n", "\r\n", "#", "\x1b", "\x7f", "\t", "[x]", "字😀", " "]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=4).map("".join)
VALUES = st.recursive(
    TEXT | st.booleans() | st.integers(-99, 99) | st.floats(allow_nan=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)
SETTINGS = st.dictionaries(
    st.sampled_from(["code", "when", "limits", "nested"]), VALUES, max_size=2
)
NUMBER = st.integers(-999, 999) | st.floats(-999, 999)


def random_edit(project, draw):
    """Make one edit. A refused one must leave no trace."""
    graph = project.graphs[draw(st.sampled_from(sorted(project.graphs)))]
    before = meaning(project)
    try:
        with project.edit("Random"):
            draw(st.sampled_from(_EDITS))(project, graph, draw)
    except StudioError:
        assert meaning(project) == before
    assert_consistent(graph)


def meaning(project):
    """Everything that is saved, without the ids."""

    def plain(record):
        return replace(record, id=0, settings=fingerprint(record.settings))

    return {
        name: (
            [plain(record) for table in (Node, StateKey, Note) for record in graph.all(table)],
            {(item.section, item.name): plain(item) for item in graph.all(Resource)},
            [plain(edge) for edge in graph.edges if not edge.router],
            [
                (plain(router), [replace(plain(edge), router=0) for edge in graph.routes(router)])
                for router in graph.routers
            ],
            dict(graph.positions),
            fingerprint(graph.options),
        )
        for name, graph in project.graphs.items()
    }


def assert_consistent(graph):
    assert set(graph.nx) == {"START", "END", *(node.name for node in graph.nodes)}
    assert set(graph.positions) <= set(graph.nx)
    arcs = {(source, edge.target, edge.id) for edge in graph.edges for source in edge.sources}
    assert set(graph.nx.edges(keys=True)) == arcs
    for edge in graph.edges:
        assert not edge.router or graph.get(edge.router).source == edge.sources[0]
    assert all(graph.has(router.source) for router in graph.routers)


def pick(draw, items):
    if not items:
        raise StudioError(ErrorCode.EDIT, "Nothing to pick.")
    return draw(st.sampled_from(list(items)))


def _add_node(project, graph, draw):
    node = Node(draw(NAMES), "python", settings=draw(SETTINGS))
    edits.add_node(project, graph, node, (draw(NUMBER), draw(NUMBER)))


def _rename(project, graph, draw):
    edits.rename_node(project, graph, pick(draw, graph.nodes), draw(NAMES))


def _move(project, graph, draw):
    edits.move(project, graph, {pick(draw, sorted(graph.nx)): (draw(NUMBER), draw(NUMBER))})


def _connect(project, graph, draw):
    sources = tuple(pick(draw, sorted(graph.nx)) for _ in range(draw(st.integers(1, 3))))
    kind = draw(st.sampled_from([EdgeKind.NORMAL, EdgeKind.GOTO]))
    edits.connect(project, graph, Edge(sources, pick(draw, sorted(graph.nx)), kind))


def _rewire(project, graph, draw):
    edge = replace(pick(draw, graph.edges), target=pick(draw, sorted(graph.nx)))
    edits.connect(project, graph, edge)


def _route(project, graph, draw):
    source = pick(draw, sorted(graph.nx))
    routers = graph.routers_from(source)
    router = routers[0] if routers else edits.add_router(project, graph, Router(source, "rules"))
    kind = draw(st.sampled_from(list(EdgeKind)))
    route = Edge((source,), pick(draw, sorted(graph.nx)), kind, draw(TEXT), router.id)
    edits.connect(project, graph, route)


def _reorder(project, graph, draw):
    routes = graph.routes(pick(draw, graph.routers))
    edits.reorder_routes(project, graph, draw(st.permutations(routes)))


def _remove(project, graph, draw):
    records = sorted(graph.records().items())
    edits.remove(project, graph, [pick(draw, records)[1] for _ in range(draw(st.integers(1, 2)))])


def _configure(project, graph, draw):
    _, record = pick(draw, sorted(graph.records().items()))
    edits.configure(project, graph, record, dict.fromkeys(record.settings) | draw(SETTINGS))


def _state(project, graph, draw):
    name = draw(NAMES)
    if name in graph.state:
        edits.update(project, graph, graph.state[name], description=draw(TEXT))
    elif graph.state and draw(st.booleans()):
        edits.update(project, graph, pick(draw, graph.state.values()), name=name)
    else:
        project.put(graph, StateKey(name))


def _other(project, graph, draw):
    name = draw(NAMES)
    match draw(st.sampled_from(["note", "option", "tool", "graph"])):
        case "note":
            project.put(graph, Note(draw(TEXT), (draw(NUMBER), 0, 10, 10), draw(st.booleans())))
        case "option":
            project.set_option(graph, draw(st.sampled_from(["code", "team"])), draw(TEXT) or None)
        case "tool" if name not in project.resources("tools"):
            project.put(project.root, Resource("tools", name, "python", settings=draw(SETTINGS)))
        case "graph" if name not in project.graphs:
            project.set_graph(name, Graph(name))
            edits.move(project, project.graphs[name], {"START": (0, 0), "END": (0, 200)})
        case "graph":
            project.set_graph(name, None)


_EDITS = [
    *(_add_node, _rename, _move, _connect, _rewire, _route),
    *(_reorder, _remove, _configure, _state, _other),
]
