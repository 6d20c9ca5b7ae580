"""A case has a memory of its own, which lasts for all its turns."""

import json

from tests.support.cli import sgstudio
from tests.support.debugger import write_program


def test_a_case_remembers_across_a_question_and_no_other_case_does(tmp_path):
    body = """
        from langgraph.types import interrupt
        def note(state, runtime):
            runtime.store.put(("notes",), str(len(runtime.store.search(("notes",)))), {})
        def recall(state, runtime):
            interrupt("Go on?")
            return {"n": len(runtime.store.search(("notes",)))}
        graph = chain(note, recall).compile()
    """
    case = {"input": {}, "answers": [True], "expect": [{"key": "n", "exact": 1}]}
    (cases := tmp_path / "own.jsonl").write_text(json.dumps(case))
    result = sgstudio("test", write_program(tmp_path, body), cases, "--repeat", 3)
    assert "3 of 3 passed" in result.out, result
