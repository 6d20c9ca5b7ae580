"""An exception as the user should see it: their own frames, and the remedy where we know one."""

from __future__ import annotations

import site
import sys
import sysconfig
import traceback
from pathlib import Path

from ..core.paths import NodePath
from ..protocol.events import Failure, Frame
from .secrets import redact

_LIBRARIES = tuple(
    {
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(Path(__file__).parent.parent),
        "<",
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
_MAX_MESSAGE = 4000
_MAX_FRAMES = 50


def is_users(file: str) -> bool:
    return not file.startswith(_LIBRARIES) and "site-packages" not in file


def failure(error: BaseException, path: NodePath = ()) -> Failure:
    stack = traceback.extract_tb(error.__traceback__)
    frames = [
        Frame(entry.filename, entry.lineno or 0, entry.name, redact(entry.line or ""))
        for entry in stack
        if is_users(entry.filename)
    ]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append(Frame(error.filename, error.lineno or 0, "", (error.text or "").strip()))
    return Failure(redact(_describe(error))[:_MAX_MESSAGE], path, frames[-_MAX_FRAMES:])


def _describe(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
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
        return f"ModuleNotFoundError: the installed {top} has no module {name}."
    else:
        package = _DISTRIBUTIONS.get(top, top.replace("_", "-"))
    return (
        f"The module {name} is not installed. If it comes from the package {package}, "
        f'install it with: uv pip install --python "{sys.executable}" {package}'
    )


def _model_server(error: BaseException) -> str:
    """Errors of the OpenAI client and its imitators, which often say only "Connection error"."""
    kinds = {kind.__name__ for kind in type(error).__mro__}
    url = getattr(getattr(error, "request", None), "url", None) if "APIError" in kinds else None
    if url is None:
        return ""
    server = f"The model server at {url.scheme}://{url.netloc.decode()}"
    if "APITimeoutError" in kinds:
        return f"{server} did not answer in time. Try again, or raise the model's timeout."
    if "APIConnectionError" in kinds:
        return f"{server} cannot be reached. Check that it is running and the base URL is right."
    advice = {
        401: " Check the API key.",
        404: " Check the model's name and the base URL.",
        429: " It is limiting requests, or the quota is spent.",
    }
    return f"{server} failed: {error}.{advice.get(getattr(error, 'status_code', 0), '')}"
