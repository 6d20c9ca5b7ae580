"""The helpers' file and outside documents, through the real window."""

import shutil

from studio.documents.starters import examples

DESK = next(example.folder for example in examples() if example.folder.name == "repair-desk")


def test_the_python_tab_shows_both_files_that_an_export_writes(ui, run, tmp_path):
    run.open(project := shutil.copytree(DESK, tmp_path / "desk"))
    ui.editor.middle.show_tab("python")
    ui.click("Show the helpers")
    assert "class ScriptedModel" in ui.find("Helpers’ code").text()
    ui.click("Show the helpers")
    assert "class ScriptedModel" not in ui.find("Python code").text()

    (helpers := project / "repair_knowledge_base_helpers.py").write_text("mine")
    ui.press("Ctrl+E")
    ui.dialog().accept()
    replace = ui.find("Replace")
    assert helpers.read_text() == "mine" and not (project / "repair_knowledge_base.py").exists()
    ui.click(replace)
    ui.until(lambda: any(helpers.name in text for text in ui.editor.notices.texts))
    assert "class ScriptedModel" in helpers.read_text("utf-8")


def test_the_dialog_offers_to_take_outside_documents(ui, run, tmp_path):
    project = shutil.copytree(DESK, tmp_path / "desk")
    (project / "manuals").rename(tmp_path / "manuals")
    text = (project / "graph.toml").read_text("utf-8")
    (project / "graph.toml").write_text(text.replace('"manuals"', '"../manuals"'), "utf-8")
    run.open(project)
    run.command("export-folder")
    ui.find("Take the documents along", within=ui.dialog()).click()
    ui.click("Export", ui.dialog())
    ui.until(lambda: any("Exported to" in text for text in ui.editor.notices.texts))
    assert list(tmp_path.glob("desk-package/*/documents/manuals/fridge.md"))


def test_a_hand_written_graph_is_exported_as_a_server(ui, run, tmp_path):
    (tmp_path / "mine").mkdir()
    (file := tmp_path / "mine/helper.py").write_text(
        "from langchain.agents import create_agent\nagent = create_agent('openai:small')\n"
    )
    run.open(file)
    run.command("export-server")
    ui.click("Export", ui.dialog())
    ui.until(lambda: any("Exported to" in text for text in ui.editor.notices.texts))
    package = tmp_path / "mine-package/helper_service"
    assert (package / "project/helper.py").read_text() == file.read_text()
    assert "graph = program.agent" in (package / "graph.py").read_text()
    assert (package / "server/api.py").is_file()
