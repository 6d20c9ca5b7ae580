"""A session refuses what its backend lacks, with the reason that it gives beforehand."""

import asyncio
from contextlib import closing

import pytest

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.base import RunningBackend
from studio.debugger.backends.opening import open_backend
from studio.debugger.backends.remote.target import remote_target
from studio.debugger.managing import delete_thread, rename_thread
from studio.debugger.session import Session
from studio.protocol.remote import ListGraphs
from studio.target import find_target
from tests.support.cli import sgstudio
from tests.support.debugger import write_program
from tests.support.release import RELEASE_1

SERVER = "http://127.0.0.1:9"


async def pause(session):
    session.pause()


async def rename(session):
    rename_thread(session, "new")


COMMANDS = [
    (Ability.RUN, lambda session: session.run({})),
    (Ability.RUN, lambda session: session.go()),
    (Ability.RUN, lambda session: session.load()),
    (Ability.PAUSE, pause),
    (Ability.TRY_NODE, lambda session: session.try_node(None, "a")),
    (Ability.LOCAL_CODE, lambda session: session.ask(ListGraphs(None))),
    (Ability.MANAGE_THREADS, rename),
    (Ability.MANAGE_THREADS, lambda session: delete_thread(session, "t")),
]


@pytest.fixture
def targets(tmp_path):
    return {
        "local": find_target(write_program(tmp_path, "")),
        "server": remote_target(SERVER, "agent"),
        "database": remote_target(tmp_path / "threads.sqlite"),
        "shared run": find_target(RELEASE_1 / "shared.sgrun"),
    }


@pytest.mark.parametrize("name", ["server", "database", "shared run"])
def test_what_is_missing_is_refused_with_the_declared_reason(targets, name):
    with closing(open_backend(targets[name])) as backend:
        session = Session(backend)
        assert session.can(Ability.RUN) == isinstance(backend, RunningBackend)
        assert all(isinstance(reason, Text) for reason in backend.missing.values())
        for ability, command in COMMANDS:
            if reason := session.why_not(ability):
                with pytest.raises(StudioError) as raised:
                    asyncio.run(command(session))
                assert (raised.value.code, raised.value.message) == (ErrorCode.UNSUPPORTED, reason)


def test_a_databases_thread_in_a_project_cannot_run_until_it_is_left(targets):
    session, database = Session(open_backend(targets["local"])), open_backend(targets["database"])
    assert all(map(session.can, Ability))
    asyncio.run(session.show_thread(database.blank(), database))
    assert "only read" in session.why_not(Ability.RUN)
    assert session.can(Ability.LOCAL_CODE)
    asyncio.run(session.open_thread())
    assert all(map(session.can, Ability))


def test_the_command_line_gives_the_code_of_an_error(targets, tmp_path):
    saved = targets["shared run"].file
    for arguments, code in (
        (["run", saved], "unsupported"),
        (["run", targets["database"].address.place], "unsupported"),
        (["run", SERVER, "--task", "a"], "unsupported"),
        (["test", SERVER], "unsupported"),
        (["threads", saved, "--thread", "t", "--name", "new"], "unsupported"),
        (["check", tmp_path / "absent"], "target"),
        (["check", "--no-such-option"], "request"),
    ):
        result = sgstudio(*arguments, "--json")
        assert (result.status, result.json["error"]["code"]) == (2, code), arguments
