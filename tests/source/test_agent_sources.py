"""An agent's parts may come from data files, from its factory's callers, or from a server."""

import pytest

from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.model.agents import agent_of
from studio.ui.workspace.agent_looks import row_looks
from tests.source.test_agents import ONLY_IMPORTS, loaded, marked
from tests.support.written import kinds

HEAD = f"import json, tomllib, yaml\nfrom pathlib import Path\n{ONLY_IMPORTS}"
HEAD += "HERE = Path(__file__).resolve().parent\nKNOWN = {'lookup': lookup, 'plain': plain}\n"
SPEC = "name: {}\ndescription: Helps.\nsystem_prompt: Help.\ntools: [{}]\n"
DATA = {
    "team.yaml": "ann: &one {description: Helps., system_prompt: Help., tools: [lookup]}\n"
    "bo: {<<: *one, tools: [plain]}\n",
    "team.json": '[{"name": "ann", "tools": ["lookup"]}, {"name": "bo", "tools": ["plain"]}]',
    "team.toml": '[ann]\ntools = ["lookup"]\n[bo]\ntools = ["plain"]\n',
    "team/ann.md": f"---\n{SPEC.format('ann', 'lookup')}---\n{'Help. ' * 400}",
    "team/bo.md": f"---\n{SPEC.format('bo', 'plain')}---\nHelp.",
    "prompt.md": "Lead.\r\nBe brief.\n",
}
TEAM = """
def described(spec):
    tools = [KNOWN[name] for name in spec.pop("tools", [])]
    return {"description": "Helps.", "system_prompt": "Help.", **spec, "tools": tools}
prompt = (HERE / "prompt.md").read_text(encoding="utf-8").strip()
agent = create_deep_agent(model, system_prompt=prompt, subagents=[described(x) for x in specs])
"""
LOADERS = [
    """
def load(path):
    try:
        with open(path, encoding="utf-8") as stream:
            return yaml.safe_load(stream) or {}
    except OSError:
        return {}
specs = [{"name": k, **x} for k, x in load(Path(__file__).parents[0] / "team.yaml").items()]
""",
    """
path = os.path.join(os.path.dirname(os.path.abspath(__file__)), "team.json")
specs = json.loads(Path(path).read_text()) if os.path.exists(path) else []
""",
    """
with HERE.joinpath("team.toml").open("rb") as stream:
    specs = [dict(x, name=k) for k, x in tomllib.load(stream).items()]
""",
    """
specs = []
for file in sorted((HERE / "team").glob("*.md")):
    text = file.read_text()
    if text.startswith("---"):
        _, head, body = text.split("---", 2)
        specs.append({**yaml.safe_load(head), "name": file.stem, "system_prompt": body.strip()})
""",
]


def opened(folder, program, files, entry="agent"):
    for name, text in {"agent.py": HEAD + program, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return open_document(locate(folder / "agent.py", entry), kinds())


@pytest.mark.parametrize("loader", LOADERS)
def test_subagents_are_read_from_the_files_that_the_code_loads(tmp_path, loader):
    document = opened(tmp_path, loader + TEAM, DATA)
    read, real = agent_of(document.project.root), loaded(document)
    assert (marked(read.subagents), read.unknown) == (marked(real.agent.subagents), ())
    assert read.prompt == real.agent.prompt == "Lead.\nBe brief."
    for name in ("ann", "bo"):
        inner, made = agent_of(document.project.graph_at([name])), real.graph_at([name]).agent
        assert (marked(inner.tools), inner.unknown) == (marked(made.tools), ())


def test_the_picture_follows_a_data_file_which_is_not_stored_with_the_code(tmp_path):
    document = opened(tmp_path, LOADERS[1] + TEAM, DATA)
    (tmp_path / "team.json").write_text('[{"name": "cy"}]')
    assert document.changed_on_disk()
    document.reload()
    assert marked(agent_of(document.project.root).subagents) == "cy"
    assert not document.modified and not document.changed_on_disk()
    assert [file.name for file in document.texts()] == ["agent.py"]


BOMB = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 40)
)


