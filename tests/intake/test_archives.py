"""Archives as people make them, and as attackers do."""

import contextlib
import gzip
import io
import itertools
import struct
import tarfile
import time
import zipfile
import zlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from arena.errors import NotABot
from arena.intake.bots import load_bot
from arena.intake.reading import snapshot
from arena.intake.reading.archives import members
from arena.program import File
from tests.commands import command, sdk_bot, write
from tests.config.helpers import lineup
from tests.intake.helpers import Executable, HardLink, Symlink, handed_in, paths_of, tar_of, why_refused, zip_of

BOT = {"bot.py": "code", "données/table.txt": "data"}
seeded = settings(derandomize=True, max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))
either_archive = pytest.mark.parametrize("pack", [zip_of, tar_of])


def under(folder, contents=BOT):
    return {folder + path: data for path, data in contents.items()}


def unflagged_zip(encoding):
    """A name that is as long in ASCII gets no UTF-8 flag, and is then swapped for the real one."""
    name = "données".encode(encoding)
    stand_in = "X" * len(name)
    return zip_of({"bot.py": "code", f"{stand_in}/table.txt": "data"}).replace(stand_in.encode(), name)


def zip_with_unicode_field():
    output, entry = io.BytesIO(), zipfile.ZipInfo("donn_es/table.txt")
    field = b"\1" + struct.pack("<I", zlib.crc32(b"donn_es/table.txt")) + "données/table.txt".encode()
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("bot.py", "code")
        archive.writestr(entry, "data")
    return output.getvalue()


def patched_zip(offset, layout, value, data="code"):
    """With one field of its file's entry in the directory changed."""
    packed = bytearray(zip_of({"bot.py": data}))
    struct.pack_into(layout, packed, packed.index(b"PK\1\2") + offset, value)
    return bytes(packed)


def tar_header(name="bot.py", **fields):
    entry = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(entry, field, value)
    return entry.tobuf(tarfile.PAX_FORMAT if "pax_headers" in fields else tarfile.GNU_FORMAT)


AS_PEOPLE_MAKE_THEM = {
    "flat.zip": zip_of(BOT),
    "stored.ZIP": zip_of(BOT, zipfile.ZIP_STORED),
    "wrapped twice.zip": zip_of({"a/": "", "a/b/": ""} | under("a/b/")),
    "powershell.zip": zip_of({"a\\bot.py": "code", "a\\données\\": "", "a\\données\\table.txt": "data"}),
    "explorer.zip": zip_of(under("a/") | {"a/desktop.ini": "x", "a/données/Thumbs.db": "x", "a/~$report.docx": "x"}),
    "cp437.zip": unflagged_zip("cp437"),
    "unflagged.zip": unflagged_zip("utf-8"),
    "winrar.zip": zip_with_unicode_field(),
    "finder.zip": zip_of({"a/bot.py": "code", "a/donne\u0301es/table.txt": "data", "__MACOSX/a/._bot.py": "x"}),
    "with a report.zip": zip_of(under("a/") | {"report.pdf": "%PDF-", "README.md": "x", ".idea/a.xml": "x"}),
    "nested.zip": zip_of({"hand in/a.tgz": tar_of(under("a/")), "hand in/report.pdf": "%PDF-"}),
    "dotted.tar": tar_of({"./": ""} | under("./") | {"./._bot.py": "x", "./.git/HEAD": "x"}, "w"),
    "git.tar.gz": tar_of(under("a/"), pax_headers={"comment": "0" * 40}),
    "long.tgz": tar_of(under("a" * 150 + "/"), format=tarfile.GNU_FORMAT),
    "really a zip.tar": zip_of(BOT),
    "in parts.tgz": gzip.compress(tar_of(BOT, "w")[:700]) + gzip.compress(tar_of(BOT, "w")[700:]),
    "padded by bsdtar.tgz": tar_of(BOT) + bytes(5000),
    "no suffix": tar_of(BOT),
}


@pytest.mark.parametrize("name", AS_PEOPLE_MAKE_THEM)
def test_an_archive_is_the_folder_that_it_holds(tmp_path, name):
    for path, text in BOT.items():
        write(tmp_path / "folder" / path, text)
    folder, bot = load_bot(tmp_path / "folder"), load_bot(write(tmp_path / name, AS_PEOPLE_MAKE_THEM[name]))
    assert (bot.name, bot.program) == (name.partition(".")[0], folder.program)
    assert handed_in({name: AS_PEOPLE_MAKE_THEM[name], "report.docx": zip_of({"a.xml": ""})}) == folder.program


