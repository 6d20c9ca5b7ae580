"""Tools that need no setting up, or only a file."""

from __future__ import annotations

from collections.abc import Mapping

from nodes_library._tools import APPROVAL, DESCRIPTION, ToolKind
from nodes_library._writing import helper
from studio.model.kinds import Code, Control, Field, Part, Settings, Text


class Calculator(ToolKind):
    id = "calculator"
    title = "Calculator"
    icon = "calculator"
    description = "Works out arithmetic. It runs no code."
    fields = (DESCRIPTION, APPROVAL)

    def summary(self, part: Part) -> str:
        return Text("calculator")

    def write(self, part: Part, code: Code) -> str:
        return self.as_reporting_tool(part, code, helper(code, "tools.calculator", "calculate"))


class Time(ToolKind):
    id = "time"
    title = "Time"
    icon = "clock"
    description = "Tells the date and time, in any time zone."
    fields = (DESCRIPTION, APPROVAL)

    def summary(self, part: Part) -> str:
        return Text("time")

    def packages(self, part: Part) -> Mapping[str, str]:
        """Windows has no time zones of its own."""
        return {**super().packages(part), "zoneinfo": "tzdata>=2022"}

    def write(self, part: Part, code: Code) -> str:
        return self.as_reporting_tool(part, code, helper(code, "tools.clock", "current_time"))


class Sqlite(ToolKind):
    id = "sqlite"
    title = "SQLite query"
    icon = "database"
    description = "Lets the model read a database. It cannot change it."
    fields = (
        Field("file", "Database", Control.PATH, required=True),
        Field("rows", "Most rows", Control.INTEGER, 50, minimum=1, advanced=True),
        DESCRIPTION,
        APPROVAL,
    )

    def starter(self, part: Part) -> Settings:
        return {"file": "data.db"}

    def summary(self, part: Part) -> str:
        return Text("reads {file}", file=part["file"])

    def write(self, part: Part, code: Code) -> str:
        reader = helper(code, "tools.sqlite_reader", "sqlite_reader")
        return self.as_reporting_tool(
            part, code, f"{reader}({code.path(part['file'])}, {part['rows']})"
        )
