"""The HTTP server that a package may have: its modules, its dependencies and its manual."""

from __future__ import annotations

import shlex
from pathlib import Path

EXTRAS = {
    "server": [
        "fastapi>=0.120,<1",
        "filelock>=3.16,<5",
        "langgraph-checkpoint-sqlite>=3,<4",
        "prometheus-client>=0.20,<1",
        "uvicorn>=0.37,<1",
    ],
    "postgres": ["langgraph-checkpoint-postgres>=3,<4", "psycopg[binary,pool]>=3.2,<4"],
    "redis": ["ormsgpack>=1.12,<2", "redis>=6,<9"],
}
VARIABLES = """
# The HTTP server. README.md says what these mean.
# THREADS_DATABASE=
# THREADS_POOL_SIZE=10
# SERVER_TOKEN=
# HEARTBEAT_SECONDS=15"""
_TEMPLATES = Path(__file__).with_name("templates")


def files(package: str) -> dict[str, str]:
    """The server's modules, by their path in the export."""
    return {
        f"{package}/{file.relative_to(_TEMPLATES).as_posix()}": (
            file.read_text("utf-8").replace("your_package", package)
        )
        for file in sorted(_TEMPLATES.glob("server/**/*.py"))
    }


def manual(package: str, example: str) -> str:
    """A section of the package's README. `example` is an input, as JSON."""
    text = (_TEMPLATES / "server.md").read_text("utf-8")
    return text.format(name=package, body=shlex.quote(f'{{"input": {example}}}'))
