"""What is erased is in none of Arena's files, however it was packed, and the games still verify."""

import contextlib
import shlex
import shutil
import sqlite3
import zlib

import pytest

from arena.store.writer import open_writer
from arena.web.site.own_wheel import own_wheel
from tests.commands import command, refusal, write
from tests.disk_trouble import kills
from tests.register.helpers import LATER, ROSTER, work

NAMED = """name,id,email,bot
Zelda Quist,700731,zq@example.org,Zelda Quist
Bo Chen,1002,,Bo Chen
Cy Diaz,1003,,Cy Diaz
"""


def files_holding(folder, *texts):
    def contents(path):
        if path.suffix == ".whl" and path.read_bytes() == own_wheel().data:
            return  # Arena's own code. So many compressed bytes hold any short text by chance.
        yield from (bytes(path.relative_to(folder)), path.read_bytes() if path.is_file() else b"")
        if path.suffix == ".sqlite":
            with contextlib.closing(sqlite3.connect(path)) as database:
                for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                    for cell in (cell for row in database.execute(f"SELECT * FROM {table}") for cell in row):
                        with contextlib.suppress(zlib.error, TypeError):
                            yield zlib.decompress(cell)

    needles = [text.lower().encode() for text in texts]
    return {
        path.name
        for path in folder.rglob("*")
        for data in contents(path)
        if any(each in data.lower() for each in needles)
    }


def play_a_term(course, **keys):
    course.set(**keys)
    course.invite(NAMED)
    course.import_({"quistzelda_700731_51_bot.py": "first secret", "chenbo_1002_52_bot.py": "bo"})
    course.run(), course.submit("Zelda Quist", "second secret"), course.run()
    command("playoff", course.file), command("playoff", course.file, "--new", "--without", "Zelda Quist")
    command("report", course.file), command("grades", course.file, "--feedback", course.league.root / "feedback")


@pytest.mark.parametrize("keys", [{}, {"seats": 3, "matches_per_bot": 2}])
def test_a_last_person_takes_source_and_logs_along_and_the_games_stay(course, keys):
    play_a_term(course, **keys)
    traces = "Zelda", "Quist", "700731", "zq@", "t secret", "d secret"
    assert {"results.sqlite", "register.sqlite", "run.log", "1002.html"} <= files_holding(course.league.root, *traces)
    games, verified = course.games(), command("verify", course.file).stdout
    course.entrants("rename", "700731", "Quist the Great")
    assert "add --yes" in course.refusal("erase", "700731")
    with open_writer(course.league.results):
        assert "nothing has changed" in course.refusal("erase", "700731", "--yes")
    assert course.grades("id")[0] == "700731"

    neutral = course.entrants("erase", "700731", "--yes").rpartition("those of ")[2].strip(".\n")
    assert files_holding(course.league.root, *traces) == set()
    for key, game in course.games().items():
        assert game == games[key] | {"bots": [name.replace("Zelda Quist", neutral) for name in games[key]["bots"]]}
    assert course.games().keys() == games.keys() and command("verify", course.file).stdout == verified
    assert neutral in [bot["name"] for bot in course.json("playoff", "--show", 1)["bots"]]
    assert "log of bo" in command("stats", course.file, "Bo Chen").stdout
    command("stats", course.file, neutral), command("audit", course.file)
    assert "erased" in refusal("source", course.file, neutral, course.inbox / "out")
    assert f"{neutral} left" in course.run() and course.grades("id") == ["1002", "1003"]
    command("verify", course.file)
    command("replay", course.file, next(key for key in games if "Zelda Quist" in games[key]["bots"]))


def test_a_team_keeps_its_work_and_its_games_but_not_the_name_of_one_who_is_erased(course):
    play_a_term(course)
    course.entrants("team", "700731", "1003")
    games = course.games()
    course.entrants("rename", "1003", "Zelda's")
    assert "name one of them" in course.refusal("erase", "Zelda's", "--yes")
    assert "is now named Anonymous" in course.entrants("erase", "zq@example.org", "--yes")
    assert files_holding(course.league.root, "Zelda", "Quist", "700731") == set()
    assert "Nothing to play" in course.run() and course.games().keys() == games.keys()
    assert course.grades("id", "status") == [("1002", "rated"), ("1003", "rated")]
    course.entrants("use", "1003", 1)
    assert "Nothing to play" in course.run() and work("first secret") in course.playing().values()
    course.set(games=6), course.run(), command("verify", course.file)


