"""What a model is sent is valid and is what happened, by the word of a server that refuses."""

import base64
import json
import random
import sys
from dataclasses import replace

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.graph import add_messages

from nodes_library.helpers.history.changes import changes
from nodes_library.helpers.history.pairing import NO_RESULT
from nodes_library.helpers.history.sendable import YOUR_TURN
from nodes_library.helpers.history.sendable_requests import NO_REPLY
from nodes_library.helpers.history.tokens import count_tokens
from nodes_library.helpers.history.trimming import latest
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer
from studio.model.kinds import render_prompt
from studio.model.project_file.tables import snapshot
from studio.model.project_file.writer import project_text
from tests.nodes_library.test_models import LOGGED, TOOL_LOOP, both_ways, sent, thread
from tests.support.graphs import MESSAGES, Thread, debugger_of, graph_of, kinds, project_of
from tests.support.model_server import ModelServer, Reply

both_kinds = pytest.mark.parametrize("kind", ["chat", "agent"])
BYTES = base64.b64encode(bytes(range(256)) * 40).decode()
IMAGE = {"type": "image", "base64": BYTES, "mime_type": "image/png"}
VENDORS = ["OpenAI", "Anthropic", "Google", "DeepSeek", "Ollama"]
CALLERS = {
    "chat": 'kind = "chat"',
    "trimmed": 'kind = "chat"\nsystem = "Be brief."\nhistory_tokens = 60',
    "agent": 'kind = "agent"\nsystem = "Be brief."\nmiddleware = [{ kind = "todos" }]',
    "structured": 'kind = "structured"\nhistory = "messages"\nfields = [{ key = "topic" }]',
}


def on_vendor(server, node, path=("a",)):
    kind = next(k for k in kinds().resources["models"].values() if server.vendor.name in k.presets)
    profile = {**kind.presets[server.vendor.name], "base_url": server.url, "key_env": "KEY"}
    settings = "".join(f"{key} = {json.dumps(value)}\n" for key, value in profile.items())
    state = f'[state]\n{MESSAGES}\ntopic = {{ type = "str" }}'
    text = (
        f'{state}\n[models.main]\nkind = "{kind.id}"\n{settings}[nodes.a]\nmodel = "main"\n{node}'
    )
    return graph_of(project_of(text, "START", *path))


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("KEY", "made-up-for-this-test")


def random_history(rng):
    """Messages in any order, each with words that no other has."""
    ids, messages = ["a", "b", "c", "functions.look:0"], []
    for number in range(rng.randrange(9)):
        text = f"<{number}>"
        calls = [
            {"name": "look", "args": {"at": number}, "id": rng.choice([*ids, None])}
            for _ in range(rng.randint(1, 3))
        ]
        broken = [{"name": "look", "args": "{", "id": "broken", "error": None}]
        choices = [
            HumanMessage(text),
            HumanMessage(" "),
            SystemMessage(text),
            AIMessage(text),
            AIMessage(""),
            AIMessage(text, invalid_tool_calls=broken),
            *[AIMessage(rng.choice(["", text]), tool_calls=calls)] * 2,
            *[ToolMessage(text, tool_call_id=rng.choice(ids))] * 3,
            ToolMessage([{"type": "text", "text": text}, IMAGE], tool_call_id=rng.choice(ids)),
            HumanMessage([IMAGE]),
        ]
        messages.append(rng.choice(choices))
    return messages


@pytest.mark.parametrize("caller", CALLERS)
@pytest.mark.parametrize("vendor", VENDORS)
def test_any_history_is_taken_and_nothing_in_it_is_lost(vendor, caller):
    rng = random.Random(f"{vendor} {caller}")
    reply = Reply(data={"topic": "tea"}) if caller == "structured" else "Fine."
    with ModelServer(reply, vendor=vendor) as server:
        graph = on_vendor(server, CALLERS[caller])
        for _ in range(8):
            history = random_history(rng)
            saved = graph.invoke({"messages": history})["messages"]
            assert saved[: len(history)] == history
            assert len(saved) == len(history) + (caller != "structured")
            turns = server.requests[-1].asked.turns
            if caller != "trimmed":
                said = "".join(turn.text for turn in turns)
                assert all(said.count(m.text) == 1 for m in history if m.text.strip())
                calls = sum(len(m.tool_calls) for m in history if m.type == "ai")
                assert sum(len(turn.calls) for turn in turns) == calls
    assert server.refusals == []


