"""What a package holds, and what exporting it again does."""

import io
import json
import sqlite3
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from studio.compiler.package.rehoming import rehome
from studio.documents import examples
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
        (self.folder / name).write_text(text, "utf-8")

    def export(self, *options):
        return sgstudio("export", self.folder, "-o", self.out, *options)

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
        *("tea_shop/price.txt", "tea_shop/prices.py", "tests/test_smoke.py"),
    ]
    shop.folder.rename(tmp_path / "gone")
    script = "import sys; sys.path[:0] = ['out']; from tea_shop.graph import graph as g"
    command = [sys.executable, "-c", f"{script}; print(g.invoke({{}})['said'])"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert said.stdout.strip() == debugged["said"] == "hello tea tea 12", said.stderr


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import os, own as o  # é\r\n", "import os; from pkg import own as o  # é\r\n"),
        ("x = 'é'; from own.a import b", "x = 'é'; from pkg.own.a import b"),
        ("import own.a as b\nimport owner", "import pkg.own.a as b\nimport owner"),
        ("print('a.txt'); open('new.txt', 'w')", "print('a.txt'); open('new.txt', 'w')"),
        (
            "from fastapi import Path\nopen('a.txt')",
            "import pathlib\nfrom fastapi import Path\n"
            "open(str(pathlib.Path(__file__).parent / 'a.txt'))",
        ),
    ],
)
def test_only_imports_and_opened_paths_are_changed(before, after, tmp_path):
    (tmp_path / "a.txt").touch()
    assert rehome(before, "pkg", {"own"}, tmp_path, 0) == after


def test_dependencies_are_those_that_the_code_uses(shop, tmp_path):
    base = ["langgraph", "langgraph-checkpoint-sqlite", "typing-extensions"]
    shop.export()
    assert dependencies(shop.out) == base
    shop.code("import dotenv, json, house_style\ndef speak(state):\n    return {}")
    notes = shop.export("--json").json["notes"]
    assert dependencies(shop.out) == sorted([*base, "python-dotenv"])
    assert notes == ["Add the package that provides “house_style” to pyproject.toml."]
    sgstudio("export", EXAMPLES["repair-desk"], "-o", tmp_path / "desk")
    assert dependencies(tmp_path / "desk") == ["langchain-core", *base]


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
    assert "graph.py would hold a key" in shop.export().err


def test_an_edit_by_hand_is_shown_and_never_overwritten_unasked(shop, monkeypatch):
    shop.export()
    graph, readme = shop.out / "tea_shop" / "graph.py", shop.out / "README.md"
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
    assert "Overwrite your tea_shop/graph.py?" in shop.export().err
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
    assert {"tea_shop/a.py", "tea_shop/server.py"} & shop.files().keys() == {"tea_shop/server.py"}
    shop.export("--no-server")
    assert "tea_shop/server.py" not in shop.files()


def test_a_record_cannot_make_the_export_touch_other_folders(shop):
    shop.export()
    (shop.out / ".sgstudio-export.json").write_text(json.dumps({"files": {"../project/x": ""}}))
    assert "leads out of" in shop.export().err


def test_the_package_opens_here_again(tmp_path):
    sgstudio("export", EXAMPLES["order-desk"], "-o", tmp_path, "--server")
    drawn = sgstudio("graph", EXAMPLES["order-desk"], "--json").json
    assert sorted(sgstudio("graph", tmp_path, "--json").json["nodes"]) == sorted(drawn["nodes"])
    ruff = [Path(sys.executable).with_name("ruff"), "check", "--isolated", "--select=F,I", "."]
    assert subprocess.run(ruff, cwd=tmp_path, capture_output=True).returncode == 0
