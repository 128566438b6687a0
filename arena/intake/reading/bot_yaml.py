"""Reads the command and the params in a bot's bot.yaml."""

import json
import re
import shlex
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.config import yaml_file
from arena.config.params import decode_params, encode_params, params_in_yaml
from arena.errors import ArenaError, NotABot
from arena.intake.reading import refusals
from arena.intake.reading.file_kinds import compiled, own_command
from arena.intake.reading.member import portable
from arena.languages import COMPILED
from arena.languages.language import SYSTEM_PATH
from arena.languages.python import PYTHON_NAME
from arena.program import PYTHON, File, Program
from arena.sandbox.runtimes import PERSONAL_RUNTIMES
from arena.text import listing

_BUILD_TOOL = re.compile(r"(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-\d+)?|c?make|go|cargo|rustc|javac|mvnw?|gradlew?")
_SOME_PYTHON = re.compile(r"(python[\d.]{0,8}|py)(\.exe)?", re.IGNORECASE)
_KEYS = "command", "params"
_WE_BUILD = f"Arena builds {listing([*COMPILED])} itself: remove bot.yaml, or give the source file that holds main"


class BotYaml(NamedTuple):
    """What a bot.yaml says.

    `command` is the bot's file that it starts with, and the arguments; or else None, and the whole command.
    """

    command: tuple[File | None, tuple[str, ...]] | None = None
    params: str = ""


def read_bot_yaml(files: dict[str, File], shown_as: str) -> BotYaml:
    """Read the bot.yaml among a bot's files, and raise NotABot if anything in it is wrong."""
    try:
        root = yaml_file.parse(files["bot.yaml"].data, shown_as)
        values = root.mapping(_KEYS)
        params = encode_params(params_in_yaml(values["params"])) if "params" in values else ""
        if params and "command" not in values:
            return BotYaml(None, params)
        command = values.get("command")
        words = _words(command) if command else []
        if not command or not words or not words[0]:
            raise root.error("there is no command; add a line such as `command: [java, -jar, bot.jar]`")
        return BotYaml(_interpret(words, files, command), params)
    except ArenaError as error:
        raise NotABot(str(error)) from None


def files_with_params(program: Program) -> list[File]:
    """Return the files of a folder that is the same bot, with its params written in its bot.yaml."""
    files = {file.path: file for file in program.files}
    said = yaml_file.parse(files["bot.yaml"].data, "bot.yaml").mapping(_KEYS) if "bot.yaml" in files else {}
    if "params" in said and encode_params(params_in_yaml(said["params"])) == program.params:
        return list(program.files)
    command = {"command": _words(said["command"])} if "command" in said else {}
    text = json.dumps({**command, "params": decode_params(program.params)}, ensure_ascii=False)  # JSON is YAML.
    files["bot.yaml"] = File("bot.yaml", False, f"{text}\n".encode(errors="backslashreplace"))
    return sorted(files.values(), key=lambda file: file.path)


def _interpret(
    words: list[str], files: dict[str, File], command: yaml_file.Value
) -> tuple[File | None, tuple[str, ...]]:
    """Turn a command's words into a `BotYaml.command`, or refuse a command that can't run."""
    first, *rest = words
    if PYTHON_NAME.fullmatch(first):
        while rest[:1] in (["-u"], ["-B"]):  # Both are how a Python bot runs anyway.
            rest = rest[1:]
        script = _find(rest[0], files) if rest else None
        if not script:
            raise command.error(f"{first} must be followed by a script in the bot's folder")
        spelt = rest[0] if str(PurePosixPath(rest[0])) == script.path else script.path
        return None, (PYTHON, spelt, *rest[1:])
    own = _find(first, files)
    if not own:
        problem = _outsider_problem(first, files)
        if problem:
            raise command.error(problem)
        return None, tuple(words)
    if compiled(own):
        others = [_find(word, files) for word in rest]
        if not all(other and compiled(other) for other in others):
            raise command.error(f"{first} is source, which takes no arguments or compiler options; name it alone")
        return own, ()
    if not own_command(own) and (not own.executable or refusals.is_known(own)):
        raise command.error(str(refusals.not_a_program(own, first)))
    return own, tuple(rest)


def _find(word: str, files: dict[str, File]) -> File | None:
    """Find the bot's file that a word of a command names."""
    return files.get(str(PurePosixPath(word))) or files.get(str(PurePosixPath(portable(word))))


def _outsider_problem(first: str, files: dict[str, File]) -> str | None:
    """Say why a command can't start with this, which is none of the bot's files, or return None if it can."""
    folder, _, name = portable(first).rpartition("/")
    in_system_folder = str(PurePosixPath(folder)) in SYSTEM_PATH.split(":")
    if _BUILD_TOOL.fullmatch(name):
        return f"a command can't run {name}. {_WE_BUILD}, as in `command: [main.c]`"
    if name == "dotnet":
        return f"C# and .NET are not supported. {refusals.LANGUAGES}"
    if _SOME_PYTHON.fullmatch(name) and not in_system_folder and (folder or not name[-1].isdigit()):
        return f"{first} isn't allowed, since a bot can't choose its own Python; write python in its place"
    if not folder or in_system_folder:
        return None
    if first.startswith("/") or first[1:2] == ":":
        fix = f"write {name} in its place" if name in PERSONAL_RUNTIMES else "name one of the bot's own files"
        return f"{first} isn't allowed, since it is neither in the bot's folder nor in {SYSTEM_PATH}; {fix}"
    hint = f". {_WE_BUILD}" if any(map(compiled, files.values())) else ""
    return f"there is no file {first} in the bot's folder{hint}"


def _words(command: yaml_file.Value) -> list[str]:
    """Split a command into words, whether it is written as a list or as a line."""
    if command.is_list:
        return [item.text() for item in command.items()]
    try:
        return shlex.split(command.text())
    except ValueError:
        raise command.error("command has an open quote; write it as a list, such as [java, -jar, bot.jar]") from None
