import re
from importlib.resources import files
from xml.etree import ElementTree

from studio.ui.i18n import set_language, tr
from tests.support.canvas import arcs, project


def test_translations_keep_their_placeholders_and_are_compiled(qapp):
    catalogue = ElementTree.parse(files("studio.resources") / "translations" / "studio_zh_CN.ts")
    set_language("zh_CN")
    try:
        for message in catalogue.iter("message"):
            source, text = message.findtext("source"), message.findtext("translation")
            if text:
                assert set(re.findall(r"{\w*}", source)) == set(re.findall(r"{\w*}", text))
                assert tr(source) == text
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
