"""The graph over HTTP: `python -m your_package.server [--host HOST] [--port PORT]`.

THREADS_DATABASE is a postgresql:// URL or a SQLite file. SERVER_TOKEN is the bearer token.
"""

import argparse
import asyncio
import base64
import contextlib
import dataclasses
import importlib.util
import ipaddress
import json
import logging
import math
import os
import secrets
import sys
from collections import deque
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request
from fastapi.encoders import jsonable_encoder
from fastapi.responses import JSONResponse, StreamingResponse
from langchain_core.messages import AIMessageChunk
from langgraph.types import Command, StateSnapshot
from pydantic import BaseModel, ValidationError
from your_package.graph import graph

Json = dict[str, Any]
log = logging.getLogger("uvicorn.error")


class Run(BaseModel, extra="forbid"):
    input: Json
    context: Json = {}


class Resume(BaseModel, extra="forbid"):
    answer: Any = None
    answers: Json = {}
    context: Json = {}


class Threads:
    """The graph with its database. One run at a time has a thread, across all processes."""

    def __init__(self, saver: Any, store: Any, postgres: str = "") -> None:
        self.graph = graph.copy({"checkpointer": saver, "store": store})
        self._postgres = postgres
        self._running: set[str] = set()

    @contextlib.asynccontextmanager
    async def claim(self, thread: str) -> AsyncIterator[None]:
        async with postgres_lock(self._postgres, f"thread {thread}") as is_free:
            if not is_free or thread in self._running:
                raise HTTPException(409, "This thread is running already.")
            self._running.add(thread)
            try:
                yield
            finally:
                self._running.remove(thread)

    async def state(self, thread: str) -> StateSnapshot:
        state: StateSnapshot = await self.graph.aget_state(config_of(thread))
        if state.created_at is None:
            raise HTTPException(404, "There is no such thread.")
        return state

    async def events(self, thread: str, given: Any, context: Json) -> AsyncIterator[Json]:
        try:
            async for part in self.graph.astream(
                given,
                config_of(thread),
                context=context,
                stream_mode=["messages", "updates"],
                subgraphs=True,
                durability="sync",  # every finished step outlives the process
                version="v2",
            ):
                if part["type"] == "messages":
                    message, about = part["data"]
                    if isinstance(message, AIMessageChunk) and message.text:
                        node = about["langgraph_node"]
                        yield {"event": "token", "node": node, "text": str(message.text)}
                elif not part["ns"]:
                    for node, update in part["data"].items():
                        if not node.startswith("__"):
                            yield {"event": "update", "node": node, "update": update}
            yield {"event": "end", **described(await self.state(thread), may_have_failed=False)}
        except Exception as error:
            log.exception("The run on thread %r failed", thread)
            # Its text may quote a key or a query, so only the log has it.
            status = 422 if isinstance(error, ValidationError) else 500
            detail = f"The run failed with {type(error).__name__}. See the server's log."
            yield {"event": "error", "status": status, "detail": detail}


@contextlib.asynccontextmanager
async def postgres_lock(url: str, name: str) -> AsyncIterator[bool]:
    """It goes with its connection, so a process that is killed holds none."""
    if not url:
        yield True
        return
    from psycopg import AsyncConnection

    async with await AsyncConnection.connect(url, autocommit=True) as connection:
        query = "SELECT pg_try_advisory_lock(hashtextextended(%s, 0))"
        is_free = await (await connection.execute(query, [name])).fetchone() == (True,)
        yield is_free
        await connection.execute("SELECT pg_advisory_unlock_all()")


@contextlib.asynccontextmanager
async def on_postgres(url: str) -> AsyncIterator[Threads]:
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from langgraph.store.postgres.aio import AsyncPostgresStore
    from psycopg.rows import dict_row
    from psycopg_pool import AsyncConnectionPool

    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    check = AsyncConnectionPool.check_connection
    pool: Any = AsyncConnectionPool(url, kwargs=options, check=check, open=False)
    async with pool:
        saver, store = AsyncPostgresSaver(pool), AsyncPostgresStore(pool)
        while True:  # processes that start together must not all make the tables
            async with postgres_lock(url, "setup") as is_free:
                if is_free:
                    await saver.setup()
                    await store.setup()
                    break
            await asyncio.sleep(0.2)
        yield Threads(saver, store, url)


