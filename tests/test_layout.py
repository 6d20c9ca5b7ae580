"""The shape of the source that import contracts cannot hold."""

from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_folder_has_more_than_twenty_modules():
    files = [file for top in ("studio", "nodes_library") for file in (ROOT / top).rglob("*.py")]
    sizes = Counter(file.parent for file in files if file.name != "__init__.py")
    assert {folder.name: size for folder, size in sizes.items() if size > 20} == {}
