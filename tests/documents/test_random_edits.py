import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from studio.documents.opening import open_document
from tests.support.random_edits import meaning, random_edit
from tests.support.written import kinds


def windows(data):
    return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n").rstrip()


@pytest.mark.parametrize(
    ("sample", "change"), [("review-loop", bytes), ("commented", bytes), ("commented", windows)]
)
@settings(max_examples=60, phases=[Phase.generate])
@given(data=st.data())
def test_saving_keeps_the_model_and_undoing_restores_the_bytes(open_sample, sample, change, data):
    document = open_sample(sample, change)
    project, file = document.project, document.target.file
    original = file.read_bytes()
    for _ in range(data.draw(st.integers(3, 14))):
        random_edit(project, data.draw)
    edited = meaning(project)
    document.save()
    saved = file.read_bytes()
    assert meaning(open_document(document.target, kinds()).project) == edited

    while project.done:
        project.undo()
    document.save()
    assert file.read_bytes() == original

    while project.undone:
        project.redo()
    assert meaning(project) == edited
    document.save()
    assert file.read_bytes() == saved


@settings(max_examples=40, phases=[Phase.generate])
@given(data=st.data())
def test_a_reload_takes_any_outside_edit_and_can_be_undone(open_sample, data):
    ours = open_sample("commented")
    before = meaning(ours.project)
    theirs = open_document(ours.target, kinds())
    for _ in range(data.draw(st.integers(1, 8))):
        random_edit(theirs.project, data.draw)
    theirs.save()
    ours.reload()
    assert meaning(ours.project) == meaning(theirs.project)
    assert not ours.modified

    for _ in range(3):
        random_edit(ours.project, data.draw)
    ours.save()
    assert meaning(open_document(ours.target, kinds()).project) == meaning(ours.project)
    while ours.project.done:
        ours.project.undo()
    assert meaning(ours.project) == before
