"""From a schema to code to values, and what follows an edit of a schema."""

import json
from dataclasses import replace
from random import Random

import jsonschema
import pytest
from pydantic import ValidationError

from studio.compiler import compile_project
from studio.core.errors import StudioError
from studio.documents import model_profiles
from studio.model.kinds import Part, editing, renaming, schema_edits
from studio.model.project_file import parse_project
from studio.model.records import END, START
from studio.model.schemas.examples import example, schema_of_example
from studio.model.schemas.types import Schema, SchemaField, json_schema, parse_schema
from tests.nodes_library.test_model_options import CLIENTS, keys, profile  # noqa: F401
from tests.nodes_library.test_model_options import project as served_project
from tests.support.graphs import Thread, export_source, graph_of, kinds, load, project_of
from tests.support.model_server import ModelServer, Reply
from tests.support.schemas import random_schema, random_value, wrong_value

ORDER = (
    '{"tier": Literal["gold", "plain"], '
    '"lines": list[{"sku": str, "note": Annotated[str | None, "Any remark"]}]}'
)
GIVEN = {"tier": "gold", "lines": [{"sku": "a", "note": None}, {"sku": "b", "note": "wrap"}]}
DESK = f"""
[state]
order = {{ type = '{ORDER}' }}
item = {{ type = '{{"sku": str, "note": Annotated[str | None, "Any remark"]}}' }}
packed = {{ type = "list[str]", reducer = "add" }}

[models.main]
kind = "scripted"
replies = [{{ text = '{json.dumps({"order": GIVEN})}' }}]

[nodes.read]
kind = "structured"
model = "main"
prompt = "Read it."
fields = [{{ key = "order" }}]

[nodes.split]
kind = "set_state"
values = [{{ key = "packed", value = "{{order.tier}} {{order.lines.last.sku}}" }}]

[nodes.pack]
kind = "set_state"
values = [{{ key = "packed", value = "{{item.sku}}" }}]

[[routers]]
from = "read"
kind = "rules"
routes = [{{ key = "order.tier", value = "gold", to = "split" }}, {{ to = "END" }}]

[[routers]]
from = "split"
kind = "map"
list = "order.lines"
item = "item"
routes = [{{ kind = "send", to = "pack" }}]
"""


def desk(text=DESK):
    return project_of(text, START, "read")


def node(project, name):
    return Part(project, kinds(), project.root, project.root.node(name))


def replies(project):
    return [json.loads(x["text"]) for x in project.resources("models")["main"].settings["replies"]]


def set_fields(project, name, fields, renamed=None):
    schema_edits.set_key_fields(node(project, name), "fields", fields, renamed or {})


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(16))
def test_the_class_of_a_schema_takes_its_values_and_no_others(seed):
    random = Random(seed)
    schema = random_schema(random)
    assert parse_schema(schema.annotation) == schema
    project = parse_project(f'format = 1\nstate_class = "{["typeddict", "pydantic"][seed % 2]}"')
    editing.add_node_of_kind(project, kinds(), project.root, "structured", name="read")
    editing.connect_nodes(project, kinds(), project.root, START, "read")
    editing.connect_nodes(project, kinds(), project.root, "read", END)
    set_fields(project, "read", [SchemaField("out", schema)])
    module = load(compile_project(project, kinds()))

    described = module.ReadAnswer.model_json_schema()
    ours = json_schema(Schema("dict", fields=(SchemaField("out", schema),)))
    for _ in range(8):
        right, wrong = ({"out": make(random, schema)} for make in (random_value, wrong_value))
        assert module.ReadAnswer.model_validate(right, strict=True).out == right["out"]
        jsonschema.validate(right, described)
        jsonschema.validate(without_nulls(right), ours)
        with pytest.raises(ValidationError):
            module.ReadAnswer.model_validate(wrong, strict=True)
        assert not jsonschema.Draft202012Validator(described).is_valid(wrong)
        assert not jsonschema.Draft202012Validator(ours).is_valid(without_nulls(wrong))
    answered = Thread(module.graph).say("Hi")["out"]
    assert answered == example(schema, "out", "a scripted {}")


