"""Follows the README, the guides and the reference pages that set an example up.

An `sh` block is run, a `diff` is applied, and a `text` block must be in what the last commands
printed, with `…` for anything. A command must succeed, unless its comment says `exits with N`.
"""

import asyncio
import contextlib
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.manual.pages import DOCS, GUIDES, ROOT, apply_diff, blocks, command_lines, copy_shop
from tests.manual.scenes import Stage, draw_haiku_desk
from tests.support.cli import sgstudio
from tests.support.mcp_client import coding_agent
from tests.support.remote import free_port
from tests.ui.conftest import loop, no_spare_runner, ui, usual_garbage_collection

__all__ = ["loop", "no_spare_runner", "ui", "usual_garbage_collection"]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the folders are those of Linux")

FOLLOWED = [ROOT / "README.md", *GUIDES] + [
    page
    for page in sorted(DOCS.glob("*.md"))
    if any(" " in language or text.startswith("cp -r ") for language, text in blocks(page))
]
INSTALLS_OR_TESTS = re.compile(r"sudo |uv run pytest")


class Terminal:
    """This environment stands in for `uv run`. Servers get a free port, and end with their page."""

    def __init__(self, ui, opened, servers):
        self.ui, self.opened, self.servers, self.port = ui, opened, servers, free_port()
        self.checkpoint = ""

    def enter(self, line):
        status = int(said[1]) if (said := re.search(r"exits with (\d)", line)) else 0
        line = re.sub(r"uv run (--extra \w+ )?", "", line).replace("8000", str(self.port))
        line = re.sub(r"exec --window.*? -- ", "exec -- ", line)  # Nobody is there to continue.
        line = line.replace("CHECKPOINT", self.checkpoint)
        first, *words = map(os.path.expanduser, shlex.split(line, comments=True))
        if first == "cd":
            os.chdir(*words)
            return ""
        if "--port" in words:
            return self.serve(line)
        if first == "sgstudio" and words[:1] != ["exec"]:
            result = sgstudio(*words or ["open"])
            ended, printed = result.status, result.out + result.err
            if self.opened:
                self.ui.start(*self.opened)
                assert self.ui.editor or not words, self.ui.window.page.notices.texts
                self.ui.finish()
                self.opened.clear()
        else:
            done = subprocess.run(line, shell=True, input="yes\n", capture_output=True, text=True)
            ended, printed = done.returncode, done.stdout + done.stderr
        assert ended == status, f"{line}\n{printed}"
        if marked := re.search(r"(\w{8})  .*← decided here", printed):
            self.checkpoint = marked[1]
        return printed

    def serve(self, line):
        server = subprocess.Popen(line, shell=True, start_new_session=True)
        self.servers.callback(server.wait)
        self.servers.callback(os.killpg, server.pid, signal.SIGKILL)

        def is_listening():
            assert server.poll() is None, line
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        self.ui.until(is_listening, timeout=90)
        self.ui.finish()
        return ""


def assert_shown(line, printed):
    pattern = ".*".join(re.escape(part.strip()) for part in line.split("…"))
    assert re.search(pattern, printed), f"The page shows\n{line}\nof\n{printed}"


def follow(page, terminal):
    printed = ""
    for language, text in blocks(page):
        if language == "sh":
            lines = (line for line in command_lines(text) if not INSTALLS_OR_TESTS.match(line))
            printed = "".join(map(terminal.enter, lines))
        elif language == "diff":
            apply_diff(text, Path.cwd())
        elif " " in language:
            Path(language.split()[1]).write_text(text, "utf-8")
        elif language == "csv":
            assert text in [file.read_text("utf-8") for file in Path.cwd().glob("*.csv")]
        elif language == "text":
            for line in text.splitlines():
                assert_shown(line, printed)


def test_a_coding_agent_gets_the_replies_that_its_page_shows(tmp_path):
    shop = copy_shop(tmp_path / "shop", "your-agent")

    async def converse():
        async with coding_agent("agent.py", folder=shop) as agent:
            reply = ""
            for line in dict(blocks(DOCS / "coding-agents.md"))["mcp"].splitlines():
                tool, _, arguments = line.partition(" ")
                if tool:
                    reply = await agent.call(tool, **json.loads(arguments))
                else:
                    assert_shown(line, reply)

    asyncio.run(converse())


def test_every_guide_is_followed():
    assert sorted(GUIDES) == sorted((DOCS / "guides").glob("*.md"))


@pytest.mark.parametrize("page", FOLLOWED, ids=lambda page: page.stem)
def test_a_page_can_be_followed(page, ui, tmp_path, monkeypatch):
    clone = tmp_path / "clone"
    for folder in ("docs/guides/shop", "projects"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns(".sgstudio"))
    monkeypatch.chdir(clone)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DOCUMENTS_DIR", str(tmp_path / "Documents"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    opened = []
    monkeypatch.setattr("studio.ui.app.launch.main", opened.append)
    if page == GUIDES[0]:
        draw_haiku_desk(Stage(ui))
        ui.finish()
    elif page in GUIDES[2:]:  # The second guide makes this copy.
        copy_shop(tmp_path / "shop", page.stem)
    with contextlib.ExitStack() as servers:
        follow(page, Terminal(ui, opened, servers))
