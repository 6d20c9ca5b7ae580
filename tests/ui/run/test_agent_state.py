"""An agent's todos and files, and the order of the state."""

import pytest
from PySide6.QtWidgets import QApplication, QPushButton

from studio.debugger.managing import rename_thread
from studio.debugger.summaries import agent_state
from studio.debugger.threads.values import Value
from studio.ui.kit.feed.rows import KeyRow

DEEP = """
    from deepagents import create_deep_agent
    from langchain.agents.middleware import ModelCallLimitMiddleware, TodoListMiddleware
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult

    class Model(BaseChatModel):
        calls: list
        _llm_type = property(lambda self: "scripted")

        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, stop=None, run_manager=None, **options):
            done = sum(m.type == "tool" for m in messages)
            calls = [{"name": n, "args": a, "id": f"{n}{done}"} for n, a in self.calls[done:][:1]]
            reply = AIMessage("Working.\\n" * 12, tool_calls=calls)
            return ChatResult(generations=[ChatGeneration(message=reply)])

    def todos(*statuses):
        named = zip(["Write", "<b>Check</b>", "Send"], statuses)
        return "write_todos", {"todos": [{"content": c, "status": s} for c, s in named]}

    fix = {"file_path": "/notes/tea.md", "old_string": "5", "new_string": "7"}
    checker = {"name": "checker", "description": "", "system_prompt": "Check."}
    lead = [
        todos("in_progress", "pending", "pending"),
        ("write_file", {"file_path": "/notes/tea.md", "content": "# Tea\\nPrice: 5\\nGreen"}),
        ("task", {"description": "Check the price", "subagent_type": "checker"}),
        todos("completed", "in_progress", "pending"),
    ]
    graph = create_deep_agent(
        Model(calls=lead),
        middleware=[TodoListMiddleware(), ModelCallLimitMiddleware(thread_limit=20)],
        subagents=[{**checker, "model": Model(calls=[("edit_file", fix)])}],
    )
"""
MANY = """
    class State(TypedDict, total=False):
        files: dict
        todos: list

    def write(state):
        files = {f"/d{n % 30}/f{n}": {"content": [f"file {n}", "x" * 300]} for n in range(1000)}
        return {"files": files, "todos": ["no", "checklist"]}

    def change(state):
        files = {**state["files"], "/d7/f517": {"content": ["sk-proj-" + "Ab3dEf6hIj9l" * 4]}}
        return {"files": {path: file for path, file in files.items() if path != "/d9/f9"}}

    graph = StateGraph(State).add_sequence([write, change]).add_edge(START, "write").compile()
"""


def tabs(run):
    bar = run.ui.editor.right.bar
    shown = (bar.tabText(n) for n in range(bar.count()) if bar.isTabVisible(n))
    return [text for text in shown if text.startswith(("Todos", "Files"))]


def show(run, tab, step):
    run.ui.editor.right.show_tab(tab)
    run.view.select(step)
    run.ui.settle()


def test_todos_files_and_state_follow_a_deep_agents_timeline(run):
    run.open_python(DEEP)
    assert tabs(run) == []
    run.start(messages="Note the price.")
    assert tabs(run) == ["Todos 1/3", "Files 1"]
    steps, todos, files = run.session.branch.steps, run.parts.todos, run.parts.files

    planned, _ = (step for step in steps if step.saved.writers.get("todos"))
    show(run, "todos", planned)
    assert tabs(run) == ["Todos 0/3"]
    assert [row.accessible_text for row in todos.feed.rows] == [
        "in progress: Write",
        "to do: <b>Check</b>",
        "to do: Send",
    ]
    show(run, "todos", steps[0])
    assert tabs(run) == ["Todos"] and "no todos at this step" in run.texts(todos)

    edited = next(step for step in steps if step.path and step.saved.ran == ["tools"])
    show(run, "files", edited)
    assert tabs(run) == ["Todos 0/3", "Files 1"], "a sub-agent shows its caller's todos"
    assert files.tree.path == "/notes/tea.md" and files.diff.isVisible()
    assert files.diff.text().splitlines()[1:] == [" # Tea", "-Price: 5", "+Price: 7", " Green"]
    show(run, "files", steps[-1])
    assert files.contents.isVisible() and files.contents.text() == "# Tea\nPrice: 7\nGreen"
    run.click("Go to its last change")
    assert run.view.step.saved.ran == ["tools"] and "+Price: 7" in files.diff.text()

    feed = run.parts.state.feed
    show(run, "state", planned)
    heads = [row.name for row in feed.rows if isinstance(row, KeyRow) and not row.depth]
    assert heads[:2] == ["todos", "messages"] and "thread_model_call_count" not in heads
    show(run, "state", [step for step in steps if step.saved.ran == ["model"]][-1])
    (new,) = (at for at, row in enumerate(feed.rows) if getattr(row, "note", "") == "new")
    assert feed.verticalScrollBar().value() and 0 <= feed.box_of(new).top() < feed.height()
    next(row for row in feed.rows if row.id == "private").click()
    assert any(row.id == ("thread_model_call_count",) for row in feed.rows)

    show(run, "files", steps[-1])
    run.ui.run(run.parts.runs.open_thread())
    assert tabs(run) == [] and run.ui.editor.right.current == "state"


