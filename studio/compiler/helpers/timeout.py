"""Copied into generated code. LangGraph's own `timeout` takes only async nodes."""

import contextvars
import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any


def with_timeout(node: Callable[..., Any], seconds: float) -> Callable[..., Any]:
    """Fail a synchronous node that takes too long. Its thread is left to end by itself."""

    @functools.wraps(node)
    def limited(*args: Any, **kwargs: Any) -> Any:
        result: Future[Any] = Future()

        def work() -> None:
            try:
                result.set_result(node(*args, **kwargs))
            except BaseException as error:  # noqa: BLE001, RUF100
                result.set_exception(error)

        threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()
        if not wait([result], seconds).done:
            raise TimeoutError(f"The node did not finish within {seconds:g} seconds.")
        return result.result()

    return limited
