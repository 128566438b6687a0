"""Class lists, teams, dropping out, and who gets a row."""

import subprocess

import pytest
from wcwidth import wcswidth

from tests.commands import command, refusal
from tests.register.helpers import AFTER, ROSTER, work
from tests.support import ARENA, bot_of_token


def test_the_list_has_the_documented_shape(course):
    course.sync("name,id,bot\nÅse Berg,1001,Fjord\n")
    course.submit("Fjord", 1, "--at", "2027-03-01 22:04 Europe/Oslo")
    assert course.json("entrants list") == {
        "entries": [
            {
                "bot": "Fjord",
                "people": [{"name": "Åse Berg", "id": "1001", "email": None}],
                "deadline": None,
                "dropped": False,
                "versions": [{"number": 1, "arrived": "2027-03-01T21:04:00Z", "late": False, "playing": True}],
                "dropped_people": [],
            }
        ]
    }


def test_a_list_of_one_adds_a_newcomer_and_names_those_whom_it_leaves_out(course):
    course.import_({"bergase_1001_51_bot.py": 1}, "--roster", course.roster(ROSTER))
    said = course.sync("name,id\nDi Fox,1004\n")
    assert "Added Di Fox (1004)" in said and "Åse Berg (1001), Bo Chen (1002) and Cy Diaz (1003)" in said
    course.run()
    assert course.grades("id") == ["1001", "1002", "1003", "1004"]
    assert course.sync("name,id\nDi Fox,1004\n").startswith("Nothing has changed.")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("name,id\nAnn Le,7", "name,id\nAnn Lee,007"),
        ("name,id,email\nAnn Lee,8,a@example.org", "name,id,email\nAnn Lee,7,A@example.org"),
        ("name,id,bot\nAnn Lee,8,Rex", "name,id,bot\nAnn Lee,7,Rex"),
        ("name,bot\nAnn Le,Rex", "name,bot\nAnn Lee,Rex"),
        ("name\nLee, Ann", "name,id\nAnn Lee,7"),
        ("name,id\nAnn Lee,7", "Student,ID,SIS User ID\nAnn Lee,4711,7"),
    ],
)
def test_a_corrected_row_is_the_same_person(course, first, second):
    (token,) = course.invite(first).values()
    assert "Added" not in course.sync(second)
    ((bot, entry),) = course.entries().items()
    assert (bot_of_token(course.file, token), entry["people"][0]["name"]) == (bot, "Ann Lee")


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("name,id\nAnn,1\nBob,2", "name,id\nAnn,2\nBob,1", "has the id of Bob (2), but the name of Ann (1)"),
        ("name,id\nAnn,1\nAnn,2", "name\nAnn", "may or may not be Ann (1)"),
        ("name\nAnn", f"name\n{'x' * 5000}", "has 5,000 characters"),
        ("name\nAnn", "name,deadline\nAnn,03/04/2027", "line 2: deadline needs a date, a time and a time zone"),
    ],
    ids=["crossed ids", "namesakes", "long name", "unclear date"],
)
def test_a_list_that_is_unclear_changes_nothing(course, first, second, message):
    course.sync(first)
    before = course.entries()
    assert message in course.refusal("sync", course.roster(second))
    assert course.entries() == before


def test_who_may_be_given_in_any_way_and_a_doubt_is_listed(course):
    course.sync(f"{ROSTER}Bo Chen,1004,,Other\n")
    for who in "fjord", "01001", "ASE@example.org", "åse berg", "Berg, Ase":
        assert "Fjord" in course.entrants("excuse", who)
    assert "Bo Chen (1002) with the bot Lantern and Bo Chen (1004) with the bot Other" in course.refusal(
        "drop", "Bo Chen"
    )
    assert "did you mean 'Comet'" in course.refusal("drop", "Commet")
    assert "listed in" in course.refusal("rename", "honest", "Frank")


def test_canvass_logins_are_addresses_and_wide_names_line_up(course):
    course.sync("Student,ID,SIS Login ID\n王小明,1,wang@example.org\nAnn Lee,2,alee\n")
    assert [each["people"][0]["email"] for each in course.entries().values()] == ["wang@example.org", None]
    rows = course.entrants("list").splitlines()[2:]
    assert len({wcswidth(row[: row.index(number)]) for row, number in zip(rows, "12", strict=True)}) == 1


def test_work_that_came_before_the_list_finds_its_owner(course):
    course.import_({"chenbo_77_51_bot.py": 2}), course.submit("Comet", 3), course.run()
    course.sync()
    assert "Nothing to play" in course.run()
    assert course.grades("bot", "status") == [("Fjord", "missing"), ("Lantern", "rated"), ("Comet", "rated")]


@pytest.mark.parametrize("author", ["Fjord", "Lantern"])
def test_a_pair_shares_one_bot_and_its_grade_whichever_of_them_handed_it_in(course, author):
    tokens = course.invite()
    course.submit(author, 1), course.run()
    assert "Åse Berg (1001) and Bo Chen (1002), who share its grade" in course.entrants("team", "Fjord", "1002")
    assert "Nothing to play" in course.run()
    ase, bo, _ = course.grades("bot", "status", "elo")
    assert ase == bo and ase[:2] == ("Fjord", "rated")
    assert [bot_of_token(course.file, tokens[each]) for each in ("1001", "1002")] == ["Fjord", "Fjord"]
    assert "name one of them" in refusal("invite", course.file, "Fjord")


