"""Finds the file that starts a bot, and makes a Program of it. The answer depends on nothing but the files."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from arena.errors import NotABot
from arena.intake.reading import file_kinds as kinds
from arena.intake.reading import refusals
from arena.intake.reading.bot_yaml import BotYaml, read_bot_yaml
from arena.languages import Language, language_of
from arena.languages.source import ELF, code_of, name_words, text_of
from arena.program import File, Program
from arena.text import listing

_NEARLY_BOT_YAML = re.compile(r"bot\.ya?ml(\.txt)?", re.IGNORECASE)
_USUAL_NAMES = {"bot", "mybot", "my_bot", "main", "__main__", "index"}
_CHORES = {
    *("train", "training", "trainer", "tune", "eval", "evaluate", "bench", "benchmark", "simulate", "simulation"),
    *("plot", "analyse", "analyze", "analysis", "setup", "install", "build", "compile", "config", "gradlew", "mvnw"),
}
_READING = {"in", "readln", "stdin", "Stdin", "cin", "scanf", "getchar", "read"}
_CHORE_FOLDERS = {"training", "benchmarks", "scripts", "tools", "docs", "gradle"}


def file_program(file: File, shown_as: str) -> Program:
    """Make the program of a bot that is one file."""
    return _started_by(file, [file], shown_as, is_folder=False)


def folder_program(files: Sequence[File], shown_as: str) -> Program:
    """Make the program of a bot that is a folder, by its bot.yaml or else by what its files show."""
    by_path = {file.path: file for file in files}
    said = read_bot_yaml(by_path, f"{shown_as}/bot.yaml") if "bot.yaml" in by_path else BotYaml()
    if not said.command:
        return _without_a_command(files, shown_as).with_params(said.params)
    start, arguments = said.command
    if start is None:
        return Program(tuple(files), arguments, is_folder=True, params=said.params)
    return _started_by(start, files, f"{shown_as}: {start.path}", arguments).with_params(said.params)


def _without_a_command(files: Sequence[File], shown_as: str) -> Program:
    """Make the program of a folder that doesn't say how it starts."""
    by_path = {file.path: file for file in files if file.path != "bot.yaml"}
    # Even beside a bot.py: running that instead would silently drop the author's command.
    misnamed = next(filter(_NEARLY_BOT_YAML.fullmatch, by_path), None)
    if misnamed:
        raise NotABot(f"{shown_as}/{misnamed} would be ignored; rename it to bot.yaml")
    start = by_path.get("bot.py") or _evident_start(files, shown_as)
    for folder in PurePosixPath(start.path).parents:
        if str(folder / "bot.yaml") in by_path:
            raise NotABot(f"{shown_as}/{folder}/bot.yaml would be ignored; hand in the folder {folder} alone")
    return _started_by(start, files, f"{shown_as}: {start.path}")


def has_likely_start(files: Sequence[File]) -> bool:
    """Say whether any of the files may well start a bot."""
    return any(file.path == "bot.yaml" or (_is_program(file) and not _is_chore(file)) for file in files)


def _started_by(
    start: File, files: Sequence[File], shown_as: str, arguments: tuple[str, ...] = (), *, is_folder: bool = True
) -> Program:
    """Make the program that starts with this file, or refuse a file that can't start one."""
    language = kinds.compiled(start)
    if language:
        refusals.refuse_disguised(start, shown_as)
        return language.program(start, files, is_folder=is_folder)
    if kinds.is_jar(start):
        refusals.refuse_disguised(start, shown_as)
        if not kinds.has_main_class(start, shown_as):
            raise refusals.no_main_class(shown_as)
    command = kinds.own_command(start)
    if command is None:
        if not start.executable or refusals.is_known(start):
            raise refusals.not_a_program(start, shown_as)
        command = (f"./{start.path}",)
    mended = tuple(kinds.mended(file) if file is start else file for file in files)
    return Program(mended, command + arguments, is_folder)


