"""Bodies, redirects and proxies, against a server that reads only what a request says it is."""

import json
import threading
from datetime import date
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from nodes_library.helpers.tools.web_items import response_items
from studio.compiler import compile_part
from studio.core.errors import StudioError
from studio.model.kinds import Part
from tests.support.graphs import graph_of, kinds, load, project_of

AWKWARD = '", "admin": true, "x": "<b>&y=1\\\n{name} ${env:HOME} 中'
STATE = """[state]
name = { type = "str" }
order = { type = "Any" }
out = { type = "dict" }
"""
READERS = {
    "application/json": json.loads,
    "application/x-www-form-urlencoded": lambda text: parse_qs(text, True, strict_parsing=True),
    "application/xml": lambda text: ElementTree.fromstring(text).text,
    "text/plain": str,
    "": lambda text: text or None,
}


class Line(BaseModel):
    due: date
    price: Decimal


class Shop(BaseHTTPRequestHandler):
    """`/307?to=PLACE` redirects, `/204` is empty, and any other path repeats what it read."""

    def log_message(self, *arguments):
        pass

    def answer(self):
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        address = urlsplit(self.path)
        query = parse_qs(address.query)
        self.server.seen.append((self.command, self.path))
        body = READERS[self.headers.get("Content-Type", "").partition(";")[0]](text)
        note = self.headers.get("X-Note", "").encode("latin-1").decode()
        said = json.dumps({"method": self.command, "body": body, "query": query, "note": note})
        status = int(address.path[1:]) if address.path[1:].isdigit() else 200
        self.send_response(status)
        self.send_header("Location", query.get("to", [self.path])[0])
        self.end_headers()
        self.wfile.write({"/204": "", "/page": "<html>"}.get(address.path, said).encode())

    do_GET = do_POST = do_PUT = answer


@pytest.fixture(scope="module")
def running():
    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.seen = []
        yield server
        server.shutdown()


@pytest.fixture
def shop(running):
    running.seen.clear()
    return running


def node_project(url, settings, method="POST"):
    node = f'[nodes.a]\nkind = "http"\nmethod = "{method}"\nurl = "{url}"\noutput = "out"\n'
    return project_of(STATE + node + settings, "START", "a")


def send(url, settings="", method="POST", **state):
    return graph_of(node_project(url, settings, method)).invoke({"name": "", **state})["out"]


def call(url, settings, **arguments):
    head = f'[tools.it]\nkind = "http"\ndescription = "It."\nmethod = "POST"\nurl = "{url}"\n'
    project = project_of(head + settings)
    part = Part(project, kinds(), project.root, project.resources("tools")["it"])
    return load(compile_part(part).source).part.invoke(arguments)


def problems(settings, url="http://localhost/"):
    project = node_project(url, settings)
    part = Part(project, kinds(), project.root, project.root.node("a"))
    return list(part.kind.problems(part))


def test_any_value_arrives_as_it_is_at_any_depth(shop):
    nested = """{"a": [{"b":{order}}, 1.5, null], "c": "To {name}, \\"{{name}}\\"", "d": {name}}"""
    graph = graph_of(node_project(shop.url, f"body_format = 'json'\njson = '''{nested}'''"))
    texts = st.text(AWKWARD + "\0\u2028😀")
    leaves = st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | texts
    values = st.recursive(leaves, lambda v: st.lists(v) | st.dictionaries(texts, v), max_leaves=8)

    @settings(max_examples=12)
    @given(values, st.just(AWKWARD) | texts)
    def check(order, name):
        body = graph.invoke({"order": order, "name": name})["out"]["body"]
        expected = {"a": [{"b": order}, 1.5, None], "c": f'To {name}, "{{name}}"', "d": name}
        assert json.dumps(body) == json.dumps(expected)

    check()


def test_objects_and_fields_inside_a_key_keep_their_types(shop):
    order = {"lines": [Line(due=date(2027, 1, 2), price=Decimal("0.10"))], "paid": True}
    rows = 'body = [{ name = "all", value = "{order}" }, { name = "paid", value = "{order.paid}" }]'
    lines = [{"due": "2027-01-02", "price": "0.10"}]
    body = send(shop.url, rows, order=order)["body"]
    assert body == {"all": {"lines": lines, "paid": True}, "paid": True}
    form = send(shop.url, f'body_format = "form"\n{rows}', order=order)["body"]
    assert json.loads(form["all"][0]) == body["all"] and form["paid"] == ["true"]


def test_a_form_repeats_a_list(shop):
    rows = 'body = [{ name = "who", value = "{name}" }, { name = "n", value = "{order}" }]'
    found = send(shop.url, f'body_format = "form"\n{rows}', name=AWKWARD, order=[1, 2])
    assert found["body"] == {"who": [AWKWARD], "n": ["1", "2"]}


@pytest.mark.parametrize(
    ("content_type", "text", "read"),
    [
        ("text/plain", "To {name}", f"To {AWKWARD}"),
        ("application/xml", "<to>{name}</to>", AWKWARD),
        ("application/x-www-form-urlencoded", "to={name}", {"to": [AWKWARD]}),
    ],
)
def test_a_value_in_raw_text_stays_text(shop, content_type, text, read):
    settings = f'body_format = "text"\ntext = "{text}"\ncontent_type = "{content_type}"'
    assert send(shop.url, settings, name=AWKWARD)["body"] == read
    assert json.loads(call(shop.url, settings, name=AWKWARD))["body"] == read


