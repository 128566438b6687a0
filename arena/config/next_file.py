"""Makes the text of the next assignment's tournament file from this one's, with its comments and its layout."""

import os
from pathlib import Path

import yaml

from arena.config import yaml_file
from arena.config.editing import edited_text, is_relative, path_in, quoted
from arena.config.tournament import KEYS, Tournament


def text_of_next_file(tournament: Tournament, new_file: Path) -> str:
    """Leave the deadline blank, and let each listed path lead to the same bot from the new file's folder."""
    old_file = tournament.paths.file
    root = yaml_file.parse(old_file.read_bytes(), str(old_file))
    values = root.mapping(KEYS)
    edits: dict[yaml.Node, str] = {}
    if "deadline" in values:
        edits[values["deadline"].node] = ""
    way_back = Path(os.path.relpath(old_file.parent, new_file.parent)).as_posix()
    for item in values["bots"].items() if way_back != "." else ():
        path = path_in(item)
        if path and is_relative(path.text()):
            edits[path.node] = quoted(f"{way_back}/{path.text()}")
    return edited_text(root, edits)
