"""A backup restores to the same league, and nothing else restores at all."""

import contextlib
import hashlib
import io
import json
import os
import shutil
import sqlite3
import stat
import subprocess
import threading
import zipfile
from pathlib import Path

import pytest

from arena import database
from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.errors import ArenaError, HostError
from arena.intake.listed import listed_bots
from arena.jobs import queue
from arena.jobs.tasks import ImportDownload
from arena.league import open_league
from arena.operations.backup import restore
from arena.operations.backup.archive import MANIFEST
from arena.operations.entrant import own_work
from arena.operations.entrant.access import holder_of
from arena.register.drafts import Draft, TextFile
from arena.register.opening import LEFTOVERS
from tests.commands import command, refusal, write
from tests.disk_trouble import contents, kills, on_a_full_disk
from tests.released.helpers import copy_of, frozen
from tests.support import ARENA, LeagueFolder, arena, bot_of_token, raw_bot, token_for, wait_until

DRAFT = Draft([TextFile("bot.py", "# half an idea\n")])
REGISTER = "results/cup/register.sqlite"
RESULTS = "results/cup/results.sqlite"


def bot(remark):
    return raw_bot(before=f"# {remark}")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A league with a listed bot, two submitted ones, a token, a draft and a final. Tests change only copies of it."""
    league = LeagueFolder(tmp_path_factory.mktemp("played") / "league")
    league.write(["house:honest", league.bot("own.py", bot("own"))], games=2, marks={"beat": {"honest": 10}})
    league.token = token_for(league.file, "Rusty")
    write(league.root / "bots/submitted/cup/Rusty.py", bot("Rusty"))
    write(league.root / "bots/submitted/cup/guest/bot.py", bot("guest"))
    write(league.root / "results/.gitignore", "*\n")
    league.run()
    league.arena("final")
    with open_league(LeaguePaths(league.file)) as opened:
        own_work.save_draft(opened, holder_of(opened, league.token).id, DRAFT)
    return league


@pytest.fixture
def file(played, tmp_path):
    return shutil.copytree(played.root, tmp_path / "original") / "tournaments/cup.yaml"


@pytest.fixture(scope="module")
def archive(played):
    command("backup", played.file, played.root.parent / "cup.zip")
    return played.root.parent / "cup.zip"


def round_trip(file, tmp_path, *options):
    """Back a league up and restore it. Returns the new tournament file, and what the backup said."""
    said = command("backup", file, tmp_path / "backup.zip", *options).stderr
    return Path(command("restore", tmp_path / "backup.zip", tmp_path / "restored").stdout.removesuffix("\n")), said


def record(file, *options):
    """All that the commands say of a league's marks, class and games."""
    as_json = [["grades"], ["table"], ["history"], ["entrants", "log"], ["entrants", "list"]]
    said = [command(*words, file, "--format", "json", *options).stdout for words in as_json]
    said.append(command("export", file, *options).stdout)
    return [text.replace(str(file), "FILE") for text in said]


def lineup(file):
    return sorted((bot.name, bot.identity.hash) for bot in listed_bots(read_tournament(LeaguePaths(file))))


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def facts(file):
    with open_league(LeaguePaths(file)) as league:
        league.look_in_the_folder()
        return league.ledger().facts


def test_a_restored_league_has_the_same_marks_tokens_drafts_and_games_and_plays_nothing_again(played, file, tmp_path):
    before = record(file)
    restored, _ = round_trip(file, tmp_path)
    assert restored == tmp_path / "restored/tournaments/cup.yaml"
    assert restored.read_bytes() == file.read_bytes()
    assert facts(restored) == facts(file)
    shutil.rmtree(tmp_path / "original")
    assert record(restored) == before
    assert bot_of_token(restored, played.token) == "Rusty"
    with open_league(LeaguePaths(restored)) as league:
        assert own_work.own_draft(league, holder_of(league, played.token).id).files == DRAFT.files
    assert "Nothing to play" in arena("run", restored).stderr
    assert record(restored) == before
    assert (tmp_path / "restored/results/.gitignore").read_text() == "*\n"


