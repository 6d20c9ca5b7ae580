"""Retrieval and long-term memory."""

import base64
import os
import random
import shutil
import sqlite3

import pytest
from langchain_core.vectorstores import InMemoryVectorStore
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore

from nodes_library.helpers.retrieval.folder import Folder
from nodes_library.helpers.retrieval.keyword_search import KeywordSearch
from studio.checks import check_project
from tests.support.cli import sgstudio
from tests.support.graphs import MESSAGES, Thread, graph_of, kinds, project_of
from tests.support.model_server import ModelServer


def pdf(*pages):
    import pypdf
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def table(**items):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in items.items()})

    writer = pypdf.PdfWriter()
    font = table(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, content = writer.add_blank_page(300, 300), StreamObject()
        content.set_data(f"BT /F 12 Tf 10 100 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = table(Font=table(F=font))
        page.replace_contents(content)
    return writer


def retriever(folder, settings=""):
    project = project_of(
        f"""[state]
        q = {{ type = "str" }}
        passages = {{ type = "list[dict]" }}
        [nodes.a]
        kind = "retrieve"
        query = "{{q}}"
        limit = 1
        {settings}""",
        *("START", "a"),
    )
    graph = graph_of(project, folder)
    return lambda query: graph.invoke({"q": query})["passages"]


@pytest.fixture
def documents(tmp_path):
    folder = tmp_path / "documents"
    (folder / "sub").mkdir(parents=True)
    (folder / "tea.MD").write_text(
        "\ufeff# Tea\r\n\r\nSteep green leaves briefly.\r\n", "utf-8", newline=""
    )
    (folder / "sub" / "空调.txt").write_text("空调漏水时，请清理排水管。", "utf-8")
    (folder / "fridge.txt").write_text("冰箱不制冷时，请检查门封。", "utf-8")
    (folder / "empty.txt").touch()
    (folder / "photo.png").write_bytes(b"\x89PNG")
    return folder


def test_a_rare_word_counts_for_more_in_a_folder_of_two_files(tmp_path):
    (tmp_path / "a.txt").write_text("Shop hours. Shop address. Shop phone. Shop staff.")
    (tmp_path / "b.txt").write_text("A refund takes five days, and goes to the card you used.")
    search = KeywordSearch(Folder(tmp_path, 800))
    # By hand: ln(2) * 2.2 / (1 + 1.2 * (0.25 + 0.75 * 12 / 10)).
    assert [each["score"] for each in search.search("refund", 2)] == [0.641]
    (tmp_path / "a.txt").write_text("Shop order. " * 3)
    (tmp_path / "b.txt").write_text("A refund of a shop order takes five days.")
    assert [each["source"] for each in search.search("shop order refund", 2)] == ["b.txt", "a.txt"]


def test_keywords_find_english_and_chinese_and_follow_changes(documents):
    search = retriever(documents.parent)
    (found,) = search('How is it "steeped" AND (NOT -*')
    assert (found["source"], found["text"]) == ("tea.MD", "# Tea\n\nSteep green leaves briefly.")
    assert search("我的空调漏水了")[0]["source"] == "sub/空调.txt"
    assert search("what is the oven") == search("") == []
    (documents / "oven.txt").write_text("The oven. " + "长" * 3000, "utf-8")
    (documents / "tea.MD").unlink()
    assert len(search("oven")[0]["text"]) <= 800 and search("steep") == []


def test_an_empty_query_is_reported(documents, caplog):
    assert retriever(documents.parent)(" \n") == []
    assert caplog.messages == ["The query is empty, so documents was not searched."]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("型号ＸＲ２００的说明", "xr200"),
        ("XR200", "ｘｒ２００"),
        ("ｴｱｺﾝ", "エアコン"),
        ("Acme™", "acme"),
    ],
)
def test_letters_are_found_in_any_width(documents, text, query):
    (documents / "wide.txt").write_text(text, "utf-8")
    assert retriever(documents.parent)(query)[0]["text"] == text


def test_the_form_sets_the_overlap_and_a_csv_file_is_searched(documents):
    (documents / "long.txt").write_text("".join(f"Line a{n}. " for n in range(9)))
    (documents / "parts.CSV").write_text("part,price\n" + "".join(f"p{n},1\n" for n in range(99)))
    plain, lapped = (retriever(documents.parent, f"size = 50\noverlap = {n}") for n in (0, 20))
    starts = [search("a6")[0]["text"][:7] for search in (plain, lapped, plain)]
    assert starts == ["Line a5", "Line a6", "Line a5"]
    assert plain("p77")[0]["text"].startswith("part,price\np")
    text = "[state]\npassages = { type = 'list' }\n[nodes.a]\nkind = 'retrieve'\nquery = 'x'"
    (problem,) = check_project(project_of(f"{text}\noverlap = 401", "START", "a"), kinds())
    assert problem.field == "overlap" and "at most 400" in problem.message


