"""What goes wrong is said in place, and the next run works."""

import sys

from PySide6.QtWidgets import QComboBox, QPushButton

from tests.support.canvas import project
from tests.support.model_server import ModelServer, Reply

CHAIN = """
    format = 1
    name = "Chain"
    [state]
    n = { type = "int" }
    [nodes.first]
    kind = "python"
    code = '''
    def first(state):
        print("first ran")
        return {"n": state["n"] + 1}
    '''
    [nodes.second]
    kind = "python"
    code = '''
    def second(state):
        n = state["n"]
        return {"n": 10 // (n - 1)}
    '''
    [[edges]]
    from = "START"
    to = "first"
    [[edges]]
    from = "first"
    to = "second"
    [[edges]]
    from = "second"
    to = "END"
"""
REMOTE = """
    format = 1
    name = "Remote"
    [state]
    messages = {{ type = "list[AnyMessage]", reducer = "add_messages" }}
    reply = {{ type = "str" }}
    [models.main]
    kind = "openai"
    model = "small"
    base_url = "{url}"
    key_env = "SHOP_KEY"
    [nodes.answer]
    kind = "chat"
    model = "main"
    history = "messages"
    [nodes.order]
    kind = "http"
    method = "POST"
    url = "{url}/orders"
    output = "reply"
    [[edges]]
    from = "START"
    to = "answer"
    [[edges]]
    from = "answer"
    to = "order"
    [[edges]]
    from = "order"
    to = "END"
"""
FLAKY = """
    from pathlib import Path
    from langchain_core.messages import AIMessage
    from langgraph.cache.memory import InMemoryCache
    from langgraph.types import CachePolicy, RetryPolicy

    Path("imported").touch()
    tries = []

    class State(TypedDict, total=False):
        n: int
        big: str
        said: Any
        many: list

    def flaky(state):
        tries.append(1)
        print("try", len(tries))
        if len(tries) < 2:
            raise ConnectionError("the line dropped")
        return {"n": 1, "typo": 2}

    def grow(state):
        many = [{"role": "user", "content": f"message {n}"} for n in range(5000)]
        return {"big": "x" * 50_000_000, "said": AIMessage("y" * 9_000_000), "many": many}

    def make(size=1):
        builder = StateGraph(State)
        retry = RetryPolicy(initial_interval=0.01, jitter=False)
        builder.add_node(flaky, retry_policy=retry, cache_policy=CachePolicy())
        builder.add_edge(START, "flaky")
        for name in map(str, range(size - 1)):
            builder.add_node(name, grow)
            builder.add_edge("flaky", name)
        return builder.compile(cache=InMemoryCache())

    graph = make()
"""


def set_code(ui, name, code):
    graph = ui.workspace.graph
    ui.workspace.part(graph.node(name)).configure(code=code)


def test_a_failure_opens_its_line_and_is_retried_after_a_fix(ui, run):
    run.open_toml(CHAIN)
    run.start(n="0")
    assert run.status == "Failed in second"
    assert "ZeroDivisionError" in run.mark("second").message

    ui.click("second, line 3")
    editor = ui.until(ui.focused)
    assert editor.textCursor().block().text().strip() == 'return {"n": 10 // (n - 1)}'
    ui.press("End", "Backspace", "Backspace", "Backspace")
    ui.type("3)}")
    run.press("F5")
    assert (run.status, run.values) == ("Finished", {"n": -5})
    ui.editor.bottom.show_tab("console")
    assert run.parts.console.text.toPlainText().count("first ran") == 1


