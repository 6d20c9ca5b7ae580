"""No command overwrites a file that it did not write, unless it is told to."""

import json

import pytest

from studio.documents.starters import copy_example, examples
from tests.support.cli import sgstudio

COMMANDS = {
    "a.py": ["export", "-o"],
    "a.mmd": ["graph", "-o"],
    "a.svg": ["graph", "-o"],
    "a.sgrun": ["share", "-o"],
    "a.xml": ["test", "--junit"],
    "a.sqlite": ["threads", "--thread", "t", "--export"],
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    example = next(each for each in examples() if each.folder.name == "graded-retrieval")
    folder = copy_example(example, tmp_path_factory.mktemp("project")).folder
    given = {"question": "How is tea stored?"}
    assert sgstudio("run", folder, "--thread", "t", "--input", given).status == 0
    (folder / "cases.jsonl").write_text(json.dumps({"name": "one", "input": given}) + "\n")
    (folder / ".env").write_text("MODE=test\n")
    return folder


@pytest.mark.parametrize("name", COMMANDS)
def test_only_our_own_unedited_output_is_replaced_unasked(project, tmp_path, qapp, name):
    def write(*more):
        command, *options = COMMANDS[name]
        return sgstudio(command, project, *options, file, *more)

    file = tmp_path / name
    file.write_text("mine")
    refused = write()
    assert refused.status == 2 and "--overwrite" in refused.err and file.read_text() == "mine"
    assert write("--overwrite").status == 0 and file.read_bytes() != b"mine"
    assert write().status == 0
    file.write_bytes(edited := file.read_bytes() + b"# edited")
    assert write().status == 2 and file.read_bytes() == edited


@pytest.mark.parametrize(
    "name", ["graph.toml", "cases.jsonl", ".env", "notes/brewing.md", ".sgstudio/runs.sqlite"]
)
def test_the_projects_own_files_are_never_overwritten(project, tmp_path, name):
    before = (project / name).read_bytes()
    (tmp_path / "link").symlink_to(project / name)
    for command, *options in (COMMANDS["a.mmd"], COMMANDS["a.sqlite"]):
        for file in (project / name, tmp_path / "link"):
            refused = sgstudio(command, project, *options, file, "--overwrite")
            assert refused.status == 2 and "own files" in refused.err
    assert (project / name).read_bytes() == before


def test_the_helpers_of_an_export_follow_the_same_rule(project, tmp_path):
    def export(*more):
        return sgstudio("export", project, "-o", tmp_path / "my-agent.py", *more)

    (helpers := tmp_path / "my_agent_helpers.py").write_text("mine")
    assert export().status == 2 and list(tmp_path.iterdir()) == [helpers]
    assert export("--overwrite").status == 0 and export().status == 0
    helpers.write_text(edited := helpers.read_text("utf-8") + "# edited", "utf-8")
    assert export().status == 2 and helpers.read_text("utf-8") == edited


def test_a_package_takes_the_same_option(project, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert sgstudio("export", project, "-o", tmp_path).status == 2
    assert (tmp_path / "README.md").read_text() == "mine"
    assert sgstudio("export", project, "-o", tmp_path, "--overwrite").status == 0
    assert (tmp_path / "README.md").read_text() != "mine"
