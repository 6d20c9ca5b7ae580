"""Agents are read from their code, and the loaded object is the judge."""

import pytest

from studio.documents.pictures import as_json
from studio.engine.compat import agents
from studio.engine.describe import describe
from studio.model.agents import agent_of
from studio.source.reader.reading import found_in, read_program
from studio.ui.workspace.agent_looks import row_looks
from tests.support.written import arrows, load, open_text

HEAD = """
import os
from deepagents import create_deep_agent
from langchain.agents import create_agent
from langchain.agents.middleware import (AgentMiddleware,
    HumanInTheLoopMiddleware, ModelCallLimitMiddleware, TodoListMiddleware, dynamic_prompt)
from langchain_core.tools import BaseTool, StructuredTool, tool
from langchain_openai import ChatOpenAI
from langgraph.func import entrypoint, task
from langgraph.prebuilt import create_react_agent

model = ChatOpenAI(model="small", base_url="http://127.0.0.1:1/v1", api_key="none")

@tool
def lookup(order: str): "Look up."

@tool("refund")
def give_back(order: str): "Refund."

def plain(text: str): "Plain."

class Mail(BaseTool):
    name: str = "send_email"
    description: str = "Mail."
    def _run(self): ...

@dynamic_prompt
def add_customer(request): return "Hello."

class Audit(AgentMiddleware):
    def before_model(self, state, runtime): ...

writer = create_agent(model, [plain], name="writer")

@tool
def ask_writer(topic: str):
    "Ask."
    return writer.invoke({"messages": [topic]})
"""
SUPPORT = """
TOOLS = [lookup, give_back, Mail(), StructuredTool.from_function(plain, name="other")]
agent = create_agent(
    model,
    tools=[*TOOLS, ask_writer],
    system_prompt="You handle refunds.",
    middleware=[
        ModelCallLimitMiddleware(run_limit=20), add_customer, Audit(), TodoListMiddleware(),
        HumanInTheLoopMiddleware(interrupt_on={"refund": True, "lookup": False}),
    ],
).with_config(tags=["a"])
"""
DEEP = """
searcher = {"name": "searcher", "description": "Finds.", "system_prompt": "Find."}
searcher["middleware"] = [Audit()]
agent = create_deep_agent(
    model,
    [lookup],
    system_prompt="Plan.",
    middleware=[add_customer],
    subagents=[searcher, {"name": "editor", "description": "Edits.", "runnable": writer}],
    interrupt_on={"lookup": True},
)
"""
REACT = """
def trim(state): return {}
agent = create_react_agent(model, [lookup, plain], prompt="Be brief.", pre_model_hook=trim)
"""


def loaded(document):
    with agents.installed:
        return describe(load(document))


def names(parts):
    return [(part.name, part.asks) for part in parts if not part.is_added]


@pytest.mark.filterwarnings("ignore:create_react_agent")
@pytest.mark.parametrize("program", [SUPPORT, DEEP, REACT])
def test_the_code_tells_what_the_loaded_agent_holds(tmp_path, program):
    document = open_text(tmp_path, HEAD + program, "agent")
    read, info = agent_of(document.project.root), loaded(document)
    real = info.agent
    assert not read.unknown and not [x for x in document.problems() if x.severity == "error"]
    assert (read.maker, read.model, read.prompt) == (real.maker, real.model, real.prompt)
    for field in ("tools", "middleware", "subagents"):
        assert names(getattr(read, field)) == names(getattr(real, field)), field
    for card in info.subagents:
        if inner := document.project.graph_at([card.name]):
            written, made = agent_of(inner), card.graph.agent
            assert names(written.tools) == names(made.tools)
            assert names(written.middleware) == names(made.middleware)
    assert set(as_json(document.project.root)["nodes"]) <= {node.name for node in info.nodes}

    before = arrows(document.project.root)
    document.reveal(info)
    assert before <= arrows(document.project.root)
    assert "not-in-run" not in [problem.code for problem in document.problems()]


