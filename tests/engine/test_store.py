"""Our store on disk, beside LangGraph's own stores."""

import contextlib
import datetime
import sqlite3
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.embeddings import Embeddings
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore

from studio.core.errors import StudioError
from studio.engine.storage.scratch_store import ScratchStore
from studio.engine.storage.stores import FileStore
from studio.engine.storage.vectors import Index

namespaces = st.lists(st.sampled_from(["a", "ab", "a%", "中"]), min_size=1, max_size=3).map(tuple)
values = st.fixed_dictionaries(
    {"n": st.integers(0, 3)}, optional={"tag": st.text("xy", max_size=1)}
)
puts = st.lists(st.tuples(namespaces, st.sampled_from("kl"), st.none() | values), max_size=12)
filters = st.sampled_from([None, {"n": 1}, {"n": {"$gte": 2}}, {"tag": "x", "n": {"$ne": 0}}])


def contents(items):
    return sorted((item.namespace, item.key, repr(item.value)) for item in items)


@given(puts, namespaces, filters)
@settings(max_examples=60)
def test_it_answers_as_the_in_memory_store_does(puts, namespace, wanted):
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(FileStore(Path(folder, "store.sqlite"))) as ours,
    ):
        stock = InMemoryStore()
        for store in (ours, stock):
            for put in puts:
                store.put(*put) if put[2] else store.delete(*put[:2])
        for prefix in ((), namespace[:1], namespace):
            found = [s.search(prefix, filter=wanted, limit=99) for s in (ours, stock)]
            assert contents(found[0]) == contents(found[1])
            assert contents(ours.search(prefix, filter=wanted, offset=1, limit=2)) == contents(
                found[0][1:3]
            )
        kept = {item.namespace[:2] for item in stock.search((), limit=99)}
        assert ours.list_namespaces(max_depth=2) == sorted(kept)
        gotten = [[item] if (item := s.get(namespace, "k")) else [] for s in (ours, stock)]
        assert contents(gotten[0]) == contents(gotten[1])


objects = st.sampled_from([(1, 2), {3: 4}, {"a"}, b"\xff", datetime.date(2026, 1, 2), 1.0, "text"])


@given(st.lists(st.tuples(namespaces, st.sampled_from("klm"), objects), max_size=12), objects)
@settings(max_examples=40)
def test_for_a_hand_written_program_it_gives_the_same_objects_in_the_same_order(puts, wanted):
    with contextlib.closing(FileStore(Path(":memory:"))) as ours:
        ours.like_in_memory, stock = True, InMemoryStore()
        for store in (ours, stock):
            for namespace, key, value in puts:
                store.put(namespace, key, {"value": value})
        for chosen in (None, {"value": {"$eq": wanted}}):
            found = (store.search((), filter=chosen, limit=5) for store in (ours, stock))
            mine, theirs = ([(i.namespace, i.key, repr(i.value)) for i in each] for each in found)
            assert mine == theirs


def test_it_goes_on_with_a_file_of_langgraphs_sqlite_store_and_forgets_what_has_expired(tmp_path):
    file = tmp_path / "store.sqlite"
    with SqliteStore.from_conn_string(str(file)) as stock:
        stock.setup()
        stock.put(("users", "ada"), "old", {"text": "茶"})
    with contextlib.closing(FileStore(file)) as ours:
        ours.put(("users", "ada"), "new", {"text": "tea"}, ttl=5)
        assert [item.value["text"] for item in ours.search(("users",))] == ["tea", "茶"]
        with contextlib.closing(sqlite3.connect(file)) as later, later:
            later.execute("UPDATE store SET expires_at = datetime(expires_at, '-6 minutes')")
        assert [item.key for item in ours.search(("users",))] == ["old"]
        assert ours.get(("users", "ada"), "new") is None


class Letters(Embeddings):
    """Counts a few letters, and keeps every text that it was given as a document."""

    def __init__(self):
        self.documents = []

    def embed_query(self, text):
        return [float(text.count(letter)) for letter in "xyz"]

    def embed_documents(self, texts):
        self.documents += texts
        return list(map(self.embed_query, texts))


words = st.text("xyz", min_size=1, max_size=4)
notes = st.fixed_dictionaries({"a": words}, optional={"b": words.map("b{}".format)})
chosen = st.sampled_from([None, False, ["b"], ["a", "b"]])


@given(st.lists(st.tuples(notes, chosen), max_size=6), st.sampled_from(["$", "a"]), words)
@settings(max_examples=60)
def test_a_search_scores_as_the_in_memory_store_does(memories, field, query):
    with contextlib.closing(FileStore(Path(":memory:"))) as ours:
        ours.index = Index(Letters(), "letters", [field])
        stock = InMemoryStore(index={"embed": Letters(), "dims": 3, "fields": [field]})
        for store in (ours, stock):
            for number, (value, fields) in enumerate(memories):
                store.put(("m",), str(number), value, index=fields)
        found, wanted = (store.search(("m",), query=query) for store in (ours, stock))
        assert [item.score for item in found] == pytest.approx([item.score for item in wanted])
        assert {i.key: i.score for i in found} == pytest.approx({i.key: i.score for i in wanted})


