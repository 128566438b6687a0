"""Marks follow from the facts: from who handed in what and when, and from what was decided."""

import shutil

import pytest

from tests.commands import command, refusal, write
from tests.disk_trouble import contents
from tests.register.helpers import AFTER, BEFORE, DEADLINE, KEYS, LATER, ROSTER, work
from tests.support import bot_of_token

MARKS = {"sound": 100, "late_per_day": 0.1}


def test_undoing_a_team_gives_the_work_back_to_its_author(course):
    course.set(marks=MARKS), course.sync(), course.submit("Fjord", 1), course.run()
    before = course.grades("bot", "status", "mark")
    assert before[:2] == [("Fjord", "rated", 100), ("Lantern", "missing", 0)]
    course.entrants("team", "1002", "1001")
    assert course.grades("mark")[:2] == [100, 100]
    course.entrants("team", "1001", "--undo")
    assert course.grades("bot", "status", "mark") == before and "Nothing to play" in course.run()


def test_whoever_leaves_keeps_what_the_team_handed_in_but_not_its_extension(course):
    course.set(marks=MARKS, deadline=DEADLINE), course.sync()
    course.entrants("team", "1001", "1002"), course.entrants("extend", "1001", LATER)
    course.submit("Fjord", 1, "--at", AFTER), course.run()
    assert course.grades("mark")[:2] == [100, 100]
    course.entrants("team", "1002", "--undo"), course.run()
    assert course.playing() == {"Fjord.py": work(1), "Lantern.py": work(1)}
    assert course.grades("mark")[:2] == [100, 90]


def test_a_copy_in_which_every_file_can_be_run_changes_nothing(course, tmp_path):
    listed = course.league.bot("listed.py", work(0))
    course.set(marks=MARKS, deadline=DEADLINE, bots=["house:honest", listed]), course.sync()
    course.submit("Fjord", 1, "--at", LATER)
    write(course.inbox / "two" / "bot.py", work(2)), write(course.inbox / "two" / "notes.txt", "notes")
    command("submit", course.inbox / "two", "--to", course.file, "--name", "Lantern", "--at", AFTER)
    course.run()
    entries, log = course.entries(), course.log()

    course.move_to(shutil.copytree(course.league.root, tmp_path / "stick", copy_function=shutil.copyfile))
    for path in course.league.root.rglob("*"):
        path.chmod(0o755)
    assert "Nothing to play" in course.run()
    assert (course.entries(), course.log(), course.grades("mark")) == (entries, log, [70, 90, 0])


@pytest.mark.parametrize(
    ("deadline", "handed_in", "days"),
    [
        ("2020-10-24 23:59", "2020-10-25 23:30", 1),  # The clocks go back, so this is 24.5 hours.
        ("2020-10-24 23:59", "2020-10-26 00:00", 2),
        ("2020-03-28 23:59", "2020-03-29 23:59", 1),  # They go forward.
        ("2020-03-28 23:59", "2020-03-30 00:00", 2),
    ],
)
def test_a_late_day_ends_at_the_deadlines_clock_time(course, deadline, handed_in, days):
    course.set(deadline=f"{deadline} Europe/Oslo"), course.sync()
    course.submit("Fjord", 1, "--at", f"{handed_in} Europe/Oslo"), course.run()
    assert course.grades("days_late")[0] == days


def test_an_extension_never_gives_less_time_than_the_class_has(course):
    course.set(deadline=DEADLINE), course.sync(), course.entrants("extend", "1001", AFTER)
    course.set(deadline="2020-03-08 23:59 Europe/Oslo")
    course.submit("Fjord", 1, "--at", "2020-03-07 12:00 Europe/Oslo"), course.run()
    assert course.grades("days_late")[0] == 0


def test_late_with_no_time_from_somebody_with_an_extension_is_a_question(course):
    course.set(marks=MARKS, deadline=DEADLINE), course.sync(), course.entrants("extend", "1001", LATER)
    course.import_({"bergase_LATE_1001_51_bot.py": 1, "chenbo_LATE_1002_52_bot.py": 2}, "--late"), course.run()
    assert course.grades("mark", "computed")[:2] == [(None, 90), (90, 90)]
    assert "entrants excuse" in command("grades", course.file).stderr
    course.entrants("excuse", "1001")
    assert course.grades("mark", "questions")[0] == (100, [])


def test_a_file_that_is_copied_in_counts_from_when_it_is_first_seen(course):
    course.set(marks=MARKS, deadline=DEADLINE), course.sync(), course.submit("Fjord", 1, "--at", BEFORE)
    write(course.submitted / "Fjord.py", work(2))
    assert [version["late"] for version in course.entries()["Fjord"]["versions"]] == [False, True]
    assert "a copy into the folder" in course.log("Fjord")[-1]["text"]