def test_a_team_keeps_the_first_ones_bot_and_can_be_undone(course):
    course.sync(), course.submit("Fjord", 1), course.submit("Lantern", 2)
    assert "Their own bot, Lantern, is withdrawn" in course.entrants("team", "1001", "1002")
    assert course.playing() == {"Fjord.py": work(1)}
    assert "whose bot is now Fjord" in course.submit("Lantern", 3, status=2).stderr
    course.entrants("team", "1002", "--undo")
    assert course.playing() == {"Fjord.py": work(1), "Lantern.py": work(2)}


def test_a_list_makes_teams_changes_them_and_gives_deadlines(course):
    def teams():
        return {bot: [each["name"] for each in entry["people"]] for bot, entry in course.entries().items()}

    course.sync(f"name,Group,bot,deadline\nAnn,Red,Rex,\nBob,red.,Rex,{AFTER}\nCy,Blue,,\nDi,Default group,,\n")
    neutral = course.bot_of("Di")
    assert teams() == {"Rex": ["Ann", "Bob"], "Blue": ["Cy"], neutral: ["Di"]}
    assert [each["deadline"] for each in course.entries().values()] == [AFTER, None, None]
    course.submit("Rex", 1, "--late")
    course.sync("name,team\nAnn,Crimson\nBob,Crimson\nEd,Blue\n")
    assert teams() == {"Rex": ["Ann", "Bob"], "Blue": ["Cy", "Ed"], neutral: ["Di"]}
    course.sync("name,team\nAnn,Blue\nDi,Crimson\n")
    assert teams() == {"Blue": ["Ann", "Cy", "Ed"], "Rex": ["Bob", "Di"]}
    assert course.playing() == {"Rex.py": work(1), "Blue.py": work(1)}  # Ann keeps what Rex handed in with her.


def test_team_mates_who_hand_in_different_bots_are_named_and_importing_again_changes_nothing(course):
    course.sync(), course.entrants("team", "1001", "1002")
    files = {"bergase_1001_51_bot.py": 1, "chenbo_1002_52_bot.py": 2}
    assert "handed in different bots" in course.import_(files)
    course.entrants("use", "Fjord", 1)
    assert "2 unchanged" in course.import_(files)
    assert course.playing() == {"Fjord.py": work(1)}


def test_someone_who_drops_out_takes_their_row_bot_and_token_along_and_can_come_back(course):
    token = course.invite()["1003"]
    course.submit("Comet", 1), course.run()
    course.entrants("drop", "Cy Diaz")
    assert "stays out" in course.sync() and "1 withdrawn" in course.import_({"diazcy_1003_51_bot.py": 2})
    assert (course.grades("id"), course.playing(), bot_of_token(course.file, token)) == (["1001", "1002"], {}, None)
    assert course.entries()["Comet"]["dropped"] and "Comet left" in course.run()
    course.entrants("drop", "Cy Diaz", "--undo")
    assert "Nothing to play" in course.run()
    assert (course.grades("status")[2], bot_of_token(course.file, token)) == ("rated", "Comet")


def test_a_bot_stays_for_the_team_mate_of_someone_who_drops_out(course):
    course.sync(), course.submit("Fjord", 1), course.entrants("team", "1001", "1002"), course.run()
    course.entrants("drop", "1001")
    assert course.grades("id", "bot", "status")[0] == ("1002", "Fjord", "rated")


def test_tokens_that_could_not_be_printed_replace_none_and_new_only_replaces_none(course):
    old = course.invite()
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert (
            subprocess.run(
                [*ARENA, "invite", course.file, "--roster", course.roster(ROSTER), "--replace"], stdout=full
            ).returncode
            == 1
        )
    new = course.invite(f"{ROSTER}Di Fox,1004,,Vixen\n", "--new-only")
    assert list(new) == ["1004"]
    assert [bot_of_token(course.file, each) for each in (old | new).values()] == ["Fjord", "Lantern", "Comet", "Vixen"]


def test_a_house_bot_gets_no_row_whatever_its_params_and_a_copy_of_one_is_audited(course):
    shy = {"name": "shy", "path": "house:threshold", "params": {"doubt": 0.9}}
    course.set(bots=["house:honest", shy, course.league.bot("mine.py", work(1))])
    command("submit", "house:bluffer", "--to", course.file)
    course.run()
    assert course.grades("bot") == ["bluffer", "mine"]
    assert "bluffer has the source of house:bluffer" in " ".join(command("audit", course.file).stdout.split())


def test_nobody_is_graded_on_work_that_they_have_since_replaced(course):
    course.sync(), course.submit("Fjord", 1), course.run(), course.submit("Fjord", 2)
    assert course.grades("status", "rank")[0] == ("unrated", None)