def test_an_archive_plays_wherever_a_bot_is_named(league):
    contents = under("a/", {"main.py": sdk_bot(before="import helper; open('w.txt')"), "helper.py": "", "w.txt": ""})
    archive = write(league.root / "bots/mybot.tar.gz", tar_of(contents))
    league.write(["house:honest", "../bots/*.tar.gz"], rules={"dice": 1})
    assert "mybot passed" in command("check", archive, "--for", league.file).stdout
    command("submit", archive, "--to", league.file, "--name", "twin")
    _, listed, submitted = lineup(league.file)
    assert (listed.name, listed.program) == ("mybot", submitted.program)


@either_archive
def test_links_that_stay_inside_become_copies(pack):
    links = {"same": Symlink("data/../data/x"), "also": Symlink("data"), "data/up": Symlink("../also/x")}
    program = handed_in({"a.zip": pack(under("a/", {"bot.py": "code", **links, "data/x": "x"}))})
    copies = {file.path for file in program.files if file.data == b"x"}
    assert copies == {"same", "also/x", "also/up", "data/up", "data/x"}


def test_so_do_hard_links():
    program = handed_in({"a.tgz": tar_of({"./a/bot.py": "code", "./a/b/c": HardLink("./a/bot.py")})})
    assert program.files[0] == File("b/c", False, b"code")


