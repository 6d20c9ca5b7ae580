"""Kinds that call a model, through the real client and a loopback server."""

import json
import sys

import openai
import pytest

from studio.compiler import compile_project
from tests.support.graphs import MESSAGES, Thread, graph_of, kinds, project_of
from tests.support.model_server import ModelServer, Reply

both_ways = pytest.mark.parametrize("streamed", [False, True])
TOOL_LOOP = """
[nodes.tools]
kind = "tools"
[[edges]]
from = "tools"
to = "a"
[[routers]]
from = "a"
kind = "tool_calls"
routes = [{ label = "tool calls", to = "tools" }, { label = "answered", to = "END" }]
"""
LOGGED = """
[tools.pay]
kind = "python"
approval = true
code = '''
def pay(amount: int) -> str:
    CALLS.append(amount)
    return f"paid {amount}"
'''
[tools.note]
kind = "python"
code = '''
def note() -> str:
    CALLS.append("note")
    return f"{CALLS}"
'''
"""


def project(server, node, state="", profile="", head=""):
    return project_of(
        f"""{head}
        [state]
        {MESSAGES}
        {state}
        [models.main]
        kind = "openai"
        model = "small"
        base_url = "{server.url}"
        {profile}
        [nodes.a]
        model = "main"
        {node}""",
        *("START", "a"),
    )


def thread(server, node='kind = "chat"', streamed=True, **options):
    return Thread(graph_of(project(server, node, **options)), streamed=streamed)


def sent(server, index=-1):
    return [(m["role"], m["content"]) for m in server.requests[index].body["messages"]]


@both_ways
def test_a_tool_call_and_its_answer(streamed):
    node = f'kind = "chat"\ntools = ["sum"]\n[tools.sum]\nkind = "calculator"\n{TOOL_LOOP}'
    with ModelServer(Reply(tool="sum", arguments={"expression": "6*7"}), "It is 42.") as server:
        chat = thread(server, node, streamed)
        messages = chat.say("6 times 7?")["messages"]
    assert [m.text for m in messages] == ["6 times 7?", "", "42", "It is 42."]
    assert messages[-1].usage_metadata["output_tokens"] == 3
    assert chat.tokens == (["It", " is", " 42."] if streamed else [])


