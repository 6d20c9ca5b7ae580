"""The manual's links lead somewhere, its command lines parse, and its settings exist."""

import re
import shlex
import tomllib
from itertools import takewhile

import pytest
import typer

from studio.cli.app import COMMANDS, _parser
from studio.model.kinds import Part, load_kinds
from studio.model.project_file.reader import parse_project
from tests.manual.pages import DOCS, FENCE, PAGES, ROOT, blocks, command_lines

LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
SPAN = re.compile(r"`([^`]+)`")


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def links(page):
    found = LINK.findall(SPAN.sub("", prose(page)))
    return [((page.parent / path).resolve() if path else page, part) for path, part in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {file.name}#{part}"
        for page in PAGES
        for file, part in links(page)
        if not file.exists() or (part and part not in anchors(file))
    ]
    assert broken == []


def test_every_page_is_in_the_index_and_every_picture_is_shown():
    listed = {file for file, _ in links(DOCS / "README.md")} | {DOCS / "README.md"}
    assert set(DOCS.rglob("*.md")) - listed == set()
    shown = {file for page in PAGES for file, _ in links(page)}
    assert set((DOCS / "pictures").iterdir()) - shown == set()


def test_the_chinese_readme_has_the_same_commands():
    english, chinese = (
        [
            shlex.split(line, comments=True)
            for _, text in blocks(page)
            for line in command_lines(text)
        ]
        for page in (ROOT / "README.md", ROOT / "README.zh-CN.md")
    )
    assert english == chinese


def test_every_setting_in_an_example_belongs_to_its_kind():
    kinds, parts = load_kinds(), []
    examples = (t for page in DOCS.glob("*.md") for kind, t in blocks(page) if kind[:4] == "toml")
    for text in examples:
        project = parse_project(text if "format" in tomllib.loads(text) else f"format = 1\n{text}")
        graph, shared = project.root, map(project.resources, ("models", "tools"))
        records = [*graph.nodes, *graph.routers, *(x for table in shared for x in table.values())]
        parts += [Part(project, kinds, graph, record) for record in records]
    assert len(parts) > 15
    assert [(p.name, key) for p in parts for key in p.settings if key not in p.by_key] == []


def calls(page):
    """What follows `sgstudio`, in blocks and in text. Text may also begin with the command."""
    lines = [x for kind, text in blocks(page) if kind in ("", "sh") for x in command_lines(text)]
    spans = [" ".join(span.split()) for span in SPAN.findall(prose(page))]
    lines += [f"sgstudio {x}" if x.split()[0] in COMMANDS and " -" in x else x for x in spans if x]
    found = (re.search(r"(?:^|uv run (?:--extra \w+ )?)sgstudio (.*)", line) for line in lines)
    return [match[1] for match in found if match]


def mistake(call):
    """Placeholders and the brackets around what is optional are let pass."""
    own = takewhile(lambda word: word not in ("&&", ">"), shlex.split(call, comments=True))
    words = [word.strip("[]") for word in own]
    if not words or words[0] in ("--version", "COMMAND"):
        return None
    if words[0] not in COMMANDS:
        if re.fullmatch("[a-z]+", words[0]) and words[0] != "desk":
            return "No such command."
        words.insert(0, "open")
    command = _parser().commands[words[0]]
    context = typer.Context(command, **command.context_settings)
    try:
        # Text may name an option without its value.
        _, extra, _ = command.make_parser(context).parse_args([*words[1:], "VALUE"])
    except typer.TyperException as error:
        return error.format_message()
    return f"Too many arguments: {extra}" if len(extra) > 1 else None


def test_every_command_line_parses():
    found = [(page.name, call) for page in PAGES for call in calls(page)]
    assert len(found) > 100
    assert [(*each, why) for each in found if (why := mistake(each[1]))] == []


@pytest.mark.parametrize("call", ["rerun TARGET", "run TARGET --brake a", "check a.py b.py"])
def test_a_wrong_command_line_is_noticed(call):
    assert mistake(call)