def test_a_file_opens_at_the_agent_that_uses_the_others(tmp_path):
    project = open_text(tmp_path, HEAD + SUPPORT).project
    assert as_json(project.root)["agent"] == {
        "model": "small",
        "prompt": "You handle refunds.",
        "tools": ["lookup", "refund", "send_email", "other", "ask_writer"],
        "middleware": [
            *("ModelCallLimitMiddleware", "add_customer", "Audit"),
            *("TodoListMiddleware", "HumanInTheLoopMiddleware"),
        ],
        "subagents": ["writer"],
        "unknown": [],
    }
    assert arrows(project.root) == {
        *("START > model", "model ? tools", "tools > model", "model ? END", "tools ~ writer")
    }
    assert names(agent_of(project.graph_at(["writer"])).tools) == [("plain", False)]


def test_a_run_fills_in_what_the_code_cannot_tell(tmp_path):
    program = """
tools = [lookup] + [x for x in [give_back] if os.getpid()] + eval("[plain]")
agent = create_deep_agent(model, tools, system_prompt="It is {}.".format(os.name))
"""
    document = open_text(tmp_path, HEAD + program, "agent")
    read = as_json(document.project.root)["agent"]
    assert (read["tools"], read["prompt"]) == (["lookup"], None)
    assert read["unknown"] == ["prompt", "tools"]

    document.reveal(loaded(document))
    real = as_json(document.project.root)["agent"]
    assert (real["tools"], real["unknown"]) == (["lookup", "refund", "plain"], [])
    assert real["prompt"].startswith("It is") and "{" not in real["prompt"]
    inner = agent_of(document.project.graph_at(["general-purpose"]))
    assert "read_file" in [tool.name for tool in inner.tools if tool.is_added]
    assert not document.modified


def test_an_agent_opens_as_a_node_and_inside_one(tmp_path):
    program = """
def draft(state): return writer.invoke(state)
b = StateGraph(MessagesState).add_node("direct", writer).add_node(draft)
graph = b.add_edge(START, "direct").add_edge("direct", "draft").compile()
"""
    document = open_text(tmp_path, HEAD + program)
    for node in ("direct", "draft"):
        assert agent_of(document.project.graph_at([node])).name == "writer"


def test_an_entrypoint_shows_its_tasks(tmp_path):
    program = """
@task
def outline(topic): return polish(topic).result()
@task(name="shine")
def polish(text): return writer.invoke(text)
@task
def unused(text): ...
@entrypoint()
def flow(topic): return [outline(x).result() for x in topic]
"""
    project = open_text(tmp_path, HEAD + program, "flow").project
    assert arrows(project.root) == {
        *("START > flow", "flow > END", "flow ~ outline", "outline ~ shine")
    }
    assert agent_of(project.graph_at(["shine"])).name == "writer"


def test_a_supervisor_and_a_swarm_show_their_agents(tmp_path):
    program = """
from langgraph_supervisor import create_supervisor
from langgraph_swarm import create_handoff_tool, create_swarm
ann = create_agent(model, [create_handoff_tool(agent_name="Bo B")], name="ann")
bo = create_agent(model, [lookup], name="Bo B")
team = create_supervisor([ann, bo], model=model, prompt="Lead.")
led = team.compile()
swarm = create_swarm([ann, bo], default_active_agent="ann").compile()
"""
    led = open_text(tmp_path, HEAD + program, "led").project
    assert arrows(led.root) == {
        *("START > supervisor", "supervisor ~ END", "supervisor ~ ann", "supervisor ~ Bo B"),
        *("ann > supervisor", "Bo B > supervisor"),
    }
    tools = agent_of(led.graph_at(["supervisor"])).tools
    assert [tool.name for tool in tools] == ["transfer_to_ann", "transfer_to_bo_b"]
    swarm = open_text(tmp_path, HEAD + program, "swarm").project
    assert arrows(swarm.root) == {
        *("START ? ann", "START ? Bo B", "ann ~ Bo B", "ann ~ END", "Bo B ~ END")
    }
    assert names(agent_of(swarm.graph_at(["ann"])).tools) == [("transfer_to_bo_b", False)]


def agent_in(tmp_path, program, entry="agent"):
    return agent_of(open_text(tmp_path, HEAD + program, entry).project.root)


def marked(parts):
    return " ".join(part.name + "?" * (not part.is_sure) for part in parts if not part.is_added)


