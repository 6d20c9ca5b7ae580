"""Python that decides an agent's tools is read as Python runs it, or the list is marked."""

import sys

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


KIT = """
import functools
def first(): 'First.'
def second(): 'Second.'
HELD = [first]
class Box:
    shared = [first]
    def __init__(self):
        self.held, self.is_open = [], True
        self.add(first)
    def add(self, tool): self.held.append(tool)
@functools.cache
def box(): return Box()
def close(thing): thing.is_open = False
def rename(tool): tool.name = "renamed"
"""


@pytest.mark.parametrize(
    ("program", "other"),
    [
        ("box().add(plain)\ntools = box().held", ""),
        ("class Own: is_open = 1\nclose(x := Own())\ntools = [] if x.is_open else [plain]", ""),
        ("rename(lookup)\ntools = [lookup]", ""),
        ("tools = HELD + [lookup]\nHELD.append(plain)", ""),
        ("tools = HELD.copy()\nHELD.append(plain)", ""),
        ("tools = HELD", "from kit import HELD as mine, second\nmine.append(second)"),
        ("tools = HELD", "from kit import HELD, second\nHELD += [second]"),
        ("own = Box()\ntools = own.held + []\nown.held = []", ""),
        ("HELD.append(plain)\nHELD.append(lookup)\ntools = HELD", ""),
        ("HELD.append(plain)\ntools = HELD + []\nHELD.append(lookup)", ""),
        ("box().add(plain)\nbox().add(lookup)\ntools = box().held", ""),
        ("box().held.append(plain)\ntools = box().held", ""),
        ("def held(own):\n    _ = own.add(plain)\n    return own.held\ntools = held(Box())", ""),
        ("tools = HELD", "from kit import *\nHELD.append(second)"),
        ("tools = HELD", "import kit as k\nk.HELD.append(k.second)"),
        ("tools = Box.shared", "from kit import Box, second\nBox.shared.append(second)"),
        ("tools = box().held", "from kit import box, second\nbox().add(second)"),
        ("try: from broken import tools\nexcept ImportError: tools = []", "import kit"),
    ],
)
def test_a_change_through_another_file_is_followed_or_marked(tmp_path, monkeypatch, program, other):
    files = {
        "kit.py": KIT,
        "other.py": other,
        "broken.py": "import absent\ndef third(): ...\ntools = [third]",
    }
    text = f"from kit import HELD, Box, box, close, rename\nimport other\n{program}\n"
    document = opened(tmp_path, f"{text}agent = create_agent(model, tools)", files)
    read = agent_of(document.project.root)
    monkeypatch.syspath_prepend(tmp_path)
    try:
        real = [tool.name for tool in loaded(document).agent.tools]
    finally:
        for name in ("kit", "other"):
            sys.modules.pop(name, None)
    sure = [tool.name for tool in read.tools if tool.is_sure]
    assert ("tools" in read.unknown) == bool(other)
    assert set(sure) <= set(real) if other else sure == real
