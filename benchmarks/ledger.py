"""A class of 1,000 with 20 hand-ins each: how long listing and marking it take, and whether they hold up an upload.

The hand-ins are written straight into the register, as if each had been uploaded and had passed. The final is played.
"""

import statistics
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

from arena.config.paths import LeaguePaths
from arena.course.checking import uploaded_program
from arena.course.people.details import Details
from arena.league import open_league
from arena.operations import people
from arena.operations.entrant.uploads import QUOTA_MEGABYTES, upload
from arena.program import File
from arena.register.change import Change, now
from arena.register.ledger.facts import Checked, HandIn
from arena.register.ledger.people import Person
from arena.register.programs import digest_of
from arena.register.storage.files import SentFile
from benchmarks.common import ARENA, BOTS, scratch_folder, seconds_for

STUDENTS = 1000
HAND_INS = 20
_REPEATS = 7
_DEADLINE = datetime(2020, 3, 1, 23, 59, tzinfo=UTC)
_LEAGUE = {"bots": [], "games": 2, "matches_per_bot": 2, "deadline": f"{_DEADLINE:%Y-%m-%d %H:%M} UTC"}
_SOURCE = (BOTS / "thinker.py").read_bytes()


def main() -> None:
    with scratch_folder() as folder:
        measure(build_class(folder))


def build_class(folder: Path) -> Path:
    """Returns the tournament file."""
    file = folder / "class.yaml"
    file.write_text(yaml.safe_dump(_LEAGUE))
    students = [Details(f"Student {number:04}", (f"7{number:05}",)) for number in range(STUDENTS)]
    enter_class(file, students)
    seconds_for(ARENA, "final", file)
    # Under these marks the final itself would play on for hours, to tell 1,000 bots of one strength apart.
    file.write_text(yaml.safe_dump(_LEAGUE | {"marks": {"rank": 50, "sound": 50, "late_per_day": 0.1}}))
    rows = [f"{student.name},{student.id}," for student in students]
    file.with_name("gradebook.csv").write_text("\n".join(["name,id,Dice", *rows]))
    return file


def enter_class(file: Path, students: list[Details]) -> None:
    """Enrol the students, and give each their hand-ins."""
    with open_league(LeaguePaths(file)) as league:
        people.sync(league, students)
        with league.changing("upload") as change:
            for attempt in range(HAND_INS):
                for person in change.ledger.people():
                    add_accepted_upload(change, person, attempt)


def measure(file: Path) -> None:
    size = (LeaguePaths(file).results / "register.sqlite").stat().st_size
    print(f"{STUDENTS:,} students of {HAND_INS} hand-ins each, in a register of {size / 1e6:.0f} MB")
    commands = {
        "entrants list": [ARENA, "entrants", "list", str(file)],
        "grades --into": [
            ARENA,
            "grades",
            str(file),
            "--into",
            str(file.with_name("gradebook.csv")),
            "--column",
            "Dice",
            "--current",
        ],
    }
    for name, command in commands.items():
        seconds = [seconds_for(*command) for _ in range(_REPEATS)]
        print(f"{name}: {statistics.median(seconds):.2f} s, and at most {max(seconds):.2f} s")
    with open_league(LeaguePaths(file)) as league:
        senders = [person.id for person in league.ledger().people()]
    _show_uploads("alone", [_seconds_to_upload(file, senders.pop()) for _ in range(20)])
    for name, command in commands.items():
        seconds = []
        for _ in range(_REPEATS):
            with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as reader:
                while reader.poll() is None:
                    seconds.append(_seconds_to_upload(file, senders.pop()))
        _show_uploads(f"during {name}", seconds)


def add_accepted_upload(change: Change, person: Person, attempt: int) -> None:
    """One student in twenty hands in their last version a day late."""
    source = _SOURCE + f"# {person.id} {attempt}\n".encode()
    program = uploaded_program([File("bot.py", False, source)])
    days_to_spare = HAND_INS - attempt - (2 if person.id % 20 == 0 else 0)
    hand_in = HandIn(
        senders=(person.id,), source="site", arrived=_DEADLINE - timedelta(days=days_to_spare), timing="at"
    )
    files = change.register.files
    hand_in = change.add_hand_in(hand_in, [files.keep(SentFile.of("bot.py", source))], "bot.py")
    check = Checked(
        hand_in=hand_in.id, outcome="accepted", digest=digest_of(program), program=files.keep_program(program)
    )
    change.attach_report(change.add(check), "It passed.")


def _seconds_to_upload(file: Path, sender: int) -> float:
    started = time.perf_counter()
    with open_league(LeaguePaths(file)) as league:
        upload(league, sender, [SentFile.of("bot.py", _SOURCE + b"# %d\n" % sender)], now(), QUOTA_MEGABYTES)
    return time.perf_counter() - started


def _show_uploads(when: str, seconds: list[float]) -> None:
    median = 1000 * statistics.median(seconds)
    print(f"{len(seconds)} uploads {when}: stored in {median:.0f} ms, and at most {1000 * max(seconds):.0f} ms")