TOOL_LISTS = [
    ("tools = [lookup] + ([plain] if os.getpid() else []) + [Mail()]", "lookup plain? send_email"),
    ("tools = [lookup if os.getpid() else plain]", "plain? lookup?"),
    ("tools = [Mail(), plain] if os.getpid() else [Mail()]", "send_email plain?"),
    (
        "one = [lookup] if os.getpid() else []\ntools = one + ([] if one else [plain])",
        "lookup? plain?",
    ),
    ("tools = [lookup]\ntools.insert(0, plain)", "plain lookup"),
    ("made = tool(plain)\nmade.name = 'Plain'\ntools = [made]", "Plain"),
    (
        "from pydantic import Field\nclass Fax(Mail):\n    name: str = Field(default='fax')\n"
        "tools = [Fax()]",
        "fax",
    ),
    ("tools = [writer.as_tool(name='write', arg_types={'messages': list})]", "write"),
    (
        "known = {x.name: x for x in [lookup, give_back, Mail()]}\n"
        "tools = [known[name] for name in ('refund', 'send_email')]",
        "refund send_email",
    ),
    ("tools = [x for x in [Mail(), lookup, None] if x and x.name != 'lookup']", "send_email"),
    ("tools = [x for x in [tool(plain), None] if x is not None]", "plain"),
    ("tools = [lookup, plain]\ntools.remove(plain)\ntools.insert(1, Mail())", "lookup send_email"),
    ("from itertools import chain\ntools = [*filter(None, chain([lookup], [None]))]", "lookup"),
    ("from copy import copy\nold = [lookup]\ntools = copy(old)\nold.append(plain)", "lookup"),
    ("tools = lookup\ntools = [plain] if isinstance('a', str) else [tools]", "plain"),
    (
        "class Fax(Mail):\n    def __init__(self): super().__init__(name='fax')\ntools = [Fax()]",
        "fax",
    ),
    (
        "from pydantic import BaseModel, Field\nclass Options(BaseModel):\n"
        "    mails: bool = Field(default=True)\n    more: list = Field(default_factory=list)\n"
        "given = Options()\ntools = given.more + ([Mail()] if given.mails else [plain])",
        "send_email",
    ),
    (
        "from pydantic import BaseModel, field_validator\nclass Options(BaseModel):\n"
        "    mails: bool\n    turned = field_validator('mails')(lambda value: not value)\n"
        "tools = [Mail()] if Options(mails=True).mails else [plain]",
        "plain? send_email?",
    ),
]


@pytest.mark.filterwarnings("ignore:This API is in beta")
@pytest.mark.parametrize(("program", "expected"), TOOL_LISTS)
def test_a_tool_is_sure_only_if_every_run_has_it(tmp_path, program, expected):
    text = f"{HEAD}{program}\nagent = create_agent(model, tools)\ntools.append(give_back)\n"
    document = open_text(tmp_path, text, "agent")
    read, real = agent_of(document.project.root), marked(loaded(document).agent.tools).split()
    assert marked(read.tools) == expected
    assert ("tools" in read.unknown) == ("?" in expected)
    assert {x.name for x in read.tools if x.is_sure} <= set(real) <= {x.name for x in read.tools}


FILLED_LATER = """
REGISTRY = {}
CACHED = None
def register(each): REGISTRY[each.name] = each
def start():
    global CACHED
    CACHED = [lookup]
def registered(): return create_agent(model, [plain, *REGISTRY.values()])
def cached(): return create_agent(model, CACHED)

class Service:
    def __init__(self):
        self.remote, self.own = None, []
        self.fetched = []
        self.add_own()
    def add_own(self): self.own.append(lookup)
    async def connect(self, client): self.fetched = await client.get_tools()
    def with_fetched(self): return create_agent(model, self.own + self.fetched)
    def with_own(self): return create_agent(model, self.own)
"""


@pytest.mark.parametrize(
    ("entry", "tools", "unknown"),
    [
        ("registered", "plain", ("tools",)),
        ("cached", "", ("tools",)),
        ("Service().with_fetched()", "lookup", ("tools",)),
        ("Service().with_own()", "lookup", ()),
    ],
)
def test_a_list_that_other_code_fills_is_not_drawn_as_whole(tmp_path, entry, tools, unknown):
    agent = agent_in(tmp_path, FILLED_LATER, entry)
    assert (marked(agent.tools), agent.unknown) == (tools, unknown)


