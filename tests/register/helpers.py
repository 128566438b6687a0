"""A small class, and the commands that its teacher types."""

import csv
import io
import json

from tests.commands import command, refusal, sdk_bot, write
from tests.course.test_download import zipped

ROSTER = """name,id,email,bot
Åse Berg,1001,ase@example.org,Fjord
Bo Chen,1002,bo@example.org,Lantern
Cy Diaz,1003,cy@example.org,Comet
"""
KEYS = {"bots": ["house:honest", "house:threshold"], "games": 4, "rules": {"dice": 1}}
DEADLINE, BEFORE, AFTER, LATER = (f"2020-03-0{day} 23:59 Europe/Oslo" for day in (2, 1, 3, 5))


def work(mark):
    return sdk_bot(before=f"print('log of {mark}')")


class Course:
    def __init__(self, league):
        self.league, self.file = league.write(**KEYS), league.file
        self.submitted = league.root / "bots" / "submitted" / "cup"
        self.inbox = league.root.parent / "inbox"

    def set(self, **keys):
        self.league.write(**KEYS | keys)

    def entrants(self, verb, *arguments):
        return command("entrants", verb, self.file, *arguments).stdout

    def refusal(self, verb, *arguments):
        return refusal("entrants", verb, self.file, *arguments)

    def roster(self, text):
        return write(self.inbox / "class.csv", text)

    def sync(self, text=ROSTER):
        return self.entrants("sync", self.roster(text))

    def invite(self, text=ROSTER, *options):
        """The tokens, by id."""
        self.said = command("invite", self.file, "--roster", self.roster(text), *options)
        return {row["id"]: row["token"] for row in csv.DictReader(io.StringIO(self.said.stdout.lstrip("\ufeff")))}

    def submit(self, name, mark, *options, status=0):
        bot = write(self.inbox / "bot.py", work(mark))
        return command("submit", bot, "--to", self.file, "--name", name, *options, status=status)

    def import_(self, files, *options):
        download = write(self.inbox / "download.zip", zipped({name: work(mark) for name, mark in files.items()}))
        return command("import", download, "--to", self.file, *options).stdout

    def run(self):
        return command("run", self.file, "-j", 1).stderr

    def json(self, name, *arguments):
        return json.loads(command(*name.split(), self.file, *arguments, "--format", "json").stdout)

    def entries(self):
        return {entry["bot"]: entry for entry in self.json("entrants list")["entries"]}

    def bot_of(self, name):
        """The public name of the bot of the person with this name."""
        entries = self.entries().values()
        return next(entry["bot"] for entry in entries if any(person["name"] == name for person in entry["people"]))

    def grades(self, *fields):
        rows = [tuple(row[field] for field in fields) for row in self.json("grades")["entrants"]]
        return rows if len(fields) > 1 else [row[0] for row in rows]

    def games(self):
        return {game["id"]: game for game in map(json.loads, command("export", self.file).stdout.splitlines())}

    def playing_file(self, name):
        return (self.submitted / name).read_text()

    def log(self, *who):
        return self.json("entrants log", *who)["events"]

    def move_to(self, root):
        """Go on with the league in another folder."""
        self.league.root = root
        self.league.file = self.file = root / "tournaments" / "cup.yaml"
        self.league.results = root / "results" / "cup"
        self.submitted = root / "bots" / "submitted" / "cup"

    def playing(self):
        return {path.name: path.read_text() for path in self.submitted.glob("[!.]*")}
