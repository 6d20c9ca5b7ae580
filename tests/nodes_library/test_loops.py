"""A loop gets all its rounds, and no more, however it was last left."""

import json

import pytest

from studio.checks import check_project
from studio.core.errors import StudioError
from tests.support.cli import sgstudio
from tests.support.graphs import MESSAGES, Thread, debugger_of, graph_of, kinds, project_of

STATE = """[{0}state]
log = {{ type = "list[str]" }}
plan = {{ type = "str" }}
rounds = {{ type = "int" }}
turns = {{ type = "int" }}
"""
# Each letter of the plan says what one visit does: go on, leave, fail or ask.
WORK = """
def work(state):
    plan, log = state.get("plan", ""), [*state.get("log", []), f"w{state['rounds']}"]
    assert plan[:1] != "f"
    if plan[:1] == "a":
        interrupt("?")
    return Command(update={"plan": plan[1:], "log": log}, goto={"l": %r}.get(plan[:1], %r))
"""


def jump(source, target, label="", graph=""):
    text = f'[[{graph}edges]]\nfrom = "{source}"\nto = "{target}"\n'
    return text + (f'kind = "goto"\nlabel = "{label}"\n' if label else "")


def work(leave, on="loop", graph=""):
    code = json.dumps((WORK % (leave, on)).replace("'END'", "END"))
    node = f'[{graph}nodes.work]\nkind = "python"\ncode = {code}\n'
    return node + jump("work", leave, "leave", graph) + jump("work", on, "on", graph)


def loop(name, again, done, counter="rounds", limit=3, graph=""):
    node = f'[{graph}nodes.{name}]\nkind = "loop"\nlimit = {limit}\ncounter = "{counter}"\n'
    return node + jump(name, again, "again", graph) + jump(name, done, "done", graph)


def idle(name, to):
    return f'[nodes.{name}]\nkind = "set_state"\n' + jump(name, to)


def thread_of(text, first="work", **options):
    return Thread(graph_of(project_of(STATE.format("") + text, "START", first)), **options)


def log(thread, plan, **more):
    return " ".join(thread.run({"plan": plan, "log": [], **more})["log"])


PLAIN = work("END") + loop("loop", "work", "END")


@pytest.mark.parametrize("streamed", [False, True])
def test_after_another_route_an_error_or_new_input(streamed):
    thread = thread_of(PLAIN, streamed=streamed)
    assert log(thread, "gl") == "w0 w1"
    assert log(thread, "") == "w0 w1 w2"
    with pytest.raises(AssertionError):
        log(thread, "ggf")
    assert log(thread, "ga") == "w0" and thread.questions
    assert log(thread, "", rounds=2) == "w0 w1 w2"


def test_an_answer_goes_on_with_the_count():
    thread = thread_of(PLAIN)
    log(thread, "ga")
    assert thread.answer("yes")["log"] == ["w0", "w1", "w2"]


def test_an_inner_loop_that_was_left_early_starts_afresh():
    loops = loop("loop", "work", "outer") + loop("outer", "work", "END", "turns", 2)
    assert log(thread_of(work("outer") + loops), "gl") == "w0 w1 w0 w1 w2"


def test_an_inner_loop_whose_test_comes_first():
    loops = loop("loop", "work", "outer") + loop("outer", "loop", "END", "turns", 2)
    assert log(thread_of(work("outer") + loops, "loop"), "gl") == "w1 w2 w1 w2"


def test_a_cycle_around_a_loop_gives_it_all_its_rounds():
    routes = '[{ when = "len(state[\'log\']) > 4", to = "END" }, { to = "work" }]'
    ask = '[nodes.ask]\nkind = "set_state"\n[[routers]]\nfrom = "ask"\nkind = "rules"\n'
    around = f"{idle('thank', 'ask')}{idle('sorry', 'ask')}{ask}routes = {routes}\n"
    thread = thread_of(work("thank") + loop("loop", "work", "sorry") + around)
    assert log(thread, "gl") == "w0 w1 w0 w1 w2"


TOOLS = '[nodes.tools]\nkind = "tools"\ntools = ["clock"]\n[tools.clock]\nkind = "time"\n'


