"""Plants bugs in the ledger, one at a time, and counts how many of them the test of random terms catches.

Each goes into a temporary copy of the package. Run it as `python -m benchmarks.planted_bugs [NUMBER...]`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
TEST = "tests/register/test_any_order.py"
_TESTS_FAILED = 1  # pytest's exit status


class Bug(NamedTuple):
    effect: str
    file: str
    right: str
    wrong: str


BUGS = [
    Bug(
        "an undated draft replaces an upload, with no question",
        "arena/register/ledger/work.py",
        'hand_in.source != "import" or hand_in.timing == "at"',
        "True",
    ),
    Bug(
        "whoever leaves a team keeps what a team-mate handed in before it",
        "arena/register/ledger/sharing.py",
        "own_stay.covers(moment) and mates_stay.covers(moment)",
        "mates_stay.covers(moment) and (own_stay.until is None or moment < own_stay.until)",
    ),
    Bug(
        "only the last attempt in a download is kept",
        "arena/course/downloads/download.py",
        "return Submission(sender, deliveries, latest)",
        "return Submission(sender, [latest], latest)",
    ),
    Bug(
        "refused work stays refused when its package is added",
        "arena/league/conditions.py",
        "_digest((tournament.packages, clocks,",
        "_digest((clocks,",
    ),
    Bug(
        "a run bit makes a new version",
        "arena/register/programs.py",
        "digest.update(file.data)",
        "digest.update(file.data + bytes([file.executable]))",
    ),
    Bug(
        "a late day always has 24 hours",
        "arena/register/ledger/lateness.py",
        "deadline.end.astimezone(deadline.start.tzinfo)",
        "deadline.end",
    ),
    Bug(
        "an extension gives less time than the class has",
        "arena/register/ledger/lateness.py",
        "return self.extension.end > self.league_deadline.end",
        "return True",
    ),
    Bug(
        "a comment on unmatched work is lost when the work is credited",
        "arena/register/ledger/ledger.py",
        "self._end_stay(sender, fact)",
        "self._end_stay(sender, fact); sender.comment = None",
    ),
    Bug(
        "bytes that are handed in again count from their last arrival",
        "arena/register/ledger/work.py",
        "earliest = min(hand_ins,",
        "earliest = max(hand_ins,",
    ),
    Bug(
        "work that couldn't be checked raises no question",
        "arena/register/ledger/work.py",
        'Question("unchecked", attempt.hand_in) for attempt in unchecked',
        'Question("unchecked", attempt.hand_in) for attempt in unchecked if attempt.state == "waiting"',
    ),
]


def fails_with(bug: Bug | None) -> bool:
    """Run the test on a copy of the package that has this bug, or none."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for part in "arena", "tests":
            shutil.copytree(ROOT / part, copy / part)
        shutil.copy(ROOT / "pyproject.toml", copy)
        if bug:
            source = (copy / bug.file).read_text()
            if source.count(bug.right) != 1:
                sys.exit(f"{bug.file} has changed, and no longer has just one place for this bug: {bug.effect}")
            (copy / bug.file).write_text(source.replace(bug.right, bug.wrong))
        run = subprocess.run(
            [sys.executable, "-m", "pytest", "-x", "-q", TEST],
            cwd=copy,
            env=os.environ | {"PYTHONPATH": folder},
            capture_output=True,
            text=True,
        )
    # A bug that only crashes would say nothing of the comparison with the model.
    is_caught = run.returncode == _TESTS_FAILED and "Disagreement: " in run.stdout
    if run.returncode and not is_caught:
        sys.exit(f"The test broke down:\n{run.stdout}{run.stderr}")
    return is_caught


def main() -> None:
    numbers = [int(number) for number in sys.argv[1:]] or range(1, len(BUGS) + 1)
    if fails_with(None):
        sys.exit(f"{TEST} fails with no bug planted.")
    caught = 0
    for number in numbers:
        bug = BUGS[number - 1]
        is_caught = fails_with(bug)
        caught += is_caught
        print(f"{number:2}  {'caught' if is_caught else 'missed'}  {bug.effect}", flush=True)
    print(f"Caught {caught} of {len(numbers)}.")


if __name__ == "__main__":
    main()
