from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.core.errors import StudioError
from studio.protocol.addresses import address_of


@pytest.mark.parametrize(
    ("text", "place", "password"),
    [
        ("postgres://me:pw@db/app", "postgresql://me@db/app", "pw"),
        (" postgresql+psycopg://me:a@b/c#d@db:5/app\n", "postgresql://me@db:5/app", "a@b/c#d"),
        ("postgresql://me@corp:pw@db/app", "postgresql://me@corp@db/app", "pw"),
        ("postgresql://db/app?password=p%26w&user=me", "postgresql://db/app?user=me", "p&w"),
        ("postgresql://db:5432/app?user=me@corp", "postgresql://db:5432/app?user=me@corp", ""),
        ("postgresql://me@[::1]:5432/app", "postgresql://me@[::1]:5432/app", ""),
        ("HTTP://me:pw@localhost:2024/", "http://me@localhost:2024", "pw"),
    ],
)
def test_the_password_is_kept_apart(text, place, password):
    address = address_of(text)
    assert (address.place, address.password) == (place, password)


@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_any_escaped_password_comes_out_whole_and_is_never_shown(password):
    address = address_of(f"postgresql://me:{quote(password, safe='')}@db/app")
    assert address.password == password
    assert repr(address) == repr(address_of("postgresql://me@db/app"))


@pytest.mark.parametrize("text", ["host=db password=hunter2", "mysql://me:hunter2@db", "http://:x"])
def test_other_forms_are_refused_without_being_repeated(text):
    with pytest.raises(StudioError, match="URL") as refused:
        address_of(text)
    assert "hunter2" not in str(refused.value)


def test_only_loopback_and_https_count_as_private():
    private = [
        "http://localhost:1",
        "http://127.0.0.1",
        "http://[::1]:1",
        "https://example.invalid",
    ]
    assert all(address_of(url).is_private for url in private)
    assert not address_of("http://localhost.example.invalid").is_private


def test_a_project_is_not_an_address(tmp_path):
    (tmp_path / "shop.db").mkdir()
    for text in (tmp_path / "shop.db", "a.py:graph", 'a.py:make("http://b", password="c")'):
        assert address_of(text) is None
