"""How long the console's class table and a student's page take, in a class of 1,000 whose bots all have stored games.

The hand-ins are those of the `ledger` benchmark, and the games are synthetic. The pages are asked of the site's
application in this process, where nothing plays meanwhile.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import yaml

from arena.config.paths import LeaguePaths
from arena.course.people.details import Details
from arena.league import open_league
from arena.operations import people
from arena.operations.invitations import confirm_delivery
from arena.operations.staff import invite_staff
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from benchmarks.common import scratch_folder
from benchmarks.ledger import HAND_INS, STUDENTS, add_accepted_upload, enter_class
from benchmarks.synthetic import store_games

_REPEATS = 3
_MOST_SECONDS_FOR_MARKS = 60
_CLASS_TABLE = "/console.html"
_LEAGUE = {
    "bots": ["house:honest", "house:threshold"],
    "games": 20,
    "matches_per_bot": 10,
    "deadline": "2020-03-01 23:59 UTC",
    "marks": {"beat": {"honest": 20, "threshold": 30}, "rank": 30, "sound": 20, "late_per_day": 0.1},
}


def main() -> None:
    with scratch_folder() as folder:
        measure(build_class(folder))


def build_class(folder: Path) -> Path:
    """Returns the tournament file."""
    file = folder / "class.yaml"
    file.write_text(yaml.safe_dump(_LEAGUE))
    students = [
        Details(f"Student {number:04}", (f"7{number:05}",), email=f"student{number}@example.org")
        for number in range(STUDENTS)
    ]
    enter_class(file, students)
    with open_league(LeaguePaths(file)) as league:  # A league holds 1,000 bots, so a team makes room for the baselines.
        host, *guests = [person.id for person in league.ledger().people()[:3]]
        people.form_team(league, host, guests)
    store_games(file)
    return file


def measure(file: Path) -> None:
    print(f"{STUDENTS:,} students of {HAND_INS} hand-ins each, with {_LEAGUE['matches_per_bot']} matches for each bot")
    desk = _Desk(file)
    pages = {"the class table": _CLASS_TABLE, "a student's page": f"/console/students/{desk.student}.html"}
    changes: dict[str, Callable[[], object]] = {
        "with no change": lambda: None,
        "after a decision": desk.comment,
        "after a hand-in and its games": desk.hand_in_and_play,
    }
    for name, address in pages.items():
        print(f"{name}, the first time after the server starts: {desk.seconds_for(address):.2f} s")
        desk.wait_for_marks()
    for change, make_it in changes.items():
        for name, address in pages.items():
            seconds = []
            waits = []
            for _ in range(_REPEATS):
                make_it()
                seconds.append(desk.seconds_for(address))
                if address == _CLASS_TABLE:
                    waits.append(desk.wait_for_marks())
            line = f"{name}, {change}: {statistics.median(seconds):.2f} s, and at most {max(seconds):.2f} s"
            print(line + (f"; its marks follow within {max(waits):.1f} s" if any(waits) else ""))
    desk.seconds_for(_CLASS_TABLE)
    desk.wait_for_marks()  # The league is still being rated, and its folder is about to be removed.


class _Desk:
    """A teacher who asks for pages, and the changes that happen between them."""

    def __init__(self, file: Path) -> None:
        self._paths = LeaguePaths(file)
        self._changes = 0
        self._page = ""
        with open_league(self._paths) as league:
            invitations = invite_staff(league, "Teacher", "teacher", replace=True)
            confirm_delivery(league, invitations)
            self.student = league.ledger().people()[STUDENTS // 2].id
        self._headers = {"Authorization": f"Bearer {invitations.made[0].token}", "Accept": "text/html"}
        self._client = create_app(LiveLeague(self._paths, ServerOptions())).test_client()

    def seconds_for(self, address: str) -> float:
        started = time.perf_counter()
        with self._client.get(address, headers=self._headers) as response:
            self._page = response.get_data(as_text=True)
            seconds = time.perf_counter() - started
        if response.status_code != 200:
            raise SystemExit(f"{address} answered {response.status}")
        return seconds

    def wait_for_marks(self) -> float:
        """Ask for the class table once a second, as its open page does, until it has the latest marks."""
        if "data-under-way" not in self._page:
            return 0
        started = time.perf_counter()
        while "data-under-way" in self._page:
            if time.perf_counter() - started > _MOST_SECONDS_FOR_MARKS:
                raise SystemExit(f"The class table's marks didn't come within {_MOST_SECONDS_FOR_MARKS} s.")
            time.sleep(1)
            self.seconds_for(_CLASS_TABLE)
        if "The median is" not in self._page:
            raise SystemExit("The class table shows no marks.")
        return time.perf_counter() - started

    def comment(self) -> None:
        self._changes += 1
        with open_league(self._paths) as league:
            people.comment(league, self.student, f"Comment {self._changes}")
        self._forget_the_ledger()

    def hand_in_and_play(self) -> None:
        self._changes += 1
        with open_league(self._paths) as league, league.changing("upload") as change:
            add_accepted_upload(change, change.person(self.student), HAND_INS + self._changes)
        store_games(self._paths.file)
        self._forget_the_ledger()

    def _forget_the_ledger(self) -> None:
        """Leave the page to work out everybody's versions, as it must when another process has made the change."""
        with open_league(self._paths) as league:
            league.register.share(league.register.own_ledger(), league.register.head())


if __name__ == "__main__":
    main()
