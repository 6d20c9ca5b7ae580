"""Each row of an agent's middleware does its job, through the real client."""

import sys

import openai
import pytest
from langchain_core.messages import AIMessage, HumanMessage
from pydantic import ValidationError

from studio.checks import check_project
from tests.nodes_library.test_models import LOGGED, both_ways, project, sent, thread
from tests.support.graphs import MESSAGES, Thread, export_source, graph_of, kinds, project_of
from tests.support.model_server import ModelServer, Reply

NOTE = Reply(tool="note")
PAY = Reply(tool="pay", arguments={"amount": 5})
TOOLS = LOGGED.replace("approval = true", "")
FLAKY = """
[tools.flaky]
kind = "python"
code = '''
def flaky() -> str:
    CALLS.append("flaky")
    if len(CALLS) < 3:
        raise OSError("busy")
    return "at last"
'''
"""


def node(rows, more="", tools=TOOLS):
    head = f'kind = "agent"\ntools = ["pay", "note", "flaky"]\nmiddleware = [{rows}]'
    return f"{head}\n{more}\n{tools}{FLAKY}"


def agent(server, rows, more="", streamed=False, tools=TOOLS, state=""):
    options = {"head": 'code = "CALLS = []"', "profile": "retries = 0", "state": state}
    return thread(server, node(rows, more, tools), streamed, **options)


def calls():
    return sys.modules["drawn_graph"].CALLS


def texts(values):
    return [message.text for message in values["messages"]]


SUMMARY = '{ kind = "summarise", summarise_at = 300, keep_tokens = 60 }'
LONG = [HumanMessage("I am Ada. " + "茶" * 300), AIMessage("Hello. " * 40)]


@both_ways
@pytest.mark.parametrize("system", ["Serve Ada.", "Serve {name}."])
def test_a_summary_replaces_old_messages_and_spares_the_instructions(system, streamed):
    with ModelServer("She is Ada.", PAY, "Paid.") as server:
        more, state = f'system = "{system}"', 'name = { type = "str" }'
        chat = agent(server, SUMMARY, more, streamed, LOGGED, state)
        chat.run({"messages": [*LONG, HumanMessage("Pay.")], "name": "Ada"})
        summary, *rest = texts(chat.answer(True))
        chat.say("Thanks.")
    assert summary.endswith("She is Ada.") and rest == ["Pay.", "", "paid 5", "Paid."]
    assert sent(server)[:3] == [("system", "Serve Ada."), ("user", summary), ("user", "Pay.")]
    assert len(server.requests) == 4


@pytest.mark.parametrize("output", ["messages", "other"])
def test_a_prompt_is_not_saved_when_middleware_changes_it(output):
    more = f'history = "messages"\nprompt = "Write to bo@example.org."\noutput = "{output}"'
    with ModelServer(PAY, "Paid.") as server:
        state = MESSAGES.replace("messages", "other", 1)
        chat = agent(server, '{ kind = "pii" }', more, tools=LOGGED, state=state)
        chat.say("I am ada@example.org")
        values = chat.answer(True)
    assert "@" not in str(sent(server))
    given = ["I am [REDACTED_EMAIL]"] if output == "messages" else []
    assert [m.text for m in values[output]] == [*given, "", "paid 5", "Paid."]


def test_patterns_of_ones_own_are_hidden_in_input_and_results():
    rows = (f"{{ kind = \"pattern\", pattern = '{p}' }}" for p in (r"A\d+", "paid"))
    with ModelServer(PAY, "Done.") as server:
        agent(server, ", ".join(rows)).say("Order A123")
    said = [text for role, text in sent(server) if role != "assistant"]
    assert said == ["Order [REDACTED_PRIVATE_1]", "[REDACTED_PRIVATE_2] 5"]


def test_old_results_are_cleared_from_the_request_only():
    with ModelServer(PAY, NOTE, "Done.") as server:
        values = agent(server, '{ kind = "clear_results", clear_at = 1, keep = 1 }').say("Go.")
    assert [text for role, text in sent(server) if role == "tool"] == ["[cleared]", "[5, 'note']"]
    assert "paid 5" in texts(values)


def test_a_limit_on_model_calls_counts_across_pauses_and_afresh_in_each_turn():
    with ModelServer(PAY) as server:
        chat = agent(server, '{ kind = "model_limit", limit = 2, at_limit = "end" }', tools=LOGGED)
        for turn in (1, 2):
            chat.say("Pay.")
            chat.answer(True)
            assert "limit" in texts(chat.answer(True))[-1]
            assert len(server.requests) == 2 * turn


def test_a_limit_on_one_tool_leaves_the_others():
    with ModelServer(PAY, PAY, NOTE, "Done.") as server:
        agent(server, '{ kind = "tool_limit", tool = "pay", limit = 1 }').say("Go.")
    assert calls() == [5, "note"]


def test_the_model_is_retried_and_its_failure_is_never_an_answer():
    rows = '{ kind = "model_retry", retries = 1, wait = 0 }'
    with ModelServer(Reply(status=500), "Fine.", Reply(status=500)) as server:
        chat = agent(server, rows)
        assert texts(chat.say("Hi")) == ["Hi", "Fine."]
        with pytest.raises(openai.InternalServerError):
            chat.say("Again")
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("settings", "result"),
    [("retries = 2", "at last"), ("retries = 1, report_errors = true", "Error: OSError('busy')")],
)
def test_a_tool_is_retried(settings, result):
    with ModelServer(Reply(tool="flaky"), "Done.") as server:
        agent(server, f'{{ kind = "tool_retry", tools = ["flaky"], wait = 0, {settings} }}').say(
            "Go"
        )
    assert sent(server)[-1] == ("tool", result)


