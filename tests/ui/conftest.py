import asyncio

import pytest
import qasync

from tests.support.window import Driver


@pytest.fixture
def loop(qapp):
    qapp.setQuitOnLastWindowClosed(False)
    with qasync.QEventLoop(qapp) as loop:
        asyncio.set_event_loop(loop)
        yield loop
    asyncio.set_event_loop(None)


@pytest.fixture
def ui(loop, qtbot, tmp_path):
    """The real window, and ways to use it with the mouse and the keyboard."""
    driver = Driver(loop, tmp_path)
    yield driver
    driver.finish()