@either_archive
@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("extra", "words"),
    [
        *(([(path, "")], "leads out") for path in ("../x", "a/../../x", "/x", "C:\\x", "..\\x", ".git/../../x")),
        ([("venv/../../x", "")], "leads out"),
        *(([("x", Symlink(target))], "leaves the bot's folder") for target in ("/secret", "../x", "C:\\x")),
        ([("a/b", Symlink("..")), ("x", Symlink("a/b/../y"))], "loop of symlinks"),
        ([("x", Symlink("a/b/../y")), ("a/b", Symlink(".."))], "leaves the bot's folder"),
        ([("x", Symlink("y")), ("y", Symlink("x"))], "loop of symlinks"),
        ([("x", Symlink("gone"))], "isn't there"),
        ([("./bot.py", "other")], "is there twice"),
        ([("é", ""), ("e\u0301", "")], "is there twice"),
        ([("bot.py/x", "")], "same path"),
        ([("x", Symlink("bot.py")), ("x/y", "")], "same path"),
        ([("a\x1b[2J", "")], "a\\x1b[2J has a name that holds a control character"),
        ([("a" * 256, "")], "shorten it"),
        ([("a/" * 21 + "x", "")], "more than 20 deep"),
        ([(str(number), "") for number in range(1000)], "more than 1,000 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else ascii(value[0])[:30],
)
def test_a_bad_member_is_refused(pack, extra, words):
    assert words in why_refused({"a.zip": pack([("bot.py", "code"), *extra])})


END = bytes(1024)
BAD_ARCHIVES = {
    "password": (patched_zip(8, "<H", 1), "password"),
    "Deflate64": (patched_zip(10, "<H", 9), "Deflate64"),
    "bzip2": (zip_of(BOT, zipfile.ZIP_BZIP2), "bzip2"),
    "declares much": (patched_zip(24, "<I", 51 << 20), "larger than 50 MB"),
    "declares very much": (patched_zip(24, "<I", 501 << 20), "more than 500 MB or 50,000 files"),
    "declares less than it holds": (patched_zip(24, "<I", 600, bytes(1 << 20)), "damaged"),
    "declares more than it holds": (patched_zip(24, "<I", 600), "damaged"),
    "a huge directory": (b"PK\3\4" + bytes(13 << 20) + struct.pack("<4s8xIIH", b"PK\5\6", 13 << 20, 4, 0), "50,000"),
    "a cut zip": (zip_of(BOT)[:-30], "cut short"),
    "a cut tar": (tar_of(BOT, "w")[:1024], "cut short"),
    "a bad checksum": (tar_of(BOT)[:-8] + bytes(8), "damaged"),
    "text": (b"print(1)", "not really a zip"),
    "an empty zip": (zip_of({}), "empty"),
    "only litter": (tar_of({"a/": "", "a/.DS_Store": "x"}), "empty"),
    "a gzip bomb": (gzip.compress(tar_header("venv/x", size=1 << 40)), "more than 500 MB"),
    "a negative size": (tar_header(size=-512) + END, "damaged"),
    "a sparse file": (tar_header(type=tarfile.GNUTYPE_SPARSE) + END, "sparse"),
    "a pax sparse file": (tar_header(pax_headers={"GNU.sparse.size": "9" * 12}) + END, "sparse"),
    "a huge pax header": (tar_header(pax_headers={"comment": "1" * 100_000}) + END, "damaged"),
    "a huge name": (tar_header("a" * 5000) + END, "damaged"),
    "a device": (tar_header(type=tarfile.CHRTYPE) + END, "not an ordinary file"),
    "a hard link out": (tar_of({"a/bot.py": HardLink("../secret")}), "leaves"),
    "endless gzip padding": (tar_of(BOT) + bytes(300_000), "damaged"),
    "a damaged second header": (tar_header() + b"x" * 512 + END, "damaged"),
    "a negative size of a header": (tar_header(type=tarfile.XHDTYPE, size=-1024) + END, "damaged"),
    "a chain of headers": (tar_header(type=tarfile.XHDTYPE) * 2000 + tar_header() + END, "damaged"),
    "two archives": (zip_of({"a.zip": zip_of(BOT), "b.zip": zip_of(BOT)}), "several archives: a.zip and b.zip"),
    "four deep": (zip_of({"a.zip": zip_of({"a.zip": zip_of({"a.zip": zip_of(BOT)})})}), "more than 3 deep"),
}


@pytest.mark.parametrize("case", BAD_ARCHIVES)
def test_a_bad_archive_is_refused(case):
    data, words = BAD_ARCHIVES[case]
    assert words in why_refused({"a.zip": data})


def test_endless_gzip_parts_are_refused():
    with pytest.raises(NotABot, match="damaged"):
        list(members(io.BytesIO(gzip.compress(b"") * 30_000 + tar_of(BOT)), "It", most_bytes=1 << 20))


def test_a_tar_that_is_too_slow_to_list_is_refused(monkeypatch):
    monkeypatch.setattr(time, "thread_time", itertools.count(step=10).__next__)
    assert "pack only" in why_refused({"a.tgz": tar_of(BOT | {f".git/{number}": "" for number in range(9)})})


def test_a_file_that_compresses_well_is_no_bomb():
    program = handed_in({"a.tgz": tar_of({"zeros": bytes(40 << 20), "bot.py": "code"}, compresslevel=1)})
    assert [file.data for file in program.files] == [b"code", bytes(40 << 20)]


@either_archive
def test_litter_counts_towards_an_archives_limit(pack, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_HANDED_IN_FILES", 10)
    assert "or 10 files" in why_refused({"a.zip": pack(BOT | {f".git/{number}": "" for number in range(9)})})


@either_archive
def test_one_bad_member_spoils_no_other(pack):
    packed = pack({"../a": "1", "b": Symlink("c"), "./c": Executable(b"123"), ".DS_Store": ""})
    climber, link, good = members(io.BytesIO(packed), "It")
    assert (good.path, good.size, good.executable, good.problem, good.read()) == ("c", 3, True, None, b"123")
    assert climber.path == "a" and "leads out" in climber.problem
    for read in climber.read, link.read, lambda: good.read(most=2):
        with pytest.raises(NotABot):
            read()


PARTS = ["bot.py", "main.py", "a.c", "é x", "src", "a", "venv", "node_modules", "r.pdf", "README", "desktop.ini"]
paths = st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map("/".join)
contents = st.sampled_from([b"", b"#!/bin/sh\r\n", b"int main() {}", b"for line in sys.stdin: pass"])
folders = st.dictionaries(paths, contents, min_size=1, max_size=6).filter(
    lambda files: not any(other.startswith(f"{path}/") for path in files for other in files)
)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except NotABot:
        return None


@seeded
@given(folders, st.sampled_from(["", "./", "w/", "w/w/"]))
def test_any_folder_is_one_bot_however_it_is_packed_and_once_it_is_stored(tmp_path_factory, files, wrapping):
    program = outcome(handed_in, {"a.zip": zip_of(files)})
    assert outcome(handed_in, {"a.tgz": tar_of(under(wrapping, dict(reversed(files.items()))))}) == program
    if program:
        program.write_into(stored := tmp_path_factory.mktemp("stored"))
        assert load_bot(stored).program == program


odd_paths = st.lists(st.sampled_from(["..", ".", "", "a", "b", "C:", "\\"]), min_size=1, max_size=4).map("/".join)


@seeded
@given(st.dictionaries(odd_paths, st.just("x") | odd_paths.map(Symlink), max_size=3), st.sampled_from([zip_of, tar_of]))
def test_no_path_or_link_leads_out(extra, pack):
    if program := outcome(
        handed_in, {"a.zip": pack({"bot.py": "x"} | {path or "c": each for path, each in extra.items()})}
    ):
        assert {file.data for file in program.files} == {b"x"}
        assert {part for path in paths_of(program) for part in path.split("/")} <= {"bot.py", "a", "b", "c", "C:"}


@seeded
@given(st.sampled_from([zip_of(BOT), tar_of(BOT)]), st.integers(4, 250), st.binary(min_size=1, max_size=4))
def test_damage_is_explained_and_never_changes_a_files_bytes(packed, at, noise):
    with contextlib.suppress(NotABot):
        program = handed_in({"a.zip": packed[:at] + noise + packed[at + len(noise) :]})
        assert {file.data for file in program.files} <= {b"code", b"data"}
