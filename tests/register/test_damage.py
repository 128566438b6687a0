"""A damaged or lost register stops every marking command, and a kill or a full disk loses and doubles nothing."""

import os
import random
import resource
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from arena.cli import main
from arena.register.storage.register import Register
from tests.commands import command, refusal, write
from tests.disk_trouble import kills
from tests.register.helpers import AFTER, BEFORE, DEADLINE, LATER, work
from tests.support import ARENA

GRADEBOOK = "id,Dice\n1001,\n1002,\n1003,\n"


@pytest.fixture
def marked(course):
    """A class after its final. A team has 70 for late work, and an extension saves the third student's 100."""
    course.set(deadline=DEADLINE, marks={"sound": 100, "late_per_day": 0.1})
    course.invite(), course.entrants("team", "1001", "1002"), course.entrants("extend", "1003", AFTER)
    course.submit("Fjord", 1, "--at", LATER), course.submit("Comet", 2, "--at", BEFORE)
    course.submit("Comet", 3, "--at", AFTER), course.entrants("comment", "1003", "Good.")
    command("final", course.file, "-j", 1)
    assert course.grades("mark") == [70, 70, 100]
    course.register = course.league.results / "register.sqlite"
    return course


def afresh(*words):
    """Run a command as a new process would, which has read nothing yet. A traceback fails the test."""
    Register._last_reading = None
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def test_none_of_400_flipped_bits_changes_a_mark_unnoticed(marked):
    fill = ["grades", marked.file, "--into", write(marked.inbox / "book.csv", GRADEBOOK), "--column", "Dice"]
    right = afresh(*fill).stdout
    sound = marked.register.read_bytes()
    in_use = [position for position, byte in enumerate(sound) if byte]  # Most of a small file is empty.
    generator = random.Random(1)
    refused = 0
    for position in generator.sample(in_use, 400):
        damaged = bytearray(sound)
        damaged[position] ^= 1 << generator.randrange(8)
        marked.register.write_bytes(damaged)
        filled = afresh(*fill)
        if filled.exit_code:
            refused += 1
            assert filled.stdout == "" and "register.sqlite" in filled.stderr, (position, filled.stderr)
            assert afresh("verify", marked.file).exit_code, position
        else:
            assert filled.stdout == right, position
    assert refused > 100


def test_verify_covers_the_files_that_marking_never_reads(marked):
    sound = marked.register.read_bytes()
    marked.register.write_bytes(sound.replace(b"print('log of 2')", b"print('log of 9')"))
    assert afresh("grades", marked.file).exit_code == 0
    assert "doesn't match its hash" in command("verify", marked.file, status=1).stdout


@pytest.mark.parametrize("name", ["grades", "final", "run", "entrants list", "table"])
def test_a_lost_register_is_refused_and_not_made_again(marked, name):
    marked.register.unlink()
    assert "register.sqlite is missing" in refusal(*name.split(), marked.file)
    assert not marked.register.exists()


def test_a_register_that_is_older_than_the_results_is_refused(marked):
    older = marked.register.read_bytes()
    marked.submit("Comet", 4, "--late"), marked.run()
    marked.register.write_bytes(older)
    assert "is older than the results" in refusal("grades", marked.file)


def state_of(course):
    return course.entries(), course.playing(), [(event["kind"], event["text"]) for event in course.log()]


@pytest.mark.parametrize(
    "words",
    [["team", "1003", "1001"], ["rename", "1003", "Glacier"], ["use", "1003", "1"], ["drop", "1003"]],
    ids=lambda words: words[0],
)
def test_a_kill_at_any_step_leaves_a_decision_whole_or_not_made(marked, tmp_path, words):
    root = marked.league.root
    saved = shutil.copytree(root, tmp_path / "saved")
    before = state_of(marked)
    marked.entrants(*words)
    after = state_of(marked)

    def reset():
        shutil.rmtree(root)
        shutil.copytree(saved, root)

    typed = ["entrants", words[0], str(marked.file), *words[1:]]
    imports = (
        "from arena.cli import main; import arena.operations.people, arena.operations.work, arena.terminal.remedies"
    )
    action = f"sys.stdout = sys.stderr = open(os.devnull, 'w'); main({typed}, standalone_mode=False)"
    seen = []
    for _ in kills(imports, action, reset):
        marked.run()
        seen.append([before, after].index(state_of(marked)))
    assert seen == sorted(seen) and set(seen) == {0, 1}


def test_a_disk_that_fills_at_any_point_of_a_submission_loses_and_doubles_nothing(marked, tmp_path):
    root = marked.league.root
    saved = shutil.copytree(root, tmp_path / "saved")
    bot = write(marked.inbox / "large.py", work(4) + f"# {random.Random(1).randbytes(8000).hex()}\n")
    words = ["submit", bot, "--to", marked.file, "--name", "Comet", "--at", AFTER]
    statuses = []
    for room in range(marked.register.stat().st_size - 4096, marked.register.stat().st_size + 40_000, 4096):
        shutil.rmtree(root)
        shutil.copytree(saved, root)
        done = subprocess.run(
            [*ARENA, *words],
            capture_output=True,
            preexec_fn=lambda room=room: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        )
        assert b"Traceback" not in done.stderr
        statuses.append(done.returncode)
        if done.returncode:
            command(*words)
        assert [version["playing"] for version in marked.entries()["Comet"]["versions"]] == [False, False, True]
        assert sum(event["kind"] == "hand_in" for event in marked.log("Comet")) == 3
        command("verify", marked.file)
    assert set(statuses) == {0, 1}