def test_optional_middleware_keeps_its_place_and_an_optional_argument_hides_no_other(tmp_path):
    program = """
stack = [Audit()]
if os.getpid():
    stack.append(ModelCallLimitMiddleware(run_limit=1))
stack.append(TodoListMiddleware())
options = {"model": model, "middleware": stack}
if os.getpid():
    options["subagents"] = [{"name": "editor", "description": "", "runnable": writer}]
agent = create_deep_agent(**options)
"""
    agent = agent_in(tmp_path, program)
    assert marked(agent.middleware) == "Audit ModelCallLimitMiddleware? TodoListMiddleware"
    assert (marked(agent.subagents), agent.unknown) == ("editor?", ("middleware", "subagents"))
    assert [tool.name for tool in agent.tools if tool.is_added] == ["write_todos", "task"]


@pytest.mark.parametrize(
    ("arguments", "field", "text"),
    [
        ("os.getenv('MODEL', 'small')", "model", "small or $MODEL"),
        ("ChatOpenAI(model='big') if os.getpid() else model", "model", "big or small"),
        ("model, system_prompt='It is {day}.'.format(day=os.name)", "prompt", "It is {day}."),
        (
            "model, system_prompt=f'On {os.name}.' + ' Be brief.'",
            "prompt",
            "On {os.name}. Be brief.",
        ),
        ("model, system_prompt=open('prompt.md').read()", "prompt", "open('prompt.md').read()"),
    ],
)
def test_a_text_that_a_run_finishes_shows_what_is_known(tmp_path, arguments, field, text):
    agent = agent_in(tmp_path, f"agent = create_agent({arguments})")
    assert (getattr(agent, field), agent.unknown) == (text, (field,))


@pytest.mark.parametrize(
    "maker",
    [
        "from company.agents import create_agent as make",
        "from langchain_classic.agents import create_react_agent as make",
        "def create_agent(model, tools): return {}\nmake = create_agent",
    ],
)
def test_another_function_of_a_makers_name_is_no_agent(tmp_path, maker):
    assert agent_in(tmp_path, f"{maker}\nagent = make(model, [lookup])") is None


def test_a_maker_may_be_imported_through_deepagents(tmp_path):
    program = "from deepagents.graph import create_agent\nagent = create_agent(model, [lookup])"
    assert marked(agent_in(tmp_path, program).tools) == "lookup"


def test_of_two_ways_to_make_an_agent_only_what_both_have_is_sure(tmp_path):
    program = """
def agent():
    if os.getpid():
        return create_agent(model, [lookup], system_prompt="Look.")
    return create_agent(model, [lookup, plain])
"""
    agent = agent_in(tmp_path, program)
    assert (marked(agent.tools), agent.unknown) == ("lookup plain?", ("prompt", "tools"))


def test_a_tool_of_a_class_shows_the_agent_that_it_runs(tmp_path):
    program = """
def run(graph, text): return graph.invoke(text)
class Ask(Mail):
    def _run(self, topic): return self.pass_on(topic)
    def pass_on(self, topic): return run(writer, topic)
agent = create_agent(model, [Ask()])
"""
    assert marked(agent_in(tmp_path, program).subagents) == "writer"


def test_a_tool_sees_the_agents_of_the_function_that_made_it(tmp_path):
    program = """
def agent():
    if os.getpid():
        helpers = {"artist": create_agent(model, [plain])}
        @tool
        def delegate(to: str):
            chosen = helpers[to]
            return chosen.invoke({})
        return create_agent(model, [delegate])
"""
    assert marked(agent_in(tmp_path, program).subagents) == "artist"


ONLY_IMPORTS = HEAD[: HEAD.index("writer =")]


@pytest.mark.parametrize(
    "program",
    [
        "def main():\n    create_agent(model, [lookup]).invoke({})",
        "def build():\n    return create_agent(model, [lookup]), None\ndef main(): build()",
        "if __name__ == '__main__':\n    agent = create_agent(model, [lookup])",
        "class Bot:\n    async def start(self): self.agent = create_agent(model, [lookup])",
    ],
)
def test_an_agent_that_is_not_returned_is_drawn(tmp_path, program):
    document = open_text(tmp_path, ONLY_IMPORTS + program)
    assert marked(agent_of(document.project.root).tools) == "lookup"
    assert not document.reading.found.can_run


def test_the_agents_of_one_function_are_cards_that_open(tmp_path):
    program = """
def main():
    first = create_agent(model, [lookup])
    second = create_agent(model, [plain])
"""
    project = open_text(tmp_path, ONLY_IMPORTS + program).project
    tools = {x.name: marked(agent_of(project.graph_at([x.name])).tools) for x in project.root.nodes}
    assert tools == {"first": "lookup", "second": "plain"}