def test_a_query_is_tried_from_the_command_line(documents):
    nodes = "".join(f"[nodes.{name}]\nkind = 'retrieve'\nquery = 'x'\n" for name in "ab")
    state = "[state]\npassages = { type = 'list' }"
    (documents.parent / "graph.toml").write_text(f"format = 1\n{state}\n{nodes}")
    (documents / "bad.txt").write_bytes(bytes(range(256)))
    found = sgstudio("search", documents.parent, "steep", "--in", "b", "--json")
    assert [each["source"] for each in found.json] == ["tea.MD"] and "bad.txt" in found.err
    assert "--in: a, b" in sgstudio("search", documents.parent, "steep").err
    assert "query is empty" in sgstudio("search", documents.parent, " ", "--in", "a").err


def test_a_pdf_passage_has_its_page(documents):
    pytest.importorskip("pypdf")
    pdf("Nothing here", "Descale the kettle").write(documents / "manual.pdf")
    (found,) = retriever(documents.parent)("kettle")
    assert (found["source"], found["page"]) == ("manual.pdf", 2)


@pytest.mark.parametrize(
    ("encoding", "text", "query"),
    [
        ("gb18030", "烤箱冒火花，怎么办？", "烤箱"),
        ("cp1252", "Die Rückgabe kostet 5 €.", "Rückgabe"),
        ("utf-16", "烤箱 Rückgabe", "烤箱"),
    ],
)
def test_a_document_is_read_as_windows_saves_it(documents, encoding, text, query):
    (documents / "saved.txt").write_bytes(f"{text}\r\n{text}\r\n".encode(encoding))
    assert retriever(documents.parent)(query)[0]["text"] == f"{text}\n{text}"


@pytest.mark.parametrize(("name", "cause"), [("a.txt", "not text"), ("z.pdf", "PDF")])
def test_an_unreadable_file_is_named_and_the_rest_is_searched(documents, caplog, name, cause):
    (documents / name).write_bytes(bytes(range(256)))
    search = retriever(documents.parent)
    for _ in range(2):
        caplog.clear()
        assert search("steep")[0]["source"] == "tea.MD"
        assert name in caplog.messages[-1] and cause in caplog.messages[-1]
    (documents / name).unlink()
    caplog.clear()
    assert search("steep") and not caplog.messages


def test_a_damaged_file_loses_its_passages_until_it_is_mended(documents):
    search, tea = retriever(documents.parent), documents / "tea.MD"
    assert search("steep")
    tea.write_bytes(bytes(range(256)))
    assert search("steep") == []
    tea.write_text("Steep it.")
    assert search("steep")[0]["text"] == "Steep it."


def test_a_folder_with_nothing_readable_stops_the_search(tmp_path):
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents" / "a.txt").write_bytes(bytes(range(256)))
    with pytest.raises(ValueError, match=r"No document .* a\.txt: it is not text"):
        retriever(tmp_path)("tea")


def test_only_what_changed_is_embedded_again_after_a_restart(documents):
    pytest.importorskip("numpy")
    with ModelServer() as server:
        settings = f'search = "server"\nbase_url = "{server.url}"\nmin_score = 0.2'
        assert retriever(documents.parent, settings)("空调漏水")[0]["source"] == "sub/空调.txt"
        server.requests.clear()
        (documents / "fridge.txt").write_text("Defrost it.")
        (documents / "tea.MD").unlink()
        search = retriever(documents.parent, settings)
        assert search("defrost")[0]["source"] == "fridge.txt"
        assert search("steep") == []
    assert [r.body["input"] for r in server.requests] == [["Defrost it."], ["defrost"], ["steep"]]


def test_files_are_embedded_together_and_a_passage_only_once(documents):
    pytest.importorskip("numpy")
    with ModelServer() as server:
        settings = f'search = "server"\nbase_url = "{server.url}"'
        search, other = (retriever(documents.parent, settings) for _ in range(2))
        search("tea"), other("tea")
        with (documents / "tea.MD").open("a") as file:
            file.write("\n# Milk\n\nPour it last.")
        assert [each("pour milk")[0]["text"] for each in (other, search)] == [
            "# Milk\n\nPour it last."
        ] * 2
    assert [len(r.body["input"]) for r in server.requests] == [3, 1, 1, 1, 1, 1]