def test_the_same_files_stay_for_another_who_handed_them_in(course):
    course.sync(ROSTER), course.import_({"Fjord/bot.py": 1, "Fjord/a.py": 1, "Comet/bot.py": 1, "Comet/a.py": 1})
    course.run(), course.entrants("erase", "1001", "--yes")
    command("source", course.file, "Comet", course.inbox / "out"), command("verify", course.file)
    assert (course.inbox / "out" / "bot.py").read_text() == work(1)
    course.entrants("erase", "1003", "--yes")
    assert files_holding(course.league.root, "log of 1") == set()


def test_only_the_log_lines_that_name_a_short_named_bot_go(course):
    course.submit("ed", 1), course.submit("Fred", 2), course.run()
    log = course.league.results / "run.log"
    before = log.read_text().splitlines()
    course.entrants("erase", "ed", "--yes")
    others = [line for line in before if '"ed"' not in line]
    assert 0 < len(others) < len(before) and log.read_text().splitlines() == others


@pytest.mark.parametrize("folder", ["feedback", "../feedback"])
def test_feedback_pages_go_after_the_course_was_renamed(course, tmp_path, folder):
    course.invite(NAMED), course.submit("Zelda Quist", 1), course.submit("Bo Chen", 2), course.run()
    command("grades", course.file, "--feedback", course.league.root / folder)
    course.move_to(course.league.root.rename(tmp_path / "renamed"))
    course.entrants("erase", "700731", "--yes")
    pages = course.league.root / folder
    assert sorted(path.name for path in pages.iterdir()) == ["1002.html", "1003.html"]
    assert files_holding(pages, "Zelda") == set() and files_holding(pages, "Anonymous") == {"1002.html"}


@pytest.mark.parametrize("folder", ["feedback", "../feedback"])
def test_erasing_in_a_copy_leaves_the_originals_pages(course, tmp_path, folder):
    course.invite(NAMED), course.submit("Zelda Quist", 1), course.submit("Bo Chen", 2), course.run()
    original = course.league.root
    command("grades", course.file, "--feedback", original / folder)
    course.move_to(shutil.copytree(original, tmp_path / "copy"))
    course.entrants("erase", "700731", "--yes")
    assert files_holding(course.league.root, "Zelda") == set()
    assert files_holding(original / folder, "Zelda") == {"700731.html", "1002.html"}


def test_refused_work_comments_and_released_feedback_go_too(course):
    course.invite(NAMED), course.submit("Bo Chen", 2), course.submit("Zelda Quist", 1)
    broken = write(course.inbox / "zelda_final.py", "secret broken (")
    command("submit", broken, "--to", course.file, "--name", "Zelda Quist", status=1)
    course.entrants("comment", "700731", "A secret remark"), course.entrants("extend", "700731", LATER)
    course.run(), command("grades", course.file, "--release")
    course.entrants("erase", "700731", "--yes")
    assert files_holding(course.league.root, "Zelda", "secret broken", "secret remark", "700731") == set()
    assert "Zelda" not in course.entrants("log")
    command("verify", course.file)


def test_after_a_kill_at_any_step_the_same_command_finishes_erasing(course, tmp_path):
    course.invite(NAMED), course.submit("Zelda Quist", "first secret"), course.submit("Bo Chen", 2), course.run()
    root = course.league.root
    command("grades", course.file, "--feedback", root / "feedback")
    saved = shutil.copytree(root, tmp_path / "saved")
    words = ["entrants", "erase", str(course.file), "700731", "--yes"]

    def reset():
        shutil.rmtree(root)
        shutil.copytree(saved, root)

    imports = "from arena.cli import main; import arena.web.site.republishing, arena.terminal.remedies"
    action = f"sys.stdout = sys.stderr = open(os.devnull, 'w'); main({words}, standalone_mode=False)"
    for _ in kills(imports, action, reset, under=root):
        if "700731" in course.entrants("list"):
            course.entrants("erase", "700731", "--yes")
        assert files_holding(root, "Zelda", "700731", "first secret") == set()
        assert course.grades("id", "status") == [("1002", "rated"), ("1003", "missing")]
        command("verify", course.file)


def test_erasing_names_the_other_assignments_that_hold_the_person(course):
    course.invite(NAMED)
    first, second = course.file, course.file.with_name("second.yaml")
    command("next", first, second)
    assert f"erase --yes {first} 1002" in command("entrants", "erase", second, "1002", "--yes").stdout
    suggested = course.entrants("erase", "700731", "--yes").rpartition("there too: arena ")[2]
    assert "there too" not in command(*shlex.split(suggested)).stdout
    assert files_holding(course.league.root, "Zelda", "700731") == set()