def unlimited(text, first="work"):
    text = text.replace('interrupt(\\"?\\")', "pass")  # With that, `work` would ask a person.
    problems = check_project(project_of(STATE.format("") + text, "START", first), kinds())
    return [problem.node for problem in problems if problem.code == "unlimited-cycle"]


def python(name, to, body="return None", start="def"):
    code = f"{start} {name}(state): {body}"
    return f'[nodes.{name}]\nkind = "python"\ncode = "{code}"\n' + jump(name, to)


INNER = '[nodes.plan]\nkind = "subgraph"\ngraph = "g"\n[graphs.g.nodes.a]\nkind = "set_state"\n'
INNER += STATE.format("graphs.g.") + jump("START", "a", graph="graphs.g.") + jump("plan", "work")


@pytest.mark.parametrize("first", ["plan", "work"])
@pytest.mark.parametrize(
    "plan",
    [
        idle("plan", "work"),
        python("plan", "work"),
        python("plan", "work", "return {'turns': 1}", "async def"),
        python("plan", "work", "return Command(update={'turns': 1})"),
        python("plan", "work").replace("code =", "timeout = 30\ncode ="),
        INNER,
    ],
    ids=["form", "python", "async", "command", "timeout", "subgraph"],
)
def test_a_way_back_from_outside_the_body_gives_all_rounds_and_is_flagged(plan, first):
    text = work("plan") + plan + loop("loop", "work", "END")
    assert log(thread_of(text, first, awaited=True), "gl") == "w0 w1 w0 w1 w2"
    assert unlimited(text, first) == ["loop"]


def test_a_second_loop_limits_the_way_back():
    outer = loop("outer", "plan", "END", "turns", 2)
    text = work("outer") + idle("plan", "work") + loop("loop", "work", "END") + outer
    assert log(thread_of(text, "plan"), "glglgl") == "w0 w1 w0 w1"
    assert unlimited(text, "plan") == []


def test_a_person_limits_the_way_back():
    text = work("ask") + python("ask", "work", "interrupt('?')") + loop("loop", "work", "END")
    assert unlimited(text) == []


@pytest.mark.parametrize(
    ("text", "plan", "wanted"),
    [
        (work("fix") + idle("fix", "work") + loop("loop", "start", "END"), "gl", "w0 w1 w1 w2"),
        (
            work("other") + loop("loop", "work", "END") + loop("other", "work", "END", "turns"),
            "glgl",
            "w0 w1 w1 w2 w2",
        ),
        (
            work("inner")
            + loop("inner", "fix", "loop", "turns")
            + idle("fix", "work")
            + loop("loop", "work", "END"),
            "gl",
            "w0 w1 w1 w2",
        ),
    ],
)
def test_a_detour_within_a_round_keeps_the_count(text, plan, wanted):
    text += idle("start", "work")
    assert log(thread_of(text, "start"), plan) == wanted
    assert unlimited(text, "start") == []


def test_a_models_tool_calls_are_part_of_its_round():
    text = f"""[state]
        {MESSAGES}
        rounds = {{ type = "int" }}
        [nodes.work]
        kind = "python"
        code = '''
def work(state):
    if state["messages"][-1].type == "tool":
        return Command(update={{"messages": [AIMessage("Done")]}}, goto="loop")
    call = {{"name": "clock", "args": {{}}, "id": str(len(state["messages"]))}}
    return Command(update={{"messages": [AIMessage("", tool_calls=[call])]}}, goto="tools")
'''
    """
    text += TOOLS + jump("work", "loop", "on") + jump("work", "tools", "call")
    project = project_of(
        text + jump("tools", "work") + loop("loop", "work", "END"), "START", "work"
    )
    said = Thread(graph_of(project)).say("Hi")["messages"]
    assert [message.text for message in said].count("Done") == 3
    assert "unlimited-cycle" not in [problem.code for problem in check_project(project, kinds())]


def test_a_subgraph_counts_for_itself():
    inner = "graphs.g."
    text = (
        '[nodes.sub]\nkind = "subgraph"\ngraph = "g"\n'
        + jump("sub", "outer")
        + loop("outer", "sub", "END", limit=2)
        + STATE.format(inner)
        + jump("START", "work", graph=inner)
        + work("END", graph=inner)
        + loop("loop", "work", "END", graph=inner)
    )
    assert log(thread_of(text, "sub"), "gl") == "w0 w1 w0 w1 w2"


