import pytest

from tests.support.running import Running


@pytest.fixture
def run(ui):
    return Running(ui)
