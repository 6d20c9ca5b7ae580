import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor

import pytest
import qasync
from PySide6.QtCore import QEvent

from tests.support.canvas import Pointer
from tests.support.window import Driver


@pytest.fixture(autouse=True)
def no_spare_runner(monkeypatch):
    monkeypatch.setattr("studio.ui.app.debugger.WARM_MS", 10**8)


@pytest.fixture(autouse=True, scope="module")
def usual_garbage_collection():
    """A window takes collection over. Clear its remains away here, and not on some later thread."""
    thresholds = gc.get_threshold()
    yield
    gc.collect()
    gc.freeze()  # What is left is mostly modules, which every later collection would search.
    gc.set_threshold(*thresholds)


@pytest.fixture(autouse=True)
def no_leaked_widgets(qapp):
    """Fail a test that leaves a top-level widget behind, such as one that never got a parent."""
    yield
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if qapp.topLevelWidgets():
        gc.collect()
    leaked = [f"{type(one).__name__} {one.accessibleName()!r}" for one in qapp.topLevelWidgets()]
    for widget in qapp.topLevelWidgets():
        widget.deleteLater()  # or every later test would fail too
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not leaked, f"Widgets were left behind: {leaked}"


@pytest.fixture
def loop(qapp):
    qapp.setQuitOnLastWindowClosed(False)
    with qasync.QEventLoop(qapp) as loop:
        asyncio.set_event_loop(loop)
        loop.set_default_executor(ThreadPoolExecutor())
        yield loop
    # Its timers outlive the loop, and would crash Qt if another thread collected their owner.
    loop._timer.setParent(qapp)
    asyncio.set_event_loop(None)


@pytest.fixture
def ui(loop, qtbot, tmp_path):
    """The real window, and ways to use it with the mouse and the keyboard."""
    driver = Driver(loop, tmp_path)
    yield driver
    driver.finish()


@pytest.fixture
def mouse(ui):
    return Pointer(ui)
