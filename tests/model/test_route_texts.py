"""An edge says its condition once, whatever its label."""

import pytest

from studio.model.kinds.routes import route_text
from tests.support.graphs import kinds, project_of

HEAD = """
state = { n = { type = "int" }, topic = { type = "str" }, xs = { type = "list[str]" } }
nodes.a = { kind = "set_state" }
nodes.loop = { kind = "loop", key = "n", operator = "<", value = "5" }
"""
ROUTER = "routers = [{{ from = 'a', kind = '{}', routes = [{{ to = 'loop', label = 'X', {} }}] }}]"
BUG = ROUTER.format("rules", "key = 'topic', value = 'bug'")
LOW = ROUTER.format("rules", "key = 'n', operator = '<', value = '5'")
YES = ROUTER.format("approved", "outcome = 'approved'")
EACH = ROUTER.format("map", "kind = 'send'")
AGAIN = "edges = [{ from = 'loop', to = 'a', kind = 'goto', outcome = 'again', label = 'X' }]"


@pytest.mark.parametrize(
    ("route", "label", "text"),
    [
        (BUG, "bug", "topic is bug"),
        (BUG, "topic equals bug", "topic is bug"),
        (BUG, "the topic was a bug", "topic is bug"),
        (BUG, "escalate", "escalate: topic is bug"),
        (LOW, "less than 5", "n < 5"),
        (LOW, "n > 5", "n < 5"),
        (AGAIN, "again if n < 5", "again if n < 5"),
        (AGAIN, "retry", "again: retry if n < 5"),
        (YES, "Approved by Ada", "Approved by Ada"),
        (YES, "not approved", "approved: not approved"),
        (EACH, "each line", "each line"),
        (EACH, "lines", "each: lines"),
    ],
)
def test_a_label_that_repeats_the_condition_is_not_added_to_it(route, label, text):
    project = project_of(HEAD + route.replace("'X'", repr(label)))
    (edge,) = project.root.edges
    assert route_text(project, kinds(), project.root, edge) == text
