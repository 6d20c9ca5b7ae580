"""What a finished run did, and whether that is what was expected."""

from __future__ import annotations

import json
import re
from collections.abc import Container
from functools import cached_property
from typing import Any

from studio.core.comparing import contains, follows, same
from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import START, is_middleware
from studio.core.secrets import HIDDEN, Secrets, map_text, nameless
from studio.core.text import Text
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import WHOLE_STATE, Thread
from studio.debugger.threads.trace import Trace
from studio.debugger.threads.values import is_message, message_text
from studio.evals.cases import Expectation
from studio.protocol.evals import Score
from studio.protocol.packing import to_json


class RunOutcome:
    def __init__(self, thread: Thread, branch: Branch) -> None:
        self.thread, self.branch = thread, branch
        self.moment = Moment.at(branch)
        self.step = self.moment.root
        """The step whose state is looked at."""

    @cached_property
    def trace(self) -> Trace:
        return Trace(self.thread, self.branch)

    @cached_property
    def state(self) -> Any:
        return self.thread.plain(self.step)

    @cached_property
    def path(self) -> list[str]:
        return self._path_with(())

    def _path_with(self, middleware: Container[str]) -> list[str]:
        """The top graph's nodes in the order that they finished; parallel ones by name.

        The nodes of an agent's middleware are left out, apart from these.
        """
        steps = (step for step in self.branch.path_to() if not step.saved.namespace)
        names = (name for step in steps for name in sorted(step.saved.ran) if name != START)
        return [name for name in names if name in middleware or not is_middleware(name)]

    @cached_property
    def tools(self) -> list[tuple[str, Any]]:
        calls = (call for call in self.trace.calls if call.kind == "tool")
        return [(c.name, self.thread.value(c.started.input).plain()) for c in calls if c.started]

    @cached_property
    def output_key(self) -> str | None:
        """The conversation if the model had the last word in it, else the key written last."""
        if not isinstance(self.state, dict) or not (root := self.step):
            return ""
        if root.state.keys() & WHOLE_STATE:
            return ""
        said: Any = self.state.get("messages")
        if _is_conversation(said) and said[-1]["type"] != "human":
            return "messages"
        steps = (s for s in reversed(self.branch.path_to(root.index)) if s.path == root.path)
        written = next(
            (s.saved.writers for s in steps if s.saved.writers and START not in s.saved.ran), {}
        )
        return next(iter(written)) if len(written) == 1 else None

    def value(self, key: str = "") -> Any:
        """The value of a key, or of the output. A conversation gives its last message's text."""
        if not key and self.output_key is None:
            keys = ", ".join(self.state)
            raise StudioError(
                ErrorCode.REQUEST,
                "The output is not in one key. Say which key is meant: {keys}.",
                keys=keys,
            )
        value, path = self.state, key or self.output_key or ""
        whole = isinstance(value, dict) and path in value
        for step in [path] if whole else path.split(".") if path else ():
            if isinstance(value, dict) and step in value:
                value = value[step]
            elif (
                isinstance(value, list)
                and re.fullmatch(r"-?\d+", step)
                and -len(value) <= int(step) < len(value)
            ):
                value = value[int(step)]
            else:
                raise StudioError(ErrorCode.REQUEST, "The state has no “{path}”.", path=path)
        value = value[-1] if _is_conversation(value) else value
        return message_text(value) if is_message(value) else value

    def text(self, key: str = "") -> str:
        """The value as text. If the output is not in one key, it is the whole state."""
        value = self.state if not key and self.output_key is None else self.value(key)
        return value if isinstance(value, str) else to_json(value)

    @cached_property
    def secrets(self) -> Secrets:
        return self.thread.secrets()

    def public(self, value: Any) -> Any:
        """A value of this run as it may be written out. It is hidden before it is cut short."""
        return self.secrets.hide_found(value)

    def check(self, expected: Expectation) -> Score:
        """Check an expectation of a kind that needs no runner."""
        # Only an expectation that keeps the place of a secret is compared with secrets hidden.
        written = to_json([expected.value, expected.arguments])
        has_place = HIDDEN in nameless(written.replace("\\", ""))  # A pattern escapes it.

        def seen(value: Any) -> Any:
            return map_text(self.public(value), nameless) if has_place else value

        kind, wanted = expected.kind, seen(expected.value)
        if kind == "path":
            path = self._path_with(wanted)
            said = Text("The path was {path}.", path=" → ".join(path))
            return Score(follows(path, wanted), said)
        if kind == "status":
            status = self.branch.ended.status if self.branch.ended else "paused"
            return Score(status == wanted, Text("It ended as {status}.", status=status))
        if kind == "tool":
            some = seen(expected.arguments or {}).items()
            calls = [seen(given) for name, given in self.tools if name == wanted]
            hit = any(
                not some or (isinstance(g, dict) and all(_same(g.get(k), v) for k, v in some))
                for g in calls
            )
            # The text is cut short, so it keeps to the tool in question if that was called.
            shown = [call for call in self.tools if call[0] == wanted] or self.tools
            called = ", ".join(f"{name}({to_json(self.public(given))})" for name, given in shown)
            said = Text("It called {tools}.", tools=called[:300])
            return Score(hit, said if called else Text("It called no tool."))
        if has_place:
            self.secrets.learn_fields([self.state])
        value, text = seen(self.value(expected.key)), seen(self.text(expected.key))
        if kind == "exact":
            passed = _same(value, wanted)
        elif kind == "pattern":
            passed = bool(re.search(wanted, text))
        else:
            passed = contains(_as_saved(value), text, wanted)
        return Score(passed, Text("It was {value}", value=to_json(self.public(value))[:300]))


def _is_conversation(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and is_message(value[-1])


def _same(actual: Any, wanted: Any) -> bool:
    return same(_as_saved(actual), wanted)


def _as_saved(value: Any) -> Any:
    """Bytes, for one, are saved as their text."""
    return json.loads(to_json(value))