@pytest.mark.parametrize("first", VENDORS)
def test_one_vendors_calls_are_taken_by_every_other(first):
    node = 'kind = "agent"\ntools = ["time"]\n[tools.time]\nkind = "time"'
    with ModelServer(Reply("Wait.", tool="time"), "Noon.", vendor=first) as server:
        history = on_vendor(server, node).invoke({"messages": ["When?"]})["messages"]
    for vendor in VENDORS:
        with ModelServer(vendor=vendor) as server:
            graph = on_vendor(server, 'kind = "chat"')
            for messages in (history[:2], history[:3], history, [*history, *history]):
                graph.invoke({"messages": [m.model_copy(update={"id": None}) for m in messages]})
                assert any(turn.calls for turn in server.requests[-1].asked.turns)


def test_a_tools_image_follows_the_results():
    calls = [{"name": "look", "args": {}, "id": one} for one in "ab"]
    results = [ToolMessage([IMAGE], tool_call_id="a"), ToolMessage("Dark.", tool_call_id="b")]
    with ModelServer(vendor="LM Studio") as server:
        history = ["Look.", AIMessage("", tool_calls=calls), *results]
        on_vendor(server, 'kind = "chat"').invoke({"messages": history})
    *_, result, shown = server.requests[0].asked.turns
    assert (result.text, shown.role, shown.attachments[0].data) == ("Dark.", "user", BYTES)


def test_a_result_goes_with_its_own_call_wherever_it_stands():
    def asks(*ids):
        return AIMessage("", tool_calls=[{"name": "look", "args": {}, "id": one} for one in ids])

    history = [HumanMessage("Go"), asks("x", "y"), HumanMessage("Wait")]
    history += [ToolMessage("for y", tool_call_id="y"), asks("x")]
    history += [ToolMessage("for the second x", tool_call_id="x")]
    with ModelServer() as server:
        thread(server).run({"messages": history})
    texts = [text for role, text in sent(server) if role != "assistant"]
    assert texts == ["Go", NO_RESULT, "for y", "Wait", "for the second x"]


def test_a_chat_after_a_chat_is_asked_for_its_turn_and_that_is_not_saved():
    node = 'kind = "chat"\n[nodes.b]\nkind = "chat"\nmodel = "main"\nsystem = "Review it."'
    with ModelServer("Draft.", "Review.", vendor="Anthropic") as server:
        messages = on_vendor(server, node, "ab").invoke({"messages": ["Write."]})["messages"]
    assert [m.text for m in messages] == ["Write.", "Draft.", "Review."]
    asked = [turn.text for turn in server.requests[1].asked.turns]
    assert asked == ["Review it.", "Write.", "Draft.", YOUR_TURN]


@pytest.mark.parametrize(
    "node",
    [
        'kind = "chain"\nprompt = "{topic}"\noutput = "topic"',
        'kind = "set_state"\n[[routers]]\nfrom = "a"\nkind = "classify"\nmodel = "main"\n'
        'prompt = "{topic}"\nroutes = [{ to = "END" }]',
    ],
    ids=["chain", "classify"],
)
def test_a_prompt_that_comes_out_empty_is_still_a_request(node):
    with ModelServer('{"route": "END"}', vendor="Anthropic") as server:
        on_vendor(server, node).invoke({"topic": ""})
    assert server.requests[0].asked.turns[-1].text == YOUR_TURN


def with_tools(kind, names, tools):
    return f'kind = "{kind}"\ntools = {names}\n{tools}{TOOL_LOOP if kind == "chat" else ""}'