def test_a_restart_reads_only_what_changed(documents):
    counts = [KeywordSearch(Folder(documents, 800)).refresh()["changed"] for _ in range(2)]
    assert counts == [4, 0]


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of a file's last change")
def test_a_file_of_the_same_size_and_time_is_read_again(documents):
    search, tea = retriever(documents.parent), documents / "tea.MD"
    before, _ = tea.stat(), search("tea")
    while tea.stat().st_ctime_ns == before.st_ctime_ns:
        tea.write_bytes(b"Coffee".ljust(before.st_size))
        os.utime(tea, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert search("coffee")[0]["text"] == "Coffee"


class Letters:
    """Embeddings that count three letters."""

    model = "letters"

    def __init__(self, folder=None):
        self.folder, self.seen = folder, []

    def embed_query(self, text):
        return [1.0 + text.count(letter) for letter in "aeo"]

    def embed_documents(self, texts):
        self.seen += texts
        return list(map(self.embed_query, texts))


def by_meaning(documents, size=800, model=None):
    pytest.importorskip("numpy")
    from nodes_library.helpers.retrieval.vector_search import VectorSearch

    return VectorSearch(Folder(documents, size), Letters(model), 0)


def embedded(documents, **settings):
    search = by_meaning(documents, **settings)
    search.refresh()
    return len(search.embeddings.seen)


def test_another_model_or_size_is_embedded_anew_and_a_renamed_file_is_not(documents):
    assert embedded(documents) == embedded(documents, size=100) == 3
    assert [embedded(documents, model=documents.parent / name) for name in "aba"] == [3, 3, 0]
    (documents / "tea.MD").rename(documents / "green.md")
    assert embedded(documents) == 0
    found = by_meaning(documents).search("tea", 9)
    assert sorted(each["source"] for each in found) == ["fridge.txt", "green.md", "sub/空调.txt"]


def test_the_vector_search_is_exact_while_files_come_and_go(tmp_path):
    chance, search = random.Random(1), by_meaning(tmp_path)
    search.embeddings.embed_query = lambda text: random.Random(text).choices(range(-99, 99), k=8)
    for turn in range(30):
        file = tmp_path / f"{chance.randrange(4)}.md"
        file.write_text("".join(f"# {turn}\n{n}\n\n" for n in range(chance.choice((0, 0, 9)))))
        texts = [
            text for f in tmp_path.glob("*.md") for text in f.read_text().split("\n\n") if text
        ]
        oracle = InMemoryVectorStore.from_texts(texts, search.embeddings)
        best = oracle.similarity_search_with_score(f"query {turn}", 5)
        expected = [(each.page_content, round(score, 3)) for each, score in best if score >= 0]
        assert [(p["text"], p["score"]) for p in search.search(f"query {turn}", 5)] == expected


def test_another_model_of_the_same_name_is_named(documents):
    (search := by_meaning(documents)).refresh()
    search.embeddings.embed_query = lambda text: [1, 2]
    with pytest.raises(ValueError, match=r"gives 2 dimensions, .* have 3"):
        search.search("tea", 1)


def test_an_index_of_release_1_is_split_anew_and_keeps_its_embeddings(documents):
    (documents / "wide.txt").write_text("ｏｏｏｏ", "utf-8")
    (search := by_meaning(documents)).refresh()
    assert search.file.name == "3f4b3b6da1593212b05666a8.sqlite"
    with search.database as index:
        index.execute("UPDATE files SET mark = substr(mark, 1, length(mark) - 2)")
        index.execute("UPDATE passages SET text = 'Cut otherwise' WHERE source = 'fridge.txt'")
    found = (search := by_meaning(documents)).search("oooo", 9)
    assert sorted(search.embeddings.seen) == ["oooo", "冰箱不制冷时，请检查门封。"]
    assert found[0] == {"source": "wide.txt", "text": "ｏｏｏｏ", "score": 1}
    assert len(found) == 4 and "Cut otherwise" not in str(found)


def test_an_index_that_cannot_be_written_to_is_still_used(documents, monkeypatch):
    embedded(documents)
    (index,) = documents.glob(".index/*.sqlite")
    before, access = index.read_bytes(), os.access
    # Permissions do not hold for root.
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK and access(path, mode))
    (documents / "new.txt").write_text("New.")
    assert (embedded(documents), index.read_bytes()) == (1, before)


@pytest.mark.skipif(os.name == "nt", reason="An open file cannot be deleted there")
def test_the_index_may_be_deleted_while_it_is_in_use(documents):
    searches = KeywordSearch(Folder(documents, 800)), by_meaning(documents)
    for name in ("a", "o"):
        (documents / f"{name}.txt").write_text(name * 9)
        assert [each.search(name * 9, 1)[0]["source"] for each in searches] == [f"{name}.txt"] * 2
        shutil.rmtree(documents / ".index")
        (documents / f"{name}.txt").unlink()


