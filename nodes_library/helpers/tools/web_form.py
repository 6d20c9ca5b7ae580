"""Values as the fields of a form or a query."""

import json
from typing import Any

from pydantic_core import to_jsonable_python


def form_fields(values: dict[str, Any]) -> dict[str, list[str]]:
    """A list repeats its field. A value that is not text is written as JSON."""

    def text(value: Any) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        return json.dumps(value, ensure_ascii=False)

    return {
        name: [text(item) for item in (value if isinstance(value, list) else [value])]
        for name, value in to_jsonable_python(values).items()
    }
