"""A download from each course site, imported as a teacher would."""

import json
import re
import shlex
from dataclasses import replace

import pytest

from arena.config.paths import LeaguePaths
from arena.course import checking
from arena.course.people.details import Details
from arena.course.people.finding import details_of
from arena.course.people.matching import match_gradebook
from arena.course.people.remedies import ChooseColumn, ExportAgain
from arena.league import open_league
from arena.terminal.remedies import as_command
from arena.text import for_a_shell
from tests.commands import command, refusal, write
from tests.course.test_download import zipped
from tests.register.helpers import Course, work

CLASS = "name,id,email\nAnn Lee,7,alee@x.edu\nBob Ray,8,bray@x.edu\nCy Fox,9,cfox@x.edu\n"
TEAMS = "name,id,team\nAnn Lee,7,\nBob Ray,8,Team Red\nCy Fox,9,Team Red\n"
WORKSHEET = "Identifier,Full name,ID number\nParticipant 7,Ann Lee,8\nParticipant 8,Bob Ray,7\n"
DEADLINE = "2020-03-01 21:30 Europe/Oslo"
_PASSED = []


class Teacher(Course):
    def imports(self, files, *options, roster=None):
        """A file whose content is one word is a bot with that mark."""
        contents = {path: work(each) if each.isalnum() else each for path, each in files.items()}
        download = write(self.inbox / "the download.zip", zipped(contents))
        options += ("--roster", self.roster(roster)) if roster else ()
        done = command("import", download, "--to", self.file, "--format", "json", *options)
        self.said = done.stderr
        return json.loads(done.stdout)

    def pastes(self, line, who):
        return command(*[who if each == "WHO" else each for each in shlex.split(line)[1:]]).stdout

    def credited(self):
        """The mark of the bot that plays for each person."""
        with open_league(LeaguePaths(self.file)) as league:
            return {
                person.name: mark_of(league.program_of(league.work(entry).playing))
                for entry in league.ledger().entries()
                for person in entry.members
            }


def mark_of(program):
    return program and re.search(r"log of (\w+)", program.files[0].data.decode())[1]


@pytest.fixture
def teacher(league, monkeypatch):
    """All of these bots pass, so one check does for them all."""
    check_bot = checking.check_bot

    def check(bot, *arguments, **options):
        if not _PASSED:
            _PASSED.append(check_bot(bot, *arguments, **options))
        return replace(_PASSED[0], bot=bot, program=bot.program)

    monkeypatch.setattr(checking, "check_bot", check)
    return Teacher(league)


def column(done, *keys):
    return [tuple(each[key] for key in keys) for each in done["entries"]]


def test_canvass_anonymous_work_goes_to_its_authors_once_they_are_named(teacher):
    done = teacher.imports({"anon_aB3x9_5001_bot.py": "a", "LATE_anon_24680_5002_bot.py": "b"}, roster=CLASS)
    assert column(done, "name", "id", "late") == [("anon_24680", None, True), ("anon_aB3x9", None, False)]
    assert "a download from Canvas" in teacher.said
    assert "Once Canvas shows the names" in teacher.said
    done = teacher.imports({"leeann_7_5001_bot.py": "a", "raybob_LATE_8_5002_bot.py": "b"})
    assert column(done, "name", "late", "result") == [("Ann Lee", False, "unchanged"), ("Bob Ray", True, "unchanged")]
    assert teacher.credited() == {"Ann Lee": "a", "Bob Ray": "b", "Cy Fox": None}


@pytest.mark.parametrize(
    "path",
    [
        "teamred_9_5001_bot.py",
        "Team Red_7_assignsubmission_file/bot.py",
        "HW_3_Team Red_attempt_2020-03-01-21-04-55_bot.py",
        "7-902 - Team Red - Cy Fox - Mar 1, 2020 904 PM/bot.py",
        "dice-submissions/dice-team-red/bot.py",
    ],
)
def test_a_groups_work_is_its_members_and_nobody_elses(teacher, path):
    done = teacher.imports({path: "red"}, roster=TEAMS)
    assert (done["unmatched"], [each["name"] for each in done["missing"]]) == ([], ["Ann Lee"])
    assert teacher.credited() == {"Ann Lee": None, "Bob Ray": "red", "Cy Fox": "red"}
    assert column(teacher.imports({path: "red2"}), "result") == [("replaced",)]
    assert teacher.credited() == {"Ann Lee": None, "Bob Ray": "red2", "Cy Fox": "red2"}


