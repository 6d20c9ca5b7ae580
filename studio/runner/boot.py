"""Starts a runner under any interpreter: `python boot.py`.

Our package is loaded under an alias, so that the editor's site-packages stay off the path
and a user's own package called `studio` stays theirs.
"""

import importlib
import sys
import types
from pathlib import Path

ALIAS = "_sgstudio"
PACKAGES = '"langgraph>=1.2,<1.4" langgraph-checkpoint-sqlite'

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"{sys.executable} is older than Python 3.11. Choose a newer one with --python.")
    here = Path(__file__).resolve().parent
    sys.path = [entry for entry in sys.path if Path(entry).resolve() != here]
    package = sys.modules[ALIAS] = types.ModuleType(ALIAS)
    package.__path__ = [str(here.parent)]
    try:
        importlib.import_module(f"{ALIAS}.runner.process").main()
    except ImportError as error:
        install = f'uv pip install --python "{sys.executable}" {PACKAGES}'
        sys.exit(f"{sys.executable} cannot run graphs ({error}). Install with: {install}")
