"""Unsaved edits meet what another program wrote, while open and after a crash."""

import json
import os
import random
import shutil
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.user_folder import state_folder
from studio.documents import written
from studio.documents.locating import locate
from studio.documents.merging import merge_file
from studio.documents.opening import open_document
from studio.model import edits
from studio.model.records import Edge, Node, Note
from tests.support.random_edits import meaning, random_edit
from tests.support.written import arrows, kinds, open_program


def merge(document):
    assert document.prepare_merge()()()


def conflicts(work, *arguments):
    with pytest.raises(StudioError) as raised:
        work(*arguments)
    return raised.value.code == ErrorCode.CHANGED_ON_DISK


def outside(document, old, new):
    file = document.target.file
    assert old.encode() in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def rename(document, old, new):
    graph = document.project.root
    edits.rename_node(document.project, graph, graph.node(old), new)


def move(document, name, point):
    with document.project.edit("Move"):
        document.project.place(document.project.root, name, point)


def twin(document):
    return open_document(document.target, kinds())


def git_merge(folder, base, ours, theirs):
    for name, data in (("ours", ours), ("base", base), ("theirs", theirs)):
        (folder / name).write_bytes(data)
    command = ["git", "merge-file", "-p", "ours", "base", "theirs"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return None if done.returncode else done.stdout


@pytest.mark.skipif(not shutil.which("git"), reason="Git is the oracle")
def test_random_programs_merge_as_git_merges_them(tmp_path):
    def edited(lines, side):
        lines = list(lines)
        for number in range(chance.randint(1, 3)):
            at, new = chance.randrange(len(lines)), f"    {side}_{number} = 1\n"
            if lines[at].startswith("def"):
                lines[at:at] = [f"def {side}_f{number}():\n    return {number}\n\n"]
            elif lines[at].startswith("    x"):
                lines[at : at + 1] = chance.choice([[], [new], [new, lines[at]]])
        return "".join(lines).encode()

    chance, agreed, both_refused = random.Random(15), 0, 0
    lines = []
    for n in range(6):
        lines += [f"def f{n}():\n", *(f"    x{n}{k} = 0\n" for k in range(4)), "    pass\n", "\n"]
    base = "".join(lines).encode()
    for _ in range(250):
        ours, theirs = edited(lines, "ours"), edited(lines, "theirs")
        expected = git_merge(tmp_path, base, ours, theirs)
        try:
            merged = merge_file(Path("agent.py"), base, ours, theirs)
        except StudioError:
            assert expected is None
            both_refused += 1
            continue
        assert expected in (None, merged)
        agreed += expected is not None
        # Git refuses changes to neighbouring lines. There, each line is the oracle.
        old, mine, other, got = (set(x.splitlines()) for x in (base, ours, theirs, merged))
        assert got == (mine & other) | (mine - old) | (other - old)
    assert agreed > 150 and both_refused > 3


@settings(max_examples=60, phases=[Phase.generate])
@given(data=st.data())
def test_random_edits_survive_a_merge_or_conflict_with_nothing_changed(open_sample, data):
    def nodes(side):
        return {node.name: replace(node, id=0) for node in side.project.root.nodes}

    ours = open_sample()
    theirs, base, original = twin(ours), nodes(ours), meaning(ours.project)
    for side in (ours, theirs):
        for _ in range(data.draw(st.integers(1, 3))):
            random_edit(side.project, data.draw)
    theirs.save()
    mine, before, on_disk = nodes(ours), meaning(ours.project), ours.target.file.read_bytes()
    with suppress(StudioError):
        merge(ours)
    assert ours.target.file.read_bytes() == on_disk
    if ours.changed_on_disk():
        assert meaning(ours.project) == before
        return
    for name in {*base, *mine, *nodes(theirs)}:
        changed = [x.get(name) for x in (mine, nodes(theirs)) if x.get(name) != base.get(name)]
        if len(changed) < 2:
            assert nodes(ours).get(name) == (changed[0] if changed else base[name])
    ours.save()
    assert meaning(twin(ours).project) == meaning(ours.project)
    while ours.project.done:
        ours.project.undo()
    assert meaning(ours.project) == original


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_both_sides_add_nodes_and_move_the_same_one(open_sample, ending):
    ours = open_sample(change=lambda data: data.replace(b"\n", ending))
    theirs = twin(ours)
    for side, name, x in ((ours, "mine", 1), (theirs, "other", 2)):
        edits.add_node(side.project, side.project.root, Node(name, "python"), (x, 900))
        edits.connect(side.project, side.project.root, Edge((name,), "END"))
        move(side, "write", (x, x))
    move(theirs, "review", (7, 7))
    theirs.save()
    outside(ours, "format = 1", "format = 1  # theirs")
    merge(ours)
    assert ours.modified and not ours.changed_on_disk()
    ours.save()
    graph, data = twin(ours).project.root, ours.target.file.read_bytes()
    assert {"mine > END", "other > END"} <= arrows(graph)
    places = [graph.positions[name] for name in ("write", "review", "mine", "other")]
    assert places == [(1, 1), (7, 7), (1, 900), (2, 900)]
    assert b"# theirs" in data and data.count(b"\n") == data.count(ending)


@pytest.fixture(params=["drawn", "written"])
def document(request, open_sample, tmp_path):
    drawn = request.param == "drawn"
    return open_sample() if drawn else open_program(tmp_path, "module_level.py")


def add_comment(document):
    file = document.target.file
    file.write_bytes(b"# pulled\n" + file.read_bytes())


def test_an_edit_and_a_move_merge_with_other_lines(document):
    before = arrows(document.project.root), document.texts()
    rename(document, "review", "judge")
    move(document, "write", (5, 5))
    add_comment(document)
    merge(document)
    assert "pulled" not in "".join(x for x in document.diff().splitlines() if x[0] in "+-")
    document.save()
    graph = twin(document).project.root
    assert graph.node("judge") and graph.positions["write"] == (5, 5)
    assert document.target.file.read_bytes().startswith(b"# pulled\n")
    while document.project.done:
        document.project.undo()
    assert (arrows(document.project.root), document.texts()) == before


def test_a_move_does_not_conflict_with_deleting_the_node(document):
    theirs = twin(document)
    move(document, "review", (5, 5))
    rename(theirs, "review", "judge")
    move(theirs, "write", (9, 9))
    theirs.save()
    merge(document)
    document.save()
    graph = twin(document).project.root
    assert graph.node("judge") and graph.positions["write"] == (9, 9)


def test_two_names_for_one_node_conflict(document):
    theirs = twin(document)
    rename(document, "review", "mine")
    rename(theirs, "review", "other")
    theirs.save()
    assert conflicts(merge, document) and conflicts(document.save)
    assert document.project.root.node("mine") and twin(document).project.root.node("other")


def test_an_edge_to_a_node_that_the_other_side_renamed_conflicts(document):
    theirs = twin(document)
    edits.connect(document.project, document.project.root, Edge(("review",), "END"))
    rename(theirs, "review", "judge")
    theirs.save()
    assert conflicts(merge, document)


def test_a_broken_file_conflicts(document):
    rename(document, "review", "judge")
    file = document.target.file
    file.write_bytes(file.read_bytes() + b"\n[(\n")
    assert conflicts(merge, document) and document.project.root.node("judge")


def test_sound_sides_that_add_up_to_an_invalid_file_conflict():
    base = b"def f():\n    a = 1\n    b = 2\n"
    sides = base.replace(b"    a = 1\n", b""), base.replace(b"    b = 2\n", b"")
    assert conflicts(merge_file, Path("a.py"), base, *sides)
    base = b'format = 1\n\n[nodes.a]\nkind = "python"\n'
    sides = base + b"retries = 1\n", base.replace(b"kind", b"retries = 2\nkind")
    assert conflicts(merge_file, Path("graph.toml"), base, *sides)


def test_a_setting_does_not_slip_from_a_deleted_node_to_its_neighbour():
    first = b'format = 1\n\n[nodes.a]\nkind = "python"\n'
    base = first + b'\n[nodes.b]\nkind = "python"\n'
    assert conflicts(merge_file, Path("graph.toml"), base, base + b"retries = 1\n", first)


def test_notes_of_both_sides_stay(document):
    theirs = twin(document)
    for side, text in ((document, "mine"), (theirs, "other")):
        with side.project.edit("Note"):
            side.project.put(side.project.root, Note(text, (0, 0, 90, 90)))
    theirs.save()
    merge(document)
    document.save()
    assert {"mine", "other"} <= {x.text for x in twin(document).project.root.all(Note)}


def test_a_merge_that_an_edit_overtook_is_not_taken(document):
    rename(document, "review", "judge")
    add_comment(document)
    take = document.prepare_merge()()
    rename(document, "judge", "later")
    assert not take() and document.project.root.node("later")


def test_a_copy_is_merged_with_a_newer_file(document):
    rename(document, "review", "judge")
    document.prepare_recovery()()
    add_comment(document)
    later = twin(document)
    later.restore(*later.recoverable())
    later.save()
    assert twin(document).project.root.node("judge")
    assert document.target.file.read_bytes().startswith(b"# pulled\n")


def test_a_copy_with_no_base_is_not_laid_over_a_newer_file(document):
    rename(document, "review", "judge")
    document.prepare_recovery()()
    (file,) = state_folder("recovery").iterdir()
    file.write_text(json.dumps({"files": json.loads(file.read_text())["files"], "drafts": []}))
    os.utime(file, (file.stat().st_mtime - 5,) * 2)
    add_comment(document)
    later = twin(document)
    assert conflicts(later.restore, *later.recoverable()) and not later.modified


def test_a_copy_is_offered_only_once_its_owner_has_gone(document):
    rename(document, "review", "judge")
    document.copies.hold()
    document.prepare_recovery()()
    assert twin(document).recoverable() == []
    document.copies.release()
    assert len(twin(document).recoverable()) == 1


def test_a_program_whose_folder_was_deleted_is_saved_whole_in_another(tmp_path):
    document = open_program(tmp_path, "desk")
    rename(document, "refund", "pay")
    shutil.rmtree(document.target.folder)
    with pytest.raises(StudioError, match="renamed or deleted"):
        document.save()
    moved = open_document(document.save_in(tmp_path / "new"), kinds())
    assert arrows(moved.project.root) == arrows(document.project.root)
    assert not document.target.folder.exists()


@pytest.mark.parametrize("late", [False, True])
def test_a_merge_reads_the_program_again_only_if_a_file_has_changed_since(tmp_path, late):
    (helper := tmp_path / "names.py").write_text("NAME = 'b'\n")
    (file := tmp_path / "main.py").write_text(
        "from langgraph.graph import StateGraph\nfrom names import NAME\n\n"
        "g = StateGraph(dict)\ng.add_node('a', print)\ng.add_node(NAME, print)\n"
    )
    document = open_document(locate(file), kinds())
    rename(document, "a", "ours")
    outside(document, "from langgraph", "# Theirs.\nfrom langgraph")
    take = document.prepare_merge()()
    if late:
        helper.write_text("NAME = 'c'\n")
    with mock.patch.object(written, "read_program", wraps=written.read_program) as read:
        assert take()
    assert read.called == late
    assert {x.name for x in document.project.root.nodes} == {"ours", "c" if late else "b"}
