"""A `.env` file is read as python-dotenv reads it, and its secrets are hidden however quoted."""

import io

import pytest
from dotenv import dotenv_values

from studio.core.env_files import values_in
from studio.core.secrets import Secrets
from studio.engine import secrets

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