def test_a_syntax_error_an_exit_and_an_endless_loop_each_leave_the_next_run_working(ui, run):
    run.open_toml(CHAIN)
    set_code(ui, "second", "def second(state)\n    return {}")
    run.press("F5")
    assert "Fix this before running" in run.texts()
    ui.click("second")
    assert ui.workspace.selected_names() == ["second"]

    set_code(
        ui,
        "second",
        "import os\ndef second(state):\n    while state['n'] == 2: pass\n"
        "    return os._exit(3) if state['n'] == 1 else {}",
    )
    run.start(n="0")
    assert run.marks()["second"] == "failed"
    assert "3" in run.mark("second").message

    ui.press("Ctrl+F5")
    ui.fill("n", "1\n", ui.dialog())
    ui.until(lambda: run.marks().get("second") == "running")
    ui.activate(ui.window)
    run.press("Shift+F5")
    assert (run.status, run.parts.controls.primary.accessibleName()) == ("Stopped", "Run")

    run.start(n="5")
    assert (run.status, run.values) == ("Finished", {"n": 6})


def test_a_renamed_pending_node_is_repaired_and_branches_are_compared(ui, run):
    run.open_toml(CHAIN)
    run.start(n="2")
    run.pick("first")
    ui.click("Edit")
    dialog = ui.dialog()
    ui.fill("n", '"six"', dialog)
    ui.click("Fork and run", dialog)
    assert "must be int" in ui.until(lambda: dialog.error)
    ui.click("Cancel", dialog)
    assert len(run.lanes()) == 1

    run.rename("second", "divide")
    ui.click("Edit")
    ui.fill("n", "6\n", ui.dialog())
    repair = ui.until(lambda: ui.find_all("Repair and run"))[0]
    assert repair.window().findChild(QComboBox).currentText() == "Use “divide” instead"
    ui.click(repair)
    ui.until(lambda: run.status == "Finished")
    assert run.lanes() == [["input", "first", "second"], ["state edited", "divide"]]

    ui.click("Compare")
    compare = ui.dialog()
    assert compare.summary.text() == "They diverge after Step 1: first."
    assert [row.text for row in compare.feed.rows] == [
        "second\nstate edited → divide",
        "DIFFERENT",
        "5\n2",
    ]


def test_a_refusal_shows_the_line_of_its_node_and_none_of_the_helpers(ui, run):
    with ModelServer(Reply(refusal="I cannot.")) as server:
        run.open_toml(REMOTE.format(url=server.url).replace('key_env = "SHOP_KEY"', ""))
        ui.press("F5")
        ui.until(lambda: ui.find_all("Step through"))
        run.submit("Run", messages="One teapot")
    assert "The model refused: I cannot." in run.texts()
    links = [b for b in ui.window.findChildren(QPushButton) if b.layout() and b.isVisible()]
    assert [link.accessibleName().partition(",")[0] for link in links] == ["Python"]


def test_a_project_from_elsewhere_a_missing_key_and_a_repeated_post(ui, run):
    with ModelServer("Ordered.") as server:
        run.open_toml(REMOTE.format(url=server.url), trusted=False)
        ui.press("F5")
        asked = run.texts(ui.dialog())
        assert "127.0.0.1" in asked
        assert "SHOP_KEY" in asked
        run.submit("Cancel")
        assert run.session.runners.current is None

        ui.press("F5")
        run.submit("Trust and run")
        assert "The key SHOP_KEY" in run.texts()
        ui.click("Add the key…")
        ui.fill("SHOP_KEY", "not-a-real-key\n", ui.dialog())
        ui.until(lambda: ui.find_all("Step through"))
        run.submit("Run", messages="One teapot")
        assert (run.status, len(server.requests)) == ("Finished", 2)

        run.pick("answer")
        ui.click("Fork here")
        assert "order: POST" in run.texts(ui.dialog())
        run.submit("Cancel")
        assert (len(run.lanes()), len(server.requests)) == (1, 2)

    run.press("Ctrl+Shift+F5")
    assert run.status == "Failed in answer"
    assert "cannot be reached" in run.mark("answer").message


