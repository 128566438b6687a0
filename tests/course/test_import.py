import csv
import json
import signal
import stat
import subprocess

import pytest

from arena.config.paths import LeaguePaths
from arena.course import checking
from arena.errors import MachineNotReady
from arena.league import open_league
from arena.register.attachments import report_of
from arena.register.neutral_names import NEUTRAL_NAMES
from tests.commands import command, refusal, sdk_bot, write
from tests.course.test_download import zipped
from tests.support import ARENA, wait_until

BOT = sdk_bot()


class Class:
    def __init__(self, league):
        self.league = league.write(bots=["house:honest"], games=2, rules={"dice": 1})
        self.download = league.root.parent / "download.zip"

    def hands_in(self, files, *options, roster=None, status=0):
        write(self.download, zipped(files))
        options += ("--roster", write(self.download.with_name("class.csv"), roster)) if roster else ()
        return command("import", self.download, "--to", self.league.file, *options, status=status)

    def results(self, files, **options):
        entries = json.loads(self.hands_in(files, "--format", "json", **options).stdout)["entries"]
        return {entry["bot"]: entry["result"] for entry in entries}

    def last_hand_ins(self):
        """The state of each entry's last hand-in, and the report on it."""
        with open_league(LeaguePaths(self.league.file)) as league:
            attempts = [league.work(entry).attempts[-1] for entry in league.ledger().entries()]
            reports = [report_of(league.register, attempt.check) for attempt in attempts]
        return [attempt.state for attempt in attempts], reports

    def bots(self):
        return {path.stem: path for path in self.league.root.glob("bots/submitted/cup/[!.]*")}


@pytest.fixture
def the_class(league):
    return Class(league)


@pytest.fixture
def checked(monkeypatch):
    """The names of the bots that were checked. One that says BREAK or UNREADY meets trouble on the way."""
    names, check_bot = [], checking.check_bot

    def check(bot, *arguments, **options):
        names.append(bot.name)
        if b"BREAK" in bot.program.files[0].data:
            raise KeyError("surprise")
        if b"UNREADY" in bot.program.files[0].data:
            raise MachineNotReady(f"{bot.origin} needs gcc; apt install gcc", "a C compiler")
        return check_bot(bot, *arguments, **options)

    monkeypatch.setattr(checking, "check_bot", check)
    return names


def test_those_that_pass_enter_and_the_rest_are_told_why(the_class):
    files = {
        "leeann_LATE_1001_5001_bot-1.py": sdk_bot(before="import helper"),
        "leeann_LATE_1001_5002_helper.py": "",
        "raybob_1002_5003_bot.py": sdk_bot("1 / 0"),
        "foxdi_1003_5004_bot.zip": zipped({"bot.py": BOT})[:60],
        "kimcy_1004_text.html": "<p>Sorry</p>",
    }
    entries = json.loads(the_class.hands_in(files, "--format", "json").stdout)["entries"]
    assert [(each["name"], each["id"], each["late"], each["accepted"]) for each in entries] == [
        ("foxdi", "1003", False, False),
        ("kimcy", "1004", False, False),
        ("leeann", "1001", True, True),
        ("raybob", "1002", False, False),
    ]
    damaged, typed, none, crashed = (each["reason"] for each in entries)
    assert ("bot.zip is damaged" in damaged, "holds no file" in typed, none) == (True, True, None)
    assert "ZeroDivisionError" in crashed
    assert "Likely cause" in crashed
    assert list(the_class.bots()) == [entries[2]["bot"]]
    assert {each["bot"] for each in entries} <= set(NEUTRAL_NAMES)
    states, kept = the_class.last_hand_ins()
    assert states == ["refused", "refused", "accepted", "refused"]
    assert (kept[0].message, kept[1].message, "ZeroDivisionError" in kept[3].details) == (damaged, typed, True)
    assert stat.S_IMODE((the_class.league.results / "register.sqlite").stat().st_mode) == 0o600

    text = the_class.hands_in(files).stdout
    assert "Refused: raybob (1002)" in text
    assert "own name" not in text
    assert text.endswith("4 submissions: 1 unchanged and 3 refused.\n")


def test_importing_again_checks_only_what_changed(the_class, checked):
    the_class.results({"ann.py": BOT, "bob.py": BOT, "cy.py": BOT, "di.py": BOT})
    assert "under the entrant's own name, id or address: ann." in the_class.hands_in({"ann.py": BOT}).stdout
    command("withdraw", the_class.league.file, "di")
    checked.clear()
    results = the_class.results({"ann.py": BOT, "Bob/bot.py": BOT + "# 2", "cy.py": "oops", "di.py": BOT})
    assert results == {"ann": "unchanged", "bob": "replaced", "cy": "refused", "di": "withdrawn"}
    assert sorted(checked) == ["bob", "cy"]
    assert sorted(the_class.bots()) == ["ann", "bob", "cy"]
    assert the_class.bots()["cy"].read_text() == BOT


