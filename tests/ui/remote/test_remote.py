"""Databases, servers and the package export, through the real window."""

import asyncio
import shutil

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from studio.core.errors import StudioError
from studio.debugger.backends.abilities import Ability
from studio.documents.document import Capability
from studio.documents.starters import examples
from studio.model.agents import agent_of
from studio.ui.kit.dialogs.base import Dialog
from tests.support.cli import sgstudio
from tests.support.graphs import load_export
from tests.support.remote import PASSWORD, Wire, free_port, multiply

ORDER_DESK = next(example.folder for example in examples() if example.folder.name == "order-desk")
ASKED = {"messages": [{"role": "user", "content": "Where is my order A123?"}]}


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(ORDER_DESK, tmp_path / "desk")


class Awaitable(SqliteSaver):
    """The order desk's nodes are asynchronous."""

    async def aget_tuple(self, config):
        return self.get_tuple(config)

    async def aput(self, *arguments):
        return self.put(*arguments)

    async def aput_writes(self, *arguments):
        self.put_writes(*arguments)


@pytest.fixture
def database(project, tmp_path):
    file = tmp_path / "production.sqlite"
    sgstudio("export", project, "-o", tmp_path / "deployed.py")
    with Awaitable.from_conn_string(str(file)) as saver:
        graph = load_export(tmp_path / "deployed.py").builder.compile(saver)
        work = graph.ainvoke(ASKED, {"configurable": {"thread_id": "live"}}, durability="sync")
        loop = asyncio.SelectorEventLoop()
        loop.run_until_complete(work)
        loop.close()
        with saver.conn:
            multiply(saver.conn.execute, ["checkpoints", "writes"], "live", 119)
    return file


def listing(ui):
    return ui.editor.remote.threads


def open_dialog(ui, command, place):
    ui.window.page.commands[command].trigger()
    dialog = ui.dialog()
    dialog.place.selectAll()
    QApplication.clipboard().setText(str(place))
    dialog.place.paste()
    return dialog


def attach(ui, run, url, graph):
    ui.start()
    ui.click("Attach", open_dialog(ui, "attach", url))
    ui.until(lambda: type(QApplication.activeModalWidget()) is Dialog)
    graphs = ui.find("Graphs")
    graphs.setCurrentRow([entry.title for entry in graphs.entries].index(graph))
    ui.click("Open", ui.dialog())
    ui.until(lambda: ui.editor and hasattr(ui.editor, "remote") and run.session.info)
    ui.activate(ui.window)


def reason(ui, name):
    found = ui.find(name, QPushButton)
    return "" if found.isEnabled() else found.toolTip()


def test_a_databases_thread_is_seen_copied_and_carried_on(ui, run, project, database):
    before = database.read_bytes()
    run.open(project)
    ui.click("Open", open_dialog(ui, "database", database))
    ui.until(lambda: run.session.thread.id == "customer-1")
    assert listing(ui).count.text() == "1–50 of 120"
    assert run.marks()["approve refund"] == "waiting"
    assert run.lanes()[0][:4] == ["input", "agent", "tools", "agent"]
    assert "only read" in reason(ui, "Step") and "only read" in reason(ui, "Continue")
    assert not (project / ".sgstudio" / "runs.sqlite").exists()

    ui.click("Older threads")
    ui.until(lambda: listing(ui).count.text() == "51–100 of 120")
    ui.fill("Search ids", "live")
    ui.until(lambda: listing(ui).count.text() == "1–1 of 1")
    ui.press("Down")
    ui.until(lambda: run.session.thread.id == "live")
    assert not ui.find("Yes").isEnabled()
    with pytest.raises(StudioError, match="only read"):
        ui.run(run.session.go())

    ui.click("Copy into this project")
    ui.until(lambda: run.session.can(Ability.RUN))
    assert reason(ui, "Step") == ""
    run.click("Yes")
    ui.until(lambda: run.status == "Finished")
    assert run.values["approved"] is True
    ui.click("Close the database")
    assert ui.find("Search nodes") and database.read_bytes() == before


def test_a_database_opens_without_a_project(ui, run, project, database):
    ui.start()
    ui.run(ui.window.open(str(database)))
    ui.until(lambda: run.session.thread.events)
    nodes = {node.name for node in ui.workspace.graph.nodes}
    assert nodes == {"agent", "tools", "check delivery", "approve refund"}
    assert run.marks()["tools"] == "done"
    assert sorted(path.name for path in database.parent.glob("production*")) == [database.name]
    ui.click("Copy into a project…")
    chooser = ui.dialog()
    chooser.filesSelected.emit([str(project)])
    chooser.done(chooser.DialogCode.Accepted)
    ui.until(
        lambda: (
            ui.workspace.document.can(Capability.FORMS) and run.session.thread.id == "customer-1"
        )
    )
    assert run.status == "Waiting for an answer"


