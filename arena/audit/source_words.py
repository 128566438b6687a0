"""A program's source as a list of words, without what a copier can change for free: names, comments and constants."""

import re
import time
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, Number, String

from arena import sdk
from arena.intake.reading.file_kinds import is_shell_script
from arena.languages import language_of
from arena.program import File, Program

_MOST_BYTES = 200_000  # of a bot's source. More is a library or a table, and would take long to read.
_MOST_SECONDS = 10  # of CPU. Some odd texts, such as many comments that never end, would take a lexer minutes.
NAME = "\0"  # starts a word that its author was free to choose

_HEADERS = (".h", ".hpp", ".hh")
_FIXED_NAMES = {*sdk.__all__, *dir(sdk.Turn), *sdk.Bid._fields, *sdk.Reveal._fields}
_OPTIONAL = {";", "{", "}", "\\"}  # A formatter adds and drops these.
_WORD = re.compile(r"\w+|\S")


class Word(NamedTuple):
    text: str
    file: str
    line: int


def is_source(file: File) -> bool:
    """Say whether a file is in a language whose words can be read."""
    return lexer_name(file) is not None


def source_words(program: Program) -> list[Word]:
    """Read a program's source as words, from its smallest file up, for as long as the limits allow."""
    words: list[Word] = []
    room = _MOST_BYTES
    deadline = time.thread_time() + _MOST_SECONDS
    for file in sorted(program.files, key=lambda file: len(file.data)):
        language = lexer_name(file)
        if language and room > 0:
            words += _words(file.path, file.data[:room].decode(errors="replace"), language, deadline)
            room -= len(file.data)
    return words


def lexer_name(file: File) -> str | None:
    """Name the lexer for a file, or return None if it isn't source."""
    language = language_of(file)
    if language:
        return language.name
    if is_shell_script(file):
        return "bash"
    return "c++" if PurePosixPath(file.path).suffix.lower() in _HEADERS else None


def _words(path: str, text: str, language: str, deadline: float) -> Iterator[Word]:
    """Read one file's words. All strings become one word, and all numbers another."""
    line = 1
    last = ""
    for token, piece in get_lexer_by_name(language, stripnl=False).get_tokens(text):
        if time.thread_time() > deadline:
            return
        kinds = token.split()  # its kind, and the wider ones that hold that
        if Comment in kinds or String.Doc in kinds:
            found = []
        elif String in kinds:
            found = [] if last == '"' else ['"']  # A lexer gives one string in several pieces.
        elif Number in kinds:
            found = ["0"]
        elif Name in kinds and not (piece in _FIXED_NAMES and (last == "." or piece in sdk.__all__)):
            found = [NAME + piece]
        else:
            found = [word for word in _WORD.findall(piece) if word not in _OPTIONAL]
        for word in found:
            yield Word(word, path, line)
            last = word
        line += piece.count("\n")