@pytest.mark.parametrize("seed", range(20))
def test_the_schema_of_an_example_takes_that_example(seed):
    random = Random(seed)
    made = Schema("dict", fields=(SchemaField("out", random_schema(random)),))
    values = [random_value(random, made) for _ in range(3)]
    found = schema_of_example(json.dumps(values))
    assert found.is_list and parse_schema(found.annotation) == found
    jsonschema.validate(without_nulls(values), json_schema(found))


@pytest.mark.parametrize(
    ("text", "annotation"),
    [
        ('{"a": [1, 2.5], "b": null}', '{"a": list[float], "b": str | None}'),
        ('[{"a": 1}, {"b": true}]', 'list[{"a": int | None, "b": bool | None}]'),
        (
            '{"a": [[{"b": 1}]], "c": [1, "x"], "d": {}}',
            '{"a": list[list[{"b": int}]], "c": list[Any], "d": dict}',
        ),
    ],
)
def test_an_example_gives_its_types(text, annotation):
    assert schema_of_example(text).annotation == annotation


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{'a': 1}", "not JSON"),
        ("[" * 20 + "]" * 20, "nested more than 8"),
        (json.dumps(dict.fromkeys(map(str, range(201)), 1)), "more than 200 fields"),
        (" " * 1_000_001, "over 1 MB"),
    ],
    ids=range(4),
)
def test_an_example_that_cannot_be_used_is_refused(text, cause):
    with pytest.raises(StudioError, match=cause):
        schema_of_example(text)


@pytest.mark.parametrize("title", CLIENTS)
def test_each_server_takes_nested_output_and_is_told_its_descriptions(title):
    asking = 'kind = "structured"\nprompt = "Fill it in."\nfields = [{ key = "order" }]'
    model = {"model": "qwen3.7-plus"} if title == "Qwen" else {}
    with ModelServer(Reply(data={"order": GIVEN}), vendor=title) as server:
        project = served_project(profile(title, server, **model), asking, f"order.type = '{ORDER}'")
        assert Thread(graph_of(project)).run({})["order"] == GIVEN
    asked = server.requests[0].asked
    assert asked.strict or title != "OpenAI"
    is_said = "- order.lines.note: Any remark" in asked.turns[0].text
    assert is_said == (title in ("LM Studio", "Ollama"))


def test_the_classes_are_those_that_a_person_would_write():
    assert """
class Line(TypedDict):
    sku: str
    note: NotRequired[Annotated[str | None, Field(description="Any remark")]]


class Order(TypedDict):
    tier: Literal["gold", "plain"]
    lines: list[Line]


class State(TypedDict, total=False):
    order: Order
    item: Line
""" in export_source(desk(), kinds())


@pytest.mark.parametrize("head", ["", 'state_class = "pydantic"'])
def test_fields_are_used_in_prompts_rules_and_a_map(head):
    assert graph_of(desk(head + DESK)).invoke({})["packed"] == ["gold b", "a", "b"]
    plain = desk(head + DESK.replace('"tier": "gold"', '"tier": "plain"'))
    assert graph_of(plain).invoke({})["packed"] == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("{order.tier}", "{order.teir}", "not a field of “order”. Did you mean “tier”"),
        ("lines.last.sku", "lines.sku", "name an item: order.lines.0.sku"),
        ('"order.tier"', '"order.rank"', "“rank”, which is not a field"),
        ('value = "gold"', 'value = "gilt"', "can only be"),
        ('"order.lines"', '"order.tier"', "is not a list"),
        ('item = "item"', 'item = "order.tier"', "not a state key"),
    ],
)
def test_a_field_that_cannot_be_meant_is_an_error(old, new, said):
    with pytest.raises(StudioError, match=said):
        graph_of(desk(DESK.replace(old, new)))


