"""Fetched pages, in the encodings that servers send."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from nodes_library.helpers.tools.web import send_request


class Echo(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", self.headers["Content-Type"])
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(scope="module")
def url():
    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ('<meta charset="gbk"><p>保修期为两年。', "gb18030", ""),
        ("<p>保修期为两年。", "gb18030", ""),
        ("<p>朱镕 €", "gb18030", "GB2312"),
        ("<p>Größe: 5 €", "cp1252", ""),
        ("<p>“Größe”: 5 €", "cp1252", "ISO-8859-1"),
        ("<p>保修 Größe", "utf-16", ""),
        ("<p>保修 Größe", "utf-8", ""),
        ("<p>保修 Größe", "utf-8-sig", "utf-8"),
        ("<p>Привет", "cp1251", "windows-1251"),
        ('<meta charset="windows-1251"><p>Привет', "cp1251", ""),
        ('<META http-equiv=Content-Type content="text/html; charset=Big5">保固', "big5", ""),
        ('<?xml version="1.0" encoding="euc-kr"?><p>보증', "euc-kr", ""),
        ('<meta charset="gbk"><p>保修', "utf-8", "utf-8"),
        ('<meta charset="nonsense"><p>保修 Größe', "utf-8", "base64"),
        ("", "utf-8", ""),
    ],
)
def test_a_page_is_read_as_it_was_written(url, text, encoding, label):
    headers = {"Content-Type": f"text/html; charset={label}" if label else "text/html"}
    assert send_request("POST", url, content=text.encode(encoding), headers=headers) == text
