"""The model as Python source: what runs, what the code view shows and what is exported."""

from studio.compiler.module import CompileError, Module, Origin

__all__ = ["CompileError", "Module", "Origin"]