def test_the_archive_and_the_restored_league_are_private_and_the_original_is_untouched(file, tmp_path):
    before = contents(tmp_path / "original")
    round_trip(file, tmp_path)
    assert contents(tmp_path / "original") == before
    for path in tmp_path / "backup.zip", tmp_path / "restored", *(tmp_path / "restored").rglob("*"):
        assert path.stat().st_mode & 0o077 == 0, path
    assert names_in(tmp_path) == ["backup.zip", "original", "restored"]


@pytest.mark.parametrize("name", frozen("table.json"))
def test_a_league_of_an_earlier_release_is_backed_up_without_being_upgraded(name, tmp_path):
    file = copy_of(name, tmp_path) / "cup.yaml"
    before = contents(file.parent)
    restored, _ = round_trip(file, tmp_path)
    assert {name: data for name, data in contents(file.parent).items() if not name.endswith(".folder.lock")} == before
    for words in ["grades"], ["table"], ["entrants", "list"]:
        said = [command(*words, path, "--format", "json").stdout for path in (file, restored)]
        assert said[0].replace(str(file), str(restored)) == said[1]


def test_a_league_that_was_never_run_gains_no_results(league, tmp_path):
    league.write([league.bot("own.py", bot("own")), "house:honest"])
    restored, _ = round_trip(league.file, tmp_path)
    assert lineup(restored) == lineup(league.file)
    assert not league.results.parent.exists()


def test_a_results_folder_of_its_own_becomes_the_usual_one_and_keeps_the_submitted_bots(file, tmp_path):
    option = ["--results", tmp_path / "trial"]
    arena("run", file, *option)
    restored, _ = round_trip(file, tmp_path, *option)
    assert command("export", restored).stdout == command("export", file, *option).stdout
    assert "Nothing to play" in arena("run", restored).stderr
    assert "Rusty" in command("table", restored).stdout


@pytest.mark.parametrize(
    ("bots", "keeps_its_bytes"),
    [
        ("[../bots/*.py, ../bots/folder, ../bots/packed.zip, ../bots/linked.txt.py]", True),
        ("[../bots/*.py, {name: first, path: ../bots/a.py}, {name: again, path: ../bots/a.py, params: {x: 1}}]", True),
        ("['..\\bots\\a.py', house: honest]", True),
        ("[../../far/c.py, ../../far/deep/folder2, ../bots/a.py]", False),
        ("['FAR/*.py', {name: chosen, path: FAR/c.py}]", False),
        ("['FAR/c*.py', {name: chosen, path: FAR/c.py}]", False),
        ("['../../*/**/[acd].py']", False),
        ("[~/far/c.py, ROOT/bots/a.py, '../bots/[a].py']", False),
        ("[../../league/bots/a.py]", False),
        ("[../empty/../bots/a.py]", True),
        ("['../**/[a-d].py', FAR/c.py]", False),
        ("[{name: one, path: &far FAR/c.py}, {name: two, path: *far, params: {x: 1}}]", False),
        ("\n  - name: one\n    path: >\n      FAR/c.py\n  - ../bots/submitted/last-year/old.py", False),
    ],
)
def test_listed_bots_come_along_wherever_they_are(league, tmp_path, monkeypatch, bots, keeps_its_bytes):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in "a.py", "b.py", "folder/bot.py", "submitted/last-year/old.py":
        write(league.root / "bots" / name, bot(name), executable=name == "b.py")
    for name in "c.py", "d.py", "deep/folder2/bot.py":
        write(tmp_path / "far" / name, bot(name))
    (league.root / "empty").mkdir()
    (league.root / "bots/linked.txt.py").symlink_to(tmp_path / "far/d.py")
    with zipfile.ZipFile(league.root / "bots/packed.zip", "w") as packed:
        packed.writestr("bot.py", bot("packed"))
    bots = bots.replace("FAR", str(tmp_path / "far")).replace("ROOT", str(league.root))
    league.file.write_text(f"# Ours\nbots: {bots}\ngames: 2  # few\n")
    text = league.file.read_text()
    wanted = lineup(league.file)

    restored, said = round_trip(league.file, tmp_path)
    shutil.rmtree(league.root)
    shutil.rmtree(tmp_path / "far")
    assert lineup(restored) == wanted
    assert (restored.read_text() == text) == keeps_its_bytes
    assert ("lists its own copy" in said) != keeps_its_bytes
    assert restored.read_text().startswith("# Ours\n")
    assert restored.read_text().endswith("\ngames: 2  # few\n")


