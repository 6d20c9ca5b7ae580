"""Edits of hand-written agents. The judge is what the saved program gives to the library."""

import random
import runpy
import sys
from unittest import mock

import deepagents
import langchain.agents
import pytest

from studio.core.errors import StudioError
from studio.engine.compat import agents
from studio.engine.describe import describe
from studio.model.agents import agent_of
from studio.source.patches.agents.middleware import form_fields
from studio.source.patches.agents.outline import outline
from tests.support.written import kinds, open_text

HEAD = '''\
import os
import textwrap

from deepagents import create_deep_agent
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.chat_models import init_chat_model
from langchain_core.messages import SystemMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.prebuilt import create_react_agent

from parts import BASE, PROMPT, TEMPLATE

model = ChatOpenAI(model="small")


@tool
def lookup(order: str):
    """Look up."""


@tool("refund")
def give_back(order: str):
    """Refund."""


'''
PARTS = '''\
from langchain_core.tools import tool

PROMPT = """\\
You are kind.
Be \\
brief.
"""
TEMPLATE = 'Today is {day}. Answer as {{"a": 1}}.'


@tool
def weather(city: str):
    """Weather."""


@tool
def clock():
    """Time."""


BASE = [weather]
'''
TEXTS = [
    *("", "Plain.", 'Say "hi"', "it's", '"""', "'''", 'ends in "', "back\\", "\\n", "a\nb\n"),
    *("{x} {0} }{ {{y}}", '" + os.getcwd() + "', "审核 \t\r\x00\u2028", "word " * 40, "{os.name}"),
]
TEAM = """\
TOOLS = [lookup, *BASE]
LIMITS = [
    ModelCallLimitMiddleware(run_limit=5),  # Enough.
]
helper = create_agent(model, TOOLS, system_prompt=PROMPT, middleware=LIMITS, name="helper")
agent = create_agent(model, tools=TOOLS, system_prompt=PROMPT, middleware=LIMITS, name="main")
"""
DEEP = """\
finder = {"name": "finder", "description": "Finds.", "system_prompt": "Find."}
agent = create_deep_agent(
    model=model,
    tools=[lookup, give_back],
    subagents=[finder],
    interrupt_on={"refund": True},
)
"""
FACTORY = """\
def agent():
    tools = [lookup]
    tools.append(give_back)
    made = create_agent('openai:small', tools, name='main')
    return StateGraph(MessagesState).add_node('main', made).add_edge(START, 'main').compile()
"""