def test_a_canvas_group_that_the_list_lacks_is_pointed_out(teacher):
    teacher.imports({"teamred_8_5001_bot.py": "red"}, roster=CLASS)
    teacher.pastes(re.search(r"It may be a group's\.\s+To make them one team: (.*)", teacher.said)[1], "Cy Fox")
    assert teacher.credited() == {"Ann Lee": None, "Bob Ray": "red", "Cy Fox": "red"}


@pytest.mark.parametrize("roster", [CLASS, WORKSHEET + "Participant 9,Cy Fox,9\n"], ids=["list", "worksheet"])
def test_a_moodle_group_that_the_list_lacks_waits_for_the_teachers_word(teacher, roster):
    files = {"Team Red_7_assignsubmission_file/bot.py": "red", "Default group_assignsubmission_file/bot.py": "rest"}
    rest, red = (each["command"] for each in teacher.imports(files, roster=roster)["unmatched"])
    assert teacher.credited()["Ann Lee"] is None
    teacher.pastes(rest, "Ann Lee")
    teacher.pastes(red + " --credit 'Team Red' 'Cy Fox'", "Bob Ray")
    assert teacher.credited() == {"Ann Lee": "rest", "Bob Ray": "red", "Cy Fox": "red"}
    done = teacher.imports(files | {"Team Red_7_assignsubmission_file/bot.py": "red2"}, roster=roster)
    assert done["unmatched"] == done["missing"] == []
    assert teacher.credited() == {"Ann Lee": "rest", "Bob Ray": "red2", "Cy Fox": "red2"}


def test_a_moodle_group_that_came_before_the_list_is_not_the_participant_with_its_number(teacher):
    files = {"Team Red_7_assignsubmission_file/bot.py": "red"}
    teacher.imports(files)
    teacher.imports(files, roster="Identifier,Full name,Group\nParticipant 7,Ann Lee,\nParticipant 8,Bob Ray,Team Red")
    assert teacher.credited() == {"Ann Lee": None, "Bob Ray": "red"}


def test_moodles_numbers_are_not_the_schools_ids(teacher):
    done = teacher.imports({"Ann Lee_7_assignsubmission_file/bot.py": "a"}, roster=WORKSHEET)
    assert column(done, "name", "id", "site_id") == [("Ann Lee", "8", "7")]


@pytest.mark.parametrize("blind_list", [None, "ID,Status\nTeilnehmer/in7,\nTeilnehmer/in8,\n"])
@pytest.mark.parametrize("class_list", [None, "name,id\nAnn Lee,8\nBob Ray,7\n"])
def test_moodles_blind_work_goes_to_its_authors_by_the_worksheet(teacher, class_list, blind_list):
    if class_list:
        teacher.sync(class_list)
    files = {"Teilnehmerin_7_assignsubmission_file/bot.py": "a", "Teilnehmerin_8_assignsubmission_file/bot.py": "b"}
    assert column(teacher.imports(files, roster=blind_list), "name") == [("Participant 7",), ("Participant 8",)]
    teacher.sync(WORKSHEET)
    assert teacher.credited() == {"Ann Lee": "a", "Bob Ray": "b"}


def test_blackboard(teacher):
    teacher.set(deadline=DEADLINE)
    ann, ann_again, bob = (
        f"HW_3_{each}"
        for each in (
            "alee_attempt_2020-03-01-20-00-00",
            "alee_attempt_2020-03-01-21-04-55",
            "b_ray_attempt_2020-03-01-22-00-00",
        )
    )
    files = {
        f"{ann}.txt": "Name: Ann Lee (alee)\n",
        f"{ann}_bot.py": "old",
        f"{ann_again}.txt": "Name: Ann Lee (alee)\n",
        f"{ann_again}_bot.py": "a",
        f"{ann_again}_report.pdf": "%PDF",
        f"{bob}.txt": f"Name: Bob Ray (b_ray)\r\nFiles:\r\n\tOriginal filename: bot.py\r\n\tFilename: {bob}_b.x\r\n",
        f"{bob}_b.x": "b",
    }
    done = teacher.imports(files, "--late")
    assert column(done, "name", "id", "late") == [("Ann Lee", "alee", False), ("Bob Ray", "b_ray", True)]
    assert (done["site"], teacher.credited()) == ("blackboard", {"Ann Lee": "a", "Bob Ray": "b"})
    anns_entry = teacher.entries()[done["entries"][0]["bot"]]
    versions = [(version["arrived"], version["playing"]) for version in anns_entry["versions"]]
    assert versions == [("2020-03-01T19:00:00Z", False), ("2020-03-01T20:04:55Z", True)]


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(teacher, joint):
    teacher.set(deadline=DEADLINE)
    files = {
        f"4411-902 - Ann Lee - Mar 1, 2020 1104 AM{joint}bot.py": "old",
        f"4411-902 - Ann Lee - Mar 1, 2020 904 PM{joint}bot.py": "a",
        f"4411-902 - Ann Lee - Mar 2, 2020 904 PM{joint}report.pdf": "%PDF",
        f"7-902 - Bob Ray - Mar 2, 2020 1204 AM{joint}bot.py": "b",
        "index.html": "<html>",
    }
    done = teacher.imports(files, "--late", roster=CLASS)
    assert (done["site"], column(done, "id", "late")) == ("brightspace", [("7", False), ("8", True)])
    assert teacher.credited() == {"Ann Lee": "a", "Bob Ray": "b", "Cy Fox": None}