def test_a_restored_league_can_be_backed_up_with_more_bots_from_outside(league, tmp_path):
    league.write([str(write(tmp_path / "far/a.py", bot("first")))])
    once, _ = round_trip(league.file, tmp_path / "once")
    other = write(tmp_path / "farther/a.py", bot("second"))
    once.write_text(f"bots: [{{name: other, path: {other}}}, ../listed/1/a.py]")
    twice, _ = round_trip(once, tmp_path / "twice")
    assert lineup(twice) == lineup(once)


def test_a_listed_bot_that_has_gone_is_a_warning_and_the_rest_is_kept(file, tmp_path):
    (tmp_path / "original/bots/own.py").unlink()
    restored, said = round_trip(file, tmp_path)
    assert "Warning" in said
    assert "own.py" in said
    assert record(restored) == record(file)


def test_what_only_the_folder_of_submitted_bots_holds_is_kept_and_counts_from_the_backup(file, tmp_path):
    folder = tmp_path / "original/bots/submitted/cup"
    odd_name = os.fsdecode(b"100%41 \xff.txt")
    extras = ["notes.pdf", ".retired/1234/old/report.txt", "guest/.git/HEAD", f".retired/1234/{odd_name}"]
    for name in extras:
        write(folder / name, b"%PDF-1.7 \0")
    (folder / "newcomer.py").symlink_to(write(tmp_path / "elsewhere.py", bot("newcomer")))
    restored, _ = round_trip(file, tmp_path)
    for name in extras:
        assert (tmp_path / "restored/bots/submitted/cup" / name).read_bytes() == b"%PDF-1.7 \0"
    with open_league(LeaguePaths(restored)) as league:
        assert league.work(league.ledger().entry_named("newcomer")).playing
        recorded = league.ledger().facts
    assert facts(restored) == recorded


def test_a_link_out_of_a_submitted_bot_is_left_out_and_makes_no_new_version(file, tmp_path):
    folder = tmp_path / "original/bots/submitted/cup"
    outside = write(tmp_path / "outside.txt", "not the bot's")
    write(folder / "guest/.venv/pyvenv.cfg", "home = here")
    (folder / "guest/.venv/python").symlink_to(outside)
    write(folder / "refused/bot.py", bot("refused"))
    (folder / "refused/data").symlink_to(outside)
    os.mkfifo(folder / "pipe.py")
    before = facts(file)
    restored, said = round_trip(file, tmp_path)
    assert "Warning: the backup lacks" in said
    assert facts(restored) == before
    kept = list(contents(tmp_path / "restored").values())
    assert bot("refused").encode() in kept
    assert b"not the bot's" not in kept


def test_an_unfinished_import_is_mentioned(file, tmp_path):
    with open_league(LeaguePaths(file)) as league:
        queue.add(league.register, ImportDownload("download.zip"))
    assert "an import hasn't finished" in round_trip(file, tmp_path)[1]


def test_it_goes_through_pipes_and_a_file_that_the_shell_made_becomes_private(file, tmp_path):
    with (tmp_path / "piped.zip").open("wb") as output:
        subprocess.run([*ARENA, "backup", file, "-"], stdout=output, check=True)
    assert stat.S_IMODE((tmp_path / "piped.zip").stat().st_mode) == 0o600
    data = (tmp_path / "piped.zip").read_bytes()
    done = subprocess.run([*ARENA, "restore", "-", "new/place"], input=data, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"new/place/tournaments/cup.yaml\n")
    assert record(tmp_path / "new/place/tournaments/cup.yaml") == record(file)


def test_a_reader_that_has_gone_is_a_failure(file):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*ARENA, "backup", file, "-"], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 1
    assert "the backup is not whole" in done.stderr


def test_a_backup_never_replaces_a_file_or_follows_a_link(file, tmp_path):
    taken = write(tmp_path / "taken.zip", "last week's")
    (tmp_path / "link.zip").symlink_to(tmp_path / "nowhere")
    for path in taken, tmp_path / "link.zip":
        assert "already exists" in refusal("backup", file, path)
    assert taken.read_text() == "last week's"
    assert not (tmp_path / "nowhere").exists()


