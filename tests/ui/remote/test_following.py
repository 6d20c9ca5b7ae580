"""The window follows a coding agent."""

import shutil
from pathlib import Path

from studio.debugger.following import point_at
from tests.support.mcp_client import coding_agent
from tests.support.running import Running

AGENTS = Path(__file__).parents[2] / "programs" / "agents.py"


def test_the_window_offers_to_follow_and_shows_the_step_that_the_agent_reads(ui):
    run, target = Running(ui), f"{shutil.copy(AGENTS, ui.folder)}:shop"
    run.open(target)
    talk = {}

    async def debug():
        async with coding_agent(target, folder=ui.folder) as agent:
            await agent.call("run", input={"messages": "hi"}, thread="t")
            talk["at"] = (await agent.call("history")).splitlines()[3].split()[0]
            await agent.call("state", at=talk["at"])

    ui.run(debug())
    ui.until(lambda: ui.find_all("Follow"))
    assert not run.session.thread.events
    ui.click("Follow")
    ui.until(lambda: run.view.step and run.view.step.id.endswith(talk["at"]))
    assert run.session.thread.id == "t" and run.view.in_past


def test_it_offers_to_follow_into_an_old_thread(ui):
    run, target = Running(ui), f"{shutil.copy(AGENTS, ui.folder)}:shop"

    async def debug():
        async with coding_agent(target, folder=ui.folder) as agent:
            for number in range(10):
                await agent.call("run", input={"messages": "hi"}, thread=f"t{number}")

    ui.run(debug())
    run.open(target)
    point_at(run.session.target, "t0", "")
    ui.until(lambda: ui.find_all("Follow"))
    ui.click("Follow")
    ui.until(lambda: run.session.thread.id == "t0")
