import contextlib
import functools
import gc
import os
import ssl
import subprocess
import sys
import threading
import time

import httpcore2
import pytest
from hypothesis import HealthCheck, settings

from studio.debugger.backends.local import process
from tests.support.forked_runners import forking_subprocess
from tests.support.home import FOLDER_VARIABLES

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.update(
    LANGSMITH_TRACING="false",
    LANGCHAIN_TRACING_V2="false",
    PYTHON_KEYRING_BACKEND="keyring.backends.null.Keyring",
)
# Each runner is a new process, which would otherwise compile LangGraph from source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Each model client would read the certificates twice, which is most of what a small test costs.
ssl.create_default_context = functools.cache(ssl.create_default_context)
httpcore2.default_ssl_context = functools.cache(httpcore2.default_ssl_context)

if sys.platform == "linux" and not os.environ.get("SGSTUDIO_COLD"):
    process.subprocess = forking_subprocess()

THREAD_GRACE_SECONDS = 3
LASTING_THREADS = (
    "(_enqueue_output)",  # jedi reads from its one helper process until the program ends
    "pytest_timeout",  # on Windows, a thread keeps the time of each test
)
_fixture_scopes = {}


def pytest_fixture_setup(fixturedef):
    _fixture_scopes[fixturedef.argname] = fixturedef.scope


def _threads_left(before, seconds):
    """The names of the threads that were not there `before`, and do not end within `seconds`."""
    deadline = time.monotonic() + seconds
    while True:
        started = (thread.name for thread in threading.enumerate() if thread not in before)
        left = [name for name in started if not any(part in name for part in LASTING_THREADS)]
        if not left or time.monotonic() > deadline:
            return left
        time.sleep(0.002)


@contextlib.contextmanager
def _threads_must_end():
    before = set(threading.enumerate())
    yield
    if _threads_left(before, 0.05):
        gc.collect()  # a traceback may still hold the event loop or pool that owns them
        left = _threads_left(before, THREAD_GRACE_SECONDS)
        assert not left, f"Threads were left running: {left}"


@pytest.fixture(autouse=True, scope="module")
def no_threads_after_module():
    with _threads_must_end():
        yield


@pytest.fixture(autouse=True)
def no_leaked_threads(request):
    """Fail a test that leaves a thread running.

    A test may start threads that belong to a fixture of its module, such as a shared runner's.
    Those are checked when the module ends.
    """
    used = set(request.fixturenames) - {"no_threads_after_module", "usual_garbage_collection"}
    shares = any(_fixture_scopes.get(name) == "module" for name in used)

    with contextlib.nullcontext() if shares else _threads_must_end():
        yield


@pytest.fixture(autouse=True)
def own_home(no_leaked_threads, tmp_path_factory, monkeypatch):
    """Keep tests away from the developer's settings, keys and model hosts."""
    home = tmp_path_factory.mktemp("home")
    for name in FOLDER_VARIABLES:
        monkeypatch.setenv(name, str(home / name.lower()))
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    for name in ("OPENAI_API_KEY", "SGSTUDIO_DATA"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def cold_runners(request, monkeypatch):
    if request.node.get_closest_marker("cold"):
        monkeypatch.setattr(process, "subprocess", subprocess)
