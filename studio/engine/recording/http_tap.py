"""Traces, records and replays HTTP at the transport, below every client and its streaming."""

from __future__ import annotations

import asyncio
import contextlib
import io
import json
import re
from collections.abc import AsyncIterator, Iterator, Mapping
from concurrent.futures import Future
from types import ModuleType
from typing import Any
from uuid import uuid4  # A test may replace `uuid.uuid4`, and count its calls.

from ...core.secret_rules import names_secret
from ...core.text import Text
from ...protocol.privacy.stream_pieces import with_whole_secrets
from ..compat.patches import Patches
from ..secrets import known
from .connection_tap import seen
from .masking import note_body, note_reply, public_url
from .model_requests import model_asked, read_reply
from .pins import faults
from .recorder import CallRequest, Outcome, covered, error_outcome, lost, raise_recorded
from .tracer import Tracer, Tracing, generating

LARGEST = 32 << 20
"""Bytes of one body up to which it is recorded."""
_TRACED = 1 << 16
"""Bytes of one body that the trace shows."""
_DROPPED = re.compile(r"content-(length|encoding)|transfer-encoding|connection|openai-.*")


class _HttpCall:
    """One request, from its start until its reply has been read."""

    def __init__(self, tracer: Tracer, request: Any, body: bytes | None) -> None:
        self._tracer, self._id = tracer, uuid4()
        self.recorder = None if covered.get() else tracer.recorder
        self._chunks: list[bytes] = []
        self._size, self._ended = 0, False
        known.learn_headers(request.headers.items())
        url = public_url(str(request.url))
        sent = {"method": request.method, "url": url, "body": _body(body, request.headers)}
        self._asked = CallRequest.of("http", f"{request.method} {url.partition('?')[0]}", sent)
        self._model = ""
        if not tracer.is_inside_model():
            self._model = model_asked(request.method, url, sent["body"])
            name, address = self._asked.name, url.partition("?")[0] if self._model else ""
            parent = tracer.innermost()
            tracer.start(self._id, parent, "http", name, self._asked.request, address=address)
        self.replaying = bool(self.recorder and self.recorder.replays(bool(self._model)))
        self._limit = LARGEST if self.recorder or self._model else _TRACED

    def permit(self, is_async: bool = False) -> Future[None] | None:
        """What it has to wait for before it is sent. An event loop must not wait in a sync call."""
        with contextlib.suppress(RuntimeError):
            if not is_async and asyncio.get_running_loop():
                return None
        return self._tracer.spending() if self._model else None

    def replay(self) -> Outcome:
        assert self.recorder
        try:
            outcome = self.recorder.take(self._asked)
            if "status" not in outcome:
                raise_recorded(outcome)
        except BaseException as error:
            self._tracer.end(self._id, error=error)
            raise
        self._report(outcome, None)
        return outcome

    @contextlib.contextmanager
    def sending(self) -> Iterator[None]:
        # A replay with live models lets only their requests open a connection.
        token = generating.set(generating.get() or bool(self._model))
        try:
            yield
        except BaseException as error:
            self._end({}, error)
            raise
        finally:
            generating.reset(token)

    def add(self, chunk: bytes) -> bytes:
        if self._size <= self._limit:
            self._chunks.append(chunk)
            self._size += len(chunk)
        return chunk

    def finish(self, response: Any, decode: Any, error: BaseException | None = None) -> None:
        if self._ended:
            return
        body = decode(b"".join(self._chunks))
        note_reply(_parsed(body[:_TRACED].decode(errors="ignore")), self._asked.name)
        headers = [[k, v] for k, v in response.headers.items() if _is_kept(k)]
        body = with_whole_secrets(body, known.hide) if _is_stream(headers) else body
        outcome = {"status": response.status_code, "headers": headers, "body": body}
        if self._size > LARGEST:
            outcome |= lost(
                Text("Its reply is over {size} MB, and was not recorded.", size=LARGEST >> 20)
            )
        self._end(outcome, error)

    def copy_stream(self, response: Any) -> None:
        """Follow a reply of requests through the method that all its ways of reading call."""
        stream, close = response.raw.stream, response.raw.close

        def copied(*args: Any, **options: Any) -> Iterator[bytes]:
            try:
                yield from map(self.add, stream(*args, **options))
            except Exception as error:
                self.finish(response, bytes, error)
                raise
            finally:
                self.finish(response, bytes)

        def closing() -> None:
            if not (self._chunks or self._ended):
                why = Text(
                    "Its reply was not read, or only through `raw`, and so was not recorded."
                )
                self._end({"status": response.status_code, "body": b"", **lost(why)}, None)
            self.finish(response, bytes)
            close()

        response.raw.stream, response.raw.close = copied, closing

    def _report(self, outcome: Outcome, error: BaseException | None) -> None:
        usage, model = None, ""
        if self._model and 200 <= outcome.get("status", 0) < 300:
            usage, model = read_reply(outcome["body"])
            model = model or self._model
        self._tracer.end(self._id, _shown(outcome) if outcome else None, error, usage, model)

    def _end(self, outcome: Outcome, error: BaseException | None) -> None:
        self._ended = True
        self._report(outcome, error)
        if self.recorder and "lost" in outcome:
            self.recorder.keep(self._asked, {key: outcome[key] for key in ("lost", "why")})
        elif self.recorder and (error is None or isinstance(error, Exception)):
            self.recorder.keep(self._asked, outcome | (error_outcome(error) if error else {}))


def _tracer_for(request: Any) -> Tracer | None:
    """Returns `None` for LangSmith's uploads and unrecorded model calls, which are not followed."""
    tracer = Tracing.find()
    if tracer is None or "langsmith" in request.headers.get("user-agent", ""):
        return None
    if tracer.recorder is None and tracer.is_inside_model():
        known.learn_headers(request.headers.items())
        return None
    return tracer


