"""The command line, called in this process."""

import contextlib
import io
import json
from dataclasses import dataclass

from studio.cli.app import invoke


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def sgstudio(*arguments):
    """Dicts and lists are passed as JSON."""
    words = [json.dumps(a) if isinstance(a, dict | list) else str(a) for a in arguments]
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as err,
    ):
        status = invoke(words)
    return Result(status, out.getvalue(), err.getvalue())
