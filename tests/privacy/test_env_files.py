"""A `.env` file is read as python-dotenv reads it, and its secrets are hidden however quoted."""

import io

import pytest
from dotenv import dotenv_values

from studio.core.env_files import values_in
from studio.core.secrets import Secrets
from studio.engine import secrets
from tests.support.cli import sgstudio
from tests.support.debugger import write_program

SPELLINGS = [
    "open-sesame",
    "open sesame now # Ours.",
    "open#sesame-1",
    " 'open sesame' # Ours.",
    r"'open\'sesame\\n'",
    r"'open\nsesame'",
    r'"open\"sesame\\"',
    r'"open\tsesame\x"',
    '"open\nOTHER=sesame"',
    '"opén # sesame"#Ours.',
    "${FIRST}-${NOT_SET:-sesame}${NOT_SET}",
]
ODD = ["", " # None.", "#sesame", "''", '"open-sesame', "'open-sesame' again"]


@pytest.mark.parametrize("start", ["DB_PASSWORD=", "  export DB_PASSWORD =", "'DB_PASSWORD'="])
@pytest.mark.parametrize("spelling", SPELLINGS + ODD)
def test_values_are_those_of_the_library(start, spelling):
    text = f"FIRST=open\n# NOTE=no\nBARE\n{start}{spelling}\nLAST=1\nLAST=2"
    theirs = dotenv_values(stream=io.StringIO(text))
    assert values_in(text) == {name: value for name, value in theirs.items() if value is not None}


@pytest.mark.parametrize("spelling", SPELLINGS + ODD[-2:])
def test_a_secret_is_hidden_however_it_is_quoted(spelling, tmp_path, monkeypatch):
    monkeypatch.setattr(secrets, "known", known := Secrets())
    (file := tmp_path / ".env").write_text(f"FIRST=open\nDB_PASSWORD={spelling}\n", "utf-8")
    secrets.remember_env_files(tmp_path)
    value = dotenv_values(file).get("DB_PASSWORD", "open-sesame")
    assert known.hide(f"<{value}>") == "<[hidden:DB_PASSWORD]>"
    assert "$" in spelling or "sesame" not in known.hide(file.read_text("utf-8"))


def test_a_secret_in_a_text_that_a_node_cannot_parse_is_not_stored(tmp_path):
    (tmp_path / ".env").write_text("DB_PASSWORD=open-sesame")
    body = """
        import ast, os
        def read(state):
            ast.parse("{'password': '" + os.environ["DB_PASSWORD"])
        graph = chain(read).compile()
    """
    assert "SyntaxError" in sgstudio("run", write_program(tmp_path, body)).err
    stored = b"".join(file.read_bytes() for file in (tmp_path / ".sgstudio").glob("runs.*"))
    assert b"[hidden:DB_PASSWORD]" in stored and b"open-sesame" not in stored
