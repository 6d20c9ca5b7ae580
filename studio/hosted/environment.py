"""The variables through which a command and its children learn that they are recorded."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

VARIABLE = "SGSTUDIO_EXEC"
KEPT_MEGABYTES = 500
_STARTUP = str(Path(__file__).resolve().with_name("startup"))
_SHELLS = ("sh", "bash", "dash", "zsh")
_QUOTED_OR_ASSIGNED = re.compile(
    r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|((?:^|[;&|(\n])\s*(?:(?:env|export|\w+=[^\s'"]*) +)*"""
    r"PYTHONPATH=)(?=[^\s;&|])"
)
_QUOTED_OR_SET = re.compile(
    r'((?:^|[&|(])\s*set +)(?:"(PYTHONPATH=[^"]*")|PYTHONPATH=)|"[^"]*"|\^.', re.IGNORECASE
)


@dataclass(frozen=True)
class Settings:
    folder: str
    """Where the command was started. Files are named from here."""
    data_folder: str
    record: bool = False
    """Whether the replies to calls are kept for a replay."""
    megabytes: float = KEPT_MEGABYTES
    """The size to which old runs are pruned."""
    window: str = ""
    """The address at which a window listens."""
    keep_alive: Sequence[str] = ()

    @classmethod
    def at(cls, folder: Path, **choices: Any) -> Settings:
        data_folder = Path(os.environ.get("SGSTUDIO_DATA") or folder / ".sgstudio")
        return cls(str(folder.resolve()), str(data_folder.resolve()), **choices)

    @classmethod
    def inherited(cls) -> Settings:
        return cls(**json.loads(os.environ[VARIABLE]))

    def environment(self, base: Mapping[str, str]) -> dict[str, str]:
        """The variables with which to start the command."""
        others = base["PYTHONPATH"].split(os.pathsep) if base.get("PYTHONPATH") else []
        paths = os.pathsep.join([_STARTUP, *(path for path in others if path != _STARTUP)])
        return {**base, "PYTHONPATH": paths, VARIABLE: json.dumps(asdict(self))}


def recorded_line(line: str) -> str:
    """A POSIX shell's line, with our folder in each `PYTHONPATH` that it sets."""
    ours = shlex.quote(_STARTUP + os.pathsep)
    return _QUOTED_OR_ASSIGNED.sub(lambda found: found[0] + (ours if found[1] else ""), line)


def recorded_cmd_line(line: str) -> str:
    """The same for a line of the Windows shell."""

    def add(found: re.Match[str]) -> str:
        if found[2]:
            return found[1] + '"' + found[2].replace("=", f"={_STARTUP};", 1)
        return found[0] + (re.sub(r"[&^()]", r"^\g<0>", _STARTUP) + ";" if found[1] else "")

    return _QUOTED_OR_SET.sub(add, line)


def recorded_command(command: list[str]) -> list[str]:
    """The same for a command that is `env`, or a shell with a line."""
    program, words = Path(command[0]).name, list(command)
    if program in _SHELLS and words[2:] and re.fullmatch(r"-\w*c", words[1]):
        words[2] = recorded_line(words[2])
    for place, word in enumerate(words[1:] if program == "env" else (), 1):
        if "=" not in word:
            break
        if word.startswith("PYTHONPATH="):
            paths = filter(None, [_STARTUP, word.partition("=")[2]])
            words[place] = f"PYTHONPATH={os.pathsep.join(paths)}"
    return words
