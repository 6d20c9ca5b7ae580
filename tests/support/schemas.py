"""Random schemas, and values that fit them or do not."""

from dataclasses import replace

from studio.model.schemas.types import Schema, SchemaField

NAMES = [
    "name",
    "items",
    "list",
    "str",
    "class",
    "first-name",
    "名字",
    "Field",
    "state",
    "2nd",
    "é",
]
TEXTS = ["low", 'say "hi"', "it's", "a, b", "\\n{x}", "中文", "None", "a | b", "#", "'''\"\"\""]
VALUES = {"str": TEXTS, "int": [0, -3, 10**12], "float": [0.5, -2.25], "bool": [True, False]}


def random_schema(random, depth=3):
    sort = random.choice([*VALUES, "choice", *["dict"] * 4 * bool(depth)])
    schema = Schema(sort, random.random() < 0.35, random.random() < 0.3)
    if sort == "choice":
        return replace(schema, choices=tuple(random.sample(TEXTS, random.randint(1, 3))))
    fields = (
        SchemaField(name, random_schema(random, depth - 1), random.choice(["", "", *TEXTS]))
        for name in random.sample(NAMES, random.randint(1, 3))
    )
    return replace(schema, fields=tuple(fields)) if sort == "dict" else schema


def random_value(random, schema):
    if schema.is_optional and random.random() < 0.3:
        return None
    if schema.is_list:
        return [random_value(random, schema.item) for _ in range(random.randint(0, 2))]
    if schema.fields:
        return {field.name: random_value(random, field.schema) for field in schema.fields}
    return random.choice(schema.choices or VALUES[schema.sort])


def wrong_value(random, schema):
    """A value with one mistake in it, at any depth."""
    if not schema.is_optional and random.random() < 0.15:
        return None
    if schema.is_list:
        return [wrong_value(random, schema.item)]
    if not schema.fields:
        return "none of these" if schema.sort != "str" else 7
    value = random_value(random, replace(schema, is_optional=False))
    field = random.choice(schema.fields)
    value[field.name] = wrong_value(random, field.schema)
    if not field.schema.is_optional and random.random() < 0.3:
        del value[field.name]
    return value
