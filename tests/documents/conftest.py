from pathlib import Path

import pytest

from studio.documents.opening import open_document
from studio.target import find_target
from tests.support.written import kinds

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def open_sample(tmp_path):
    def open_sample(name="review-loop", change=lambda data: data):
        (tmp_path / "graph.toml").write_bytes(change((SAMPLES / f"{name}.toml").read_bytes()))
        return open_document(find_target(tmp_path), kinds())

    return open_sample
