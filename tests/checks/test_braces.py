"""Braces that were meant for a value either get it or are flagged."""

import json

import pytest

from studio.checks import check_project
from studio.model.kinds import renaming
from tests.support.graphs import MESSAGES, graph_of, kinds, project_of

HEAD = f"""[state]
{MESSAGES}
order.type = '{{"order-id": str, "first name": str, "items": list[str], "@type": str}}'
topic.type = "str"
any.type = "dict"
out.type = "str"
[models.m]
kind = "scripted"
replies = [{{ text = "{{input}}" }}]
[nodes.a]
model = "m"
output = "out"
"""


def project(prompt, kind="chat"):
    return project_of(f'{HEAD}kind = "{kind}"\nprompt = {json.dumps(prompt)}', "START", "a")


def found(prompt):
    return [(each.code, each.severity) for each in check_project(project(prompt), kinds())]


@pytest.mark.parametrize("kind", ["chat", "chain"])
def test_a_field_with_a_space_or_a_hyphen_is_filled_in_and_follows_its_key(kind):
    drawn = project("{order.order-id} {order.first name} {{order.order-id}}", kind)
    renaming.rename_key(drawn, kinds(), drawn.root, "order", "sale")
    given = {"sale": {"order-id": "A1", "first name": "Ann"}}
    assert graph_of(drawn).invoke(given)["out"] == "A1 Ann {order.order-id}"


@pytest.mark.parametrize(
    "prompt",
    [
        *("{ topic }", "{{ topic }}", "{{ topic | upper }}", "{topic!r}", "{topic:.2f}"),
        *("{order.items[0]}", "{order['items']}", "{order.items.-1}", "{order.@type}"),
        *('{state["topic"]}', '{"about": { topic }}'),
    ],
)
def test_another_way_to_name_a_key_is_flagged(prompt):
    assert found(prompt) == [("unfilled-braces", "warning")]


@pytest.mark.parametrize(
    "prompt",
    [
        *('{"topic": "{topic}"}', '{"topic": {topic}}', "{topic: string}", "{topic:1}"),
        *("{{topic}}", "{ other }", "{topic, out}", "{ topic { id } }", "{any.a.b}"),
        *("{messages.last.content}", "{order.items.0} {order.items.last}"),
    ],
)
def test_json_and_other_braces_are_not(prompt):
    assert found(prompt) == []


@pytest.mark.parametrize("prompt", ["{topic.id}", "{order.items.first}", "{messages.content}"])
def test_a_field_of_a_text_or_of_a_list_is_flagged(prompt):
    assert found(prompt) == [("unknown-field", "warning")]
