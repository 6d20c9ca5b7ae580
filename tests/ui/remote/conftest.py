import pytest

from tests.support.remote import postgres, server  # noqa: F401
from tests.support.running import Running


@pytest.fixture
def run(ui):
    return Running(ui)
