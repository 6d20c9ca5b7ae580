import errno
import os
import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from studio.core.errors import StudioError
from studio.documents.opening import open_document
from studio.documents.starters import copy_example, examples, new_project
from studio.model import edits
from studio.model.project_file import parse_project
from studio.model.project_file.tables import snapshot
from studio.model.project_file.writer import project_text
from studio.model.records import Edge, Node
from studio.target import find_target
from tests.support.random_edits import meaning
from tests.support.written import kinds


def rename(document, old, new):
    graph = document.project.root
    edits.rename_node(document.project, graph, graph.node(old), new)


def changed_lines(document):
    return [line for line in document.diff().splitlines()[2:] if line[0] in "+-"]


def test_a_new_file_has_the_documented_style(open_sample):
    document = open_sample()
    texts = project_text(snapshot(document.project)), document.target.file.read_text()
    assert len({text.partition("[layout]")[0] for text in texts}) == 1


def test_renaming_one_label_changes_one_line(open_sample):
    document = open_sample()
    graph = document.project.root
    edits.update(document.project, graph, graph.routes(graph.routers[0])[1], label="fine")
    assert changed_lines(document) == [
        '-    { label = "good", to = "publish" },',
        '+    { label = "fine", to = "publish" },',
    ]


def test_comments_stay_with_their_parts(open_sample):
    document = open_sample("commented")
    before = document.target.file.read_text()
    rename(document, "b", "second")
    edits.add_node(document.project, document.project.root, Node("c", "python"), (0, 0))
    document.save()
    text = document.target.file.read_text()
    assert "# The second step.\n[nodes.second]\n" in text
    assert "second = [0.0, 200.5]  # by hand" in text
    assert '{ label = "on", to = "second" },  # the usual way' in text
    for line in before.splitlines():
        assert line.partition("# ")[2] in text


def test_a_deleted_node_takes_only_its_own_comment(open_sample):
    document = open_sample("commented")
    edits.remove(document.project, document.project.root, [document.project.root.node("a")])
    document.save()
    text = document.target.file.read_text()
    assert "The first step" not in text
    assert "---- nodes ----" in text
    assert "The second step" in text


def test_unknown_kinds_settings_and_tables_survive(open_sample):
    document = open_sample("commented")
    before = tomllib.loads(document.target.file.read_text())
    rename(document, "a", "z")
    document.save()
    after = tomllib.loads(document.target.file.read_text())
    assert after["nodes"]["z"] == before["nodes"]["a"]
    assert (after["team"], after["released"]) == (before["team"], before["released"])


def test_a_mark_line_ends_and_key_order_do_not_matter(open_sample):
    clean = meaning(open_sample().project)

    def untidy(data):
        data = data.replace(
            b'format = 1\nname = "Review loop"', b'name = "Review loop"\nformat = 1'
        )
        data = data.replace(b'from = "START"\nto = "write"', b'to = "write"\nfrom = "START"')
        return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")

    document = open_sample(change=untidy)
    assert meaning(document.project) == clean
    rename(document, "write", "draft")
    document.save()
    data = document.target.file.read_bytes()
    assert data.startswith(b"\xef\xbb\xbfname")
    assert data.count(b"\n") == data.count(b"\r\n")


def test_a_full_disk_leaves_the_old_file_and_the_edits(open_sample, monkeypatch, tmp_path):
    document = open_sample()
    original = document.target.file.read_bytes()
    rename(document, "write", "draft")

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(StudioError, match="No space left"):
        patch.setattr(os, "fsync", full)
        document.save()
    assert document.target.file.read_bytes() == original
    assert [file.name for file in tmp_path.iterdir()] == ["graph.toml"]
    assert document.modified
    document.save()
    assert not document.modified


def test_edits_made_during_a_save_stay_unsaved_and_late_writes_lose(open_sample):
    document = open_sample()
    rename(document, "write", "first")
    early = document.prepare_save()
    rename(document, "first", "second")
    late = document.prepare_save()
    rename(document, "second", "third")
    late()
    early()
    assert "[nodes.second]" in document.target.file.read_text()
    assert document.modified
    assert not document.changed_on_disk()


def test_an_outside_change_is_not_overwritten_unasked(open_sample):
    document = open_sample()
    file = document.target.file
    rename(document, "write", "draft")
    file.write_text(file.read_text().replace("Review loop", "Theirs"))
    assert document.changed_on_disk()
    with pytest.raises(StudioError):
        document.save()
    document.save(overwrite=True)
    assert "Theirs" not in file.read_text()


def test_an_outside_change_is_seen_while_a_recovery_copy_is_written(open_sample, monkeypatch):
    document, seen = open_sample(), []
    rename(document, "write", "draft")
    document.target.file.write_text(document.target.file.read_text() + "# Theirs\n")
    with ThreadPoolExecutor() as other:
        look = other.submit
        monkeypatch.setattr(
            document.copies, "keep", lambda *_: seen.append(look(document.changed_on_disk).result())
        )
        document.prepare_recovery()()
    assert seen == [True]


def test_a_broken_outside_change_keeps_the_picture(open_sample):
    document = open_sample()
    before = meaning(document.project)
    document.target.file.write_text("format = 1\n[nodes")
    with pytest.raises(StudioError, match="not valid TOML"):
        document.reload()
    assert meaning(document.project) == before


def test_unsaved_edits_are_offered_back(open_sample):
    crashed = open_sample()
    original = crashed.target.file.read_bytes()
    rename(crashed, "write", "draft")
    crashed.prepare_recovery()()

    document = open_document(crashed.target, kinds())
    (copy,) = document.recoverable()
    document.restore(copy)
    assert meaning(document.project) == meaning(crashed.project)
    assert document.modified
    assert document.target.file.read_bytes() == original
    document.save()
    assert open_document(crashed.target, kinds()).recoverable() == []


def test_unsaved_edits_follow_a_renamed_folder_but_not_a_copied_one(open_sample):
    crashed = open_sample()
    rename(crashed, "write", "draft")
    crashed.prepare_recovery()()
    old = crashed.target.folder
    copied = shutil.copytree(old, old.with_name("copied"))
    assert open_document(find_target(copied), kinds()).recoverable() == []

    document = open_document(find_target(old.rename(old.with_name("renamed"))), kinds())
    (copy,) = document.recoverable()
    document.restore(copy)
    document.save()
    assert "draft" in document.target.file.read_text()
    assert not old.exists()


def test_a_deleted_branch_leaves_no_hidden_edge(open_sample):
    document = open_sample()
    project, graph = document.project, document.project.root
    edits.remove(project, graph, [graph.node("count words")])
    project.undo()
    project.redo()
    document.save()
    reopened = parse_project(document.target.file.read_text()).root
    assert [replace(edge, id=0) for edge in reopened.edges_to("review")] == [
        Edge(("count letters",), "review")
    ]


def test_a_new_project_ignores_its_secrets_and_replaces_nothing(tmp_path):
    target = new_project(tmp_path / "desk", 'The "desk" 审核')
    assert open_document(target, kinds()).title == 'The "desk" 审核'
    assert ".env" in (target.folder / ".gitignore").read_text().split()
    with pytest.raises(StudioError, match="already holds"):
        new_project(target.folder)


def test_each_copy_of_an_example_gets_its_own_folder(tmp_path):
    example = examples()[0]
    first, second = copy_example(example, tmp_path), copy_example(example, tmp_path)
    assert first.folder != second.folder
    assert open_document(second, kinds()).title == example.title
