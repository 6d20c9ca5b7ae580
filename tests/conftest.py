import os

import pytest
from hypothesis import HealthCheck, settings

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


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keep tests away from the developer's settings, keys and model hosts."""
    home = tmp_path_factory.mktemp("home")
    for name in FOLDER_VARIABLES:
        monkeypatch.setenv(name, str(home / name.lower()))
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    for name in ("OPENAI_API_KEY", "SGSTUDIO_DATA"):
        monkeypatch.delenv(name, raising=False)
