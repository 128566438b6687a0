import itertools
import re

import pytest

from arena.audit.same_source import SourceComparison
from arena.audit.source_words import source_words
from arena.lab.starters import starter_programs
from arena.program import File, Program, python_program
from benchmarks.audit.disguises import padded, renamed, retuned
from tests.support import REPOSITORY

ORIGINALS = {
    path.stem: path.read_text() for path in sorted((REPOSITORY / "benchmarks" / "audit" / "originals").glob("*.py"))
}
STARTERS = starter_programs()


def copies(programs, given=None):
    return dict(SourceComparison(programs, given or {"starter": STARTERS[".py"]}).copies())


@pytest.mark.parametrize("disguise", [renamed, retuned, padded])
def test_each_disguised_copy_is_paired_with_its_original_and_no_other(disguise):
    sources = ORIGINALS | {f"{name} copy": disguise(source) for name, source in ORIGINALS.items()}
    found = copies({name: python_program("bot.py", source) for name, source in sources.items()})
    assert set(found) == {(name, f"{name} copy") for name in ORIGINALS}


@pytest.mark.parametrize("suffix", [".c", ".cpp", ".go", ".java", ".js", ".rs"])
def test_names_comments_and_line_ends_are_ignored_in_every_language(suffix):
    (file,) = STARTERS[suffix].files
    changed = re.sub(rb"\b(turn|face|bid)\b", rb"my_\1", re.sub(rb"// .*", b"/* mine */", file.data))
    copy = Program((File("other" + suffix, False, changed.replace(b"\n", b"\r\n")),), STARTERS[suffix].command)
    assert min(copies({"a": STARTERS[suffix], "b": copy})["a", "b"].shares) > 0.9
    with_starter = SourceComparison({"a": STARTERS[suffix], "b": copy}, {"starter": STARTERS[suffix]})
    assert not list(with_starter.copies())
    assert "a" in with_starter.followers


def test_the_evidence_points_at_the_shared_lines():
    moved = "# mine\n" * 10 + ORIGINALS["bully"]
    found = copies({"a": python_program("a.py", ORIGINALS["bully"]), "b": python_program("b.py", moved)})
    assert found["a", "b"].lines == ("a.py:3-18", "b.py:13-28")


def test_the_same_weights_are_reported_whatever_the_source():
    def bot(source, name, weights):
        return Program((File("bot.py", False, source.encode()), File(name, False, weights)), ("python", "bot.py"), True)

    weights = bytes(range(256)) * 20
    bots = {
        "a": bot(ORIGINALS["bully"], "net.npz", weights),
        "b": bot(ORIGINALS["parrot"], "mine.bin", weights),
        "c": bot(ORIGINALS["moody"], "net.npz", weights[::-1]),
    }
    assert {pair: found.files for pair, found in copies(bots).items()} == {("a", "b"): ["net.npz"]}


@pytest.mark.parametrize("source", [b"", b"\xff\xfe\x00x", b'"""never closed', b"\x00" * 50, b"(" * 3000])
def test_any_bytes_can_be_read(source):
    assert not copies({"odd": python_program("odd.py", source), "bully": python_program("b.py", ORIGINALS["bully"])})


def test_reading_stops_when_its_time_is_up(monkeypatch):
    clock = itertools.count()
    monkeypatch.setattr("arena.audit.source_words.time.thread_time", lambda: next(clock))
    assert 0 < len(source_words(python_program("long.py", "a + " * 1000))) <= 10
