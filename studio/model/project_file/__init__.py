"""`graph.toml`: the file of a drawn project."""

from studio.model.project_file.reader import FORMAT, parse_project, read_project, read_text

__all__ = ["FORMAT", "parse_project", "read_project", "read_text"]
