"""Commands on a machine whose disk is full, or whose locale is ASCII."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import sgstudio
from tests.support.debugger import write_program

resource = pytest.importorskip("resource")
EXAMPLE = Path(__file__).parents[2] / "projects" / "repair-desk"


@contextlib.contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("output", [["-o", "new/graph.py"], ["-o", "new"]])
@pytest.mark.parametrize("again", [False, True])
def test_an_export_that_does_not_fit_changes_nothing(tmp_path, monkeypatch, output, again):
    project = shutil.copytree(EXAMPLE, tmp_path / "project")
    (out := tmp_path / "out").mkdir()
    monkeypatch.chdir(out)
    if again:
        assert sgstudio("export", project, *output).status == 0
    (project / "manuals" / "a.md").write_text("It fits.")
    (project / "manuals" / "z.md").write_text("It does not fit.\n" * 150_000)
    before = contents(out)
    with room_for(2 << 20):
        failed = sgstudio("export", project, *output)
    assert failed.status and "z.md cannot be written: File too large." in failed.err
    assert contents(out) == before


def test_a_thread_that_does_not_fit_names_its_file_and_leaves_none(tmp_path):
    write_program(
        tmp_path,
        """
        def fill(state): return {"value": "x" * 1_000_000}
        graph = chain(fill, "a", "b", "c", "d", "e").compile()
        """,
    )
    (file,) = tmp_path.glob("*.py")
    (out := tmp_path / "out").mkdir()
    assert sgstudio("run", file, "--input", {}, "--thread", "t").status == 0
    with room_for(3 << 20):
        failed = sgstudio("threads", file, "--thread", "t", "--export", out / "t.db")
    assert "t.db cannot be written" in failed.err and not contents(out)


def test_an_env_file_is_read_under_an_ascii_locale(tmp_path):
    (tmp_path / ".env").write_text("SHOP=café 商店\n", "utf-8")
    write_program(
        tmp_path,
        """
        import os
        def shop(state): return {"value": os.environ["SHOP"]}
        graph = chain(shop).compile()
        """,
    )
    (file,) = tmp_path.glob("*.py")
    command = [sys.executable, "-c", "from studio.cli import main; main()", "run", file, "--json"]
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.check_output([*command, "--input", "{}"], env=os.environ | locale)
    assert json.loads(done)["values"]["value"] == "café 商店"