def test_last_years_bots_are_named_and_not_played_when_the_results_have_gone(course):
    course.sync(), course.submit("Fjord", 1), course.submit("Lantern", 2), course.run()
    shutil.rmtree(course.league.results)
    said = course.run()
    assert "don't play: Fjord and Lantern" in said and "arena next" in said
    assert {bot["name"] for bot in course.json("table")["bots"]} == {"honest", "threshold"}
    assert course.entries() == {} and set(course.playing()) == {"Fjord.py", "Lantern.py"}
    (course.submitted / ".register").unlink()
    assert "Fjord and Lantern joined" in course.run()


def test_the_log_tells_every_hand_in_and_decision_in_order(course):
    course.set(deadline=DEADLINE), course.sync()
    course.submit("Fjord", 1, "--at", AFTER)
    broken = write(course.inbox / "broken.py", "x(")
    command("submit", broken, "--to", course.file, "--name", "Fjord", "--late", status=1)
    course.entrants("extend", "1001", LATER), course.entrants("extend", "1001", "--undo")
    course.entrants("comment", "1002", "=Well \x1b[31mdone"), course.entrants("rename", "1001", "Glacier")
    events = course.log("1001")
    assert [list(event) for event in events] == [["time", "by", "kind", "who", "text"]] * len(events)
    assert [event["kind"] for event in events] == ["hand_in", "sync", "hand_in", "extend", "extend", "rename"]
    assert {(event["by"], event["who"]) for event in events} == {("organiser", "Åse Berg (1001)")}
    assert events[0]["time"] == "2020-03-03T22:59:00Z" and "1 day late" in events[0]["text"]
    assert "refused" in events[2]["text"]
    everything = course.entrants("log")
    assert "Well" in everything and "\x1b" not in everything and len(course.log()) == len(events) + 3


@pytest.mark.parametrize(
    "words",
    [
        ["rename", "1001", "Glacier"],
        ["team", "1002", "1001"],
        ["extend", "1001", LATER],
        ["excuse", "1001"],
        ["use", "1001", 1],
        ["drop", "1001"],
        ["comment", "1001", "Good."],
        ["erase", "1001", "--yes"],
    ],
    ids=lambda words: words[0],
)
def test_a_dry_run_says_what_the_command_would_and_changes_nothing(course, words):
    course.set(deadline=DEADLINE), course.sync(), course.submit("Fjord", 1, "--at", BEFORE)
    course.submit("Fjord", 2, "--at", AFTER)
    before = contents(course.league.root)
    foretold = course.entrants(*words, "--dry-run")
    assert contents(course.league.root) == before
    assert course.entrants(*words) == foretold and contents(course.league.root) != before


def test_the_next_assignment_has_the_people_and_none_of_the_work(course):
    listed = course.league.bot("listed.py", work(0))
    course.file.write_text(f"# Dice\nbots: [house:honest, {listed}]\nDeadline: {DEADLINE}  # sharp\ngames: 4\n")
    tokens = course.invite()
    course.entrants("team", "1001", "1002"), course.entrants("extend", "1001", LATER), course.entrants("drop", "1003")
    course.submit("Fjord", 1, "--at", BEFORE), course.entrants("comment", "1001", "Good.")
    second = course.league.root / "term two" / "second.yaml"
    command("next", course.file, second)
    assert second.read_text() == (
        '# Dice\nbots: [house:honest, "../tournaments/../bots/listed.py"]\nDeadline:   # sharp\ngames: 4\n'
    )
    assert "already exists" in refusal("next", course.file, second)
    assert [bot_of_token(second, tokens[student]) for student in tokens] == ["Fjord", "Fjord", None]

    course.file = second
    entries = course.entries()
    assert [person["id"] for person in entries["Fjord"]["people"]] == ["1001", "1002"] and entries["Comet"]["dropped"]
    assert (entries["Fjord"]["versions"], entries["Fjord"]["deadline"]) == ([], None)
    assert "Added" not in course.sync(ROSTER) and "a new league of 2 bots" in course.run()


def test_a_new_class_leaves_the_students_behind(course):
    token = course.invite()["1001"]
    next_year = course.file.with_name("next.yaml")
    command("next", course.file, next_year, "--new-class")
    course.file = next_year
    assert course.entries() == {} and bot_of_token(next_year, token) is None
    assert f"games: {KEYS['games']}" in next_year.read_text()
