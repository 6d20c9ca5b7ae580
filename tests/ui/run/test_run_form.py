"""What the Run form is filled in with: a demo call's values, and those that were ticked."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from studio.ui.workspace.project_settings import remembered_values

PROGRAM = """
    class State(TypedDict, total=False):
        topic: str
        seen: list

    class Settings(TypedDict, total=False):
        user: str
        tone: str
        api_key: str

    def look(state, config):
        return {"seen": [config["configurable"].get(name) for name in ("user", "tone")]}

    builder = StateGraph(State, config_schema=Settings)
    graph = builder.add_node(look).add_edge(START, "look").compile()
    print(graph.invoke({"topic": "tides"}))
"""


def test_a_demo_call_fills_the_form_and_ticked_values_outlast_the_session(ui, run):
    run.open_python(PROGRAM)
    ui.press("Ctrl+F5")
    dialog = ui.dialog()
    assert "Loading stopped there" in run.texts(dialog)
    ticks = {tick.accessibleName(): tick for tick in dialog.findChildren(QCheckBox)}
    assert "Remember api_key" not in ticks
    ticks["Remember user"].click()
    ui.fill("user", "sk-0123456789abcdef0123", dialog)
    ui.click("Run", dialog)
    assert "keys are not remembered" in ui.until(lambda: dialog.error)
    run.submit("Run", user="ada", tone="dry")
    assert run.values == {"topic": "tides", "seen": ["ada", "dry"]}
    assert remembered_values(run.session.target, "context") == {"user": "ada"}

    run.session.options = replace(run.session.options, context=None)  # A new session has none.
    run.start()
    assert run.values == {"topic": "tides", "seen": ["ada", None]}

    run.session.options = replace(run.session.options, context=None)
    run.press("Ctrl+Shift+F5")  # Like the Chat tab, it starts a run without the form.
    assert run.values["seen"] == ["ada", None]
