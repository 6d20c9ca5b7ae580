"""What tracing and recording add to a run, and cases against plain `abatch`; print JSON.

python -m tests.benchmarks.evals [loop] [calls] [cases[:CONCURRENCY]]
"""

import asyncio
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from tests.benchmarks.loop_graph import GRAPH_SOURCE
from tests.benchmarks.runs import project, run_loop, timed

ROUNDS = 7
CASES = 1000
UNTRACED = """
import sys
driver = sys.modules["_sgstudio.engine.driver"]
tokens = sys.modules["_sgstudio.engine.recording.tokens"]
tokens.TokenStream.unpriced = None
driver.tracer_for = lambda start, run, process, imported: tokens.TokenStream(process.send)
driver.traced = lambda tracer, run: __import__("contextlib").nullcontext()
"""
CALLING = """
from typing import TypedDict
from langchain_core.tools import tool
from langgraph.graph import END, START, StateGraph

class State(TypedDict):
    n: int
    limit: int

@tool
def successor(n: int) -> int:
    "The next number."
    return n + 1

def work(state):
    return {"n": successor.invoke({"n": state["n"]})}

builder = StateGraph(State).add_node(work).add_edge(START, "work")
builder.add_conditional_edges("work", lambda s: END if s["n"] >= s["limit"] else "work")
graph = builder.compile()
"""
CHAT = """
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph

model = ChatOpenAI(model="gpt-4o-mini", base_url="{url}", api_key="none")

async def agent(state):
    return {{"messages": [await model.ainvoke(state["messages"])]}}

graph = StateGraph(MessagesState).add_node(agent).add_edge(START, "agent").compile()
"""
ABATCH = """
import asyncio, sys, time
from agent import graph

inputs = [{"messages": [("user", f"Question {n}")]} for n in range(int(sys.argv[1]))]
began = time.perf_counter()
done = asyncio.run(graph.abatch(inputs, {"max_concurrency": int(sys.argv[2])}))
assert all(state["messages"][-1].content == "Hello." for state in done)
print(time.perf_counter() - began)
"""


def overhead(source):
    """Two runners take turns: one with the tracer taken out, and one that traces and records."""
    with project(source + UNTRACED) as plain, project(source) as recording:
        recording.session.options = replace(recording.options, record=True)
        times = [
            [timed(lambda side=side: run_loop(side, 1000)) for side in (plain, recording)]
            for _ in range(ROUNDS + 1)
        ][1:]
    without, recorded = (round(statistics.median(side)) for side in zip(*times, strict=True))
    ratio = statistics.median(b / a for a, b in times)
    return {"untraced ms": without, "recorded ms": recorded, "ratio": round(ratio, 2)}


def loop():
    return overhead(GRAPH_SOURCE)


def calls():
    """The worst case: every step calls a tool that does nothing."""
    return overhead(CALLING)


async def serve():
    """A model that answers after 100 ms and takes next to no processor time."""
    message = {"role": "assistant", "content": "Hello."}
    usage = {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 11}
    choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
    body = json.dumps({"id": "1", "model": "gpt-4o-mini", "choices": choices, "usage": usage})
    head = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"

    async def answer(reader, writer):
        try:
            while headers := (await reader.readuntil(b"\r\n\r\n")).lower():
                await reader.readexactly(int(headers.split(b"content-length:")[1].split()[0]))
                await asyncio.sleep(0.1)
                writer.write(f"{head}\r\n\r\n{body}".encode())
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    return await asyncio.start_server(answer, "127.0.0.1", 0, backlog=512)


async def _cases(folder, concurrency):
    async def whole(*command):
        began = time.perf_counter()
        done = await asyncio.to_thread(
            subprocess.run, list(map(str, command)), cwd=folder, check=True, capture_output=True
        )
        return time.perf_counter() - began, done.stdout

    async with await serve() as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        (folder / "agent.py").write_text(CHAT.format(url=url))
        rows = (f"Question {n},Hello.\n" for n in range(CASES))
        (folder / "cases.csv").write_text("input,exact\n" + "".join(rows))
        command = [Path(sys.executable).with_name("sgstudio"), "test", "agent.py", "cases.csv"]
        rounds = []
        for _ in range(3):
            plain, printed = await whole(sys.executable, "-c", ABATCH, CASES, concurrency)
            ours, _ = await whole(*command, "--concurrency", concurrency, "--json")
            start, _ = await whole(*command, "--case", "case 1")
            rounds.append((ours, plain, ours - start + 0.1, float(printed)))
    ours, plain, ours_started, plain_started = map(statistics.median, zip(*rounds, strict=True))
    return {
        "sgstudio test s": round(ours, 2),
        "abatch script s": round(plain, 2),
        "ratio": round(ours / plain, 2),
        "without start-up s": round(ours_started, 2),
        "abatch call s": round(plain_started, 2),
        "ratio without start-up": round(ours_started / plain_started, 2),
    }


def cases(concurrency=8):
    """Whole processes, and both without their start-up. Medians of three rounds."""
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_cases(Path(folder), int(concurrency)))


if __name__ == "__main__":
    for section in sys.argv[1:] or ["loop", "calls", "cases:8", "cases:32"]:
        name, *arguments = section.split(":")
        print(json.dumps({section: globals()[name](*arguments)}), flush=True)
