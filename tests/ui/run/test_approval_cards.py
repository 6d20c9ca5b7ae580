"""A card for each tool call that waits for approval."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from studio.debugger.approvals import PendingCall, approval_of
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.feed.chat_rows import Fold
from studio.ui.run.questions.approvals import ApprovalCards, CallCard
from studio.ui.run.questions.arguments import ArgumentForm

PROGRAM = Path(__file__).parents[2] / "programs" / "approving.py"
KEY = "sk-proj-" + "Ab3dEf6hIj9lMn2pQr5tUv8x" * 2
DRAWN = """
    format = 1
    name = "Refunds"
    edges = [{ from = "START", to = "clerk" }, { from = "clerk", to = "END" }]
    [state]
    messages = { type = "list[AnyMessage]", reducer = "add_messages" }
    [models.main]
    kind = "scripted"
    replies = [{ tool = "refund", arguments = '{"amount": 999}' }, { text = "{result}" }]
    [tools.refund]
    kind = "python"
    approval = ASKS
    code = '''
    def refund(amount: int) -> str:
        "Refund."
        return f"refunded {amount}"
    '''
    [nodes.clerk]
    kind = "agent"
    model = "main"
    history = "messages"
    tools = ["refund"]
"""


def ask(run, text="A1", entry="alone", **config):
    run.open(f"{shutil.copy(PROGRAM, run.ui.folder)}:{entry}")
    run.session.options = replace(run.session.options, config=config)
    run.ui.run(run.parts.runs.run({"messages": text}))
    run.rest()


def cards(run):
    return [card for card in run.ui.window.findChildren(CallCard) if card.isVisible()]


def buttons(card):
    return [button.text() for button in card.findChildren(QPushButton) if button.isVisible()]


def test_a_batch_is_sent_when_each_card_is_decided(run):
    ui = run.ui
    ask(run)
    refund, email = cards(run)
    assert buttons(refund) == ["Respond", "Approve", "Reject"]
    assert buttons(email) == ["Approve", "Reject"] and "cannot be recalled" in run.texts(email)
    assert ui.find("text", within=email).isReadOnly()

    ui.fill("amount", "0", refund)
    run.press("Return")
    assert "was 999" in run.texts(refund) and refund.decision is None
    assert refund.width() < run.parts.state.width()
    run.click("Approve with changes", refund)
    assert "minimum of 0" in run.texts(refund)
    ui.fill("amount", "42", refund)
    run.click("Respond", refund)
    assert "Write what the model gets" in run.texts(refund)
    ui.find("Approve with changes", within=refund).setFocus()
    run.press("Space", "Space", "Return")
    assert buttons(refund)[-1:] == ["Change"] and email.decision is None

    ui.fill("Note for the model", "Not yet.", email)
    run.click("Approve", email)
    assert "no note with an approval" in run.texts(email) and run.status == "Waiting for an answer"
    run.click("Reject", email)
    said = run.values["messages"][-1]["content"]
    assert "refunded 42 of A1 by card" in said and "with reason: Not yet." in said
    run.ui.editor.right.show_tab("chat")
    calls = [row for row in run.parts.chat.feed.rows if isinstance(row, Fold)]
    assert [(row.token, row.note) for row in calls if "Not yet." in row.result] == [
        ("purple", "rejected")
    ]


def test_each_sub_agent_has_its_own_cards_and_a_double_click_decides_one(run):
    ask(run, entry="nested", mode="per_call")
    shown = {tuple(run.texts(card).splitlines()[:3]): card for card in cards(run)}
    assert shown.keys() == {
        ("clerk wants to call", tool, order)
        for tool in ("refund", "email")
        for order in ("A1", "B2")
    }
    card = shown["clerk wants to call", "refund", "B2"]
    run.ui.fill("Note for the model", "Paid by hand.", card)
    run.click("Respond", card)
    approve = run.ui.find("Approve", within=cards(run)[0])
    QTest.mouseDClick(approve, Qt.MouseButton.LeftButton)  # Qt's test sends the second half alone.
    run.rest()
    for left in (3, 2, 1):
        assert len(cards(run)) == left
        run.click("Approve", cards(run)[0])
    said = run.values["messages"][-1]["content"]
    assert "Paid by hand." in said and "999 of A1" in said and "999 of B2" not in said


@pytest.mark.parametrize("own", [True, False])
def test_a_drawn_agent_has_the_same_card(run, own):
    middleware = '    middleware = [{ kind = "approval", decisions = "edit" }]'
    run.open_toml(DRAWN.replace("ASKS", str(own).lower()) + ("" if own else middleware))
    run.start(messages="Go")
    (card,) = cards(run)
    run.ui.fill("amount", "lots", card)
    run.click("Approve with changes", card)
    assert "“lots” is not a whole number" in run.texts(card)
    run.ui.fill("amount", "42", card)
    if own:
        run.ui.fill("Note for the model", "The cap is 42.", card)
    run.click("Approve with changes", card)
    said = run.values["messages"][-1]["content"]
    assert "refunded 42" in said and ("The cap is 42." in said) == own
    run.ui.editor.right.show_tab("chat")
    (call,) = (row for row in run.parts.chat.feed.rows if isinstance(row, Fold))
    assert call.title == "refund(amount=42)"


def test_chat_shows_the_call_that_a_tools_node_made(run):
    edges = '{ from = "START", to = "clerk" }, { from = "clerk", to = "tools" }'
    text = re.sub(r"edges = .*", f"edges = [{edges}]", DRAWN).replace('"agent"', '"chat"')
    run.open_toml(text.replace("ASKS", "true") + '    [nodes.tools]\n    kind = "tools"')
    run.start(messages="Go")
    run.ui.editor.right.show_tab("chat")
    run.ui.fill("amount", "42")
    run.click("Approve with changes")
    (call,) = (row for row in run.parts.chat.feed.rows if isinstance(row, Fold))
    assert call.title == "refund(amount=42)" and "refunded 42" in call.text


@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_a_changed_argument_goes_from_state_to_chat_and_is_shown_as_it_ran(run, mode):
    ask(run, mode=mode)
    run.ui.editor.right.show_tab("state")
    assert run.parts.state.title.text() in ("Before refund, email", "Before email, refund")
    card = next(card for card in cards(run) if "refund" in card.accessibleName())
    run.ui.fill("amount", "42", card)
    (note := run.ui.find("Note for the model", within=card)).setFocus()
    run.ui.editor.right.show_tab("chat")
    assert note.hasFocus()
    assert card in cards(run) and run.parts.chat.isAncestorOf(card)
    run.click("Approve with changes", card)
    run.click("Approve", next(card for card in cards(run) if "email" in card.accessibleName()))
    assert "refunded 42" in run.values["messages"][-1]["content"]
    refund, email = (row for row in run.parts.chat.feed.rows if isinstance(row, Fold))
    assert refund.title == 'refund(order="A1", amount=42)' and "changed" in refund.note
    assert 'asked for refund(order="A1", amount=999)' in refund.text
    assert "refunded 42" in refund.text and "changed" not in email.note
    assert ("approval" in run.lanes()[0]) == (mode == "batched")


def test_state_keeps_the_new_message_in_view_below_the_cards(run):
    ask(run, "A1\n" * 3)
    run.ui.settle()
    feed = run.parts.state.feed
    new = [row.id for row in feed.rows].index(("messages", 1))
    assert all(feed.viewport().rect().contains(text.box.toRect()) for text in feed.texts_of(new))


def test_what_a_card_shows_is_copied_with_secrets_hidden(run):
    ask(run, KEY)
    editors = [one for card in cards(run) for one in card.findChildren(CodeEditor)]
    holding = [editor for editor in editors if KEY in editor.text()]
    assert [editor.isReadOnly() for editor in holding] == [False, True]
    for editor in holding:
        editor.selectAll()
        editor.copy()
        copied = QApplication.clipboard().text()
        assert "[hidden" in copied and KEY not in copied


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("key"), inner),
    max_leaves=3,
)


@pytest.mark.usefixtures("loop")
@settings(max_examples=60, derandomize=True, deadline=None)
@given(VALUES, st.sampled_from(["", "string", "integer", "number", "boolean", "array", "object"]))
def test_an_argument_that_is_left_alone_stays_as_the_model_gave_it(value, kind):
    schema = {"properties": {"kept": {"type": kind} if kind else {}, "spare": {}}}
    form = ArgumentForm(PendingCall("tool", {"kept": value, "note": "x"}, "", ["edit"], schema))
    assert not form.is_changed
    (note,) = (one for one in form.findChildren(CodeEditor) if one.accessibleName() == "note")
    note.setPlainText("")
    assert form.is_changed and repr(form.value()) == repr({"kept": value, "note": ""})
    form.deleteLater()


def test_no_answer_is_sent_while_cards_are_still_being_made(run):
    ask(run)
    approval, sent = approval_of(run.view.moment.questions[0]), []
    approval.calls.extend(approval.calls * 3)
    batch = ApprovalCards(approval, "", "", sent.append)
    batch.setParent(run.ui.editor)
    for card in list(batch.cards):
        card.decide("approve")
    assert len(batch.cards) < 8 and not sent
    run.ui.until(lambda: len(batch.cards) == 8)
    for card in [card for card in batch.cards if card.decision is None]:
        card.decide("approve")
    assert len(sent) == 1
