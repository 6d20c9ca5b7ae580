"""A coding agent debugs through `sgstudio mcp`, with the SDK's client."""

import asyncio
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.cli.app import COMMANDS
from studio.cli.mcp.replies import Reply
from studio.cli.mcp.tools import TOOLS
from tests.support.cli import sgstudio
from tests.support.mcp_client import coding_agent

AGENTS = Path(__file__).parents[1] / "programs" / "agents.py"
KEY = "zq81Xv27LmP4aa90Tt"
SLOW = """
import time
from pathlib import Path
from typing import TypedDict
from langgraph.graph import START, StateGraph

class State(TypedDict):
    text: str

def write(state, runtime):
    with open("effects", "a") as file:
        file.write("x")
    size = runtime.context["size"]
    while Path("hold").exists():
        time.sleep(0.02)
    return {"text": " ".join(f"word{n}" for n in range(size)) + " " + runtime.context["api_key"]}

graph = StateGraph(State).add_node(write).add_edge(START, "write").compile()
"""


def test_it_breaks_steps_forks_and_replays_on_one_session(tmp_path):
    file = Path(shutil.copy(AGENTS, tmp_path))

    async def debug():
        async with coding_agent("agents.py:shop", folder=tmp_path) as agent:
            assert "Nothing has been run" in await agent.refused("state")
            assert "Did you mean “input”" in await agent.refused("run", inptu={})
            assert "not of type 'array'" in await agent.refused("breakpoints", break_tool="refund")
            assert '"tools": ["price", "refund"]' in await agent.call("graph", format="json")
            await agent.call("breakpoints", break_tool=["refund if amount > 100"])
            paused = await agent.call("run", input={"messages": "--json @tea"})
            assert 'to call refund({"amount": 500})' in paused
            assert "refund:500" not in paused
            asked = await agent.call("eval", expression="state['messages'][0].text")
            assert asked == "'--json @tea'"
            stepped = await agent.call("step")
            assert "refund:500" in stepped and "tool: paid" in stepped and "tea" not in stepped
            assert "Done with --json @tea" in await agent.call("resume")
            assert "identical" in await agent.call("breakpoints") + await agent.call("replay")
            file.write_text(file.read_text().replace('return "5"', 'return "seven"'))
            assert "tool: seven" in await agent.call("run", input={"messages": "again"})
            first = (await agent.call("history")).splitlines()[3].split()[0]
            assert 'to call price({"item": "tea"})' in await agent.call("state", at=first)
            assert "tool: 9" in await agent.call("fork", at=first, pin=['price="9"'])
            assert len((await agent.call("threads")).splitlines()) == 3

    asyncio.run(debug())


def test_a_held_node_is_not_repeated_and_a_long_or_cancelled_call_loses_nothing(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    effects, hold = tmp_path / "effects", tmp_path / "hold"
    context = {"size": 3000, "api_key": KEY}

    async def debug():
        async with coding_agent(folder=tmp_path) as agent:
            await agent.call("breakpoints", break_line=["slow.py:14"])
            await agent.call("run", target="slow.py", input={"text": ""}, context=context)
            assert await agent.call("eval", expression="size + 1") == "3001"
            await agent.call("breakpoints")
            assert "Done." in await agent.call("resume")
            assert effects.read_text() == "x"

            first = await agent.call("eval", expression="print(state['text'])")
            start, count, end = re.split(r"\n\[Left out: (\d+) page.*\]\n", first)
            pages = [await agent.call("more", page=n + 1) for n in range(int(count))]
            whole = start + "".join(page.rpartition("\n[Page")[0] for page in pages) + end
            assert whole.split()[:3001] == [*(f"word{n}" for n in range(3000)), "[hidden:api_key]"]

            hold.touch()
            running = asyncio.ensure_future(agent.call("fork", from_node="write"))
            while effects.read_text() != "xx":
                await asyncio.sleep(0.02)
            running.cancel()
            assert "--restart-node" in await agent.refused("resume")
            hold.unlink()
            assert "Done." in await agent.call("resume", restart_node=True)

    asyncio.run(debug())


@given(st.text(), st.integers(1, 3000))
@settings(max_examples=40)
def test_the_pages_of_a_reply_are_the_whole_text(piece, times):
    reply = Reply(text := piece * times)
    start, *end = re.split(r"\n\[Left out: .*\]\n", reply.first)
    assert "".join([start, *reply.pages, *end]) == text
    assert all(Reply(page[: len(page) * 9 // 10]).pages == [] for page in reply.pages)


def test_the_skill_names_only_tools_and_commands_that_exist():
    skill = sgstudio("skill").out
    assert skill.startswith("---\nname: ")
    assert set(re.findall(r"`sgstudio (\w+)", skill)) <= COMMANDS.keys()
    steps = set(re.findall(r"\*\* `(\w+)`", skill))
    assert steps and steps <= TOOLS.keys()


@pytest.fixture
def shop(tmp_path):
    return f"{shutil.copy(AGENTS, tmp_path)}:shop"


def test_the_command_line_gives_changes_or_keys_and_names_the_next_call(shop):
    thread = (shop, "--thread", "t", "--json")
    whole = sgstudio("run", *thread, "--input", {"messages": "hi"}, "--break", "tools").json
    assert whole["next_calls"] == [{"tool": "price", "args": {"item": "tea"}, "id": "price-0-0"}]
    stepped = sgstudio("resume", *thread, "--step", "--changes").json
    assert "values" not in stepped and "next_calls" not in stepped
    after = sgstudio("state", *thread, "--key", "messages").json["values"]["messages"]
    assert stepped["changes"] == {"messages": {"from": 2, "items": after[2:]}}
    assert sgstudio("state", *thread, "--changes").json["changes"] == stepped["changes"]
    assert "It has: messages" in sgstudio("state", *thread, "--key", "mesages").err
