"""A plug-in's own field types, from the manual's example to the inspector."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel

from studio.model.kinds.renaming import rename_key
from tests.support.canvas import project

MANUAL = (Path(__file__).parents[2] / "docs/contributing/extending.md").read_text(encoding="utf-8")
KEY_LIST = re.search(r"### Adding a field type.*?```python\n(.*?)```", MANUAL, re.DOTALL)[1]
KINDS = """
from studio.model.kinds import NodeKind


class Stars(FieldType):
    empty = 0
    widget = "rating_widgets:StarsControl"

    def accepts(self, field, value):
        return type(value) is int and 0 <= value <= 5

    def expected(self, field):
        return "up to five stars"


class Lost(FieldType):
    widget = "rating_widgets:Missing"


class Rate(NodeKind):
    id, title, category = "rate", "Rate", "People"
    fields = (KEYS, Field("stars", "Stars", Stars()), Field("lost", "Lost", Lost()))

    def write(self, part, code):
        name, values = code.name("rate"), dict.fromkeys(part["keys"].split(), "*" * part["stars"])
        code.add(f"def {name}(state): return {values!r}")
        return name
"""
WIDGETS = """
from PySide6.QtWidgets import QSpinBox

from studio.ui.forms.controls import FieldControl


class StarsControl(FieldControl):
    def build(self):
        self.box = QSpinBox(maximum=5)
        self.box.valueChanged.connect(self.choose)
        return self.box

    def refresh(self):
        self.box.blockSignals(True)
        self.box.setValue(self.value or 0)
        self.box.blockSignals(False)
"""
RATED = """format = 1
[state]
text = { type = "str" }
[nodes.a]
kind = "rate"
stars = STARS
[[edges]]
from = "START"
to = "a"
"""


@pytest.fixture(autouse=True)
def site(tmp_path_factory, monkeypatch):
    """The plug-in as pip leaves it, in a folder on the search path."""
    site = tmp_path_factory.mktemp("site")
    (site / "rating.py").write_text(KEY_LIST + KINDS, encoding="utf-8")
    (site / "rating_widgets.py").write_text(WIDGETS)
    (info := site / "rating-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: rating\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[sgstudio.kinds]\nrating = rating\n")
    monkeypatch.syspath_prepend(site)
    yield site
    for module in ("rating", "rating_widgets"):
        sys.modules.pop(module, None)


def test_the_inspector_edits_checks_and_renames_a_plug_ins_fields(ui):
    ui.open(project({"a": (0, 130)}, [("START", "a"), ("a", "END")]))
    workspace = ui.workspace
    kind = workspace.kinds.nodes["rate"]
    assert kind.color == workspace.kinds.nodes["ask"].color
    ui.editor.canvas.operations.add(kind, (300, 200))

    def settings():
        return workspace.graph.nodes[-1].settings

    def shows(text):
        labels = ui.editor.inspector.findChildren(QLabel)
        return any(text in label.text() for label in labels if label.isVisible())

    stars = ui.find("Stars")
    stars.stepUp()
    assert settings()["stars"] == 1
    ui.click("Undo")
    assert "stars" not in settings() and stars.value() == 0
    assert shows("This field cannot be shown")

    keys = ui.fill("Keys", "mark mark")
    ui.until(lambda: shows("“rate” names a key twice"))
    ui.until(lambda: shows("names “mark”, which is not a state key"))
    ui.click("Add the key “mark”")
    rename_key(workspace.project, workspace.kinds, workspace.graph, "mark", "grade")
    assert settings()["keys"] == keys.text() == "grade grade"
    assert workspace.part(workspace.graph.nodes[-1]).usage().reads == {"grade"}


@pytest.mark.parametrize(("stars", "printed"), [("3", "'***'"), ("9", "be up to five stars")])
def test_checking_and_compiling_a_plug_ins_fields_imports_no_qt(site, stars, printed):
    script = """
import sys
from studio.checks import check_project
from studio.compiler import compile_project
from studio.model.kinds import load_kinds
from studio.model.project_file import parse_project

project, kinds = parse_project(sys.argv[1]), load_kinds()
print(check_project(project, kinds) or compile_project(project, kinds).source)
assert "PySide6" not in sys.modules
"""
    command = [sys.executable, "-c", script, RATED.replace("STARS", stars)]
    env = {**os.environ, "PYTHONPATH": str(site), "PYTHONUTF8": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=env)
    assert done.returncode == 0 and printed in done.stdout, done.stderr
