"""Reads a bot's file or folder into a Program, within limits."""

import codecs
import os
import re
import shlex
import stat
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from arena.config import yaml_file
from arena.errors import ArenaError
from arena.sandbox.program import PYTHON, File, Program
from arena.sandbox.runtimes import interpreter_named_by
from arena.text import is_unsafe

MAX_BOT_BYTES = 50 << 20
MAX_BOT_FILES = 1000  # folders count too
MAX_BOT_DEPTH = 20
MAX_BOT_PATH = 800

_LEFT_OUT = re.compile(
    r"\.git|\.hg|\.svn|__pycache__|.*\.pyc|\.\w+_cache|\.ipynb_checkpoints"
    r"|\.DS_Store|\._.*|__MACOSX|Thumbs\.db|.*:Zone\.Identifier"  # from macOS and Windows
    r"|\..*\.sw[op]|\.#.*"  # from Vim and Emacs, while a file is open
)
_FILE_ENCODING = sys.getfilesystemencoding().upper()  # set by the locale
_PYTHON_NAME = re.compile(r"python(3(\.\d+)?)?")
_NEARLY_BOT_YAML = re.compile(r"bot\.ya?ml(\.txt)?", re.IGNORECASE)
_NODE_SUFFIXES = (".js", ".mjs", ".cjs")


def is_left_out(name: str) -> bool:
    """Caches, version-control folders and the litter of systems and editors are no part of a bot."""
    return bool(_LEFT_OUT.fullmatch(name))


def take_snapshot(path: Path) -> Program:
    try:
        if not path.is_dir():
            return file_program(_read(path, path.name, MAX_BOT_BYTES, path), str(path))
        files: list[File] = []
        room = MAX_BOT_BYTES
        for relative in _walk(path):
            files.append(_read(path / relative, relative, room, path))
            room -= len(files[-1].data)
    except OSError as error:
        raise ArenaError(f"{error.filename or path} can't be read: {error.strerror}") from None
    files.sort(key=lambda file: file.path)
    return Program(tuple(files), _folder_command({file.path: file for file in files}, path), is_folder=True)


def file_program(file: File, shown_as: str) -> Program:
    """A bot that is one file."""
    if command := _own_command(file):
        return Program((file,), command)
    raise ArenaError(f"{shown_as} is not a bot: that is a .py or .js file, an executable (chmod +x) or a folder")


def _own_command(file: File) -> tuple[str, ...] | None:
    """How the file runs, if it can."""
    suffix = PurePosixPath(file.path).suffix.lower()
    if suffix in _NODE_SUFFIXES:
        return "node", f"./{file.path}"
    interpreter = PurePosixPath(interpreter_named_by(file.data.removeprefix(codecs.BOM_UTF8)) or "").name
    if suffix == ".py" or (file.executable and _PYTHON_NAME.fullmatch(interpreter)):
        return PYTHON, file.path
    return (f"./{file.path}",) if file.executable else None


def _walk(root: Path) -> Iterator[str]:
    real_root = Path(os.path.realpath(root))
    waiting, seen = [PurePosixPath()], 0
    while waiting:
        folder = waiting.pop()
        with os.scandir(root / folder) as entries:
            for entry in entries:
                if is_left_out(entry.name):
                    continue
                if (seen := seen + 1) > MAX_BOT_FILES:
                    raise ArenaError(f"{root} holds more than {MAX_BOT_FILES:,} files, the limit for a bot")
                if entry.is_symlink() and not Path(os.path.realpath(entry.path)).is_relative_to(real_root):
                    raise ArenaError(f"{entry.path} is a symlink that leaves the bot's folder; copy the file in")
                if not entry.is_dir():
                    yield str(folder / entry.name)
                elif len(folder.parts) >= MAX_BOT_DEPTH:
                    raise ArenaError(f"{root} has folders more than {MAX_BOT_DEPTH} deep, or a loop of symlinks")
                else:
                    waiting.append(folder / entry.name)


def _read(path: Path, relative: str, room: int, bot: Path) -> File:
    if any(map(is_unsafe, relative)):
        raise ArenaError(f"the name of {path} holds a control character, or is not {_FILE_ENCODING}; rename the file")
    if len(relative.encode()) > MAX_BOT_PATH:  # A longer one might be readable here, yet too long where it is copied.
        raise ArenaError(f"{bot} holds a path of more than {MAX_BOT_PATH} bytes; shorten it")
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise ArenaError(f"{path} is not an ordinary file")
    if status.st_size > room:
        raise ArenaError(f"{bot} is larger than {MAX_BOT_BYTES >> 20} MB, the limit for a bot")
    return File(relative, bool(status.st_mode & stat.S_IXUSR), path.read_bytes())


def _folder_command(files: dict[str, File], folder: Path) -> tuple[str, ...]:
    if "bot.yaml" not in files:
        # Even beside a bot.py: running that instead would silently drop the author's command.
        if misnamed := next(filter(_NEARLY_BOT_YAML.fullmatch, files), None):
            raise ArenaError(f"{folder / misnamed} would be ignored; rename it to bot.yaml")
        if "bot.py" in files:
            return PYTHON, "bot.py"
        inner = next((path for path in files if re.fullmatch(r"[^/]+/bot\.(py|yaml)", path)), None)
        hint = f"; did you mean {(folder / inner).parent}?" if inner else ""
        raise ArenaError(f"{folder} is not a bot: the folder holds neither bot.py nor bot.yaml{hint}")
    root = yaml_file.parse(files["bot.yaml"].data, str(folder / "bot.yaml"))
    command = root.mapping(["command"]).get("command")
    words = _words(command) if command else []
    if not command or not words or not words[0]:
        raise root.error("there is no command; add a line such as command: [java, -jar, bot.jar]")
    first, *rest = words
    if _PYTHON_NAME.fullmatch(first):
        while rest[:1] in (["-u"], ["-B"]):  # Both are how a Python bot runs anyway.
            rest = rest[1:]
        if not rest or str(PurePosixPath(rest[0])) not in files:
            raise command.error(f"{first} must be followed by a script in the bot's folder")
        return PYTHON, *rest
    if own := files.get(str(PurePosixPath(first))):
        if not (start := _own_command(own)):
            raise command.error(f"{first} is not executable; run chmod +x on it")
        return *start, *rest
    if "/" in first and not first.startswith("/"):
        raise command.error(f"there is no file {first} in the bot's folder")
    return tuple(words)


def _words(command: yaml_file.Value) -> list[str]:
    if command.is_list:
        return [item.text() for item in command.items()]
    try:
        return shlex.split(command.text())
    except ValueError:
        raise command.error("command has an open quote; write it as a list, such as [java, -jar, bot.jar]") from None
