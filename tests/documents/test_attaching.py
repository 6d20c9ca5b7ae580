"""Images are decoded before they are attached, in the window and on the command line alike."""

import io
import random

import pytest
from PIL import Image

from studio.core.errors import StudioError
from studio.documents.attaching import attachment
from tests.support.files import png


@pytest.mark.parametrize("format", ["png", "jpeg", "gif", "webp"])
def test_half_an_image_is_refused(format):
    file = io.BytesIO()
    Image.frombytes("L", (64, 64), random.Random(1).randbytes(64 * 64)).save(file, format)
    data = file.getvalue()
    assert attachment("pot", data)["mime_type"] == f"image/{format}"
    for length in (14, len(data) // 2):
        with pytest.raises(StudioError, match="pot is a damaged image"):
            attachment("pot", data[:length])


@pytest.mark.parametrize("side", [8_000, 10_000, 40_000])
def test_a_huge_image_is_refused_before_it_is_decoded(side):
    with pytest.raises(StudioError, match="over 50 million pixels"):
        attachment("pot", png(side, b""))
