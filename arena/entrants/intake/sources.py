"""Reads the signs in source code of where a program starts, and which files it is built from.

The code is a stranger's, so it is only searched, with patterns that take linear time, and never parsed.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from arena.entrants.intake.file_kinds import is_node, is_python, language_of
from arena.sandbox.program import File, Language

_MOST_SEARCHED = 256 << 10  # at each end of a file; what lies between is most likely a table of numbers
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?', re.DOTALL)
_PYTHON_COMMENT = re.compile(r"#[^\n]*")
_C_MAIN = re.compile(r"(?:\b(?:int|void|auto|signed|int32_t)\s++|^)main\s*+\(", re.MULTILINE)
_MAINS: dict[Language, re.Pattern[str]] = {
    "C": _C_MAIN,
    "C++": _C_MAIN,
    "Rust": re.compile(r"\bfn\s++main\s*+\("),
    "Go": re.compile(r"\bfunc\s++main\s*+\("),
    "Java": re.compile(r"\bvoid\s++main\s*+\("),
}
_PYTHON_START = re.compile(r"__main__|^(?:[\w.]++\(|for |while |try:|with )", re.MULTILINE)
_PYTHON_IMPORT = re.compile(r"^[ \t]*+(?:from|import)[ \t]([^\n]*)", re.MULTILINE)
_NODE_IMPORT = re.compile(r"""\b(?:require|from|import)[ (]{0,3}["'](\.[^"'\n]{1,200})["']""")
_C_INCLUDE = re.compile(r'#[ \t]*+include[ \t]*+"([^"\n]{1,200})"')
_C_CONDITIONAL = re.compile(r"#[ \t]*+(if|ifdef|ifndef|else|endif)\b")
_TEST_FOLDERS = {"test", "tests", "testing", "__tests__", "example", "examples", "benches", "old", "backup"}
_TEST_WORDS = {"test", "tests", "tester", "spec", "conftest"}


def has_main(file: File) -> bool:
    """Whether Python, or source in a compiled language, does something when it is started."""
    if (language := language_of(file)) is None:
        return bool(_PYTHON_START.search(_python_code(file)))
    code = _COMMENT_OR_STRING.sub(" ", _text(file))
    return bool(_MAINS[language].search(_unconditional(code) if language in ("C", "C++") else code))


def talks_to_the_referee(file: File) -> bool:
    """Whether Python or JavaScript calls the SDK's `run`, or reads its input."""
    if is_node(file):
        return bool(re.search(r"\bstdin\b|readFileSync\(0", _text(file)))
    code = _python_code(file)
    calls_run = re.search(r"\barena\b", code) and re.search(r"(?<!def )(?:(?<![\w.])|(?<=sdk\.))run\(", code)
    return bool(calls_run or re.search(r"\bstdin\b|\binput\(\)", code))


def imported_names(file: File) -> set[str]:
    """The modules that Python or JavaScript may import, each without its folder or suffix."""
    if is_python(file):
        return {word for line in _PYTHON_IMPORT.findall(_python_code(file)) for word in re.findall(r"\w+", line)}
    return {PurePosixPath(path).stem for path in _NODE_IMPORT.findall(_text(file))} if is_node(file) else set()


def name_words(file: File) -> list[str]:
    """`test` and `bot`, for test_bot.py or TestBot.java."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", PurePosixPath(file.path).stem)]


def is_test(file: File) -> bool:
    words = name_words(file)
    return _in_test_folder(file) or bool(_TEST_WORDS.intersection(words[:1] + words[-1:]))


def to_build(main: File, files: Sequence[File]) -> tuple[Language, tuple[str, ...]]:
    """The language, and the files to compile with `main` first."""
    language = language_of(main)
    assert language
    family = ("C", "C++") if language in ("C", "C++") else (language,)
    others = [file for file in files if file.path != main.path and language_of(file) in family]
    others = [file for file in others if _in_test_folder(main) or not _in_test_folder(file)]
    if language == "Rust":
        others = []  # The compiler finds a crate's modules by itself.
    elif language == "Go":
        others = [file for file in others if _is_in_go_package(file, main)]
    elif language == "Java":
        others = _java_classes(main, others)
    else:
        included = {PurePosixPath(path).name for each in (main, *others) for path in _C_INCLUDE.findall(_text(each))}
        others = [file for file in others if PurePosixPath(file.path).name not in included]
        others = [file for file in others if not has_main(file) and not is_test(file)]
        language = "C++" if "C++" in map(language_of, others) else language
    return language, (main.path, *(file.path for file in others))


def _is_in_go_package(file: File, main: File) -> bool:
    path, text = PurePosixPath(file.path), _text(file)
    return (
        path.parent == PurePosixPath(main.path).parent
        and not path.name.endswith("_test.go")
        and not re.search(r"^//go:build (ignore|windows|darwin)\b", text, re.MULTILINE)
        and bool(re.search(r"\bpackage\s++main\b", _COMMENT_OR_STRING.sub(" ", text)))
        and not has_main(file)
    )


def _java_classes(main: File, others: list[File]) -> list[File]:
    """A class that looks like a test, or has a main of its own, is needed all the same if the bot uses it."""
    others = [file for file in others if PurePosixPath(file.path).name != "module-info.java"]
    unused = {file.path: file for file in others if has_main(file) or is_test(file)}
    waiting = [main, *(file for file in others if file.path not in unused)]
    while unused and waiting:
        words = set(re.findall(r"\w+", _COMMENT_OR_STRING.sub(" ", _text(waiting.pop()))))
        words.discard(PurePosixPath(main.path).stem)
        waiting += [unused.pop(path) for path in list(unused) if path.rpartition("/")[2][: -len(".java")] in words]
    return [file for file in others if file.path not in unused]


def _in_test_folder(file: File) -> bool:
    folders = file.path.lower().split("/")[:-1]
    if language_of(file) == "Java":  # Its folders spell a package, such as com.example.
        folders = [folder for folder in folders if folder != "example"]
    return not _TEST_FOLDERS.isdisjoint(folders)


def _unconditional(code: str) -> str:
    """Without what lies under `#ifdef` or `#if`, where a helper keeps a main for testing it."""
    first, *rest = _C_CONDITIONAL.split(code)
    kept = [first]
    hidden: list[bool] = []  # for each open conditional
    for word, what_follows in zip(rest[::2], rest[1::2], strict=True):
        if word.startswith("if"):
            hidden.append(word != "ifndef" or bool(hidden and hidden[-1]))
        elif word == "else" and hidden:
            hidden[-1] = len(hidden) > 1 and hidden[-2]
        elif word == "endif" and hidden:
            hidden.pop()
        if not (hidden and hidden[-1]):
            kept.append(what_follows)
    return "\n".join(kept)


def _python_code(file: File) -> str:
    return _PYTHON_COMMENT.sub("", _text(file))


def _text(file: File) -> str:
    data = file.data
    if len(data) > 2 * _MOST_SEARCHED:
        data = data[:_MOST_SEARCHED] + b"\n" + data[-_MOST_SEARCHED:]
    return data.decode("utf-8-sig", errors="replace").replace("\r", "\n")
