"""However much a run holds, the window shows a bounded part of it, and all of it can be reached."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from studio.ui.kit.feed.rows import Caption

PROGRAM = """
    State = TypedDict("State", {"messages": list, **{f"k{n}": int for n in range(40)}})

    def talk(state):
        return {"messages": [{"role": "user", "content": f"m{n}"} for n in range(500)], "k39": 1}

    graph = StateGraph(State).add_node(talk).add_edge(START, "talk").compile()
"""


def test_a_long_chat_and_many_keys_are_shown_a_stretch_at_a_time(ui, run):
    run.open_python(PROGRAM)
    run.start(Input='{"k0": 7}')
    run.command("show.chat")
    feed = run.parts.chat.feed

    def stretch():
        cards = run.cards(feed)
        return cards[0].text, cards[-1].text

    def place(number):
        return feed.box_of([row.id for row in feed.rows].index(("", number))).top()

    assert stretch() == ("m470", "m499")
    for first in (470, 440, 410):
        feed.reveal(0)
        before, link = place(first), feed.box_of(0).center().toPoint()
        QTest.mouseClick(feed.viewport(), Qt.MouseButton.LeftButton, pos=link)
        assert place(first) == before
    links = [row.text for row in feed.rows if isinstance(row, Caption)]
    assert (stretch(), links) == (("m380", "m469"), ["Show earlier (380)", "Show more (30)"])
    run.act(None, "Go to…", feed)
    run.submit("Go", **{"Position, from 0 to 499": "5"})
    assert stretch() == ("m5", "m34")

    run.command("run.edit")
    dialog = ui.dialog()
    ui.click("Show more (24)", dialog)
    ui.click("Show more (8)", dialog)
    run.submit("Fork and run", k39="2")
    assert (run.values["k0"], run.values["k39"], len(run.values["messages"])) == (7, 2, 500)
