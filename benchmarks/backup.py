"""Backups of a league while its server takes uploads and drafts and plays games. Each is restored, and compared.

A backup is right if it has all that the server had confirmed before it began, if its facts and games are the first of
those that the league ends up with, and if its tokens and its final's marks are the league's.
"""

import csv
import hashlib
import io
import json
import statistics
import subprocess
import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from arena.config.paths import LeaguePaths
from arena.languages.python import Python
from arena.league import open_league
from arena.operations import marking
from arena.operations.backup import back_up, restore
from arena.operations.entrant.access import holder_of
from arena.operations.entrant.own_work import own_draft
from arena.operations.entrant.uploads import MOST_UPLOADS
from arena.register.ledger.facts import Fact, HandIn
from benchmarks.common import scratch_folder

BACKUPS = 100
STUDENTS = 7
SECONDS_BETWEEN_DRAFTS = 0.03
BACKUPS_FOR_EACH_UPLOAD = -(-BACKUPS // (STUDENTS * MOST_UPLOADS))
ARENA = [sys.executable, "-m", "arena"]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
LEAGUE = """
bots: [house:random_bot]
games: 2
rules: {dice: 2}
marks: {beat: {random_bot: 70}, sound: 30}
"""


class State(NamedTuple):
    facts: list[Fact]
    blocks: list[bytes]  # a digest of each one's games
    marks: dict[str, float | None]
    holders: dict[str, int]  # by their tokens
    drafts: dict[str, tuple[int, str]]  # each one's revision and text, by its token


class Confirmed(NamedTuple):
    """What the server had said was stored, when a backup began."""

    uploads: int
    revisions: dict[str, int]


class Students:
    """They write to the server. Any answer but a success raises."""

    def __init__(self, address: str, tokens: list[str]) -> None:
        self._address = address
        self._tokens = tokens
        self.uploads = 0
        self.revisions = dict.fromkeys(tokens, 0)
        self.waits: list[float] = []
        self.are_done = threading.Event()

    def upload(self, number: int) -> None:
        source = Python().starter.read_text() + f"# upload {number}\n"
        self._post("upload", self._tokens[number % len(self._tokens)], "bot", "bot.py", source)
        self.uploads += 1

    def keep_typing(self) -> None:
        while not self.are_done.is_set():
            for token in self._tokens:
                revision = self.revisions[token]
                draft = {"files": [{"path": "bot.py", "text": draft_text(token, revision + 1)}], "revision": revision}
                answer = self._post("bench/draft.json", token, "draft", "draft.json", json.dumps(draft))
                self.revisions[token] = answer["revision"]
                time.sleep(SECONDS_BETWEEN_DRAFTS)

    def _post(self, route: str, token: str, field: str, file_name: str, text: str) -> Any:
        boundary, body = encode_multipart({field: FileStorage(io.BytesIO(text.encode()), file_name), "token": token})
        headers = {
            "Content-Type": f'multipart/form-data; boundary="{boundary}"',
            "Accept": "application/json",
            "Prefer": "respond-async",
        }
        started = time.perf_counter()
        with DIRECT.open(urllib.request.Request(self._address + route, body, headers)) as response:
            self.waits.append(time.perf_counter() - started)
            return json.load(response)


def draft_text(token: str, revision: int) -> str:
    return f"# revision {revision} of {token}\n" * 200


def output_of(*arguments: str | Path) -> str:
    return subprocess.run([*ARENA, *arguments], check=True, capture_output=True, encoding="utf-8-sig").stdout


def marked_class(file: Path) -> list[str]:
    """Write a league whose class has played a final. Returns the students' tokens."""
    file.parent.mkdir()
    file.write_text(LEAGUE)
    roster = file.with_name("class.csv")
    roster.write_text("name,id,bot\n" + "".join(f"Student {n},{1000 + n},bot{n}\n" for n in range(STUDENTS)))
    invitations = csv.DictReader(io.StringIO(output_of("invite", file, "--roster", roster)))
    submitted = LeaguePaths(file).submitted
    submitted.mkdir(parents=True, exist_ok=True)
    for number in range(STUDENTS):
        (submitted / f"bot{number}.py").write_text(Python().starter.read_text() + f"# student {number}\n")
    output_of("run", file)
    output_of("final", file)
    return [row["token"] for row in invitations]


def state_of(file: Path, tokens: list[str]) -> State:
    with open_league(LeaguePaths(file)) as league:
        marks = {grade.name: grade.mark for grade in marking.grades(league).rows}
        holders = {token: person.id for token in tokens if (person := holder_of(league, token))}
        drafts = {token: own_draft(league, person) for token, person in holders.items()}
        texts = {token: (draft.revision, draft.files[0].text) for token, draft in drafts.items() if draft}
        with league.results() as (store, _):
            games = [(stored.match, store.records(stored)) for stored in store.all_blocks()]
        blocks = [hashlib.sha256(repr(block).encode()).digest() for block in games]
        return State(league.ledger().facts, blocks, marks, holders, texts)


def differences(restored: State, confirmed: Confirmed, first: State, last: State) -> list[str]:
    uploads = sum(isinstance(fact, HandIn) and fact.source == "site" for fact in restored.facts)
    revisions = {token: revision for token, (revision, _) in restored.drafts.items()}
    is_right = {
        "facts": restored.facts == last.facts[: max(len(restored.facts), len(first.facts))],
        "games": restored.blocks == last.blocks[: max(len(restored.blocks), len(first.blocks))],
        "marks": restored.marks == last.marks,
        "tokens": restored.holders == last.holders,
        "uploads": uploads >= confirmed.uploads,
        "drafts' revisions": all(revisions.get(token, 0) >= least for token, least in confirmed.revisions.items()),
        "drafts": all(text == draft_text(token, revision) for token, (revision, text) in restored.drafts.items()),
    }
    return [what for what, verdict in is_right.items() if not verdict]


def take_backups(file: Path, students: Students) -> tuple[dict[Path, Confirmed], list[float]]:
    """Returns the archives, and the seconds that each took."""
    archives = {}
    seconds = []
    with ThreadPoolExecutor(1) as typist, ThreadPoolExecutor(1) as uploader:
        requests = [typist.submit(students.keep_typing)]
        try:
            for number in range(BACKUPS):
                if number % BACKUPS_FOR_EACH_UPLOAD == 0:
                    requests.append(uploader.submit(students.upload, number // BACKUPS_FOR_EACH_UPLOAD))
                archive = file.parent.with_name(f"{number}.zip")
                archives[archive] = Confirmed(students.uploads, dict(students.revisions))
                started = time.perf_counter()
                with open_league(LeaguePaths(file)) as league:
                    back_up(league, archive, lambda _: None)
                seconds.append(time.perf_counter() - started)
        finally:
            students.are_done.set()
    for request in requests:
        request.result()
    return archives, seconds


def main() -> None:
    with scratch_folder() as folder:
        file = folder / "league" / "class.yaml"
        tokens = marked_class(file)
        first = state_of(file, tokens)
        assert len(first.holders) == STUDENTS and any(first.marks.values())
        command = [*ARENA, "serve", str(file), "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                assert server.stdout
                students = Students(server.stdout.readline().split()[-1], tokens)
                archives, seconds = take_backups(file, students)
            finally:
                server.terminate()
        last = state_of(file, tokens)
        right = 0
        moments = set()
        for archive, confirmed in archives.items():
            with archive.open("rb") as stream:
                restored = state_of(restore(stream, archive.name, archive.with_suffix(""), lambda _: None).file, tokens)
            moments.add((len(restored.facts), len(restored.blocks)))
            wrong = differences(restored, confirmed, first, last)
            if wrong:
                print(f"{archive.name} differs in its {', '.join(wrong)}")
            else:
                right += 1
    print(f"{right} of {BACKUPS} backups restored to the same facts, marks, tokens, drafts and games")
    print(
        f"meanwhile the server stored {students.uploads} uploads, {sum(students.revisions.values())} drafts and "
        f"{len(last.blocks) - len(first.blocks)} blocks; the backups caught {len(moments)} states of facts and games"
    )
    print(f"a backup took {statistics.median(seconds):.2f} s, and at most {max(seconds):.2f} s")
    waits = students.waits
    print(f"no request failed; one took {statistics.median(waits) * 1000:.0f} ms, and at most {max(waits):.2f} s")
