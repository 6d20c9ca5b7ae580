"""`--break-line`, `breakpoint()` and the frames of an error."""

import shutil
from pathlib import Path

import pytest

from tests.runner.test_lines import MARKS, PROGRAMS
from tests.support.cli import sgstudio

DRAWN = """\
format = 1
code = '''
def shout(text):
    return text.upper()
'''

[state]
text = { type = "str" }

[nodes.first]
kind = "python"
code = '''
def first(state):
    return {"text": "a"}
'''

[nodes.second]
kind = "python"
code = '''
def second(state):
    # A comment.
    said = shout(state["text"])
    return {"text": said}
'''

[[edges]]
from = "START"
to = "first"

[[edges]]
from = "first"
to = "second"
"""


@pytest.fixture
def run(tmp_path):
    file = shutil.copy(PROGRAMS / "lines.py", tmp_path)

    def command(name, shape, *options):
        config = {"shape": shape, "customer": "ann"}
        return sgstudio(name, f"{file}:make", "--config", config, "--thread", "t", *options)

    return command


def test_a_command_ends_at_the_line_and_goes_on_only_by_starting_the_node_again(run):
    option = ("--break-line", f"lines.py:{MARKS['doubled']} if number", "--json")
    result = run("run", "plain", "--input", {}, *option).json
    inner, outer = result["frames"]
    assert (result["status"], result["reason"], result["next"]) == (
        "paused",
        "breakpoint",
        ["add_up"],
    )
    assert (Path(inner["file"]).name, inner["line"]) == ("lines.py", MARKS["doubled"])
    assert (inner["locals"], outer["function"]) == ({"number": "1", "twice": "2"}, "add_up")
    assert "--restart-node" in run("resume", "plain").err
    again = run("resume", "plain", "--restart-node", *option).json
    assert again["frames"][0]["locals"]["number"] == "2"


def test_a_call_of_breakpoint_pauses_like_a_line(run):
    out = run("run", "stops", "--input", {}).out
    assert "turn = 0" in out and "breakpoint() in stops" in out and "--restart-node" in out


def test_the_frames_of_an_error_have_their_locals(run):
    inner, outer = run("run", "fails", "--input", {}, "--json").json["error"]["frames"]
    assert (inner["locals"], outer["function"]) == ({"top": "6", "bottom": "0"}, "fails")


@pytest.mark.parametrize(
    ("option", "says"),
    [
        ("lines.py", "is not FILE:LINE"),
        ("lines.py:0", "Lines count from 1"),
        ("lines.py:3", "never comes to line 3"),
        ("lines.py:99999", "never comes to line 99999"),
        ("gone.py:3", "cannot be read"),
        (f"lines.py:{MARKS['first']} if (", "not a Python expression"),
        (f"{pytest.__file__}:5", "part of a library"),
    ],
)
def test_a_wrong_line_is_refused(run, option, says):
    result = run("run", "plain", "--input", {}, "--break-line", option)
    assert result.status == 2 and says in result.err


def test_a_drawn_project_breaks_at_a_line_of_its_file_or_of_its_export(tmp_path):
    (tmp_path / "graph.toml").write_text(DRAWN)
    sgstudio("export", tmp_path, "-o", tmp_path / "out.py")
    exported = (tmp_path / "out.py").read_text().splitlines().index("    return text.upper()") + 1

    def places(option):
        result = sgstudio("run", tmp_path, "--input", {}, "--break-line", option, "--json")
        return [frame["place"] for frame in result.json["frames"]]

    assert places("graph.toml:21") == ["node second, line 3"]
    in_shared = ["shared code, line 2", "node second, line 3"]
    assert places("graph.toml:4") == places(f"drawn_graph.py:{exported}") == in_shared
    refused = sgstudio("run", tmp_path, "--break-line", "graph.toml:8")
    assert "not in a code field" in refused.err
