"""The workbench: how often a try is right about a change, and how long it takes, alone and for a whole class."""

import argparse
import contextlib
import csv
import io
import json
import math
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from arena.lab.tries.result import MOST_LOOKS
from arena.languages.python import Python
from benchmarks.common import ARENA, scratch_folder
from benchmarks.deadline import DIRECT, output_of

STUDENTS = 30
STARTER = Python().starter.read_text()
IMPROVED = STARTER.replace('"doubt", 0.25', '"doubt", 0.1')  # the edit that it suggests, worth about 100 Elo


class Wait(NamedTuple):
    seconds: float
    places: list[int]  # in the queue, as it was shown
    answer: dict[str, Any]

    @property
    def change(self) -> str:
        """The verdict against the try before."""
        return str(self.answer["previous"]["verdict"])


def ask(address: str, token: str, source: str | None = None) -> Any:
    """Send a request. With a source it is a POST, whose comment makes the code unlike any other."""
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json", "Prefer": "respond-async"}
    body = None
    if source is not None:
        file = FileStorage(io.BytesIO(f"{source}# {time.time_ns()}\n".encode()), "bot.py")
        boundary, body = encode_multipart({"bot": file} if source else {})
        headers["Content-Type"] = f'multipart/form-data; boundary="{boundary}"'
    with DIRECT.open(urllib.request.Request(address, body, headers)) as response:
        return json.load(response)


def wait_for(site: str, route: str, token: str, source: str) -> Wait:
    """Send a bot, and ask for its result as often as the page does."""
    started = time.perf_counter()
    places = []
    answer = ask(site + route, token, source)
    while answer["ok"] is None:
        places.append(answer.get("place", 0))
        time.sleep(1 if places[-1] > 2 else 0.15)
        answer = ask(site + answer["report"], token)
    assert answer["ok"], answer
    return Wait(time.perf_counter() - started, [place for place in places if place], answer)


@contextlib.contextmanager
def idle_league(people: int) -> Iterator[tuple[str, list[str]]]:
    with scratch_folder() as folder:
        file, roster = folder / "class.yaml", folder / "class.csv"
        file.write_text("bots: [house:honest, house:threshold]\n")
        roster.write_text("name,id\n" + "".join(f"Student {n},{n}\n" for n in range(people)))
        tokens = [row["token"] for row in csv.DictReader(io.StringIO(output_of("invite", file, "--roster", roster)))]
        output_of("run", file)
        command = [ARENA, "serve", str(file), "--port", "0", "--tries", "10000"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().split()[-1], tokens
            finally:
                server.terminate()


def describe(waits: list[Wait]) -> str:
    seconds = [wait.seconds for wait in waits]
    against_the_rival = statistics.median(wait.answer["games"] for wait in waits)
    against_the_last = statistics.median(wait.answer["previous"]["games"] for wait in waits)
    games = f"{against_the_rival:.0f} games against the rival and {against_the_last:.0f} against the try before"
    return f"median {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} s; {games}"


def measure_a_change(site: str, token: str, times: int) -> None:
    """Make the edit and undo it in turn. Undoing it is a try of its own, which should be called worse."""
    wait_for(site, "try", token, STARTER)
    made = []
    undone = []
    for _ in range(times):
        made.append(wait_for(site, "try", token, IMPROVED))
        undone.append(wait_for(site, "try", token, STARTER))
    wins = sum(wait.answer["previous"]["wins"] for wait in made)
    games = sum(wait.answer["previous"]["games"] for wait in made)
    elo = 400 * math.log10(wins / (games - wins))
    better = [wait for wait in made if wait.change == "stronger"]
    in_time = sum(wait.seconds <= 3 for wait in better)
    print(f"a change of {elo:.0f} Elo was called better {len(better)} times in {times}, {in_time} of them within 3 s")
    print(f"  {describe(made)}")
    print(f"  undoing it was called worse {sum(wait.change == 'weaker' for wait in undone)} times")


def measure_no_change(site: str, token: str, times: int) -> None:
    """Edit only a comment, and press Play more as often as it can be."""
    # The starter has no luck of its own, so against itself it would win exactly half of the games.
    unsteady = "import random\n" + STARTER.replace("< DOUBT", "< DOUBT * 2 * random.random()")
    wait_for(site, "try", token, unsteady)
    at_once = 0
    at_any_look = 0
    for _ in range(times):
        looks = [wait_for(site, "try", token, unsteady)]
        while len(looks) < MOST_LOOKS and looks[-1].change == "undecided":
            looks.append(wait_for(site, f"{looks[0].answer['address']}/more", token, ""))
        at_once += looks[0].change != "undecided"
        at_any_look += looks[-1].change != "undecided"
    print(f"no change was called better or worse {at_once} times in {times}, and {at_any_look} with every Play more")


def measure_a_rush(site: str, tokens: list[str], uploaders: list[str]) -> None:
    """Have a class try the edit at once. Each has tried before, so each try plays two rivals."""
    with ThreadPoolExecutor(len(tokens)) as pool:
        list(pool.map(lambda token: wait_for(site, "try", token, STARTER), tokens))
        rush = [pool.submit(wait_for, site, "try", token, IMPROVED) for token in tokens]
        time.sleep(3)
        started = time.perf_counter()
        ask(site + "upload", uploaders[0], STARTER)
        receipt = time.perf_counter() - started
        checked = wait_for(site, "upload", uploaders[1], STARTER).seconds
        waits = [student.result() for student in rush]
    print(f"{len(tokens)} at once: {describe(waits)}")
    print(f"  {sum(wait.change == 'stronger' for wait in waits)} were called better")
    queued = [wait.places for wait in waits if wait.places]
    rose = sum(places != sorted(places, reverse=True) for places in queued)
    print(f"  {len(queued)} were shown a place in the queue, up to {max(map(max, queued))}; {rose} saw it rise")
    print(f"  an upload got its receipt in {receipt * 1000:.0f} ms, and another its verdict in {checked:.1f} s")


def main(changes: int = 100, no_changes: int = 100, students: int = STUDENTS) -> None:
    with idle_league(students + 2) as (site, (first, second, *tokens)):
        DIRECT.open(urllib.request.Request(site + "bench.html", headers={"Authorization": f"Bearer {first}"})).close()
        if changes:
            measure_a_change(site, first, changes)
        if no_changes:
            measure_no_change(site, second, no_changes)
        if students:
            measure_a_rush(site, tokens, [first, second])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changes", type=int, default=100, help="tries of an edit that helps")
    parser.add_argument("--no-changes", type=int, default=100, help="tries of an edit that changes nothing")
    parser.add_argument("--students", type=int, default=STUDENTS, help="who try at once")
    main(**vars(parser.parse_args()))