@pytest.mark.parametrize(
    ("prompt", "files"),
    [
        ("(HERE / '../outside.md').read_text()", {"../outside.md": "Private."}),
        ("(HERE / '.keys.json').read_text()", {".keys.json": "Private."}),
        ("(HERE / 'id.pem').read_text()", {"id.pem": "Private."}),
        ("(HERE / 'big.md').read_text()", {"big.md": "Private." * 20_000}),
        ("(HERE / 'a.md').read_text('utf-16')", {"a.md": "Private."}),
        ("open(HERE / 'a.md').read(3)", {"a.md": "Private."}),
        ("((HERE / 'a.md').write_text('New.'), (HERE / 'a.md').read_text())[1]", {"a.md": "Old"}),
        ("'Yes.' if (HERE / 'missing.md').exists() else 'No.'", {}),
        ("yaml.safe_load(open('a.yaml'))['a']", {"a.yaml": "a: [broken"}),
        ("yaml.load(open('a.yaml'))['a']", {"a.yaml": "a: !!python/object/apply:str [Private.]"}),
        ("yaml.safe_load(open('a.yaml'))['a']", {"a.yaml": f"a: Private.\n{BOMB}"}),
        ("yaml.safe_load(open('a.yaml'))['a']", {"a.yaml": "[" * 5_000}),
        ("json.load(open('a.json'))['a']", {"a.json": '{"a": "\\ud800"}'}),
    ],
)
def test_a_file_that_is_private_changing_or_broken_is_left_to_the_run(tmp_path, prompt, files):
    program = f"agent = create_agent(model, system_prompt={prompt})"
    agent = agent_of(opened(tmp_path / "project", program, files).project.root)
    assert agent.unknown == ("prompt",) and "Private" not in agent.prompt


FACTORIES = """
def make(llm, tools=None, *, mails=False):
    return create_agent(llm, [*(tools or []), *([Mail()] if mails else [])])
class Desk:
    def __init__(self, llm, tools=None):
        self.agent = create_agent(llm, tools)
class Bot:
    def __init__(self, tools=[]):
        create_agent(model, tools)
"""
SERVICE = """
class Service:
    def __init__(self, tools): self.tools = tools
    def start(self): return Desk(model, self.tools)
    {}
service = Service([lookup])
"""


@pytest.mark.parametrize(
    ("entry", "caller", "tools", "is_whole"),
    [
        ("make", "bot = make(model, [lookup], mails=True)", "lookup send_email", True),
        ("make", "if __name__ == '__main__': make(model)", "", True),
        ("make", "def a(t): return make(model, t)\ndef b(): a([plain])", "plain", True),
        ("make", "for x in (0, 1): make(model, [plain], mails=x)", "plain send_email?", False),
        ("make", "def route(tools): return make(model, tools)", "", False),
        ("make", "make(model, [plain])\nKINDS = {'a': make}", "", False),
        ("make", "from agent import make as m\nmake(model)\nm(model, [plain])", "", False),
        ("make", "make(model)\nlater = lambda: make(model, [plain])", "", False),
        ("make", "", "", False),
        ("Desk(...).agent", "a: Desk = Desk(model, [lookup, plain])", "lookup plain", True),
        ("Desk(...).agent", "Desk(1, [lookup])\nDesk(2, [lookup, plain])", "lookup plain?", False),
        ("Desk(...).agent", "Desk(model, [lookup])\nclass Own(Desk): ...", "", False),
        ("Desk(...).agent", SERVICE.format(""), "lookup", True),
        ("Desk(...).agent", SERVICE.format("def use(self, x): self.tools = x"), "lookup?", False),
        ("Bot()", "Bot([lookup])", "lookup", True),
        ("Bot()", "start = lambda: Bot([lookup])", "", False),
        ("Bot()", "", "", True),
        ("Desk(model).agent", "Desk(model, [lookup])", "", True),
    ],
)
def test_a_factory_has_the_arguments_that_its_callers_give(
    tmp_path, entry, caller, tools, is_whole
):
    files = {"app/main.py": f"from agent import *\n{caller}\n", "test_it.py": "make(1, [2])"}
    agent = agent_of(opened(tmp_path, FACTORIES, files, entry).project.root)
    assert (marked(agent.tools), "tools" not in agent.unknown) == (tools, is_whole)


