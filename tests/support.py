"""What the tests share: the real command, small leagues on disk, and bots written on the spot."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
import yaml

from arena.config.paths import LeaguePaths
from arena.league import open_league
from arena.operations.entrant.access import holder_of
from arena.register import placing
from arena.register.ledger.facts import Delivered, Invited, Opened, Placed
from arena.register.tokens import hash_of, new_token
from tests import warm_start

REPOSITORY = Path(__file__).parent.parent
ARENA = [sys.executable, "-m", "arena"]
_WARM_PYTHON = warm_start.WarmPython()


def arena(*arguments, status=0, **options):
    """Run the command as a user would, and require its exit status and that it shows no traceback of its own.

    To start Python from cold, give an option that a warm start lacks, such as `env=os.environ`.
    """
    arguments, options = list(map(str, arguments)), {"timeout": 180} | options
    if options.keys() <= warm_start.OPTIONS:
        done = _WARM_PYTHON.run(arguments, **options)
    else:
        done = subprocess.run([*ARENA, *arguments], **{"capture_output": True, "text": True} | options)
    assert done.returncode == status, f"{done.stdout}\n{done.stderr}"
    assert "Traceback" not in str(done.stderr), done.stderr
    return done


def require_tool(name):
    """The tool's path. A missing tool skips the test, except in CI."""
    if path := shutil.which(name):
        return path
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not on PATH")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def raw_bot(on_turn="", *, before="", on_line=""):
    """The source of a legal bot without the SDK. `on_turn` runs before each answer, and may change `answer`."""
    return "\n".join(
        [
            "import json, os, sys, time",
            textwrap.dedent(before),
            "for line in sys.stdin:",
            "    message = json.loads(line)",
            textwrap.indent(textwrap.dedent(on_line), "    "),
            "    if message['type'] == 'hello':",
            "        print(json.dumps({'ready': True}), flush=True)",
            "    elif message['type'] == 'turn':",
            "        call = len(message['bids']) > 1 or not message['raises']",
            "        answer = {'action': 'challenge'} if call else {'action': 'bid', **message['raises'][0]}",
            textwrap.indent(textwrap.dedent(on_turn), "        "),
            "        if answer: print(json.dumps(answer), flush=True)",
            "",
        ]
    )


class LeagueFolder:
    """A league in a temporary folder, laid out as `arena init` would."""

    def __init__(self, root):
        self.root = root
        self.file = root / "tournaments" / "cup.yaml"
        self.results = root / "results" / "cup"
        self.file.parent.mkdir(parents=True)
        (root / "bots").mkdir()

    def write(self, bots=("house:threshold", "house:honest"), **keys):
        self.file.write_text(yaml.safe_dump({"bots": list(bots), "games": 20, **keys}))
        return self

    def bot(self, name, source):
        """Write a bot's file, and return its entry for `bots`."""
        (self.root / "bots" / name).write_text(source)
        return f"../bots/{name}"

    def arena(self, command, *arguments, **options):
        return arena(command, self.file, *arguments, **options)

    def run(self, *arguments, **options):
        return self.arena("run", *arguments, **options)

    def table(self, *arguments):
        """The table's rows, by name."""
        return {
            row["name"]: row for row in json.loads(self.arena("table", "--format", "json", *arguments).stdout)["bots"]
        }

    def games(self, *arguments):
        return [json.loads(line) for line in self.arena("export", *arguments).stdout.splitlines()]


def token_for(file, name):
    """A new one for the bot of this name, even if the tournament file lists it."""
    token = new_token()
    with open_league(LeaguePaths(file)) as league, league.changing("invite") as change:
        entry = change.ledger.entry_named(name)
        if entry is None:
            entry = change.ledger.all_entries[change.add(Opened(name=name)).id]
            change.add(Placed(person=placing.enrol(change, "nameless").id, entry=entry.id))
        change.add(Invited(person=entry.people[0].id, token_hash=hash_of(token)))
        change.add(Delivered(person=entry.people[0].id, token_hash=hash_of(token)))
    return token


def bot_of_token(file, token):
    with open_league(LeaguePaths(file)) as league:
        person = holder_of(league, token)
        return person and person.entry.name
