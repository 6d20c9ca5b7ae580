"""Every Python under `sgstudio exec` runs this as it starts. It waits for LangGraph's import.

So it imports nothing that is not loaded already, and any Python 3 can read it.
"""

import os
import sys

_HERE = os.path.dirname(__file__)  # noqa: PTH120
_ALIAS = "_sgstudio"


class _LangGraphFinder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name.partition(".")[0] not in ("langgraph", "langchain"):
            return None
        sys.meta_path.remove(self)  # type: ignore[arg-type]
        if _ALIAS in sys.modules or "SGSTUDIO_EXEC" not in os.environ:  # It is our own runner.
            return None
        package = sys.modules[_ALIAS] = type(sys)(_ALIAS)
        package.__path__ = [os.path.dirname(os.path.dirname(_HERE))]  # noqa: PTH120
        try:
            waiting = __import__(_ALIAS + ".hosted.waiting", fromlist=["waiting"])
        except Exception:
            return None
        return waiting.wait().find_spec(name, path, target)


def _chain() -> None:
    """Run the `sitecustomize` that this one hides, and leave the import path as it was."""
    sys.path[:] = [entry for entry in sys.path if entry != _HERE]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


sys.meta_path.insert(0, _LangGraphFinder())  # type: ignore[arg-type]
_chain()
