from tests.nodes_library.test_nodes_as_tools import QUIZ, text_of


def test_a_tool_s_graph_opens_takes_a_breakpoint_and_is_followed_into(ui, run):
    poll = (
        QUIZ.replace("quiz", "poll").replace(".ask]", ".vote]").replace('o = "ask"', 'o = "vote"')
    )
    run.open_toml(text_of(QUIZ + poll, ("quiz", {"topic": "tea"}), ("poll", {})))
    workspace = ui.workspace

    def open_graph(tool):
        workspace.open_path(())
        workspace.record_requested.emit(workspace.project.resources("tools")[tool], "", 0)
        ui.click("Open its graph")
        assert workspace.graph.name == tool

    open_graph("quiz")
    run.parts.breakpoints.toggle([(*workspace.path, "ask")])
    open_graph("poll")
    ui.run(run.parts.runs.run({"messages": ["Go"]}))
    ui.until(lambda: run.session.paused and workspace.graph.name == "quiz")
    assert run.mark(*workspace.path, "ask").state == "paused"
    assert "ask" in ui.editor.canvas.decor.dots
