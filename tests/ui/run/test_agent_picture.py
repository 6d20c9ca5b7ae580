"""An agent's cards in the window, with a real run on them."""

import shutil
from pathlib import Path

from studio.model.agents import MADE_BY_LIBRARY, agent_of
from studio.ui.canvas.drawing.card_art import dot_spot, tool_spots
from tests.support.canvas import Pointer

PROGRAM = Path(__file__).parents[2] / "programs" / "support_agent.py"
PROJECTS = Path(__file__).parents[3] / "projects"
ASK = {"messages": ["My teapot is broken."]}


def open_support(run):
    run.open(f"{shutil.copy(PROGRAM, run.ui.folder)}:support")
    return run.ui.editor.canvas


def rows(canvas, card):
    """What each row of a card says, with the state that the run gives it."""
    looks, mark = canvas.artist.look(canvas.scene.cards[card]).rows, canvas.decor.marks.get(card)
    marks = (mark and mark.rows) or [None] * len(looks)
    return {
        look.title: (str(said.state or said.text) if said else look.detail)
        for look, said in zip(looks, marks, strict=True)
    }


def go(run, coroutine):
    run.ui.run(coroutine)
    run.rest()


def test_a_run_is_shown_on_the_cards_and_followed_into_one_of_two_sub_agents(ui, run):
    canvas, pointer, workspace = open_support(run), Pointer(ui), ui.workspace
    tools = canvas.scene.cards["tools"]
    pointer.click(next(at for names, at in tool_spots(tools) if names == ["refund"]))
    pointer.double_click("writer")
    pointer.click(dot_spot(canvas.scene.cards["tools"]))
    assert [(x.tool, x.path) for x in run.session.breakpoints] == [
        ("refund", ()),
        ("", ("writer", "tools")),
    ]
    ui.click("Top level")

    go(run, run.parts.runs.run(ASK))
    assert workspace.path == ("writer",) and rows(canvas, "tools") == {"spell": "paused"}
    assert (run.mark("writer", "model").count, run.marks()["writer/tools"]) == (1, "paused")

    go(run, run.parts.runs.proceed())
    assert workspace.path == () and run.marks()["tools"] == "waiting"
    assert rows(canvas, "tools") == {
        "lookup_order": "failed",
        "research": "done",
        "write": "done",
        "refund": "waiting",
    }
    assert rows(canvas, "model") == {
        "Summarize": "above 8,000 tokens",
        "Call limit": "20 a run",
        "audit": "",
        "add_customer": "changed the prompt",
        "Tool retries": "up to 0",
        "Approval": "waiting",
    }
    model, writer = run.mark("model"), run.mark("writer")
    assert (model.state, model.count, model.note) == ("done", 3, "1,260 tokens")
    assert (writer.state, writer.count, writer.note) == ("done", 1, "840 tokens")
    assert run.mark("researcher", "model").count == run.mark("writer", "model").count == 2
    edges = {(hop.source, hop.target) for hop in workspace.overlay.taken if not hop.path}
    assert edges - {("model", "model")} == {
        *(("START", "model"), ("model", "tools"), ("tools", "model")),
        *(("tools", "writer"), ("tools", "researcher")),
    }

    question = run.view.moment.questions[0].id
    go(run, run.parts.runs.answer(question, {"decisions": [{"type": "approve"}]}))
    assert rows(canvas, "tools")["refund"] == "paused"
    go(run, run.parts.runs.proceed())
    assert rows(canvas, "tools")["refund"] == "done" and run.marks()["END"] == "done"

    # The first call of the model is as it was then, and knows nothing of later tools.
    run.view.select(next(x for x in run.session.thread.steps.values() if x.saved.ran == ["model"]))
    assert run.mark("model").note in ("", "420 tokens") and "writer" not in run.marks()
    assert rows(canvas, "tools")["lookup_order"] == ""


