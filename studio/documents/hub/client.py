"""The hub of one account. Nothing is sent until a prompt is pulled or pushed."""

from __future__ import annotations

import copy
import json
import os
import re
import subprocess
import sys
from typing import Any
from urllib.parse import urlsplit

from studio.core.errors import ErrorCode, StudioError
from studio.core.secrets import Secrets
from studio.core.text import Text
from studio.debugger import api_keys
from studio.documents.hub import manifests
from studio.model.kinds import Secret
from studio.target import Target

KEY = "LANGSMITH_API_KEY"
_ADDRESS = "https://api.smith.langchain.com"
_NAME = re.compile(r"([\w-][\w.-]*/)?[\w-][\w.-]*(?P<commit>:[\w-][\w.-]*)?", re.ASCII)
_SECONDS = 90
_LONGEST_CAUSE = 400


class Hub:
    def __init__(self, target: Target) -> None:
        """A `.env` may have come with someone's project, so its address gets only its own key."""
        self._target, in_file = target, api_keys.read_env_file(target)
        self._secrets = Secrets({**in_file, **os.environ})
        is_moved = _setting(in_file, "ENDPOINT") not in ("", _ADDRESS)
        is_moved &= not _setting(os.environ, "ENDPOINT")
        self._settings = in_file if is_moved else {**in_file, **os.environ}
        self._address = _setting(self._settings, "ENDPOINT") or _ADDRESS
        try:
            self.host = urlsplit(self._address).netloc.rpartition("@")[2]
        except ValueError:
            self.host = ""
        if not self.host:
            raise StudioError(ErrorCode.REQUEST, "LANGSMITH_ENDPOINT is not a URL.")
        self._remedy = (
            Text("The .env file names {host}, so put {key} there too.", host=self.host, key=KEY)
            if is_moved
            else api_keys.how_to_add(target, Secret(KEY, self.host))
        )

    def pull(self, name: str, message: int | None = None, unescaped: bool = False) -> str:
        """`message` counts from 1, and is needed only if the prompt has several."""
        _checked(name)
        if (found := self._call(name)) is None:
            raise StudioError(
                ErrorCode.REQUEST, "{host} has no prompt “{name}”.", host=self.host, name=name
            )
        return manifests.read_text(found["manifest"], message, unescaped)

    def push(self, name: str, text: str, message: int | None = None) -> str | None:
        """Commit the text, and give its URL, or `None` if the hub has it already."""
        if _checked(name)["commit"]:
            raise StudioError(ErrorCode.REQUEST, "A push makes a new commit. Leave out the colon.")
        if not text.strip():
            raise StudioError(ErrorCode.REQUEST, "The prompt is empty.")
        if not self._key():
            raise StudioError(ErrorCode.MISSING_KEY, self._remedy)
        if self._secrets.hide(text) != text:
            raise StudioError(ErrorCode.REQUEST, "The prompt holds a secret, so it was not pushed.")
        found = self._call(name) or {"manifest": manifests.new_manifest(), "commit": None}
        manifest = copy.deepcopy(found["manifest"])
        manifests.write_text(manifest, message, text)
        if manifest == found["manifest"]:
            return None
        if pushed := self._call(name, manifest=manifest, parent=found["commit"]):
            return self._secrets.hide(pushed["url"])
        raise StudioError(ErrorCode.REQUEST, "{host} takes no prompts.", host=self.host)

    def save_key(self, key: str) -> None:
        api_keys.save_key(self._target, KEY, self.host, key)
        self._settings = {**self._settings, KEY: key}

    def _key(self) -> str:
        key = _setting(self._settings, "API_KEY") or api_keys.saved_key(KEY, self.host) or ""
        self._secrets.learn({KEY: key}, declared=True)
        return key

    def _call(self, name: str, **more: Any) -> dict[str, Any] | None:
        """`None` means that the hub has no such prompt."""
        key, workspace = self._key(), _setting(self._settings, "WORKSPACE_ID") or None
        request = {"name": name, "address": self._address, "key": key, "workspace": workspace}
        # The SDK must find no other key, address or tracing switch by itself.
        env = {k: v for k, v in os.environ.items() if not k.startswith(("LANGSMITH", "LANGCHAIN"))}
        try:
            child = subprocess.run(
                [sys.executable, "-P", "-m", "studio.runner.hub"],
                input=json.dumps(request | more).encode(),
                capture_output=True,
                env=env,
                timeout=_SECONDS,
                check=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            reply: dict[str, Any] = json.loads(child.stdout)
        except subprocess.TimeoutExpired:
            reply = {"refusal": "connection"}
        except subprocess.CalledProcessError as error:
            cause = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            reply = {"refusal": "other", "cause": cause}
        match reply.get("refusal"):
            case None:
                return reply
            case "missing" if key:
                return None
            case "missing" | "key" if not key:
                raise StudioError(ErrorCode.MISSING_KEY, self._remedy)
            case "key":
                raise StudioError(ErrorCode.MISSING_KEY, "{host} refused the key.", host=self.host)
            case "connection":
                raise StudioError(ErrorCode.REQUEST, "{host} cannot be reached.", host=self.host)
            case "conflict":
                raise StudioError(
                    ErrorCode.REQUEST, "“{name}” has just changed on the hub. Try again.", name=name
                )
        cause = self._secrets.hide(" ".join(reply["cause"].split()))[:_LONGEST_CAUSE]
        raise StudioError(ErrorCode.REQUEST, "The hub refused: {cause}", cause=cause)


def _setting(variables: Any, name: str) -> str:
    value = variables.get(f"LANGSMITH_{name}") or variables.get(f"LANGCHAIN_{name}") or ""
    return str(value).strip().rstrip("/")


def _checked(name: str) -> re.Match[str]:
    """The SDK puts the name into a URL as it is."""
    if found := _NAME.fullmatch(name):
        return found
    raise StudioError(
        ErrorCode.REQUEST,
        "“{name}” is not a prompt’s name. Write NAME or OWNER/NAME, and :COMMIT or :TAG for an "
        "older one.",
        name=name,
    )