@contextlib.asynccontextmanager
async def on_sqlite(file: Path) -> AsyncIterator[Threads]:
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
    from langgraph.store.sqlite.aio import AsyncSqliteStore

    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    async with (
        AsyncSqliteSaver.from_conn_string(str(file)) as saver,
        AsyncSqliteStore.from_conn_string(str(file.with_suffix(".store.sqlite"))) as store,
    ):
        await saver.setup()
        await store.setup()
        yield Threads(saver, store)


@contextlib.asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    place = os.environ.get("THREADS_DATABASE") or "~/.your_package/threads.sqlite"
    opened = on_postgres(place) if uses_postgres() else on_sqlite(Path(place).expanduser())
    async with opened as app.state.threads:
        yield


def uses_postgres() -> bool:
    place = os.environ.get("THREADS_DATABASE", "")
    if "://" in place and not place.startswith(("postgresql://", "postgres://")):
        sys.exit("THREADS_DATABASE must be a postgresql:// URL or the path of a SQLite file.")
    if "://" in place and not importlib.util.find_spec("psycopg_pool"):
        sys.exit('PostgreSQL needs this package\'s extra: pip install ".[server,postgres]"')
    return "://" in place


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def allowed(request: Request) -> Threads:
    if token := os.environ.get("SERVER_TOKEN"):
        given = request.headers.get("authorization", "")
        if not secrets.compare_digest(given.encode(), f"Bearer {token}".encode()):
            raise HTTPException(401, "A bearer token is needed.", {"WWW-Authenticate": "Bearer"})
    else:
        # However it was started, no other machine and no web page gets in without a token.
        hosts = [request.url.hostname, (request.scope.get("server") or [None])[0]]
        if not all(map(is_loopback, hosts)) or "origin" in request.headers:
            raise HTTPException(403, "Set SERVER_TOKEN to serve anything but local programs.")
    threads: Threads = request.app.state.threads
    return threads


Allowed = Annotated[Threads, Depends(allowed)]


async def claimed(thread: str, threads: Allowed) -> AsyncIterator[Threads]:
    async with threads.claim(thread):
        yield threads


Claimed = Annotated[Threads, Depends(claimed)]


def config_of(thread: str, **more: str) -> Any:
    return {"configurable": {"thread_id": thread, **more}}


def described(state: StateSnapshot, may_have_failed: bool = True) -> Json:
    """A task keeps its error and its question even after it has got past them."""
    unfinished = [task for task in state.tasks if task.result is None or task.name in state.next]
    asked = [question for task in unfinished for question in task.interrupts]
    failed = may_have_failed and any(task.error for task in unfinished)
    return {
        "status": "error" if failed else "waiting" if asked else "paused" if state.next else "done",
        "checkpoint": state.config["configurable"]["checkpoint_id"],
        "values": state.values,
        "next": state.next,
        "interrupts": [
            {"id": q.id, "value": q.value, "schema": getattr(q, "response_schema", None)}
            for q in asked
        ],
    }


def checked(given: Json, known: Json, what: str) -> Json:
    """LangGraph would drop an unknown key in silence."""
    if unknown := sorted(given.keys() - known.keys()):
        raise HTTPException(422, f"The {what} has no key {unknown[0]!r}. It has: {sorted(known)}.")
    return given


async def respond(events: AsyncIterator[Json], stream: bool) -> Any:
    if stream:
        lines = (f"event: {e.pop('event')}\ndata: {as_text(e)}\n\n" async for e in events)
        return StreamingResponse(lines, media_type="text/event-stream")
    async for event in events:
        last = event
    status = last.pop("status") if last.pop("event") == "error" else 200
    return JSONResponse(as_json(last), status)


