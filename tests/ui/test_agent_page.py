"""A hand-written agent in the inspector."""

import pytest
from PySide6.QtWidgets import QLabel

from studio.ui.kit.code.editor import CodeEditor

PROGRAM = '''\
import os

from deepagents import create_deep_agent
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain_core.tools import tool

PROMPT = "Be kind."


@tool
def lookup(order: str):
    """Look up."""


@tool
def refund(order: str):
    """Refund."""


TOOLS = [lookup, refund]
other = create_agent(os.getcwd(), TOOLS, system_prompt=PROMPT)
agent = create_agent(
    os.getenv("MODEL", "openai:small"),
    TOOLS,
    system_prompt=PROMPT,
    middleware=[ModelCallLimitMiddleware(run_limit=5)],
)
deep = create_deep_agent(subagents=[{"name": "finder", "system_prompt": "Find."}])
'''


@pytest.fixture
def select(ui, tmp_path):
    def select_card(entry, card):
        (tmp_path / "agent.py").write_text(PROGRAM)
        ui.start(f"{tmp_path / 'agent.py'}:{entry}")
        ui.workspace.select([ui.workspace.key_of(card)])

    return select_card


def code(ui):
    ui.workspace.flush()
    return ui.workspace.document.python()


def pick(ui, button, entry):
    ui.click(button)
    ui.type(f"{entry}\n")


def test_the_model_and_a_shared_prompt_are_typed_and_undone(ui, select):
    select("agent", "model")
    ui.fill("Model", "openai:large")
    assert 'os.getenv("MODEL", "openai:large")' in code(ui)
    assert ui.find("System prompt", CodeEditor).isReadOnly()
    ui.click("Only this agent")
    editor = ui.fill("System prompt", 'Say "no".\nThen stop.')
    assert 'system_prompt="Say \\"no\\".\\nThen stop.",' in code(ui)
    assert 'PROMPT = "Be kind."' in code(ui) and editor.hasFocus()
    for _ in range(3):
        ui.workspace.project.undo()
    assert code(ui) == PROGRAM
    ui.click("Change it for all")
    ui.fill("System prompt", "Be firm.")
    assert code(ui) == PROGRAM.replace("Be kind.", "Be firm.")


def test_middleware_is_added_by_form_and_configured(ui, select):
    select("agent", "model")
    pick(ui, "Add middleware", "Limit model")
    ui.click("Add", dialog := ui.dialog())
    assert "The agent has that already." in [x.text() for x in dialog.findChildren(QLabel)]
    dialog.reject()
    pick(ui, "Add middleware", "Retry the model")
    ui.fill("Retries", "4", dialog := ui.dialog())
    ui.click("Add", dialog)
    ui.click("Move ModelRetryMiddleware up")
    ui.click("Edit ModelCallLimitMiddleware")
    ui.fill("run_limit", "12")
    assert "import ModelCallLimitMiddleware, ModelRetryMiddleware\n" in code(ui)
    assert "[\n        ModelRetryMiddleware(max_retries=4, " in code(ui)
    assert "ModelCallLimitMiddleware(run_limit=12),\n    ]" in code(ui)


def test_tools_are_approved_removed_and_written(ui, select):
    select("agent", "tools")
    ui.click("refund needs approval")
    assert 'HumanInTheLoopMiddleware(interrupt_on={"refund": True})' in code(ui)
    ui.click("Remove lookup")
    ui.click("Only this agent")
    assert "TOOLS = [lookup, refund]" in code(ui) and "    [refund],\n" in code(ui)
    pick(ui, "Add a tool", "new @tool")
    ui.fill("Name", "shout", dialog := ui.dialog())
    ui.click("Add", dialog)
    editor = ui.find("Code", CodeEditor)
    ui.activate(ui.window)
    editor.setFocus()
    ui.press("Ctrl+End", "Backspace")
    ui.type(" * 2")
    assert "    return text * 2\n\n\nagent = " in code(ui) and "[refund, shout]" in code(ui)


def test_a_sub_agent_is_edited_on_its_card(ui, select):
    select("deep", "finder")
    ui.fill("System prompt", "Search.")
    ui.fill("Model", "openai:large")
    assert '"system_prompt": "Search.", "model": "openai:large"}' in code(ui)


def test_a_tool_that_the_library_brings_can_need_approval(ui, select):
    select("deep", "tools")
    ui.click("task needs approval")
    assert '}],\n    interrupt_on={"task": True},\n)' in code(ui)
    ui.workspace.project.undo()
    assert not ui.find("task needs approval").isChecked()


def test_refused_code_is_still_there_after_a_look_elsewhere(ui, select):
    select("agent", "tools")
    ui.click("Edit refund")
    ui.fill("Code", "def refund")
    for card in ("model", "tools"):
        ui.workspace.select([ui.workspace.key_of(card)])
        ui.settle()
    assert ui.find("Code", CodeEditor).text() == "def refund" and code(ui) == PROGRAM


def test_what_only_a_run_can_tell_links_to_its_line(ui, select):
    select("other", "model")
    ui.click("agent.py, line 22")
    assert not ui.find_all("Model")
    view = ui.find("Python code", CodeEditor)
    ui.until(lambda: view.textCursor().block().text().startswith("other = "))