def _evident_start(files: Sequence[File], shown_as: str) -> File:
    """Work out which file starts the bot, and raise NotABot if none or several could."""
    programs = _without_last_resorts(list(filter(_is_program, files)))
    if not programs or (all(map(_is_chore, programs)) and any(map(refusals.is_other_code, files))):
        raise refusals.no_program(files, shown_as)
    # Each sign narrows the choice, unless no file shows it.
    left = _prefer(programs, lambda file: not _is_chore(file) or _plays(file))
    left = _prefer(left, _starts)
    left = _prefer(left, lambda file: not _is_chore(file))
    left = _prefer(left, lambda file: not kinds.interpreted(file) or _plays(file) or _is_front(file, programs))
    left = _prefer(left, lambda file: not kinds.is_shell_script(file))  # A bot can't start another program.
    left = _prefer(left, lambda file: not _only_says_hello(file, programs))
    left = _prefer(left, lambda file: not _is_built(file))
    imported = {name for file in left for name in _imported_names(file) - {_stem(file)}}
    left = _prefer(left, lambda file: not kinds.interpreted(file) or _stem(file) not in imported)
    usual = [file for file in left if _has_usual_name(file)]
    if usual:
        top = min(file.path.count("/") for file in usual)
        highest = [file for file in usual if file.path.count("/") == top]
        if len(highest) == 1:
            return highest[0]
    if len(left) > 1:
        raise NotABot(
            f"{shown_as} has several files that could start the bot: {listing([file.path for file in left])}. "
            "Hand in only the one that plays and the files that it needs, or add a file named bot.yaml "
            f"with a line such as `command: [{_quoted(left[0].path)}]` in it"
        )
    return left[0]


def _without_last_resorts(programs: list[File]) -> list[File]:
    """Drop the files in a language of last resort, unless all the others are chores, or their own modules."""
    last = {file.path: file for file in programs if _is_last_resort(file)}
    modules = {name for file in last.values() for name in _imported_names(file)}
    others = [file for file in programs if file.path not in last]
    return programs if all(_is_chore(file) or _stem(file) in modules for file in others) else others


def _is_last_resort(file: File) -> bool:
    language = kinds.interpreted(file)
    return language is not None and language.is_last_resort


def _prefer(files: list[File], sign: Callable[[File], bool]) -> list[File]:
    """Keep the files that show a sign, or all of them if none does."""
    if len(files) == 1:
        return files
    return list(filter(sign, files)) or files


def _is_program(file: File) -> bool:
    """Say whether a file could be run or built, and is neither hidden nor a library."""
    if any(part.startswith(".") or part == "node_modules" for part in file.path.split("/")):
        return False
    is_library = file.data.startswith(ELF) and re.search(r"\.(o|so[.\d]*+|node)$", file.path)
    return not is_library and bool(kinds.compiled(file) or kinds.own_command(file))


def _is_chore(file: File) -> bool:
    """Say whether a file is a test, or a script that trains, measures or builds the bot."""
    words = name_words(file)
    folders = file.path.lower().split("/")[:-1]
    is_test = (language_of(file) or Language()).is_test(file)
    first_and_last = words[:1] + words[-1:]
    return is_test or not _CHORES.isdisjoint(first_and_last) or not _CHORE_FOLDERS.isdisjoint(folders)


def _starts(file: File) -> bool:
    """Say whether a file has a main part, in its language's sense."""
    if kinds.is_jar(file):
        return kinds.is_runnable_jar(file)
    return (language_of(file) or Language()).has_main(file)


def _plays(file: File) -> bool:
    """Say whether a file is a script that starts, and talks to the referee."""
    language = kinds.interpreted(file)
    return language is not None and language.has_main(file) and language.talks_to_the_referee(file)


def _imported_names(file: File) -> set[str]:
    language = kinds.interpreted(file)
    return language.imported_names(file) if language else set()


def _is_front(file: File, programs: list[File]) -> bool:
    """Say whether a file is a main.py or the like, which may leave the playing to a module that it imports."""
    return _has_usual_name(file) and not _imported_names(file).isdisjoint(map(_stem, programs))


def _only_says_hello(file: File, programs: list[File]) -> bool:
    """Say whether a file is what an IDE starts a project with: it reads nothing, and uses no other file."""
    if not kinds.compiled(file) or not re.search(r'"hello\b', text_of(file), re.IGNORECASE):
        return False
    words = set(re.findall(r"\w+", code_of(file)))
    others = {_stem(other) for other in programs if other is not file}
    return len(words) < 40 and words.isdisjoint(_READING | others)


def _is_built(file: File) -> bool:
    return kinds.is_jar(file) or file.data.startswith(ELF)


def _has_usual_name(file: File) -> bool:
    return _stem(file).lower() in _USUAL_NAMES


def _stem(file: File) -> str:
    name = file.path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _quoted(path: str) -> str:
    """Write a path as an item of a YAML list."""
    return path if re.fullmatch(r"\w[\w./-]*", path) else "'" + path.replace("'", "''") + "'"
