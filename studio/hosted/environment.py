"""The variables through which a command and its children learn that they are recorded."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

VARIABLE = "SGSTUDIO_EXEC"
KEPT_MEGABYTES = 500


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
        startup = str(Path(__file__).resolve().with_name("startup"))
        others = base["PYTHONPATH"].split(os.pathsep) if base.get("PYTHONPATH") else []
        paths = os.pathsep.join([startup, *(path for path in others if path != startup)])
        return {**base, "PYTHONPATH": paths, VARIABLE: json.dumps(asdict(self))}
