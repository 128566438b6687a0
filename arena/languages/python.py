"""Python runs in Arena's own interpreter, which the sandbox forks: see `sandbox/inside`."""

import re
import sys
from pathlib import Path

from arena.languages.language import Interpreted
from arena.languages.source import interpreter_of, suffix_of, text_of
from arena.program import PYTHON, File

PYTHON_NAME = re.compile(r"python(3(\.\d+)?)?")

_START = re.compile(r"__main__|^(?:[\w.]++\(|for |while |try:|with )", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*+(?:from|import)[ \t]([^\n]*)", re.MULTILINE)
_FRAME = re.compile(r'File "([^"\n]{1,500})", line (\d{1,7})')


class Python(Interpreted):
    name = "Python"
    suffixes = (".py",)
    runtime = PYTHON
    trial = "import numpy\nprint('ok')\n"
    must_flush = False
    open_loop = re.compile(r"while\b")
    trace_signal = "SIGUSR2"

    def claims(self, file: File) -> bool:
        return suffix_of(file) in self.suffixes or bool(PYTHON_NAME.fullmatch(interpreter_of(file)))

    def find_runtime(self) -> Path:
        return Path(sys.executable)

    def command(self, main: File) -> tuple[str, ...]:
        return PYTHON, main.path

    def has_main(self, file: File) -> bool:
        return bool(_START.search(_code(file)))

    def talks_to_the_referee(self, file: File) -> bool:
        return calls_the_sdk(file) or bool(re.search(r"\bstdin\b|\binput\(\)", _code(file)))

    def imported_names(self, file: File) -> set[str]:
        return {word for line in _IMPORT.findall(_code(file)) for word in re.findall(r"\w+", line)}

    def places_in_log(self, log: str) -> list[tuple[str, str]]:
        return _FRAME.findall(log.rpartition("Traceback (most recent call last)")[2])[::-1]

    def places_in_stack(self, stack: str) -> list[tuple[str, str]]:
        return _FRAME.findall(stack)

    def error_in(self, log: str) -> str:
        return log.partition("\nThat came from File")[0]  # The SDK's note only gives the place.


def calls_the_sdk(file: File) -> bool:
    """Say whether a Python file calls the SDK's `run`, which then speaks the protocol for it."""
    code = _code(file)
    return bool(re.search(r"\barena\b", code) and re.search(r"(?<!def )(?:(?<![\w.])|(?<=sdk\.))run\(", code))


def _code(file: File) -> str:
    return re.sub(r"#[^\n]*", "", text_of(file))


LANGUAGES = [Python()]
