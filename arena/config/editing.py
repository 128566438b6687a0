"""Changes values in the text of a tournament file, and keeps its comments and its layout."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from arena.config.tournament import LISTING_KEYS
from arena.config.yaml_file import Value


def path_in(entry: Value) -> Value | None:
    """Find the path in an entry of `bots`. One that is written `house: NAME` has none."""
    return entry.mapping(LISTING_KEYS).get("path") if entry.is_mapping else entry


def is_relative(path: str) -> bool:
    """Say whether a listed path starts from the tournament file's folder."""
    return not (path.lower().startswith(("house:", "~")) or Path(path).is_absolute())


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def edited_text(any_value: Value, edits: Mapping[yaml.Node, str]) -> str:
    """Give the text of the file that holds `any_value`, with new YAML in the place of each of these nodes."""
    text = str(any_value.node.start_mark.buffer).removesuffix("\0")
    for node in sorted(edits, key=lambda node: node.start_mark.index, reverse=True):
        start = node.start_mark.index
        old = text[start : node.end_mark.index].rstrip()  # A block of text takes in the line ends after it.
        anchor = re.match(r"&\S+\s+", old)  # Aliases further down need it.
        text = text[:start] + (anchor[0] if anchor else "") + edits[node] + text[start + len(old) :]
    return text