def test_another_process_cannot_take_away_what_was_just_found(documents, monkeypatch):
    search, other = (KeywordSearch(Folder(documents, 800)) for _ in range(2))
    other.refresh()
    other.database.execute("PRAGMA busy_timeout = 0")

    def results(best, read=search.results):
        (documents / "tea.MD").write_text("Steep longer.")
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            other.refresh()
        return read(best)

    monkeypatch.setattr(search, "results", results)
    assert search.search("steep", 1)[0]["source"] == "tea.MD"


def test_a_damaged_index_is_named(documents):
    retriever(documents.parent)("tea")
    (index,) = documents.glob(".index/*.sqlite")
    index.write_bytes(b"damaged" * 100)
    with pytest.raises(OSError, match=f"{index.name}.*Delete it"):
        retriever(documents.parent)("tea")


def test_memories_belong_to_one_user_and_outlive_a_restart(tmp_path):
    project = project_of(
        """[state]
        text = { type = "str" }
        memories = { type = "list[str]" }
        user = { type = "str", context = true }
        [nodes.find]
        kind = "memory"
        user = "{user}"
        text = "{text}"
        limit = 2
        [nodes.save]
        kind = "memory"
        action = "save"
        user = "{user}"
        text = "{text}"
        """,
        *("START", "find", "save"),
    )
    graph = graph_of(project)

    def turn(user, text):
        with SqliteStore.from_conn_string(str(tmp_path / "store.db")) as store:
            return Thread(graph, store, {"user": user}).run({"text": text})["memories"]

    for text in ("喜欢绿茶", "has a cat", "lives in Oslo", "lives in Oslo"):
        turn("anna@example.com", text)
    assert turn("anna@example.com", "") == ["lives in Oslo", "has a cat"]
    assert turn("anna@example.com", "什么绿茶") == ["喜欢绿茶", "lives in Oslo"]
    assert turn("ann", "") == turn("anna@example", "") == turn("%", "") == []
    with pytest.raises(ValueError, match="whose memory"):
        turn("", "x")


def rememberer(settings="", folder=None):
    """A graph that recalls for the user's message, and then saves it."""
    text = 'kind = "memory"\ntext = "{messages.last.content}"'
    project = project_of(
        f"""[state]
        {MESSAGES}
        memories = {{ type = "list[str]" }}
        [nodes.find]
        {text}
        {settings}
        [nodes.save]
        {text}
        action = "save"
        """,
        *("START", "find", "save"),
    )
    return graph_of(project, folder)


def test_a_memory_is_found_by_meaning_and_embedded_once():
    store = InMemoryStore()
    for text in ("green tea", "black cat"):
        Thread(rememberer(), store).say(text)
    with ModelServer() as server:
        settings = f'search = "server"\nbase_url = "{server.url}"\nmin_score = 0.1\n'

        def recalled(text, more=""):
            return Thread(rememberer(settings + more), store).say(text)["memories"]

        assert recalled("ｔｅａ") == ["green tea"]
        assert recalled("tea") == ["ｔｅａ", "green tea"]
        sent = [request.body["input"] for request in server.requests]
        assert sent == [["green tea", "black cat"], ["tea"], ["tea"], ["tea"]]
        assert recalled("") == ["tea", "ｔｅａ", "black cat", "green tea"]
        assert recalled("cat", 'server_model = "other"') == ["black cat"]
        assert len(server.requests[-2].body["input"]) == 4
        for item in store.search(("memories",)):
            store.delete(item.namespace, item.key)
        assert recalled("dog") == [] and not store.search(("embeddings",))


DATA = base64.b64encode(bytes(range(90))).decode()


@pytest.mark.parametrize(
    ("block", "named"),
    [
        ({"type": "image", "base64": DATA, "mime_type": "image/png"}, "[image]"),
        ({"type": "file", "base64": DATA, "extras": {"filename": "a.pdf"}}, "[a.pdf]"),
        ({"type": "file", "source_type": "base64", "data": DATA, "filename": "b.pdf"}, "[b.pdf]"),
        ({"type": "image_url", "image_url": {"url": f"data:;base64,{DATA}"}}, "[image_url]"),
        ({"type": "text", "text": f"See data:image/png;base64,{DATA}."}, "See [file]."),
        ({"type": "text", "text": DATA * 9}, "[file]"),
    ],
)
def test_a_memory_holds_no_bytes_of_an_attachment(block, named):
    thread = Thread(rememberer())
    thread.say([{"type": "text", "text": "My cat"}, block])
    assert thread.say("cat")["memories"] == [f"My cat\n{named}"]
