"""CPU time to compile and check: python -m tests.benchmarks.compile_and_check"""

import time
from pathlib import Path

from studio.checks import Surroundings, check_project
from studio.compiler import compile_project
from studio.model import edits
from studio.model.kinds import editing, load_kinds
from studio.model.project import Project
from studio.model.project_file import read_project
from studio.model.records import Edge

KINDS = load_kinds()


def large(count):
    """Python, chat and set-state nodes in a row, with a router that may skip every tenth."""
    project, last = Project(), "START"
    graph = project.root
    for number in range(count):
        kind = ("python", "python", "chat", "set_state")[number % 4]
        node = editing.add_node_of_kind(project, KINDS, graph, kind, name=f"n{number}")
        if kind == "python":
            code = "def step(state):\n    return {'status': state.get('status', '') + '%d'}"
            edits.configure(project, graph, node, {"code": code % number})
        if number % 10 == 9:
            router = editing.start_router(project, KINDS, graph, last, "rules", node.name)
            route = editing.add_route(project, KINDS, graph, router, "END")
            edits.configure(project, graph, route, {"key": "status", "value": "stop"})
        else:
            edits.connect(project, graph, Edge((last,), node.name))
        last = node.name
    return project


def milliseconds(work):
    started = time.process_time()
    work()
    return f"{(time.process_time() - started) * 1000:.0f} ms"


def main():
    folder = Path(__file__).parents[2] / "projects" / "order-desk"
    for name, project in (
        ("order desk", read_project(folder / "graph.toml")),
        ("1,000 nodes", large(1000)),
    ):
        for job, work in (
            ("check", lambda p=project: check_project(p, KINDS, Surroundings(folder))),
            ("compile", lambda p=project: compile_project(p, KINDS)),
        ):
            print(f"{name}, {job}: first {milliseconds(work)}, again {milliseconds(work)}")


if __name__ == "__main__":
    main()