def test_a_gap_names_its_server_and_a_doubt_its_condition(tmp_path):
    program = """
from langchain_mcp_adapters.client import MultiServerMCPClient
async def agent():
    client = MultiServerMCPClient({"weather": {}, "maps": {}})
    tools = [x for x in await client.get_tools() if x.name != "delete"] + [lookup]
    if os.getenv("MAIL"):
        tools.append(Mail())
    return create_agent(model, tools)
"""
    rows = row_looks(opened(tmp_path, program, {}).project.root.node("tools"))
    assert [row.title for row in rows] == ["lookup", "send_email", "From MCP: weather, maps"]
    assert 'it depends on `os.getenv("MAIL")`' in rows[1].help


SETTINGS = """
class Settings:
    tools = [plain]
held, GIVEN = Settings(), eval("{'tools': [lookup]}")
"""
TOOL = "from langchain_core.tools import tool\n@tool\ndef more(): 'More.'\n"
SHELF = f"""{TOOL}
TOOLS = [more]
class Registry:
    def __init__(self): self._tools = {{}}
    def add(self, each): self._tools[each.name] = each
    def all(self): return list(self._tools.values())
registry = Registry()
registry.add(more)
def fill(tools): return tools.append(more)
"""


@pytest.mark.parametrize(
    ("program", "plugin", "tools", "is_whole"),
    [
        ("for k, x in GIVEN.items(): setattr(held, k, x)\ntools = held.tools", "", "plain?", False),
        ("setattr(Settings, 'tools', [lookup])\ntools = held.tools", "", "lookup", True),
        ("vars(held).update(GIVEN)\ntools = held.tools", "", "plain?", False),
        ("held.__dict__['tools'] = [lookup]\ntools = held.tools", "", "lookup", True),
        (
            "(held if os.getpid() else Settings()).tools = []\ntools = held.tools",
            "",
            "plain?",
            False,
        ),
        ("tools = dict(**{'tools': [plain], **GIVEN})['tools']", "", "", False),
        (
            "a = {}\na.update(x=[plain])\ntools = a['x'] + a.setdefault('y', [lookup])",
            "",
            "plain lookup",
            True,
        ),
        (
            "tools = [x for x in [lookup, *GIVEN['tools']] if hasattr(x, 'name')]",
            "",
            "lookup",
            False,
        ),
        ("tools = [x for x in (Mail(), plain) if isinstance(x, BaseTool)]", "", "send_email", True),
        ("tools = [plain] if tool and StructuredTool is not None else []", "", "plain", True),
        ("tools = []\ndone = shelf.fill(tools)", "", "more", True),
        ("tools = shelf.TOOLS", "TOOLS = []\nTOOLS.append(1)", "more", True),
        ("tools = shelf.TOOLS", "from shelf import TOOLS\nTOOLS.append(print)", "more", False),
        ("tools = shelf.TOOLS", "import shelf\nshelf.TOOLS = []", "more", False),
        ("tools = shelf.registry.all()", "set().add(1)", "more", True),
        ("tools = shelf.registry.all()", "from shelf import *\nregistry.add(more)", "more", False),
    ],
)
def test_a_list_is_whole_only_if_nothing_unread_may_change_it(
    tmp_path, program, plugin, tools, is_whole
):
    program = f"import shelf, plugin\n{SETTINGS}{program}\nagent = create_agent(model, tools)"
    files = {"shelf.py": SHELF, "plugin.py": plugin}
    agent = agent_of(opened(tmp_path, program, files).project.root)
    assert (marked(agent.tools), "tools" not in agent.unknown) == (tools, is_whole)


def test_a_maker_may_be_partial_and_take_its_prompt_by_an_old_name(tmp_path):
    program = """
from functools import partial
agent = partial(create_react_agent, model, messages_modifier="Be brief.")([lookup])
"""
    agent = agent_of(opened(tmp_path, program, {}).project.root)
    assert (agent.prompt, marked(agent.tools), agent.unknown) == ("Be brief.", "lookup", ())


