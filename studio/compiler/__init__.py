"""The model as Python source: what runs, what the code view shows and what is exported."""

from typing import TYPE_CHECKING, Any

from studio.compiler.module import Module, Origin

if TYPE_CHECKING:
    from studio.compiler.assembly import compile_part, compile_project

__all__ = ["Module", "Origin", "compile_part", "compile_project"]


def __getattr__(name: str) -> Any:
    """The window needs the types at its start, and the compiler only later."""
    if name not in __all__:
        raise AttributeError(name)
    from studio.compiler import assembly

    return getattr(assembly, name)
