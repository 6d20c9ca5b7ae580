"""The former home of these names, until their users import them from `graph_code`."""

from studio.source.reader.graph_code import REVEALED, SOURCE

__all__ = ["REVEALED", "SOURCE"]
