"""A run that is saved as a test brings its context along."""

from dataclasses import replace

PROGRAM = """
    from dataclasses import dataclass

    @dataclass
    class Context:
        user: str = "guest"

    def greet(state, runtime):
        return {"messages": [("ai", f"Hello, {runtime.context.user}")]}

    graph = StateGraph(MessagesState, Context).add_node(greet).add_edge(START, "greet").compile()
"""


def test_the_case_passes_without_the_context_being_given_again(ui, run):
    run.open_python(PROGRAM)
    ui.until(lambda: hasattr(ui.editor, "evals"))
    run.session.options = replace(run.session.options, context={"user": "ann"})
    run.start(messages="Hi")
    assert run.values["messages"][-1]["content"] == "Hello, ann"
    run.session.options = replace(run.session.options, context=None)
    run.command("run.save_test")
    run.submit("Save")
    cases = ui.editor.evals.cases
    ui.until(lambda: cases.saved.read())
    run.command("run.cases")
    ui.until(lambda: "1 of 1 passed" in cases.summary.text() and not cases.evaluating.running)