@pytest.fixture(autouse=True)
def loopback(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")


@pytest.fixture
def program(tmp_path):
    def open_it(text):
        (tmp_path / "parts.py").write_text(PARTS)
        return open_text(tmp_path, HEAD + text, "agent")

    return open_it


def edit(document, act, graph="", everywhere=False):
    with document.editing_agent(graph, everywhere) as editor:
        act(editor)


def imported(document):
    """The variables of the saved program, run afresh."""
    document.save()
    with (
        mock.patch.object(sys, "path", [str(document.target.folder), *sys.path]),
        mock.patch.object(sys, "dont_write_bytecode", True),
    ):
        try:
            return runpy.run_path(str(document.target.file))
        finally:
            sys.modules.pop("parts", None)


def loaded(document, entry="agent"):
    with agents.installed:
        made = imported(document)[entry]
        return describe(made() if callable(made) else made)


def given(document, name="create_agent"):
    """The keywords of the program's last call of a maker."""
    module = deepagents if name == "create_deep_agent" else langchain.agents
    with mock.patch.object(module, name, wraps=getattr(module, name)) as maker:
        imported(document)
    return maker.call_args.kwargs


def names(parts):
    return [part.name for part in parts if not part.is_added]


def facts(info):
    asking = [part.name for part in info.tools if part.asks]
    return info.model, info.prompt, names(info.tools), names(info.middleware), asking


def changed_lines(document):
    lines = document.diff().splitlines()
    return [line for line in lines if line[0] in "+-" and line[:3] not in ("+++", "---")]


@pytest.mark.parametrize(
    "written",
    [
        *('"Old."', "'Old.'", 'r"Old\\d."', '"""Old.\nMore."""', "PROMPT", 'f"Old {os.sep}."'),
        *('(\n    "Old, "\n    "and more."\n)', "TEMPLATE.format(day=1)"),
        *('SystemMessage(content="Old.")', 'os.getenv("NO_SUCH_PROMPT", "Old.")', "None"),
    ],
)
def test_any_text_stays_text(program, written):
    document = program(f"agent = create_agent(model, system_prompt={written})\n")
    for text in TEXTS:
        edit(document, lambda editor, text=text: editor.set_text("prompt", text))
        with (
            mock.patch("langchain.agents.create_agent") as maker,
            mock.patch("langchain_openai.ChatOpenAI"),
        ):
            imported(document)
        prompt = maker.call_args.kwargs["system_prompt"]
        assert getattr(prompt, "content", prompt) == text


@pytest.mark.parametrize(
    ("written", "old", "new", "lines"),
    [
        ("PROMPT", "kind", "firm", ["-You are kind.", "+You are firm."]),
        ("(\n    'A, '\n    'b.'\n)", "b.", "it's.", ["-    'b.'", "+    'it\\'s.'"]),
        (
            "TEMPLATE.format(day=1)",
            '"a"',
            '"{day}"',
            [
                """-TEMPLATE = 'Today is {day}. Answer as {{"a": 1}}.'""",
                """+TEMPLATE = 'Today is {day}. Answer as {{"{day}": 1}}.'""",
            ],
        ),
    ],
)
def test_a_prompt_is_patched_where_it_is_written_and_undone(program, written, old, new, lines):
    document = program(f"agent = create_agent(model, system_prompt={written})\n")
    (piece,) = outline(document.reading, "").texts["prompt"].pieces
    edit(document, lambda editor: editor.set_text("prompt", piece.literal.text.replace(old, new)))
    assert changed_lines(document) == lines
    document.project.undo()
    assert not document.diff()


def test_a_prompt_in_pieces_and_one_that_only_a_run_can_tell(program):
    document = program("agent = create_agent(model, system_prompt=PROMPT + '\\n' + 'End.')\n")
    edit(document, lambda editor: editor.set_text("prompt", "Stop.", 1))
    assert loaded(document).agent.prompt == "You are kind.\nBe brief.\n\nStop."

    document = program("agent = create_agent(model, system_prompt=os.getcwd())\n")
    with pytest.raises(StudioError, match=r"agent.py:\d+: agent = create_agent"):
        edit(document, lambda editor: editor.set_text("prompt", "New."))
    assert not document.modified


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("model", "large"),
        ('"openai:small"', "openai:large"),
        ('init_chat_model("small", model_provider="openai")', "large"),
        ('os.environ.get("NO_SUCH_MODEL", "openai:small")', "openai:large"),
        ('ChatOpenAI(model=os.getenv("NO_SUCH_MODEL") or "small")', "large"),
    ],
)
def test_the_model_is_named_anew(program, written, name):
    document = program(f"agent = create_agent({written})\n")
    edit(document, lambda editor: editor.set_text("model", name))
    assert len(changed_lines(document)) == 2
    assert loaded(document).agent.model.endswith("large")


SHARED_EDITS = {
    "model": lambda editor: editor.set_text("model", "large"),
    "prompt": lambda editor: editor.set_text("prompt", "New."),
    "tools": lambda editor: editor.remove("tools", 1),
    "middleware": lambda editor: editor.remove("middleware", 0),
}


@pytest.mark.parametrize("field", SHARED_EDITS)
def test_what_is_shared_changes_only_as_the_user_chooses(program, field):
    document, act = program(TEAM), SHARED_EDITS[field]
    before = facts(loaded(document).agent)
    with pytest.raises(StudioError, match="helper = create_agent") as refused:
        edit(document, act)
    assert not document.modified

    edit(document, lambda x: (x.own_copy(field, refused.value.values["places"]), act(x)))
    after = facts(loaded(document).agent)
    assert facts(loaded(document, "helper").agent) == before != after

    document.project.undo()
    edit(document, act, everywhere=True)
    assert facts(loaded(document, "helper").agent) == facts(loaded(document).agent) == after


