"""What a package holds, and what exporting it again does."""

import io
import json
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from studio.compiler.package.relocating import PackagedSource
from studio.documents.starters import examples
from tests.support.cli import sgstudio

EXAMPLES = {example.folder.name: example.folder for example in examples()}
PROJECT = """
format = 1
name = "Tea shop"
example_input = '{}'
[state]
said = { type = "str" }
[nodes.speak]
kind = "python"
code = '''
%s
'''
[[edges]]
from = "START"
to = "speak"
"""


class Shop:
    def __init__(self, root):
        self.folder, self.out = root / "project", root / "out"
        self.code('def speak(state):\n    return {"said": "hello"}')

    def code(self, text, more=""):
        self.put("graph.toml", PROJECT % text + more)

    def put(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def export(self, *options):
        return sgstudio("export", self.folder, "-o", self.out, *options)

    def said(self):
        """What the package gives, with the project gone and from another folder."""
        self.folder.rename(self.folder.with_name("gone"))
        script = "import sys; sys.path[:0] = ['out']; from tea_shop.graph import graph as g"
        command = [sys.executable, "-c", f"{script}; print(g.invoke({{}})['said'])"]
        done = subprocess.run(command, cwd=self.out.parent, capture_output=True, text=True)
        return done.stdout.strip() or done.stderr

    def files(self):
        found = (file for file in self.out.rglob("*") if file.is_file())
        return {file.relative_to(self.out).as_posix(): file.read_bytes() for file in found}


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


def dependencies(folder):
    listed = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"]
    return [text.partition(">")[0] for text in listed]


def test_the_users_modules_and_data_work_from_any_folder(shop, tmp_path):
    shop.code(
        "import prices, lib.words\nfrom lib.words import word\n"
        "def speak(state):\n"
        '    text = open("data/greeting.txt").read()\n'
        '    return {"said": f"{text} {word()} {lib.words.word()} {prices.price()}"}'
    )
    shop.put("data/greeting.txt", "hello")
    shop.put(
        "prices.py", '"""Prices."""\nLIST = "price.txt"\ndef price(): return open(LIST).read()'
    )
    shop.put("price.txt", "12")
    shop.put("lib/words.py", "import prices\ndef word(): return open('data/word.txt').read()")
    shop.put("data/word.txt", "tea")
    shop.put("unused.py", "import numpy")
    debugged = sgstudio("run", shop.folder, "--input", {}, "--json").json["values"]
    assert shop.export().status == 0
    assert sorted(shop.files()) == [
        *(".dockerignore", ".env.example", ".gitignore", ".sgstudio-export.json", "README.md"),
        *("langgraph.json", "pyproject.toml", "tea_shop/__init__.py", "tea_shop/data/greeting.txt"),
        *("tea_shop/data/word.txt", "tea_shop/graph.py", "tea_shop/lib/words.py"),
        *("tea_shop/nodes.py", "tea_shop/paths.py", "tea_shop/price.txt", "tea_shop/prices.py"),
        *("tea_shop/state.py", "tea_shop/support.py", "tests/test_smoke.py"),
    ]
    assert shop.said() == debugged["said"] == "hello tea tea 12"


COMPUTED = """
import glob, json, os, sqlite3
from pathlib import Path
from places import DATA
LANGUAGE = "en"
def read(name):
    with open(name) as file:
        return file.read()
def speak(state):
    shown = f"{DATA}/{LANGUAGE}.txt"
    found = [
        shown,
        open(shown).read(),
        open(file="prompt_" + LANGUAGE + ".md").read(),
        f"{open('note.txt').read()}",
        read(os.path.join("more", "a.txt")),
        read("texts/%s.txt" % LANGUAGE),
        (Path(__file__).parent / "near" / f"{LANGUAGE}.txt").read_text(),
        *(read(name) for name in glob.glob("*.csv")),
        json.load(open("conf/{}.json".format(LANGUAGE))),
        str(os.path.exists(f"{DATA}/fr.txt")),
        str(sqlite3.connect(":mem" + "ory:").execute("SELECT 1").fetchone()[0]),
    ]
    return {"said": " ".join(found)}
"""


def test_computed_paths_work_from_any_folder(shop):
    shop.code(COMPUTED)
    files = "data/en.txt prompt_en.md note.txt more/a.txt texts/en.txt near/en.txt t.csv"
    for number, name in enumerate([*files.split(), "private/diary.txt", "todo.md"]):
        shop.put(name, str(number))
    shop.put("places.py", "import os\nDATA, OTHER = os.getenv('NO_SUCH', 'data'), 'private'")
    shop.put("conf/en.json", '"7"')
    debugged = sgstudio("run", shop.folder, "--input", {}, "--json").json["values"]
    shop.export()
    assert shop.said() == debugged["said"] == "data/en.txt 0 1 2 3 4 5 6 7 False 1"
    assert not [name for name in shop.files() if "diary" in name or "todo" in name]


CHANGING = """
import configparser, importlib, os, shutil, sqlite3, sys
import email.utils
from importlib import resources
from pathlib import Path
sys.path.append("lib")
import helper
tea_shop, NAME = "mine", "a" + ".txt"
def speak(state):
    import shop.tax
    Path("count.tmp").write_text("2")
    os.replace("count.tmp", "count.txt")
    os.makedirs("data/new")
    shutil.copy("data/a.txt", "data/new/b.txt")
    open("nodes" + ".py", "w").close()
    config = configparser.ConfigParser()
    config.read("app.ini")
    found = [
        open("count.txt").read(),
        open("data/new/b.txt").read(),
        (Path("data") / Path(NAME)).read_text(),
        Path(__file__).parent.joinpath("prompts", NAME).read_text(),
        config["a"]["b"],
        importlib.import_module(f"plugins.{NAME[0]}").WORD,
        resources.files("shop").joinpath("word").read_text(),
        helper.WORD,
        email.utils.quote(tea_shop),
        str(sqlite3.connect("shop.db").execute("SELECT * FROM t").fetchone()[0]),
    ]
    return {"said": " ".join(found)}
"""


@pytest.mark.parametrize("whole", [True, False], ids=["package", "one file"])
def test_changed_files_late_imports_and_a_database_in_use(shop, whole):
    shop.code(CHANGING)
    for name in ("count.txt", "a.txt", "data/a.txt", "prompts/a.txt", "shop/word"):
        shop.put(name, name.partition("/")[0])
    for name in ("plugins/a.py", "lib/helper.py", "shop/__init__.py", "shop/tax.py", "email/to.py"):
        shop.put(name, f"WORD = {name.partition('/')[0]!r}")
    shop.put("app.ini", "[a]\nb = ini")
    shop.put("data/old.py", "print 'no module'")
    with closing(sqlite3.connect(shop.folder / "shop.db")) as db:
        db.executescript("PRAGMA journal_mode = wal; CREATE TABLE t AS SELECT 5")
        if whole:
            assert shop.export("--json").json["notes"] == []
        else:
            sgstudio("export", shop.folder, "-o", shop.out / "agent.py")
    assert not [name for name in shop.files() if ".db-" in name]
    if whole:
        said = shop.said()
        assert shop.files()["tea_shop/nodes.py"]
    else:
        command = [sys.executable, "agent.py"]
        said = json.loads(subprocess.check_output(command, cwd=shop.out))["said"]
    assert said == "2 data data prompts ini plugins shop lib mine 5"


def test_code_that_runs_as_it_loads_keeps_its_imports_and_its_order(shop):
    first = "import logging\nLOG = logging.getLogger('a')\nimport logging.handlers\n"
    last = "@listed\ndef last(state):\n    global seen\n    seen = seen[:]"
    other = f"{first}def other(state): pass"
    shop.code(
        "@listed\ndef speak(state):\n    return {'said': names()}",
        "".join(
            f'[nodes.{name}]\nkind = "python"\ncode = {json.dumps(code)}\n'
            for name, code in (("last", last), ("other", other))
        ),
    )
    shared = (
        "seen = []\ndef names(): return ' '.join(seen)\n"
        "def listed(function):\n    seen.append(function.__name__)\n    return function"
    )
    project = shop.folder / "graph.toml"
    project.write_text(f"code = {json.dumps(shared)}\n{project.read_text()}")
    shop.export()
    assert shop.said() == "speak last"


def test_of_a_searched_folder_only_the_documents_go(shop):
    search = 'kind = "retrieve"\nquery = "tea"\nfolder = "my/documents"\n'
    local = 'search = "local"\nlocal_folder = "model"\n'
    shop.code(
        "def speak(state):\n    return {}",
        f'[state.passages]\ntype = "list"\n[nodes.find]\n{search}{local}',
    )
    for name in ("a.MD", "wages.xlsx", ".index/a.sqlite", ".index/b.txt"):
        shop.put(f"my/documents/{name}", "tea")
    shop.put("model/model.onnx", "weights")
    shop.export()
    assert sorted(name for name in shop.files() if name.count("/") > 1) == [
        "tea_shop/model/model.onnx",
        "tea_shop/my/documents/a.MD",
    ]


@pytest.mark.parametrize("name", ["", "agent.py"], ids=["package", "one file"])
def test_no_export_takes_a_key_and_each_says_what_it_leaves(shop, name):
    shop.code('def speak(state):\n    return {"said": open("data/" + open(".pick").read()).read()}')
    shop.put(".pick", "a")
    shop.put("data/config.json", '{"openai": "sk-proj-Ab3dEf6hIj9kLm2nOp5qRs8t"}')
    shop.put("data/links.txt", "See /sk-learn-in-2024-part-one")
    with closing(sqlite3.connect(shop.folder / "data" / "runs.db")) as db:
        db.executescript("PRAGMA journal_mode = wal; CREATE TABLE t(parent_checkpoint_id)")
        told = sgstudio("export", shop.folder, "-o", shop.out / name).out
    told += shop.files().get(name, b"").decode()
    assert all(f"{each} is left out" in told for each in (".pick", "config.json", "runs.db"))
    assert [Path(each).name for each in shop.files() if "data/" in each] == ["links.txt"]
    shop.put(".env", "SHOP_TOKEN=abcdefgh1234")
    shop.put("data/more.txt", "abcdefgh1234")
    assert "value of SHOP_TOKEN" in sgstudio("export", shop.folder, "-o", shop.out / name).err
    assert not [each for each in shop.files() if "more" in each]


@pytest.mark.parametrize(
    ("shared", "code", "said"),
    [
        ("count = 0\ndef now(): return count", "global count; count += 1; said = now()", "1"),
        ("def size(state: State): return len(State.__annotations__)", "said = size(state)", "1"),
        ("def far(): return globals()['speak'].__name__", "said = far()", "speak"),
        ("from math import *\npi = 3", "said = floor(e) + pi", "5"),
        ("import os\nos.environ['TEA'] = 'set'", "import os; said = os.environ['TEA']", "set"),
        ("import tools, state", "said = tools.A", "own"),
        ("class Order: pass\nimport json", "said = Order.__module__", "tea_shop.shared"),
        ("class Order: pass", "said = Order.__module__", "tea_shop.shared"),
    ],
)
def test_the_modules_do_what_the_one_module_did(shop, shared, code, said):
    shop.code(f"def speak(state):\n    {code}\n    return {{'said': said}}")
    project = shop.folder / "graph.toml"
    project.write_text(f"code = {json.dumps(shared)}\n{project.read_text()}")
    shop.put("tools.py", "A = 'own'")
    shop.put("state.py", "")
    shop.export()
    assert shop.said() == said


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import os, own as o  # é\r\n", "import os; from pkg import own as o  # é\r\n"),
        ("x = 'é'; from own.a import b", "x = 'é'; from pkg.own.a import b"),
        ("import own.a as b\nimport owner", "import pkg.own.a as b\nimport owner"),
        ("print('a.txt'); open('new.txt', 'w')", "print('a.txt'); open('new.txt', 'w')"),
        ("cache.exists(key); api.read_order(n)", "cache.exists(key); api.read_order(n)"),
        (
            "'Doc.'\nlocated = open('a.txt')",
            "'Doc.'\nfrom pkg.paths import located as located_2\n"
            "located = open(located_2('a.txt'))",
        ),
    ],
)
def test_only_imports_and_opened_paths_are_changed(before, after, tmp_path):
    (tmp_path / "a.txt").touch()
    assert PackagedSource(before, tmp_path).relocated("pkg", {"own"}, "paths") == after