def test_namesakes_keep_their_own_bots(the_class):
    first, second = ({f"Ann Lee_{id}_assignsubmission_file/bot.py": f"{BOT}# {id}"} for id in (101, 102))
    ((seconds_bot, seconds_result),) = the_class.results(second).items()
    ((firsts_bot, firsts_result),) = the_class.results(first).items()
    assert (firsts_result, seconds_result) == ("joined", "joined") and firsts_bot != seconds_bot
    assert the_class.results(first | second) == {firsts_bot: "unchanged", seconds_bot: "unchanged"}
    assert the_class.bots()[seconds_bot].read_text().endswith("# 102")


def test_moodles_new_ids_for_the_next_assignment_make_no_new_bots(the_class):
    for start, result in (100, "joined"), (200, "unchanged"):
        files = {f"{name}_{id}_assignsubmission_file/bot.py": BOT for id, name in enumerate(["Ann", "Bob"], start)}
        results = the_class.results(files)
        assert len(results) == 2 and results == dict.fromkeys(the_class.bots(), result)


def test_a_name_that_no_bot_could_have_is_mended(the_class):
    files = {"honest.py": BOT, "x" * 100 + ".py": BOT, "=a\x1b[2Jb.py": BOT, "\x07.py": "", "\x08.py": ""}
    output = the_class.hands_in(files, "--format", "csv").stdout
    assert "\x1b" not in output
    bots = [row["bot"] for row in csv.DictReader(output.splitlines())]
    assert bots == ["x07", "x08", "'=a x1b[2Jb", "honest 2", "x" * 64]


def test_the_class_list_names_the_bots_and_keeps_people_off_the_site(the_class):
    files = {"mullerzoe_1001_5001_bot.py": BOT, "raybob_77_5002_bot.py": BOT}
    roster = "name;id;email;bot\nZoë Müller;0001001;zoe@example.edu;Rusty\nBob Ray;;;Dicey\nCy Fox;3;;Shy\n"
    the_class.results(files)
    done = the_class.hands_in(files | {"stranger_9_5003_bot.txt": "Hi"}, "--format", "json", roster=roster)
    output = json.loads(done.stdout)
    assert [(each["name"], each["id"], each["bot"]) for each in output["entries"][:2]] == [
        ("Zoë Müller", "0001001", "Rusty"),
        ("Bob Ray", "77", "Dicey"),
    ]
    assert [[each["name"] for each in output[key]] for key in ("unmatched", "missing")] == [["stranger"], ["Cy Fox"]]
    assert "own name" not in done.stderr
    assert the_class.results(files) == {"Rusty": "unchanged", "Dicey": "unchanged"}

    command("run", the_class.league.file)
    command("report", the_class.league.file)
    site = b"".join(path.read_bytes() for path in (the_class.league.results / "site").rglob("*") if path.is_file())
    assert b"Rusty" in site
    assert not [each for each in ("Müller", "mullerzoe", "raybob", "0001001", "zoe@") if each.encode() in site]


def test_the_machines_trouble_is_said_once_and_is_nobodys_fault(the_class, checked):
    files = {"ann.py": "# UNREADY", "bob.py": "# UNREADY", "cy.py": "# BREAK", "di.py": BOT}
    text = the_class.hands_in(files, status=1).stdout
    assert text.count("apt install gcc") == 1
    assert "through no fault of theirs: ann and bob." in text
    assert "KeyError('surprise')" in text
    assert "Refused" not in text
    states, _ = the_class.last_hand_ins()
    assert states == ["unchecked", "unchecked", "unchecked", "accepted"]


def test_an_interrupted_import_goes_on_where_it_stopped(the_class, checked):
    files = {"ann.py": BOT, "bob.py": sdk_bot(before="import time; time.sleep(1)"), "cy.py": BOT}
    arguments = ["import", write(the_class.download, zipped(files)), "--to", the_class.league.file, "-j1"]
    with subprocess.Popen([*ARENA, *arguments], stderr=subprocess.PIPE, text=True) as process:
        wait_until(the_class.bots)
        process.send_signal(signal.SIGINT)
        assert "run the same command to go on" in process.stderr.read()
    assert process.returncode == 130
    entered = set(the_class.bots())
    the_class.results(files)
    assert set(checked) == {"ann", "bob", "cy"} - entered
    assert len(the_class.bots()) == 3


@pytest.mark.parametrize(("record", "message"), [('{"version":2}', "from a newer Arena"), ("{", "is damaged")])
def test_a_record_that_cant_be_read_is_left_alone(the_class, record, message):
    path = write(the_class.league.results / "imports.json", record)
    assert message in refusal("import", write(the_class.download, zipped({"a.py": BOT})), "--to", the_class.league.file)
    assert path.read_text() == record


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("class.zip", None, "there is no folder or archive"),
        ("class.zip", zipped({}), "holds no submissions"),
        ("class.zip", zipped({"a.py": BOT})[:50], "is damaged"),
        ("bot.py", BOT, "use `arena submit`"),
    ],
    ids=["missing", "empty", "damaged", "one bot"],
)
def test_a_source_that_is_no_class_is_refused(the_class, tmp_path, name, content, message):
    if content:
        write(tmp_path / name, content)
    assert message in refusal("import", tmp_path / name, "--to", the_class.league.file)
    assert not the_class.league.results.exists()
