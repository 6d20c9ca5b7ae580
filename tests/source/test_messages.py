"""What the reader and the patcher say can be translated, and their handlers hide no other error."""

import pytest

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, map_values
from studio.model import edits
from studio.source.patches import applying
from tests.support.written import open_text

PROGRAM = """
import os
from langgraph.prebuilt import ToolExecutor
def step(state): return {}
b = StateGraph(MessagesState).add_node("first", step).add_edge(START, "first")
"""


def wording(message):
    """The message without the user's own words, which are never translated."""
    assert isinstance(message, Text)
    return map_values(message, lambda value: "_")


def rename_first(document):
    project = document.project
    edits.rename_node(project, project.root, project.root.node("first"), "second")


def test_problems_and_locks_keep_their_templates(tmp_path):
    more = "if os.getenv('X'):\n    b.add_node('maybe', step)\nb.add_edge('first', 'frist')\n"
    document = open_text(tmp_path, PROGRAM + more)
    locked = document.project.root.node("maybe").locked
    assert wording(locked) == "The statement at _ is locked: it depends on `_`."
    assert {wording(problem.message) for problem in document.problems()} == {
        "`_` was removed. Use `_` from _.",
        "There is no node called “_”. Add it, or correct the name. Did you mean “_”?",
        "This statement is locked, because it depends on `_`. Run the graph to see what it adds.",
    }


def test_a_refusal_keeps_its_template_and_quotes_the_code_as_it_is(tmp_path):
    document = open_text(tmp_path, PROGRAM + "b.add_edge('first', os.getenv('NEXT'))\n")
    with pytest.raises(StudioError) as refused:
        rename_first(document)
    message = refused.value.message
    assert wording(message).endswith("because these lines may depend on its name:\n_")
    assert message.endswith("agent.py:7: b.add_edge('first', os.getenv('NEXT'))")


def test_a_refusal_while_the_patched_program_is_read_is_not_replaced(tmp_path, monkeypatch):
    def refuse(target, texts):
        raise StudioError(ErrorCode.EDIT, "The real cause.")

    document = open_text(tmp_path, PROGRAM)
    monkeypatch.setattr(applying, "read_program", refuse)
    with pytest.raises(StudioError, match="The real cause"):
        rename_first(document)
