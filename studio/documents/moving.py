"""Saves a document in another folder, when its own has been renamed or deleted."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import write_together, writing
from studio.documents.files import read_if_present
from studio.documents.merging import merge_file
from studio.target import Target, find_target


def save_in(
    folder: Path, target: Target, saved: Mapping[Path, bytes | None], edited: Mapping[Path, bytes]
) -> Target:
    """Write the files in `folder`, which may be empty or the project under its new name."""
    files = {file: data for file, data in {**saved, **edited}.items() if data is not None}
    lost = [file for file in files if not file.parent.is_dir()]
    root = Path(os.path.commonpath([target.folder, *(file.parent for file in lost)]))

    def moved(file: Path) -> Path:
        return folder / file.relative_to(root) if file.is_relative_to(root) else file

    contents = {}
    for file, data in files.items():
        found = read_if_present(moved(file))
        if found is None or found == saved.get(file):
            contents[moved(file)] = data
        elif file.suffix == ".json":
            contents[moved(file)] = merge_file(file, saved.get(file), data, found)
        elif found != data and (file in edited or file == target.file):
            raise StudioError(
                ErrorCode.DOCUMENT,
                "{file} is another version, and was left as it is. Choose an empty folder.",
                file=moved(file),
            )
    with writing(moved(target.file), ErrorCode.DOCUMENT):
        for file in contents:
            file.parent.mkdir(parents=True, exist_ok=True)
        write_together({x: data for x, data in contents.items() if data != read_if_present(x)})
    if target.config_file and moved(target.config_file).is_file():
        return find_target(moved(target.config_file), target.graph_id)
    return find_target(moved(target.file), target.entry or None)
