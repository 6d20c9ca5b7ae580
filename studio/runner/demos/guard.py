"""Watches an import, and ends a module at the statement that runs the target or asks for input."""

from __future__ import annotations

import asyncio
import builtins
import contextlib
import functools
import sys
import threading
import traceback
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass, field
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

from langgraph.pregel import Pregel

from ...core.errors import ErrorCode, StudioError
from ...core.text import Text, listed, sentences
from ...engine.compat import Graph
from ...engine.compat.patches import Patches
from ...engine.failures import failure, is_users, users_frames
from ...protocol.events import Failure, Frame
from ...protocol.loading import DemoCall
from . import chains, syntax, unwinding
from .changes import Change, changes_after
from .offer import offer
from .targets import Likeness, Search, same
from .unwinding import StopLoading
from .uses import Uses, is_users_module

_MOST_CATCHES = 20
"""A loop that still goes round after this many stops swallows them, as `suppress` can."""


@dataclass
class _Stop:
    cause: Text
    frames: list[Frame]
    changes: list[Change]
    raised: int = 0


@dataclass
class _Import:
    module: ModuleType
    thread: int = field(default_factory=threading.get_ident)
    stop: _Stop | None = None


class DemoGuard:
    def __init__(self, file: str, entry: str, refuse: Callable[[Failure], NoReturn]) -> None:
        """`refuse` ends the load and its process."""
        self.notes: list[str] = []
        self.demo: DemoCall | None = None
        self.graph: Graph | None = None
        """The target, as the program was about to run it."""
        self._file, self._entry, self._refuse = Path(file).resolve(), entry, refuse
        self._imports: list[_Import] = []
        self._stopped: list[_Import] = []
        self._target: dict[str, Any] = {}
        self._made: list[tuple[Graph, set[CodeType]]] = []
        self._let_run: list[tuple[Graph, tuple[CodeType, int]]] = []
        self._lock = threading.RLock()
        self._patches = Patches(self._install)

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        vars(builtins)[unwinding.BUILTIN] = StopLoading
        with self._patches:
            yield

    @contextlib.contextmanager
    def importing(self, module: ModuleType) -> Iterator[None]:
        """A module that is stopped counts as imported, and whatever imports it goes on."""
        if not self._target and Path(str(module.__file__)).resolve() == self._file:
            self._target = vars(module)
        self._imports.append(current := _Import(module))
        try:
            yield
        except BaseException:
            if current.stop is None:  # Libraries may wrap the stop, or fail as it passes.
                raise
        finally:
            self._imports.remove(current)

    def asked(self) -> None:
        """The program calls `input()`. Returns only if no module is being imported."""
        with self._judging():
            if current := self._current():
                self._stop(current, self._frames(current), None, Likeness.TARGET)

    def check(self, graph: Graph) -> None:
        """Refuse a graph that turns out to need lines which were not run."""
        for each in self._stopped:
            files = [str(m.__file__) for m in list(sys.modules.values()) if is_users_module(m)]
            uses = Uses()
            uses.add(graph)
            if vars(each.module) is not self._target:
                uses.add_names(vars(each.module), _taken(each.module, files))
            if each.stop and (refusal := _refusal(each.stop, uses)):
                raise StudioError(ErrorCode.LOAD, refusal.message, failure=refusal)

    @contextlib.contextmanager
    def _judging(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except StopLoading:
                with contextlib.suppress(RuntimeError):  # Its tasks would each report the stop.
                    asyncio.get_running_loop().set_exception_handler(lambda loop, about: None)
                raise
            except Exception as error:  # The program might catch it, and go round for ever.
                unread = Text(
                    "The program runs a graph or calls input() while it is being imported."
                )
                reason = failure(error)
                self._refuse(
                    Failure(sentences(unread, _remedy(), reason.message), (), reason.frames)
                )

    def _current(self) -> _Import | None:
        if not self._imports:
            return None
        if stop := self._imports[-1].stop:
            stop.raised += 1
            if stop.raised > _MOST_CATCHES:
                self._refuse(Failure(sentences(stop.cause, _remedy()), (), stop.frames))
            raise StopLoading
        return self._imports[-1]

    def _frames(self, current: _Import) -> list[FrameType]:
        """The user's frames on the importing thread, innermost first."""
        frames = traceback.walk_stack(sys._current_frames()[current.thread])
        return [frame for frame, _ in frames if is_users(frame.f_code.co_filename)]

    def _running(self, graph: Graph, given: Any, config: Any, context: Any) -> None:
        with self._judging():
            if (current := self._current()) is None:
                return
            frames = self._frames(current)
            top = _own(current, frames)[-1]
            place = top.f_code, top.f_lineno
            if any(other is graph and at == place for other, at in self._let_run):
                return
            if likeness := self._likeness(graph, current, frames):
                try:
                    self._stop(current, frames, graph, likeness)
                except StopLoading:
                    if self.graph is None and likeness == Likeness.TARGET:
                        self.graph, self.demo = graph, offer(graph, given, config, context)
                    raise
            if all(at != place for _, at in self._let_run):
                where = {"line": top.f_lineno, "file": _name(top)}
                self.notes.append(
                    Text(
                        "Line {line} of {file} runs another graph, and does so at each load.",
                        **where,
                    )
                    if isinstance(graph, Pregel)
                    else Text(
                        "Line {line} of {file} runs another chain, and does so at each load.",
                        **where,
                    )
                )
            self._let_run.append((graph, place))

    def _running_chain(self, chain: Any, given: Any, config: Any) -> None:
        if self._entry:  # Only a graph is looked for without a name.
            self._running(chain, given, config, None)

    def _likeness(self, graph: Graph, current: _Import, frames: list[FrameType]) -> Likeness:
        makers = {code for made, codes in self._made if same(made, graph) for code in codes}
        likeness = Search(self._target, self._entry, frames).likeness(graph, makers)
        if likeness or vars(current.module) is self._target or not isinstance(graph, Pregel):
            return likeness
        # The importer takes this very graph, and may be about to make it a part of the target.
        names = vars(current.module)
        taken = _taken(current.module, [frame.f_code.co_filename for frame in frames])
        found = (Search(names, name, frames).likeness(graph, makers) for name in taken & {*names})
        return Likeness.RELATED if any(found) else Likeness.OTHER

    def _stop(
        self, current: _Import, frames: list[FrameType], graph: Graph | None, likeness: Likeness
    ) -> None:
        """Returns only to let a related graph run, whose result the program needs."""
        own = _own(current, frames)
        where = {"line": own[-1].f_lineno, "file": _name(own[-1])}
        if graph is None:
            cause = Text("Line {line} of {file} calls input() while it is being imported.", **where)
        else:
            cause = Text(
                "Line {line} of {file} runs the graph while it is being imported.", **where
            )
        stack = traceback.StackSummary.extract((x, x.f_lineno) for x in reversed(frames))
        stop = _Stop(cause, users_frames(stack), changes_after(own))
        uses = Uses()
        uses.add(graph)
        uses.add_names(self._target, Search(self._target, self._entry, frames).entry_names())
        if vars(current.module) is not self._target:
            files = [frame.f_code.co_filename for frame in frames]
            uses.add_names(vars(current.module), _taken(current.module, files))
        if refusal := _refusal(stop, uses):
            if likeness == Likeness.RELATED:
                return
            self._refuse(refusal)
        current.stop = stop
        self._stopped.append(current)
        self.notes.append(
            sentences(cause, Text("Loading stopped there, and the rest of that file was not run."))
        )
        raise StopLoading

    def _install(self, patches: Patches) -> None:
        """Each wrapper is the same kind of function as its method, which LangGraph inspects."""
        make, stream, astream, batch = Pregel.__init__, Pregel.stream, Pregel.astream, Pregel.batch
        execute = SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            with self.importing(module) if is_users(loader.path) else contextlib.nullcontext():
                execute(loader, module)

        def made(graph: Graph, *args: Any, **options: Any) -> None:
            make(graph, *args, **options)
            codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
            self._made.append((graph, {code for code in codes if is_users(code.co_filename)}))

        def streamed(graph: Any, input: Any, config: Any = None, **more: Any) -> Iterator[Any]:
            self._running(graph, input, config, more.get("context"))
            return (yield from stream(graph, input, config, **more))

        async def astreamed(
            graph: Any, input: Any, config: Any = None, **more: Any
        ) -> AsyncIterator[Any]:
            self._running(graph, input, config, more.get("context"))
            chunks: Any = astream(graph, input, config, **more)
            async with contextlib.aclosing(chunks):
                async for chunk in chunks:
                    yield chunk

        def batched(graph: Any, inputs: Any, config: Any = None, **more: Any) -> Any:
            for first in inputs[:1]:  # Its threads would race to be the one that is offered.
                self._running(graph, first, config, more.get("context"))
            return batch(graph, inputs, config, **more)

        chains.watch(patches, self._running_chain)
        patches.replace(SourceFileLoader, "exec_module", exec_module)
        wrappers = {"__init__": made, "stream": streamed, "astream": astreamed, "batch": batched}
        for name, wrapper in wrappers.items():
            patches.replace(Pregel, name, functools.wraps(getattr(Pregel, name))(wrapper))  # type: ignore[arg-type]


def _own(current: _Import, frames: list[FrameType]) -> list[FrameType]:
    """The frames from the innermost out to the module's top level."""
    names = vars(current.module)
    tops = (n for n, f in enumerate(frames) if f.f_globals is names and f.f_locals is names)
    return frames[: next(tops, len(frames)) + 1]


def _taken(module: ModuleType, files: list[str]) -> set[str]:
    others = set(files) - {module.__file__}
    return {name for file in others for name in syntax.taken_from(file, module.__name__)}


def _refusal(stop: _Stop, uses: Uses) -> Failure | None:
    needed: dict[str, Change] = {}
    for change in stop.changes:
        if change.touches(uses):
            needed.setdefault(change.name, change)
    if not needed:
        return None
    names = listed(
        Text("{name} ({file}:{line})", name=each.name, file=Path(each.file).name, line=each.line)
        for each in needed.values()
    )
    problem = Text(
        "Loading cannot stop there, because what follows defines or changes something that the "
        "graph uses: {names}.",
        names=names,
    )
    return Failure(sentences(stop.cause, problem, _remedy()), (), stop.frames)


def _remedy() -> Text:
    return Text('Put that part under `if __name__ == "__main__":`.')


def _name(frame: FrameType) -> str:
    return Path(frame.f_code.co_filename).name