def test_a_pydantic_state_and_a_counter_that_is_no_python_name():
    text = loop("loop", "loop", "END", "{}", 2) + jump("START", "loop")
    for head, key in (('state_class = "pydantic"', "n"), ("", "my count")):
        project = project_of(f'{head}\n[state]\n"{key}" = {{ type = "int" }}\n{text.format(key)}')
        steps = graph_of(project).stream({key: 7})
        assert [step["loop"][key] for step in steps if "loop" in step] == [1, 0]


def test_neither_a_step_nor_a_path_stops_at_the_reset(tmp_path):
    text = f"format = 1\n{STATE.format('')}{PLAIN}{jump('START', 'work')}"
    (tmp_path / "graph.toml").write_text(text)
    with debugger_of(tmp_path) as debugger:
        debugger.run({"plan": "gl"})
        debugger.run({"log": []}, "pause")
        assert debugger.held == ["work"]
        debugger.go("continue")
        assert debugger.values["log"] == ["w0", "w1", "w2"] and not debugger.notices
    case = {"input": {"plan": "gl"}, "expect": [{"path": ["work", "loop", "work"]}]}
    (tmp_path / "cases.jsonl").write_text(json.dumps(case))
    assert sgstudio("test", tmp_path).status == 0


@pytest.mark.parametrize("first", ["ask", "loop"])
@pytest.mark.parametrize("done", ["sorry", "ask"])
def test_a_cycle_around_a_loop_whose_test_comes_first(first, done):
    routes = '[{ when = "len(state[\'log\']) > 3", to = "END" }, { to = "loop" }]'
    ask = '[nodes.ask]\nkind = "set_state"\n[[routers]]\nfrom = "ask"\nkind = "rules"\n'
    around = f"{idle('thank', 'ask')}{idle('sorry', 'ask')}{ask}routes = {routes}\n"
    thread = thread_of(work("thank") + loop("loop", "work", done, limit=4) + around, first)
    assert log(thread, "gl") == "w1 w2 w1 w2 w3"


def test_a_way_back_that_takes_its_error_route():
    ask = '[nodes.ask]\nkind = "python"\ncode = "def ask(state): assert len(state[\'log\']) > 4"\n'
    failed = jump("ask", "work", "failed") + "on_error = true\n"
    thread = thread_of(work("ask") + loop("loop", "work", "ask") + ask + failed)
    assert log(thread, "gl") == "w0 w1 w0 w1 w2"


def test_a_subgraph_that_resets_the_count_is_still_stepped_into(tmp_path):
    text = work("END") + INNER + loop("loop", "work", "END") + jump("START", "plan")
    (tmp_path / "graph.toml").write_text(f"format = 1\n{STATE.format('')}{text}")
    with debugger_of(tmp_path) as debugger:
        debugger.run({"rounds": 2}, "pause")
        debugger.go("into")
        assert debugger.held == ["plan/a"]
        debugger.go("continue")
        assert debugger.values["log"] == ["w0", "w1", "w2"] and not debugger.notices


def telling(name, to):
    values = 'values = [{ key = "plan", value = "{rounds} rounds" }]'
    return f'[nodes.{name}]\nkind = "set_state"\n{values}\n' + jump(name, to)


def test_what_follows_a_loop_can_read_its_count():
    thread = thread_of(work("END") + loop("loop", "work", "tell") + telling("tell", "END"))
    assert [thread.run({"plan": ""})["plan"] for _ in range(2)] == ["3 rounds"] * 2


def test_an_outer_loop_that_ends_leaves_the_inner_count():
    loops = loop("loop", "work", "outer") + loop("outer", "work", "END", "turns", 2)
    result = thread_of(work("END") + loops).run({})
    assert (len(result["log"]), result["rounds"]) == (6, 3)


def test_two_loops_in_a_row_may_share_a_count():
    second = python("more", "second", "return {'log': [*state['log'], 'm']}")
    text = work("END") + loop("loop", "work", "more") + second + loop("second", "more", "END")
    assert log(thread_of(text), "") == "w0 w1 w2 m m m"


