"""Source is built in the sandbox: what comes out, what a build can reach, and whose fault a failure is."""

import os
import tempfile

import pytest

from arena.errors import MachineNotReady
from arena.intake.builds import compile as compiling
from arena.intake.builds.compile import build
from arena.languages import COMPILED, c
from arena.program import File, Program
from arena.sandbox.host import Host
from arena.sandbox.policy import BuildLimits
from tests.commands import write
from tests.support import require_tool

CANARY = "the-canarys-song"


def source(language, files, command=None):
    require_tool(COMPILED[language].compiler)
    made = tuple(File(path, False, text if isinstance(text, bytes) else text.encode()) for path, text in files.items())
    return Program(made, command or tuple(files), is_folder=len(files) > 1, language=language)


def first_line(program):
    assert program.build_error is None, program.build_error
    with Host(sandboxed=True) as host:
        return host.start(program, 10_000, 256).greet(b"").decode()


SEVERAL_FILES = {
    "C": (
        {
            "src/main.c": '#include <stdio.h>\n#include "root.h"\nint main(void) { printf("%d\\n", root(49)); }',
            "-x.c": "#include <math.h>\nint root(volatile int n) { return sqrt(n); }",
            "include/root.h": "int root(int);",
            "Makefile": "all:\n\tfalse",
        },
        ("src/main.c", "-x.c"),
    ),
    "C++": (
        {"a.cc": '#include <cstdio>\nint f();\nint main() { printf("%d\\n", f()); }', "b.cpp": "int f() { return 7; }"},
        None,
    ),
    "Rust": (
        {
            "src/main.rs": 'mod odds;\nfn main() { println!("{}", odds::SEVEN); }',
            "src/odds.rs": "pub const SEVEN: u8 = 7;",
            "build.rs": "fn main() { panic!() }",
        },
        ("src/main.rs",),
    ),
    "Go": (
        {
            "cmd/main.go": 'package main\nimport ("fmt"; "a.b/dice/odds")\nfunc main() { fmt.Println(odds.Seven) }',
            "odds/odds.go": "package odds\nconst Seven = 7",
            "go.mod": "module a.b/dice\n\ngo 1.99.1\n\ntoolchain go1.99.1\n",
        },
        ("cmd/main.go",),
    ),
    "Java": (
        {
            "Bot-1.java": b'\xef\xbb\xbf// public class Zo\xeb {\npackage club.dice;\nclass A { String s = "}"; }\n'
            b"public class Bot { public static void main(String[] a) { System.out.println(Odds.SEVEN); } }",
            "odds.java": "package club.dice; public interface Odds { int SEVEN = 7; }",
        },
        None,
    ),
}


@pytest.mark.parametrize("language", SEVERAL_FILES)
def test_several_files_build_into_a_program_that_runs_and_leave_nothing_behind(language, tmp_path, monkeypatch):
    program = source(language, *SEVERAL_FILES[language])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert first_line(build(program, sandboxed=True)) == "7"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("language", "name", "text"),
    [
        ("C", "Zoë v1.2.c", "int main(void) { return oops; }"),
        ("Rust", "Zoë v1.2.rs", "fn main() { oops }"),
        ("Go", "_a_test.go", "package main\nfunc main() { oops() }"),
        ("Java", "Rusty.java", "public class Bot { public static void main(String[] a) { oops(); } }"),
    ],
)
def test_a_compile_error_names_the_authors_own_file_and_no_folder_of_the_host(language, name, text):
    error = build(source(language, {name: text}), sandboxed=True).build_error
    assert "oops" in error
    assert f"{name}:" in error
    assert tempfile.gettempdir() not in error


READERS = {
    "#include": ("C", '#include "PATH"\nint main(void) {}'),
    ".incbin": ("C", '__asm__(".data\\n.incbin \\"PATH\\"\\n.text");\nint main(void) {}'),
    "include_str!": ("Rust", 'fn main() { println!("{}", include_str!("PATH")); }'),
}


