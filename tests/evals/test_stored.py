"""Shared runs and versions, across releases."""

import hashlib
import sqlite3
from contextlib import closing

import pytest

from studio.debugger.threads.versions import Version
from studio.protocol import wire
from tests.support.cli import sgstudio
from tests.support.release import call, copy_release


@pytest.fixture
def release(tmp_path):
    return copy_release(tmp_path / "release")


@pytest.mark.parametrize("project", ["desk", "notes", "written"])
def test_unchanged_code_keeps_the_hash_that_the_first_release_gave_it(release, project):
    with closing(sqlite3.connect(release / project / ".sgstudio/runs.sqlite")) as db:
        rows = db.execute("SELECT hash, text, shape, files FROM versions").fetchall()
    assert rows
    for stored, text, shape, files in rows:
        modules = wire.decode(files)
        imported = [text, *modules.values()] if project == "written" else []
        digests = [hashlib.sha256(source.encode()).hexdigest() for source in imported]
        assert Version.of(text, wire.decode(shape), digests, modules).hash == stored


def test_a_shared_run_is_written_in_format_2_and_a_later_format_is_refused(release):
    old, new = release / "shared.sgrun", release / "new.sgrun"
    (thread,) = call("threads", old)
    call("share", release / "desk", "--thread", thread["id"], "-o", new)
    assert [file.read_bytes().split(b"\n")[1] for file in (old, new)] == [b"1", b"2"]
    assert call("state", new, "--thread", thread["id"]) == call(
        "state", old, "--thread", thread["id"]
    )
    new.write_bytes(new.read_bytes().replace(b"\n2\n", b"\n3\n", 1))
    assert "newer release" in sgstudio("trace", new).err
