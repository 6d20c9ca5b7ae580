import re
from importlib.resources import files
from xml.etree import ElementTree

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QLabel

from studio.core.text import Text
from studio.ui.kit.i18n import set_language
from studio.ui.kit.widgets import tip
from tests.support.canvas import arcs, project


def test_translations_keep_their_placeholders_and_are_compiled(qapp):
    catalogue = ElementTree.parse(files("studio.resources") / "translations" / "studio_zh_CN.ts")
    set_language("zh_CN")
    try:
        contexts = catalogue.iter("context")
        for context, message in ((c, m) for c in contexts for m in c.iter("message")):
            source, text = message.findtext("source"), message.findtext("translation")
            if text:
                assert set(re.findall(r"{\w*}", source)) == set(re.findall(r"{\w*}", text))
                assert QCoreApplication.translate(context.findtext("name"), source) == text
    finally:
        set_language("en")


def test_notices_and_tooltips_translate_a_text_and_no_other_string(ui):
    try:
        ui.open(project({}))
        ui.run(ui.window.change_language("zh_CN"))
        ui.workspace.refused.emit(Text("Saved"))
        ui.editor.notify("Cancel", choices=[(Text("Save"), print)])
        labels = ui.editor.notices.findChildren(QLabel)
        assert [label.text() for label in labels] == ["已保存", "Cancel"]
        assert ui.find("保存", within=ui.editor.notices)
        assert "已保存" in tip(Text("Saved")) and "Saved" in tip("Saved")
    finally:
        set_language("en")


def test_changing_the_language_keeps_the_edits_and_their_undo(ui, mouse):
    first = ui.open(project({"a": (0, 130)}))
    mouse.connect("START", "a")
    ui.editor.commands.run("language.zh_CN")
    ui.until(lambda: ui.editor is not first)
    ui.press("Ctrl+Z")
    assert arcs(ui.workspace.graph) == []
    ui.fill("搜索节点", "chat\n")
    assert ui.workspace.graph.nodes[-1].kind == "chat" and ui.find("指令")
    set_language("en")


def test_checks_cards_and_refusals_speak_the_language_and_keep_the_users_names(ui, mouse):
    name = "It is damaged"
    try:
        ui.open(project({"a": (0, 130), name: (300, 130)}, [("START", "a")]))
        ui.run(ui.window.change_language("zh_CN"))
        ui.editor.bottom.show_tab("problems")
        ui.find(f"“{name}”永远不会运行，因为没有路径通向它。请连接它，或将其删除。")
        canvas = ui.editor.canvas
        assert canvas.artist.look(canvas.scene.cards["a"]).summary == "写入 seen"
        canvas.operations.rename(ui.workspace.graph.node("a"), name)
        labels = ui.editor.notices.findChildren(QLabel)
        assert [label.text() for label in labels] == [f"已有名为“{name}”的节点。"]
    finally:
        set_language("en")
