"""Writes the agent, the notebook and the threads that `window_agents` and `commands` time."""

import json

from tests.support.notebooks import write_notebook

SIZES = (5, 100)
HEAD = '''\
from deepagents import create_deep_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

SIZE = {size}


class Clerk(BaseChatModel):
    """It calls the tool that the person names, and then answers."""

    @property
    def _llm_type(self):
        return "clerk"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        name = messages[-1].text.strip() if messages[-1].type == "human" else ""
        count = {{"audit": 1, "crash": 1, "refund": SIZE // 2}}.get(name, 0)
        given = [{{"order": f"A{{n}}", "amount": n, "why": "Late. " * 30}} for n in range(count)]
        calls = [{{"name": name, "args": x, "id": x["order"]}} for x in given]
        reply = AIMessage("Done.", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def add_up(orders, depth, divisor):
    if depth:
        return add_up(orders, depth - 1, divisor)
    total = sum(order["amount"] for order in orders)  # HERE
    count = len(orders)
    return total / count / divisor
'''
TOOL = '''

def {name}(order: str, amount: int = 0, why: str = "") -> str:
    """Deals with an order."""
    orders = [{{"id": n, "amount": n, "note": why}} for n in range(SIZE * 1000)]
    return {result}
'''
FOOT = """

agent = create_deep_agent(
    Clerk(),
    tools=[{tools}],
    system_prompt="{prompt}",
    middleware=[ModelCallLimitMiddleware(run_limit=50)],
    interrupt_on={{"refund": True}},
    subagents=[{helpers}],
)
"""


def write_agent(folder, size):
    """As many tools and frames, half as many approvals, and a fifth as many sub-agents.

    Returns the file, and the line for a breakpoint. A frame holds 1,000 times as many objects.
    """
    tools = {"audit": "str(add_up(orders, SIZE, 1))", "crash": "str(add_up(orders, SIZE, 0))"}
    tools |= dict.fromkeys(["refund", *(f"look_up_{n}" for n in range(size - 3))], "order")
    helpers = (
        f'{{"name": "desk_{n}", "description": "Aid", "system_prompt": "Go.", "tools": [audit]}}'
        for n in range(size // 5)
    )
    text = HEAD.format(size=size)
    text += "".join(TOOL.format(name=name, result=result) for name, result in tools.items())
    text += FOOT.format(
        tools=", ".join(tools), prompt="Be kind. " * 10 * size, helpers=", ".join(helpers)
    )
    folder.mkdir()
    (file := folder / "shop.py").write_text(text)
    return file, text[: text.index("# HERE")].count("\n") + 1


def write_book(folder, size):
    """Five times as many cells, each with a node and 50 KB of output."""
    cells = [
        f"def step_{n}(state):\n    return {{'n': {n}}}\n\nbuilder.add_node(step_{n})\n"
        f"builder.add_edge({f'step_{n - 1}' if n else '__start__'!r}, 'step_{n}')"
        for n in range(5 * size)
    ]
    first = "from langgraph.graph import StateGraph\nbuilder = StateGraph(dict)"
    file = write_notebook(folder / "book.ipynb", first, *cells, "graph = builder.compile()")
    book = json.loads(file.read_text())
    for cell in book["cells"]:
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": ["x" * 99] * 500}]
    file.write_text(json.dumps(book))
    return file


def copy_thread(history, thread, count):
    """Copy a thread's events until there are this many threads."""
    names = [f"copy {count} {n}" for n in range(count - len(history.threads(limit=count)))]
    history.open_threads(zip(names, names, strict=True))
    with history.database() as db:
        copy = "SELECT ?, number, data FROM events WHERE thread = ?"
        db.executemany(f"INSERT INTO events {copy}", ((name, thread) for name in names))