def test_a_tool_fills_in_nested_json(shop):
    settings = """body_format = "json"
    json = '{"order": {"ids": {ids}, "note": "{name}, {ids}"}}'
    parameters = [{ name = "ids", type = "number[]" }, { name = "where", type = "object" }]"""
    found = json.loads(call(shop.url, settings, ids=[1, 2], name=AWKWARD, where={"a": True}))
    assert found["body"] == {"order": {"ids": [1, 2], "note": f"{AWKWARD}, [1, 2]"}}
    assert found["query"] == {"where": ['{"a": true}']}


def test_a_key_in_a_body_comes_from_its_variable_and_is_hidden_again(shop, monkeypatch):
    monkeypatch.setenv("SHOP_AUTH", "marker-4711-marker")
    settings = """body_format = "json"\njson = '{"auth": {"api_key": "${env:SHOP_AUTH}"}}'"""
    assert send(shop.url, settings)["body"] == {"auth": {"api_key": "[hidden:SHOP_AUTH]"}}
    assert [each.code for each in problems(settings, "{name}")] == ["secret-to-any-host"]
    typed = settings.replace("${env:SHOP_AUTH}", "marker-4711-marker")
    assert [each.code for each in problems(typed)] == ["secret-in-project"]


def test_mistakes_in_a_body_are_found_before_a_run():
    (broken,) = problems("""body_format = "json"\njson = '''{"a": {order},\n"b" 2}'''""")
    assert "line 2" in broken.message
    raw = """body_format = "text"\ncontent_type = "application/json"\ntext = '{"a": "{name}"}'"""
    assert problems(raw)[0].fix


def test_a_header_can_hold_any_language(shop):
    headers = 'headers = [{ name = "X-Note", value = "{name}" }]'
    assert send(shop.url, headers, name="茶")["note"] == "茶"


def test_a_redirect_never_loses_the_body_or_takes_it_elsewhere(shop):
    rows = 'body = [{ name = "a", value = "1" }]\nheaders = [{ name = "X-Note", value = "n" }]'
    kept = send(f"{shop.url}/307?to=/new", rows)
    assert (kept["method"], kept["body"], kept["note"]) == ("POST", {"a": "1"}, "n")
    assert send(f"{shop.url}/303?to=/result", rows)["method"] == "GET"
    elsewhere = f"http://localhost:{shop.server_port}/new"
    assert send(f"{shop.url}/302?to={elsewhere}", method="GET")["method"] == "GET"
    shop.seen.clear()
    for path in ("301?to=/new", "302?to=/new", f"308?to={elsewhere}"):
        with pytest.raises(Exception, match=rf"answered {path[:3]}.*points to http://.*/new"):
            send(f"{shop.url}/{path}", rows)
    assert call(f"{shop.url}/302?to=/new", "").startswith("Error")
    assert len(shop.seen) == 4


def test_a_response_that_is_empty_or_not_json(shop):
    assert send(f"{shop.url}/204") == {}
    assert "succeeded" in call(f"{shop.url}/204", "")
    with pytest.raises(ValueError, match=r"not JSON\. It begins: <html>"):
        send(f"{shop.url}/page")


def test_only_other_machines_are_reached_through_the_proxy(shop, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", shop.url)
    send(f"{shop.url}/near")
    send("http://shop.invalid/far")
    assert shop.seen == [("POST", "/near"), ("POST", "http://shop.invalid/far")]


NESTED = """parameters = [
    { name = "lines", type = 'list[{"sku": Literal["a", "b"], "count": int, "note": str | None}]' },
    { name = "coupon", type = "str | None" },
]"""


def test_a_tools_nested_parameters_are_checked_and_an_optional_one_is_left_out(shop):
    said = json.loads(call(shop.url, NESTED, lines=[{"sku": "a", "count": "3"}]))
    assert said["body"] == {"lines": [{"sku": "a", "count": 3}]}
    assert json.loads(call(shop.url, NESTED, lines=[], coupon="X"))["body"]["coupon"] == "X"
    assert "lines.0.sku is wrong" in call(shop.url, NESTED, lines=[{"sku": "c", "count": 1}])
    assert len(shop.seen) == 2


@pytest.mark.parametrize(
    ("path", "annotation", "cause"),
    [("", "exit()", "no type that JSON has"), ("/{id}", "int | None", "cannot be optional")],
)
def test_a_parameter_that_cannot_be_sent_is_refused(shop, path, annotation, cause):
    with pytest.raises(StudioError, match=cause):
        call(shop.url + path, f'parameters = [{{ name = "id", type = "{annotation}" }}]', id=1)


@pytest.mark.parametrize("item", ["str", "dict"])
def test_a_list_that_adds_keeps_each_response_of_a_map(shop, item):
    text = STATE.replace('"dict"', f'"list[{item}]", reducer = "add"') + (
        f'names = {{ type = "list[str]" }}\n[nodes.a]\nkind = "http"\noutput = "out"\n'
        f'url = "{shop.url}/?q={{name}}"\n[[routers]]\nfrom = "START"\nkind = "map"\n'
        'list = "names"\nitem = "name"\nroutes = [{ kind = "send", to = "a" }]'
    )
    out = graph_of(project_of(text)).invoke({"names": ["x", "y"]})["out"]
    read = map(json.loads, out) if item == "str" else out
    assert [each["query"]["q"] for each in read] == [["x"], ["y"]]


@pytest.mark.parametrize(
    ("text", "as_text", "items"),
    [
        ('["a", "b"]', True, ["a", "b"]),
        ('[{"a": 1}]', True, ['[{"a": 1}]']),
        ('[{"a": 1}]', False, [{"a": 1}]),
        ("<html>", True, ["<html>"]),
        ("", False, []),
    ],
)
def test_the_items_of_a_response_are_of_the_lists_type(text, as_text, items):
    assert response_items(text, as_text) == items