def test_a_tool_that_is_too_long_to_follow_leaves_only_the_subagents_open(tmp_path):
    program = """
writer = create_agent(model, name="writer")
def count(text: str):
    "Counts."
    rows = list(range(999))
    return [[writer.invoke(text) for a in rows] for b in rows]
def write(text: str):
    "Writes."
    return writer.invoke(text)
agent = create_agent(model, [count, write])
"""
    agent = agent_of(opened(tmp_path, program, {}).project.root)
    assert (marked(agent.tools), marked(agent.subagents)) == ("count write", "writer")
    assert agent.unknown == ("subagents",)


@pytest.mark.parametrize(
    "maker", ["create_summarization_middleware", "create_summarization_tool_middleware"]
)
def test_middleware_that_a_function_of_deepagents_makes_has_its_loaded_name(tmp_path, maker):
    program = f"""
from deepagents.backends import StateBackend
from deepagents.middleware.summarization import {maker}
agent = create_agent(model, middleware=[{maker}(model, StateBackend())])
"""
    document = opened(tmp_path, program, {})
    read = agent_of(document.project.root)
    assert (marked(read.middleware), read.unknown) == (
        marked(loaded(document).agent.middleware),
        (),
    )


TWO_WAYS = """
from deepagents.middleware import SubAgentMiddleware
from langchain_core.tools import Tool
from langgraph_supervisor import create_supervisor
def spec(*tools):
    return {"name": "aide", "description": "Helps.", "system_prompt": "Help.", "tools": [*tools]}
def made(*tools):
    return create_agent(model, [*tools], name="aide")
def asking(inner):
    def ask(text: str):
        "Asks."
        return inner.invoke(text)
    return ask
def delegating(*tools):
    return SubAgentMiddleware(subagents=[spec(*tools)])
def either(make):
    return make(lookup, plain) if os.getpid() else make(lookup)
"""


@pytest.mark.parametrize(
    "call",
    [
        "create_deep_agent(model, subagents=[either(spec)])",
        "create_deep_agent(model, subagents=either(lambda *x: [spec(*x)]))",
        "either(lambda *x: create_deep_agent(model, subagents=[spec(*x)]))",
        "create_deep_agent(model, subagents=[either(lambda *x: dict(spec(), runnable=made(*x)))])",
        "create_agent(model, [asking(either(made))])",
        "create_agent(model, [either(lambda *x: asking(made(*x)))])",
        "create_agent(model, middleware=[either(delegating)])",
        "create_agent(model, [Tool('ask', either(made).invoke, 'Asks.')])",
        "create_supervisor([either(made)], model=model).compile()",
    ],
)
def test_a_subagent_that_is_made_in_two_ways_is_sure_only_of_what_both_have(tmp_path, call):
    document = opened(tmp_path, f"{TWO_WAYS}agent = {call}", {})
    inner = agent_of(document.project.graph_at(["aide"]))
    assert (marked(inner.tools), "tools" in inner.unknown) == ("lookup plain?", True)


def test_an_approval_that_is_set_up_in_two_ways_is_sure_only_where_both_agree(tmp_path):
    program = """
def approval(*tools):
    return HumanInTheLoopMiddleware({x.__name__: True for x in tools})
chosen = approval(plain, other) if os.getpid() else approval(plain)
agent = create_agent(model, [plain, other, lookup], middleware=[chosen])
"""
    agent = agent_of(opened(tmp_path, f"def other(): 'Other.'{program}", {}).project.root)
    assert [tool.asks for tool in agent.tools] == [True, None, False]


BY_PATH = "util.module_from_spec(util.spec_from_file_location('kit', HERE / '{}'))"


@pytest.mark.parametrize(
    ("module", "tools"),
    [
        ("import_module('parts.kit')", "more"),
        (BY_PATH.format("parts/kit.py"), "more"),
        (BY_PATH.format("../kit.py"), ""),
        ("import_module(os.environ['KIT'])", ""),
    ],
)
def test_a_module_of_the_project_may_be_imported_by_its_name_or_path(tmp_path, module, tools):
    program = f"from importlib import import_module, util\nkit = {module}\n"
    program += "agent = create_agent(model, getattr(kit, 'TOOLS', []))"
    files = dict.fromkeys(["parts/kit.py", "../kit.py"], "def more(): 'More.'\nTOOLS = [more]")
    agent = agent_of(opened(tmp_path / "project", program, files).project.root)
    assert (marked(agent.tools), "tools" in agent.unknown) == (tools, not tools)
