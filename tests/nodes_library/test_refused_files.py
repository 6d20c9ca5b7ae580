"""A file that a model cannot read fails its own turn, and no later one."""

import pytest
from langchain_core.messages import HumanMessage

from studio.protocol.attachments import file_block
from tests.nodes_library.test_history import on_vendor
from tests.support.files import PDF, png
from tests.support.graphs import Thread
from tests.support.model_server import ModelServer, Reply

FILES = [file_block("pot.png", png(8)), file_block("bill.pdf", PDF)]
PROMPTED = 'history = "messages"\nprompt = "Be brief."'
NODES = [
    'kind = "agent"',
    f'kind = "agent"\n{PROMPTED}',
    'kind = "chat"',
    f'kind = "chat"\n{PROMPTED}',
    f'kind = "structured"\n{PROMPTED}\nfields = [{{ key = "topic" }}]',
]


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("KEY", "made-up-for-this-test")


def attach(thread, *files):
    return thread.run({"messages": [HumanMessage([*files, {"type": "text", "text": "Look."}])]})


@pytest.mark.parametrize("node", NODES)
@pytest.mark.parametrize("vendor", ["DeepSeek", "Ollama"])
def test_the_next_turn_goes_on_without_the_file(vendor, node, caplog):
    reply = Reply(data={"topic": "tea"}) if "structured" in node else "Fine."
    with ModelServer(reply, vendor=vendor) as server:
        thread = Thread(on_vendor(server, node), streamed=vendor == "Ollama")
        with pytest.raises(Exception, match=r"pdf|type file"):
            attach(thread, *FILES)
        values = thread.say("Never mind.")
    turns = server.requests[-1].asked.turns
    assert sum(len(turn.attachments) for turn in turns) == 1
    assert "bill.pdf is left out" in turns[0].text
    assert values["messages"][0].content[:2] == FILES
    assert caplog.text.count("asked again without each file") == 1


@pytest.mark.parametrize("status", [400, 503])
def test_another_failure_leaves_no_file_out(status):
    with ModelServer("A pot.", Reply("Busy.", status=status), vendor="DeepSeek") as server:
        thread = Thread(on_vendor(server, 'kind = "agent"'))
        attach(thread, FILES[0])
        with pytest.raises(Exception, match="Busy"):
            thread.say("What colour?")
    assert all(request.asked.turns[0].attachments for request in server.requests)


def test_a_model_that_sees_nothing_gets_no_image_either():
    def blind(body):
        return Reply("Image input is off.", status=400) if "image_url" in str(body) else "Fine."

    with ModelServer(blind, vendor="DeepSeek") as server:
        thread = Thread(on_vendor(server, 'kind = "agent"'))
        with pytest.raises(Exception, match="Image input"):
            attach(thread, FILES[0])
        assert thread.say("Never mind.")["messages"][-1].text == "Fine."