def test_a_key_goes_only_to_the_server_it_is_for(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("LOCAL_KEY", "for-local")
    with ModelServer() as server:
        thread(server).say("hi")
        thread(server, profile='key_env = "LOCAL_KEY"').say("hi")
        module = compile_project(
            project(server, 'kind = "chat"', profile='key_env = "LOCAL_KEY"'), kinds()
        )
    assert [r.headers["authorization"] for r in server.requests] == [
        "Bearer none",
        "Bearer for-local",
    ]
    assert [(s.name, s.host) for s in module.secrets] == [("LOCAL_KEY", server.host)]
    assert "for-local" not in module.source and "langchain_openai" in module.imports


@pytest.mark.parametrize("kind", ["chat", "agent"])
@pytest.mark.parametrize(
    ("reply", "error", "tries"),
    [
        (Reply(status=401), openai.AuthenticationError, 1),
        (Reply(status=429), openai.RateLimitError, 2),
        (Reply(status=500), openai.InternalServerError, 2),
        (Reply("Half of an answer", cut_after=2), ConnectionError, 1),
        (Reply(tool="x", arguments={"a": "bcd"}, cut_after=1), ConnectionError, 1),
        (Reply("Too long", finish="length"), ValueError, 1),
    ],
)
def test_a_failure_is_never_an_answer(kind, reply, error, tries):
    with ModelServer(reply) as server:
        chat = thread(server, f'kind = "{kind}"', profile="retries = 1")
        with pytest.raises(error):
            chat.say("hi")
    assert len(server.requests) == tries
    assert len(chat.graph.get_state(chat.options["config"]).values["messages"]) == 1


@pytest.mark.parametrize("reply", [Reply(hang=True), Reply("Half of it", stall_after=1)])
def test_a_hang_times_out(reply):
    with ModelServer(reply) as server, pytest.raises(Exception, match=r"(?i)timed out|timeout"):
        thread(server, profile="timeout = 0.2\nretries = 0").say("hi")


@pytest.mark.parametrize(
    "first", [Reply(status=429), Reply(status=500), Reply("Ha lf", cut_after=1)]
)
def test_a_retry_gives_the_whole_answer(first):
    with ModelServer(first, "Whole.") as server:
        messages = thread(server, 'kind = "chat"\nretries = 1').say("hi")["messages"]
    assert [m.text for m in messages] == ["hi", "Whole."]


@pytest.mark.parametrize("kind", ["chat", "agent"])
def test_the_fallback_answers_when_the_first_breaks_off(kind):
    with ModelServer(Reply("Half of it", cut_after=1)) as server, ModelServer("Spare.") as spare:
        node = f'kind = "{kind}"\nfallback = "b"\n[models.b]\nkind = "openai"\nmodel = "m"\n'
        node += f'base_url = "{spare.url}"'
        assert thread(server, node).say("hi")["messages"][-1].text == "Spare."


def test_history_is_trimmed_to_whole_turns_and_never_to_nothing():
    with ModelServer("ok") as server:
        chat = thread(server, 'kind = "chat"\nsystem = "Be brief."\nhistory_tokens = 30')
        for text in ("old " * 100, "recent", "now"):
            chat.say(text)
    assert sent(server, 0) == [("system", "Be brief."), ("user", "old " * 100)]
    assert [text for _, text in sent(server)] == ["Be brief.", "recent", "ok", "now"]


@pytest.mark.parametrize("kind", ["chat", "chain", "agent"])
def test_prompts_and_values_reach_the_server_as_typed(kind):
    prompt, value = 'As {"a": {"b": 1}}, \'{{topic}}\' \\n\n"{topic}"', '{n} "x"\n{{'
    node = f'kind = "{kind}"\nprompt = {json.dumps(prompt)}\noutput = "out"'
    with ModelServer("Done.") as server:
        state = 'topic = { type = "str" }\nout = { type = "str" }'
        out = thread(server, node, state=state).run({"topic": value})["out"]
    assert (out, type(out)) == ("Done.", str)
    assert sent(server) == [("user", 'As {"a": {"b": 1}}, \'{topic}\' \\n\n"{n} "x"\n{{"')]


STRUCTURED = """kind = "structured"
history = "messages"
fields = [{ key = "mood", choices = "glad，sad" }, { key = "stars", description = "1 to 5" }]"""
MOOD = 'mood = { type = "str" }\nstars = { type = "int" }'


@both_ways
def test_structured_output_is_typed_and_validated(streamed):
    with ModelServer('{"mood": "sad", "stars": 2}', '{"mood": "odd", "stars": 2}') as server:
        chat = thread(server, STRUCTURED, streamed, state=MOOD)
        values = chat.say("It broke.")
        with pytest.raises(ValueError, match="mood"):
            chat.say("Again.")
    assert (values["mood"], values["stars"]) == ("sad", 2)
    asked = server.requests[0].body["response_format"]["json_schema"]["schema"]["properties"]
    assert asked["mood"]["enum"] == ["glad", "sad"] and asked["stars"]["description"] == "1 to 5"


def test_structured_output_by_a_tool_call():
    call = Reply(tool="AAnswer", arguments={"mood": "glad", "stars": 5})
    with ModelServer(call, "I would rather chat.") as server:
        chat = thread(server, STRUCTURED, state=MOOD, profile='structured = "function_calling"')
        assert chat.say("Great.")["stars"] == 5
        with pytest.raises(ValueError, match="did not answer in the form"):
            chat.say("Again.")


def test_a_model_chooses_a_route_without_being_heard():
    node = """kind = "set_state"
    [nodes.billing]
    kind = "set_state"
    values = [{ key = "messages", value = "Billing here." }]
    [[routers]]
    from = "a"
    kind = "classify"
    model = "main"
    prompt = "{messages.last.content}"
    routes = [{ label = "money", description = "About {bills}", to = "billing" }, { to = "END" }]"""
    with ModelServer('{"route": "money"}', '{"route": "END"}') as server:
        chat = thread(server, node)
        assert chat.say("My invoice")["messages"][-1].text == "Billing here."
        assert chat.say("Bye")["messages"][-1].text == "Bye"
    assert "- money: About {bills}" in sent(server)[0][1] and chat.tokens == []


@both_ways
@pytest.mark.parametrize("kind", ["chat", "agent"])
def test_each_call_gets_its_own_decision_and_runs_once(kind, streamed):
    more = [("note", {}), ("pay", {"amount": 2}), ("pay", {"amount": 3})]
    node = (
        f'kind = "{kind}"\ntools = ["pay", "note"]\n{LOGGED}{TOOL_LOOP if kind == "chat" else ""}'
    )
    answers = {"1": True, "2": {"approved": False, "comment": "No."}}
    answers["3"] = {"approved": "yes", "arguments": {"amount": 30}}
    with ModelServer(
        Reply(tool="pay", arguments={"amount": 1}, more_calls=more), "Done."
    ) as server:
        chat = thread(server, node, streamed, head='code = "CALLS = []"')
        values = chat.say("Pay them.")
        for _ in answers:
            values = chat.answer(answers[chat.questions[0].value[-3]])
    results = {m.tool_call_id[-1]: m.text for m in values["messages"] if m.type == "tool"}
    edit = 'A person changed this call before it ran. Its arguments were {"amount": 30}.'
    assert [results[n] for n in "02"] == ["paid 1", "A person refused this call. No."]
    assert results["3"] == f"{edit}\n\npaid 30"
    assert sorted(sys.modules["drawn_graph"].CALLS, key=str) == [1, 30, "note"]
    assert len(server.requests) == 2


def test_an_agent_that_never_answers_is_stopped():
    node = 'kind = "agent"\ntools = ["time"]\nmax_calls = 2\n[tools.time]\nkind = "time"'
    with ModelServer(Reply(tool="time")) as server, pytest.raises(Exception, match="limit"):
        thread(server, node).say("hi")
    assert len(server.requests) == 2


def test_another_provider_goes_through_init_chat_model(monkeypatch):
    monkeypatch.setenv("KEY", "k")
    with ModelServer("Hello.") as server:
        profile = f'provider = "openai"\nmodel = "m"\nkey_env = "KEY"\nbase_url = "{server.url}"'
        nodes = '[nodes.a]\nkind = "chat"\nmodel = "b"'
        text = f'[state]\n{MESSAGES}\n{nodes}\n[models.b]\nkind = "provider"\n{profile}'
        chat = Thread(graph_of(project_of(text, "START", "a")))
        assert chat.say("hi")["messages"][-1].text == "Hello."
    assert server.requests[0].body["model"] == "m"


def test_a_chain_may_be_any_runnable():
    made = project_of(
        '''code = """
from langchain_core.runnables import RunnableLambda
shout = RunnableLambda(str.upper) | (lambda text: text + "!")"""
        [state]
        result = { type = "str" }
        [nodes.a]
        kind = "chain"
        source = "runnable"
        runnable = "shout"
        input = 'state["result"]'
        ''',
        *("START", "a"),
    )
    assert graph_of(made).invoke({"result": "tea"}) == {"result": "TEA!"}


def test_the_scripted_model_is_labelled_and_has_no_counter():
    made = project_of(
        f"""[state]
        {MESSAGES}
        [tools.time]
        kind = "time"
        [models.main]
        kind = "scripted"
        replies = [{{ tool = "time" }}, {{ text = "First turn." }}, {{ text = "Later: {{input}}" }}]
        [nodes.a]
        kind = "chat"
        model = "main"
        tools = ["time"]
        {TOOL_LOOP}""",
        *("START", "a"),
    )
    graph = graph_of(made)
    for _ in range(2):
        chat = Thread(graph, streamed=True)
        replies = [chat.say(text)["messages"][-1] for text in ("a", "b", "c")]
        assert [reply.text for reply in replies] == ["First turn.", "Later: b", "Later: c"]
        assert replies[0].response_metadata["model_name"] == "scripted"
        assert chat.tokens[:2] == ["First", " turn."]


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply("Half of it", cut_after=1), ConnectionError),
        (Reply("A", finish="length"), ValueError),
    ],
)
def test_another_providers_reply_must_be_whole_too(reply, error):
    with ModelServer("Whole.", reply) as server:
        node = 'kind = "chat"\nmodel = "b"\n[models.b]\nkind = "provider"\nprovider = "openai"'
        text = f'[state]\n{MESSAGES}\n[nodes.a]\n{node}\nmodel = "m"\nbase_url = "{server.url}"'
        chat = Thread(graph_of(project_of(text, "START", "a")), streamed=True)
        assert chat.say("hi")["messages"][-1].text == "Whole."
        with pytest.raises(error):
            chat.say("again")


def test_a_streamed_structured_reply_raises_no_warning(recwarn):
    with ModelServer('{"n": 2}') as server:
        node = 'kind = "structured"\nprompt = "Count."\nfields = [{ key = "n" }]'
        assert thread(server, node, state='n = { type = "int" }').run({})["n"] == 2
    assert [str(each.message) for each in recwarn if each.category is UserWarning] == []