@pytest.mark.parametrize("way", READERS)
@pytest.mark.parametrize("sandboxed", [True, False], ids=["in the sandbox", "the control"])
def test_a_build_cannot_read_a_file_that_its_source_names(tmp_path, way, sandboxed):
    language, text = READERS[way]
    canary = write(tmp_path / "canary", CANARY)
    built = build(source(language, {"bot": text.replace("PATH", str(canary))}), sandboxed=sandboxed)
    everything = b"".join(file.data for file in built.files) + (built.build_error or "").encode()
    assert (CANARY.encode() in everything) == (not sandboxed)
    assert ("Permission denied" in (built.build_error or "") or "not found" in (built.build_error or "")) == sandboxed


@pytest.fixture
def shell(monkeypatch):
    """Runs a script in a compiler's place, as if the compiler had been taken over. Returns what the build said."""

    def shell(script, *, sandboxed=True, **limits):
        toolchain = c.C()
        toolchain.find_compiler, toolchain.arguments = (
            lambda: require_tool("bash"),
            lambda *_: ["-c", f"{script}; exit 1"],
        )
        monkeypatch.setattr(compiling, "LIMITS", BuildLimits(**limits))
        return compiling._compile(source("C", {"bot.c": ""}), toolchain, sandboxed, toolchain.arguments).build_error

    return shell


@pytest.mark.parametrize("sandboxed", [True, False], ids=["in the sandbox", "the control"])
def test_a_build_changes_nothing_outside_its_folder_and_sees_no_secret(shell, tmp_path, monkeypatch, sandboxed):
    monkeypatch.setenv("ORGANISERS_SECRET", CANARY)
    kept, moved = write(tmp_path / "kept", CANARY), write(tmp_path / "moved", "")
    mode, time = kept.stat().st_mode, kept.stat().st_mtime_ns
    attempts = f"echo > new; chmod 777 kept; touch -d 2001-01-01 kept; rm moved; mkdir made; kill -0 {os.getpid()}"
    said = shell(
        f"echo own > own && cat own; env | grep SECRET; cd {tmp_path}; {attempts} && echo signalled",
        sandboxed=sandboxed,
    )
    changes = [(tmp_path / "new").exists(), (tmp_path / "made").exists(), not moved.exists(), "signalled" in said]
    changes += [kept.stat().st_mode != mode, kept.stat().st_mtime_ns != time]
    assert changes == [not sandboxed] * 6
    assert said.startswith("own")
    assert CANARY not in said


@pytest.mark.parametrize(
    ("script", "limits", "words"),
    [
        ("for i in 1 2 3; do (while ((SECONDS < 20)); do :; done) & done; wait", {"cpu_seconds": 1}, "1 s"),
        (
            "for i in {1..4}; do (x=$(head -c 9000000 /dev/urandom | base64); sleep 20; :) & done; wait",
            {"memory_mb": 40},
            "40 MB of memory",
        ),
        ("for i in {1..9}; do head -c 1000000 /dev/urandom > $i; done; sleep 20", {"disk_mb": 4}, "4 MB of disk"),
        ("for i in {1..80}; do sleep 20 & done; wait", {}, "64 processes and threads"),
    ],
    ids=["time", "memory", "disk", "processes"],
)
def test_the_limits_hold_for_all_of_a_builds_processes_together(shell, script, limits, words):
    assert shell(script, **limits) == f"The build was stopped, as it took more than {words}."


def test_a_program_that_builds_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(compiling, "MAX_BUILT_MB", 1)
    built = build(source("C", {"a.c": "int table[1 << 20] = {1}; int main(void) {}"}), sandboxed=True)
    assert "larger than 1 MB" in built.build_error


def test_a_toolchain_that_cannot_build_anything_is_the_machines_problem(monkeypatch):
    monkeypatch.setattr(c, "TOOLCHAIN", [])
    with pytest.raises(MachineNotReady, match=r"can't build a trial program.*sudo apt install gcc"):
        build(source("C", {"a.c": "#include <stdio.h>\nint main(void) {}"}), sandboxed=True)
