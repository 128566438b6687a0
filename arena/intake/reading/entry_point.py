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
    """A bot that is one file."""
    return _started_by(file, [file], shown_as, is_folder=False)


def folder_program(files: Sequence[File], shown_as: str) -> Program:
    by_path = {file.path: file for file in files}
    said = read_bot_yaml(by_path, f"{shown_as}/bot.yaml") if "bot.yaml" in by_path else BotYaml()
    if not said.command:
        return _without_a_command(files, shown_as).with_params(said.params)
    start, arguments = said.command
    if start is None:
        return Program(tuple(files), arguments, is_folder=True, params=said.params)
    return _started_by(start, files, f"{shown_as}: {start.path}", arguments).with_params(said.params)


def _without_a_command(files: Sequence[File], shown_as: str) -> Program:
    by_path = {file.path: file for file in files if file.path != "bot.yaml"}
    # Even beside a bot.py: running that instead would silently drop the author's command.
    if misnamed := next(filter(_NEARLY_BOT_YAML.fullmatch, by_path), None):
        raise NotABot(f"{shown_as}/{misnamed} would be ignored; rename it to bot.yaml")
    start = by_path.get("bot.py") or _evident_start(files, shown_as)
    for folder in PurePosixPath(start.path).parents:
        if str(folder / "bot.yaml") in by_path:
            raise NotABot(f"{shown_as}/{folder}/bot.yaml would be ignored; hand in the folder {folder} alone")
    return _started_by(start, files, f"{shown_as}: {start.path}")


def has_likely_start(files: Sequence[File]) -> bool:
    return any(file.path == "bot.yaml" or (_is_program(file) and not _is_chore(file)) for file in files)


def _started_by(
    start: File, files: Sequence[File], shown_as: str, arguments: tuple[str, ...] = (), *, is_folder: bool = True
) -> Program:
    if language := kinds.compiled(start):
        refusals.refuse_disguised(start, shown_as)
        return language.program(start, files, is_folder=is_folder)
    if kinds.is_jar(start) and not kinds.has_main_class(start, shown_as):
        raise refusals.no_main_class(shown_as)
    command = kinds.own_command(start)
    if command is None:
        if not start.executable or refusals.is_known(start):
            raise refusals.not_a_program(start, shown_as)
        command = (f"./{start.path}",)
    mended = tuple(kinds.mended(file) if file is start else file for file in files)
    return Program(mended, command + arguments, is_folder)


def _evident_start(files: Sequence[File], shown_as: str) -> File:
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
    if usual := [file for file in left if _has_usual_name(file)]:
        top = min(file.path.count("/") for file in usual)
        if len(highest := [file for file in usual if file.path.count("/") == top]) == 1:
            return highest[0]
    if len(left) > 1:
        raise NotABot(
            f"{shown_as} has several files that could start the bot: {listing([file.path for file in left])}. "
            "Hand in only the one that plays and the files that it needs, or add a file named bot.yaml "
            f"with a line such as `command: [{_quoted(left[0].path)}]` in it"
        )
    return left[0]


def _without_last_resorts(programs: list[File]) -> list[File]:
    """They stay if all the others are chores, or their own modules."""
    last = {file.path: file for file in programs if (language := kinds.interpreted(file)) and language.is_last_resort}
    modules = {name for file in last.values() for name in _imported_names(file)}
    others = [file for file in programs if file.path not in last]
    return programs if all(_is_chore(file) or _stem(file) in modules for file in others) else others


def _prefer(files: list[File], sign: Callable[[File], bool]) -> list[File]:
    return files if len(files) == 1 else list(filter(sign, files)) or files


def _is_program(file: File) -> bool:
    if any(part.startswith(".") or part == "node_modules" for part in file.path.split("/")):
        return False
    is_library = file.data.startswith(ELF) and re.search(r"\.(o|so[.\d]*+|node)$", file.path)
    return not is_library and bool(kinds.compiled(file) or kinds.own_command(file))


def _is_chore(file: File) -> bool:
    """A test, or a script that trains, measures or builds the bot."""
    words, folders = name_words(file), file.path.lower().split("/")[:-1]
    is_test = (language_of(file) or Language()).is_test(file)
    return is_test or bool(_CHORES & {*words[:1], *words[-1:]} or _CHORE_FOLDERS & {*folders})


def _starts(file: File) -> bool:
    if kinds.is_jar(file):
        return kinds.is_runnable_jar(file)
    return (language_of(file) or Language()).has_main(file)


def _plays(file: File) -> bool:
    language = kinds.interpreted(file)
    return language is not None and language.has_main(file) and language.talks_to_the_referee(file)


def _imported_names(file: File) -> set[str]:
    return language.imported_names(file) if (language := kinds.interpreted(file)) else set()


def _is_front(file: File, programs: list[File]) -> bool:
    """A main.py or the like, which may leave the playing to a module that it imports."""
    return _has_usual_name(file) and not _imported_names(file).isdisjoint(map(_stem, programs))


def _only_says_hello(file: File, programs: list[File]) -> bool:
    """What an IDE starts a project with. It reads nothing and uses no other file, so it can't be the bot."""
    if not kinds.compiled(file) or not re.search(r'"hello\b', text_of(file), re.IGNORECASE):
        return False
    words = set(re.findall(r"\w+", code_of(file)))
    others = {_stem(each) for each in programs if each is not file}
    return len(words) < 40 and words.isdisjoint(_READING | others)


def _is_built(file: File) -> bool:
    return kinds.is_jar(file) or file.data.startswith(ELF)


def _has_usual_name(file: File) -> bool:
    return _stem(file).lower() in _USUAL_NAMES


def _stem(file: File) -> str:
    name = file.path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _quoted(path: str) -> str:
    return path if re.fullmatch(r"\w[\w./-]*", path) else "'" + path.replace("'", "''") + "'"
