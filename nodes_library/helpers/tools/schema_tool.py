"""`StructuredTool` keeps arguments called `config` and `run_manager` from its function."""

from typing import Any

from langchain_core.tools import StructuredTool


class SchemaTool(StructuredTool):
    """A tool with a JSON schema, whose arguments may have any name."""

    def _run(self, /, **arguments: Any) -> Any:  # type: ignore[override]
        if self.func is None:
            raise NotImplementedError(f"The tool {self.name} is async. Use ainvoke.")
        return self.func(**arguments)

    async def _arun(self, /, **arguments: Any) -> Any:  # type: ignore[override]
        if self.coroutine is None:
            raise NotImplementedError(f"The tool {self.name} is not async. Use invoke.")
        return await self.coroutine(**arguments)