@pytest.mark.parametrize("folder", ["results/cup/site", "bots/submitted/cup", "bots/folder"])
def test_a_backup_is_not_put_where_others_could_read_it(league, folder):
    write(league.root / "bots/folder/bot.py", bot("folder"))
    league.write(["../bots/folder"])
    assert "others could read it" in refusal("backup", league.file, league.root / folder / "cup.zip")


def in_database(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


DAMAGE = {
    "fails its checksum": lambda root: in_database(root / REGISTER, "UPDATE facts SET checksum = 1 WHERE id = 2"),
    "doesn't match its hash": lambda root: in_database(root / REGISTER, "UPDATE files SET data = x'00'"),
    "results.sqlite is damaged": lambda root: in_database(root / RESULTS, "UPDATE games SET data = x'00'"),
    "register.sqlite is missing": lambda root: (root / REGISTER).unlink(),
    "from a newer Arena": lambda root: in_database(root / RESULTS, "PRAGMA user_version = 99"),
    "not a database": lambda root: write(root / REGISTER, "junk" * 999),
    "line 1": lambda root: write(root / "tournaments/cup.yaml", "bots: ["),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_league_gets_no_backup(file, tmp_path, cause):
    DAMAGE[cause](tmp_path / "original")
    before = contents(tmp_path)
    message = refusal("backup", file, tmp_path / "backup.zip")
    assert cause in message
    assert "draft" not in message
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_nothing(file, archive, tmp_path):
    before = contents(tmp_path)
    assert "the disk is full" in on_a_full_disk("backup", file, tmp_path / "backup.zip", room=8000)
    assert f"{tmp_path / 'new'}: File too large" in on_a_full_disk("restore", archive, tmp_path / "new", room=8000)
    assert contents(tmp_path) == before


def test_a_kill_at_any_step_leaves_a_whole_backup_or_none_and_a_whole_league_or_none(league, tmp_path):
    league.write([league.bot("own.py", bot("own"))])
    archive = tmp_path / "backup.zip"
    folder = tmp_path / "restored"
    imports = "import tempfile, filelock; from arena.operations.backup import *; from arena.league.opened import *"
    imports += f"; tempfile.tempdir = {str(tmp_path)!r}"
    backing_up = f"back_up(OpenLeague(LeaguePaths(Path({str(league.file)!r}))), Path({str(archive)!r}), id)"
    for _ in kills(imports, backing_up, reset=lambda: archive.unlink(missing_ok=True)):
        if archive.exists():
            command("restore", archive, folder)
            shutil.rmtree(folder)
    restoring = f"restore(open({str(archive)!r}, 'rb'), 'it', Path({str(folder)!r}), id)"
    for _ in kills(imports, restoring, reset=lambda: shutil.rmtree(folder, ignore_errors=True)):
        assert not folder.exists() or lineup(folder / "tournaments/cup.yaml") == lineup(league.file)
    assert names_in(tmp_path) == ["backup.zip", "league", "restored"]


def test_restoring_takes_an_empty_folder_and_no_other(archive, tmp_path):
    write(tmp_path / "used/.hidden", "mine")
    write(tmp_path / "file", "mine")
    before = contents(tmp_path)
    for name in "used", "file":
        assert "already in use" in refusal("restore", archive, tmp_path / name)
    assert "Not a directory" in refusal("restore", archive, tmp_path / "file/under")
    assert contents(tmp_path) == before
    (tmp_path / "disk/lost+found").mkdir(parents=True)
    inode = (tmp_path / "disk").stat().st_ino
    command("restore", archive, tmp_path / "disk")
    assert (tmp_path / "disk").stat().st_ino == inode
    assert names_in(tmp_path / "disk") == ["bots", "lost+found", "results", "tournaments"]


def test_a_folder_whose_name_would_put_the_results_outside_it_is_refused(tmp_path):
    command("backup", write(tmp_path / "flat/cup.yaml", "bots: []"), tmp_path / "backup.zip")
    assert "use another name" in refusal("restore", tmp_path / "backup.zip", tmp_path / "tournaments")
    assert not (tmp_path / "tournaments").exists()


def refused(data, tmp_path):
    """Give the cause for which these bytes are refused, and require that they leave nothing behind."""
    before = contents(tmp_path)
    with pytest.raises(ArenaError, match="nothing was restored") as raised:
        restore(io.BytesIO(data), "it", tmp_path / "new/place", lambda _: None)
    assert contents(tmp_path) == before
    return str(raised.value)


def test_a_flipped_bit_or_a_cut_anywhere_is_refused(archive, tmp_path):
    data = archive.read_bytes()
    for position in {*range(2, 60), *range(2, len(data), 211), *range(len(data) - 120, len(data))}:
        flipped = bytearray(data)
        flipped[position] ^= 1 << position % 8
        assert "damaged" in refused(bytes(flipped), tmp_path)
        assert "cut short" in refused(data[:position], tmp_path)


def test_a_foreign_file_is_refused(played, archive, tmp_path):
    other_zip = io.BytesIO()
    with zipfile.ZipFile(other_zip, "w") as packed:
        packed.writestr("bot.py", bot("zipped"))
    for data in other_zip.getvalue(), played.file.read_bytes(), (played.root / RESULTS).read_bytes():
        assert "not a backup that Arena wrote" in refused(data, tmp_path)
    assert "is empty" in refused(b"", tmp_path)
    assert "saved as text" in refused(archive.read_bytes().decode("latin-1").encode("utf-16"), tmp_path)


def sealed(data):
    return data[:-64] + hashlib.sha256(data[:-64]).hexdigest().encode()


def repacked(archive, changes, *, listed=True, mode=stat.S_IFREG, **in_manifest):
    """Pack and seal a backup again, with these members in place of its own. None removes one."""
    with zipfile.ZipFile(archive) as old:
        members = {name: old.read(name) for name in old.namelist()} | changes
        comment = old.comment
    manifest = json.loads(members.pop(MANIFEST)) | in_manifest
    members = {name: data for name, data in members.items() if data is not None}
    if listed:
        manifest["sizes"] = {name: len(data) for name, data in members.items()}
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as new:
        new.writestr(MANIFEST, json.dumps(manifest))
        for name, data in members.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (mode if name in changes else stat.S_IFREG) << 16
            new.writestr(member, data)
        new.comment = comment
    return sealed(output.getvalue())


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ({}, {"format": 2, "made": ["of another shape"]}, "format 2, from a newer Arena"),
        ({}, {"format": 0}, "no format 0"),
        ({}, {"tournament_file": 7}, "is damaged"),
        ({}, {"tournament_file": "../cup.yaml"}, "lacks '../cup.yaml'"),
        ({"a/cup.yaml": b"bots: []"}, {"tournament_file": "a/cup.yaml"}, "has its tournament file in 'a'"),
        ({"../../escaped": b"x"}, {}, "could lead out"),
        ({"bots/../../../escaped": b"x"}, {}, "could lead out"),
        ({"%2E%2E%2F%2E%2E%2Fescaped": b"x"}, {}, "could lead out"),
        ({"bots/link": b".."}, {"mode": stat.S_IFLNK}, "is a link"),
        ({"bots/pipe": b""}, {"mode": stat.S_IFIFO}, "is a link or something else"),
        ({"bots/own.py": bytes(9999)}, {"listed": False}, "with 9,999 bytes, and its manifest says"),
        ({"bots/more.py": b"x"}, {"listed": False}, "no part of a backup"),
        ({f"{REGISTER}-journal": b"x"}, {}, "no part of a backup"),
        ({"bots/own.py": None}, {"listed": False}, "lacks 'bots/own.py'"),
        ({"bots/own.py/under": b"x"}, {}, "two things"),
        ({"bots/%6Fwn.py": b"x"}, {}, "two things"),
    ],
)
def test_an_archive_that_was_made_wrong_is_refused_though_its_seal_is_good(archive, tmp_path, changes, options, cause):
    assert cause in refused(repacked(archive, changes, **options), tmp_path)