@pytest.mark.parametrize(
    "text",
    [
        'def make(name): return create_agent(model, system_prompt="Old.", name=name)\n'
        'other, agent = make("a"), make("b")\n',
        'for name in "a", "b":\n    agent = create_agent(model, system_prompt="Old.", name=name)\n',
        "def greet(): return model.invoke(PROMPT)\n"
        "agent = create_agent(model, system_prompt=PROMPT)\n",
    ],
)
def test_code_that_is_not_in_the_picture_shares_too(program, text):
    with pytest.raises(StudioError, match="Other code uses this too"):
        edit(program(text), SHARED_EDITS["prompt"])


def test_tools_are_added_from_the_program_written_anew_and_edited(program):
    document = program(TEAM)
    edit(document, lambda editor: editor.add_tool("clock"))
    assert "+from parts import BASE, PROMPT, TEMPLATE, clock" in changed_lines(document)
    edit(document, lambda editor: editor.new_tool("shout"))
    code = '@tool\ndef shout(text: str):\n    "Shout."\n    return text.upper()\n'
    edit(document, lambda editor: editor.set_tool_code("shout", code))
    edit(document, lambda editor: editor.move_up("tools", 3))
    assert len(document.project.done) == 4
    tools = given(document)["tools"]
    assert [each.name for each in tools] == ["lookup", "weather", "shout", "clock"]
    assert tools[2].invoke("a") == "A"
    assert names(loaded(document, "helper").agent.tools) == ["lookup", "weather"]


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        (lambda x: x.new_tool("lookup"), "already uses"),
        (lambda x: x.new_tool("a b"), "letters"),
        (lambda x: x.add_tool("lookup"), "has that already"),
        (lambda x: x.add("tools", "late"), "defined too late"),
        (lambda x: x.add("middleware", "Missing()"), "defines no “Missing”"),
        (lambda x: x.add("middleware", "a], name=[b"), "not Python"),
        (lambda x: x.add("middleware", "ModelCallLimitMiddleware(run_limit=1)"), "already"),
        (lambda x: x.set_tool_code("lookup", "def other(): ..."), "Keep that name"),
        (lambda x: x.set_tool_code("lookup", "def lookup(:"), "Line 1"),
        (lambda x: x.set_text("model", " "), "needs a name"),
    ],
)
def test_an_edit_that_would_break_the_program_is_refused(program, act, reason):
    document = program(TEAM + "late = lookup\n")
    with pytest.raises(StudioError, match=reason):
        edit(document, act, everywhere=True)
    assert not document.modified


def test_each_form_of_the_agent_node_writes_middleware_that_loads(program):
    document = program("agent = create_agent(model, [lookup])\n")
    typed = {"fallback": "openai:other", "pattern": r"\d'", "python": "ModelRefusalMiddleware()"}
    sorts = [name for name, _ in form_fields(kinds())[0].choices]
    for sort in sorts:
        edit(document, lambda x, sort=sort: x.add_middleware(kinds(), {"kind": sort, **typed}))
    edit(document, lambda x: x.set_middleware_value(sorts.index("model_limit"), "run_limit", 3))
    edit(document, lambda x: x.set_middleware_value(sorts.index("summarise"), "trigger", 9000))
    made = dict(zip(sorts, given(document)["middleware"], strict=True))
    assert (made["model_limit"].run_limit, made["model_limit"].thread_limit) == (3, None)
    assert made["summarise"].trigger == ("tokens", 9000)
    assert made["summarise"].model.model_name == "small"
    lines = document.python().splitlines()
    assert {"    PIIMiddleware,", "        TodoListMiddleware(),"} <= set(lines)


def test_a_sub_agent_keeps_what_it_inherits_and_leaves_its_parent_alone(program):
    document = program(DEEP)
    finder, parent = document.project.graph_at(["finder"]).name, facts(loaded(document).agent)
    edit(document, lambda editor: editor.set_text("prompt", "Search."), finder)
    edit(document, lambda editor: editor.add_tool("clock"), finder)
    for act in (SHARED_EDITS["model"], lambda editor: editor.set_approval("clock", True)):
        with pytest.raises(StudioError, match="Other code") as refused:
            edit(document, act, finder)
        field, places = (refused.value.values[key] for key in ("shared", "places"))
        with document.editing_agent(finder) as editor:
            editor.own_copy(field, places)
            act(editor)
    (spec,) = given(document, "create_deep_agent")["subagents"]
    assert (spec["system_prompt"], spec["model"].model_name) == ("Search.", "large")
    assert [each.name for each in spec["tools"]] == ["lookup", "refund", "clock"]
    assert spec["interrupt_on"] == {"refund": True, "clock": True}
    assert facts(loaded(document).agent) == parent


