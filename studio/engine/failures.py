"""An exception as the user should see it: their own frames, and the remedy where we know one."""

from __future__ import annotations

import itertools
import os
import re
import site
import sys
import sysconfig
import traceback
from contextlib import suppress
from pathlib import Path

from ..core.errors import StudioError
from ..core.paths import HELPERS_MODULE, NodePath
from ..core.text import Text, map_values, sentences
from ..protocol.events import Failure, Frame
from .secrets import redact
from .tasks import Task
from .variables import locals_of

_LIBRARIES = tuple(
    {
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(Path(__file__).parent.parent),
        "<",
        # PySide6 has these built in, and runs them at every import.
        "shibokensupport/",
        "signature_bootstrap.py",
    }
)
_DISTRIBUTIONS = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dotenv": "python-dotenv",
    "sklearn": "scikit-learn",
    "tavily": "tavily-python",
    "yaml": "pyyaml",
}
RECORDED_FRAMES = "__sgstudio_frames__"
"""A replayed error has under this name the frames in which it was raised when recorded."""
_MODEL_PATH = re.compile(r"(/api/chat|/v1beta/models|[gG]enerateContent)$")
_MAX_MESSAGE = 4000
MAX_FRAMES = 50
_MAX_FOLDERS = 5000
_ROOT_MARKS = (".git", "pyproject.toml", "langgraph.json")


def is_users(file: str) -> bool:
    """A drawn project's ready-made parts count as a library."""
    if file.endswith(f"{HELPERS_MODULE}.py"):
        return False
    return not file.startswith(_LIBRARIES) and "site-packages" not in file


def failure(error: BaseException, path: NodePath = (), task: Task | None = None) -> Failure:
    """With the task that it was raised in, the frames have their locals."""
    frames = users_frames(traceback.extract_tb(error.__traceback__, sys.maxsize))
    live = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    live = [frame for frame in live if is_users(frame.f_code.co_filename)]
    recorded = [Frame(*entry) for entry in vars(error).get(RECORDED_FRAMES, ())]
    rest = recorded[len(frames) :] if frames == recorded[: len(frames)] else recorded
    kept = locals_of(live[-MAX_FRAMES:], task) if task else []
    for frame, variables in zip(reversed(frames), reversed(kept), strict=False):
        frame.locals = variables
    frames += rest
    if isinstance(error, SyntaxError) and error.filename:
        text = redact((error.text or "").strip())
        frames.append(Frame(error.filename, error.lineno or 0, "", text))
    return Failure(map_values(_describe(error), _public), path, frames[-MAX_FRAMES:])


def users_frames(stack: traceback.StackSummary) -> list[Frame]:
    return [
        Frame(entry.filename, entry.lineno or 0, entry.name, redact(entry.line or ""))
        for entry in stack
        if is_users(entry.filename)
    ]


def _public(text: str) -> str:
    return redact(text)[:_MAX_MESSAGE]


def _describe(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
    if isinstance(error, StudioError):
        return error.message
    if isinstance(error, ModuleNotFoundError) and error.name:
        return _missing_module(error.name)
    if said := _model_server(error):
        return said
    text = str(error).partition("\nFor troubleshooting, visit")[0]
    notes = [
        note
        for note in getattr(error, "__notes__", ())
        if not note.startswith(("During task with name", "Before task with name"))
    ]
    summary = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return "\n".join([summary, *notes])


def _missing_module(name: str) -> str:
    top = name.partition(".")[0]
    if name.startswith(("langgraph.checkpoint.", "langgraph.store.")):
        package = f"langgraph-checkpoint-{name.split('.')[2]}"
    elif top in sys.modules:
        return Text(
            "ModuleNotFoundError: the installed {top} has no module {name}.", top=top, name=name
        )
    elif own := _own_module(top):
        # A stranger may have published a package of the same name.
        return Text(
            "The module {name} is your own, in {folder}, but that folder is not on the "
            'import path. List it under "dependencies" in a langgraph.json, '
            "or add it to PYTHONPATH.",
            name=name,
            folder=own.parent,
        )
    else:
        package = _DISTRIBUTIONS.get(top, top.replace("_", "-"))
    return Text(
        "The module {name} is not installed. If it comes from the package {package}, "
        'install it with: uv pip install --python "{python}" {package}',
        name=name,
        package=package,
        python=sys.executable,
    )


def _own_module(name: str) -> Path | None:
    """A module or a folder of that name in the repository that the program runs in."""
    here = Path.cwd()
    above = [here, *here.parents]
    roots = [folder for folder in above if any((folder / mark).exists() for mark in _ROOT_MARKS)]
    near = [folder / entry for folder in above[:3] for entry in (f"{name}.py", name)]
    for path in near:
        if path.is_file() if path.suffix == ".py" else any(path.glob("*.py")):
            return path
    for folder, folders, files in itertools.islice(
        os.walk(roots[-1] if roots else here), _MAX_FOLDERS
    ):
        if "pyvenv.cfg" in files:
            folders.clear()
        elif f"{name}.py" in files and not _imports(Path(folder, f"{name}.py"), name):
            return Path(folder, name)
        elif Path(folder).name == name and any(file.endswith(".py") for file in files):
            return Path(folder)
        folders[:] = [each for each in folders if each[0] != "." and each != "node_modules"]
    return None


def _imports(file: Path, name: str) -> bool:
    """A `redis.py` that imports `redis` only wraps the package."""
    with suppress(OSError):
        return bool(re.search(rf"(?m)^\s*(from|import) {name}\b", file.read_text(errors="replace")))
    return False


def _model_server(error: BaseException) -> str:
    """Errors of models' clients, which often say only "Connection error"."""
    kinds = {kind.__name__ for kind in type(error).__mro__}
    url = getattr(getattr(error, "request", None), "url", None) if "APIError" in kinds else None
    if "TransportError" in kinds:  # Ollama's and Google's clients let those of httpx through.
        url = getattr(vars(error).get("_request"), "url", None)
        url = url if url and _MODEL_PATH.search(url.path) else None
    if url is None:
        return ""
    server = f"{url.scheme}://{url.netloc.decode()}"
    if kinds & {"APITimeoutError", "TimeoutException"}:
        return Text(
            "The model server at {server} did not answer in time. "
            "Try again, or raise the model's timeout.",
            server=server,
        )
    if kinds & {"APIConnectionError", "ConnectError"}:
        return Text(
            "The model server at {server} cannot be reached. "
            "Check that it is running and the base URL is right.",
            server=server,
        )
    advice = {
        401: Text("Check the API key."),
        404: Text("Check the model's name and the base URL."),
        429: Text("It is limiting requests, or the quota is spent."),
    }
    failed = Text("The model server at {server} failed: {error}.", server=server, error=error)
    return sentences(failed, advice.get(getattr(error, "status_code", 0), ""))
