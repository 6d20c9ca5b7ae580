"""Retrieve, Memory, an agent and a subgraph as tools, of an Agent and of a Chat and Tools pair."""

import json
from dataclasses import replace

import pytest
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from studio.checks import check_project
from studio.core.paths import path_text
from studio.documents.model_profiles import in_use
from studio.model import clipboard
from studio.model.kinds import Part, editing, renaming
from studio.model.kinds.nesting import follow_into_tools, place_graph
from studio.model.project_file import parse_project
from tests.support.graphs import MESSAGES, Thread, debugger_of, graph_of, kinds, project_of
from tests.support.saving import failures, save_as_case

AGENT = """[nodes.lead]
kind = "agent"
model = "main"
tools = TOOLS
[[edges]]
from = "START"
to = "lead"
"""
PAIR = (
    AGENT.replace('"agent"', '"chat"')
    + """[nodes.run]
kind = "tools"
[[edges]]
from = "run"
to = "lead"
[[routers]]
from = "lead"
kind = "tool_calls"
routes = [{ label = "tool calls", to = "run" }, { label = "answered", to = "END" }]
"""
)
QUIZ = """[tools.quiz]
kind = "subgraph"
graph = "quiz"
[graphs.quiz.state]
topic = { type = "str", input = true, description = "What to ask about" }
answer = { type = "str", output = true }
[graphs.quiz.nodes.ask]
kind = "ask"
question = "{topic}"
output = "answer"
[[graphs.quiz.edges]]
from = "START"
to = "ask"
"""
HELPER = """[tools.helper]
kind = "agent"
model = "helping"
system = "You work for {user}."
tools = ["quiz"]
[models.helping]
kind = "scripted"
replies = [
    { when = "work for {boss}", tool = "quiz", arguments = '{"topic": "{input}"}' },
    { text = "{boss}: {input} is {result}" },
]
"""
callers = pytest.mark.parametrize("caller", [AGENT, PAIR], ids=["agent", "pair"])


def text_of(tools, *calls, caller=AGENT):
    """A project whose model makes these calls at once, and then says what they gave."""
    rows = "".join(
        f"{{ tool = '{name}', arguments = '{json.dumps(given)}', together = true }}, "
        for name, given in calls
    )
    return f"""format = 1
        [state]
        {MESSAGES}
        topic = {{ type = "str" }}
        user = {{ type = "str", context = true, default = '"ada"' }}
        [models.main]
        kind = "scripted"
        replies = [{rows}{{ text = "{{result}}" }}]
        {caller.replace("TOOLS", json.dumps(list(dict(calls))))}
        {tools}"""


def calling(*arguments, **options):
    return parse_project(text_of(*arguments, **options))


def said(values):
    return values["messages"][-1].text


def errors(project):
    found = check_project(project, kinds())
    return [(each.code, each.field) for each in found if each.severity == "error"]


@callers
def test_the_model_searches_documents_and_is_told_their_sources(caller, tmp_path):
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents" / "tea.md").write_text("Steep it.")
    calls = (("find", {"query": query}) for query in ("steep", "oven", " "))
    project = calling('[tools.find]\nkind = "retrieve"', *calls, caller=caller)
    assert said(Thread(graph_of(project, tmp_path)).say("Go")).split("\n") == [
        *("[tea.md]", "Steep it.", "Nothing was found."),
        "The query is empty. Say what to search for.",
    ]


@callers
def test_the_model_remembers_for_the_user_of_the_run(caller):
    tool, store = '[tools.notes]\nkind = "memory"\nuser = "{user}"\n', InMemoryStore()
    save = calling(f'{tool}action = "save"', ("notes", {"fact": "{input}"}), caller=caller)
    search = graph_of(calling(tool, ("notes", {"query": "tea"}), caller=caller))
    assert said(Thread(graph_of(save), store, {"user": "bo"}).say("likes tea")) == "Saved."
    found = [said(Thread(search, store, {"user": user}).say("Go")) for user in ("bo", "cy")]
    assert found == ["likes tea", "Nothing was found."]


