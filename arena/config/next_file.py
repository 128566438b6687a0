"""Makes the text of the next assignment's tournament file from this one's, with its comments and its layout."""

import json
import os
from pathlib import Path

import yaml

from arena.config import yaml_file
from arena.config.tournament import KEYS, LISTING_KEYS, Tournament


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
        path = item.mapping(LISTING_KEYS).get("path") if item.is_mapping else item
        if path and _is_relative(path.text()):
            edits[path.node] = json.dumps(f"{way_back}/{path.text()}", ensure_ascii=False)
    text = str(root.node.start_mark.buffer).removesuffix("\0")
    for node in sorted(edits, key=lambda node: node.start_mark.index, reverse=True):
        text = text[: node.start_mark.index] + edits[node] + text[node.end_mark.index :]
    return text


def _is_relative(path: str) -> bool:
    return not (path.lower().startswith(("house:", "~")) or Path(path).is_absolute())
