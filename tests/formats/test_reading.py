"""What the first release stored is read whole, without running anything."""

import gzip
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from studio.debugger.threads.history import History
from studio.debugger.threads.run_file import read_run
from studio.documents.locating import locate
from studio.evals.results import Evaluations
from studio.protocol.wire import decode
from tests.support.cli import sgstudio
from tests.support.release import RELEASE_1, call, copy_release, replace_in, said

PRINTED = json.loads(gzip.decompress((RELEASE_1 / "printed.json.gz").read_bytes()))
RECORDS = json.loads((RELEASE_1 / "records.json").read_bytes())
RENAMED = {}
"""By a record's name and a field's name in the first release, the attribute that holds it now."""


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    return copy_release(tmp_path_factory.mktemp("release") / "我的 项目")


def without_additions(found, old):
    """`found`, less the members that the first release did not print."""
    if isinstance(found, dict) and isinstance(old, dict):
        return {key: without_additions(found[key], old[key]) for key in old if key in found}
    if isinstance(found, list) and isinstance(old, list) and len(found) == len(old):
        return list(map(without_additions, found, old))
    return found


def assert_holds(found, golden):
    match golden:
        case {"record": record, "fields": fields}:
            for name, value in fields.items():
                assert_holds(getattr(found, RENAMED.get((record, name), name)), value)
        case {"bytes": digits}:
            assert found == bytes.fromhex(digits)
        case {"dict": items}:
            assert list(found) == list(items)
            assert_holds(list(found.values()), list(items.values()))
        case {"tuple": items}:
            assert isinstance(found, tuple)
            assert_holds(list(found), items)
        case list():
            assert isinstance(found, list)
            for item, value in zip(found, golden, strict=True):
                assert_holds(item, value)
        case _:
            assert (found, type(found)) == (golden, type(golden))


@pytest.mark.parametrize("golden", RECORDS, ids=lambda golden: golden["record"])
def test_every_field_of_a_stored_record_keeps_its_value(untouched, golden):
    place = golden["at"]
    query = "SELECT data FROM events WHERE thread = :thread AND number = :number"
    if "version" in place:
        query = "SELECT shape FROM versions WHERE hash = :version"
    with closing(sqlite3.connect(untouched / place["project"] / ".sgstudio/runs.sqlite")) as db:
        (data,) = db.execute(query, place).fetchone()
    assert_holds(decode(data), golden)


@pytest.mark.parametrize("target", PRINTED)
def test_threads_are_printed_as_the_first_release_printed_them(untouched, target):
    listed = [old["thread"] for old in PRINTED[target]]
    assert without_additions(call("threads", untouched / target), listed) == listed
    for old in PRINTED[target]:
        thread = (untouched / target, "--thread", old["thread"]["id"])
        for command in ("history", "state", "trace"):
            found = without_additions(call(command, *thread), old[command])
            assert found == old[command], (command, thread)
        for step in old["history"]:
            assert call("state", *thread, "--at", step["id"])["next"] == step["next"]


def test_a_fork_differs_from_its_origin_by_its_edits(untouched):
    thread = ("--thread", "done")
    target = untouched / "written/agent.py"
    fork = next(step for step in call("history", target, *thread) if step["source"] == "fork")
    differences = call("compare", target, fork["parent"], fork["id"], *thread)["differences"]
    assert sorted(differences) == ["messages", "parcel"]
    assert differences["parcel"] == [{"weight": 2, "speed": "fast"}, {"weight": 4, "speed": "fast"}]
    assert [side[0]["content"] for side in differences["messages"]] == [
        "How much to Lyon?",
        "Edited",
    ]


def test_a_shared_run_has_its_picture(untouched):
    file = untouched / "shared.sgrun"
    assert said(call("state", file, "--thread", "done"))[-1] == "Refunded $34, low."
    shared, drawn = (call("graph", target) for target in (file, untouched / "desk"))
    assert {(edge["from"], edge["to"], edge["label"]) for edge in shared["edges"]} == {
        (edge["from"], edge["to"], edge["label"]) for edge in drawn["edges"]
    }
    run = read_run(file)
    assert (run.branch, run.positions["refund"]) == (1, (40.5, 600))


def test_stored_results_are_read(untouched):
    with closing(History(locate(untouched / "desk"))) as history:
        kept = Evaluations(history)
        assert kept.ids() == ["1a2d5b65063dca"]
        found = kept.read("1a2d5b65063dca").as_data()
    file = RELEASE_1 / "desk/sgstudio/evaluations/graph.toml/1a2d5b65063dca.json"
    old = json.loads(file.read_bytes())
    assert without_additions(found, old) == old
    state = call("state", untouched / "desk", "--thread", old["results"][0]["thread"])
    assert said(state)[-1] == "Refunded $34, high."


@pytest.mark.parametrize("target", ["desk", "notes"])
def test_a_drawn_project_has_no_errors(untouched, target, monkeypatch):
    monkeypatch.setenv("DESK_API_KEY", "made-up")
    assert [
        found for found in call("check", untouched / target) if found["severity"] == "error"
    ] == []


def test_versions_of_a_drawn_project_are_listed_compared_and_restored(release):
    desk = release / "desk"
    saved = (desk / "graph.toml").read_bytes()
    assert [(version["hash"], version["name"]) for version in call("versions", desk)] == [
        ("9f6c876ef6923633", "released 版"),
        ("bbaee589c82c9259", "first draft"),
    ]
    assert call("versions", desk, "released 版") == []
    assert [(x["name"], x["old"], x["new"]) for x in call("versions", desk, "first draft")] == [
        ("agent.system", "Be kind about order {order_id}.", "Be brief about order {order_id}.")
    ]
    call("versions", desk, "first draft", "--restore")
    assert (desk / "graph.toml").read_bytes() == saved.replace(b"Be brief", b"Be kind")


def test_a_version_of_a_program_restores_its_other_modules(release):
    agent, module = release / "written/agent.py", release / "written/parcels.py"
    program, classes = agent.read_bytes(), module.read_bytes()
    assert [version["name"] for version in call("versions", agent)] == ["two speeds", "one speed"]
    replace_in(agent, "Quote a price.", "Haggle.")
    call("versions", agent, "one speed", "--restore")
    assert agent.read_bytes() == program
    assert module.read_bytes() == classes.replace(b'    SLOW = "slow"\n', b"")


@pytest.fixture
def package(release):
    with zipfile.ZipFile(release / "package.zip") as archive:
        archive.extractall(release / "package")
    return release / "package"


def test_an_export_replaces_the_files_in_its_record_without_asking(release, package):
    replace_in(release / "desk/graph.toml", "Be brief", "Be quick")
    assert call("export", release / "desk", "-o", package)["kept"] == []
    code = "".join(file.read_text("utf-8") for file in package.glob("order_desk/*.py"))
    assert "Be quick" in code and "Be brief" not in code
    assert (package / "order_desk/server/__main__.py").is_file()
    assert not (package / "order_desk/server.py").exists()


def test_an_export_knows_a_hand_edit_from_its_record(release, package):
    nodes = package / "order_desk/nodes.py"
    replace_in(nodes, "Refunded", "Paid back")
    edited = nodes.read_bytes()
    replace_in(release / "desk/graph.toml", "Be brief", "Be quick")
    refused = sgstudio("export", release / "desk", "-o", package)
    assert refused.status == 2 and "by hand to order_desk/nodes.py. " in refused.err
    kept = call("export", release / "desk", "-o", package, "--edited", "keep")["kept"]
    assert (kept, nodes.read_bytes()) == (["order_desk/nodes.py"], edited)
