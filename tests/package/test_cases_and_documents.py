"""A package's own tests give the verdicts of `sgstudio test`, and it can take documents along."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from studio.debugger import api_keys
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.documents.starters import examples
from tests.support.cli import sgstudio
from tests.support.graphs import kinds
from tests.support.model_server import ModelServer, Reply

EXAMPLES = {example.folder.name: example.folder for example in examples()}
WITHOUT_STUDIO = "import sys; sys.modules.update(studio=None, nodes_library=None)"


def verdicts(package, **env):
    """What pytest says of each case, in a process that cannot import the editor."""
    script = f"{WITHOUT_STUDIO}; import pytest; pytest.main(['-v', 'tests/test_cases.py'])"
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"} | env
    done = subprocess.run([sys.executable, "-c", script], cwd=package, env=env, capture_output=True)
    said = done.stdout.decode()
    return dict(re.findall(r"test_case\[(.*)\] ([A-Z]+)", said)), said


def exported(project, cases):
    (project / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    assert sgstudio("export", project, "-o", project.with_name("out")).status == 0
    return project.with_name("out")


def both_ways(base, expectations):
    """Each holds, so its negation must fail."""
    for number, expected in enumerate(expectations):
        yield {**base, "name": f"holds {number}", "expect": [expected]}
        yield {**base, "name": f"fails {number}", "expect": [{**expected, "not": True}]}


ARTICLE = {
    "input": "tea",
    "answers": [
        {"approved": False, "comment": "Shorter."},
        {
            "node": "editor decides",
            "answer": {"approved": True, "value": "An old draft."},
            "unedited": {"value": "default.value"},
        },
    ],
}
REFUND = {
    "input": "Hello",
    "then": ["My order A123 arrived broken"],
    "answers": [{"node": "support/tools/ask staff", "answer": True}],
}
CASES = {
    "article-approval": both_ways(
        ARTICLE,
        [
            {"path": ["write", "editor decides", "revise", "...", "publish"]},
            {"exact": "A scripted second draft, which heeds “Shorter.”."},
            {"exact": "true", "key": "approved"},
            {"pattern": "^t.a$", "key": "topic"},
            {"python": "def check(state):\n    assert state['draft'] and State"},
            {"status": "done"},
        ],
    ),
    "support-agent": both_ways(
        REFUND,
        [{"tool": "refund", "arguments": {"order_id": "A123"}}, {"contains": "IS REFUNDED"}],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_its_tests_agree_with_the_editors(name, tmp_path):
    project = shutil.copytree(EXAMPLES[name], tmp_path / "project")
    (project / "graph.toml").write_text(
        re.sub(r"delay = .*", "", (project / "graph.toml").read_text("utf-8")), "utf-8"
    )
    cases = [*CASES[name], {"name": "fails unanswered", "input": "My order A1 arrived broken"}]
    found, said = verdicts(exported(project, cases))
    names = [case["name"] for case in cases]
    assert found == {n: "PASSED" if n.startswith("holds") else "FAILED" for n in names}, said
    ours = sgstudio("test", project, "--concurrency", 1, "--json").json["evaluations"][0]
    passed = {result["case"] for result in ours["results"] if result["status"] == "passed"}
    assert passed == {name for name in names if found[name] == "PASSED"}


SERVED = """format = 1
edges = [{ from = "START", to = "a" }]
[state]
messages = { type = "list[AnyMessage]", reducer = "add_messages" }
[models.main]
kind = "openai"
model = "drawn"
base_url = "http://127.0.0.1:9/v1"
key_env = "SHOP_KEY"
[nodes.a]
kind = "chat"
model = "main"
"""


def test_a_test_says_what_it_needs_and_takes_its_model_from_the_environment(tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "graph.toml").write_text(SERVED)
    hello = {"name": "hello", "input": "Hi", "expect": [{"exact": "Hello."}]}
    package = exported(project, [hello, {**hello, "name": "kind", "expect": [{"judge": "Kind"}]}])
    assert "# GRAPH_MAIN_URL=" in (package / ".env.example").read_text()
    assert "It calls 127.0.0.1:9. Set LIVE_TESTS=1" in verdicts(package)[1]
    assert "It needs SHOP_KEY" in verdicts(package, LIVE_TESTS="1")[1]
    with ModelServer(Reply("Hello."), Reply("Hello.")) as server:
        env = {"GRAPH_MAIN_URL": server.url, "GRAPH_MAIN_MODEL": "other", "SHOP_KEY": "k"}
        found, said = verdicts(package, LIVE_TESTS="1", **env)
    assert found == {"hello": "PASSED", "kind": "SKIPPED"} and "judgement needs" in said
    assert [request.body["model"] for request in server.requests] == ["other", "other"]


def test_documents_outside_the_project_go_along_on_request(tmp_path):
    project, out = shutil.copytree(EXAMPLES["repair-desk"], tmp_path / "p"), tmp_path / "out"
    manuals = (project / "manuals").rename(tmp_path / "manuals")
    (manuals / ".hidden.md").write_text("private")
    (manuals / "notes.exe").write_text("no document")
    text = (project / "graph.toml").read_text("utf-8")
    (project / "graph.toml").write_text(text.replace('"manuals"', '"../manuals"'), "utf-8")

    def export(*options):
        notes = sgstudio("export", project, "-o", out, "--json", *options).json["notes"]
        return " ".join(notes), sorted(file.name for file in out.glob("*/documents/manuals/*"))

    notes, files = export()
    assert "--documents" in notes and files == []
    wanted = sorted(file.name for file in (EXAMPLES["repair-desk"] / "manuals").glob("[!.]*"))
    assert export("--documents") == ("", wanted) == export()
    shutil.rmtree(manuals)
    (module,) = out.glob("*/graph.py")
    command = [sys.executable, "-m", f"{module.parent.name}.graph", "The washer will not drain"]
    assert b"pump filter" in subprocess.check_output(command, cwd=out, input=b"")


def test_a_saved_key_does_not_follow_an_address_from_the_environment(tmp_path, monkeypatch):
    (tmp_path / "graph.toml").write_text(SERVED)
    monkeypatch.setattr(api_keys, "saved_key", lambda name, host: "saved")
    program = open_document(locate(tmp_path), kinds()).program()
    assert program.env() == {"SHOP_KEY": "saved"}
    (tmp_path / ".env").write_text("GRAPH_MAIN_URL=http://localhost:9/v1")
    assert "SHOP_KEY" not in program.env()