@callers
@pytest.mark.parametrize("streamed", [False, True])
def test_parallel_sub_agents_each_get_the_answer_to_their_own_question(caller, streamed):
    calls = (("helper", {"task": task}) for task in ("tea", "milk", "jam"))
    thread = Thread(graph_of(calling(HELPER + QUIZ, *calls, caller=caller)), streamed=streamed)
    thread.say("Go")
    unanswered = {"tea", "milk", "jam"}
    while unanswered:
        last = [question for question in thread.questions if question.value in unanswered][-1]
        unanswered.remove(last.value)
        values = thread.run(Command(resume={last.id: last.value.upper()}))
    assert said(values) == "ada: tea is TEA\nada: milk is MILK\nada: jam is JAM"


@callers
def test_sub_agents_that_are_called_at_once_run_at_once(caller):
    meeting = """[tools.quiz]
kind = "python"
code = '''
import threading
both = threading.Barrier(2, timeout=60)
def quiz(topic: str): return both.wait()
'''"""
    calls = (("helper", {"task": task}) for task in "ab")
    values = Thread(graph_of(calling(HELPER + meeting, *calls, caller=caller))).say("Go")
    assert sorted(line[-1] for line in said(values).split("\n")) == ["0", "1"]


@callers
def test_a_person_approves_a_sub_agent_and_then_its_own_tool(caller):
    tools = (HELPER + QUIZ).replace(']\nkind = "agent"', ']\napproval = true\nkind = "agent"')
    tools = tools.replace('graph = "quiz"', 'graph = "quiz"\napproval = true')
    thread = Thread(graph_of(calling(tools, ("helper", {"task": "tea"}), caller=caller)))
    thread.say("Go")
    asked = []
    for answer in (True, True, "hot"):
        asked.append(thread.questions[0].value)
        values = thread.answer(answer)
    assert asked == ['Call helper with {"task": "tea"}?', 'Call quiz with {"topic": "tea"}?', "tea"]
    assert said(values) == "ada: tea is hot"


def test_a_subgraph_takes_typed_arguments_and_tells_only_its_outputs():
    graph = """[tools.double]
        kind = "subgraph"
        graph = "sums"
        [graphs.sums.state]
        result = { type = "list[int]", input = true }
        secret = { type = "str" }
        total = { type = "int", output = true }
        word = { type = "str", output = true }
        [graphs.sums.nodes.add]
        kind = "python"
        code = "async def add(s): return dict(total=sum(s['result']), word='茶', secret='x')"
        [[graphs.sums.edges]]
        from = "START"
        to = "add"
    """
    project = calling(graph, ("double", {"result": ["1", 2]}), ("double", {"result": "many"}))
    right, wrong = Thread(graph_of(project), streamed=True).say("Go")["messages"][2:4]
    assert json.loads(right.text) == {"total": 3, "word": "茶"} and wrong.status == "error"


def test_a_new_subgraph_tool_passes_one_message_each_way():
    project = calling("", ("subgraph", {"messages": "Hello"}))
    tool = editing.add_resource(project, kinds(), "tools", "subgraph")
    inner = project.graphs[tool.settings["graph"]]
    node = editing.add_node_of_kind(project, kinds(), inner, "chat")
    model = editing.add_resource(project, kinds(), "models", "scripted")
    editing.set_fields(Part(project, kinds(), inner, node), {"model": model.name})
    editing.connect_nodes(project, kinds(), inner, "START", node.name)
    assert said(Thread(graph_of(project)).say("Go")).endswith("You said: Hello")


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("", "", []),
        ('tools = ["quiz"]', 'tools = ["helper"]', [("recursive-tool", "tools")]),
        (
            'kind = "ask"',
            'kind = "agent"\nmodel = "main"\nprompt = "Hi"\ntools = ["helper"]',
            [("recursive-tool", "tools"), ("recursive-tool", "graph")],
        ),
        ('tools = ["quiz"]', 'tools = ["gone"]', [("unknown-tool", "tools")]),
        ('model = "helping"', 'model = "gone"', [("unknown-model", "model")]),
        ('graph = "quiz"', 'graph = "gone"', [("unknown-graph", "graph")]),
        ('question = "{topic}"', 'question = "{gone}"', [("unknown-key", "question")]),
        ("for {user}", "for {topic}", [("not-context", "system")]),
        (", input = true", "", [("missing-setting", "graph")]),
        (
            "answer = {",
            "config = { type = 'int', input = true }\nanswer = {",
            [("bad-name", "graph")],
        ),
        ("[nodes.lead]", "[nodes.lead]\ncache = 9", [("cannot-cache", "cache")]),
    ],
)
def test_checks_reach_every_depth(old, new, found):
    project = parse_project(text_of(HELPER + QUIZ, ("helper", {})).replace(old, new, 1))
    assert errors(project) == found
    assert not Part(project, kinds(), project.root, project.root.node("lead")).has_effect()


