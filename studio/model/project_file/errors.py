class ProjectFileError(Exception):
    """The file cannot be read. The message names the file, the place and the remedy."""