def test_dependencies_are_those_that_the_code_uses(shop, tmp_path):
    base = ["langgraph", "langgraph-checkpoint-sqlite", "typing-extensions"]
    shop.export()
    assert dependencies(shop.out) == base
    shop.code("import dotenv, json, house_style\ndef speak(state):\n    return {}")
    notes = shop.export("--json").json["notes"]
    assert dependencies(shop.out) == sorted([*base, "python-dotenv"])
    assert notes == ["Add the package that provides “house_style” to pyproject.toml."]
    sgstudio("export", EXAMPLES["repair-desk"], "-o", tmp_path / "desk")
    reading = ["chardet", "langchain-core", "langchain-text-splitters"]
    assert dependencies(tmp_path / "desk") == sorted([*reading, *base, "pydantic"])


def test_a_project_with_a_real_model_passes_its_smoke_test_without_a_key(shop):
    shop.put(
        "graph.toml",
        """
        format = 1
        name = "JSON"
        example_input = '{"messages": ["hi"]}'
        state.messages = { type = "list[AnyMessage]", reducer = "add_messages" }
        nodes.chat = { kind = "chat", model = "main" }
        edges = [{ from = "START", to = "chat" }]
        [models.main]
        kind = "openai"
        model = "m"
        base_url = "http://127.0.0.1:9/v1"
        key_env = "SHOP_KEY"
        """,
    )
    shop.put(".env", "SHOP_KEY=sk-0123456789\nREGION=north")
    assert shop.export("--json").json["package"] == "json_agent"
    assert "langchain-openai" in dependencies(shop.out)
    template = shop.files()[".env.example"].decode()
    assert "\nSHOP_KEY=\n" in template and "# REGION=\n" in template
    assert not any(b"sk-0123456789" in data for data in shop.files().values())
    tested = subprocess.run([sys.executable, "-m", "pytest"], cwd=shop.out, capture_output=True)
    assert b"1 passed" in tested.stdout


