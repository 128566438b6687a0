import re
from pathlib import Path

from msgspec.structs import replace

from arena.languages import c
from arena.languages.language import Compiled, ask, from_debian, with_its_libraries
from arena.program import Program

_TRACER = Path(__file__).with_name("tracer.rs")
_PANIC = re.compile(r"^thread .* panicked at (?:\S+:\n)?.*", re.MULTILINE)


class Rust(Compiled):
    """The compiler finds a crate's modules by itself."""

    name = "Rust"
    suffixes = (".rs",)
    compiler = "rustc"
    trial = 'fn main() { println!("ok"); }\n'
    how_to_install = {"rustc": from_debian("rustc")}
    main = re.compile(r"\bfn\s++main\s*+\(")
    open_loop = re.compile(r"(?:'\w+: )?(?:while|loop)\b")
    trace_signal = "SIGUSR2"
    tracer = _TRACER

    def find_compiler(self) -> Path:
        return Path(ask(super().find_compiler(), "--print", "sysroot"), "bin", "rustc")  # rustup's only finds this one.

    def compiler_paths(self) -> list[str | Path]:
        rustc = self.find_compiler()
        return [*c.TOOLCHAIN, *with_its_libraries(rustc), rustc.parents[1] / "lib" / "rustlib"]

    def arguments(self, files: list[str], output: Path) -> list[str]:
        options = ["--edition=2021", "--crate-name=bot", "--crate-type=bin", "--cap-lints=allow", "-O"]
        return [*options, "-Ccodegen-units=1", "-Cstrip=debuginfo", files[0], "-o", f"{output}/bot"]

    def tracer_arguments(self, files: list[str], output: Path) -> list[str]:
        return [*self.arguments(files, output), "-Cdebuginfo=1", "-Cstrip=none"]

    def with_tracer(self, source: Program) -> Program:
        files = [
            replace(file, data=file.data + _TRACER.read_bytes()) if file.path == source.command[0] else file
            for file in source.files
        ]
        return replace(source, files=tuple(files))

    def error_in(self, log: str) -> str:
        panic = _PANIC.search(log)
        return panic[0] if panic else super().error_in(log)


LANGUAGES = [Rust()]
