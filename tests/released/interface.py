"""Prints the commands, tournament keys and data forms of the Arena that Python finds, as `interface.json` holds them.

Usage: python interface.py PROGRAMS_FOLDER
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import yaml

from arena.cli import main


def describe_parameter(parameter):
    info = parameter.to_info_dict()
    shown = {"required": info["required"], "values": 0 if info.get("is_flag") else info["nargs"]}
    return shown | ({"choices": list(info["type"]["choices"])} if "choices" in info["type"] else {})


def describe_command(command):
    options = [each for each in command.params if isinstance(each, click.Option)]
    return {
        "arguments": [
            {"name": each.name, **describe_parameter(each)} for each in command.params if each not in options
        ],
        "flags": {flag: describe_parameter(each) for each in options for flag in each.opts},
    }


def keys_of(value, prefix=""):
    """Every key at any depth, spelt as in `bots.name`."""
    if isinstance(value, list):
        return sorted({key for each in value for key in keys_of(each, prefix)})
    if isinstance(value, dict):
        return sorted(path for key in value for path in [prefix + key, *keys_of(value[key], f"{prefix}{key}.")])
    return []


def output_of(*arguments):
    command = [sys.executable, "-P", "-m", "arena", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def describe(programs, results):
    file = programs / "every_key.yaml"
    league = file, "--results", results
    output_of("run", *league)  # It refuses a key that it doesn't know.
    cross = json.loads(output_of("table", *league, "--format", "json", "--cross"))
    names = [row["name"] for row in cross["bots"]]
    cross_header = output_of("table", *league, "--format", "csv", "--cross").splitlines()[0].split(",")
    duel = output_of("duel", programs / "sdk_bot.py", programs / "raw_bot.py", "--max-games", 2, "--format", "json")
    return {
        "commands": {
            "arena": describe_command(main),
            **{f"arena {name}": describe_command(command) for name, command in main.commands.items()},
        },
        "tournament_keys": keys_of(yaml.safe_load(file.read_text())),
        "json_keys": {
            "table": keys_of(json.loads(output_of("table", *league, "--format", "json"))),
            "cross": keys_of(cross),
            "export": keys_of([json.loads(line) for line in output_of("export", *league).splitlines()]),
            "duel": keys_of(json.loads(duel)),
        },
        "csv_columns": {
            "table": output_of("table", *league, "--format", "csv").splitlines()[0].split(","),
            "cross": [f"bot {names.index(each) + 1}" if each in names else each for each in cross_header],
        },
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(describe(Path(sys.argv[1]), folder), indent=1))
