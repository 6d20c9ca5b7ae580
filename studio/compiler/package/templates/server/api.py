"""The HTTP interface."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Path, Query, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST

from . import metrics
from .access import require_access
from .bodies import Resume, Start
from .executor import TrackingExecutor
from .graphs import load_graphs
from .runs import Run, Runs
from .settings import Settings
from .storage import open_storage

Thread = Annotated[str, Path(max_length=200, pattern=r"^[^\x00-\x1f]+$")]
UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}

routes = APIRouter(dependencies=[Depends(require_access)])


@routes.post("/threads/{thread}/invoke")
async def invoke(request: Request, thread: Thread, body: Start) -> Response:
    return await respond(request, thread, body, streams=False)


@routes.post("/threads/{thread}/stream")
async def stream(request: Request, thread: Thread, body: Start) -> Response:
    return await respond(request, thread, body, streams=True)


@routes.post("/threads/{thread}/resume")
async def resume(request: Request, thread: Thread, body: Resume, stream: bool = False) -> Response:
    return await respond(request, thread, body, streams=stream)


@routes.get("/threads/{thread}")
async def state(request: Request, thread: Thread) -> Response:
    return JSONResponse(await request.app.state.runs.state(thread))


@routes.get("/threads/{thread}/history")
async def history(
    request: Request,
    thread: Thread,
    limit: Annotated[int, Query(ge=1, le=200)] = 20,
    before: Annotated[str, Query(pattern=r"^[0-9a-f-]*$")] = "",
) -> Response:
    return JSONResponse(await request.app.state.runs.history(thread, limit, before))


@routes.get("/metrics")
def report_metrics() -> Response:
    return Response(metrics.report(), media_type=CONTENT_TYPE_LATEST)


async def respond(request: Request, thread: str, body: Start | Resume, streams: bool) -> Response:
    run: Run = await request.app.state.runs.start(thread, body, streams)
    if streams and run.has_started:
        lines = event_lines(run, request.app.state.settings.heartbeat_seconds)
        return StreamingResponse(lines, headers=UNBUFFERED, media_type="text/event-stream")
    name, data = await run.events.get()
    if name == "error":
        return JSONResponse({"detail": data["detail"]}, data["status"])
    return JSONResponse(data)


async def event_lines(run: Run, heartbeat_seconds: int) -> AsyncIterator[str]:
    name = ""
    try:
        while name not in ("end", "error"):
            try:
                async with asyncio.timeout(heartbeat_seconds):
                    name, data = await run.events.get()
            except TimeoutError:
                yield ": heartbeat\n\n"  # A comment, which keeps proxies from closing the stream.
            else:
                yield f"event: {name}\ndata: {json.dumps(data)}\n\n"
    finally:
        run.streams = False  # Nobody is left to read its events.


@contextlib.asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    asyncio.get_running_loop().set_default_executor(TrackingExecutor())
    app.state.settings = Settings.from_environment()
    async with open_storage(app.state.settings) as storage, load_graphs(storage) as graphs:
        app.state.runs = Runs(graphs, storage.claims)
        yield
        await app.state.runs.finish()


app = FastAPI(lifespan=lifespan, openapi_url=None)
app.add_middleware(metrics.RequestMetrics)
app.include_router(routes)


@app.get("/ok")
async def ok() -> bool:
    return True
