"""What counts as a secret, and how it is hidden in text and in packed values."""

import random

import ormsgpack
import pytest

from studio.core.secrets import Secrets, stand_in
from studio.debugger.threads.hiding import PackedHider

KEY = "q7Zx41mPk90Lw2Vb"


@pytest.mark.parametrize(
    ("name", "value", "hidden"),
    [
        ("SHOP_AUTH", "open-sesame", "[hidden:SHOP_AUTH]"),
        ("DB_PWD", "Tr0ub4dor&3", "[hidden:DB_PWD]"),
        ("ANYTHING", KEY, "[hidden:ANYTHING]"),
        ("apiKey", f"Bearer {KEY}", "Bearer [hidden:apiKey]"),
        ("DB", "postgresql://postgres:postgres@db/x", "postgresql://postgres:[hidden:DB]@db/x"),
        ("HOOK", f"https://chat.test/services/{KEY}", "https://chat.test/services/[hidden:HOOK]"),
        (
            "MAPS",
            "https://maps.test/?q=1&key=a-b-c-d-e",
            "https://maps.test/?q=1&key=[hidden:MAPS]",
        ),
        ("STORE", f"Name=shop;AccountKey={KEY};Tls=1", "Name=shop;AccountKey=[hidden:STORE];Tls=1"),
    ],
)
def test_a_secret_leaves_its_name_and_comes_back(name, value, hidden):
    secrets = Secrets({name: value})
    assert secrets.hide(f"<{value}>") == secrets.hide(f"<{hidden}>") == f"<{hidden}>"
    assert secrets.restore(hidden) == value


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MODEL", "claude-3-5-sonnet-20241022"),
        ("JUDGE", "meta-llama/Meta-Llama-3.1-8B-Instruct"),
        ("LLM", "Qwen2.5-Coder-32B-Instruct-Q4_K_M.gguf"),
        ("keyword", "dishwasher"),
        ("keyword", "dishwasher-tablets"),
        ("author", "Ursula-Le-Guin"),
        ("sort_key", "created_at"),
        ("TOKENIZER", "cl100k_base"),
        ("user_id", "6f1c2b9e-77aa-4c1d-9b1e-3a5f0c7d8e21"),
        ("BASE_URL", "https://api.example.test/v1/chat"),
        ("DB_PASSWORD", "postgres"),
        ("DB_PASSWORD", "12345678"),
    ],
)
def test_an_ordinary_value_is_left_in_text(name, value):
    assert Secrets({name: value}).hide(f"Use {value} here.") == f"Use {value} here."


def test_a_password_that_is_a_word_is_hidden_only_where_it_is_the_password():
    data = {"password": "postgres", "engine": "postgres"}
    hidden = Secrets({"DB_PASS": "postgres"}).hide_data(data)
    assert hidden == {"password": "[hidden:DB_PASS]", "engine": "postgres"}


def test_a_providers_key_is_known_by_its_shape_and_an_example_address_is_left():
    text = "postgresql://user:password@host and /sk-learn-in-2024-part-one"
    assert Secrets().hide(f"sk-{KEY} {text}") == f"[hidden] {text}"


def test_a_stand_in_is_hidden_as_the_key_that_it_stands_for():
    address = "redis://:[hidden:CACHE]@host/0"
    assert Secrets().hide(stand_in("CACHE", address)) == address
    assert Secrets().alike(stand_in("A_KEY"), "[hidden]")


@pytest.mark.parametrize("seed", range(20))
def test_hiding_packed_data_equals_hiding_it_unpacked(seed):
    chance, secrets = random.Random(seed), Secrets({"A": KEY})

    def value(depth):
        text = "é" * chance.choice([0, 7, 15, 120, 32760]) + chance.choice([KEY, ""])
        leaves = [text, text.encode(), None, chance.random(), -(7 ** chance.randrange(22)), 2**63]
        if depth == 0:
            return chance.choice(leaves)
        items = [value(depth - 1) for _ in range(chance.choice([1, 3, 20]))]
        return chance.choice([items, {f"{n}{KEY}": item for n, item in enumerate(items)}])

    data = value(2)
    packed = ormsgpack.packb(ormsgpack.Ext(1, ormsgpack.packb(data)))
    hidden = PackedHider(secrets, []).value(packed)
    read = ormsgpack.unpackb(hidden, ext_hook=lambda code, inner: ormsgpack.unpackb(inner))
    assert read == secrets.hide_data(data) and KEY.encode() not in hidden


def test_a_stored_field_names_a_secret_and_a_list_of_names_does_not():
    data = {"login": {"api_key": "open-sesame"}, "required": ["api_key", "user_name"]}
    hider = PackedHider(Secrets(), [(b"blob", ormsgpack.packb(data))])
    (hidden,) = map(ormsgpack.unpackb, hider.blobs().values())
    assert hidden == {**data, "login": {"api_key": "[hidden:api_key]"}}


@pytest.mark.parametrize(
    "echoed",
    [
        "Gr\xc3\xb6\xc3\x9fe&Co/2026",
        r"Gr\u00c3\u00b6\u00c3\u009fe&Co/2026",
        r"Gr\u00f6\u00dfe&Co\/2026",
        r"Größe\u0026Co/2026",
        "Größe&amp;Co/2026",
    ],
)
def test_a_secret_is_recognised_as_servers_repeat_it(echoed):
    secrets = Secrets({"SHOP_AUTH": "Größe&Co/2026"})
    assert secrets.hide(f"Wrong: {echoed}.") == "Wrong: [hidden:SHOP_AUTH]."


def test_only_the_value_that_was_given_last_is_put_back():
    secrets = Secrets()
    for value in ("first-2026", "second-2026", "first-2026"):
        secrets.learn({"password": value})
    secrets.recall("password", "oldest-2025")
    assert secrets.restore(secrets.hide("oldest-2025")) == "first-2026"


@pytest.mark.parametrize("seed", range(20))
def test_a_text_that_arrives_in_any_pieces_is_hidden_as_the_whole_is(seed):
    chance, keys = random.Random(seed), {"A_KEY": "ab1 ab2 a", "B_KEY": "密码-ab1-2026"}
    secrets, shown, held = Secrets(keys), "", ""
    left = whole = "".join(chance.choices([*keys.values(), "a", "ab1 ", "密", ". "], k=30))
    while left:
        size = chance.randint(1, 12)
        words, held = secrets.hide_arriving(held + left[:size])
        shown, left = shown + words, left[size:]
    assert shown + held == secrets.hide(whole)


@pytest.mark.parametrize("size", range(12, 22))
def test_most_of_a_secret_that_was_cut_is_hidden_and_comes_back(size):
    key = f"{KEY}8Hn5Tc"
    secrets, text = Secrets({"OPS": key}), f"a={key[:size]}[cut], …{key[-size:]} and {key[:11]}"
    hidden = f"a=[hidden:OPS.first{size}][cut], …[hidden:OPS.last{size}] and {key[:11]}"
    assert secrets.may_be_in(ormsgpack.packb(text))
    assert (secrets.hide(text), secrets.restore(hidden)) == (hidden, text)
    assert Secrets({"OPS": stand_in("OPS")}).restore(hidden) == hidden
