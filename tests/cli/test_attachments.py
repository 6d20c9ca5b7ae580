"""Files in a message: what each vendor gets, how they are stored, and what is refused."""

import base64
import os
import random
import sqlite3
import textwrap

import pytest
from langchain_core.messages import HumanMessage, ToolMessage

from studio.core.errors import StudioError
from studio.core.secrets import Secrets
from studio.debugger.attachments import StandIns, split_files
from studio.debugger.threads.hiding import PackedHider
from studio.debugger.threads.values import Value
from studio.documents.attaching import (
    attachment,
    content_of,
    read_attachment,
    refuse_too_many,
    with_files,
)
from studio.engine.storage.journal import Journal
from studio.engine.storage.serde import Serde
from studio.protocol import packing
from tests.support.cli import sgstudio
from tests.support.files import PDF, png
from tests.support.model_server import ModelServer, Reply

PROJECT = """
    format = 1
    name = "Desk"
    [state]
    messages = {{ type = "list[AnyMessage]", reducer = "add_messages" }}
    [models.main]
    kind = "openai"
    model = "small"
    base_url = "{url}"
    [tools.calculator]
    kind = "calculator"
    [nodes.agent]
    kind = "agent"
    model = "main"
    tools = ["calculator"]
    [[edges]]
    from = "START"
    to = "agent"
"""
CLIENTS = {
    "OpenAI": ("openai:gpt-5.4", {"use_responses_api": False}),
    "OpenAI Responses": ("openai:gpt-5.4", {"use_responses_api": True}),
    "Anthropic": ("anthropic:claude-sonnet-5-5", {}),
    "Google": ("google_genai:gemini-2.5-flash", {}),
    "Ollama": ("ollama:gemma3", {}),
}


@pytest.mark.parametrize("client", CLIENTS)
def test_each_vendor_takes_the_blocks(client):
    from langchain.chat_models import init_chat_model

    (name, options), image = CLIENTS[client], png(30)
    files = {"a.png": image, "b.txt": "Thé cassé, à rembourser".encode("utf-16")}
    files |= {} if client == "Ollama" else {"c.pdf": PDF}
    content = content_of("Look", [attachment(*file) for file in files.items()])
    with ModelServer("Seen.", vendor=client.split()[0], models=[name.partition(":")[2]]) as server:
        model = init_chat_model(name, base_url=server.url, api_key="k", **options)
        assert model.invoke([HumanMessage(content)]).text == "Seen."
    (turn,) = server.requests[-1].asked.turns
    sent = [base64.urlsafe_b64decode(file.data) for file in turn.attachments]
    assert sent == [data for name, data in files.items() if name != "b.txt"]
    assert '<file name="b.txt">\nThé cassé, à rembourser\n</file>' in turn.text


def test_a_file_is_stored_once_however_it_is_held_and_spelt():
    serde, rng = Serde(journal := Journal(None, None, "thread", 0)), random.Random(1)
    block = attachment("a.png", png(200))
    text = block["base64"]
    spellings = [text, f"data:image/png;base64,{text}", text.replace("+", "-").replace("/", "_")]
    for turn in range(60):
        value = {"type": "image", "url": rng.choice(spellings), "turn": turn}
        for _ in range(rng.randrange(4)):
            value = rng.choice([[value, turn], {"inner": value}])
        message = rng.choice([HumanMessage, lambda c: ToolMessage(c, tool_call_id="a")])
        value = rng.choice([{"body": {"messages": [value]}}, [message([{"in": value}])]])
        packed = serde.pack(value)
        assert serde.unpack(packed) == serde.unpack(packed, round_trip=True) == value
        assert serde.unpack(packing.as_stock(packed, journal.fetch)) == value
        shown = Value.of(packed, lambda digest, size: journal.fetch(digest))
        assert shown.plain() == serde.outline(packed)
        assert text[:10] not in str(shown.preview(depth=20))
    assert sum(len(data) > 1000 for data in journal._blobs.values()) == 1


def test_a_secret_in_a_text_file_is_hidden_when_the_run_is_shared():
    serde = Serde(journal := Journal(None, None, "thread", 0))
    packed = serde.pack([HumanMessage([attachment("a.txt", b"word " * 2000 + b"marker-123")])])
    hider = PackedHider(Secrets({"SHOP_AUTH": "marker-123"}), journal._blobs.items())
    blobs = hider.blobs()
    (message,) = packing.assemble(hider.value(packed), blobs.__getitem__, packing.plain_object)
    assert "word [hidden:SHOP_AUTH]\n" in message["content"][0]["text"]
    assert b"marker-123" not in b"".join(blobs.values())


