"""Opt-in trials against a real model server and a real embedding model.

    bash tests/real_parts/serve FOLDER 8089 &
    export SGSTUDIO_TEST_MODEL_URL=http://127.0.0.1:8089/v1 SGSTUDIO_TEST_EMBEDDINGS=1
    pytest tests/real_parts

The served model is tiny, so these test the protocol and not its judgement.
"""

import os
import re

import pytest

from tests.nodes_library.test_data import rememberer, retriever
from tests.projects.test_examples import copied
from tests.support.graphs import MESSAGES, Thread, debugger_of, graph_of, project_of

URL = os.environ.get("SGSTUDIO_TEST_MODEL_URL")
PROFILE = f"""[models.main]
kind = "openai"
model = "smol"
base_url = "{URL}"
temperature = 0
max_tokens = 80
"""
needs_server = pytest.mark.skipif(not URL, reason="SGSTUDIO_TEST_MODEL_URL names no server")


@needs_server
@pytest.mark.parametrize("kind", ["chat", "agent"])
def test_the_tool_agent_completes_a_streamed_call_in_the_debugger(kind, tmp_path):
    file = copied("tool-agent", tmp_path) / "graph.toml"
    text = re.sub(r"(?s)\[models\.main\].*?\n\]\n", PROFILE, file.read_text("utf-8"), count=1)
    file.write_text(text.replace('kind = "chat"', f'kind = "{kind}"'), "utf-8")
    with debugger_of(file.parent) as debugger:
        debugger.run(
            {"messages": [{"role": "user", "content": "What time is it in Europe/Paris?"}]}
        )
        assert debugger.status == "done", debugger.ended
        messages = debugger.values["messages"]
    print([(m["content"], m.get("tool_calls")) for m in messages])
    assert [message["type"] for message in messages] == ["human", "ai", "tool", "ai"]
    assert messages[2]["tool_call_id"] == messages[1]["tool_calls"][0]["id"]
    assert messages[3]["content"] and messages[3]["usage_metadata"]["output_tokens"]
    assert any("Token" in type(event).__name__ for event in debugger.events)


@needs_server
def test_the_model_calls_an_mcp_server(tmp_path):
    project = project_of(
        f"""[state]
        {MESSAGES}
        {PROFILE}
        [tools.stock]
        kind = "mcp"
        command = "python stock_server.py"
        only = "in_stock"
        [nodes.chat]
        kind = "chat"
        model = "main"
        system = "You work in a tea shop. Use your tools to answer."
        tools = ["stock"]
        [nodes.tools]
        kind = "tools"
        """,
        *("START", "chat", "tools"),
    )
    thread = Thread(graph_of(project, copied("mcp-tools", tmp_path)), streamed=True)
    assert thread.say("How many teapots are there?")["messages"][-1].text == "7"


@needs_server
@pytest.mark.parametrize("streamed", [False, True])
def test_structured_output_and_a_models_choice(streamed):
    project = project_of(
        f"""[state]
        {MESSAGES}
        mood = {{ type = "str" }}
        urgent = {{ type = "bool" }}
        {PROFILE}
        [nodes.a]
        kind = "structured"
        model = "main"
        fields = [{{ key = "mood", choices = "glad, sad" }}, {{ key = "urgent" }}]
        [[routers]]
        from = "a"
        kind = "classify"
        model = "main"
        prompt = "{{messages}}"
        routes = [{{ label = "billing", to = "END" }}, {{ label = "repair", to = "END" }}]""",
        *("START", "a"),
    )
    values = Thread(graph_of(project), streamed=streamed).say("My kettle broke.")
    assert values["mood"] in ("glad", "sad") and isinstance(values["urgent"], bool)


@pytest.mark.skipif(not os.environ.get("SGSTUDIO_TEST_EMBEDDINGS"), reason="downloads a model")
def test_local_embeddings_find_by_meaning(tmp_path, monkeypatch):
    from huggingface_hub import hf_hub_download

    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # Its thread would outlive the test.
    model = tmp_path / "model"
    names = (
        "config.json tokenizer.json tokenizer_config.json special_tokens_map.json onnx/model.onnx"
    )
    for name in names.split():
        hf_hub_download("Xenova/all-MiniLM-L6-v2", name, local_dir=model)
    (model / "onnx/model.onnx").rename(model / "model.onnx")
    folder = copied("repair-desk", tmp_path)
    search = retriever(folder, f"folder = 'manuals'\nsearch = 'local'\nlocal_folder = '{model}'")
    assert search("my food spoils because the cooler is not cold")[0]["source"] == "fridge.md"
    assert "transit bolts" in search("the washer vibrates wildly")[0]["text"]
    assert search("空调漏水")[0]["source"] == "kongtiao.md"
    thread = Thread(rememberer(f"limit = 1\nsearch = 'local'\nlocal_folder = '{model}'"))
    for text in ("I cannot eat peanuts", "My daughter plays the violin", "I cycle to work"):
        thread.say(text)
    assert thread.say("food allergies")["memories"] == ["I cannot eat peanuts"]
    assert thread.say("musical children")["memories"] == ["My daughter plays the violin"]
