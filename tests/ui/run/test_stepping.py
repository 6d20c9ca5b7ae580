"""Run controls, breakpoints and subgraphs."""

import asyncio

from PySide6.QtWidgets import QComboBox

from studio.ui.workspace.overlay import Dot

NESTED = """
    class State(TypedDict, total=False):
        log: Annotated[list[str], operator.add]
        parcel: str

    class Inner(TypedDict, total=False):
        parcel: str

    def pick(state): return {"parcel": "picked"}
    def pack(state): return {"parcel": state["parcel"] + ", packed"}
    def ship(state): return {"parcel": state["parcel"] + ", shipped"}
    def bill(state): return {"log": ["billed"]}
    def mail(state): return {"log": ["mailed"]}

    inner = StateGraph(Inner)
    inner.add_sequence([pick, pack, ship])
    inner.add_edge(START, "pick")

    builder = StateGraph(State)
    builder.add_node("warehouse", inner.compile())
    builder.add_node(bill)
    builder.add_node(mail)
    builder.add_edge(START, "warehouse")
    builder.add_edge("warehouse", "bill")
    builder.add_edge("warehouse", "mail")
    builder.add_edge(["bill", "mail"], END)
    graph = builder.compile()
"""
COUNTER = """
    format = 1
    name = "Counter"
    [state]
    n = { type = "int" }
    limit = { type = "int" }
    [nodes.tick]
    kind = "python"
    code = '''
    def tick(state):
        print("tick", state["n"])
        return {"n": state["n"] + 1}
    '''
    [nodes.done]
    kind = "python"
    code = "def done(state): return {}"
    [[edges]]
    from = "START"
    to = "tick"
    [[edges]]
    from = "done"
    to = "END"
    [[routers]]
    from = "tick"
    kind = "rules"
    routes = [
        { label = "again", when = 'state["n"] < state["limit"]', to = "tick" },
        { label = "never", when = "False", to = "done" },
        { label = "enough", to = "done" },
    ]
"""


def choose(ui, name, text):
    ui.find(name, QComboBox, ui.dialog()).setCurrentText(text)


def test_stepping_into_and_out_of_a_subgraph_and_choosing_a_parallel_task(ui, run):
    run.open_python(NESTED)
    run.start("Step through")
    assert run.marks()["warehouse"] == "paused"

    run.press("F11")
    assert ui.workspace.path == ("warehouse",)
    run.press("F10")
    assert (run.marks()["warehouse/pick"], run.marks()["warehouse/pack"]) == ("done", "paused")
    assert run.values == {"parcel": "picked"}

    run.press("Shift+F11")
    assert ui.workspace.path == ()
    run.click("Step mail")
    assert (run.marks()["mail"], run.marks()["bill"]) == ("done", "paused")
    assert [card.text for card in run.cards() if card.title == "mail"] == ['log ← ["mailed"]']

    run.press("F5")
    assert run.status == "Finished"
    assert run.lanes() == [
        ["input", "warehouse ›", "pick", "pack", "ship", "warehouse", "bill, mail"]
    ]
    assert {("bill", "END"), ("mail", "END")} <= run.taken()

    run.pick("pack")
    assert ui.workspace.path == ("warehouse",)
    run.act(("parcel",), "Edit this value…")
    run.submit("Fork and run", parcel="a box")
    assert run.values["parcel"] == "a box, shipped"
    assert run.lanes()[1] == ["state edited", "ship", "warehouse", "bill, mail"]
    assert ui.workspace.path == ()


def test_breakpoints_of_every_kind_the_step_limit_and_stepping_back(ui, run):
    run.open_toml(COUNTER)
    run.select("done")
    ui.press("F9")
    assert ui.workspace.overlay.breakpoints == {("done",): Dot.PLAIN}
    ui.press("Shift+F9")
    choose(ui, "Pause", "When a condition becomes true")
    dialog = ui.dialog()
    ui.fill("Condition", "state['n'] >", dialog)
    ui.click("Set", dialog)
    assert "not a Python expression" in dialog.error
    run.submit("Set", Condition="state['n'] >= 2")
    assert not ui.workspace.overlay.breakpoints

    run.start(n="0", limit="150")
    assert (run.status, run.values["n"]) == ("state['n'] >= 2 is true", 2)
    run.press("F8")
    assert (run.values["n"], len(run.lanes())) == (1, 2)

    ui.editor.bottom.show_tab("breakpoints")
    ui.click("When this becomes true:")
    run.press("F5")
    assert "runaway loop" in run.status
    assert run.values["n"] == 101

    run.select("done")
    run.press("Ctrl+F10")
    assert (run.status, run.values["n"]) == ("Reached done", 150)
    assert {hop.label for hop in ui.workspace.overlay.taken} >= {"again", "enough"}
    assert not {hop.label for hop in ui.workspace.overlay.taken} & {"never", None}

    ui.click("Add…")
    choose(ui, "Pause", "When a key changes")
    run.submit("Set")
    run.start(n="7")
    assert (run.status, run.values) == ("n changed", {"n": 7, "limit": 150})

    run.select("tick")
    run.command("run.alone")
    assert [(card.title, card.text) for card in run.cards(ui.dialog().feed)] == [
        ("n", "8"),
        ("Then goes to", "tick"),
    ]
    run.submit("Close")
    assert run.values["n"] == 7


