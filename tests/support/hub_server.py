"""A loopback stand-in for LangSmith's hub, with the routes and replies that its SDK reads.

It refuses where the SDK expects it: 401 for a wrong key, 404 for what is not there, and 409 for a
prompt that exists or a commit whose parent is not the latest.
"""

import hashlib
import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

KEY = "lsv2_pt_" + "3fa9" * 8 + "_0c1d2e3f4a"
OWN = "ada"
_TIME = "2026-01-01T00:00:00"


class HubServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.prompts = {}
        """The commits of each `(owner, name)`, oldest first. Other owners' are public."""
        self.created, self.keys = [], []
        self.before_commit = lambda: None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *raised):
        self.shutdown()
        self.server_close()

    def add(self, name, manifest, owner=OWN):
        commits = self.prompts.setdefault((owner, name), [])
        digest = hashlib.sha256(json.dumps([commits, manifest]).encode()).hexdigest()
        commit = {"id": str(uuid.uuid4()), "commit_hash": digest, "manifest": manifest}
        commits.append(commit | {"examples": []})
        return commit

    def latest(self, name):
        return self.prompts[OWN, name][-1]["manifest"]

    def answer(self, method, path, key, body):
        self.keys.append(key)
        route, *rest = path.strip("/").split("/")
        owner = OWN if not rest or rest[0] == "-" else rest[0]
        is_public = method == "GET" and owner != OWN
        if key != KEY and (key or not is_public):
            return 401, {"detail": f"Invalid token {key}"}
        if route == "settings":
            return 200, {"id": "1", "display_name": OWN, "created_at": _TIME, "tenant_handle": OWN}
        if (method, route) == ("POST", "repos"):
            if (OWN, body["repo_handle"]) in self.prompts:
                return 409, {"detail": "It exists"}
            self.prompts[OWN, body["repo_handle"]] = []
            self.created.append(body)
            return 200, _repo(OWN, body["repo_handle"])
        if len(rest) < 2 or (commits := self.prompts.get((owner, rest[1]))) is None:
            return 404, {"detail": "Not found"}
        if route == "repos":
            return 200, _repo(owner, rest[1])
        if method == "POST":
            return self._commit(owner, rest[1], commits, body)
        if len(rest) == 2:
            return 200, {"commits": commits[::-1], "total": len(commits)}
        found = [x for x in commits if rest[2] == "latest" or x["commit_hash"].startswith(rest[2])]
        return (200, found[-1]) if found else (404, {"detail": "No such commit"})

    def _commit(self, owner, name, commits, body):
        self.before_commit()
        if owner != OWN:
            return 403, {"detail": "Forbidden"}
        if not {"lc", "id"} <= body["manifest"].keys():
            return 422, {"detail": "Not a manifest"}
        if body["parent_commit"] != (commits[-1]["commit_hash"] if commits else None):
            return 409, {"detail": "The parent is not the latest commit"}
        return 200, {"commit": self.add(name, body["manifest"])}


def _repo(owner, name):
    names = {"repo_handle": name, "owner": owner, "full_name": f"{owner}/{name}"}
    counts = dict.fromkeys(("num_likes", "num_downloads", "num_views", "num_commits"), 0)
    rest = {"id": "1", "tenant_id": "1", "created_at": _TIME, "updated_at": _TIME, "tags": []}
    return {"repo": names | counts | rest | {"is_public": owner != OWN, "is_archived": False}}


class _Handler(BaseHTTPRequestHandler):
    def _reply(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "null")
        path, key = urlsplit(self.path).path, self.headers["x-api-key"]
        status, reply = self.server.answer(self.command, path, key, body)
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = _reply

    def log_message(self, *arguments):
        pass
