"""What a drawn edge means, and labels that stay with their outcomes."""

import contextlib
import random

import pytest

from studio.checks import check_project
from studio.core.errors import StudioError
from studio.model import clipboard, edits
from studio.model.kinds import Part, editing
from studio.model.kinds.routes import chooser, meanings, route_text, set_label
from studio.model.project_file import parse_project
from studio.model.project_file.tables import snapshot
from studio.model.project_file.writer import project_text
from tests.support.graphs import MESSAGES, Thread, graph_of, kinds, project_of

STEPS = "".join(
    f'[nodes.{name}]\nkind = "set_state"\nvalues = [{{ key = "last", value = "{name}" }}]\n'
    for name in ("a", "b", "c")
)
STATE = f'[state]\n{MESSAGES}\nlast = {{ type = "str" }}\napproved = {{ type = "bool" }}\n'


def approval(routes):
    return project_of(
        f'{STATE}{STEPS}[nodes.ask]\nkind = "approval"\nquestion = "?"\n'
        f'[[routers]]\nfrom = "ask"\nkind = "approved"\nroutes = [{routes}]',
        *("START", "ask"),
    )


def shown(project, source):
    graph = project.root
    return {e.target: route_text(project, kinds(), graph, e) for e in graph.edges_from(source)}


@pytest.mark.parametrize(
    ("label", "before"), [("Billing", ""), ("if last == 'billing'", ""), ("money", "money: ")]
)
def test_an_edge_shows_its_condition_once(label, before):
    def words(label):
        route = f'{{ label = "{label}", key = "last", value = "billing", to = "b" }}'
        text = f'{STATE}{STEPS}[[routers]]\nfrom = "a"\nkind = "rules"\nroutes = [{route}]'
        return shown(project_of(text, "START", "a"), "a")["b"]

    assert "billing" in words("b") and words(label) == before + words("b")


def after(project, answer):
    thread = Thread(graph_of(project))
    thread.run({})
    return thread.answer(answer)["last"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('label = "refused", outcome = "approved"', 'label = "approved", outcome = "refused"'),
        ('label = "Refused", outcome = "approved"', 'label = "refused"'),
        ('label = "approved"', 'label = "refused"'),
        ('outcome = "approved"', 'outcome = "refused"'),
    ],
)
def test_a_stored_outcome_decides_and_its_label_follows(first, second):
    project = approval(f'{{ {first}, to = "a" }}, {{ {second}, to = "b" }}')
    assert shown(project, "ask") == {"a": "approved", "b": "refused"}
    assert (after(project, True), after(project, False)) == ("a", "b")


def test_no_edits_make_refused_the_approved_route():
    dice = random.Random(19)
    project = approval('{ label = "approved", to = "a" }, { label = "refused", to = "b" }')
    for turn in range(120):
        graph = project.root
        routes = graph.edges_from("ask")
        edge = dice.choice(routes)
        route, action = Part(project, kinds(), graph, edge), dice.randrange(5)
        if action == 0:
            with contextlib.suppress(StudioError):
                set_label(route, dice.choice(["approved", "Refused", f"no {turn}", ""]))
        elif action == 1:
            editing.set_fields(route, {"outcome": dice.choice(["approved", "refused", None])})
        elif action == 2:
            edits.reorder_routes(project, graph, routes[::-1])
        elif action == 3:
            copied = clipboard.copy(project, kinds(), graph, [graph.node("ask")])
            (pasted,) = clipboard.paste(project, graph, copied, (0, 0))
            assert shown(project, pasted.name) == shown(project, "ask")
            project.undo()
        else:
            project = parse_project(project_text(snapshot(project)))
        texts = shown(project, "ask")
        assert sorted(text.lower().split(":")[0] for text in texts.values()) == [
            "approved",
            "refused",
        ]
        if turn % 15 == 0:
            assert texts[after(project, True)].lower().startswith("approved")


@pytest.mark.parametrize(
    ("drawn", "target", "expected"),
    [
        ([], "a", ["again"]),
        ([], "loop", ["again"]),
        ([], "END", ["done"]),
        ([], "b", ["done"]),
        ([], "c", ["done", "again"]),
        (["a"], "c", ["done"]),
        (["a", "b"], "END", ["done", "gave up"]),
        (["END"], "c", ["again", "done", "gave up"]),
        (["a"], "loop", ["again", "done", "gave up"]),
    ],
)
def test_a_loops_edge_is_told_by_its_place_or_else_asked(drawn, target, expected):
    edge = '[[edges]]\nfrom = "b"\nto = "END"'
    project = project_of(f'{STATE}{STEPS}[nodes.loop]\nkind = "loop"\n{edge}', "START", "a", "loop")
    for each in drawn:
        editing.connect_nodes(project, kinds(), project.root, "loop", each)
    loop = chooser(project, kinds(), project.root, "loop")
    assert [route.label for route in meanings(loop, target)] == expected


def test_a_python_routers_labels_are_not_dealt_out_in_order():
    code = "def r(state): return 'a' if state.get('last') else 'b' if state else 'stop'"
    router = f'[[routers]]\nfrom = "START"\nkind = "python"\ncode = "{code}"'
    project = project_of(f"{STATE}{STEPS}{router}")
    part = chooser(project, kinds(), project.root, "START")
    assert [route.label for route in meanings(part, "b")] == ["b"]
    assert {route.label for route in meanings(part, "c")} == {"a", "b", "stop"}


def test_tool_calls_that_miss_the_tools_are_flagged_and_mended():
    project = project_of(
        f'{STATE}{STEPS}[nodes.tools]\nkind = "tools"\n'
        '[[routers]]\nfrom = "a"\nkind = "tool_calls"\n'
        'routes = [{ label = "tool calls", to = "END" }, { label = "answered", to = "tools" }]',
        *("START", "a"),
    )
    (problem,) = (p for p in check_project(project, kinds()) if p.code == "swapped-routes")
    problem.fix.apply(project)
    assert shown(project, "a") == {"END": "answered", "tools": "tool calls"}
