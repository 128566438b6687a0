"""Java ties a file's name to the class in it, and course sites and `submit` both rename files."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec

from arena.sandbox.program import File, Program

_MOST_READ = 2 << 20
# Comments and literals come first, so that what they hold is skipped. An unclosed one runs to the end.
_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|\"\"\"(?s:.*?)(?:\"\"\"|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
    r"|([\w$.]+|[{};])"
)
_KINDS = ("class", "interface", "enum", "record")


class _Type(NamedTuple):
    name: str
    is_public: bool
    has_main: bool


def under_their_classes_names(source: Program) -> Program:
    """Each file to compile is named as javac demands, and is UTF-8 with no byte-order mark."""
    files = {file.path: file for file in source.files}
    command: list[str] = []
    for path in source.command:
        text = _text(files.pop(path).data)
        public = next((each.name for each in _top_level_types(text) if each.is_public and len(each.name) < 200), None)
        renamed = str(PurePosixPath(path).with_name(f"{public}.java")) if public else path
        command.append(path if renamed in (*command, *source.command) else renamed)
        files[command[-1]] = File(command[-1], False, text.encode())
    return msgspec.structs.replace(source, files=tuple(files.values()), command=tuple(command))


def main_class(file: File) -> str:
    text = _text(file.data)
    words = _words(text)
    package = f"{words[1]}." if words[:1] == ["package"] and len(words) > 1 else ""
    stem = PurePosixPath(file.path).stem  # From Java 25, a file needs no class of its own.
    return package + next((each.name for each in _top_level_types(text) if each.has_main), stem)


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")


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
