"""Runs an example with the installed product, as a user who has no checkout would."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import studio.ui.app.window
from studio.documents.starters import copy_example, examples

assert Path(studio.ui.app.window.__file__).is_relative_to(sys.prefix)
example = next(example for example in examples() if example.title == "Order desk")
with tempfile.TemporaryDirectory() as scratch:
    project = copy_example(example, Path(scratch)).folder
    command = Path(sys.executable).with_name("sgstudio")
    given = json.dumps({"messages": "Where is my order A123?"})
    result = json.loads(
        subprocess.check_output([command, "run", project, "--input", given, "--json"])
    )
    assert result["status"] == "waiting", result
    subprocess.run([command, "graph", project, "-o", project / "graph.png"], check=True)
print(f"{example.title} ran from the installed package.")