def test_a_deep_agents_answer_is_in_sight_and_its_middleware_is_not(ui, run):
    run.open_python(DEEP)
    run.start(messages="Note the price.")
    feed = run.parts.state.feed
    (new,) = (at for at, row in enumerate(feed.rows) if getattr(row, "note", "") == "new")
    assert feed.viewport().rect().contains(feed.box_of(new).toRect())

    run.pick("model")
    assert run.marks()["model"] == "done"
    run.view.select([step for step in run.session.branch.steps if step.is_idle][-2])
    assert "Middleware" not in run.status and "Looking back" in run.status

    run.command("run.edit")
    dialog = ui.dialog()
    assert ": model. The change" in run.texts(dialog) and "call_count" not in run.texts(dialog)
    links = dialog.findChildren(QPushButton)
    ui.click(next(link for link in links if link.text().startswith("Private keys")))
    ui.until(lambda: "thread_model_call_count" in run.texts(dialog))
    dialog.reject()


def test_the_thread_menu_gives_the_id_of_a_named_thread(ui, run):
    run.open_python(MANY.replace("1000", "1"))
    run.start()
    thread = run.session.thread
    rename_thread(run.session, "Tea")
    menu = ui.find("Thread", QPushButton).menu()
    menu.aboutToShow.emit()
    assert menu.actions()[0].text().startswith(f"Tea\t{thread.id}")
    run.command("thread.copy_id")
    assert QApplication.clipboard().text() == thread.id


def test_a_step_among_a_thousand_files_reads_only_what_it_shows(run, monkeypatch):
    run.open_python(MANY)
    run.start()
    assert tabs(run) == ["Files 999"]
    read, contents = [], agent_state.contents
    monkeypatch.setattr(agent_state, "contents", lambda file: read.append(file) or contents(file))
    files = run.parts.files
    show(run, "files", run.view.step)
    assert files.tree.path == "/d7/f517" and len(read) < 5
    assert "-file 517" in files.diff.text()
    files.diff.selectAll()
    files.diff.copy()
    assert "+[hidden" in QApplication.clipboard().text()
    assert QApplication.clipboard().mimeData().formats() == ["text/plain"]
    run.ui.fill("Find a file", "d9/f9")
    assert files.tree.topLevelItemCount() == 1 and files.tree.path == "/d9/f9"
    assert files.tree.currentItem().text(1) == "removed" and "-file 9\n" in files.diff.text()


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("a\nb", ("a\nb", "text")),
        ({"content": ["a", "b"], "created_at": ""}, ("a\nb", "text")),
        ({"content": "a\nb", "encoding": "utf-8"}, ("a\nb", "text")),
        ({"content": "AAEC", "encoding": "base64"}, ("", "binary")),
    ],
)
def test_each_form_of_a_file_is_read(file, expected):
    files = agent_state.files_in(Value.holding({"/a": file}))
    assert agent_state.contents(files["/a"]) == expected


@pytest.mark.parametrize("value", [["a.txt"], {"a.txt": 3}, {"a.txt": {"size": 3}}, "a.txt", {}])
def test_another_value_of_that_name_is_no_files(value):
    assert not agent_state.holds_files(Value.holding(value))


def test_keeping_the_routes_names_the_tool_or_the_model_and_no_hook(run):
    run.open_python(DEEP)
    run.start(messages="Note the price.")
    for node, upcoming in (("model", "write_todos"), ("tools", "model")):
        step = next(step for step in run.session.branch.steps if step.saved.ran == [node])
        assert "Middleware" in step.saved.next[0]
        show(run, "state", step)
        run.act(("messages",), "Edit this value…")
        assert f"the run goes on to {upcoming}." in run.texts(run.ui.dialog())
        run.ui.click("Cancel", run.ui.dialog())
