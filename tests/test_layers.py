"""Code below the front ends names no command or flag, and prints nothing, so that a page can use all of it.

It reports events to a listener, and its errors carry typed remedies, which `arena.terminal` words as commands.
"""

import ast
import re

import pytest

from arena.cli import main
from arena.register.storage.format import REGISTER
from arena.store.formats import RESULTS
from tests.support import REPOSITORY

PACKAGE = REPOSITORY / "arena"
FRONT_ENDS = ("__main__.py", "api.py", "cli/", "terminal/", "web/")

ALLOWED = {
    # The flags of other programs: rustc, node, and the uv that installs a package.
    "languages/javascript.py": {"--trace-sigint"},
    "languages/rust.py": {"--print", "--edition", "--crate-name", "--crate-type", "--cap-lints"},
    "languages/typescript.py": {"--print", "--version"},
    "text.py": {"--python", "for_a_shell()"},
    # These run in a bot's own process, where stdout is a pipe to Arena and stderr is the bot's log.
    "sandbox/inside/probe.py": {"print()"},
    "sandbox/inside/python_main.py": {"print()"},
    # This is a process of its own too, whose stdout is a pipe to Arena.
    "course/people/workbook_process.py": {"sys.stdout.write()"},
    # A bot is a program of its own, which tells an author who starts it by hand what to do instead.
    "sdk.py": {"isatty()", "print()", "arena check", "arena play"},
    # Gymnasium's render mode "human" is defined to print.
    "env/episode.py": {"print()"},
}

# A string may stop short of the command's name, which an f-string then fills in.
_COMMAND_OR_FLAG = re.compile(rf"\barena (?:(?:{'|'.join(main.commands)})\b|$)|(?<![\w-])--[a-z][\w-]*")
_TERMINAL_CALL = re.compile(
    r"^(?:print|input|sys\.std(?:out|err)(?:\.buffer)?\.write\w*)$"
    r"|\b(?:isatty|command_line|for_a_shell)$"
    r"|paths\.command$"
)
_TERMINAL_LIBRARIES = {"click", "tqdm"}


def terminal_words(source):
    """List the commands and flags in a module's strings, its calls that need a terminal, and its imports of one."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    words = set()
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            words.update(_COMMAND_OR_FLAG.findall(node.value))
        elif isinstance(node, ast.Call):
            words.update(f"{name}()" for name in _TERMINAL_CALL.findall(ast.unparse(node.func)))
        elif isinstance(node, ast.Import):
            words.update(_TERMINAL_LIBRARIES & {alias.name.partition(".")[0] for alias in node.names})
        elif isinstance(node, ast.ImportFrom):
            words.update(_TERMINAL_LIBRARIES & {(node.module or "").partition(".")[0]})
    return words


def test_there_are_no_terminal_words_below_the_front_ends():
    found = {}
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        if not name.startswith(FRONT_ENDS):
            found[name] = terminal_words(path.read_text(encoding="utf-8"))
    # Being equal, an allowance also goes when it is no longer needed.
    assert {name: words for name, words in found.items() if words} == ALLOWED


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ("raise ArenaError('it has finished; add --new')", "--new"),
        ("note = f'{name} was cut short by --max-time.'", "--max-time"),
        ("def f():\n    return 'See `arena doctor`.'", "arena doctor"),
        ("hint = f'Try arena {name} next'", "arena "),
        ("hint = league.paths.command('run')", "paths.command()"),
        ("hint = self._paths.command('run')", "paths.command()"),
        ("hint = command_line(['arena', 'check'], bot)", "command_line()"),
        ("print('done')", "print()"),
        ("sys.stderr.write('done')", "sys.stderr.write()"),
        ("shown = sys.stderr.isatty()", "isatty()"),
        ("import click as c", "click"),
        ("def f():\n    from tqdm.auto import tqdm", "tqdm"),
    ],
)
def test_each_kind_of_terminal_word_is_found(source, word):
    assert terminal_words(source) == {word}


@pytest.mark.parametrize(
    "source",
    [
        '"""What `arena run --max-time` does."""',
        "def f():\n    '''As with --new.'''  # or `arena final`",
        "cause = 'Import arena.sdk, or debug it outside the arena on a replay. Arena runs it.'",
        "rule = '---'",
        "start = language.command(file)",
    ],
)
def test_docstrings_comments_and_ordinary_words_pass(source):
    assert terminal_words(source) == set()


def test_only_the_register_knows_its_tables():
    tables = [table for table in re.findall(r"CREATE TABLE (\w+)", REGISTER.tables) if table not in RESULTS.tables]
    statement = re.compile(rf"\b(?:FROM|INTO|UPDATE|JOIN) (?:{'|'.join(tables)})\b")
    sources = {path.relative_to(PACKAGE).as_posix(): path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}
    with_sql = {name.rpartition("/")[0] for name, source in sources.items() if statement.search(source)}
    assert with_sql == {"register/storage"}
    # Nothing else can open its file as a database either.
    with_its_format = {
        name for name, source in sources.items() if re.search(r"\bREGISTER\b(?!\.file_name|$)", source, re.M)
    }
    assert {name.partition("/")[0] for name in with_its_format} == {"register"}
