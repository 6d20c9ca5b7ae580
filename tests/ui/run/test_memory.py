from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QToolButton

from tests.support.window import LEFT

PROGRAM = """
    class State(TypedDict, total=False):
        known: list

    def recall(state, runtime):
        runtime.store.put(("people", "ada"), "drink", {"text": "tea"})
        return {"known": sorted(item.value["text"] for item in runtime.store.search(("people",)))}

    builder = StateGraph(State)
    builder.add_node(recall)
    builder.add_edge(START, "recall")
    graph = builder.compile()
"""


def test_the_store_is_browsed_and_edited(ui, run):
    run.open_python(PROGRAM)
    run.start()
    ui.editor.right.show_tab("memory")
    feed = run.parts.memory.feed

    def shown(*texts):
        ui.until(lambda: sorted(card.text for card in run.cards(feed)) == sorted(texts))

    shown("tea")
    ui.click("Add a memory")
    dialog = ui.dialog()
    for name, text in (
        ("Namespace", "people/ada"),
        ("Key", "drink"),
        ("Value", '{"text": "jam"}\n'),
    ):
        ui.fill(name, text, dialog)
    assert ui.until(lambda: dialog.error) == "That key is taken in this namespace."
    run.submit("Save", Key="food")
    shown("jam", "tea")

    run.act((("people", "ada"), "food"), "Edit…", feed)
    run.submit("Save", Value='{"text": "honey"}')
    shown("honey", "tea")
    run.act((("people", "ada"), "drink"), "Delete…", feed)
    run.submit("Delete")
    shown("honey")

    run.press("Ctrl+Shift+F5")
    assert run.values == {"known": ["honey", "tea"]}
    shown("honey", "tea")
    ui.fill("Search memories", "hon")
    shown("honey")
    (clear,) = run.parts.memory.findChild(QLineEdit).findChildren(QToolButton)
    QTest.mouseClick(clear, LEFT)
    shown("honey", "tea")
    assert not clear.isVisible()


def test_a_graphs_own_store_is_shown_and_edited(ui, run):
    program = "    from langgraph.store.memory import InMemoryStore" + PROGRAM
    run.open_python(program.replace("compile()", "compile(store=InMemoryStore())"))
    ui.editor.right.show_tab("memory")
    feed = run.parts.memory.feed
    ui.click("Add a memory")
    run.submit("Save", Namespace="people/ada", Key="food", Value='{"text": "jam"}')
    run.start()
    assert run.values == {"known": ["jam", "tea"]}
    ui.editor.right.show_tab("memory")
    ui.until(lambda: sorted(card.text for card in run.cards(feed)) == ["jam", "tea"])
    assert "The graph’s own InMemoryStore" in run.texts(run.parts.memory)
