"""Retrieval and long-term memory."""

import os

import pytest
from langgraph.store.sqlite import SqliteStore

from tests.support.graphs import Thread, graph_of, project_of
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


def test_keywords_find_english_and_chinese_and_follow_changes(documents):
    search = retriever(documents.parent)
    (found,) = search('How is it "steeped" AND (NOT -*')
    assert (found["source"], found["text"]) == ("tea.MD", "# Tea\n\nSteep green leaves briefly.")
    assert search("我的空调漏水了")[0]["source"] == "sub/空调.txt"
    assert search("what is the oven") == search("") == []
    (documents / "oven.txt").write_text("The oven. " + "长" * 3000, "utf-8")
    (documents / "tea.MD").unlink()
    assert len(search("oven")[0]["text"]) <= 800 and search("steep") == []


def test_a_pdf_passage_has_its_page(documents):
    pytest.importorskip("pypdf")
    pdf("Nothing here", "Descale the kettle").write(documents / "manual.pdf")
    (found,) = retriever(documents.parent)("kettle")
    assert (found["source"], found["page"]) == ("manual.pdf", 2)


@pytest.mark.parametrize(("name", "cause"), [("old.txt", "UTF-8"), ("bad.pdf", "PDF|pypdf")])
def test_an_unreadable_file_is_named(documents, name, cause):
    (documents / name).write_bytes("空调".encode("gbk"))
    with pytest.raises(Exception, match=f"{name}.*({cause})"):
        retriever(documents.parent)("tea")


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


def test_a_restart_reads_only_what_changed_and_a_damaged_index_is_named(documents):
    retriever(documents.parent)("tea")
    tea, before = documents / "tea.MD", (documents / "tea.MD").stat()
    tea.write_bytes(b"\xff" * before.st_size)  # it would be refused if it were read
    os.utime(tea, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert retriever(documents.parent)("steep")[0]["source"] == "tea.MD"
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