BROKEN = "[tools.broken]\nkind = 'python'\ncode = 'def broken() -> str: raise OSError'\n"


@both_ways
@both_kinds
@pytest.mark.parametrize("tool", ["pay", "broken"])
def test_a_thread_goes_on_after_a_call_that_never_ended(kind, tool, streamed):
    node = with_tools(kind, ["note", "pay", "broken"], LOGGED + BROKEN)
    arguments = {"amount": 1} if tool == "pay" else {}
    with ModelServer(Reply(tool="note"), Reply(tool=tool, arguments=arguments), "Fine.") as server:
        chat = thread(server, node, streamed, head='code = "CALLS = []"')
        if tool == "pay":
            chat.say("Do it.")
        else:
            with pytest.raises(OSError):
                chat.say("Do it.")
        for text in ("Never mind.", "Hello?"):
            assert chat.say(text)["messages"][-1].text == "Fine."
    told = [text for role, text in sent(server) if role != "assistant"]
    first = ["['note']", NO_RESULT] if kind == "chat" else [NO_REPLY]
    assert told == ["Do it.", *first, "Never mind.", "Hello?"]
    assert sys.modules["drawn_graph"].CALLS == ["note"]


COMMANDING = """
[tools.pay]
kind = "python"
approval = true
code = '''
from langchain.tools import ToolRuntime
async def pay(amount: int, runtime: ToolRuntime) -> Command:
    result = ToolMessage(f"paid {amount}", tool_call_id=runtime.tool_call_id)
    return Command(update={"messages": [result]})
'''
"""


@both_kinds
@pytest.mark.parametrize("tools", [LOGGED, COMMANDING], ids=["text", "command"])
def test_the_model_learns_of_an_edit_and_a_comment(kind, tools):
    with ModelServer(Reply(tool="pay", arguments={"amount": 900}), "Done.") as server:
        chat = thread(server, with_tools(kind, ["pay"], tools), head='code = "CALLS = []"')
        chat.say("Pay.")
        chat.answer({"approved": True, "arguments": {"amount": 9}, "comment": "The cap is 9."})
    assert sent(server)[-1][1].splitlines() == [
        'A person changed this call before it ran. Its arguments were {"amount": 9}.',
        "The person who approved this call said: The cap is 9.",
        "",
        "paid 9",
    ]


ASKING = """
[tools.ask]
kind = "python"
code = '''
import asyncio, time
from langchain.tools import ToolRuntime
{define} ask(about: str, runtime: ToolRuntime) -> str:
    STARTS.append(about)
    {sleep}(0.03 * ((STARTS.count(about) + (about == "city")) % 2))  # They take turns to be first.
    return f"{{about}}={{interrupt(about)}} after {{len(runtime.state['messages'])}}"
'''
"""


@both_kinds
@pytest.mark.parametrize(
    ("define", "sleep", "streamed"),
    [
        ("def", "time.sleep", False),
        ("def", "time.sleep", True),
        ("async def", "await asyncio.sleep", True),
    ],
)
def test_tools_that_ask_at_once_each_get_their_own_answer(kind, define, sleep, streamed):
    node = with_tools(kind, ["ask", "note"], LOGGED + ASKING.format(define=define, sleep=sleep))
    more = [("note", {}), ("ask", {"about": "day"})]
    with ModelServer(
        Reply(tool="ask", arguments={"about": "city"}, more_calls=more), "Ok"
    ) as server:
        chat = thread(server, node, streamed, head='code = "CALLS, STARTS = [], []"')
        chat.say("Book a trip.")
        for _ in range(2):
            chat.answer({"city": "Porto", "day": "Friday"}[chat.questions[0].value])
    results = [text for role, text in sent(server) if role == "tool"]
    assert results == ["city=Porto after 2", "['note']", "day=Friday after 2"]
    assert sys.modules["drawn_graph"].CALLS == ["note"]