def as_text(value: Any) -> str:
    return json.dumps(as_json(value))


def as_json(value: Any) -> Any:
    """Any state as JSON: bytes in base64, and NaN and unknown objects as text."""
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, str):  # UTF-8 cannot hold half of a surrogate pair.
        return value.encode(errors="replace").decode()
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, bytes | bytearray):
        return base64.b64encode(value).decode()
    if isinstance(value, Mapping):
        keys = (as_json(key) for key in value)
        names = (key if isinstance(key, str) else json.dumps(key) for key in keys)
        return dict(zip(names, map(as_json, value.values()), strict=True))
    if isinstance(value, list | tuple | set | frozenset | deque):
        return list(map(as_json, value))
    if isinstance(value, BaseModel):
        return as_json(value.model_dump(by_alias=True))
    if dataclasses.is_dataclass(value):
        return {each.name: as_json(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if hasattr(value, "tolist"):  # An array or a number of numpy's.
        return as_json(value.tolist())
    try:
        return as_json(jsonable_encoder(value))
    except (TypeError, ValueError):
        return f"<{type(value).__name__}>"


def started(thread: str, run: Run, threads: Threads) -> AsyncIterator[Json]:
    given = checked(run.input, graph.builder.schemas[graph.builder.input_schema], "input")
    return threads.events(thread, given, context_of(run.context))


def context_of(given: Json) -> Json:
    return checked(given, getattr(graph.context_schema, "__annotations__", {}), "context")


routes = APIRouter(prefix="/threads/{thread}")


@routes.post("/invoke")
async def invoke(thread: str, run: Run, threads: Claimed) -> Any:
    return await respond(started(thread, run, threads), stream=False)


@routes.post("/stream")
async def stream(thread: str, run: Run, threads: Claimed) -> Any:
    return await respond(started(thread, run, threads), stream=True)


@routes.post("/resume")
async def resume(thread: str, body: Resume, threads: Claimed, stream: bool = False) -> Any:
    asked = [question["id"] for question in described(await threads.state(thread))["interrupts"]]
    answers = body.answers
    if "answer" in body.model_fields_set:
        if len(asked) != 1:
            raise HTTPException(409, f"{len(asked)} questions are waiting. Give `answers` by id.")
        answers = {asked[0]: body.answer}
    if unknown := sorted(answers.keys() - asked):
        raise HTTPException(409, f"No question with the id {unknown[0]!r} is waiting.")
    given: Any = Command(resume=answers) if answers else None
    return await respond(threads.events(thread, given, context_of(body.context)), stream)


@routes.get("")
async def state(thread: str, threads: Allowed) -> Any:
    return as_json(described(await threads.state(thread)))


@routes.get("/history")
async def history(
    thread: str, threads: Allowed, limit: Annotated[int, Query(ge=1, le=200)] = 20, before: str = ""
) -> Any:
    await threads.state(thread)
    bound = config_of(thread, checkpoint_id=before) if before else None
    states = threads.graph.aget_state_history(config_of(thread), limit=limit, before=bound)
    return as_json([{**described(s), "time": s.created_at} async for s in states])


app = FastAPI(lifespan=lifespan, openapi_url=None)
app.include_router(routes)


@app.get("/ok")
async def ok() -> bool:
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    if not is_loopback(options.host) and not os.environ.get("SERVER_TOKEN"):
        parser.error(f"set SERVER_TOKEN to listen on {options.host or 'every address'}")
    server = uvicorn.Server(uvicorn.Config(app, host=options.host, port=options.port))
    # On Windows, psycopg does not work with the default event loop.
    loop = asyncio.SelectorEventLoop if uses_postgres() else None
    with contextlib.suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=loop) as runner:
        runner.run(server.serve())
    sys.exit(not server.started)


if __name__ == "__main__":
    main()
