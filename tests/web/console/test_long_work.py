"""The steps at the end of term that are jobs: import, audit, final, playoff and backup."""

import html
import io
import re
import shutil
import urllib.parse
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from arena.audit.audit import Audit, Collusion
from arena.audit.collusion import Evidence
from arena.audit.copies import Originality
from arena.audit.cost import Cost
from arena.config.paths import LeaguePaths
from arena.contests.remedies import AddWorkToFinal
from arena.errors import ArenaError
from arena.jobs import queue
from arena.jobs.accounts import account_of_failure
from arena.jobs.tasks import AuditLeague, Means, PlayFinal, PlayPlayoff, TakeBackup, folder_of
from arena.league import open_league
from arena.operations.importing import place_for_a_copy
from arena.operations.long_work import ordering, pieces
from arena.referee.block import Identity
from arena.store.remedies import RunFirst
from tests.support import LeagueFolder, arena, raw_bot, wait_until
from tests.web.accessibility import accessibility_problems
from tests.web.console.desk import Desk, sign_in, staff_token
from tests.web.helpers import MARKUP_NAME, bearer, do_jobs_in_this_process, listening, serving

SMALL = {"games": 2, "rules": {"dice": 1}}
STEPS = ["import", "audit", "final", "playoff", "backup"]
SHARED = raw_bot(before=f"note = {MARKUP_NAME!r}")
CLASS_LIST = "Name,ID\nAda Lovelace,1001\nBo Diddley,1002\nCy <b>Young</b>,1003\n"


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, text in files.items():
            packed.writestr(name, text)
    return archive.getvalue()


def opened(league):
    return open_league(LeaguePaths(league.file))


def open_jobs(league):
    with opened(league) as open_one:
        return open_one.register.jobs.open()


def finals(league):
    """List each stored part of a final: its number, its seed, and whether it is finished."""
    with opened(league) as open_one, open_one.results() as (store, _):
        return [(final.number, final.schedule.conditions.seed, bool(final.result)) for final in store.finals()]


class Teacher(Desk):
    def __init__(self, league, client, name="Tess Teacher"):
        super().__init__(client, staff_token(league, name))
        self.league = league

    def wait(self):
        wait_until(lambda: not self.client.live.jobs.runner.running() and not open_jobs(self.league))

    def do(self, address, **fields):
        """Start a job, and give its page once it has ended."""
        answer = self.send(address, **fields)
        self.wait()
        return self.page(answer["go_to"])

    def send_in_pieces(self, data, **fields):
        ticket = self.send("console/import/begin", size=len(data), **fields)["message"]
        half = len(data) // 2
        for offset, piece in (0, data[:half]), (0, data[:half]), (half, data[half:]):  # An answer was lost.
            self.send("console/import/piece", ticket=ticket, offset=offset, piece=("blob", piece))
        return ticket


@pytest.fixture(scope="module")
def class_with_work(tmp_path_factory):
    """A league that has been played. Ada and Bo have handed in nearly the same source, and Cy nothing."""
    league = LeagueFolder(tmp_path_factory.mktemp("class") / "league").write(["house:random_bot"], **SMALL)
    download = league.root.with_name("download.zip")
    download.write_bytes(zipped({"1001.py": SHARED, "1002.py": f"# Bo's own line\n{SHARED}"}))
    class_list = league.root.with_name("class.csv")
    class_list.write_text(CLASS_LIST)
    arena("import", download, "--to", league.file, "--roster", class_list)
    league.run()
    return league


@pytest.fixture
def teacher(league, open_client):
    client = open_client(league.write(**SMALL))
    do_jobs_in_this_process(client)
    yield Teacher(league, client)
    client.live.jobs.close()


@pytest.fixture
def at_the_end(class_with_work, league, open_client):
    """The teacher of a copy of that league. Its jobs are done in child processes."""
    shutil.copytree(class_with_work.root, league.root, dirs_exist_ok=True)
    client = open_client(league)
    yield Teacher(league, client)
    client.live.jobs.close()


def test_every_step_works_in_an_empty_league_and_is_the_teachers(league, teacher):
    assistant = Desk(teacher.client, staff_token(league, "Al", "assistant"))
    for step in STEPS:
        teacher.page(f"console/{step}.html")
        assistant.page(f"console/{step}.html", 403)
        assistant.send(f"console/{step}/start", 403)
    assert "skip this step" in teacher.page("console/import.html")
    teacher.send("console/audit/start", 400)
    teacher.page("console/backup/latest.zip", 404)
    assert not open_jobs(league)


def test_a_league_with_a_fixed_seed_starts_only_backups(league, teacher):
    league.write(seed=1, **SMALL)
    assert "fixed seed" in teacher.send("console/final/start", 400, accept="yes")["message"]
    assert "The backup is ready" in teacher.do("console/backup/start")


