"""Each starter is given a mistake that a student would make, and its check must name the line."""

import re

import pytest

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.intake.bots import load_bot
from arena.intake.check import check
from arena.languages import ALL
from tests.commands import sdk_bot, write
from tests.support import raw_bot, require_tool

STARTERS = {language.suffixes[0]: language.starter.read_text() for language in ALL}
TOOLS = {".js": "node", ".c": "cc", ".cpp": "c++", ".go": "go", ".java": "javac", ".rs": "rustc"}
# Each prints, and then loops on its second line. Most spend their time in a function that isn't at fault.
LOOPS = {
    ".py": "print('so far')\nwhile turn.chance(turn.raises[0]) < 2:\n    pass",
    ".js": "console.error('so far');\nwhile (turn.dice.length > 0) {\n  turn.counts.map((n) => n + 1);\n}",
    ".c": 'fputs("so far\\n", stderr);\nwhile (chance(turn, turn->raises.at[0]) < 2) {\n}',
    ".cpp": 'std::cerr << "so far\\n";\nfor (volatile int i = 0; i < 5;) {\n    turn.chance(turn.raises[0]);\n}',
    ".go": 'println("so far")\nfor turn.Chance(turn.Raises[0]) < 2 {\n}',
    ".java": 'System.err.println("so far");\nwhile (turn.chance(turn.raises.get(0)) < 2) {\n}',
    ".rs": 'eprintln!("so far");\nwhile std::hint::black_box(turn).chance(turn.raises[0]) < 2.0 {\n}',
}


@pytest.fixture
def checked(league):
    league.write(limits={"move_ms": 200, "memory_mb": 128})

    def run(source, suffix=".py"):
        if suffix in TOOLS:
            require_tool(TOOLS[suffix])
        bot = load_bot(str(write(league.root / f"mine{suffix}", source)))
        return check.check_bot(bot, read_tournament(LeaguePaths(league.file)))

    return run


def starter_with(suffix, code):
    """Return a starter with some code at the top of `play`, and the number of that code's first line."""
    lines = STARTERS[suffix].split("\n")
    at = line_of(r"^\s*(def|function|Move|func|fn) play\(", STARTERS[suffix])
    indent = re.match(r"\s*", lines[at])[0]
    lines[at:at] = [indent + line for line in code.split("\n")]
    return "\n".join(lines), at + 1


def line_of(pattern, source):
    return next(number for number, line in enumerate(source.split("\n"), 1) if re.search(pattern, line))


@pytest.mark.parametrize("suffix", LOOPS)
def test_an_endless_loop_is_named_with_what_was_printed_before_it(checked, suffix):
    source, first = starter_with(suffix, LOOPS[suffix])
    result = checked(source, suffix)
    report = result.describe()
    assert f"Where:     line {first + 1}\n  | {LOOPS[suffix].splitlines()[1]}\n" in report
    assert "Its log ends:\n  | so far\nLikely cause: Its time ran out in this loop" in report
    assert re.search(r"Turn: +it held [1-6 ]+, and had to open", report)
    assert '{"type"' not in report
    assert not result.program.trace_signal  # This is the program that a league keeps and plays.


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        (sdk_bot("sum(range(10**11))"), "sum", "Its time ran out here."),
        (sdk_bot("time.sleep(30)", before="import time"), "sleep", "while it waited here"),
        (sdk_bot("all = []\nwhile True:\n    all.append(b'x' * 20_000)"), "while|append", "[mM]emory"),
        (sdk_bot("for i in range(10**11):\n    for j in range(3):\n        pass"), "for i", "in this loop"),
        (sdk_bot("while True:\n    print('again')"), "while", "in this loop"),
    ],
    ids=["in a library", "asleep", "filling memory", "counted loops", "printing"],
)
def test_other_ways_to_hang_are_found(checked, source, line, words):
    found = checked(source).line
    assert re.search(line, source.split("\n")[found.number - 1])
    assert re.search(words, found.error)


@pytest.mark.parametrize("suffix", [".c", ".cpp"])
def test_an_empty_loop_is_not_blamed_on_the_caller_of_its_function(checked, suffix):
    source, first = starter_with(suffix, "while (1) {}")
    assert checked(source, suffix).line.number == first


def test_a_bot_that_waits_for_input_has_no_line_blamed(checked):
    assert checked(raw_bot("answer = None")).line is None


def test_a_bot_that_answers_when_it_is_asked_for_its_calls_has_still_faulted(checked):
    before = "import signal; signal.signal(signal.SIGUSR2, lambda *_: None)"
    result = checked(sdk_bot("signal.pause()", before=before))
    assert result.step_failed == "opening a round"
    assert result.notes.incidents[0].kind == "timeout"


@pytest.mark.parametrize(
    ("suffix", "old", "new", "line", "words"),
    [
        (".py", "return max(", "max(", r"^    max\(", "Is a return missing?"),
        (".py", "return CHALLENGE", "return 'liar'", "'liar'", "not 'liar'"),
        (".py", "return max(turn.raises, key=turn.chance)", "return turn.raises", "^def play", "must return Bid"),
        (".py", "< DOUBT):", "< DOUBT)", r"< DOUBT\)", "SyntaxError"),
        (".js", 'return { action: "bid"', 'void { action: "bid"', "^function play", "It returned nothing."),
        (".js", "function play", "async function play", "function play", "await"),
        (".c", "best = raises.at[0]", "best = frist(raises) ? raises.at[0] : raises.at[1]", "frist", "defined nowhere"),
        (".c", "    Bid best = raises.at[0];", "frist(); Bid best = raises.at[0];", "frist", "defined nowhere"),
        (".c", "return (Move){.action = BID", "(Move){.action = BID", None, "without returning"),
        (".cpp", "return {BID, best};", "", None, "without returning"),
        (".c", "Bid best = raises.at[0];", "Bid best = *(volatile Bid *)8;", "volatile", "Segmentation fault"),
        (".go", "best := turn.Raises[0]", "best := turn.Raises[99]", r"\[99\]", "index out of range"),
    ],
    ids=lambda value: value if value in STARTERS else "",
)
def test_a_common_mistake_has_its_place_and_its_cause(checked, suffix, old, new, line, words):
    source = STARTERS[suffix].replace(old, new)
    result = checked(source, suffix)
    end_of_play = line_of("Any legal bid will do", source) + 1 if line is None else None
    assert result.line.number == (end_of_play or line_of(line, source))
    assert words in result.line.error
    assert words in result.describe()


def test_a_bot_that_needs_no_flush_is_not_asked_about_one(checked, league, monkeypatch):
    monkeypatch.setattr(check, "_PATIENCE", 0)
    said = []
    bot = load_bot(str(write(league.root / "slow.py", sdk_bot(before="import time; time.sleep(0.1)"))))
    assert check.check_bot(bot, say=said.append).passed
    assert said and "flush" not in "".join(said)
    assert "flush" not in checked(sdk_bot("time.sleep(30)", before="import time")).describe()


@pytest.mark.parametrize("suffix", STARTERS)
def test_a_starter_suits_the_workbench_as_well_as_a_terminal(suffix):
    assert not re.search(r"terminal|`arena |FILE@", STARTERS[suffix])
