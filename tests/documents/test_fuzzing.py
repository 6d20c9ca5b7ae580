"""Damaged files are read or refused: no traceback, and an undone edit restores every byte.

FUZZ_ROUNDS sets how many files each test tries.
"""

import contextlib
import os
import random
import re
import tomllib
from pathlib import Path

import pytest
import tomlkit

from studio.core.errors import StudioError
from studio.documents import pictures
from studio.documents.locating import locate
from studio.documents.opening import open_document
from tests.support.written import PROGRAMS, edit_at_random, kinds

ROUNDS = range(int(os.environ.get("FUZZ_ROUNDS", "40")))
TESTS = Path(__file__).parents[1]
PROJECTS = [TESTS / "formats" / "format-1.toml", *sorted(TESTS.parent.glob("projects/*/*.toml"))]
VALUES = [
    *("", " ", "START", "END", "a b", "审核", "{", "{x.y[0]}", "\0", "\r", "'\"\\"),
    *("class", "def ("),
    *("python", "subgraph", "rules", "chat", "agent", "main", "messages", "counting", "goto"),
    *(0, -1, 1.5, 10**18, float("nan"), float("inf"), True, [], [""], [1], [[]], [{}], {}),
    *({"a": 1}, [{"to": "END"}]),
]
WORDS = [
    *("None", "()", "[]", "{}", "...", "1", '""', '"a/b"', '"END"', "b''", "END", "START", "self"),
    *("*x", "**x", "lambda: 0", "[[]]", "{1: 2}", "(1, 2)", "'\\ud800'", "print", "审核", "\0"),
]


def damage_values(text, dice):
    """Still TOML, with values of the wrong type, missing or out of place."""
    top = tomllib.loads(text)
    slots, waiting = [], [top]
    for holder in waiting:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            slots.append((holder, key))
            waiting += [holder[key]] if isinstance(holder[key], dict | list) else []
    texts = [holder[key] for holder, key in slots if isinstance(holder[key], str)]
    for holder, key in dice.sample(slots, dice.randint(1, 3)):
        if isinstance(holder, dict) and dice.random() < 0.3:
            holder[dice.choice([*texts, "code", "graph", "when"])] = holder.pop(key)
        else:
            holder[key] = dice.choice(dice.choice([VALUES, VALUES, texts]))
    return tomlkit.dumps(top)


def damage_text(text, dice):
    pattern = dice.choice([r".*\n", r'"[^"\n]*"|\w+', r'"[^"\n]*"|[\w.]+', r"[^\w\s]"])
    for _ in range(dice.randint(1, 2)):
        pieces = list(re.finditer(pattern, text))
        old = dice.choice(pieces)
        new = dice.choice(["", old[0] * 2, dice.choice(pieces)[0], *dice.sample(WORDS, 2)])
        text = text[: old.start()] + new + text[old.end() :]
    return text


def use(file, text, dice):
    """Whether it could be opened."""
    file.write_bytes(data := text.encode())
    try:
        document = open_document(locate(file), kinds())
    except StudioError:
        return False
    project = document.project
    document.problems()
    pictures.as_mermaid(project.root).encode()
    with contextlib.suppress(StudioError):
        document.python()
    for _ in range(2):
        with contextlib.suppress(StudioError), project.edit("Random"):
            edit_at_random(project, project.root, dice)
    document.save()
    reopened = open_document(document.target, kinds()).project.root
    assert {x.name for x in reopened.nodes} == {x.name for x in project.root.nodes}
    while project.done:
        project.undo()
    document.save()
    assert file.read_bytes() == data
    return True


@pytest.mark.parametrize(
    ("name", "samples", "damage"),
    [
        ("graph.toml", PROJECTS, damage_values),
        ("graph.toml", PROJECTS, damage_text),
        ("agent.py", sorted(PROGRAMS.glob("*.py")), damage_text),
    ],
    ids=["project values", "project text", "python"],
)
def test_a_damaged_file_is_read_or_refused(tmp_path, name, samples, damage):
    opened = 0
    for seed in ROUNDS:
        dice = random.Random(seed)
        opened += use(tmp_path / name, damage(dice.choice(samples).read_text("utf-8"), dice), dice)
    assert 0 < opened < len(ROUNDS)
