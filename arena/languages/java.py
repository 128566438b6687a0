import codecs
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from arena.languages.language import OUTPUT, Compiled, from_debian, with_its_libraries
from arena.languages.source import code_of
from arena.program import File, Program

_MOST_READ = 2 << 20
# Comments and literals come first, so that what they hold is skipped. An unclosed one runs to the end.
_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|\"\"\"(?s:.*?)(?:\"\"\"|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
    r"|([\w$.]+|[{};])"
)
_CALL_IN_THE_LIBRARY = re.compile(r"\bat (?:java|jdk|sun)\..*")
_KINDS = ("class", "interface", "enum", "record")
# From the stand-in that Python gives a byte which isn't UTF-8, to what that byte means in Windows-1252.
_WESTERN = {0xDC00 + byte: bytes([byte]).decode("cp1252", errors="replace") for byte in range(0x80, 0x100)}


class Java(Compiled):
    name = "Java"
    suffixes = (".java",)
    compiler = "javac"
    runtime = "java"
    trial = 'class Trial { public static void main(String[] arguments) { System.out.println("ok"); } }\n'
    how_to_install = {"javac": from_debian("default-jdk-headless"), "java": from_debian("default-jre-headless")}
    main = re.compile(r"\bvoid\s++main\s*+\(")
    test_folders = Compiled.test_folders - {"example"}  # Its folders spell a package, such as com.example.
    trace_signal = "SIGQUIT"

    def places_in_log(self, log: str) -> list[tuple[str, str]]:
        return super().places_in_log(_CALL_IN_THE_LIBRARY.sub("", log))

    def places_in_stack(self, stack: str) -> list[tuple[str, str]]:
        return super().places_in_stack(_CALL_IN_THE_LIBRARY.sub("", stack))

    def is_named(self, own: str, named: str, source: Program) -> bool:
        """A stack trace has no folders, and a lone file is built under its class's name."""
        return f"/{own}".endswith(f"/{named}") if source.is_folder else named.endswith(".java")

    def runtime_trial(self) -> Program:
        return Program((), ("java", "-version"))  # A jar needs no compiler.

    def runtime_paths(self, executable: Path) -> list[Path]:
        home = executable.parents[1]
        return [home / name for name in ("lib", "conf", "jre", "release")] if _is_home(home) else []

    def environment(self, memory_mb: int) -> dict[str, str]:
        """Java sizes its heap and its thread pools by the whole machine, and writes a file of statistics."""
        options = (
            f"-XX:+IgnoreUnrecognizedVMOptions -XX:MaxRAM={memory_mb}m -XX:MaxRAMPercentage=70.0 "
            "-XX:ActiveProcessorCount=1 -XX:+UseSerialGC -XX:-UsePerfData -XX:+DisplayVMOutputToStderr"
        )
        logs_to_stdout = shutil.which("java") and not _is_java_8(self.find_runtime().parents[1])
        return {"JAVA_TOOL_OPTIONS": f"{options} -Xlog:disable" if logs_to_stdout else options}

    def built_with(self, main: File, others: list[File]) -> list[File]:
        """A class that looks like a test, or has a main of its own, is needed all the same if the bot uses it."""
        others = [file for file in others if PurePosixPath(file.path).name != "module-info.java"]
        unused = {file.path: file for file in others if self.has_main(file) or self.is_test(file)}
        waiting = [main, *(file for file in others if file.path not in unused)]
        while unused and waiting:
            words = set(re.findall(r"\w+", code_of(waiting.pop()))) - {PurePosixPath(main.path).stem}
            waiting += [unused.pop(path) for path in list(unused) if path.rpartition("/")[2][: -len(".java")] in words]
        return [file for file in others if file.path not in unused]

    def find_compiler(self) -> Path:
        """The runtime's own, since another Java's classes might be too new to run. Java 8 keeps `java` in jre/bin."""
        homes = self.find_runtime().parents[1:3] if shutil.which("java") else ()
        own = [home / "bin" / "javac" for home in homes if _is_home(home) and (home / "bin" / "javac").is_file()]
        return Path(os.path.realpath(own[0] if own else super().find_compiler()))

    def compiler_paths(self) -> list[str | Path]:
        javac = self.find_compiler()
        return [*with_its_libraries(javac), *self.runtime_paths(javac)]

    def arrange(self, source: Program) -> Program:
        """Java ties a file's name to the class in it, and course sites and `submit` both rename files."""
        source = super().arrange(source)
        files = {file.path: file for file in source.files}
        command: list[str] = []
        for path in source.command:
            text = _text(files.pop(path).data)
            public = next(
                (each.name for each in _top_level_types(text) if each.is_public and len(each.name) < 200), None
            )
            renamed = str(PurePosixPath(path).with_name(f"{public}.java")) if public else path
            command.append(path if renamed in (*command, *source.command) else renamed)
            files[command[-1]] = File(command[-1], False, text.encode())  # javac refuses a byte-order mark.
        return replace(source, files=tuple(files.values()), command=tuple(command))

    def arguments(self, files: list[str], output: Path) -> list[str]:
        options = ["-proc:none", "-encoding", "UTF-8", "-nowarn", "-Xmaxerrs", "5", "-J-XX:TieredStopAtLevel=1"]
        return [*options, "-cp", str(output), "-d", str(output), *files]

    def built_command(self, source: Program) -> tuple[str, ...]:
        text = _text(next(file.data for file in source.files if file.path == source.command[0]))
        words = _words(text)
        package = f"{words[1]}." if words[:1] == ["package"] and len(words) > 1 else ""
        stem = PurePosixPath(source.command[0]).stem  # From Java 25, a file needs no class of its own.
        main = next((each.name for each in _top_level_types(text) if each.has_main), stem)
        return "java", "-cp", f"{OUTPUT}:.", package + main


class _Type(NamedTuple):
    name: str
    is_public: bool
    has_main: bool


def _is_home(folder: Path) -> bool:
    return (folder / "release").is_file() or _is_java_8(folder)


def _is_java_8(home: Path) -> bool:
    return (home / "lib" / "rt.jar").is_file() or (home / "jre" / "lib" / "rt.jar").is_file()


def _text(data: bytes) -> str:
    """Decode source as editors on Windows may save it. What is sound UTF-8 stays so, even beside a stray byte."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    return data.decode("utf-8-sig", errors="surrogateescape").translate(_WESTERN)


def _words(text: str) -> list[str]:
    return [word for word in _TOKEN.findall(text[:_MOST_READ]) if word]


def _top_level_types(text: str) -> Iterator[_Type]:
    depth, previous, has_main = 0, "", False
    heading: list[str] = []
    for word in _words(text):
        depth += (word == "{") - (word == "}")
        has_main |= depth == 1 and (previous, word) == ("void", "main")
        previous = word
        if depth == 0 and word == "}":
            if kind := next((at for at, each in enumerate(heading[:-1], 1) if each in _KINDS), None):
                yield _Type(heading[kind], "public" in heading[:kind], has_main)
            heading, has_main = [], False
        elif depth == 0:
            heading += [word]


LANGUAGES = [Java()]
