"""The window changes no request unasked, and starts no node again unasked."""

from PySide6.QtWidgets import QCheckBox

from tests.support.model_server import ModelServer

PROGRAM = """
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(model="m", base_url="URL", api_key="none", stream_usage=True)

    class State(TypedDict):
        n: int

    def ask(state):
        print("charged")
        return {"n": len([model.invoke("one two three") for _ in range(state["n"])])}

    graph = StateGraph(State).add_node(ask).add_edge(START, "ask").compile()
"""


def test_live_tokens_are_a_choice_that_the_project_remembers(ui, run):
    with ModelServer() as server:
        run.open_python(PROGRAM.replace("URL", server.url))
        run.start(n="1")
        run.command("run.settings")
        next(b for b in ui.dialog().findChildren(QCheckBox) if b.text() == "Live tokens").click()
        run.submit("Apply")
        run.start(n="1")
    assert [bool(request.body.get("stream")) for request in server.requests] == [False, True]
    run.open(run.file)
    assert run.session.options.live_tokens


def test_a_node_goes_on_in_place_and_asks_before_it_starts_again(ui, run):
    with ModelServer() as server:
        run.open_python(PROGRAM.replace("URL", server.url))
        run.session.options.max_tokens = 4
        run.start(n="4")
        run.command("run.budget")
        run.submit("Apply", Tokens="8")
        run.press("F5")
        assert (run.session.paused.reason, len(server.requests)) == ("limit", 3)

        run.file.write_text(run.file.read_text("utf-8") + "# An edit.\n", "utf-8")
        ui.until(lambda: not run.session.backend.is_fresh(run.session.thread))
        run.press("F5")
        assert "“ask” would start again" in run.texts(ui.dialog())
        run.submit("Cancel")
        assert len(server.requests) == 3
        run.press("F5")
        run.submit("Start it again")
        ui.until(lambda: run.status == "Finished")
    assert (run.values, len(server.requests)) == ({"n": 4}, 7)