def test_a_gesture_that_cannot_work_says_where_to_make_the_change(ui, run):
    canvas, pointer, refused = open_support(run), Pointer(ui), []
    ui.workspace.refused.connect(refused.append)
    assert not ui.editor.left.isVisible() and canvas.zoom > 0.85
    assert not any(canvas.artist.look(card).locked for card in canvas.scene.cards.values())
    pointer.click("model")
    assert not canvas.decor.handles(canvas.scene.cards["model"], ui.workspace.graph)
    ui.press("Delete")
    tools = canvas.scene.cards["tools"].box
    pointer.double_click((tools.x, tools.bottom + 110))
    assert refused == [MADE_BY_LIBRARY] * 2 and not ui.workspace.document.modified

    frame = canvas.scene.frame()
    pointer.drag("tools", (tools.x, tools.y + 150))
    assert canvas.scene.frame().bottom > frame.bottom


def test_a_drawn_agent_opens_at_once_and_is_followed_into_a_sub_agent(ui, run):
    run.open(str(shutil.copytree(PROJECTS / "research-agent", ui.folder / "research")))
    canvas, pointer, workspace = ui.editor.canvas, Pointer(ui), ui.workspace
    pointer.double_click("lead")
    assert rows(canvas, "model") == {"Call limit": "up to 20"}
    pointer.double_click("analyst")
    pointer.click(dot_spot(canvas.scene.cards["tools"]))
    pointer.click("model")
    ui.click("Edit this agent")
    assert workspace.path == ()

    workspace.select([])
    go(run, run.parts.runs.run({"messages": ["Should we stock 12 teapots?"]}))
    assert workspace.path == ("lead", "analyst")
    assert rows(canvas, "tools") == {"calculator": "paused"}
    go(run, run.parts.runs.proceed())
    ui.until(lambda: hasattr(ui.editor, "evals"))
    run.command("heat.time")
    ui.until(lambda: run.mark("lead", "writer", "model").heat > 0)
    assert run.mark("lead", "writer").heat > run.mark("lead", "writer", "model").heat


def tools_at(project, *path):
    agent = agent_of(project.graph_at(path))
    return [tool.name for tool in agent.tools], "tools" in agent.unknown


def test_a_run_fills_in_the_agents_that_a_node_and_a_tool_make(ui, run):
    shutil.copy(PROGRAM, ui.folder)
    file = shutil.copy(PROGRAM.with_name("built_agents.py"), ui.folder)
    run.open(f"{file}:graph")
    assert tools_at(ui.workspace.project, "desk") == (["ask_clerk"], True)
    assert tools_at(ui.workspace.project, "desk", "clerk") == ([], True)

    go(run, run.parts.runs.run(ASK))
    for _ in ("after the run", "after reopening"):
        project = ui.workspace.project
        assert tools_at(project, "desk") == (["ask_clerk", "stock"], False)
        assert [x.name for x in agent_of(project.graph_at(["desk"])).subagents] == ["clerk"]
        assert tools_at(project, "desk", "clerk") == (["search"], False)
        assert run.mark("desk", "clerk", "model").count == 1
        run.open(f"{file}:graph")


def test_a_task_shows_that_it_is_paused_and_its_agent_is_filled_in(ui, run):
    shutil.copy(PROGRAM, ui.folder)
    run.open(f"{shutil.copy(PROGRAM.with_name('built_agents.py'), ui.folder)}:essay")
    assert tools_at(ui.workspace.project, "draft") == ([], True)
    run.parts.breakpoints.toggle([("essay", "draft")])
    go(run, run.parts.runs.run(ASK))
    assert run.marks() == {"START": "done", "essay": "running", "draft": "paused"}
    go(run, run.parts.runs.proceed())
    assert tools_at(ui.workspace.project, "draft") == (["spell"], False)
    assert {("START", "essay"), ("essay", "draft"), ("essay", "END")} <= run.taken()