def test_hand_ins_that_cant_be_put_in_order_are_refused(teacher):
    files = {f"1-2 - Ann Lee - {day} mars 2020 2104/bot.py": work(day) for day in (1, 2)}
    download = write(teacher.inbox / "download.zip", zipped(files))
    assert "can't tell which hand-in of Ann Lee" in refusal("import", download, "--to", teacher.file)


def test_namesakes_are_settled_by_the_command_that_is_shown(teacher):
    files = {f"{id}-902 - Ann Lee - Mar 1, 2020 904 PM/bot.py": f"a{id}" for id in (41, 42)}
    teacher.set(deadline=DEADLINE)
    done = teacher.imports(files, "--late", roster="name,id\nAnn Lee,7\nAnn Lee,8\n")
    for each, who in zip(done["unmatched"], "87", strict=True):
        teacher.pastes(each["command"], who)
    done = teacher.imports(files, "--late")
    assert column(done, "site_id", "id", "result") == [("41", "8", "unchanged"), ("42", "7", "unchanged")]
    assert done["unmatched"] == done["missing"] == []


def test_a_brightspace_group_stays_credited_whoever_hands_in_next(teacher):
    files = {"5-902 - Team Red - Bob Ray - Mar 1, 2020 904 PM/bot.py": "red"}
    teacher.imports(files, "--credit", "5", "Bob Ray", "--credit", "5", "Cy Fox", roster=CLASS)
    assert not teacher.imports(files | {"5-902 - Team Red - Cy Fox - Mar 2, 2020 904 PM/bot.py": "red2"})["unmatched"]
    assert teacher.credited() == {"Ann Lee": None, "Bob Ray": "red2", "Cy Fox": "red2"}


def test_a_wrong_credit_can_be_put_right(teacher):
    teacher.imports({"mine.py": "b"}, "--credit", "mine", "Cy Fox", roster=CLASS)
    teacher.imports({"mine.py": "b"}, "--credit", "mine", "Bob Ray")
    assert "is from Bob Ray (8), and not from Cy Fox (9)" in teacher.said
    assert teacher.credited() == {"Ann Lee": None, "Bob Ray": "b", "Cy Fox": None}


def test_a_gradebooks_rows_are_matched_by_what_lists_and_downloads_gave(teacher):
    teacher.imports({"Team Red_7_assignsubmission_file/bot.py": "red", "Di Po_5_assignsubmission_file/bot.py": "d"})
    teacher.sync("Identifier,Full name,Username\nParticipant 8,Bob Ray,\nParticipant 9,Cy Fox,cf1\n")
    rows = {
        Details("Ann Lee", accounts=("moodle 7",)): None,
        Details("Diana Po", accounts=("moodle 5",)): "Di Po",
        Details("", accounts=("moodle 8",)): "Bob Ray",
        Details("", accounts=("username cf1",)): "Cy Fox",
    }
    with open_league(LeaguePaths(teacher.file)) as league:
        people = {person: details_of(person) for person in league.ledger().people()}
    found = match_gradebook(list(rows), people).people
    assert {row: found[row].name if row in found else None for row in rows} == rows