def test_a_run_with_a_file_forks_replays_shares_and_saves_as_a_case(tmp_path):
    (picture := tmp_path / "teapot.png").write_bytes(image := png(1000))
    encoded, call = base64.b64encode(image), Reply(tool="calculator", arguments={"expression": "1"})
    shared, thread = tmp_path / "run.sgrun", ("--thread", "t")
    with ModelServer(call, call, "It is broken.") as server:
        (tmp_path / "graph.toml").write_text(textwrap.dedent(PROJECT).format(url=server.url))
        given = ("--input", {"messages": "What is this?"}, "--attach", picture)
        ran = sgstudio("run", tmp_path, *thread, *given, "--record")
        forked = sgstudio("fork", tmp_path, *thread, "--from-node", "agent", "--record")
        assert [len(each.asked.turns[-1].attachments) for each in server.requests] == [1, 0, 0, 1]
    traced = sgstudio("trace", tmp_path, *thread, "--call", 1)
    for result, name in ((ran, "teapot.png"), (forked, "teapot.png"), (traced, "image/png")):
        assert f"human: [{name}, 1.0 MB] What is this?" in result.out, result.err
        assert len(result.out) < 5000
    (file,) = tmp_path.rglob("runs.sqlite")
    (db := sqlite3.connect(file)).execute("PRAGMA wal_checkpoint(TRUNCATE)")
    db.close()
    assert len(encoded) < file.stat().st_size < 1.2 * len(encoded)

    assert sgstudio("share", tmp_path, *thread, "-o", shared).status == 0
    assert shared.stat().st_size < 1.2 * len(image)
    assert "identical" in sgstudio("replay", tmp_path, "--from", shared).out
    assert sgstudio("cases", tmp_path, "--from-thread", "t", "--name", "teapot").status == 0
    assert sgstudio("test", tmp_path).status == 0


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "is empty"),
        (random.Random(1).randbytes(999), "It is not text"),
        (b"word " * 200_001, "a text file 1 MB"),
        (PDF + bytes(10**7), "may have 10 MB"),
    ],
    ids=["empty", "binary", "long text", "large PDF"],
)
def test_what_cannot_be_attached_is_refused_by_name(tmp_path, data, why):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(StudioError, match=rf"a\.txt.*{why}"):
        read_attachment(tmp_path / "a.txt")


def test_a_folder_a_device_and_too_many_files_are_refused(tmp_path):
    for file in (tmp_path, tmp_path / "gone", type(tmp_path)(os.devnull)):
        with pytest.raises(StudioError):
            read_attachment(file)
    for count, blocks in ((11, []), (3, [attachment("a.pdf", PDF + bytes(7 * 10**6))] * 3)):
        with pytest.raises(StudioError, match="10 files, of 20 MB"):
            refuse_too_many(count, blocks)


def test_files_join_the_last_message_of_the_person_or_a_new_one():
    file, said = attachment("a.pdf", PDF), {"type": "text", "text": "Hi"}

    def attached(messages):
        return with_files({"messages": messages}, [file], ["messages"])["messages"]

    for form in ("Hi", ["Hi"], [["user", "Hi"]], {"role": "user", "content": [said]}):
        assert attached(form) == [{"role": "user", "content": [file, said]}]
    assert attached([["ai", "Hi"]]) == [["ai", "Hi"], {"role": "user", "content": [file]}]
    with pytest.raises(StudioError, match="no list of messages"):
        with_files({}, [file], [])


def test_files_of_other_programs_are_named_and_stand_ins_are_put_back():
    one, other = (base64.b64encode(png(side)).decode() for side in (30, 31))
    content = [
        {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{one}"}},
        {"type": "image", "source": {"type": "base64", "data": other}},
        {"type": "image", "url": "https://example.com/a.png"},
        "Words",
    ]
    rest, files = split_files(Value.holding(content))
    assert list(map(str, files)) == ["[image/png, 1 kB]"] * 2 + ["[https://example.com/a.png]"]
    shown = (stand_ins := StandIns()).hide(content)
    assert (rest, len(str(shown)) < 300, stand_ins.restore(shown)) == (["Words"], True, content)
