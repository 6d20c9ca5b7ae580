"""A project file of each released format opens, runs and is saved as it was written."""

from pathlib import Path

import pytest

from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.model import edits
from studio.model.records import Note
from tests.support.cli import sgstudio
from tests.support.written import arrows, kinds

FORMAT_1 = Path(__file__).with_name("format-1.toml").read_bytes()


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "我的 项目"
    folder.mkdir()
    (folder / "graph.toml").write_bytes(FORMAT_1)
    return folder


def test_every_table_is_read(folder):
    project = open_document(locate(folder), kinds()).project
    assert arrows(project.root) == {
        *("START > begin", "begin ~ spread", "begin ~ END", "spread * shout", "spread ? END"),
        *("shout > count 词", "shout > reply", "count 词+reply > finish", "finish > END"),
    }
    assert arrows(project.graphs["counting"]) == {"START > count", "count ? count", "count ? END"}
    assert [note.group for note in project.root.all(Note)] == [False, True]
    assert project.root.positions["reply"] == (140.5, 490)


def test_it_runs(folder):
    result = sgstudio("run", folder, "--input", {"words": ["tea", "茶"]}, "--json")
    assert result.status == 0, result
    values = result.json["values"]
    assert (values["loud"], values["best"], values["total"]) == (["TEA", "茶"], "tea", 2)
    assert values["messages"][-1]["content"] == "Heard tea"


def test_an_edit_changes_its_own_line_alone(folder):
    document = open_document(locate(folder), kinds())
    edits.move(document.project, document.project.root, {"finish": (5, 620)})
    document.save()
    assert (folder / "graph.toml").read_bytes() == FORMAT_1.replace(b"[0, 620]", b"[5, 620]")
