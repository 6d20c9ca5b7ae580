"""Keeps what each call answered, and on a replay gives it back in place of the call."""

from __future__ import annotations

import contextlib
import functools
import json
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from ...core.secret_rules import looks_random
from ...core.secrets import HIDDEN, places_in
from ...core.text import Text
from ...protocol import wire
from ...protocol.calls import Blocked, Diverged, Exchange, ExchangeKind, Recorded, Replay
from ...protocol.events import Event, Notice
from ...protocol.matching import digest_of
from ...protocol.packing import CHUNK
from ..failures import RECORDED_FRAMES, failure
from ..secrets import known
from ..storage.chunks import Remembered, by_items
from ..storage.encoder import has_simple_keys
from ..storage.serde import Packed, Serde
from ..tasks import current
from .masking import masked, restored
from .tool_calls import running_tool, without_ids

Pack = Callable[[Any], bytes]
Emit = Callable[[Callable[[Pack], Event]], None]
"""A function that adds the event which another makes, with the values that it packed."""

Outcome = dict[str, Any]
"""What came of a call. `error` stands for an exception, and `lost` for what could not be kept."""
Fits = Callable[[Outcome], bool]
"""It picks, among equal calls, the one that is meant."""

covered: ContextVar[bool] = ContextVar("covered", default=False)
"""It is set inside a call whose own result is recorded, so that its requests need not be."""
_ALIKE = 32
"""How many equal calls of a tool are searched for the one that fits."""
_PLACES = 4
"""How many secrets of a call are tried both hidden and shown."""
_GUESSES = 16
"""How many random words of a call are tried as secrets."""
_kept: ContextVar[list[CallRequest] | None] = ContextVar("kept", default=None)


class Halted(BaseException):
    """Ends a task at a call that differs. Retries, fallbacks and `except Exception` miss it."""


@dataclass(frozen=True)
class CallRequest:
    """A call, as far as it decides the answer."""

    kind: ExchangeKind
    name: str
    request: Any
    digest: str

    @classmethod
    def of(cls, kind: ExchangeKind, name: str, request: Any) -> CallRequest:
        request = plain(request)
        return cls(kind, name, request, digest_of(kind, request, _remembered))

    def digests(self) -> Iterator[str]:
        """Its own, and then those of a recording in which other values counted as secrets."""
        yield self.digest
        text = json.dumps(self.request)
        texts = [text]
        for place in places_in(text)[:_PLACES]:
            shown = json.dumps(known.restore(place))[1:-1]
            texts += [each.replace(place, shown) for each in texts]
        texts.append(re.sub(r"(?<=[?&]key=)[\w.+-]+", HIDDEN, text))
        # A shared run also hides a secret where it stood before anything showed it to be one.
        words = re.findall(r"[\w+/.-]{12,200}=*", re.sub(r"\\.", " ", text))
        unknown = list(filter(looks_random, dict.fromkeys(words)))[:_GUESSES]
        texts += [text.replace(word, HIDDEN) for word in unknown]
        texts.append(functools.reduce(lambda left, word: left.replace(word, HIDDEN), unknown, text))
        for other in set(texts) - {text}:
            with contextlib.suppress(ValueError):  # A word may have been part of a number.
                yield digest_of(self.kind, json.loads(other))