def _is_kept(header: str) -> bool:
    return not (names_secret(header) or _DROPPED.fullmatch(header.lower()))


def _body(data: bytes | None, headers: Mapping[str, str]) -> Any:
    if not data:
        return None
    text = data[:LARGEST].decode(errors="backslashreplace")
    if boundary := re.search(r"boundary=(\S+)", headers.get("content-type", "")):
        return text.replace(boundary[1], "boundary")  # It is random.
    note_body(body := _parsed(text))
    return body


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _shown(outcome: Outcome) -> Any:
    body = _parsed(outcome["body"][:_TRACED].decode(errors="replace"))
    return {"status": outcome["status"], "body": body}


def _is_stream(headers: list[list[str]]) -> bool:
    return any("event-stream" in value or "ndjson" in value for _, value in headers)


def _pieces(outcome: Outcome) -> Iterator[bytes]:
    streams = _is_stream(outcome["headers"])
    yield from outcome["body"].splitlines(keepends=True) if streams else [outcome["body"]]
    raise_recorded(outcome)


def tap_httpx(httpx: ModuleType, patches: Patches) -> None:
    """Serves httpx and httpx2, which have the same interface and no class in common."""

    class Replayed(httpx.SyncByteStream, httpx.AsyncByteStream):  # type: ignore[misc,name-defined]
        def __init__(self, outcome: Outcome) -> None:
            self._outcome = outcome

        def __iter__(self) -> Iterator[bytes]:
            return _pieces(self._outcome)

        async def __aiter__(self) -> AsyncIterator[bytes]:
            for piece in self:
                yield piece

    class Copied(httpx.SyncByteStream, httpx.AsyncByteStream):  # type: ignore[misc,name-defined]
        def __init__(self, response: Any, call: _HttpCall) -> None:
            self._response, self._inner, self._call = response, response.stream, call

        def __iter__(self) -> Iterator[bytes]:
            with self._reading():
                yield from map(self._call.add, self._inner)

        async def __aiter__(self) -> AsyncIterator[bytes]:
            with self._reading():
                async for chunk in self._inner:
                    yield self._call.add(chunk)

        def close(self) -> None:
            self._call.finish(self._response, self._decode)
            self._inner.close()

        async def aclose(self) -> None:
            self._call.finish(self._response, self._decode)
            await self._inner.aclose()

        @contextlib.contextmanager
        def _reading(self) -> Iterator[None]:
            try:
                yield
            except Exception as error:
                self._call.finish(self._response, self._decode, error)
                raise

        def _decode(self, raw: bytes) -> bytes:
            with contextlib.suppress(httpx.DecodingError):
                return bytes(
                    httpx.Response(200, headers=self._response.headers, content=raw).content
                )
            return raw

    def replayed(call: _HttpCall) -> Any:
        outcome = call.replay()
        headers = list(map(tuple, outcome["headers"]))
        return httpx.Response(outcome["status"], headers=headers, stream=Replayed(outcome))

    send = seen()(httpx.HTTPTransport.handle_request)
    stock_asend = httpx.AsyncHTTPTransport.handle_async_request

    async def asend(transport: Any, request: Any) -> Any:
        with seen():
            return await stock_asend(transport, request)

    def handle(transport: Any, request: Any) -> Any:
        if how := faults.at_transport.get():
            return faults.response(httpx, request, how)
        if (tracer := _tracer_for(request)) is None:
            return send(transport, request)
        whole = tracer.recorder or isinstance(request.stream, httpx.ByteStream)
        call = _HttpCall(tracer, request, request.read() if whole else None)
        if call.replaying:
            return replayed(call)
        with call.sending():
            if permit := call.permit():
                permit.result()
            response = send(transport, request)
        response.stream = Copied(response, call)
        return response

    async def ahandle(transport: Any, request: Any) -> Any:
        if (tracer := _tracer_for(request)) is None:
            return await asend(transport, request)
        whole = tracer.recorder or isinstance(request.stream, httpx.ByteStream)
        call = _HttpCall(tracer, request, await request.aread() if whole else None)
        if call.replaying:
            return replayed(call)
        with call.sending():
            if permit := call.permit(is_async=True):
                await asyncio.wrap_future(permit)
            response = await asend(transport, request)
        response.stream = Copied(response, call)
        return response

    patches.replace(httpx.HTTPTransport, "handle_request", handle)
    patches.replace(httpx.AsyncHTTPTransport, "handle_async_request", ahandle)


def tap_requests(adapters: ModuleType, patches: Patches) -> None:
    import urllib3  # It comes with requests, which the program has just imported.

    send = seen()(adapters.HTTPAdapter.send)

    def handle(adapter: Any, request: Any, stream: bool = False, *args: Any, **options: Any) -> Any:
        if (tracer := _tracer_for(request)) is None:
            return send(adapter, request, stream, *args, **options)
        body = request.body.encode() if isinstance(request.body, str) else request.body
        call = _HttpCall(tracer, request, body if isinstance(body, bytes) else None)
        if call.replaying:
            outcome = call.replay()
            raw = urllib3.HTTPResponse(
                io.BytesIO(outcome["body"]),
                dict(outcome["headers"]),
                outcome["status"],
                preload_content=False,
            )
            return adapter.build_response(request, raw)
        with call.sending():
            if permit := call.permit():
                permit.result()
            response = send(adapter, request, stream, *args, **options)
            call.add(b"" if stream else response.content)
        if stream:
            call.copy_stream(response)
        else:
            call.finish(response, bytes)
        return response

    patches.replace(adapters.HTTPAdapter, "send", handle)