def test_secrets_and_run_data_stay_behind(shop):
    shop.code('import os\ndef speak(state):\n    return {"said": str(os.listdir("data"))}')
    for name in ("data/notes.txt", "data/.env", "data/credentials.json", ".sgstudio/runs.sqlite"):
        shop.put(name, "text")
    with sqlite3.connect(shop.folder / "data" / "old.db") as db:
        db.execute("CREATE TABLE checkpoints (parent_checkpoint_id)")
    db.close()
    assert shop.export("--json").json["notes"] == [
        "data/credentials.json is left out, as it looks like a secret.",
        "data/old.db is left out, as it holds the checkpoints of runs.",
    ]
    assert [name for name in shop.files() if "data/" in name] == ["tea_shop/data/notes.txt"]
    before = shop.files()
    shop.put(".env", "SHOP_TOKEN=abcdefgh1234")
    shop.put("data/notes.txt", "the token is abcdefgh1234")
    refused = shop.export()
    assert "notes.txt would hold the value of SHOP_TOKEN" in refused.err
    assert "abcdefgh1234" not in refused.err and shop.files() == before
    shop.code('def speak(state):\n    return {"said": "sk-proj-0123456789abcdefgh"}')
    assert "nodes.py would hold a key" in shop.export().err


def test_an_edit_by_hand_is_shown_and_never_overwritten_unasked(shop, monkeypatch):
    shop.export()
    graph, readme = shop.out / "tea_shop" / "nodes.py", shop.out / "README.md"
    readme.write_text("Mine.\n")
    assert shop.export("--json").json["kept"] == ["README.md"]  # the export's own is the same
    graph.write_text(graph.read_text() + "MINE = 1\n")
    shop.code('def speak(state):\n    return {"said": "bye"}')
    before = shop.files()
    refused = shop.export()
    assert (refused.status, shop.files()) == (2, before)
    assert "-MINE = 1" in refused.err and '+    return {"said": "bye"}' in refused.err
    assert shop.export("--edited", "keep").status == 0
    assert "MINE" in graph.read_text()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("sys.stdin", Terminal("\ny\n"))
    assert "Overwrite your tea_shop/nodes.py?" in shop.export().err
    assert "MINE" in graph.read_text()
    shop.export()
    assert "MINE" not in graph.read_text() and "bye" in graph.read_text()
    assert readme.read_text() == "Mine.\n"


