"""An IDE attaches through debugpy and stops on a line of a node."""

import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest


def stop_on_line(port, file, line):
    """Speak the Debug Adapter Protocol as an IDE would; return where the program stopped."""
    with socket.create_connection(("127.0.0.1", port), timeout=60) as link:
        replies = link.makefile("rb")

        def send(command, **arguments):
            body = {"seq": 1, "type": "request", "command": command, "arguments": arguments}
            data = json.dumps(body).encode()
            link.sendall(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))

        def expect(name):
            while True:
                size = int(replies.readline().split()[1])
                message = json.loads(replies.read(size + 2))
                if name in (message.get("event"), message.get("command")):
                    return message.get("body")

        send("initialize", adapterID="test")
        send("attach", justMyCode=True)
        expect("initialized")
        send("setBreakpoints", source={"path": str(file)}, breakpoints=[{"line": line}])
        expect("setBreakpoints")
        send("configurationDone")
        thread = expect("stopped")["threadId"]
        send("stackTrace", threadId=thread)
        frame = expect("stackTrace")["stackFrames"][0]
        send("continue", threadId=thread)
        expect("continue")
        return frame["name"], frame["line"]


@pytest.mark.skipif("SGSTUDIO_TEST_PYTHON" in os.environ, reason="that one has no debugpy")
def test_an_ide_stops_inside_a_node(debug, tmp_path):
    debugger = debug("def work(state):\n    return {'n': 42}\ngraph = chain(work).compile()")
    file = tmp_path / "agent.py"
    line = len(file.read_text().splitlines()) - 1
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = debugger.runners.ide_port = probe.getsockname()[1]
    running = debugger.begin(debugger.session.run({}))
    debugger.until(lambda: "Waiting for an IDE" in debugger.printed)
    listening = [c.laddr.ip for c in psutil.net_connections() if c.laddr and c.laddr.port == port]
    assert listening == ["127.0.0.1"]
    with ThreadPoolExecutor() as pool:
        stopped = pool.submit(stop_on_line, port, file, line)
        debugger.until(stopped.done)
    assert stopped.result() == ("work", line)
    debugger.until(running.done)
    assert debugger.values["n"] == 42
