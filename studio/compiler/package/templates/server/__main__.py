"""Serves the graph over HTTP. README.md lists the requests and the environment variables."""

import argparse
import os
import tempfile

import uvicorn

from .access import is_loopback
from .settings import Settings, SettingsError


def main() -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--workers", type=int, default=1, help="the number of processes")
    options = parser.parse_args()
    try:
        settings = Settings.from_environment()
    except SettingsError as error:
        parser.error(str(error))
    if not is_loopback(options.host) and not settings.token:
        parser.error(f"set SERVER_TOKEN to listen on {options.host or 'every address'}")
    if options.workers > 1 and settings.backend == "sqlite":
        parser.error("several workers need PostgreSQL, Redis or Valkey in THREADS_DATABASE")
    with tempfile.TemporaryDirectory() as folder:
        if options.workers > 1:  # Whichever worker is asked reports the metrics of all.
            os.environ.setdefault("PROMETHEUS_MULTIPROC_DIR", folder)
        uvicorn.run(
            f"{__package__}.api:app",
            host=options.host,
            port=options.port,
            workers=options.workers,
            # On Windows, psycopg does not work with the default event loop.
            loop="asyncio:SelectorEventLoop" if settings.backend == "postgres" else "asyncio",
            timeout_worker_healthcheck=60,  # Importing a large graph can hold a worker that long.
        )


if __name__ == "__main__":
    main()
