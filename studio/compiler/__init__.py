"""The model as Python source: what runs, what the code view shows and what is exported."""

from studio.compiler.assembly import compile_part, compile_project
from studio.compiler.module import Module, Origin

__all__ = ["Module", "Origin", "compile_part", "compile_project"]
