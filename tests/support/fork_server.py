"""Imports LangChain once, then forks a runner for each request: `python fork_server.py FD`.

It runs in the runner's interpreter, which may have nothing of ours.
"""

import contextlib
import gc
import importlib
import json
import os
import runpy
import socket
import sys

# The product's own spare runner may import these ahead too.
PRELOADED = ("langgraph.graph", "langgraph.prebuilt", "langchain.agents", "langchain_openai")


def serve(requests):
    """Returns only in a child, with the script that it should run."""
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if not os.fork():
            requests.close()
            return become_runner(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    sys.exit()


def become_runner(control, *streams):
    """Fork again. The parent reports the child's id and then its exit status on `control`."""
    with socket.socket(fileno=control) as link, link.makefile("rw", buffering=1) as lines:
        script, folder, environment = json.loads(lines.readline())
        if child := os.fork():
            for descriptor in streams:
                os.close(descriptor)
            with contextlib.suppress(OSError):
                print(child, file=lines, flush=True)
                print(os.waitstatus_to_exitcode(os.wait()[1]), file=lines, flush=True)
            os._exit(0)
    os.setsid()
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    return script


if __name__ == "__main__":
    del sys.path[0]
    for name in PRELOADED:
        importlib.import_module(name)
    importlib.import_module("openai.resources.chat")  # The first model client would import it.
    gc.freeze()
    sys.argv = [serve(socket.socket(fileno=int(sys.argv[1])))]
    runpy.run_path(sys.argv[0], run_name="__main__")
