"""Makes one call of LangSmith's SDK, in a process of its own, as a push imports LangChain.

The request is JSON on standard input, and the reply is JSON on standard output. A prompt stays the
JSON that the hub keeps: nothing in it is ever made into an object.
"""

from __future__ import annotations

import json
import sys
from typing import Any

from langsmith import Client, utils
from urllib3.util import Retry

_REFUSALS: dict[type[Exception], str] = {
    utils.LangSmithAuthError: "key",
    utils.LangSmithNotFoundError: "missing",
    utils.LangSmithConflictError: "conflict",
    utils.LangSmithConnectionError: "connection",
}


def _call(request: dict[str, Any]) -> dict[str, Any]:
    client = Client(
        request["address"],
        api_key=request["key"],
        workspace_id=request["workspace"],
        retry_config=Retry(0),
        timeout_ms=20_000,
        auto_batch_tracing=False,
        disable_prompt_cache=True,
    )
    if manifest := request.get("manifest"):
        parent = request["parent"] or "latest"
        url = client.push_prompt(request["name"], object=manifest, parent_commit_hash=parent)
        return {"url": url}
    # The danger that the flag is named for lies in loading the prompt.
    commit = client.pull_prompt_commit(
        request["name"], include_model=True, dangerously_pull_public_prompt=True
    )
    return {"commit": commit.commit_hash, "manifest": commit.manifest}


def main() -> None:
    try:
        reply = _call(json.load(sys.stdin))
    except Exception as error:  # Whatever a server sends may fail anywhere in the SDK.
        reply = {"refusal": _REFUSALS.get(type(error), "other"), "cause": str(error)}
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main()
