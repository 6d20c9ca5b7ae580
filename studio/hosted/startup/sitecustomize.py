"""Every Python under `sgstudio exec` runs this as it starts. It waits for LangGraph's import.

So it imports nothing that is not loaded already, and any Python 3 can read it.
"""

import os
import sys

_HERE = os.path.dirname(__file__)  # noqa: PTH120
_ALIAS = "_sgstudio"
_VARIABLE = "SGSTUDIO_EXEC"
_SETTINGS = os.environ.get(_VARIABLE)


class _LangGraphFinder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name.partition(".")[0] not in ("langgraph", "langchain"):
            return None
        sys.meta_path.remove(self)  # type: ignore[arg-type]
        if _ALIAS in sys.modules or _VARIABLE not in os.environ:  # It is our own runner.
            return None
        package = sys.modules[_ALIAS] = type(sys)(_ALIAS)
        package.__path__ = [os.path.dirname(os.path.dirname(_HERE))]  # noqa: PTH120
        try:
            waiting = __import__(_ALIAS + ".hosted.waiting", fromlist=["waiting"])
        except Exception:
            return None
        return waiting.wait().find_spec(name, path, target)


class _SubprocessFinder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name != "subprocess":
            return None
        sys.meta_path.remove(self)  # type: ignore[arg-type]
        spec = sys.modules["_frozen_importlib"]._find_spec(name, path, target)
        if spec and hasattr(spec.loader, "__dict__"):
            stock = spec.loader.exec_module

            def load(module: object) -> None:
                stock(module)
                _follow_children(vars(module)["Popen"])

            spec.loader.exec_module = load
        return spec


def _follow_children(popen: type) -> None:
    """Put our variables back for a child that is given another `PYTHONPATH`, or is a Python."""
    stock = vars(popen)["__init__"]

    def start(self, args, *more, **options):  # type: ignore[no-untyped-def]
        # Whatever is wrong with the arguments is for `Popen` to say.
        try:  # noqa: SIM105
            options.update(_variables(args, options.get("env")) if len(more) < 10 else {})
        except Exception:
            pass
        stock(self, args, *more, **options)

    vars(start).update(__wrapped__=stock)
    type.__setattr__(popen, "__init__", start)


def _variables(args, given) -> dict:  # type: ignore[no-untyped-def, type-arg]
    env = os.environ if given is None else given
    paths = os.fsdecode(env.get("PYTHONPATH", ""))
    program = os.fsdecode(args[0] if isinstance(args, (list, tuple)) else args)
    is_python = os.path.basename(program).lower().startswith(("python", "pytest"))  # noqa: PTH119
    has_ours = _HERE in paths.split(os.pathsep)
    if (has_ours and _VARIABLE in env) or not (paths or is_python or _VARIABLE in env):
        return {}
    paths = paths if has_ours else os.pathsep.join(filter(None, [_HERE, paths]))
    return {"env": {_VARIABLE: _SETTINGS, **env, "PYTHONPATH": paths}}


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
if _SETTINGS and "subprocess" in sys.modules:
    _follow_children(sys.modules["subprocess"].Popen)
elif _SETTINGS:
    sys.meta_path.insert(0, _SubprocessFinder())  # type: ignore[arg-type]
_chain()
