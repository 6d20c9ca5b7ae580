"""A project as a Python package that can be installed, tested and served on its own."""

from studio.compiler.package.contents import Package, build_package
from studio.compiler.package.writing import Conflict, Export, had_server

__all__ = ["Conflict", "Export", "Package", "build_package", "had_server"]