def test_everything_follows_renamed_fields_and_one_undo_takes_it_back():
    project = desk()
    before = compile_project(project, kinds()).source
    for old, new, path in [
        ("tier", "rank", ()),
        ("sku", "code", ("lines",)),
        ("lines", "rows", ()),
    ]:
        changed = project.root.state["order"].type.replace(f'"{old}"', f'"{new}"')
        fields = [SchemaField("order", parse_schema(changed))]
        set_fields(project, "read", fields, {("order", *path, old): new})
    renaming.rename_key(project, kinds(), project.root, "order", "basket")
    assert graph_of(project).invoke({})["packed"] == ["gold b", "a", "b"]
    assert replies(project)[0]["basket"]["rows"][1] == {"code": "b", "note": "wrap"}
    for _ in range(4):
        project.undo()
    assert compile_project(project, kinds()).source == before


def test_a_person_is_asked_for_an_object_with_its_form():
    asking = '[nodes.a]\nkind = "ask"\nquestion = "What?"\noutput = "order"'
    thread = Thread(graph_of(project_of(f"state.order.type = '{ORDER}'\n{asking}", START, "a")))
    thread.run({})
    form = thread.questions[0].response_schema
    assert form["properties"]["tier"]["enum"] == ["gold", "plain"]
    assert thread.answer(without_nulls(GIVEN))["order"] == without_nulls(GIVEN)


TWICE = """
[state]
topic = { type = "str" }
[models.main]
kind = "scripted"
replies = [{ text = '{"topic": "tea"}' }]
[nodes.read]
kind = "structured"
model = "main"
prompt = "Read it."
fields = [{ key = "topic", choices = "tea, milk" }]
[nodes.again]
kind = "structured"
model = "main"
prompt = "Read it again."
fields = [{ key = "topic" }]
"""


def test_a_field_leaves_a_key_and_a_reply_that_another_node_needs():
    project = project_of(TWICE, START, "read", "again")
    (field,) = schema_edits.key_fields(project.root, node(project, "read")["fields"])
    set_fields(project, "read", [replace(field, name="drink")], {("topic",): "drink"})
    assert graph_of(project).invoke({}) == {"drink": "tea", "topic": "tea"}


def test_a_script_that_was_set_aside_follows_a_renamed_key():
    project = project_of(TWICE, START, "read", "again")
    offer = model_profiles.presets(kinds())[0]
    model_profiles.switch(project, kinds(), offer)
    renaming.rename_key(project, kinds(), project.root, "topic", "drink")
    model_profiles.switch(
        project, kinds(), replace(offer, kind=kinds().resources["models"]["scripted"])
    )
    assert graph_of(project).invoke({}) == {"drink": "tea"}


def test_a_nodes_own_choices_stay_its_own():
    project = project_of(TWICE, START, "read", "again")
    set_fields(project, "read", [SchemaField("topic", Schema("choice", choices=("ale", "milk")))])
    assert node(project, "read")["fields"] == [{"key": "topic", "choices": "ale, milk"}]
    assert project.root.state["topic"].type == "str"
    assert graph_of(project).invoke({}) == {"topic": "ale"}


def test_an_example_does_not_change_the_type_of_another_key():
    project = desk()
    with pytest.raises(StudioError, match="already a key called “packed”"):
        set_fields(project, "read", schema_of_example('{"new": 1, "packed": 2}').fields)
    assert "new" not in project.root.state


def test_a_subgraphs_reply_follows_a_field_that_is_renamed_in_its_parent():
    inner = DESK.partition("[nodes.split]")[0].replace("[state]", "[graphs.in.state]")
    inner = inner.replace("[nodes.read]", "[graphs.in.nodes.read]")
    inner += '[[graphs.in.edges]]\nfrom = "START"\nto = "read"\n'
    outer = f"state.order.type = '{ORDER}'\nnodes.a = {{ kind = 'subgraph', graph = 'in' }}"
    project = project_of(outer + inner, START, "a")
    changed = ORDER.replace("tier", "rank")
    schema_edits.set_key_type(node(project, "a"), "order", changed, {("tier",): "rank"})
    assert replies(project) == [{"order": {"rank": "gold", "lines": GIVEN["lines"]}}]
    assert graph_of(project).invoke({})["order"]["rank"] == "gold"