def test_an_absolute_path_is_refused(archive, tmp_path):
    assert "could lead out" in refused(repacked(archive, {str(tmp_path / "escaped"): b"x"}), tmp_path)


def test_a_member_that_holds_more_than_its_own_header_says_is_refused(archive, tmp_path):
    with zipfile.ZipFile(archive) as packed:
        sizes = json.loads(packed.read(MANIFEST))["sizes"] | {"last": 1}
    data = bytearray(repacked(archive, {"last": bytes(9999)}, listed=False, sizes=sizes))
    size_at = data.rindex(b"PK\1\2") + 24
    data[size_at : size_at + 4] = (1).to_bytes(4, "little")
    assert "Bad CRC-32 for file 'last'" in refused(sealed(bytes(data)), tmp_path)


def with_the_league_at(root, archive):
    names = REGISTER, RESULTS, "tournaments/cup.yaml"
    return repacked(archive, {name: (root / name).read_bytes() if (root / name).exists() else None for name in names})


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_sound_archive_of_a_damaged_league_is_refused(file, archive, tmp_path, cause):
    DAMAGE[cause](tmp_path / "original")
    message = refused(with_the_league_at(tmp_path / "original", archive), tmp_path)
    assert cause in message
    assert "draft" not in message


def test_a_register_cannot_have_a_file_outside_the_folder_removed(file, archive, tmp_path):
    bystander = write(tmp_path / "bystander", "mine")
    with open_league(LeaguePaths(file)) as league:
        league.register.notes.put(LEFTOVERS, {"results": [str(bystander)], "submitted": []})
    assert "names a file outside the league" in refused(with_the_league_at(tmp_path / "original", archive), tmp_path)


