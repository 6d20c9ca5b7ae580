"""Natural gestures build the graph that was meant."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QComboBox

from studio.checks import check_project
from studio.ui.kit.dialogs.picker import Picker
from tests.support.canvas import arcs, project
from tests.support.graphs import Thread, graph_of

NODES = {"write": (0, 110), "publish": (280, 400)}


@pytest.fixture
def graph(ui):
    ui.open(project(NODES, [("START", "write")]))
    return ui.workspace.graph


def plus(ui, mouse, name, typed):
    mouse.click(mouse.handle(name))
    ui.type(typed)
    ui.editor.canvas.fit()


def offered(ui):
    pickers = [picker for picker in ui.window.findChildren(Picker) if picker.isVisible()]
    return [entry.title for picker in pickers for entry in picker.results.entries]


def shown(ui, source):
    """What the canvas writes on each edge that leaves a node, by its target."""
    wires = ui.editor.canvas.scene.cards[source].wires
    return {wire.target.name: wire.text for wire in wires if wire.source.name == source}


def choose(ui, name, text, index=0):
    boxes = ui.until(lambda: ui.find_all(name, QComboBox))
    box = sorted(boxes, key=lambda box: box.mapTo(ui.window, QPoint()).y())[index]
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    assert box.findText(text) >= 0
    ui.press("Return")


def select(ui, source, target):
    (edge,) = (e for e in ui.workspace.graph.edges_from(source) if e.target == target)
    ui.workspace.select([edge.id])
    ui.settle()


def decide(ui, approved):
    thread = Thread(graph_of(ui.workspace.project))
    thread.run({})
    return thread.answer(approved)["seen"]


@pytest.mark.parametrize("targets", [("END", "write"), ("write", "END")])
def test_a_loop_goes_back_on_again_in_whichever_order_it_is_drawn(ui, mouse, graph, targets):
    plus(ui, mouse, "write", "loop\n")
    for target in targets:
        mouse.connect("loop", target)
    assert shown(ui, "loop") == {"END": "done", "write": "again"}
    assert graph_of(ui.workspace.project).invoke({})["seen"] == ["write"] * 3


def test_a_loop_that_is_rewired_inside_out_is_flagged_and_mended(ui, mouse, graph):
    plus(ui, mouse, "write", "loop\n")
    mouse.connect("loop", "write")
    mouse.connect("loop", "END")
    select(ui, "loop", "END")
    choose(ui, "Take when", "Going round again")
    assert shown(ui, "loop") == {"END": "again", "write": "done"}
    problems = check_project(ui.workspace.project, ui.workspace.kinds)
    (problem,) = (each for each in problems if each.code == "inverted-loop")
    problem.fix.apply(ui.workspace.project)
    assert shown(ui, "loop") == {"END": "done", "write": "again"}


def test_an_approval_asks_what_its_first_edge_means(ui, mouse, graph):
    plus(ui, mouse, "write", "approval\n")
    mouse.connect("approval", "END")
    assert offered(ui) == ["Approved", "Refused"] and not graph.edges_from("approval")
    ui.type("refused\n")
    mouse.connect("approval", "publish")
    assert shown(ui, "approval") == {"END": "refused", "publish": "approved"}
    assert (decide(ui, True), decide(ui, False)) == (["write", "publish"], ["write"])


def test_a_label_follows_its_outcome(ui, mouse, graph):
    plus(ui, mouse, "write", "approval\n")
    mouse.connect("approval", "publish")
    ui.type("approved\n")
    mouse.connect("approval", "END")
    select(ui, "approval", "publish")
    ui.fill("Label", "Refused\n")
    assert "approval>publish:approved" in arcs(graph)
    ui.fill("Label", "no\n")
    assert shown(ui, "approval") == {"END": "refused", "publish": "approved: no"}
    choose(ui, "Take when", "Refused")
    assert shown(ui, "approval") == {"END": "approved: no", "publish": "refused"}
    assert decide(ui, True) == ["write"]


def test_the_plus_inserts_before_end(ui, mouse, graph):
    mouse.connect("write", "END")
    plus(ui, mouse, "write", "approval\n")
    assert arcs(graph) == [
        "START>write",
        "approval>END:approved",
        "approval>END:refused",
        "write>approval",
    ]
    plus(ui, mouse, "approval", "set state\napproved\n")
    assert arcs(graph) == [
        "START>write",
        "approval>END:refused",
        "approval>set state:approved",
        "set state>END",
        "write>approval",
    ]
    mouse.click("set state")
    mouse.click(mouse.in_palette("Python"))
    assert {"set state>python", "python>END"} < set(arcs(graph))
    assert graph.positions["END"][1] > graph.positions["python"][1]
    ui.press("Ctrl+Z")
    assert "set state>END" in arcs(graph) and not graph.node("python")


def test_a_map_on_a_node_that_ends_runs_the_node_drawn_next(ui, mouse, graph):
    mouse.connect("write", "END")
    plus(ui, mouse, "write", "map\n")
    mouse.connect("write", "publish")
    assert shown(ui, "write") == {"END": "none", "publish": "each"}
    assert (
        graph_of(ui.workspace.project).invoke({"items": ["a", "b"]})["seen"].count("publish") == 2
    )


def test_tool_calls_go_to_the_tools_node(ui, mouse, graph):
    mouse.connect("write", "END")
    mouse.drag(mouse.in_palette("Tool calls"), "write")
    plus(ui, mouse, "write", "tools\n")
    assert shown(ui, "write") == {"END": "answered", "tools": "tool calls"}


def test_the_route_drawn_for_a_models_choice_is_not_its_default(ui, mouse, graph):
    mouse.connect("write", "publish", route=True)
    ui.type("model's\n")
    assert shown(ui, "write") == {"END": "other", "publish": "publish"}


def test_the_search_knows_routers_and_everyday_words(ui, mouse, graph):
    wanted = {
        "map": "Map over list",
        "for each": "Map over list",
        "llm": "Chat model",
        "rag": "Retrieve",
        "if": "Rules",
        "while": "Loop",
        "post": "HTTP request",
        "json": "Structured output",
        "如果": "Rules",
        "条件分支": "Rules",
        "大模型": "Chat model",
        "知识库": "Retrieve",
    }
    mouse.double_click((-240, 100))
    search, palette = ui.focused(), ui.editor.node_palette
    for word, title in wanted.items():
        search.setText(word)
        palette.search.setText(word)
        assert (offered(ui)[0], palette.entries[0].title) == (title, title), word
    search.clear()
    ui.type("if\nwrite\n")
    assert [router.kind for router in graph.routers_from("write")] == ["rules"]


def test_a_rule_is_chosen_from_a_keys_choices_and_shown_on_its_edge(ui, mouse):
    text = project(NODES, [("START", "write"), ("write", "END")])
    ui.open(text.replace("[state]", "[state]\ntopic = { type = \"Literal['bill', 'bug']\" }"))
    mouse.connect("write", "publish", route=True)
    ui.type("if\n")
    choose(ui, "Key", "topic")
    choose(ui, "Value", "bug")
    assert shown(ui, "write") == {"END": "otherwise", "publish": "topic is bug"}
    ui.click("Add to More conditions")
    choose(ui, "Join", "or else")
    choose(ui, "Key", "topic", 1)
    choose(ui, "Value", "bill", 1)
    assert shown(ui, "write")["publish"] == "topic is bug or topic is bill"
    run = graph_of(ui.workspace.project).invoke
    assert [run(given)["seen"][-1] for given in ({"topic": "bill"}, {})] == ["publish", "write"]


def test_a_map_after_an_approval_runs_only_if_the_person_approves(ui, mouse, graph):
    mouse.connect("write", "END")
    plus(ui, mouse, "write", "approval\n")
    plus(ui, mouse, "approval", "map\napproved\n")
    mouse.connect("map over list", "publish")
    assert shown(ui, "approval") == {"map over list": "approved", "END": "refused"}
    for approved, count in ((True, 2), (False, 0)):
        thread = Thread(graph_of(ui.workspace.project))
        thread.run({"items": ["a", "b"]})
        assert thread.answer(approved)["seen"].count("publish") == count


def test_a_router_that_is_dropped_on_a_route_goes_on_that_route(ui, mouse, graph):
    plus(ui, mouse, "write", "loop\n")
    mouse.connect("loop", "write")
    mouse.connect("loop", "END")
    mouse.drag(mouse.in_palette("Map over list"), mouse.wire("loop", "END"))
    assert shown(ui, "loop") == {"write": "again", "map over list": "done"}
    assert shown(ui, "map over list") == {"END": "none"}


def test_a_node_that_is_dropped_on_an_edge_beside_a_card_does_not_cover_it(ui, mouse):
    edges = [("START", "a"), ("a", "b"), ("a", "END"), ("b", "END")]
    ui.open(project({"a": (0, 130), "b": (0, 260)}, edges))
    mouse.drag(mouse.in_palette("Set state"), mouse.wire("a", "END", 0.4))
    assert "a>set state" in arcs(ui.workspace.graph)
    cards = ui.editor.canvas.scene.cards
    assert not cards["set state"].box.meets(cards["b"].box)


@pytest.mark.parametrize(
    ("typed", "setting", "value"),
    [
        *(("post", "method", "POST"), ("http pat", "method", "PATCH"), ("http", "method", "GET")),
        *(("remember", "action", "save"), ("recall", "action", "search")),
    ],
)
@pytest.mark.parametrize("in_palette", [False, True])
def test_a_node_does_what_it_was_searched_for(ui, mouse, graph, in_palette, typed, setting, value):
    if in_palette:
        ui.fill("Search nodes", f"{typed}\n")
    else:
        plus(ui, mouse, "write", f"{typed}\n")
    (node,) = (each for each in graph.nodes if each.name not in NODES)
    assert ui.workspace.part(node)[setting] == value


RULED = """format = 1
edges = [{ from = "START", to = "a" }, { from = "b", to = "END" }]
state = { topic = { type = "Literal['tea', 'milk']" }, n = { type = "int" } }
nodes = { a = { kind = "set_state" }, b = { kind = "set_state" }, c = { kind = "set_state" } }
[[routers]]
from = "a"
kind = "rules"
routes = [{ label = "b", key = "n", value = "1", to = "b" }, { label = "rest", to = "c" }]
"""


def test_a_route_that_is_named_after_its_target_follows_it(ui):
    ui.open(RULED)
    graph, operations = ui.workspace.graph, ui.editor.canvas.operations
    operations.rename(graph.node("b"), "pay")
    operations.rename(graph.node("c"), "thank")
    ui.settle()
    assert shown(ui, "a") == {"pay": "n is 1", "thank": "rest"}
    ui.workspace.select([graph.node("pay").id])
    operations.extract()
    assert [edge.label for edge in graph.edges_from("a")] == ["subgraph", "rest"]
    operations.retarget(graph.edges_from("a")[0], "END")
    ui.settle()
    assert shown(ui, "a") == {"END": "n is 1", "thank": "rest"}


def test_tab_reaches_a_value_that_has_just_become_a_drop_down(ui):
    ui.open(RULED)
    select(ui, "a", "b")
    ui.fill("Key", "topic\n")
    ui.press("Tab")
    ui.press("Tab")
    ui.type("m")
    assert shown(ui, "a")["b"] == "topic is milk"