def test_an_effect_inside_a_tool_is_its_node_s():
    saving = QUIZ.replace('kind = "ask"', 'kind = "memory"\naction = "save"')
    project = calling(HELPER + saving, ("helper", {}))
    assert Part(project, kinds(), project.root, project.root.node("lead")).has_effect()


def test_renaming_and_copying_follow_into_tools():
    project = calling(HELPER + QUIZ, ("helper", {"task": "tea"}))
    for section, name in (("models", "helping"), ("tools", "quiz")):
        renaming.rename_resource(project, kinds(), project.resources(section)[name], f"new_{name}")
    renaming.rename_key(project, kinds(), project.root, "user", "boss")
    assert [model.name for model in in_use(project, kinds())] == ["main", "new_helping"]
    text = clipboard.copy(project, kinds(), project.root, [project.root.node("lead")])
    other = project_of("")
    for _ in range(2):
        clipboard.paste(other, other.root, text, (0, 0))
    editing.connect_nodes(other, kinds(), other.root, "START", "lead")
    (thread := Thread(graph_of(other))).say("Go")
    assert said(thread.answer("hot")) == "ada: tea is hot" and list(other.graphs) == ["", "quiz"]


def test_the_graph_at_a_path_is_the_one_that_the_run_is_in():
    other = (
        QUIZ.replace("quiz", "poll").replace(".ask]", ".vote]").replace('to = "ask"', 'to = "vote"')
    )
    twin = QUIZ.replace("quiz", "twin")
    project = calling(QUIZ + other + twin, ("quiz", {}), ("poll", {}), ("twin", {}))
    place = place_graph(project, kinds(), "quiz")
    shown = [project.graph_at(place)]
    for node in ("vote", "ask", "model"):
        follow_into_tools(project, kinds(), [(*place, node)])
        shown.append(project.graph_at(place))
    assert [graph and graph.name for graph in shown] == ["quiz", "poll", None, None]


@callers
def test_the_debugger_steps_into_a_sub_agent_and_breaks_in_its_subgraph(caller, tmp_path):
    text = text_of(HELPER + QUIZ, ("helper", {"task": "tea"}), caller=caller)
    (tmp_path / "graph.toml").write_text(text, "utf-8")
    inside = path_text(place_graph(parse_project(text), kinds(), "quiz"))
    with debugger_of(tmp_path) as debugger:
        debugger.run({"messages": ["Go"]}, "pause")
        stops = []
        while debugger.paused:
            stops += [stop for stop in debugger.held if "Middleware" not in stop]
            debugger.go("into")
        assert stops[-3:] == [f"{inside.removesuffix('tools')}model", inside, f"{inside}/ask"]
        debugger.answer("hot")
        assert debugger.values["messages"][-1]["content"] == "ada: tea is hot"


def test_parallel_questions_that_were_answered_one_by_one_replay_as_a_case(tmp_path):
    calls = (("helper", {"task": task}) for task in "ab")
    (tmp_path / "graph.toml").write_text(text_of(HELPER + QUIZ, *calls), "utf-8")
    with debugger_of(tmp_path) as debugger:
        debugger.session.options = replace(debugger.options, record=True)
        debugger.run({"messages": ["Go"]})
        for _ in "ab":
            debugger.answer(debugger.moment.questions[0].value.upper())
        assert debugger.values["messages"][-1]["content"] == "ada: a is A\nada: b is B"
        save_as_case(debugger, "both")
    assert failures(tmp_path, 1) == {}