def test_a_memory_is_embedded_once_for_each_model(tmp_path):
    def embedded(model):
        with contextlib.closing(FileStore(tmp_path / "store.sqlite")) as store:
            store.index = Index(Letters(), model, ["text"])
            assert [item.key for item in store.search((), query="y", limit=1)] == ["y"]
            return store.index.embeddings.documents

    with contextlib.closing(FileStore(tmp_path / "store.sqlite")) as store:
        store.put(("m",), "y", {"text": "y"})
        store.put(("m",), "private", {"text": "yy"}, index=False)
        store.index = Index(Letters(), "first", ["text"])
        store.put(("m",), "x", {"text": "x"})
    assert [embedded(model) for model in ("first", "first", "second")] == [["y"], [], ["y", "x"]]


def by_number(texts):
    return [[1.0, float(text)] for text in texts]


@pytest.mark.parametrize("kind", ["memory", "ranked", "database"])
@given(puts, puts, filters, st.integers(0, 2), st.integers(1, 4))
@settings(max_examples=40, deadline=None)
def test_a_scratch_store_answers_as_if_it_had_written(kind, old, new, wanted, offset, limit):
    def made():
        if kind == "database":
            return FileStore(Path(":memory:"))
        index = {"embed": by_number, "dims": 2, "fields": ["n"]}
        return InMemoryStore(index=index if kind == "ranked" else None)

    def page(store):
        query = "3" if kind == "ranked" else None
        found = store.search((), query=query, filter=wanted, offset=offset, limit=limit)
        return [x.score if query else (x.namespace, x.key, x.value) for x in found]

    real, oracle = made(), made()
    scratch = ScratchStore(real)
    for stores, writes in (([real, oracle], [x for x in old if x[2]]), ([scratch, oracle], new)):
        before = contents(real.search((), limit=99))
        for store in stores:
            for put in writes:
                store.put(*put)
    assert page(scratch) == (pytest.approx(page(oracle)) if kind == "ranked" else page(oracle))
    assert contents(real.search((), limit=99)) == before
    if all(value for *_, value in new):
        paged = {"max_depth": 2, "offset": offset, "limit": limit}
        assert scratch.list_namespaces(**paged) == oracle.list_namespaces(**paged)
    for store in (real, oracle) if kind == "database" else ():
        store.close()


ODD_VALUES = [(1, 2), {"x": 1}, {1: 2}, {"a"}, b"x", datetime.date(2020, 1, 1), "a", 10, None]
ODD_FILTERS = [{"v.x": 1}, {"v": [1, 2]}, {"v": "a"}, {"v": {"$eq": 10}}]
COMPARING = [{"v": {"$gte": "a"}}, {"v": {"$gt": 9}}, {"other": {"$ne": 1}}]


def outcomes(store, space, filters):
    """What a program sees that puts odd values, changes what it has read, and filters."""

    def outcome(call, *args, **options):
        try:
            return call(*args, **options)
        except (TypeError, ValueError) as error:
            return type(error)

    seen = [outcome(store.put, space, str(n), {"v": v}) for n, v in enumerate(ODD_VALUES)]
    store.get(space, "1").value["v"]["x"] = "changed, and never put"
    seen += [(item := store.get(space, str(n))) and item.value for n in range(len(ODD_VALUES))]
    for wanted in filters:
        seen.append(sorted(item.key for item in store.search(space, filter=wanted)))
    return [*seen, store.get(space, "1").updated_at.tzinfo is None]


def test_writes_that_are_kept_out_of_sqlite_behave_as_they_would_in_it():
    with SqliteStore.from_conn_string(":memory:") as real:
        kept_out = outcomes(ScratchStore(real), ("a",), ODD_FILTERS + COMPARING)
        assert real.search(()) == []
        assert kept_out == outcomes(real, ("a",), ODD_FILTERS + COMPARING)


def test_writes_that_are_kept_out_of_postgres_behave_as_they_would_in_it(postgres):
    from langgraph.store.postgres import PostgresStore

    with PostgresStore.from_conn_string(postgres.escaped("postgres")) as real:
        real.setup()
        kept_out = outcomes(scratch := ScratchStore(real), ("a",), ODD_FILTERS)
        with pytest.raises(StudioError, match="own way to compare"):
            scratch.search(("a",), filter=COMPARING[0])
        assert real.search(()) == []
        assert kept_out == outcomes(real, ("a",), ODD_FILTERS)


def test_to_change_what_was_read_from_a_store_in_memory_leaves_that_store_alone():
    real = InMemoryStore()
    real.put(("a",), "k", {"notes": []})
    scratch = ScratchStore(real)
    scratch.search(("a",))[0].value["notes"].append("searched")
    (value := scratch.get(("a",), "k").value)["notes"].append("got")
    scratch.put(("a",), "k", value)
    assert scratch.get(("a",), "k").value == {"notes": ["got"]}
    assert real.get(("a",), "k").value == {"notes": []}


def test_a_client_in_a_store_is_neither_closed_by_its_copy_nor_in_the_way_of_a_read():
    closed = []

    class Client:
        def __del__(self):
            closed.append(self)

    class Uncopyable:
        def __reduce__(self):
            raise RuntimeError("It belongs to this process.")

    real = InMemoryStore()
    real.put(("a",), "client", {"it": Client()})
    real.put(("a",), "uncopyable", {"it": (uncopyable := Uncopyable())})
    scratch = ScratchStore(real)
    assert isinstance(scratch.get(("a",), "client").value["it"], Client)
    assert scratch.get(("a",), "uncopyable").value["it"] is uncopyable
    assert closed == []