def test_a_team_may_be_a_member_and_a_tool_may_hand_over_by_itself(tmp_path):
    program = """
from langgraph.types import Command
from langgraph_supervisor import create_supervisor
from langgraph_swarm import create_swarm
desk = create_supervisor([writer], model=model).compile(name="desk")
top = create_supervisor([desk], model=model).compile()
@tool
def leave(to: str): return Command(goto=to, graph=Command.PARENT)
swarm = create_swarm([writer, create_agent(model, [leave], name="ann")], default_active_agent="ann")
"""
    top = open_text(tmp_path, HEAD + program, "top").project
    assert agent_of(top.graph_at(["desk", "writer"])).name == "writer"
    swarm = open_text(tmp_path, HEAD + program, "swarm").project
    assert as_json(swarm.root)["unknown_targets"] == ["ann"]


def test_the_default_of_a_setting_is_not_sure(tmp_path):
    program = """
from pydantic_settings import BaseSettings
class Settings(BaseSettings):
    enabled: list[str] = ["lookup"]
agent = create_agent(model, [{"lookup": lookup}[x] for x in Settings().enabled])
"""
    agent = agent_in(tmp_path, program)
    assert (marked(agent.tools), agent.unknown) == ("lookup?", ("tools",))


@pytest.mark.parametrize(
    ("toolkit", "count"),
    [
        ("SQLDatabaseToolkit(db=db, llm=model)", 4),
        ("FileManagementToolkit(root_dir='.')", 7),
        ("FileManagementToolkit(selected_tools=os.listdir())", 0),
    ],
)
def test_a_toolkit_is_listed_if_its_tools_are_always_the_same(tmp_path, toolkit, count):
    imports = "from langchain_community import agent_toolkits as kits\n"
    agent = agent_in(tmp_path, f"{imports}agent = create_agent(model, kits.{toolkit}.get_tools())")
    assert (sum(x.is_sure for x in agent.tools), bool(agent.unknown)) == (count, not count)


@pytest.mark.parametrize(
    ("table", "asks"),
    [
        ("{x.name: True for x in [lookup]}", [True, False]),
        ("dict.fromkeys(os.environ['ASK'].split(), True)", [None, None]),
        ("{'lookup': bool(os.getpid()), 'plain': {'allowed_decisions': ['edit']}}", [None, True]),
        ("{'lookup': True} if os.getpid() else {}", [None, False]),
    ],
)
def test_an_approval_that_only_a_run_can_tell_is_not_drawn_as_a_fact(
    tmp_path, monkeypatch, table, asks
):
    monkeypatch.setenv("ASK", "lookup")
    program = f"agent = create_deep_agent(model, [lookup, plain], interrupt_on={table})"
    document = open_text(tmp_path, HEAD + program, "agent")
    assert [x.asks for x in agent_of(document.project.root).tools] == asks
    rows = row_looks(document.project.root.node("tools"))
    assert [x.detail == "may need approval" for x in rows[:2]] == [x is None for x in asks]
    document.reveal(loaded(document))
    real = dict(names(agent_of(document.project.root).tools))
    assert real == {"lookup": True, "plain": asks[1] is True}


SUBAGENTS = """
import asyncio
from langchain_core.tools import Tool
class Desk:
    def __init__(self): self.clerk = create_agent(model, [plain])
    def answer(self, text): return self.clerk.invoke(text)
desk, cached = Desk(), None
def made_once():
    global cached
    if cached is None:
        cached = create_agent(model, [plain])
    return cached
def run(*, graph): return graph.invoke({})
"""


@pytest.mark.parametrize(
    ("function", "name"),
    [
        ("lambda text: desk.answer(text)", "clerk"),
        ("lambda text: made_once().invoke(text)", "cached"),
        ("lambda text: run(graph=writer)", "writer"),
        ("lambda text: asyncio.to_thread(writer.invoke, text)", "writer"),
        ("writer.invoke", "writer"),
    ],
)
def test_a_tool_shows_its_agent_however_it_reaches_it(tmp_path, function, name):
    program = f"{SUBAGENTS}agent = create_agent(model, [Tool('ask', {function}, 'Ask.')])"
    agent = agent_in(tmp_path, program)
    assert (marked(agent.tools), marked(agent.subagents)) == ("ask", name)