class Recorder:
    def __init__(
        self, emit: Emit, serde: Serde, replay: Replay | None, halt: Callable[[], None]
    ) -> None:
        self.is_replay = replay is not None
        self.is_live: Callable[[bool], bool] = lambda is_model: False
        """Whether a pin has the replay make the present call for real."""
        self.whole_tools: Sequence[str] = ()
        """The tools that run to their end in this replay, so that their records stay unused."""
        self._emit, self._serde, self._halt = emit, serde, halt
        self._lacks_store = bool(replay and replay.had_store)
        self._lock = threading.Lock()
        self._packed_copies = Remembered(lambda items: [Packed(serde.pack(x)) for x in items], True)
        self._left = {each.number: each for each in replay.exchanges} if replay else {}
        self._by_digest: defaultdict[str, list[Exchange]] = defaultdict(list)
        for each in self._left.values():
            self._by_digest[each.digest].append(each)

    @property
    def replaying(self) -> bool:
        return self.replays(is_model=False)

    def replays(self, is_model: bool) -> bool:
        """Whether a call that the running code makes takes its result from the recording."""
        return self.is_replay and not self.is_live(is_model)

    @contextlib.contextmanager
    def watching(self) -> Iterator[list[CallRequest]]:
        """The calls that are kept while the block runs."""
        kept: list[CallRequest] = []
        token = _kept.set(kept)
        try:
            yield kept
        finally:
            _kept.reset(token)

    def keep(self, asked: CallRequest, outcome: Outcome, owner: str = "") -> None:
        def recorded(pack: Pack) -> Event:
            packed = pack(masked(outcome))
            if kind := self._serde.left_out:
                why = Text("Its result was not recorded: a {type} cannot be stored.", type=kind)
                packed = pack(lost(why))
            task_id = task.id if (task := current.get()) else owner
            request = pack(self._partly_packed(asked.request))
            return Recorded(task_id, asked.kind, asked.name, asked.digest, request, packed)

        if (tool := running_tool.get()) and (held := tool.held) is not None:
            held.append(lambda: self._emit(recorded))
        else:
            self._emit(recorded)
        if (kept := _kept.get()) is not None:
            kept.append(asked)

    def _partly_packed(self, request: Any, depth: int = 2) -> Any:
        """The old messages of a request are the same copies as before, and are not read again."""
        if type(request) is dict and depth and len(request) <= CHUNK and has_simple_keys(request):
            return {key: self._partly_packed(part, depth - 1) for key, part in request.items()}
        if type(request) is list and len(request) > CHUNK and type(request[0]) is dict:
            return self._packed_copies(request)
        return request

    def find(self, asked: CallRequest, fits: Fits | None = None) -> Outcome | None:
        """Use up the recorded outcome of this call, first among those of the same node."""
        with self._lock:
            digests = asked.digests() if self._left else ()
            if not (same := next(filter(None, map(self._by_digest.get, digests)), None)):
                return None
            path = _path()
            own = [each for each in same if each.path == path] or same
            alike = own[:_ALIKE] if len(own) > 1 else []
            found = next((e for e in alike if fits and fits(self._serde.unpack(e.outcome))), own[0])
            same.remove(found)
            del self._left[found.number]
        return self._play(replace(asked, digest=found.digest), found.outcome)

    def _play(self, asked: CallRequest, data: bytes) -> Outcome:
        known = len(self._serde.objects.missing)
        outcome: Outcome = self._serde.unpack(data)
        if len(self._serde.objects.missing) > known:
            self.diverge(
                asked, Text("Its result holds an object whose class is gone or has changed.")
            )
        if "lost" in outcome:
            self.diverge(
                asked, wire.decode(outcome["why"]) if "why" in outcome else outcome["lost"]
            )
        self.keep(asked, outcome)
        return restored(outcome) if b"[hidden:" in data else outcome

    def take(self, asked: CallRequest, fits: Fits | None = None) -> Outcome:
        return self.find(asked, fits) or self.diverge(asked)

    def reads_store(self) -> None:
        """Say once why a replay of a program's run may differ although its code does not."""
        if self._lacks_store:
            self._lacks_store = False
            why = Text(
                "This reads the store as it is now. What the program had in it was not recorded, "
                "so the replay may differ."
            )
            self._emit(lambda pack: Notice("store", _path(), why))

    def upcoming(self) -> Exchange | None:
        """The call that this node made next when it was recorded."""
        path = _path()
        with self._lock:
            own = (e for e in self._left.values() if e.path == path and e.kind != "memory")
            whole = self.whole_tools
            own = (e for e in own if not (e.kind in ("tool", "graph") and e.name in whole))
            return next(own, None)

    def diverge(self, asked: CallRequest, why: str = "") -> NoReturn:
        expected = -1 if why or (upcoming := self.upcoming()) is None else upcoming.number
        self._stop(
            lambda pack: Diverged(
                _path(), asked.kind, asked.name, pack(asked.request), expected, why
            )
        )

    def block(self, kind: Blocked, what: str) -> NoReturn:
        self._stop(lambda pack: Diverged(_path(), kind, masked(what), pack(None)))

    def _stop(self, diverged: Callable[[Pack], Event]) -> NoReturn:
        self._emit(diverged)
        self._halt()
        raise Halted


def lost(why: Text) -> Outcome:
    """The outcome of a call that cannot be replayed. It keeps `why` whole, to be translated."""
    return {"lost": "".join(why), "why": wire.encode(why)}


def error_outcome(error: BaseException) -> Outcome:
    kind = type(error)
    return {
        "error": [kind.__module__, kind.__name__, str(error), repr(error)],
        "frames": [[f.file, f.line, f.function, f.text] for f in failure(error).frames],
    }


def raise_recorded(outcome: Outcome) -> None:
    if "error" in outcome:
        error = stand_in_error(*map(str, outcome["error"]))
        vars(error)[RECORDED_FRAMES] = outcome.get("frames", [])
        raise error


def stand_in_error(module: str, name: str, text: str, shown: str) -> Exception:
    """An error of this class and text. Nothing is imported or initialised."""
    known = vars(sys.modules[module]).get(name) if module in sys.modules else None
    members = {"__str__": lambda self: text, "__repr__": lambda self: shown, "__module__": module}
    error: Exception = type(name, (Exception,), members)(text)
    if isinstance(known, type) and issubclass(known, Exception):
        with contextlib.suppress(TypeError):  # The class is final, or cannot be made empty.
            kind: Any = type(name, (known,), members)
            error = kind.__new__(kind, text)
    return error


def _path() -> tuple[str, ...]:
    return task.path if (task := current.get()) else ()


def plain(request: Any) -> Any:
    """A copy as JSON data, with no secret in it."""
    before = tuple(known.names)
    copy = by_items(request, _plain, _plain_items)
    # A later part may show a value to be a secret that an earlier part holds too.
    return copy if tuple(known.names) == before else masked(copy)


def _plain(request: Any) -> Any:
    """The secrets that its fields name are known from now on."""
    text = json.dumps(without_ids(request), ensure_ascii=False, default=_as_data, skipkeys=True)
    known.learn_fields([copy := json.loads(text)])
    return masked(copy)


_plain_items = Remembered(_plain)
_remembered = functools.cache(functools.partial(Remembered, of_copies=True))


def _as_data(value: Any) -> Any:
    if isinstance(value, type):
        schema = getattr(value, "model_json_schema", None)
        return schema() if schema else value.__name__
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if hasattr(value, "model_dump"):
        return value.model_dump()
    # The default text of an object holds its address, which differs in every process.
    return type(value).__name__ if " at 0x" in repr(value) else repr(value)