def test_questions_that_were_answered_one_by_one_are_replayed(tmp_path):
    tools = ASKING.format(define="def", sleep="time.sleep")
    model = """[models.main]
        kind = "scripted"
        replies = [
            { tool = "ask", arguments = '{"about": "city"}' },
            { tool = "ask", arguments = '{"about": "day"}', together = true },
            { text = "Ok" },
        ]"""
    node = with_tools("chat", ["ask"], tools)
    text = f'code = "STARTS = []"\n[state]\n{MESSAGES}\n{model}\n[nodes.a]\nmodel = "main"\n{node}'
    made = project_of(text, "START", "a")
    (tmp_path / "graph.toml").write_text(project_text(snapshot(made)), "utf-8")
    with debugger_of(tmp_path) as debugger:
        debugger.session.options = replace(debugger.options, record=True)
        debugger.run({"messages": ["Book a trip."]})
        for _ in range(2):
            debugger.answer(debugger.moment.questions[0].value.upper())
        recorded = Recording(debugger.thread, debugger.thread.branches[-1])
        replayer = Replayer(debugger.session, recorded)
        debugger.loop.run_until_complete(replayer.start("continue"))
        assert replayer.verdict().identical and replayer.unused() == 0
        results = [m["content"] for m in debugger.values["messages"] if m["type"] == "tool"]
    assert results == ["city=CITY after 2", "day=DAY after 2"]


def pdf(pages):
    data = b"%PDF /Type /Pages" + b" /Type /Page /Contents" * pages + bytes(300_000)
    return {
        "type": "file",
        "base64": base64.b64encode(data).decode(),
        "mime_type": "application/pdf",
    }


@pytest.mark.parametrize(
    ("content", "least", "most"),
    [
        ("word " * 800, 800, 1100),
        ("洗衣机不排水" * 100, 400, 700),
        ([IMAGE], 800, 1700),
        (
            [{"type": "image_url", "image_url": {"url": f"data:image/png;base64,{BYTES}"}}],
            800,
            1700,
        ),
        ([pdf(2)], 2000, 4000),
        ([pdf(40)], 40_000, 80_000),
        ([{"type": "text-plain", "text": "茶" * 600, "mime_type": "text/plain"}], 400, 700),
    ],
    ids=["English", "Chinese", "image", "OpenAI's image", "short PDF", "long PDF", "text file"],
)
def test_tokens_are_counted_by_what_a_message_holds(content, least, most):
    assert least <= count_tokens([HumanMessage(content)]) <= most


def test_trimming_keeps_a_call_and_its_result_together():
    rng = random.Random(1)
    for _ in range(300):
        history = [HumanMessage("first"), *random_history(rng)]
        whole, kept = latest(history, 10**6), latest(history, rng.randrange(150))
        assert kept == whole[-len(kept) :] and kept[0].type == "human"
        calls = [call["id"] for m in kept if m.type == "ai" for call in m.tool_calls]
        assert calls == [m.tool_call_id for m in kept if m.type == "tool"]


