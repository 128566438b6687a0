import re
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from arena.languages.language import Compiled, ask, from_debian
from arena.languages.source import code_of, text_of
from arena.program import File, Program


class Go(Compiled):
    name = "Go"
    suffixes = (".go",)
    compiler = "go"
    trial = 'package main\n\nimport "os"\n\nfunc main() { os.Stdout.WriteString("ok\\n") }\n'
    how_to_install = {"go": from_debian("golang-go")}
    main = re.compile(r"\bfunc\s++main\s*+\(")
    error_line = re.compile(r"^(?:panic|fatal error).*|^\S+\.go:\d+:\d+: .*", re.MULTILINE)
    open_loop = re.compile(r"for\b(?!.*(?:;|\brange\b))")
    trace_signal = "SIGQUIT"

    def environment(self, memory_mb: int) -> dict[str, str]:
        return {"GOMAXPROCS": "1"}  # It would spin on idle cores, and be charged for it.

    def built_with(self, main: File, others: list[File]) -> list[File]:
        return [
            file
            for file in others
            if PurePosixPath(file.path).parent == PurePosixPath(main.path).parent
            and not file.path.endswith("_test.go")
            and not re.search(r"^//go:build (ignore|windows|darwin)\b", text_of(file), re.MULTILINE)
            and re.search(r"\bpackage\s++main\b", code_of(file))
            and not self.has_main(file)
        ]

    def find_compiler(self) -> Path:
        real = Path(self._setting("GOROOT"), "bin", "go")
        return real if real.exists() else super().find_compiler()

    def compiler_paths(self) -> list[str | Path]:
        root = Path(self._setting("GOROOT"))
        linked = ("src", "pkg/include", "lib", "api")  # by Debian, from /usr/lib to /usr/share
        return [self.find_compiler(), root, *(root / name for name in linked)]

    def arrange(self, source: Program) -> Program:
        """Of a go.mod, only the module's name is kept. The rest may ask for another Go, or for downloads."""
        source = super().arrange(source)
        files = tuple(self._plain(file) if PurePosixPath(file.path).name == "go.mod" else file for file in source.files)
        return replace(source, files=files)

    def start_in(self, source: Program) -> str:
        return str(PurePosixPath(source.command[0]).parent)  # Go looks for go.mod from there upwards.

    def arguments(self, files: list[str], output: Path) -> list[str]:
        return ["build", "-ldflags=-w", "-o", f"{output}/bot", *files]

    def build_environment(self, scratch: Path) -> dict[str, str]:
        off = dict.fromkeys(["GOPROXY", "GOWORK", "GOENV", "GOTELEMETRY"], "off")
        places = {"GOROOT": self._setting("GOROOT"), "GOCACHE": f"{scratch}/cache", "GOPATH": f"{scratch}/go"}
        return {**off, **places, "CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "GOFLAGS": "-buildvcs=false"}

    def _plain(self, file: File) -> File:
        name = re.search(rb"^module[ \t]+(\S+)", file.data, re.MULTILINE)
        version = ".".join(re.findall(r"\d+", self._setting("GOVERSION"))[:2])
        return File(file.path, False, b"module %b\n\ngo %b\n" % (name[1] if name else b"bot", version.encode()))

    def _setting(self, name: str) -> str:
        return ask(self.find(self.compiler), "env", name)


LANGUAGES = [Go()]