def test_a_jump_out_of_a_subgraph_gives_all_rounds_in_the_next_run_too():
    inner = '[nodes.s]\nkind = "subgraph"\ngraph = "g"\n' + STATE.format("graphs.g.")
    inner += '[graphs.g.nodes.h]\nkind = "handoff"\nparent = "work"\n'
    inner += jump("START", "h", graph="graphs.g.") + jump("s", "work", "work")
    thread = thread_of(inner + PLAIN, "s")
    assert [log(thread, "") for _ in range(2)] == ["w0 w1 w2"] * 2


def lost_counts(project):
    return [problem for problem in check_project(project, kinds()) if problem.code == "lost-count"]


RULES = """[nodes.ask]
kind = "set_state"
[[routers]]
from = "ask"
kind = "rules"
routes = [{ when = "len(state['log']) < 4", to = "work" }, { to = "tell" }]
"""
CODED = """[nodes.ask]
kind = "set_state"
[[routers]]
from = "ask"
kind = "python"
code = "def route(state): return 'work' if len(state['log']) < 4 else 'tell'"
routes = [{ to = "work" }, { to = "tell" }]
"""
TELL_INSIDE = '[nodes.tell]\nkind = "subgraph"\ngraph = "g"\n' + STATE.format("graphs.g.")
TELL_INSIDE += jump("START", "tell", graph="graphs.g.")
SHARED = "code = \"def told(state): return {'plan': str(state['rounds']) + ' rounds'}\"\n"
READERS = {
    "form": STATE.format("") + telling("tell", "END"),
    "code": STATE.format("") + python("tell", "END", "return {'turns': state['rounds']}"),
    "shared code": SHARED + STATE.format("") + python("tell", "END", "return told(state)"),
    "subgraph": STATE.format("")
    + TELL_INSIDE
    + telling("tell", "END").replace("[no", "[graphs.g.no").replace("[edges", "[graphs.g.edges"),
    "output": STATE.format("").replace('" }', '", output = true }') + idle("tell", "END"),
}


@pytest.mark.parametrize("ask", [RULES, CODED], ids=["rules", "code"])
@pytest.mark.parametrize("reader", READERS)
def test_a_count_that_would_be_lost_is_refused_and_right_after_the_fix(ask, reader):
    text = READERS[reader] + work("END") + loop("loop", "work", "ask") + ask
    project = project_of(text, "START", "work")
    with pytest.raises(StudioError, match="sets “rounds” to 0"):
        graph_of(project)

    (problem,) = lost_counts(project)
    problem.fix.apply(project)

    plain = []
    while len(plain) < 4:
        for rounds in range(1, 4):
            plain.append(f"w{rounds - 1}")
    result = graph_of(project).invoke({})
    assert (result["log"], result["rounds"]) == (plain, rounds)


@pytest.mark.parametrize(
    "after",
    [
        idle("tell", "END"),
        python("tell", "END", "print(state)"),
        python("tell", "later", "return {'rounds': 7}") + telling("later", "END"),
        telling("tell", "second") + loop("second", "tell", "END"),
        TELL_INSIDE + loop("tell", "tell", "END", graph="graphs.g."),
    ],
    ids=["unread", "printed", "set again", "another loop", "a subgraph's loop"],
)
def test_a_way_back_is_allowed_where_nothing_misses_the_count(after):
    text = work("END") + loop("loop", "work", "before") + telling("before", "ask") + RULES
    assert len(thread_of(text + after).run({})["log"]) == 6


def test_a_count_that_a_jump_out_of_a_subgraph_would_cost_is_refused():
    inner = '[nodes.s]\nkind = "subgraph"\ngraph = "g"\n' + STATE.format("graphs.g.")
    inner += '[graphs.g.nodes.h]\nkind = "handoff"\nparent = "TO"\n'
    inner += jump("START", "h", graph="graphs.g.") + jump("s", "TO", "on")
    text = inner + work("END") + loop("loop", "work", "tell") + telling("tell", "END")
    with pytest.raises(StudioError, match="Put a node on its way to “work”"):
        thread_of(text.replace("TO", "work"), "s")
    thread = thread_of(text.replace("TO", "between") + idle("between", "work"), "s")
    assert [thread.run({"plan": ""})["plan"] for _ in range(2)] == ["3 rounds"] * 2
