"""The window never goes on without a value, and offers to make it again."""

PROGRAM = """
    import threading

    class State(TypedDict, total=False):
        n: int
        lock: object

    def connect(state):
        return {"lock": threading.Lock()}

    def use(state):
        return {"n": state["n"] + state["lock"].acquire()}

    graph = StateGraph(State).add_sequence([connect, use]).add_edge(START, "connect")
    graph = graph.compile(interrupt_before=["use"])
"""


def test_a_lost_value_is_made_again_at_the_press_of_a_button(ui, run):
    run.open_python(PROGRAM)
    run.start(n="1")
    run.session.runners.drop_current()
    ui.press("F5")
    assert "“lock” holds a lock" in run.texts(ui.dialog())
    run.submit("Run from “connect”")
    ui.until(lambda: len(run.session.thread.branches) == 2 and run.session.ended)
    ui.press("F5")
    ui.until(lambda: run.status == "Finished")
    assert run.session.thread.plain(run.session.moment.root)["n"] == 2
