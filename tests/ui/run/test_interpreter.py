"""A project whose own Python cannot run graphs."""

import sys
import venv

from tests.ui.run.test_choices_and_ide import PROGRAM

OFFER = "Use the editor’s Python"


def test_the_editors_python_is_offered_goes_on_with_the_run_and_is_remembered(ui, run):
    venv.create(ui.folder / ".venv", symlinks=sys.platform != "win32")
    run.open_python(PROGRAM)
    ui.press("F5")
    ui.until(lambda: ui.find_all(OFFER))
    assert run.status == "The run could not start"
    assert "LangGraph" in run.texts()

    ui.click(OFFER)
    run.submit("Step through")
    assert run.session.paused
    assert not ui.find_all(OFFER)

    ui.run(ui.window.close_document())
    ui.run(ui.window.open(run.file))
    run.spare_nothing()
    assert run.session.runners.python == sys.executable
