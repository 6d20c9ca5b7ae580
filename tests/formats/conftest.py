import pytest

from tests.support.release import copy_release

collect_ignore = ["release-1"]


@pytest.fixture
def release(tmp_path):
    return copy_release(tmp_path.resolve() / "我的 项目")
