"""Each log is as the language's compiler or runtime words it, and blames line 7."""

import pytest

from arena.intake.check.fault_line import line_at_fault
from arena.intake.reading.snapshot import program_from_files
from arena.languages import ALL
from arena.program import File

STARTERS = {language.suffixes[0]: language.starter.read_bytes() for language in ALL}
TRACEBACK = 'Traceback (most recent call last):\n  File "/t/bot.py", line 2, in <module>\n  File "/t/bot.py", line 7\n'
JAVAS = 'Exception in thread "main" java.lang.IndexOutOfBoundsException'


def source(suffix):
    return program_from_files([File(f"bot{suffix}", False, STARTERS[suffix])], "bot")


@pytest.mark.parametrize(
    ("suffix", "before", "error", "after"),
    [
        (".py", f'{TRACEBACK}  File "/t/arena/sdk.py", line 3, in held\n', "TypeError: no face", "\n"),
        (".js", "/t/bot.js:7\n  null.x;\n\n", "TypeError: null", "\n    at play (/t/bot.js:7:3)\n\nNode.js v20.20.2"),
        (".ts", "file:///t/bot.ts:7\n  let = ;\n\n", "SyntaxError [ERR_INVALID_TYPESCRIPT_SYNTAX]: Expected", ""),
        (".c", "bot.c:2:1: note: declared here\n", "bot.c:7:13: error: expected expression", "\nbot.c:9:1: error: x"),
        (".cpp", "", "bot: bot.cpp:7: Move play(const Turn&): Assertion `false' failed.", "\n"),
        (".rs", "", "error[E0308]: mismatched types", "\n --> bot.rs:7:18\n"),
        (".rs", "thread 'main' panicked at ./bot.rs:7:5:\n", "index out of bounds", "\nnote: run with RUST_BACKTRACE"),
        (".go", "", "bot.go:7:5: x declared but not used", "\n"),
        (".go", "", "panic: runtime error: index out of range", "\n\nmain.play()\n\t./bot.go:7 +0x1d\n\t./bot.go:9"),
        (".java", "", "bot.java:7: error: illegal start of expression", "\n1 error"),
        (".java", "", JAVAS, "\n\tat java.base/java.util.ArrayList.get(ArrayList.java:3)\n\tat Bot.play(Bot.java:7)"),
    ],
)
def test_the_innermost_line_of_the_bots_own_source_is_blamed(suffix, before, error, after):
    assert line_at_fault(before + error + after, source(suffix))[:3] == (f"bot{suffix}", 7, error)


@pytest.mark.parametrize("log", ["", "/usr/include/stdio.h:7: error: x", "bot.c:99999: error: x", "robot.c:7"])
def test_a_line_that_is_not_the_bots_is_not(log):
    assert line_at_fault(log, source(".c")) is None
