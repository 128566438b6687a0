"""An import that is cut short, only tried, or given bytes in place of a path."""

import contextlib
import random
import shutil

import pytest

from arena.config.paths import LeaguePaths
from arena.course import checking
from arena.course.downloads import recording
from arena.errors import ArenaError, HostError
from arena.jobs.tasks import Means
from arena.league import open_league
from arena.operations.importing import ImportRequest, import_download
from arena.register.storage.files import SentFile
from tests.commands import command, refusal, write
from tests.course.test_download import zipped
from tests.disk_trouble import contents, on_a_full_disk
from tests.register.helpers import ROSTER, Course, work

FIRST = {"bergase_1001_5001_bot.py": "a1", "chenbo_1002_5002_bot.py": "b1", "diazcy_1003_5003_bot.py": "c1"}


@pytest.fixture
def course(league):
    course = Course(league)
    course.set(marks={"sound": 100})
    course.sync()
    return course


def second_download(padding=0):
    """Two of the three have new work. `padding` is the number of bytes that this takes beyond a small bot's."""
    files = {"diazcy_1003_5003_bot.py": work("c1")}
    for name, mark in ("bergase_1001_6001_bot.py", "a2"), ("chenbo_1002_6002_bot.py", "b2"):
        files[name] = f"{work(mark)}# {random.Random(mark).randbytes(padding // 2).hex()}"
    return zipped(files)


def require_each_once(course):
    course.run()
    assert course.grades("mark", "questions") == [(100, [])] * 3
    versions = [[version["playing"] for version in entry["versions"]] for entry in course.entries().values()]
    assert versions == [[False, True], [False, True], [True]]
    assert course.entrants("log").count("Hand-in") == 5
    command("verify", course.file)


def test_a_disk_too_full_for_the_download_holds_back_the_marks_and_the_final(course):
    course.import_(FIRST)
    course.run()
    download = write(course.inbox / "second.zip", second_download(padding=200_000))
    room = (course.league.results / "register.sqlite").stat().st_size + 300_000  # for one of the two
    assert "the disk is full" in on_a_full_disk("import", download, "--to", course.file, room=room)
    unfinished = (None, 100, ["An import is unfinished, and may hold their work."])
    assert course.grades("mark", "computed", "questions") == [unfinished] * 3
    assert "an import is unfinished" in refusal("final", course.file)

    assert "no folder or archive" in refusal("import", course.inbox / "mistyped.zip", "--to", course.file)
    command("import", download, "--to", course.file, "--dry-run")
    assert course.grades("mark", "computed", "questions") == [unfinished] * 3

    assert "2 replaced an earlier version and 1 unchanged" in command("import", download, "--to", course.file).stdout
    require_each_once(course)


@pytest.mark.parametrize("finished_by", ["import", "run"])
def test_a_disk_that_fills_during_the_checks_holds_back_only_those_marks(course, monkeypatch, finished_by):
    course.import_(FIRST)
    course.run()
    download = write(course.inbox / "second.zip", second_download())
    with monkeypatch.context() as patch:
        patch.setattr(checking, "check_bot", fail_for_lack_of_room)
        assert "the disk is full" in command("import", download, "--to", course.file, "-j", 1, status=1).stderr
    assert course.grades("mark", "computed") == [(None, 100), (None, 100), (100, 100)]
    assert ["has not been checked" in "".join(asked) for asked in course.grades("questions")] == [True, True, False]
    if finished_by == "import":
        command("import", download, "--to", course.file)
    require_each_once(course)


def test_wherever_the_disk_fills_no_mark_rests_on_old_work_and_a_second_try_mends_it(course, tmp_path):
    course.import_(FIRST)
    course.run()
    download = write(course.inbox / "second.zip", second_download(padding=6000))
    size = (course.league.results / "register.sqlite").stat().st_size
    before = shutil.copytree(course.league.root, tmp_path / "before")
    for free in 0, 8192, 16384:
        shutil.rmtree(course.league.root)
        shutil.copytree(before, course.league.root)
        on_a_full_disk("import", download, "--to", course.file, room=size + free)
        assert course.grades("mark")[:2] == [None, None]
        command("import", download, "--to", course.file)
        require_each_once(course)


def fail_for_lack_of_room(*arguments, **options):
    raise HostError("the disk is full")


@pytest.mark.parametrize("is_new", [True, False], ids=["new league", "league with work"])
def test_a_dry_run_says_who_would_get_what_and_changes_nothing(league, is_new):
    course = Course(league)
    if not is_new:
        course.import_(FIRST)
        course.run()
        write(course.submitted / "copied in.py", work("by hand"))
    download = write(course.inbox / "second.zip", second_download())
    roster = course.roster(ROSTER + "Di Fox,1004,,Drift\n")
    before = contents(league.root)
    done = command("import", download, "--to", course.file, "--roster", roster, "--dry-run")
    assert contents(league.root) == before
    assert "nothing has changed" in done.stderr
    assert all(name in done.stdout for name in ("Åse Berg", "Fjord", "no submission found:\n  Di Fox"))
    assert done.stdout.endswith("3 not checked.\n" if is_new else "1 unchanged and 2 not checked.\n")


def import_bytes(course, name, data, *, as_preview=False):
    request = ImportRequest(SentFile.of(name, data))
    with open_league(LeaguePaths(course.file)) as league, league.preview() if as_preview else contextlib.nullcontext():
        report = import_download(league, request, Means(), lambda _: None)
    return {outcome.work.entry.name: outcome.result for outcome in report.outcomes}


def copies(course):
    return [path for path in (course.league.results / ".jobs").rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", ["submissions.zip", "..\\../up.zip", "", "\0" + "\U0001f3b2" * 300], ids=range(4))
def test_bytes_are_imported_as_a_file_is_and_no_copy_stays(course, name):
    course.import_(FIRST)
    before = contents(course.league.root)
    preview = import_bytes(course, name, second_download(), as_preview=True)
    assert preview == {"Fjord": "unchecked", "Lantern": "unchecked", "Comet": "unchanged"}
    assert contents(course.league.root) == before
    results = import_bytes(course, name, second_download())
    assert results == {"Fjord": "replaced", "Lantern": "replaced", "Comet": "unchanged"}
    assert copies(course) == []
    download = write(course.inbox / "second.zip", second_download())
    assert "3 unchanged" in command("import", download, "--to", course.file).stdout


@pytest.mark.parametrize("as_preview", [False, True])
@pytest.mark.parametrize("data", [b"", b"no archive", zipped({}), second_download()[:50]], ids=range(4))
def test_bytes_that_are_no_download_are_refused_under_the_name_that_they_came_by(course, data, as_preview):
    with pytest.raises(ArenaError, match=r"^class\.zip "):
        import_bytes(course, "class.zip", data, as_preview=as_preview)
    assert copies(course) == []


@pytest.mark.parametrize("next_step", ["import", "erase"])
def test_the_copy_of_an_unfinished_import_stays_only_as_long_as_its_job(course, monkeypatch, next_step):
    with monkeypatch.context() as patch:
        patch.setattr(recording, "record_download", fail_for_lack_of_room)
        with pytest.raises(HostError):
            import_bytes(course, "class.zip", second_download())
    assert [copy.read_bytes()[:2] for copy in copies(course)] == [b"PK"]
    if next_step == "import":
        course.import_(FIRST)
    else:
        course.entrants("erase", "1001", "--yes")
    assert copies(course) == []
