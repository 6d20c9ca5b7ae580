"""LangChain's parser closes JSON that broke off, so that `1250` may be read as `12`."""

import contextlib
import json
from typing import Any

from langchain_core.exceptions import OutputParserException
from langchain_core.output_parsers import JsonOutputParser
from langchain_core.outputs import Generation
from langchain_core.utils.json import parse_json_markdown


class WholeJsonParser(JsonOutputParser):
    """Reads JSON only if it is all there."""

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        value, text = super().parse_result(result, partial=partial), result[0].text
        decode = json.JSONDecoder(strict=False).raw_decode
        with contextlib.suppress(ValueError):
            if partial or value == parse_json_markdown(text, parser=lambda part: decode(part)[0]):
                return value
        raise OutputParserException(f"The model's JSON broke off: {text[-200:]}", llm_output=text)
