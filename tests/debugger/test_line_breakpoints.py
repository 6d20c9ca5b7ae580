"""Where a breakpoint at a line goes."""

import pytest

from studio.core.errors import StudioError
from studio.core.statements import Statements

SOURCE = '''\
import os

@decorate(
    1)
def outer(a,
          b):
    """Text."""
    global x
    y: int

    if (a and
            b):
        pass
    else:
        # A comment.
        def inner():
            return 1
        return inner

    # The end.

class Thing:
    size = 1
    def empty(self): ...

add(1,
    lambda state: 2)
'''
PLACES = {**dict.fromkeys(range(3, 13), 11), 13: 13, 14: 16, 15: 16, 16: 17, 17: 17, 18: 18, 27: 27}


@pytest.mark.parametrize("line", range(30))
def test_a_breakpoint_moves_to_a_statement_of_its_function_or_is_refused(line):
    statements = Statements(SOURCE)
    if line in PLACES:
        assert statements.place(line, "a.py") == PLACES[line]
    else:
        with pytest.raises(StudioError, match=f"line {line} of a"):
            statements.place(line, "a.py")


def test_in_a_file_for_a_newer_python_it_stays_where_it_is():
    assert Statements("def f(:\n\n").place(2, "a.py") == 2
