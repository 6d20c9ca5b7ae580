"""The server's Redis saver and store, against LangGraph's tests and its classes in memory."""

import asyncio
import operator
import random
import uuid
from typing import Annotated, TypedDict

from langgraph.channels import DeltaChannel
from langgraph.checkpoint.conformance import checkpointer_test, validate
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, Send, interrupt
from redis.asyncio import BlockingConnectionPool, Redis

from studio.compiler.package.templates.server.storage.redis_saver import RedisSaver
from studio.compiler.package.templates.server.storage.redis_store import RedisStore


def with_client(url, check):
    async def main():
        async with Redis.from_pool(BlockingConnectionPool.from_url(url)) as client:
            return await check(client)

    return asyncio.run(main())


def test_the_saver_passes_langgraphs_conformance_tests(redis_url):
    async def check(client):
        @checkpointer_test("RedisSaver")
        async def saver():
            yield RedisSaver(client, str(uuid.uuid4()))

        return await validate(saver)

    report = with_client(redis_url, check)
    assert report.passed_all_base() and report.passed_all(), report.to_dict()


def extended(items, writes):
    return [*(items or []), *(item for write in writes for item in write)]


class State(TypedDict):
    log: Annotated[list, DeltaChannel(extended, snapshot_frequency=5)]
    answers: Annotated[list, operator.add]


async def conversation(saver):
    """Every state of a thread with a fan-out, a subgraph that asks twice, and a fork."""

    async def item(number):
        await asyncio.sleep((5 - number) / 200)  # The last to be sent is the first to finish.
        return {"log": [number]}

    def ask(state):
        return {"answers": [interrupt("One?"), interrupt("Two?")]}

    inner = StateGraph(State).add_node(ask).add_edge(START, "ask").compile()
    builder = StateGraph(State).add_node(item).add_node("inner", inner).add_edge("item", "inner")
    builder.add_conditional_edges(START, lambda state: [Send("item", n) for n in range(5)])
    graph, config = builder.compile(saver), {"configurable": {"thread_id": "a:{b}*"}}
    seen = []
    for given in [{"log": ["in"]}, Command(resume="a"), Command(resume="b")] * 2:
        seen.append((await graph.ainvoke(given, config, durability="sync"))["log"])
        state = await graph.aget_state(config, subgraphs=True)
        seen.append([(t.state.values, t.interrupts[0].value) for t in state.tasks])
    early = [state async for state in graph.aget_state_history(config)][-3]
    fork = await graph.aupdate_state(early.config, {"answers": ["fork"]}, as_node="inner")
    await graph.ainvoke({"log": ["again"]}, fork, durability="sync")
    return seen + [(s.values, s.next) async for s in graph.aget_state_history(config)]


def test_a_thread_reads_as_it_does_in_memory(redis_url):
    ours = with_client(redis_url, lambda client: conversation(RedisSaver(client, "oracle")))
    assert ours == asyncio.run(conversation(InMemorySaver()))


def test_the_store_answers_as_the_one_in_memory_does(redis_url):
    async def use(store):
        draw, seen, stored = random.Random(1), [], set()
        for _ in range(150):
            namespace = tuple(draw.choices(["a", "ab", "a:b", "é"], k=draw.randint(1, 2)))
            key, value = draw.choice("xy"), {"n": draw.randint(0, 3)}
            if draw.random() < 0.3:
                await store.adelete(namespace, key)
                stored.discard((namespace, key))
            else:
                await store.aput(namespace, key, value)
                stored.add((namespace, key))
            found = await store.asearch(namespace[:1], filter={"n": {"$gte": 1}}, limit=99)
            seen.append(sorted((each.namespace, each.key, each.value["n"]) for each in found))
            seen.append((item := await store.aget(namespace, "x")) and item.value)
        return seen, sorted({namespace for namespace, _ in stored}), await store.alist_namespaces()

    seen, namespaces, listed = with_client(redis_url, lambda client: use(RedisStore(client, "s")))
    assert seen == asyncio.run(use(InMemoryStore()))[0] and listed == namespaces