def test_an_import_is_sent_in_pieces_and_what_is_unclear_is_credited_afterwards(league, teacher):
    league.write(deadline="2020-01-01 12:00 UTC", **SMALL)
    data = zipped({"1001.py": SHARED, "1002.py": "", f"{MARKUP_NAME}.py": raw_bot()})
    assert teacher.send("console/import/begin", 400, size=len(data))["field"] == "undated"
    fields = {"ticket": teacher.send_in_pieces(data, undated="late"), "file_name": "../work.zip", "undated": "late"}
    assert teacher.send("console/import/start", 400, worksheet=("w.csv", b""), **fields)["field"] == "worksheet"

    page = teacher.do("console/import/start", worksheet=("w.csv", CLASS_LIST.encode()), **fields)
    assert "3 submissions: 2 joined and 1 refused" in page
    assert "Nobody is credited yet" in teacher.page("console.html")
    assert page.count(">Late<") == 3
    assert MARKUP_NAME not in page and "<b>Young" not in page
    assert not [path for path in folder_of(LeaguePaths(league.file)).rglob("*") if path.is_file()]
    with opened(league) as open_one:
        ledger = open_one.ledger()
    [tess] = [person.id for person in ledger.everyone.values() if person.is_staff]
    assert {hand_in.entered_by for hand_in in ledger.hand_ins.values()} == {tess}
    assert {fact.by for fact in ledger.facts if getattr(fact, "command", "") == "import"} == {tess}

    assert "Nobody is credited yet" in teacher.page("console/final.html")
    sender = re.search(r"import/credit/(\d+)\.html", page)[1]
    choices = teacher.page(f"console/import/credit/{sender}.html")
    assert MARKUP_NAME not in choices and "<b>Young" not in choices
    cy = re.search(r'value="(\d+)">Cy ', choices)[1]
    assert teacher.send("console/import/credit", sender=sender, student=cy)["accept"]
    assert "Whose work is this?" in teacher.page("console/import.html")
    teacher.send("console/import/credit", sender=sender, student=cy, accept="yes")
    assert "Whose work is this?" not in teacher.page("console/import.html")
    with opened(league) as open_one:
        assert open_one.work(open_one.ledger().everyone[int(cy)].entry).playing
    teacher.send("console/import/credit", 400, sender=cy, student=cy, accept="yes")


def test_pieces_are_bounded_and_belong_to_their_sender(league, teacher):
    too_large = (pieces.MOST_MEGABYTES << 20) + 1
    assert "at most 2,048 MB" in teacher.send("console/import/begin", 400, size=too_large)["message"]
    ticket = teacher.send("console/import/begin", size=4)["message"]
    teacher.send("console/import/piece", 400, ticket=ticket, offset=0, piece=("blob", b"12345"))
    teacher.send("console/import/piece", 400, ticket=ticket, offset=2, piece=("blob", b"12"))
    teacher.send("console/import/piece", 400, ticket="../../register.sqlite", offset=0, piece=("blob", b"1"))
    colleague = Teacher(league, teacher.client, "Tom")
    colleague.send("console/import/piece", 400, ticket=ticket, offset=0, piece=("blob", b"12"))
    assert teacher.send("console/import/start", 400, ticket=ticket, file_name="a.zip")["field"] == "download"

    page = teacher.do("console/import/start", ticket=teacher.send_in_pieces(b"no zip"), file_name="notes.pdf")
    assert "The import has failed" in page and "notes.pdf is not a folder" in page
    assert not [path for path in folder_of(LeaguePaths(league.file)).rglob("*") if path.is_file()]


def test_an_audit_and_a_backup_are_kept_until_somebody_is_erased(league, at_the_end, tmp_path):
    page = at_the_end.do("console/audit/start")
    assert "Copies among 2 bots: 1 pair" in page
    assert re.search(r'students/\d+\.html">Ada Lovelace', page)
    pair_address = "console/" + re.search(r"audit/\d+/1\.html", page)[0]
    pair = at_the_end.page(pair_address)
    assert MARKUP_NAME not in pair
    assert pair.count("<mark>        call = len(message") == 2
    assert "<li># Bo's own line</li>" in html.unescape(pair)

    do_jobs_in_this_process(at_the_end.client)
    for _ in range(2):
        at_the_end.do("console/backup/start")
    assert len(list(league.results.rglob("*.zip"))) == 1
    with at_the_end.client.get("/console/backup/latest.zip", headers=bearer(at_the_end.token)) as response:
        (tmp_path / "backup.zip").write_bytes(response.data)
    restored = arena("restore", tmp_path / "backup.zip", tmp_path / "restored").stdout.strip()
    with open_league(LeaguePaths(Path(restored))) as copy:
        assert ordering.standing_of(copy, TakeBackup) == (None, None, None)
    log = at_the_end.page("console/log.html")
    assert re.search(r"Tess Teacher</td><td>the class</td><td[^>]*>The audit was started", log)
    assert "audit" not in arena("entrants", "log", league.file, "1002").stdout

    at_the_end.send_in_pieces(b"Ada's work")
    arena("entrants", "erase", league.file, "1001", "--yes")
    assert "Copies among" not in at_the_end.page("console/audit.html")
    at_the_end.page(pair_address, 404)
    at_the_end.page("console/backup/latest.zip", 404)
    assert not [path for path in folder_of(LeaguePaths(league.file)).rglob("*") if path.is_file()]


