"""What the commands say of conversations that are long, or whose old messages are edited."""

import asyncio

import pytest

from tests.support.cli import sgstudio
from tests.support.mcp_client import coding_agent

PROGRAM = """
from langchain_core.messages import RemoveMessage
from langgraph.graph import END, START, MessagesState, StateGraph

LENGTH, LAST = 130, "bye"

def fill(state):
    return {"messages": [("ai", f"m{n}") for n in range(40)]}

def edit(state):
    return {"messages": [state["messages"][0].model_copy(update={"content": "edited"})]}

def trim(state):
    return {"messages": [*(RemoveMessage(m.id) for m in state["messages"][2:4]), ("ai", "more")]}

def talk(state):
    count = len(state["messages"])
    return {"messages": [("ai", LAST if count == 120 else f"reply {count} " * 60)]}

steps = StateGraph(MessagesState).add_sequence([fill, edit, trim])
editing = steps.add_edge(START, "fill").compile()
builder = StateGraph(MessagesState).add_node(talk).add_edge(START, "talk")
builder.add_conditional_edges("talk", lambda s: "talk" if len(s["messages"]) < LENGTH else END)
long = builder.compile()
"""
BEGIN = ("--thread", "t", "--record", "--input", {"messages": "hi"})


@pytest.fixture
def program(tmp_path):
    (file := tmp_path / "talk.py").write_text(PROGRAM)
    return file


def test_changes_name_the_messages_that_were_edited_or_removed(program):
    target = f"{program}:editing"
    sgstudio("run", target, *BEGIN, "--break", "edit")
    edited, trimmed = (
        sgstudio("resume", target, "--thread", "t", "--step", "--changes").out for _ in range(2)
    )
    assert "\nmessages[0] changed:\n  human: edited\n\n" in edited
    assert (
        "\nmessages[2:4] removed:\n  ai: m1\n  ai: m2\nmessages[39] added:\n  ai: more\n\n"
        in trimmed
    )


def test_the_random_id_of_an_edited_message_is_no_difference(program):
    sgstudio("run", f"{program}:editing", *BEGIN)
    replayed = sgstudio("replay", f"{program}:editing", "--thread", "t", "--json")
    assert (replayed.status, replayed.json["replay"]["identical"]) == (0, True)


def test_a_replay_goes_as_far_as_its_recording_and_ends_with_its_verdict(program):
    target = f"{program}:long"
    sgstudio("run", target, *BEGIN, "--max-steps", 200)
    assert sgstudio("replay", target, "--thread", "t", "--json").json["replay"]["identical"]

    program.write_text(PROGRAM.replace("LENGTH, LAST = 130", "LENGTH, LAST = 999"))
    endless = sgstudio("replay", target, "--thread", "t")
    assert endless.status == 1 and "more steps than the recorded run" in endless.out

    async def replay():
        async with coding_agent("talk.py:long", folder=program.parent) as agent:
            reply = await agent.call("replay", thread="t")
            return reply, [(await agent.call("more")).splitlines()[-1] for _ in range(2)]

    program.write_text(PROGRAM.replace('"bye"', '"farewell"'))
    reply, pages = asyncio.run(replay())
    assert "Left out" in reply and "but not identically" in reply.splitlines()[-2]
    assert [page.split(" of ")[0] for page in pages] == ["[Page 1", "[Page 2"]
