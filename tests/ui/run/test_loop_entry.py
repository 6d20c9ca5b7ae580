"""The node that resets a loop's count is not drawn, so its edge is START's."""

LOOP = """format = 1
edges = [
    { from = "START", to = "work" },
    { from = "work", to = "loop" },
    { from = "loop", to = "work", kind = "goto", label = "again", outcome = "again" },
    { from = "loop", to = "END", kind = "goto", label = "done", outcome = "done" },
]
state = { rounds = { type = "int" } }
nodes = { work = { kind = "set_state" }, loop = { kind = "loop" } }
"""


def test_the_edge_from_start_into_a_loop_is_shown_as_taken(run):
    run.open_toml(LOOP)
    run.start()
    assert {("START", "work"), ("work", "loop"), ("loop", "END")} <= run.taken()
    assert run.parts.timeline.middleware.isHidden()