COUNTER = database.Format("counter", 1, 1, "counts", "CREATE TABLE counts (number INTEGER, filling BLOB);")


def counter(path):
    with database.new_database(path, COUNTER) as new:
        new.query("INSERT INTO counts VALUES (0, zeroblob(100000))")
    return path


def count_in(path):
    with contextlib.closing(database.Database(path, COUNTER)) as opened:
        return opened.query("SELECT number FROM counts")[0][0]


def count_up(path):
    with contextlib.closing(database.Database(path, COUNTER)) as opened:
        opened.query("UPDATE counts SET number = number + 1")


def is_written_to(path):
    """Whether a writer waits to commit, which keeps new readers out."""
    with contextlib.closing(sqlite3.connect(path, timeout=0)) as connection:
        try:
            connection.execute("SELECT count(*) FROM counts")
        except sqlite3.OperationalError:
            return True
    return False


def test_two_databases_are_copied_as_of_one_moment_and_their_writer_only_waits(tmp_path, monkeypatch):
    first = counter(tmp_path / "first")
    second = counter(tmp_path / "second")
    writer = threading.Thread(target=lambda: [count_up(path) for path in (first, second)])
    copy_to = database.Database.copy_to

    def copy_while_it_is_written(source, new_file, state):
        if source.path == first:
            writer.start()
        wait_until(lambda: is_written_to(source.path))  # For the second, the writer has got past the first.
        copy_to(source, new_file, state)

    monkeypatch.setattr(database.Database, "copy_to", copy_while_it_is_written)
    (tmp_path / "copies").mkdir()
    with contextlib.ExitStack() as stack:
        both = [stack.enter_context(contextlib.closing(database.Database(path, COUNTER))) for path in (first, second)]
        database.copy_together(both, tmp_path / "copies")
        writer.join()
    assert [count_in(tmp_path / "copies" / name) for name in ("first", "second")] == [0, 0]
    assert [count_in(first), count_in(second)] == [1, 1]


def test_a_very_long_copy_goes_on_alone_but_gives_way_to_a_writer(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_SECONDS_OF_COPYING", 0)
    monkeypatch.setattr(database, "_PAGES_AT_ONCE", 1)
    path = counter(tmp_path / "large")
    with contextlib.closing(database.Database(path, COUNTER)) as source:
        source.copy_to(tmp_path / "quiet", source.hold_still())
        source.let_go()
        assert count_in(tmp_path / "quiet") == 0

        state = source.hold_still()
        writer = threading.Thread(target=count_up, args=[path])
        writer.start()
        wait_until(lambda: is_written_to(path))
        with pytest.raises(HostError, match="takes too long to copy"):
            source.copy_to(tmp_path / "busy", state)
    writer.join()
    assert count_in(path) == 1