RETRY = '{ kind = "model_retry", retries = 1, wait = 0 }'
SPARES = '{ kind = "fallback", fallback = "b" }, { kind = "fallback", fallback = "c" }'


@pytest.mark.parametrize(
    ("rows", "asked"),
    [(f"{RETRY}, {SPARES}", "small b c"), (f"{SPARES}, {RETRY}", "small small b b c")],
)
def test_each_row_wraps_those_below_it(rows, asked):
    with ModelServer(lambda body: "Here." if body["model"] == "c" else Reply(status=500)) as server:
        profile = f'kind = "openai"\nbase_url = "{server.url}"\nretries = 0'
        spares = "".join(f'[models.{name}]\n{profile}\nmodel = "{name}"\n' for name in "bc")
        assert texts(agent(server, rows, spares).say("Hi"))[-1] == "Here."
    assert [request.body["model"] for request in server.requests] == asked.split()


def test_the_todo_list_reaches_the_state_and_its_instructions_join_the_agents():
    todos = [{"content": "Pay", "status": "pending"}]
    with ModelServer(Reply(tool="write_todos", arguments={"todos": todos}), "Done.") as server:
        rows, state = '{ kind = "todos", todos = "plan" }', 'plan = { type = "list[dict]" }'
        chat = agent(server, rows, 'system = "Be brief."', state=state)
        assert chat.say("Plan.")["plan"] == chat.say("Thanks.")["plan"] == todos
    (system,) = (text for role, text in sent(server) if role == "system")
    assert "write_todos" in system and "Be brief." in system


SELECT = '{ kind = "select_tools", max_tools = 1, always = ["note"] }'


def test_only_the_selected_tools_are_offered():
    with ModelServer(Reply(data={"tools": ["pay", "flaky"]}), "Done.") as server:
        chat = agent(server, SELECT, streamed=True)
        chat.say("Pay.")
    assert [tool["name"] for tool in server.requests[1].asked.tools] == ["pay", "note"]


def test_the_scripted_model_can_select_tools():
    replies = """[{ text = '{"tools": ["flaky"]}' }, { tool = "pay" }, { text = "Not offered." }]"""
    model = f'[models.main]\nkind = "scripted"\nreplies = {replies}'
    text = f'code = "CALLS = []"\n[state]\n{MESSAGES}\n{model}\n[nodes.a]\nmodel = "main"\n'
    chat = Thread(graph_of(project_of(text + node(SELECT), "START", "a")))
    assert texts(chat.say("Pay.")) == ["Pay.", "Not offered."]


@both_ways
def test_each_call_gets_its_own_decision_and_a_malformed_one_is_refused(streamed):
    reply = Reply(tool="pay", arguments={"amount": 1}, more_calls=[("pay", {"amount": 2})])
    edit = {"type": "edit", "edited_action": {"name": "pay", "args": {"amount": 10}}}
    answers = {1: edit, 2: {"type": "reject", "message": "Too much."}}
    with ModelServer(reply, "Done.") as server:
        chat = agent(server, '{ kind = "approval", tools = ["pay"] }', "", streamed, LOGGED)
        chat.say("Pay.")
        with pytest.raises(ValidationError):
            chat.answer({"type": "respond", "message": "Not allowed."})
        for question in reversed(chat.questions):
            chat.questions = [question]
            chat.answer(answers[question.value["args"]["amount"]])
    edited, rejected = (text for role, text in sent(server) if role == "tool")
    assert calls() == [10] and '{"amount": 10}' in edited and "Too much." in rejected


def test_any_other_is_a_line_of_python_that_sees_the_state():
    line = 'ToolCallLimitMiddleware(run_limit=state["budget"])'
    with ModelServer(NOTE, NOTE, "Done.") as server:
        rows, state = f"{{ kind = 'python', python = '{line}' }}", 'budget = { type = "int" }'
        agent(server, rows, state=state).run({"messages": ["Go."], "budget": 1})
    assert calls() == ["note"]


def test_an_export_has_langchains_classes_and_nothing_for_rows_that_it_lacks():
    with ModelServer() as server:
        source = export_source(project(server, node(RETRY), head='code = "CALLS = []"'), kinds())
    assert "ModelRetryMiddleware(" in source and "ModelCallLimitMiddleware(" in source
    assert "def changes" not in source and "def count_tokens" not in source


@pytest.mark.parametrize(
    ("rows", "more", "words"),
    [
        (f"{RETRY}, {RETRY}", "", "twice"),
        ('{ kind = "model_limit" }', "max_calls = 3", "twice"),
        ('{ kind = "summarise", keep_tokens = 9000 }', "", "Keep fewer"),
        ('{ kind = "pattern", pattern = "(" }', "", "regular expression"),
        ('{ kind = "pattern", pattern = "a*" }', "", "regular expression"),
        (
            '{ kind = "approval", tools = ["t"] }',
            '[tools.t]\nkind = "time"',
            "not one of its tools",
        ),
        ('{ kind = "fallback", fallback = "gone" }', "", "gone"),
        ('{ kind = "python", python = "Unknown()" }', "", "Unknown"),
        ('{ kind = "python" }', "", "Middleware"),
        ('{ kind = "sumarise" }', "", "one of"),
    ],
)
def test_a_row_that_cannot_work_is_a_problem(rows, more, words):
    with ModelServer() as server:
        made = project(server, node(rows, more), head='code = "CALLS = []"')
    assert any(words in problem.message for problem in check_project(made, kinds()))
