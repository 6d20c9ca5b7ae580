"""An edit typed as JSON keeps the types that JSON cannot show."""

from collections import Counter, deque, namedtuple
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, TypedDict

import pytest
from langgraph.graph import StateGraph

from studio.engine.stepping.edits import edited
from studio.protocol.requests import StateEdit


@dataclass
class Line:
    price: Decimal


class State(TypedDict):
    items: list
    table: dict
    anything: Any


GRAPH = StateGraph(State).add_node("a", lambda state: {}).set_entry_point("a").compile()
Point = namedtuple("Point", "x y")
SIXTY, TEN = Decimal("60.00"), Decimal("10")


@pytest.mark.parametrize(
    ("path", "old", "typed", "meant"),
    [
        (["items"], [SIXTY, TEN], ["72.60", "10"], [Decimal("72.60"), TEN]),
        (["items"], [SIXTY], ["60.00", "10"], [SIXTY, TEN]),
        (["items"], ["a", TEN, "b"], ["10", "b"], [TEN, "b"]),
        (["items"], [SIXTY, TEN], ["free", 3], ["free", 3]),
        (["items"], [Line(SIXTY), Line(TEN)], [{"price": "10"}] * 2, [Line(TEN)] * 2),
        (["items", 0], [SIXTY], "10", [TEN]),
        (["table"], {1: SIXTY, 2: TEN}, {"1": "10", "2": "10", "x": 1}, {1: TEN, 2: TEN, "x": 1}),
        (["anything"], {"on": (date.min,)}, {"on": ["2027-01-02"]}, {"on": (date(2027, 1, 2),)}),
        (["anything"], {1, 2}, [1, 3], {1, 3}),
        (["anything"], {1}, [[2]], [[2]]),
        (["anything"], (1, 2), [1], (1,)),
        (["anything"], frozenset({SIXTY}), ["10"], frozenset({TEN})),
        (["anything"], {(1, 2)}, [[3, 4]], {(3, 4)}),
        (["anything"], deque([1], 2), [1, 2], deque([1, 2], 2)),
        (["anything"], Counter(a=1), {"a": 2}, Counter(a=2)),
        (["table"], {"tags": {1}}, {"tags": []}, {"tags": set()}),
        (["items"], [Point(1, 2)], [{"x": 1, "y": 3}], [Point(1, 3)]),
        (["items"], [Point(1, 2)], [[1, 3]], [Point(1, 3)]),
        (["anything"], [1, 1.0], [True, "1"], [True, "1"]),
    ],
)
def test_an_edit_keeps_the_types_of_what_it_replaces(path, old, typed, meant):
    assert repr(edited(GRAPH, {path[0]: old}, StateEdit(tuple(path), typed))) == repr(meant)