def test_a_supervisor_is_edited_through_the_call_that_makes_the_team(program):
    document = program("""\
from langgraph_supervisor import create_supervisor
ann = create_agent("openai:small", name="ann")
agent = create_supervisor([ann], model=model).compile()
""")
    graph = document.project.graph_at(["supervisor"]).name
    edit(document, lambda x: (x.set_text("prompt", "Lead."), x.add_tool("refund")), graph)
    assert 'model=model, prompt="Lead.", tools=[give_back]).compile()' in document.diff()


def random_edit(dice, wanted):
    """An edit, and what the agent should be afterwards."""
    model, prompt, tools, middleware, asking = wanted
    field, listed = dice.choice([("tools", tools), ("middleware", middleware)])
    index, tool = dice.randrange(len(listed) or 1), dice.choice(["clock", "weather", "refund"])

    def with_list(items):
        if field == "tools":
            return model, prompt, items, middleware, [x for x in items if x in asking]
        return model, prompt, tools, items, asking

    match dice.choice(["prompt", "add", "new", "remove", "move", "approve", "middleware"]):
        case "prompt":
            text = dice.choice(TEXTS[1:])
            return lambda x: x.set_text("prompt", text), (model, text, *wanted[2:])
        case "add":
            return lambda x: x.add_tool(tool), (model, prompt, [*tools, tool], None, None)
        case "new":
            name = f"made_{dice.randrange(999)}"
            return lambda x: x.new_tool(name), (model, prompt, [*tools, name], *wanted[3:])
        case "remove":
            after = with_list(listed[:index] + listed[index + 1 :])
            return lambda x: x.remove(field, index), (*after[:4], None)
        case "move" if index:
            moved = [*listed[: index - 1], listed[index], listed[index - 1], *listed[index + 1 :]]
            return lambda x: x.move_up(field, index), with_list(moved)
        case "approve" if tools:
            tool = dice.choice(tools)
            after = [x for x in tools if (x in asking) != (x == tool)]
            return lambda x: x.set_approval(tool, tool in after), (*wanted[:3], None, after)
    name = dice.choice(["ToolRetryMiddleware", "ModelRetryMiddleware"])
    return lambda x: x.add("middleware", f"{name}()"), (*wanted[:3], [*middleware, name], asking)


@pytest.mark.filterwarnings("ignore:create_react_agent")
@pytest.mark.parametrize(
    "text", [TEAM, DEEP, FACTORY, "agent = create_react_agent(model, (lookup,))\n"]
)
def test_random_edits_do_what_they_say_and_no_more(program, text):
    document, dice = program(text), random.Random(len(text))
    path = ["main"] if text is FACTORY else []
    start, helper = dict(document.texts()), text is TEAM and facts(loaded(document, "helper").agent)
    now, made = facts(loaded(document).graph_at(path).agent), 0
    for _ in range(14):
        act, wanted = random_edit(dice, now)
        graph = document.project.graph_at(path).name
        try:
            try:
                edit(document, act, graph)
            except StudioError as error:
                if "shared" not in error.values:
                    raise
                with document.editing_agent(graph) as editor:
                    editor.own_copy(error.values["shared"], error.values["places"])
                    act(editor)
        except StudioError:
            assert not document.modified
            continue
        made += document.modified
        now = facts(loaded(document).graph_at(path).agent)
        assert now == tuple(y if x is None else x for x, y in zip(wanted, now, strict=True))
        assert now[1:] == facts(agent_of(document.project.graph_at(path)))[1:]
    assert len(document.project.done) == made > 3
    assert not helper or helper == facts(loaded(document, "helper").agent)
    for _ in range(made):
        document.project.undo()
    assert start.items() <= document.texts().items()


def test_a_prompt_that_an_inner_function_also_gives_to_other_code_is_shared(program):
    document = program(
        "def make():\n"
        '    def rules():\n        return "Be kind."\n'
        "    advice = ChatOpenAI(model='m').with_config(metadata={'rules': rules()})\n"
        "    return create_agent(model, system_prompt=rules())\n"
        "agent = make()\n"
    )
    with pytest.raises(StudioError, match="advice = "):
        edit(document, SHARED_EDITS["prompt"])
