"""Where a breakpoint at a line goes."""

import pytest

from studio.cli.finding import open_target
from studio.core.errors import StudioError
from studio.core.statements import Statements
from studio.debugger import lines
from studio.documents.locating import locate
from tests.cli.test_break_line import DRAWN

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


def test_in_a_drawn_project_it_stays_with_its_field_when_other_parts_change(tmp_path):
    def program(text):
        (tmp_path / "graph.toml").write_text(text)
        return open_target(locate(str(tmp_path))).program()

    before = program(DRAWN)
    line = before.source.splitlines().index('    return {"text": said}') + 1
    point = lines.in_module(before.compiled, line)
    node = '[nodes.new]\nkind = "python"\ncode = "def new(state):\\n    return {}"\n'
    edited = DRAWN.replace("[nodes.first]", f"{node}[nodes.first]").replace('"a"}', '\n\n"a"}')
    after = program(edited + '[[edges]]\nfrom = "first"\nto = "new"\n')
    (placed,) = lines.located([point], after)
    assert placed.line != line and placed.file == str(after.file)
    assert after.source.splitlines()[placed.line - 1] == '    return {"text": said}'
