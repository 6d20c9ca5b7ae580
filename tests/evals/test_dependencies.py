"""A case holds the context that its run had, and its result follows the data that it read."""

from tests.support.cli import sgstudio
from tests.support.debugger import write_program

PROGRAM = """
    @dataclass
    class Context:
        user: str = "guest"
    def greet(state, runtime):
        with open("greeting.txt") as greeting:
            return {"value": greeting.read() + runtime.context.user}
    graph = StateGraph(State, Context).add_node(greet).add_edge(START, "greet").compile()
"""


def test_a_saved_case_passes_at_once_and_goes_stale_with_its_data(tmp_path):
    file, ann = write_program(tmp_path, PROGRAM), ("--context", {"user": "ann"})
    (tmp_path / "greeting.txt").write_text("Hello, ")
    sgstudio("run", file, "--thread", "t", *ann)
    refused = sgstudio("cases", file, "--from-thread", "t")
    assert refused.status == 2 and "context values user" in refused.err
    assert not (tmp_path / "agent.cases.jsonl").exists()
    sgstudio("cases", file, "--from-thread", "t", *ann)
    assert sgstudio("test", file).status == 0

    def is_stale():
        return sgstudio("cases", file, "--json").json[0]["#result"]["stale"]

    assert not is_stale()
    (tmp_path / "greeting.txt").write_text("Hi, ")
    assert is_stale()
