"""Reads the signs in a file that all languages share.

The code is a stranger's, so it is only searched, with patterns that take linear time, and never parsed.
"""

import codecs
import re
from pathlib import PurePosixPath

from arena.program import File

ELF = b"\x7fELF"

_MOST_SEARCHED = 256 << 10  # at each end of a file; what lies between is most likely a table of numbers
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?', re.DOTALL)


def suffix_of(file: File) -> str:
    return PurePosixPath(file.path).suffix.lower()


def name_words(file: File) -> list[str]:
    """`test` and `bot`, for test_bot.py or TestBot.java."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", PurePosixPath(file.path).stem)]


def runs_by_itself(file: File) -> bool:
    is_script = re.match(rb"(\xef\xbb\xbf)?#!(?!\[)", file.data)  # #![ starts an attribute in Rust
    return file.data.startswith(ELF) or bool(is_script)


def interpreter_named_by(script: bytes) -> str | None:
    """What a script's #! line asks for, looking through `env`."""
    if not script.startswith(b"#!"):
        return None
    words = script[2:256].split(b"\n")[0].decode(errors="replace").replace("\0", " ").split()
    if words and PurePosixPath(words[0]).name == "env":
        words = [word for word in words[1:] if not word.startswith("-") and "=" not in word]
    return words[0] if words else None


def interpreter_of(file: File) -> str:
    """Its bare name, or nothing."""
    return PurePosixPath(interpreter_named_by(file.data[:300].removeprefix(codecs.BOM_UTF8)) or "").name


def text_of(file: File) -> str:
    data = file.data
    if len(data) > 2 * _MOST_SEARCHED:
        data = data[:_MOST_SEARCHED] + b"\n" + data[-_MOST_SEARCHED:]
    return data.decode("utf-8-sig", errors="replace").replace("\r", "\n")


def is_utf8(file: File) -> bool:
    """Say whether a file is UTF-8 text. UTF-16 with no mark shows by its zeros."""
    try:
        return "\0" not in file.data.decode()
    except UnicodeDecodeError:
        return False


def code_of(file: File) -> str:
    """Without comments and strings, as C and its kin write them."""
    return _COMMENT_OR_STRING.sub(" ", text_of(file))
