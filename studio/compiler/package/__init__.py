"""A project as a Python package that can be installed, tested and served on its own."""

from studio.compiler.package.contents import Extras, Package, build_package
from studio.compiler.package.writing import Conflict, Export, last_extras
from studio.compiler.package.written import build_service

__all__ = [
    "Conflict",
    "Export",
    "Extras",
    "Package",
    "build_package",
    "build_service",
    "last_extras",
]
