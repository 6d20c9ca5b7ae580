"""A throwaway PostgreSQL cluster and Redis, `langgraph dev`, and a connection that can be cut."""

import contextlib
import glob
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from urllib.parse import quote

import httpx
import psutil
import pytest

from studio.debugger.threads.moment import Moment

COMPARED = [
    *("uneven_join", "send", "goto", "defer", "send_loop", "error_handler", "command_to_parent"),
    *("subgraph", "subgraph_in_sync_function", "subgraph_with_history"),
    *("two_questions", "parallel_questions", "question_in_subgraph"),
]
PROGRAMS = Path(__file__).parent.parent / "programs"
PASSWORD = "s3cret/p@ss:w0rd"
QUIET = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGGRAPH_METRICS_ENABLED": "false",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "OTEL_ENABLED": "false",
    "OPENAI_BASE_URL": "http://127.0.0.1:9/v1",
}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, port):
        self.port, self._count = port, 0

    def url(self, name):
        """With the password as users paste it, unescaped."""
        return f"postgresql://studio:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def escaped(self, name):
        return self.url(name).replace(PASSWORD, quote(PASSWORD, safe=""))

    def new_database(self):
        import psycopg

        self._count += 1
        with psycopg.connect(self.escaped("postgres"), autocommit=True) as db:
            db.execute(f"CREATE DATABASE db{self._count}")
        return f"db{self._count}"


@pytest.fixture(scope="session")
def postgres():
    pytest.importorskip("langgraph.checkpoint.postgres", reason="the postgres extra is missing")
    debian = sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb"))  # noqa: PTH207
    if not (initdb := shutil.which("initdb") or next(reversed(debian), None)):
        pytest.skip("PostgreSQL is not installed (on Debian: apt-get install postgresql)")
    # It refuses to run as root, and pytest's own folders are closed to other users.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def run(tool, *arguments):
            command = [Path(initdb).with_name(tool), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        access = ["-Ustudio", "-Ascram-sha-256", "--pwfile=password"]
        run("initdb", *access, "--no-sync", "--no-locale", "-EUTF8")
        options = f"-p {port} -h 127.0.0.1 -k '' -c fsync=off"
        run("pg_ctl", "start", "-w", "-l", "log", "-o", options)
        try:
            yield Postgres(port)
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """Valkey, if it is on the path, or else Redis."""
    import redis

    if not (command := shutil.which("valkey-server") or shutil.which("redis-server")):
        pytest.skip("Redis is not installed (on Debian: apt-get install redis-server)")
    port, folder = free_port(), tmp_path_factory.mktemp("redis")
    options = ["--port", str(port), "--bind", "127.0.0.1", "--save", "", "--requirepass", PASSWORD]
    url = f"redis://:{quote(PASSWORD, safe='')}@127.0.0.1:{port}"
    with subprocess.Popen([command, *options], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with contextlib.suppress(redis.ConnectionError), redis.from_url(url) as client:
                    client.ping()
                    break
                time.sleep(0.02)
            yield url
        finally:
            process.kill()


class Process:
    """A server of ours on loopback, which answers `/ok` when it is ready."""

    def __init__(self, command, folder, **env):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [*map(str, command), "--port", str(self.port)],
            cwd=folder,
            env={**os.environ, **QUIET, **env},
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
        )

    def ready(self):
        deadline = time.monotonic() + 120
        with httpx.Client(trust_env=False) as http:
            while time.monotonic() < deadline and self._process.poll() is None:
                with contextlib.suppress(httpx.TransportError):
                    if http.get(f"{self.url}/ok").is_success:
                        return self
                time.sleep(0.05)
        self._log.seek(0)
        raise AssertionError(f"It did not start:\n{self._log.read().decode()[-3000:]}")

    def kill(self):
        if self._process.poll() is None:
            for child in psutil.Process(self._process.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
            self._process.kill()
        self._process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._log.close()


def langgraph_command():
    if not (command := os.environ.get("SGSTUDIO_TEST_LANGGRAPH")):
        pytest.skip(
            "Set SGSTUDIO_TEST_LANGGRAPH to the `langgraph` command of a separate environment "
            "that holds langgraph-cli[inmem]"
        )
    return command


def langgraph_dev(folder, command=None):
    options = ["dev", "--no-browser", "--no-reload", "--host", "127.0.0.1"]
    return Process([command or langgraph_command(), *options], folder)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`langgraph dev`, serving the graphs of programs/served.py."""
    folder = tmp_path_factory.mktemp("server")
    for name in ("shapes.py", "served.py"):
        shutil.copy(PROGRAMS / name, folder)
    names = [
        *COMPARED,
        "write_conflict",
        "chat",
        "divides",
        "cache_hit",
        "counts",
        "asks_at_join",
        "waits",
        "waits_twice",
        "spins",
        "unlisted",
        "shop",
    ]
    config = {"dependencies": ["."], "graphs": {name: f"served:{name}" for name in names}}
    (folder / "langgraph.json").write_text(json.dumps(config))
    with langgraph_dev(folder) as process:
        yield process.ready()


class Wire:
    """Passes connections on to a port on loopback, until it is cut."""

    def __init__(self, port):
        self.is_cut = False
        self.heard = b""
        self._port, self._open = port, []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_cut = True
        while self._open:
            self._end(self._open.pop())

    def mend(self):
        self.is_cut = False

    def close(self):
        self.cut()
        self._end(self._listener)

    def _accept(self):
        with contextlib.suppress(OSError):
            while near := self._listener.accept()[0]:
                if self.is_cut:
                    self._end(near)
                    continue
                far = socket.create_connection(("127.0.0.1", self._port))
                self._open += [near, far]
                for ends in ((near, far, True), (far, near, False)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink, listen):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                self.heard += data if listen else b""
                sink.sendall(data)
        self._end(sink)

    @staticmethod
    def _end(connection):
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
        connection.close()


def outline(thread):
    """What the panels show of a thread, without ids, times and the order of parallel tasks."""
    branch = thread.branches[-1]
    moment = Moment.at(branch)
    return {
        "steps": [
            (step.path, sorted(step.saved.ran), sorted(step.saved.next), filled(thread.plain(step)))
            for step in thread.steps.values()
        ],
        "tasks": sorted(
            (task.path, task.status, sorted(to for _, to in task.ended.routes if to != "END"))
            for task in thread.tasks.values()
            if not task.path[-1].endswith("(on error)")
        ),
        "status": branch.ended.status,
        "next": moment.next,
        "questions": [(question.path, question.value) for question in moment.questions],
    }


def filled(values):
    return {key: value for key, value in values.items() if value != []}


def multiply(query, tables, thread, count):
    """Give a LangGraph database `count` copies of a thread, named customer-1 and so on."""
    numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})"
    for table in tables:
        columns = [column[0] for column in query(f"SELECT * FROM {table} LIMIT 0").description]
        rest = ", ".join(columns[1:])
        copies = f"SELECT 'customer-' || i, {rest} FROM {table}, n WHERE thread_id = '{thread}'"
        query(f"{numbers} INSERT INTO {table} {copies}")
