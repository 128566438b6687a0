"""Finds the frozen folders, and compares today's JSON with theirs."""

import json
import shutil
from pathlib import Path

RELEASED = Path(__file__).parent


def frozen(file_name):
    """The names of the frozen folders that hold this file, such as format-1/sampled."""
    names = sorted(str(file.parent.relative_to(RELEASED)) for file in RELEASED.glob(f"format-*/*/{file_name}"))
    assert names, f"no frozen folder holds {file_name}"
    return names


def copy_of(name, tmp_path):
    return Path(shutil.copytree(RELEASED / name, tmp_path / "frozen"))


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def as_on_its_day(printed):
    """Take from each table of a history the shift that has moved it to today's scale. Other JSON is left as it is."""
    for table in printed.get("tables", []) if isinstance(printed, dict) else []:
        for row in table["bots"]:
            if row["rated"] and table["shift"]:
                row.update({key: round(row[key] - table["shift"], 1) for key in ("elo", "low", "high")})
    return printed


def without_new_keys(today, released):
    """Today's JSON, less the keys that it has gained at any depth."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: without_new_keys(today[key], released[key]) for key in today if key in released}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(without_new_keys, today, released))
    return today