def test_signs_of_collusion_lead_to_a_game(league, teacher, monkeypatch):
    evidence = Evidence("eases", MARKUP_NAME, "Bo", 120, 0.9, 0.2, 0, 0, 0, 8, [("0123456789ab", 2)])
    collusion = Collusion((MARKUP_NAME, "Bo"), [evidence], Cost(40, 0.1, None, None))
    versions = Identity(MARKUP_NAME, "a"), Identity("Bo", "b")
    monkeypatch.setattr(AuditLeague, "perform", lambda *_: Audit(2, Originality([], [], []), 40, [collusion], versions))
    with opened(league) as open_one:  # as a command that was killed leaves it
        queue.add(open_one.register, AuditLeague())
    teacher.client.live.jobs.wake()
    teacher.wait()
    page = teacher.page("console/audit.html")
    assert "Signs of collusion in 40 games: 1 pair" in page and MARKUP_NAME not in page
    assert 'replay.html?game=0123456789ab">Watch a game, and see its round 3' in page


def test_nobody_is_erased_while_a_backup_is_being_taken(league, at_the_end):
    with opened(league) as open_one:
        claim = queue.add_claimed(open_one, TakeBackup())
    refusal = arena("entrants", "erase", league.file, "1001", "--yes", status=2).stderr
    claim.give_up()
    assert "the backup is under way" in refusal


def test_two_who_start_a_final_get_one_which_can_be_stopped_and_go_on(league, at_the_end):
    colleague = Teacher(league, at_the_end.client, "Tom")
    assert at_the_end.send("console/final/start")["accept"] == "Play the final"
    assert not open_jobs(league)
    with opened(league) as open_one, open_one.writer():  # Its child process has to wait for the results.
        seen = open_one.register.head().last_fact
        at_the_end.send("console/final/start", accept="yes")
        assert "Tess Teacher started it" in colleague.send("console/final/start", accept="yes")["message"]
        colleague.send("console/final/start", 400, new="yes", accept="yes")
        [job] = open_jobs(league)
        wait_until(lambda: "Waiting for a turn" in colleague.page("console/final.html"))
        colleague.send("console/final/stop", job=job.id)
        colleague.wait()
    assert "The final was stopped" in at_the_end.page("console/final.html")
    assert not finals(league)
    colleague.send("console/final/start", 409, accept="yes", seen=seen)

    assert "Final 1 is finished" in at_the_end.do("console/final/start", accept="yes")
    arena("submit", league.root / "bots" / league.bot("cy.py", raw_bot()), "--to", league.file, "--name", "1003")
    who = html.unescape(re.search(r'name="who" value="([^"]+)"', at_the_end.page("console/final.html"))[1])
    assert "present version has played" in at_the_end.do("console/final/add", who=who)
    assert [number for number, _, _ in finals(league)] == [1, 1]


@pytest.mark.parametrize("task", [PlayFinal(new=True), PlayPlayoff(new=True, top=2)], ids=["final", "playoff"])
def test_a_new_contest_that_is_killed_at_its_very_end_is_not_drawn_again(league, at_the_end, task):
    with opened(league) as open_one:
        ordering.start(open_one, task)
        [job] = open_one.register.jobs.open()
        for _ in range(2):
            queue.task_of(job).perform(open_one, job, Means(), lambda _: None)
        with open_one.results() as (store, _):
            assert len(store.finals() + store.playoffs()) == 1


def test_a_final_that_a_killed_server_had_begun_is_finished_by_the_next(league, at_the_end):
    # Its slow moves keep the final going until the server is killed.
    league.write([league.bot("slow.py", raw_bot("time.sleep(0.2)"))], **SMALL)
    form = urllib.parse.urlencode({"new": "yes", "accept": "yes"}).encode()
    with serving(league) as server:
        server.text("console/final/start", form, **bearer(at_the_end.token))
        [(_, seed, is_finished)] = wait_until(lambda: finals(league))
    assert not is_finished and len(open_jobs(league)) == 1
    league.bot("slow.py", raw_bot())  # A final that was drawn now would have another field.
    with serving(league) as server:
        wait_until(lambda: not open_jobs(league))
        assert "Final 1 is finished" in server.text("console/final.html", **bearer(at_the_end.token))
    assert finals(league) == [(1, seed, True)]