def test_files_that_were_there_first_count_as_the_users(shop):
    shop.out.mkdir()
    (shop.out / "pyproject.toml").write_text("[project]\n")
    assert shop.export().status == 2
    assert list(shop.files()) == ["pyproject.toml"]


def test_untouched_files_follow_the_project(shop):
    shop.code("import a, b\ndef speak(state):\n    return {}")
    shop.put("a.py", "A = 1\n")
    shop.put("b.py", "B = 1\n")
    shop.export("--server")
    for name, data in shop.files().items():
        (shop.out / name).write_bytes(data.replace(b"\n", b"\r\n"))
    (shop.out / "tea_shop" / "b.py").write_text("B = 2\n")
    shop.code("def speak(state):\n    return {}")
    assert shop.export("--json").json["kept"] == ["tea_shop/b.py"]
    assert "tea_shop/a.py" not in shop.files() and "tea_shop/server/api.py" in shop.files()
    shop.export("--no-server")
    assert not (shop.out / "tea_shop/server").exists()


def test_a_record_cannot_make_the_export_touch_other_folders(shop):
    shop.export()
    (shop.out / ".sgstudio-export.json").write_text(json.dumps({"files": {"../project/x": ""}}))
    assert "leads out of" in shop.export().err


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_package_opens_here_again(name, tmp_path):
    sgstudio("export", EXAMPLES[name], "-o", tmp_path, "--server")
    drawn, opened = (sgstudio("graph", each, "--json").json for each in (EXAMPLES[name], tmp_path))
    assert sorted(opened["nodes"]) == sorted(drawn["nodes"]) and not opened["unknown_targets"]
    assert len(opened["edges"]) == len(drawn["edges"])
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F,I", "."]
    done = subprocess.run(ruff, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_classes_in_a_packages_threads_come_back_in_the_debugger(shop, tmp_path):
    shop.code(
        "from dataclasses import dataclass\n@dataclass\nclass Order:\n    count: int\n"
        "def speak(state):\n"
        "    return {'said': state['said'].count if state else Order(3)}"
    )
    shop.export()
    command = [sys.executable, "-m", "tea_shop.graph", "--thread", "t"]
    subprocess.run(command, cwd=shop.out, capture_output=True, check=True)
    sgstudio("copy", shop.out / "tea_shop" / "graph.sqlite", shop.folder, "--thread", "t")
    again = sgstudio("run", shop.folder, "--thread", "t", "--input", {}, "--json").json
    assert again["values"] == {"said": 3}
