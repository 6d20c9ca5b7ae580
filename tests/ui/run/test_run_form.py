"""What the Run form is filled in with: a demo call's values and ticked ones, but no defaults."""

import runpy
from dataclasses import replace

import pytest
from langgraph.checkpoint.memory import InMemorySaver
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


DEFAULTS = """
    from dataclasses import dataclass
    from pydantic import BaseModel

    HEAD
        said: str = "hi"
        turns: int = 0
        verified: bool = False
        credit: Annotated[int, operator.add] = 5
        seen: str = ""

    class Context(BaseModel):
        tone: str = "dry"

    def reply(state, runtime):
        return {
            "turns": state.turns + 1,
            "verified": state.verified or state.said == "1234",
            "credit": -1,
            "seen": f"{runtime.context.tone} {sorted(runtime.context.model_fields_set)}",
        }

    graph = StateGraph(State, Context).add_node(reply).add_edge(START, "reply").compile()
"""


@pytest.mark.parametrize(
    "head",
    ["class State(BaseModel):", "@dataclass\n    class State:"],
    ids=["pydantic", "dataclass"],
)
def test_a_default_is_a_hint_and_is_sent_only_if_it_is_typed(ui, run, head):
    run.open_python(DEFAULTS.replace("HEAD", head))
    graph = runpy.run_path(str(run.file))["graph"].copy({"checkpointer": InMemorySaver()})

    def plain(thread, given, **context):
        return graph.invoke(given, {"configurable": {"thread_id": thread}}, context=context)

    run.start(said="1234")
    assert run.values == plain("a", {"said": "1234"})

    ui.press("Ctrl+F5")
    form = ui.dialog().inputs
    assert form.value() == {"said": "1234"}  # A later default in the code would apply.
    assert form.fields["credit"].editor.placeholderText() == "default: 5"
    assert form.fields["verified"].box.currentText() == "default: false"
    assert not form.can_hold({"said": None})
    next(tick for tick in ui.dialog().findChildren(QCheckBox) if "Stay" in tick.text()).click()
    run.submit("Run", said="balance?")
    assert run.values == plain("a", {"said": "balance?"})
    assert (run.values["turns"], run.values["verified"]) == (2, True)

    run.start(credit="5", tone="dry")
    assert run.values == plain("b", {"said": "balance?", "credit": 5}, tone="dry")
    assert (run.values["credit"], run.values["seen"]) == (4, "dry ['tone']")

    run.session.options = replace(run.session.options, context=None)  # A new session has none.
    run.pick("input")
    ui.press("F5")
    run.submit("Continue")
    ui.until(lambda: len(run.lanes()) == 2 and run.status == "Finished")
    assert run.values["seen"] == "dry []"


def test_the_class_of_an_answer_applies_its_own_defaults(ui, run):
    run.open_python("""
        from pydantic import BaseModel

        class Order(BaseModel):
            size: int = 1
            note: str = "none"

        def ask(state):
            order = interrupt("Changes?", response_schema=Order)
            return {"given": order.model_dump(exclude_unset=True), "note": order.note}

        State = TypedDict("State", {"given": dict, "note": str})
        graph = StateGraph(State).add_node(ask).add_edge(START, "ask").compile()
    """)
    run.start()
    ui.fill("size", "1\n")
    ui.until(lambda: run.status == "Finished")
    assert run.values == {"given": {"size": 1}, "note": "none"}


def test_the_defaults_of_a_drawn_project_apply_without_being_sent(ui, run):
    run.open_toml("""
        format = 1
        name = "Defaults"
        state_class = "pydantic"
        [state]
        size = { type = "int", default = "3" }
        unit = { type = "str", default = '"cm"', context = true }
        said = { type = "str" }
        [nodes.say]
        kind = "set_state"
        values = [{ key = "said", value = "{size} {unit}" }]
        [[edges]]
        from = "START"
        to = "say"
    """)
    run.start()
    assert run.values == {"said": "3 cm"}
    assert run.session.options.context is None
