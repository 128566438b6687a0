"""C and C++, which one bot may mix."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from arena.languages.language import SYSTEM_SEARCH, Compiled, from_debian
from arena.languages.places import Place, first_place
from arena.languages.source import code_of, text_of
from arena.program import File, Program

TOOLCHAIN = ["/usr/include", "/usr/libexec/gcc", "/usr/local/libexec/gcc"]  # besides /usr/bin and /usr/lib

_INCLUDE = re.compile(r'#[ \t]*+include[ \t]*+"([^"\n]{1,200})"')
_TRACER = Path(__file__).with_name("tracer.c")
_UNDEFINED = re.compile(r"undefined reference to [`'](?:\w{1,200}::){0,9}(\w{1,200})")
_BEFORE_A_USE = r"^\s|[{=]|^(?:return|if|while|for)\b"
_SUFFIXES_OF_CODE = (".c", ".cpp", ".cc", ".cxx", ".h", ".hpp")
_CONDITIONAL = re.compile(r"#[ \t]*+(if|ifdef|ifndef|else|endif)\b")


class C(Compiled):
    name = "C"
    suffixes: tuple[str, ...] = (".c",)
    compiler = "cc"
    trial = '#include <stdio.h>\nint main(void) { puts("ok"); }\n'
    how_to_install = {"cc": from_debian("gcc libc6-dev"), "c++": from_debian("g++")}
    main = re.compile(r"(?:\b(?:int|void|auto|signed|int32_t)\s++|^)main\s*+\(", re.MULTILINE)
    dialect = ("-x", "c", "-std=gnu17")
    faults_of_a_missing_return: tuple[str, ...] = ("protocol", "illegal")  # Its caller is given junk.
    trace_signal = "SIGUSR2"
    tracer = _TRACER

    def has_main(self, file: File) -> bool:
        return bool(self.main.search(_unconditional(code_of(file))))

    def program(self, main: File, files: Sequence[File], *, is_folder: bool) -> Program:
        program = super().program(main, files, is_folder=is_folder)
        has_cpp = any(path.lower().endswith(Cpp.suffixes) for path in program.command)
        return replace(program, language=Cpp.name if has_cpp else C.name)

    def files_beside(self, main: File, files: Sequence[File]) -> list[File]:
        of_either = {file.path for each in LANGUAGES for file in Compiled.files_beside(each, main, files)}
        return [file for file in files if file.path in of_either]

    def built_with(self, main: File, others: list[File]) -> list[File]:
        included = {PurePosixPath(path).name for each in (main, *others) for path in _INCLUDE.findall(text_of(each))}
        others = [file for file in others if PurePosixPath(file.path).name not in included]
        return [file for file in others if not self.has_main(file) and not self.is_test(file)]

    def find_compiler(self) -> Path:
        return self.find(self.compiler, SYSTEM_SEARCH)  # Only the system's own has its parts where it can read them.

    def compiler_paths(self) -> list[str | Path]:
        return [*TOOLCHAIN]

    def arguments(self, files: list[str], output: Path) -> list[str]:
        headers = ["-iquote", ".", "-iquote", "include", "-iquote", "src", "-idirafter", "include"]
        options = ["-O2", "-pthread", "-w", "-fmax-errors=5", *headers, *self.dialect]
        return [*options, *files, "-o", f"{output}/bot", "-lm"]

    def strict_arguments(self, files: list[str], output: Path) -> list[str]:
        changes = {"-w": "-Werror=return-type", "-O2": "-O0"}  # It is never run, so it needn't be fast.
        return [changes.get(word, word) for word in self.arguments(files, output)]

    def tracer_arguments(self, files: list[str], output: Path) -> list[str]:
        """It is optimised as before, so that it fails as it did. But an empty loop loses its line if it is inlined.

        Functions that are declared inline, as those of C++'s library are, still are, so it runs about as fast.
        """
        calls_stay = ["-fno-inline-functions", "-fno-inline-small-functions", "-fno-inline-functions-called-once"]
        return [*self.arguments(files, output), *calls_stay, "-g", "-lbacktrace"]

    def with_tracer(self, source: Program) -> Program:
        tracer = File(".arena-tracer.c", False, _TRACER.read_bytes())
        return replace(source, files=(*source.files, tracer), command=(*source.command, tracer.path), is_folder=True)

    def known_mistake(self, log: str, answer: str, source: Program) -> tuple[Place, str] | None:
        """The linker names what is missing, but no line. Its use is told from a declaration by what comes before it."""
        undefined = _UNDEFINED.search(log)
        if not undefined:
            return None
        name = undefined[1]
        place = first_place(rf"(?:{_BEFORE_A_USE}).*\b{name}\b|^{name}\b", source, _SUFFIXES_OF_CODE)
        words = f"{name} is used here, but is defined nowhere. Check its spelling, or write it."
        return (place, words) if place else None


class Cpp(C):
    name = "C++"
    suffixes = (".cpp", ".cc", ".cxx")
    compiler = "c++"
    trial = '#include <iostream>\nint main() { std::cout << "ok" << std::endl; }\n'
    dialect = ("-x", "c++", "-std=gnu++2a")
    faults_of_a_missing_return = ("protocol", "illegal", "crash", "timeout", "memory")  # It runs on into other code.


def _unconditional(code: str) -> str:
    """Without what lies under `#ifdef` or `#if`, where a helper keeps a main for testing it."""
    first, *rest = _CONDITIONAL.split(code)
    kept = [first]
    hidden: list[bool] = []  # for each open conditional
    for word, what_follows in zip(rest[::2], rest[1::2], strict=True):
        if word.startswith("if"):
            hidden.append(word != "ifndef" or bool(hidden and hidden[-1]))
        elif word == "else" and hidden:
            hidden[-1] = len(hidden) > 1 and hidden[-2]
        elif word == "endif" and hidden:
            hidden.pop()
        if not (hidden and hidden[-1]):
            kept.append(what_follows)
    return "\n".join(kept)


LANGUAGES = [C(), Cpp()]