@pytest.mark.parametrize(
    "program",
    [
        "agent = create_agent(model, [lookup])\nagent = create_agent(model, [plain])",
        "agent = create_agent(model, [plain])\n"
        "if __name__ == '__main__':\n    other = create_agent(model, [lookup])",
        "def make(tools): return create_agent(model, tools)\ndef main(): make([lookup]).invoke({})",
        "def main():\n    def make(ask): return create_agent(model, [lookup])\n    os.run(make)",
    ],
)
def test_every_agent_of_a_file_has_an_entry_that_shows_it(tmp_path, program):
    target = open_text(tmp_path, ONLY_IMPORTS + program, "model").target
    entries = [each.entry for found in found_in(target) for each in found]
    graphs = (
        x
        for entry in entries
        for x in read_program(target.with_entry(entry), {}).project.graphs.values()
    )
    assert "lookup" in [marked(agent.tools) for x in graphs if (agent := agent_of(x))]


def test_an_entrypoint_shows_the_tasks_that_it_picks_and_the_agents_that_it_runs(tmp_path):
    program = """
@task
def poem(topic): ...
def story(topic): ...
tell = task(story)
def flow(topic):
    chosen = poem if topic else tell
    return writer.invoke(chosen(topic).result())
app = entrypoint()(flow)
"""
    project = open_text(tmp_path, HEAD + program, "app").project
    assert arrows(project.root) == {
        *("START > flow", "flow > END", "flow ~ poem", "flow ~ story", "flow ~ writer")
    }


def test_a_swarm_follows_names_and_handoffs_that_the_program_works_out(tmp_path):
    program = """
from langgraph.types import Command
from langgraph_swarm import create_handoff_tool, create_swarm
def handoff(name):
    @tool(f"to_{name}")
    def leave(): return Command(goto=name, graph=Command.PARENT)
    return leave
@entrypoint()
def flow(state): ...
ann = create_agent(model, [handoff("flow"), create_handoff_tool(agent_name=writer.name)])
ann.name = "ann"
class Own(StateGraph):
    @property
    def name(self): return "own"
swarm = create_swarm([ann, writer, flow, Own()], default_active_agent="ann")
"""
    graph = open_text(tmp_path, HEAD + program, "swarm").project.root
    assert {"ann ~ flow", "ann ~ writer", "START ? own"} <= arrows(graph)
    assert not graph.node("ann").unknown_targets


def test_a_team_of_graphs_that_a_function_keeps_is_drawn_as_the_team(tmp_path):
    program = """
from langchain_core.runnables import RunnableConfig
from langgraph_supervisor import create_supervisor
def member(config):
    b = StateGraph(MessagesState).add_node("work", plain).add_edge(START, "work")
    return b.compile(name=config.get("configurable", {}).get("name"))
def main():
    members = [member(RunnableConfig(configurable={"name": x})) for x in ("ann", "bo")]
    create_supervisor(members, model=model).compile().invoke({})
"""
    project = open_text(tmp_path, ONLY_IMPORTS + program, "main").project
    assert {node.name for node in project.root.nodes} == {"supervisor", "ann", "bo"}
    assert project.graph_at(["bo"]).has("work")


def test_a_project_may_be_called_what_a_library_for_teams_is(tmp_path):
    (tmp_path / "langgraph_swarm").mkdir()
    (tmp_path / "langgraph_swarm/tools.py").write_text("def rate(): ...")
    program = "from langgraph_swarm.tools import rate\nagent = create_agent(model, [rate])"
    assert marked(agent_in(tmp_path, program).tools) == "rate"


@pytest.mark.parametrize(
    ("table", "tools"), [("{ desk = 'src/parts' }", "rate"), ("{ desk = 3 }", ""), ("[", "")]
)
def test_a_package_is_found_under_the_name_that_it_is_installed_by(tmp_path, table, tools):
    (tmp_path / "pyproject.toml").write_text(f"[tool.setuptools]\npackage-dir = {table}")
    (tmp_path / "src/parts").mkdir(parents=True)
    (tmp_path / "src/parts/tools.py").write_text("def rate(): ...")
    agent = agent_in(tmp_path, "from desk.tools import rate\nagent = create_agent(model, [rate])")
    assert (marked(agent.tools), "tools" in agent.unknown) == (tools, not tools)


