import shutil
from pathlib import Path

import pytest

from tests.support.cli import sgstudio

CHAT = {"messages": [{"role": "user", "content": "Well?"}]}


class Bench:
    """One of the graphs of `chancy.py`, with a thread on which it went wrong."""

    def __init__(self, folder, entry, given=None):
        self.folder, self.target = folder, f"{folder / 'chancy.py'}:{entry}"
        shutil.copy(Path(__file__).parents[1] / "programs" / "chancy.py", folder)
        (folder / "doomed").touch()
        self("run", "--input", given or {"log": []})
        (folder / "doomed").unlink()
        (folder / "effects").write_text("")

    def __call__(self, command, *options):
        return sgstudio(command, self.target, "--thread", "t", *options, "--json")

    def times(self, node, count, *options):
        return self("fork", "--from-node", node, "--times", count, *options)

    @property
    def effects(self):
        return (self.folder / "effects").read_text().split()


@pytest.fixture
def bench(tmp_path):
    return lambda entry, chat=False: Bench(tmp_path, entry, CHAT if chat else None)