def test_a_pasted_password_is_neither_shown_nor_kept(ui, run, postgres, tmp_path_factory):
    ui.start()
    dialog = open_dialog(ui, "database", postgres.url("postgres"))
    assert PASSWORD not in dialog.place.text()
    assert dialog.secret.echoMode() == QLineEdit.EchoMode.Password
    ui.click("Open", dialog)
    assert "no LangGraph checkpoints" in ui.until(lambda: dialog.error)

    from langgraph.checkpoint.postgres import PostgresSaver

    name = postgres.new_database()
    with PostgresSaver.from_conn_string(postgres.escaped(name)) as saver:
        saver.setup()
    dialog.place.setText(postgres.url(name))
    ui.click("Open", dialog)
    ui.until(lambda: ui.editor and listing(ui).count.text() == "No threads")
    ui.finish()
    homes = tmp_path_factory.getbasetemp().glob("home*/**/*.ini")
    kept = "".join(file.read_text() for file in homes)
    assert f"127.0.0.1:{postgres.port}/{name}" in kept and "w0rd" not in kept


def test_an_absent_server_is_reported_in_the_dialog(ui):
    ui.start()
    dialog = open_dialog(ui, "attach", f"127.0.0.1:{free_port()}")
    ui.click("Attach", dialog)
    assert "does not answer" in ui.until(lambda: dialog.error)
    ui.click("Cancel", dialog)


def test_a_server_is_drawn_run_broken_answered_and_forked(ui, run, server):
    attach(ui, run, server.url, "question_in_subgraph")
    assert {node.name for node in ui.workspace.graph.nodes} == {"a", "sub", "z"}
    assert "inside a subgraph" in reason(ui, "Into")
    run.select("sub")
    run.press("F9")
    run.start()
    assert run.marks()["sub"] == "paused"
    run.press("F5")
    assert run.status == "Waiting for an answer"
    assert "inside a subgraph" in reason(ui, "Back")
    ui.fill("Answer", "yes")
    run.press("Ctrl+Return")
    ui.until(lambda: run.status == "Finished")
    assert run.values["log"][-3:] == ["yes", "w", "z"]
    run.pick("a")
    run.command("run.edit")
    assert "only as it runs on" in reason(ui, "Fork and pause")
    run.submit("Fork and run", n="5")
    assert (len(run.lanes()), run.values["n"]) == (2, 5)
    ui.until(lambda: listing(ui).entries.current())
    assert listing(ui).entries.current().value == run.session.thread.id


def test_a_server_s_agent_shows_the_model_and_tools_that_its_messages_name(ui, run, server):
    attach(ui, run, server.url, "shop")
    assert not agent_of(ui.workspace.project.root).tools
    run.start(messages="My teapot is broken.")
    agent = agent_of(ui.workspace.project.root)
    assert agent.model == "small" and [tool.name for tool in agent.tools] == ["price"]


def test_a_lost_connection_is_shown_and_mended(ui, run, server, tmp_path):
    wire = Wire(server.port)
    attach(ui, run, wire.url, "waits")
    ui.editor.spawn(run.parts.runs.run({"value": str(tmp_path / "go")}))
    ui.until(lambda: run.marks().get("wait") == "running")
    assert "cannot hold" in reason(ui, "Pause")
    wire.cut()
    ui.until(lambda: run.status == "Connection lost")
    wire.mend()
    (tmp_path / "go").touch()
    ui.click("Reconnect")
    ui.until(lambda: run.status == "Finished")
    assert run.values["log"] == ["a", "wait", "z"]
    wire.close()


def test_exporting_again_shows_the_difference_and_asks(ui, run, project):
    def export():
        run.command("export-folder")
        ui.click("Export", ui.dialog())

    run.open(project)
    export()
    ui.until(lambda: any("Exported to" in text for text in ui.editor.notices.texts))
    graph = project.with_name("desk-package") / "order_desk" / "graph.py"
    graph.write_text(graph.read_text() + "MINE = 1\n")
    run.rename("tools", "helpers")
    for choice, is_kept in (("Cancel", True), ("Keep mine", True), ("Overwrite", False)):
        export()
        assert "-MINE = 1" in ui.until(lambda: ui.find_all("Difference"))[0].text()
        ui.editor.notices.dismiss("export")
        ui.click(choice, ui.dialog())
        ui.until(lambda: ui.editor.notices.texts or choice == "Cancel")  # noqa: B023
        assert ("MINE" in graph.read_text()) == is_kept