def test_a_breakpoint_follows_a_rename_and_is_remembered(ui, run):
    run.open_toml(COUNTER)
    run.select("done")
    ui.press("F9")
    run.rename("done", "it's done")
    assert list(ui.workspace.overlay.breakpoints) == [("it's done",)]
    ui.press("Ctrl+S")
    ui.until(lambda: not ui.editor.saving.unsaved and not ui.workspace.document.modified)
    ui.settle()

    run.open(ui.folder)
    assert list(ui.workspace.overlay.breakpoints) == [("it's done",)]


def test_floods_of_steps_and_printed_lines_are_painted_in_few_frames(ui, run):
    run.open_toml(COUNTER.replace('print("tick", state["n"])', "[print(i) for i in range(20)]"))
    ui.editor.bottom.show_tab("console")
    frames = []
    run.view.changed.connect(lambda: frames.append(run.view.step))
    ui.press("F5")
    ui.click("Options", ui.dialog())
    run.submit("Run", n="0", limit="1000", **{"Step limit": "5000"})
    assert run.mark("tick").count == 1000
    assert len(frames) < 500
    assert run.parts.console.text.toPlainText().endswith("18\n19\n")

    ui.editor.bottom.show_tab("timeline")
    run.parts.timeline.track.setFocus()
    ui.press("Home", "Right", "PgDown")
    assert (run.values["n"], run.mark("tick").count) == (11, 11)
    ui.press("End", "Left", "Left")
    ui.click("Replay the run")
    ui.until(lambda: run.view.selected is None)

    run.act(("n",), "History")
    history = ui.dialog().feed
    assert [card.text for card in run.cards(history)][:2] == ["1000", "999"]
    history.setFocus()
    ui.press("Down", "Down", "Return")
    assert run.values["n"] == 999


def test_pause_holds_a_loop_and_an_error_breakpoint_holds_a_failure(ui, run):
    run.open_toml(COUNTER.replace('print("tick", state["n"])', 'assert state["n"] >= 0'))
    ui.press("F5")
    dialog = ui.dialog()
    ui.click("Options", dialog)
    for name, text in (("Step limit", "999999"), ("n", "0"), ("limit", "999999\n")):
        ui.fill(name, text, dialog)
    ui.until(lambda: run.values.get("n"))
    run.click("Pause")
    held = run.values["n"]
    assert run.marks()["tick"] == "paused"
    run.click("Step")
    assert run.values["n"] == held + 1

    ui.press("Shift+F9")
    choose(ui, "Pause", "On any error")
    run.submit("Set")
    run.start(n="-1")
    assert run.marks()["tick"] == "failed"


def test_the_tasks_of_an_entrypoint_are_stepped(ui, run):
    run.open_python("""
        from langgraph.func import entrypoint, task

        @task
        def double(n): return n * 2

        @entrypoint()
        def flow(n: int):
            first = double(n).result()
            return [first, interrupt("More?"), double(first).result()]
    """)
    run.start("Step through", Input="3")
    assert run.marks()["flow"] in ("paused", "running")
    run.press("F10")
    ui.fill("Answer", "yes")
    run.press("Return", "F5")
    assert (run.status, run.values) == ("Finished", [6, "yes", 12])
    assert "result" in [row.name for row in run.keys().values()]


def test_a_node_that_jumps_does_not_light_its_edge_to_the_end(run):
    run.open_python("""
        from typing import Literal
        from langgraph.types import Command

        def sales(state) -> Command[Literal["support"]]: return Command(goto="support")
        def support(state): return {}

        builder = StateGraph(MessagesState)
        builder.add_node(sales)
        builder.add_node(support)
        builder.add_edge(START, "sales")
        builder.add_edge("sales", END)
        builder.add_edge("support", END)
        graph = builder.compile()
    """)
    run.start()
    assert run.taken() == {("START", "sales"), ("sales", "support"), ("support", "END")}


def test_while_the_project_compiles_run_is_not_taken_twice_and_stop_ends_it(ui, run, monkeypatch):
    run.open_toml('format = 1\nname = "Slow"')
    compiles = []

    async def never_done():
        compiles.append(True)
        await asyncio.Event().wait()

    monkeypatch.setattr(ui.workspace.document, "compile_ahead", never_done)
    ui.press("F5", "F5")
    ui.until(ui.editor.commands["run.stop"].isEnabled)
    assert (compiles, run.view.busy) == ([True], True)
    ui.press("Shift+F5")
    ui.until(run.parts.controls.primary.isEnabled)
    assert not run.view.busy
