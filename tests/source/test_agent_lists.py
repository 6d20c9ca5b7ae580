"""Python that decides an agent's tools is read as Python runs it, or the list is marked."""

import pytest

from studio.model.agents import agent_of
from tests.source.test_agent_sources import opened
from tests.source.test_agents import loaded, marked

SINGLETON = """
class Box{}:
    _instance, is_started = None, False
    {}
    def __init__(self):
        if not self.is_started:
            self.held, self.is_started = [lookup], True
Box().held.append(plain)
tools = Box().held
"""
NEW = """def __new__(cls):
        cls._instance = cls._instance or object.__new__(cls)
        return cls._instance"""
METACLASS = """
class Singleton(type):
    def __call__(cls):
        cls._instance = cls._instance or super().__call__()
        return cls._instance
"""
TOLD = [
    "@functools.cache\ndef held(): return [lookup]\nheld().append(plain)\ntools = held()",
    """
class Box:
    @functools.cached_property
    def held(self): return [lookup]
box = Box()
box.held.append(plain)
tools = box.held
""",
    """
class Box:
    @property
    def held(self): return self._held
    @held.setter
    def held(self, more): self._held = [lookup, *more]
box = Box()
box.held = [plain]
tools = box.held
""",
    SINGLETON.format("", NEW),
    METACLASS + SINGLETON.format("(metaclass=Singleton)", ""),
    "class Post(Mail):\n    def model_post_init(self, _): self.name = 'post'\ntools = [Post()]",
    "def inner(): ...\ntools = [functools.update_wrapper(inner, plain)]",
    "tools = [tool(name_or_callable='other')(plain)]",
    "tools = list(filter(lambda x: 'look' not in x.name, [lookup, tool(plain)]))",
    "tools = [plain] if any(x.name == 'lookup' for x in [lookup]) else []",
    "tools = [plain] if all(bool(x) for x in [1, 0]) else [lookup]",
]
MARKED = [
    "tools = []\nlist(map(tools.append, [plain]))",
    "tools = [plain]\ntry: import absent_package\nexcept ImportError: tools = []",
    "tools = []\ntry:\n    import langgraph.store.absent\n    tools = [plain]\nexcept Exception: 0",
    "tools = [tool(plain, **json.loads(os.getenv('OPTIONS', '{}')))]",
]


@pytest.mark.parametrize("program", TOLD + MARKED)
def test_the_tools_are_those_of_the_loaded_agent_or_are_marked(tmp_path, program):
    text = f"import functools\n{program}\nagent = create_agent(model, tools)"
    document = opened(tmp_path, text, {})
    read, real = agent_of(document.project.root), loaded(document).agent
    if program in TOLD:
        assert (marked(read.tools), read.unknown) == (marked(real.tools), ())
    else:
        assert "tools" in read.unknown and not any(tool.is_sure for tool in read.tools)
