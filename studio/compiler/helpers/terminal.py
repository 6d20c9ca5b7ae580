"""Copied into generated code, where it is the `__main__` block's work."""

import argparse
import asyncio
import json
import uuid
from pathlib import Path
from typing import Any

from langgraph.types import Command


def run_in_terminal(compiled: Any, file: str) -> None:
    """Run the graph once, asking its questions here. Threads are kept beside `file`."""
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
    from langgraph.store.sqlite import SqliteStore

    def parsed(text: str) -> Any:
        try:
            return json.loads(text)
        except ValueError:
            return text

    def plain(value: Any) -> Any:
        """Of a model's reply, what it says: not its reasoning or its calls."""
        if getattr(value, "type", None) != "ai":
            return getattr(value, "content", str(value))
        files = [block for block in value.content_blocks if {"base64", "url"} & block.keys()]
        return [value.text, *files] if files else value.text

    def shown(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, indent=2, default=plain)

    def answer(question: Any) -> Any:
        text = question.value if isinstance(question.value, str) else shown(question.value)
        schema = getattr(question, "response_schema", None) or {}
        options = f" {schema['enum']}" if "enum" in schema else ""
        wanted, fields = schema.get("type"), schema.get("properties", {})
        # What is to be approved or edited comes with the form, as its defaults.
        for name, part in {"suggestion": schema, **fields}.items():
            if (draft := part.get("default")) not in (None, ""):
                draft = draft if isinstance(draft, str) else shown(draft)
                print(f"{part.get('title', name)}:\n{draft}\n")
        if "approved" in fields:
            form = ", ".join(f'"{name}": ...' for name in fields if name != "approved")
            options = f'\nAnswer yes or no, or with any of {{"approved": true, {form}}}'
        elif wanted == "boolean":
            options = " (yes or no)"
        sorts = {"boolean": "bool", "integer": "int", "number": "int float", "array": "list"}
        while True:
            typed = input(f"{text}{options}\n> ")
            value = typed if wanted == "string" else parsed(typed)
            if wanted == "boolean":
                words = {"yes": True, "y": True, "no": False, "n": False}
                value = words.get(typed.strip().lower(), parsed(typed.lower()))
            if wanted not in sorts or type(value).__name__ in sorts[wanted].split():
                return value
            print(f"The answer must be of type {wanted}.")

    parser = argparse.ArgumentParser(description="Runs the graph once, asking its questions here.")
    parser.add_argument("input", nargs="?", default="{}", help="a JSON object, or a chat message")
    parser.add_argument("--thread", default=uuid.uuid4().hex[:8], help="a thread to go on with")
    parser.add_argument("--context", type=json.loads, default={}, help="a JSON object")
    options = parser.parse_args()
    given, keys = parsed(options.input), compiled.builder.schemas[compiled.builder.input_schema]
    if not isinstance(given, dict):
        if "messages" not in keys or options.input.startswith("{"):
            parser.error("the input must be a JSON object")
        given = {"messages": [{"role": "user", "content": options.input}]}
    if unknown := sorted(given.keys() - keys.keys()):
        parser.error(f"the graph takes {list(keys)}, and would ignore {unknown}")
    config = {"configurable": {"thread_id": options.thread}}
    database = str(Path(file).with_suffix(".sqlite"))

    async def run(step: Any) -> Any:
        async with AsyncSqliteSaver.from_conn_string(database) as saver:
            with SqliteStore.from_conn_string(database) as store:
                saved = compiled.copy({"checkpointer": saver, "store": store})
                while True:
                    result = await saved.ainvoke(
                        step, config, context=options.context, durability="sync", version="v2"
                    )
                    if not result.interrupts:
                        return result.value
                    step = Command(resume={asked.id: answer(asked) for asked in result.interrupts})

    print(shown(dict(asyncio.run(run(given)) or {})))
