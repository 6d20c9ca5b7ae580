"""A loopback MCP server that keeps state in its sessions, and refuses a request with none."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class McpServer:
    """Each tool is a function of its session's dict and its arguments. It gives text or blocks."""

    def __init__(self, tools, key=""):
        self.tools, self.key = tools, key
        self.sessions, self.opened = {}, 0
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/mcp"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def send(self, status, body=None, session=""):
        data = json.dumps(body).encode() if body else b""
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        if session:
            self.send_header("Mcp-Session-Id", session)
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        self.send(405)

    def do_DELETE(self):
        del self.server.owner.sessions[self.headers["Mcp-Session-Id"]]
        self.send(200)

    def do_POST(self):
        owner, session = self.server.owner, self.headers.get("Mcp-Session-Id")
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if owner.key and self.headers.get("Authorization") != f"Bearer {owner.key}":
            return self.send(401)
        if asked["method"] == "initialize":
            owner.sessions[session := uuid.uuid4().hex] = {}
            owner.opened += 1
            about = {"serverInfo": {"name": "test", "version": "1"}, "capabilities": {"tools": {}}}
            result = {"protocolVersion": "2025-06-18", **about}
        elif session not in owner.sessions:
            return self.send(404 if session else 400)
        elif "id" not in asked:
            return self.send(202)
        elif asked["method"] == "tools/list":
            schema = {"type": "object", "properties": {"name": {"type": "string"}}}
            tools = [{"name": n, "description": "It.", "inputSchema": schema} for n in owner.tools]
            result = {"tools": tools}
        else:
            tool, arguments = owner.tools[asked["params"]["name"]], asked["params"].get("arguments")
            gave = tool(owner.sessions[session], **arguments or {})
            blocks = [{"type": "text", "text": gave}] if isinstance(gave, str) else gave
            result = {"content": blocks}
        return self.send(200, {"jsonrpc": "2.0", "id": asked["id"], "result": result}, session)