def test_a_playoff_leaves_bots_out_and_leads_to_its_bracket(league, at_the_end):
    assert at_the_end.send("console/playoff/start", 400, top="1")["field"] == "top"
    page = at_the_end.do("console/playoff/start", top=8, without="random_bot")
    assert "Playoff 1 is ready" in page and "among 2 bots" in page
    at_the_end.page("playoff.html")


@pytest.mark.parametrize("step", ["audit", "final", "backup"])
def test_a_failed_job_names_a_file_without_the_servers_folders(league, teacher, step):
    league.write(["house:honest", league.bot("mine.py", raw_bot())], **SMALL).run()
    (league.results / "results.sqlite").write_bytes(b"damaged" * 1000)
    with opened(league) as open_one:
        ordering.start(open_one, {"audit": AuditLeague, "final": PlayFinal, "backup": TakeBackup}[step]())
    teacher.client.live.jobs.wake()
    teacher.wait()
    page = teacher.client.get(f"/console/{step}.html", headers=bearer(teacher.token)).text
    assert "results/cup/results.sqlite" in page
    assert str(league.root) not in page
    assert str(league.root).encode() not in (league.results / "register.sqlite").read_bytes()


def test_a_mistake_in_the_tournament_file_is_told_by_its_name(league, teacher):
    league.file.write_text("games: many")
    for address in "console.html", "console/settings.html":
        page = teacher.client.get(f"/{address}", headers=bearer(teacher.token)).text
        assert "cup.yaml" in page
        assert str(league.root) not in page


def test_files_are_named_as_the_teacher_knows_them(league, tmp_path):
    for paths in LeaguePaths(league.write().file), LeaguePaths(league.file, tmp_path / "elsewhere"):
        with open_league(paths) as open_one:
            sent = place_for_a_copy(open_one, "week 3.zip")
        message = f"'{sent}', {paths.file}, {paths.root}/bots/a.py and /other{paths.root}/b.py"
        assert paths.without_folders(message) == f"'week 3.zip', cup.yaml, bots/a.py and /other{paths.root}/b.py"
        assert str(tmp_path) not in paths.without_folders(str(paths.results / "run.log"))


def test_the_banner_tells_of_a_final_from_when_it_is_ordered(league, at_the_end, page):
    assert at_the_end.client.get("/status.json").json["contest"] is None
    with opened(league) as open_one:
        ordering.start(open_one, PlayFinal())  # Nothing wakes the server, so it stays in the queue.
    with listening(at_the_end.client) as site:
        page.goto(f"{site}rules.html")
        expect(page.locator("#progress")).to_contain_text("The final is under way")


def test_a_kept_failure_has_its_remedies(league):
    remedies = AddWorkToFinal("Fjord"), RunFirst(LeaguePaths(league.write().file))
    account = account_of_failure(ArenaError("no", *remedies), LeaguePaths(league.file))
    assert account.notices[0].remedies == remedies
    league.file.unlink()  # as when the league has moved
    assert account.notices[0].remedies == remedies[:1]


def test_an_import_in_a_browser(league, teacher, page, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_MEGABYTES", 1)
    data = zipped({"stranger.py": raw_bot(), "1001/bot.py": SHARED, "1001/report.pdf": "x" * (2 << 20)})
    sent = []
    page.on("request", lambda request: request.url.endswith("/piece") and sent.append(request))
    with listening(teacher.client) as site:
        sign_in(page, site, teacher.token, "console/import.html")
        page.get_by_label("The download").set_input_files({"name": "work.zip", "mimeType": "x/y", "buffer": data})
        worksheet = page.get_by_label("grading worksheet")
        worksheet.set_input_files({"name": "w.csv", "mimeType": "text/csv", "buffer": b"Name,ID\n"})
        page.get_by_role("button", name="Import").click()
        expect(worksheet).to_have_attribute("aria-invalid", "true")
        worksheet.set_input_files({"name": "w.csv", "mimeType": "text/csv", "buffer": CLASS_LIST.encode()})
        page.get_by_role("button", name="Import").click()
        expect(page.locator("#report")).to_contain_text("2 submissions: 2 joined")
        assert len(sent) == 3
        assert not accessibility_problems(page)

        page.get_by_role("link", name="Choose the student for stranger").click()
        page.get_by_label("Find a student").fill("didd")
        expect(page.get_by_role("checkbox")).to_have_count(1)
        page.get_by_role("checkbox").check()
        assert not accessibility_problems(page)
        page.get_by_role("button", name="Credit the work").click()
        page.locator("#dialog").get_by_role("button", name="Credit it").click()
        expect(page.locator("#report table")).to_contain_text("Bo Diddley")