def test_trimming_keeps_the_instructions_that_open_a_conversation():
    history = [
        SystemMessage("Be kind."),
        HumanMessage("old " * 99),
        AIMessage("."),
        ("user", "now"),
    ]
    assert [m.text for m in latest(history, 30)] == ["Be kind.", "now"]


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("{messages.0.content}", "Look.\n[image]\nA note."),
        ("{messages}", "human: Look.\n[image]\nA note.\nai: A cat."),
        ("{messages.last.content}", "A cat."),
        ("{case}", '{"photos": ["[image]"], "reply": "ai: A cat."}'),
    ],
)
def test_a_prompt_gets_the_text_of_a_message_and_no_bytes(prompt, text):
    note = {"type": "text-plain", "text": "A note.", "mime_type": "text/plain"}
    reply = AIMessage(
        [{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": "A cat."}]
    )
    values = {
        "messages": [HumanMessage([{"type": "text", "text": "Look."}, IMAGE, note]), reply],
        "case": {"photos": [IMAGE], "reply": reply},
    }
    with ModelServer() as server:
        node = f'kind = "chat"\nprompt = "{prompt}"'
        thread(server, node, state='case = { type = "dict" }').run(values)
    assert sent(server) == [("user", text)]
    assert render_prompt(prompt, values) == text


def test_changes_give_the_list_that_was_wanted_beside_another_branch():
    rng = random.Random(2)
    for _ in range(300):
        before = [HumanMessage(f"old {n}", id=f"o{n}") for n in range(rng.randrange(6))]
        after = [m for m in before if rng.random() < 0.7]
        for n in range(rng.randrange(3)):
            after.insert(rng.randint(0, len(after)), AIMessage(f"new {n}", id=f"n{n}"))
        if rng.random() < 0.2:
            rng.shuffle(after)
        merged = add_messages([*before, AIMessage("other", id="x")], changes(before, after))
        assert [m.text for m in merged if m.id != "x"] == [m.text for m in after]
        assert len(merged) == len(after) + 1


def test_a_long_conversation_is_summarised_once():
    node = 'kind = "summarise"\nsummarise_at = 2000\nkeep_tokens = 50\n'
    node += '[nodes.b]\nkind = "chat"\nmodel = "main"\nsystem = "Be brief."'
    old = [
        HumanMessage([{"type": "text", "text": "I am Ada. " + "茶" * 5000}, IMAGE]),
        AIMessage("Hi " * 80),
    ]
    with ModelServer("She is Ada.", "Hello, Ada.", vendor="Anthropic") as server:
        chat = Thread(on_vendor(server, node, "ab"), streamed=True)
        chat.run({"messages": [*old, HumanMessage("Who am I?")]})
        summary, *rest = chat.say("Thanks.")["messages"]
    request = server.requests[0].asked.turns[0].text
    assert "I am Ada." in request and BYTES not in request
    assert summary.text.endswith("She is Ada.") and len(server.requests) == 3
    assert [m.text for m in rest] == ["Who am I?", "Hello, Ada.", "Thanks.", "Hello, Ada."]
    assert "She" not in "".join(chat.tokens)


FORGETS = '''kind = "python"
code = """
def forget(state):
    return {"messages": [*(RemoveMessage(m.id) for m in state["messages"][:2]), AIMessage("four")]}
"""'''
PASSED = """inputs = [{ key = "chat", inner = "messages" }]
outputs = [{ inner = "messages", key = "chat" }]"""


@pytest.mark.parametrize(("key", "rows"), [("messages", ""), ("chat", PASSED)])
def test_messages_removed_two_graphs_down_stay_removed(key, rows):
    def graph(name, node):
        edge = f'[[graphs.{name}.edges]]\nfrom = "START"\nto = "b"'
        return f"[graphs.{name}.state]\n{MESSAGES}\n[graphs.{name}.nodes.b]\n{node}\n{edge}\n"

    text = f"[state]\n{MESSAGES.replace('messages', key, 1)}\n"
    text += f'[nodes.a]\nkind = "subgraph"\ngraph = "middle"\n{rows}\n'
    text += graph("middle", 'kind = "subgraph"\ngraph = "tidy"') + graph("tidy", FORGETS)
    values = graph_of(project_of(text, "START", "a")).invoke({key: ["one", "two", "three"]})
    assert [m.text for m in values[key]] == ["three", "four"]


def test_the_scripted_model_calls_again_what_was_never_answered():
    model = '[models.main]\nkind = "scripted"\n'
    model += """replies = [{ tool = "pay", arguments = '{"amount": 1}' }, { text = "{result}" }]"""
    node = with_tools("chat", ["pay"], LOGGED)
    text = f'code = "CALLS = []"\n[state]\n{MESSAGES}\n{model}\n[nodes.a]\nmodel = "main"\n{node}'
    chat = Thread(graph_of(project_of(text, "START", "a")))
    chat.say("Pay.")
    chat.say("Well?")
    assert chat.answer(True)["messages"][-1].text == "paid 1"
