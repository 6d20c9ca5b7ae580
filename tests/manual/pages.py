"""The manual's pages, and the blocks of code in them."""

import re
import shutil
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))]
GUIDES = [
    DOCS / name
    for name in re.findall(r"\]\((guides/.*?\.md)\)", (DOCS / "README.md").read_text("utf-8"))
]
FENCE = re.compile(r"^ *```([\w. ]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    """The language and the text of each fenced block. A file's name may follow the language."""
    found = FENCE.findall(page.read_text("utf-8"))
    return [(language, textwrap.dedent(text)) for language, text in found]


def apply_diff(diff, folder):
    """Make a guide's edit. Its first line is `--- FILE`."""
    head, *lines = diff.splitlines(keepends=True)
    file = folder / head.removeprefix("--- ").strip()
    old, new = ("".join(x[1:] for x in lines if x[0] != sign) for sign in "+-")
    text = file.read_text("utf-8")
    assert text.count(old) == 1, f"{file.name} does not have these lines once:\n{old}"
    file.write_text(text.replace(old, new), "utf-8")


def copy_shop(folder, guide):
    """The shop as a reader has it on coming to that guide."""
    shutil.copytree(DOCS / "guides/shop", folder, ignore=shutil.ignore_patterns(".sgstudio"))
    for earlier in GUIDES[: [each.stem for each in GUIDES].index(guide)]:
        for language, text in blocks(earlier):
            if language == "diff":
                apply_diff(text, folder)
    return folder


def command_lines(text):
    return [line.strip() for line in text.replace("\\\n", " ").splitlines() if line.strip()]
