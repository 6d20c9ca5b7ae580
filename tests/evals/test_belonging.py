"""Cases and results belong to one graph, and to the files that it was made of."""

import json
import shutil

from tests.support.cli import sgstudio
from tests.support.debugger import write_program

TWO = """
    def first(state):
        return {"value": "one"}

    def second(state):
        return {"value": "two"}

    graph = StateGraph(State).add_node(first).add_edge(START, "first").compile()
    payer = StateGraph(State).add_node(second).add_edge(START, "second").compile()
    alias = payer
"""
READING = """
    import pathlib

    PROMPT = (pathlib.Path(__file__).parent / "template").read_text()

    def answer(state):
        from conf import RATE
        return {"value": f"{PROMPT} {RATE}"}

    graph = chain(answer).compile()
"""


def listed(target):
    cases = sgstudio("cases", target, "--json").json
    return {case["name"]: case.get("#result", {}).get("status") for case in cases}


def test_each_graph_of_a_file_has_its_own_cases_and_results(tmp_path):
    file, given = write_program(tmp_path, TWO), tmp_path / "given.jsonl"
    graph, payer = f"{file}:graph", f"{file}:payer"
    unnamed = {"name": "any", "input": {"n": 1}, "exact": "one"}
    (tmp_path / "agent.cases.jsonl").write_text(json.dumps(unnamed))
    for target, node in ((graph, "first"), (payer, "second")):
        given.write_text(json.dumps({"name": node, "input": {"n": 1}, "path": [node]}))
        assert sgstudio("cases", target, "--import", given).status == 0

    assert sgstudio("test", graph).status == 0
    assert listed(payer) == {"any": None, "second": None}
    assert sgstudio("test", payer).status == 1
    assert listed(graph) == {"any": "passed", "first": "passed"}
    assert listed(payer) == listed(f"{file}:alias") == {"any": "failed", "second": "passed"}

    assert sgstudio("cases", graph, "--remove", "second").status != 0
    assert sgstudio("cases", graph, "--remove", "first").status == 0
    file.write_text(file.read_text().replace("payer", "renamed"))
    assert listed(f"{file}:renamed") == {"any": "failed", "second": "passed"}
    assert listed(graph) == {"any": "passed"}


def test_a_case_that_never_began_has_its_error_in_one_graph_only(tmp_path):
    file = write_program(tmp_path, TWO)
    lost = {"name": "lost", "input": {"n": 1}, "recording": "gone.sgrun"}
    lines = map(json.dumps, [lost, {"name": "fine", "input": {"n": 1}}])
    (tmp_path / "agent.cases.jsonl").write_text("\n".join(lines))
    for options in ([], ["--case", "lost"]):
        assert sgstudio("test", f"{file}:payer", *options).status == 1
    assert listed(f"{file}:payer") == {"lost": "error", "fine": "passed"}
    assert listed(f"{file}:graph") == {"lost": None, "fine": None}


def test_a_result_is_stale_while_any_file_that_it_depended_on_differs(tmp_path):
    (folder := tmp_path / "before").mkdir()
    (folder / "template").write_text("Be brief.")
    (folder / "conf.py").write_text("RATE = 2")
    (folder / "agent.cases.jsonl").write_text('{"input": {"n": 1}, "exact": "Be brief. 2"}')
    assert sgstudio("test", write_program(folder, READING)).status == 0
    folder = shutil.copytree(folder, tmp_path / "copy")

    def is_stale():
        return sgstudio("cases", folder / "agent.py", "--json").json[0]["#result"]["stale"]

    for file in (folder / "template", folder / "conf.py"):
        assert not is_stale()
        old = file.read_text()
        file.write_text(old + "0")
        assert is_stale()
        file.unlink()
        assert is_stale()
        file.write_text(old)