def test_hand_written_code_loads_only_when_asked_and_shows_what_its_nodes_did(ui, run):
    run.open_python(FLAKY, trusted=False)
    run.command("run.settings")
    dialog = ui.dialog()
    ui.fill("Python interpreter", "nowhere/python", dialog)
    ui.click("Apply", dialog)
    assert dialog.error == "There is no program at nowhere/python."
    ui.fill("Python interpreter", sys.executable, dialog)
    ui.fill("Entry", "make(size=len('ab'))\n", dialog)
    ui.until(lambda: ui.workspace.document.target.entry == "make(size=len('ab'))")
    run.spare_nothing()
    assert run.session.runners.python == sys.executable

    ui.click("Load")
    assert not (ui.folder / "imported").exists()
    run.submit("Trust and run")
    assert [node.name for node in ui.workspace.graph.nodes] == ["flaky", "0"]

    run.start()
    assert "typo" in run.mark("flaky").warning
    assert run.keys()["big",].value == "50.0 MB in all"
    assert run.keys()["said",].value == "9.0 MB in all"
    assert [card.text for card in run.cards()][:30] == [f"message {n}" for n in range(4970, 5000)]
    assert max(len(row.text) for row in run.parts.state.feed.rows) < 1000
    run.pick("flaky")
    assert "the line dropped\ntry 1\ntry 2" in run.cards()[-1].text

    run.press("Ctrl+F5")
    run.submit("Step through")
    ui.editor.bottom.show_tab("console")
    assert "Taken from the cache." in run.parts.console.text.toPlainText()


def test_a_file_that_cannot_be_loaded_says_where_and_runs_once_it_is_saved_right(ui, run):
    program = FLAKY.replace('Path("imported").touch()', "name = input()")
    run.open_python(program)
    run.press("F5")
    assert "while it is being imported" in run.texts()
    line = run.file.read_text().split("\n").index("name = input()") + 1
    ui.click(f"agent.py, line {line}")
    view = ui.editor.python.view
    ui.until(lambda: view.textCursor().block().text() == "name = input()")

    run.file.write_text(run.file.read_text().replace("input()", "''"))
    run.start()
    assert (run.status, run.values) == ("Finished", {"n": 1})


def test_a_damaged_value_is_reported(ui, run):
    run.open_toml(CHAIN.replace('"int"', '"list"').replace('state["n"] + 1', "[0] * 500"))
    run.start()
    with run.session.history.database() as database:
        database.execute("DELETE FROM blobs")
    run.open(ui.folder)
    assert "It is damaged" in ui.until(lambda: ui.editor.notices.texts)[0]


def test_a_refusal_to_run_goes_once_its_problems_are_mended(ui, run):
    run.open_toml(project({"a": (0, 130)}, [("START", "a")]))
    run.select("a")
    ui.fill("Code", "def a(state): return (")
    run.press("F5")
    assert run.status == "The run could not start"
    ui.editor.right.show_tab("inspector")
    ui.fill("Code", "def a(state): pass")
    ui.until(lambda: run.status == "Ready")


BUILT_AT_RUN_TIME = """
    class State(TypedDict, total=False):
        log: Annotated[list, operator.add]

    def outer(state):
        steps = [(name, lambda _, name=name: {"log": [name]}) for name in ("one", "two")]
        return StateGraph(State).add_sequence(steps).add_edge(START, "one").compile().invoke({})

    graph = StateGraph(State).add_node(outer).add_edge(START, "outer").compile()
"""


def test_a_changed_subgraph_that_is_built_at_run_time_can_be_started_anew(ui, run):
    run.open_python(BUILT_AT_RUN_TIME)
    run.start()
    run.file.write_text(run.file.read_text().replace('"two"', '"second"'))
    ui.until(lambda: b"second" in ui.workspace.document.texts()[run.file])
    run.pick("one")
    run.click("Run on")
    assert "has no “two” now" in run.texts()

    run.click("Start it anew")
    assert (run.status, run.values["log"]) == ("Finished", ["one", "second"])