def test_a_tool_shows_an_agent_that_another_file_runs(tmp_path):
    (tmp_path / "clerk.py").write_text(
        "from langchain.agents import create_agent\nclerk = create_agent('small')\n"
        "def run_agent(text): return clerk.invoke(text)"
    )
    (tmp_path / "asking.py").write_text("import clerk\ndef ask(text): return clerk.run_agent(text)")
    program = "from asking import ask\nagent = create_agent(model, [ask])"
    assert marked(agent_in(tmp_path, program).subagents) == "clerk"


@pytest.mark.parametrize(
    "tools",
    [
        "sum([[lookup], [], [give_back, plain]], [])",
        "sum(GROUPS.values(), start=[Mail()])",
        "list(map(tool, [plain]))",
        "[*map(lambda name: GROUPS[name][0], ['pay', 'ask'])]",
        "list(chain.from_iterable(GROUPS.values()))",
    ],
)
def test_lists_that_are_joined_or_mapped_are_read_whole(tmp_path, tools):
    groups = "from itertools import chain\nGROUPS = {'ask': [lookup], 'pay': [give_back]}\n"
    document = open_text(tmp_path, f"{HEAD}{groups}agent = create_agent(model, {tools})", "agent")
    read = agent_of(document.project.root)
    assert not read.unknown and names(read.tools) == names(loaded(document).agent.tools)


@pytest.mark.parametrize(
    ("tools", "shown", "unknown"),
    [
        ("load_tools(['llm-math', 'ddg-search'], model)", "Calculator duckduckgo_search", ()),
        ("load_tools(['arxiv', 'requests_all'])", "arxiv", ("tools",)),
        ("load_tools(os.environ['TOOLS'].split())", "", ("tools",)),
        ("sum([[lookup], os.found()], [])", "lookup", ("tools",)),
        ("list(map(os.wrap, [lookup]))", "", ("tools",)),
        ("list(map(tool, os.found()))", "", ("tools",)),
    ],
)
def test_a_list_from_a_library_is_whole_only_if_each_part_is_known(tmp_path, tools, shown, unknown):
    loading = "from langchain_community.agent_toolkits.load_tools import load_tools\n"
    agent = agent_in(tmp_path, f"{loading}agent = create_agent(model, {tools})")
    assert (marked(agent.tools), agent.unknown) == (shown, unknown)


def test_a_package_may_be_imported_as_a_script_beside_it_would(tmp_path):
    (folder := tmp_path / "desk/agents").mkdir(parents=True)
    for package in (folder, folder.parent):
        (package / "__init__.py").touch()
    (folder / "rates.py").write_text("def rate(): ...")
    program = "from agents.rates import rate\nagent = create_agent(model, [rate])"
    assert marked(agent_in(folder, program).tools) == "rate"


OPTIONAL = """
def for_user(user, tools=None, name="desk"): return create_agent(model, tools or [], name=name)
def alone(tools=None): return create_agent(model, tools or [lookup])
class Desk:
    def __init__(self, llm, store=None):
        self.agent = create_agent(llm, [lookup, plain] if store else [lookup])

class Registry:
    def __init__(self): self.skills = {}
    def register(self, skill): self.skills[skill.name] = skill
    def tools(self):
        found = []
        for name in list(self.skills.keys()):
            found.append(self.skills[name].tool)
        return found
def with_skills():
    os.discover(registry := Registry())
    return create_agent(model, registry.tools())

def by_name():
    made = [x if isinstance(x, BaseTool) else tool(x) for x in (give_back, plain)]
    table = {x.name: x for x in made}
    return create_agent(model, [table["plain"], table["refund"]])
"""


@pytest.mark.parametrize(
    ("entry", "tools", "is_open"),
    [
        ("for_user", "", True),
        ("for_user('ann')", "", False),
        ("alone", "lookup", False),
        ("Desk(...).agent", "lookup plain?", True),
        ("with_skills", "", True),
        ("by_name", "plain refund", False),
    ],
)
def test_what_a_caller_may_add_is_marked(tmp_path, entry, tools, is_open):
    agent = agent_in(tmp_path, OPTIONAL, entry)
    assert (marked(agent.tools), "tools" in agent.unknown) == (tools, is_open)