METADATA = """---
submission_77:
  :submitters:
  - :name: Annie Lee
    :sid: 007
    :email: alee@x.edu
  :created_at: 2020-03-01 12:04:55.123456000 -08:00
  :score: 0.0
submission_78:
  :submitters:
  - :name: Bob Ray
    :sid:
    :email: bray@x.edu
  - :name: Cy Fox
    :sid: '9'
    :email: cfox@x.edu
  :created_at: 2020-03-01 20:45:00.000000000 Z
"""


@pytest.mark.parametrize(("roster", "ann"), [(CLASS, "Ann Lee"), (None, "Annie Lee")], ids=["list", "no list"])
def test_gradescope(teacher, roster, ann):
    teacher.set(deadline=DEADLINE)
    files = {"submission_77/bot.py": "a", "submission_78/bot.py": "b", "submission_metadata.yml": METADATA}
    files = {f"assignment_5_export/{path}": each for path, each in files.items()}
    for result in "joined", "unchanged":
        done = teacher.imports(files, "--late", roster=roster)
        assert column(done, "email", "late", "result") == [("alee@x.edu", False, result), ("bray@x.edu", True, result)]
        assert (done["site"], teacher.credited()) == ("gradescope", {ann: "a", "Bob Ray": "b", "Cy Fox": "b"})


def test_github_classroom(teacher):
    files = {"dice-ALee/bot.py": "a", "dice-ALee/.git/HEAD": "ref: x", "dice-bray/bot.py": "b"}
    files = {f"dice-submissions/{path}": each for path, each in files.items()}
    done = teacher.imports(files, roster="name,email,github\nAnn Lee,,alee\nBob Ray,bray@x.edu,\n")
    assert (done["site"], teacher.credited()) == ("github", {"Ann Lee": "a", "Bob Ray": None, "bray": "b"})
    teacher.pastes(done["unmatched"][0]["command"], "bray@x.edu")
    assert teacher.credited() == {"Ann Lee": "a", "Bob Ray": "b"}


@pytest.mark.parametrize("folder", ["cs1-dice_submissions_2027-03-02T09-00-00", "renamed"])
def test_any_folder_of_clones_that_end_in_the_account(teacher, folder):
    files = {"cs1-dice-ALee/bot.py": "a", "cs1-dice-b-ray/bot.py": "b", "scores.csv": "username,score\n"}
    roster = "username,first_name,last_name,email,github_id\nalee,Ann,Lee,,1\nb-ray,,,,2\nray,Cy,Ray,,3\n"
    done = teacher.imports({f"{folder}/{path}": text for path, text in files.items()}, roster=roster)
    assert (done["unmatched"], column(done, "result")) == ([], [("joined",), ("joined",)])
    assert teacher.credited() == {"Ann Lee": "a", "b-ray": "b", "Cy Ray": None}


@pytest.mark.parametrize("roster", [None, CLASS, TEAMS], ids=["no list", "list", "teams"])
def test_an_older_moodles_group_is_one_entry(teacher, roster):
    work = {"Team Red-Bob Ray_901": "red", "Team Red-Cy Fox_902": "red", "Solo-Ann Lee_903": "a"}
    files = {f"{name}_assignsubmission_file_/bot.py": text for name, text in work.items()}
    for result in "joined", "unchanged":
        done = teacher.imports(files, roster=roster)
        assert (done["unmatched"], column(done, "result")) == ([], [(result,), (result,)])
    assert teacher.credited() == {"Ann Lee": "a", "Bob Ray": "red", "Cy Fox": "red"}
    assert len(teacher.entries()) == 2


def test_an_older_moodles_only_copy_goes_by_the_lists_team(teacher):
    teacher.imports({"Team Red-Bob Ray_901_assignsubmission_file_/bot.py": "red"}, roster=TEAMS)
    assert teacher.credited() == {"Ann Lee": None, "Bob Ray": "red", "Cy Fox": "red"}


def test_the_command_line_words_the_ways_on_from_a_sheet(teacher):
    roster = write(teacher.inbox / "class.csv", "name\nMichał Wąs\n".encode("cp1250"))
    assert "--encoding, such as cp1250" in refusal("entrants", "sync", teacher.file, roster)
    write(roster, "name\nZoë Müller\n".encode("cp1252"))
    assert "--encoding, such as cp1250" in command("entrants", "sync", teacher.file, roster).stderr
    assert as_command(ChooseColumn(("Dice (4711)",))).endswith(for_a_shell("--column", "Dice (4711)"))
    assert "`> book.csv` empties it" in as_command(ExportAgain("book.csv"))
