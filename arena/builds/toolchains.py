"""How each language is built: what its compiler must read, its command line, and how the result runs."""

import os
import re
import subprocess
from abc import ABC, abstractmethod
from functools import cache
from pathlib import Path, PurePosixPath

import msgspec

from arena.builds import java
from arena.errors import MachineNotReady
from arena.sandbox import policy
from arena.sandbox.program import File, Language, Program
from arena.sandbox.runtimes import COMPILERS, find_compiler, how_to_install

OUTPUT = ".built"  # the folder, inside the bot's own, that holds what was built

_C_TOOLCHAIN = ["/usr/include", "/usr/libexec/gcc", "/usr/local/libexec/gcc"]  # besides /usr/bin and /usr/lib


class Toolchain(ABC):
    suffix: str
    trial: str  # the source of a program that prints a line

    def __init__(self, compiler: Path) -> None:
        self.compiler = compiler

    def readable(self) -> list[str]:
        """What a bot can read, and the toolchain."""
        return policy.existing([*policy.native_paths(None), *self._own_paths()])

    def arrange(self, source: Program) -> Program:
        """The files as the compiler should see them. A lone file has its bot's name, which may suit no compiler."""
        if source.is_folder:
            return source
        name = f"bot{self.suffix}"
        return Program((File(name, False, source.files[0].data),), (name,), language=source.language)

    def start_in(self, source: Program) -> str:
        """The folder in which the compiler starts."""
        return "."

    def environment(self, scratch: Path) -> dict[str, str]:
        return {}

    def run_command(self, source: Program) -> tuple[str, ...]:
        return (f"./{OUTPUT}/bot",)

    @abstractmethod
    def arguments(self, files: list[str], output: Path) -> list[str]: ...

    def _own_paths(self) -> list[str | Path]:
        return [*_C_TOOLCHAIN]


class _C(Toolchain):
    suffix = ".c"
    trial = '#include <stdio.h>\nint main(void) { puts("ok"); }\n'
    _dialect = ("-x", "c", "-std=gnu17")

    def arguments(self, files: list[str], output: Path) -> list[str]:
        headers = ["-iquote", ".", "-iquote", "include", "-iquote", "src", "-idirafter", "include"]
        options = ["-O2", "-pthread", "-w", "-fmax-errors=5", *headers, *self._dialect]
        return [*options, *files, "-o", f"{output}/bot", "-lm"]


class _Cpp(_C):
    suffix = ".cpp"
    trial = '#include <iostream>\nint main() { std::cout << "ok" << std::endl; }\n'
    _dialect = ("-x", "c++", "-std=gnu++2a")


class _Rust(Toolchain):
    suffix = ".rs"
    trial = 'fn main() { println!("ok"); }\n'

    def __init__(self, compiler: Path) -> None:
        self._root = Path(_ask(compiler, "--print", "sysroot"))  # rustup's `rustc` only finds the real one
        super().__init__(self._root / "bin" / "rustc")

    def arguments(self, files: list[str], output: Path) -> list[str]:
        options = ["--edition=2021", "--crate-name=bot", "--crate-type=bin", "--cap-lints=allow", "-O"]
        return [*options, "-Ccodegen-units=1", "-Cstrip=debuginfo", files[0], "-o", f"{output}/bot"]

    def _own_paths(self) -> list[str | Path]:
        return [*_C_TOOLCHAIN, *policy.installation_paths(self.compiler), self._root / "lib" / "rustlib"]


class _Go(Toolchain):
    suffix = ".go"
    trial = 'package main\n\nimport "os"\n\nfunc main() { os.Stdout.WriteString("ok\\n") }\n'

    def __init__(self, compiler: Path) -> None:
        root, _, version = _ask(compiler, "env", "GOROOT", "GOVERSION").partition("\n")
        self._root, self._version = Path(root), ".".join(re.findall(r"\d+", version)[:2])
        super().__init__(self._root / "bin" / "go" if (self._root / "bin" / "go").exists() else compiler)

    def arrange(self, source: Program) -> Program:
        """Of a go.mod, only the module's name is kept. The rest may ask for another Go, or for downloads."""
        source = super().arrange(source)
        files = tuple(self._plain(file) if PurePosixPath(file.path).name == "go.mod" else file for file in source.files)
        return msgspec.structs.replace(source, files=files)

    def _plain(self, file: File) -> File:
        name = re.search(rb"^module[ \t]+(\S+)", file.data, re.MULTILINE)
        return File(file.path, False, b"module %b\n\ngo %b\n" % (name[1] if name else b"bot", self._version.encode()))

    def start_in(self, source: Program) -> str:
        return str(PurePosixPath(source.command[0]).parent)  # Go looks for go.mod from there upwards.

    def arguments(self, files: list[str], output: Path) -> list[str]:
        return ["build", "-ldflags=-w", "-o", f"{output}/bot", *files]

    def environment(self, scratch: Path) -> dict[str, str]:
        off = dict.fromkeys(["GOPROXY", "GOWORK", "GOENV", "GOTELEMETRY"], "off")
        places = {"GOROOT": str(self._root), "GOCACHE": f"{scratch}/cache", "GOPATH": f"{scratch}/go"}
        return {**off, **places, "CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "GOFLAGS": "-buildvcs=false"}

    def _own_paths(self) -> list[str | Path]:
        # Debian links these from /usr/lib to /usr/share.
        return [self.compiler, self._root, *(self._root / name for name in ("src", "pkg/include", "lib", "api"))]


class _Java(Toolchain):
    suffix = ".java"
    trial = 'class Trial { public static void main(String[] arguments) { System.out.println("ok"); } }\n'

    def __init__(self, compiler: Path) -> None:
        super().__init__(Path(os.path.realpath(compiler)))

    def arrange(self, source: Program) -> Program:
        return java.under_their_classes_names(super().arrange(source))

    def arguments(self, files: list[str], output: Path) -> list[str]:
        options = ["-proc:none", "-encoding", "UTF-8", "-nowarn", "-Xmaxerrs", "5", "-J-XX:TieredStopAtLevel=1"]
        return [*options, "-cp", str(output), "-d", str(output), *files]

    def run_command(self, source: Program) -> tuple[str, ...]:
        main = next(file for file in source.files if file.path == source.command[0])
        return "java", "-cp", f"{OUTPUT}:.", java.main_class(main)

    def _own_paths(self) -> list[str | Path]:
        return [*policy.installation_paths(self.compiler), *policy.native_paths("java")]


_TOOLCHAINS: dict[Language, type[Toolchain]] = {"C": _C, "C++": _Cpp, "Rust": _Rust, "Go": _Go, "Java": _Java}


def toolchain_for(language: Language) -> Toolchain:
    if not (compiler := find_compiler(language)):
        name = COMPILERS[language]
        raise MachineNotReady(f"{language} needs {name}, which is not installed; {how_to_install(name)}", name)
    return _TOOLCHAINS[language](compiler)


@cache
def _ask(compiler: Path, *arguments: str) -> str:
    """Asked from the root folder, where no entrant's file can choose another toolchain."""
    try:
        return subprocess.run(
            [compiler, *arguments], cwd="/", capture_output=True, text=True, check=True, timeout=60
        ).stdout.strip()
    except (OSError, subprocess.SubprocessError) as error:
        cause = str(getattr(error, "stderr", None) or error).strip()
        raise MachineNotReady(f"{compiler} doesn't work: {cause}", compiler.name) from None
