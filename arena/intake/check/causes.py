"""Guesses why a bot faulted, from the evidence, and says so in plain words."""

import re
import signal
import sys

from arena.intake.check import causes_in_files
from arena.intake.check.fault_line import SourceLine
from arena.languages import language_of_program
from arena.program import Program
from arena.referee.bot_seat import NOT_BUILT, OUT_OF_RESTARTS
from arena.referee.records import Incident
from arena.sandbox import clock, process
from arena.sandbox.packages import name_for_pip
from arena.sandbox.systems import system

_REFUSAL = "Permission denied|Operation not permitted|Function not implemented|EACCES|EPERM|ENOSYS|gaierror"
_REFUSED = rf"(?s)\A(?=.*(?:{_REFUSAL}))"
_ENDED = ("start", "crash")  # the kinds of fault of a bot that failed to build, or stopped
_OWN_CODE_FAILED = "Its own code failed: see the end of its log."
_LOGGED_NOTHING = "It stopped, and logged nothing."
_SLEEPS = "It sleeps, waits for more input, or gives no answer to this kind of line."
_NOT_FLUSHED = "Its answer was not flushed. Flush stdout after each line, and answer both hello and turn."
_CANT_WRITE = "A bot can't write files: keep what it needs in memory, and give numba no cache=True."
_ONLY_STRIPS = "Node only strips TypeScript's types, so it can't run"
_OR_COMPILE = "or compile the bot with tsc and hand in the JavaScript."
_CALLS_INPUT = re.compile(rb"""^[^#\n]{0,200}?(?<![\w.])input\(\s*f?["']""", re.MULTILINE)
# The first pattern that the end of the log matches gives the cause.
_CAUSES_IN_LOG = {
    r"(?s)importlib.*Permission denied: '.*/arena/(\w+)(?:/__init__)?\.py'": (
        "The module arena.{0} isn't available. Of Arena's modules, a bot can import arena.sdk."
    ),
    r"CoreCLR|hostfxr|\.NET": "It is a .NET program, which Arena can't run. Write the bot in another language.",
    r"No usable temporary directory|cannot cache function": f"It wants a temporary file or a cache. {_CANT_WRITE}",
    r"TypeScript parameter property is not supported": (
        f"{_ONLY_STRIPS} a constructor's parameter properties, such as `private x`. Declare the field in the class "
        f"and assign it in the constructor, {_OR_COMPILE}"
    ),
    r"ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX": (
        f"{_ONLY_STRIPS} an enum, a namespace, `import x = require()` or a cast written `<T>x`. Rewrite the line "
        f"shown above, {_OR_COMPILE}"
    ),
    r"(?m)^[^\n'\"]{0,200}@\w.*\n[ \t]*\^\n\nSyntaxError: Invalid or unexpected token": (
        f"{_ONLY_STRIPS} a decorator. Remove it, {_OR_COMPILE}"
    ),
    r"Cannot use import statement outside a module|SyntaxError: Unexpected token 'export'": (
        'It uses import or export, but Node runs it as CommonJS. Put "type": "module" in package.json, in place of '
        'any "type": "commonjs", or make the name of the file end in .mjs or .mts.'
    ),
    r"is not defined in ES module scope": (
        "It uses require, module or __dirname, but Node runs it as an ES module. Use import and import.meta.dirname, "
        'or else use no import, and take "type": "module" out of package.json.'
    ),
    r"does not provide an export named": (
        "It imports a name that the module doesn't export. In TypeScript, a type must come by `import type`."
    ),
    r"ERR_INVALID_PACKAGE_CONFIG|Error parsing .*package\.json": "Its package.json isn't valid JSON. Mend it.",
    r"(?:Cannot find module|Directory import) '(?:/[^']*/|(?=\.))([^']+)'": (
        'The module {0} isn\'t available. Node needs the whole name of a file, as in "./odds.ts". '
        "Hand in a folder or a zip that holds it beside the bot."
    ),
    r"Cannot find (?:module|package) '([^']+)'": (
        "The module {0} isn't available. Hand in a folder or a zip that holds it beside the bot."
    ),
    _REFUSED + r".*(socket|urlopen|connect|getaddrinfo)": "The sandbox refuses sockets: a bot has no network.",
    _REFUSED + r".*ThreadPool\b": (
        "multiprocessing's ThreadPool needs shared memory, which the sandbox refuses. "
        "Use ThreadPoolExecutor from concurrent.futures."
    ),
    _REFUSED + r".*(subprocess|fork|multiprocessing|spawn)": (
        "The sandbox refuses to start another process. A bot is one process; threads are allowed."
    ),
    _REFUSED: (
        "The sandbox refused a file or a system call. A bot can read its own files, and can write none: "
        "for a log, print to stderr."
    ),
    r"FileNotFound|NoSuchFileException|ENOENT": (
        "A file isn't there. A bot runs from a copy of itself: to bring data, make the bot a folder or a zip with it."
    ),
    r"SyntaxError: .*(null bytes|utf-8|UTF-8)|source code string cannot contain null": (
        "The file isn't in an encoding that Python reads. Save it as UTF-8."
    ),
    r"SyntaxError|IndentationError|TabError": "The code has a syntax error, shown above.",
    r"can't execute": "It isn't a program for this machine. A script needs a #! line.",
    r"a bot must return": "Every path through the bot's function must return a move, and a bid takes whole numbers.",
    r"can't start new thread": "It started too many threads.",
}
_CAUSES_BY_DETAIL = {
    clock.OUT_OF_CPU: "It thinks too long, or loops for ever. All threads count, also between its turns.",
    clock.OVERDRAWN: (
        "On average it thinks or sleeps for longer than the league's average_ms. Each turn's bank_ms says how much "
        "time is left: think less when that is low."
    ),
    OUT_OF_RESTARTS: "It faults often, and is slow to start again or spends its whole bank first. Mend those faults.",
    clock.OUT_OF_MEMORY: "It holds more data than memory_mb allows.",
    clock.TOO_MANY_THREADS: "It starts threads that never end.",
    process.UNASKED: "It printed to stdout besides its answer, or answered a reveal or game_over. Logs go to stderr.",
    process.LONG_LINE: "It printed a great deal to stdout, or its answers don't end in a newline.",
}


def likely_cause(incident: Incident, program: Program, line: SourceLine | None = None) -> str:
    """Say in a sentence or two what probably caused a fault, and how to mend it."""
    if line and line.is_explained:
        return line.error
    cause = _cause_in_files(incident, program) or _cause_in_evidence(incident, program)
    if line and incident.kind in ("timeout", "memory"):
        cause = _with_its_place(cause, line)
    # A library's error seldom names the file that it couldn't make sense of.
    pointers = causes_in_files.lfs_pointers(program) if incident.kind in _ENDED else None
    if not pointers:
        return cause
    return pointers if cause in (_OWN_CODE_FAILED, _LOGGED_NOTHING) else f"{cause} Also, {pointers}"


def _with_its_place(cause: str, line: SourceLine) -> str:
    """Add to the cause of a broken limit what the bot was doing. One that was found waiting has no need to flush."""
    if cause == _NOT_FLUSHED:
        cause = _SLEEPS
    return f"{line.error} {cause}"


def _cause_in_files(incident: Incident, program: Program) -> str | None:
    """Find the cause of a crash or a failed build in what was handed in, if it is there."""
    if incident.kind not in _ENDED or incident.detail in _CAUSES_BY_DETAIL:
        return None
    if incident.detail == NOT_BUILT:
        return causes_in_files.wrong_encoding(incident.log, program)
    last_words = _last_words(incident)
    return (
        causes_in_files.line_of_a_notebook(last_words, program)
        or causes_in_files.wrong_encoding(last_words, program)
        or (causes_in_files.bot_in_another_form(program) if incident.kind == "start" else None)
        or causes_in_files.misplaced_file(last_words, program)
    )


def _cause_in_evidence(incident: Incident, program: Program) -> str:
    """Guess the cause from the kind of fault, and from what the bot said."""
    if incident.detail == NOT_BUILT:
        return "The source doesn't compile. It is built with its language's standard library alone."
    if program.is_python and incident.kind != "illegal" and _waits_for_a_person(incident, program):
        return 'It calls input("...") to ask a person. Nobody is there: stdin holds Arena\'s messages. Remove the call.'
    if incident.detail in _CAUSES_BY_DETAIL:
        return _CAUSES_BY_DETAIL[incident.detail]
    if "(Pdb)" in incident.log + incident.received:
        return "It stopped in the debugger. Remove breakpoint(), or debug it outside the arena on a replay's lines."
    if incident.kind == "illegal":
        return _cause_of_illegal_move(incident)
    if incident.kind == "timeout":
        return _cause_of_silence(incident, program)
    if incident.kind == "protocol":
        return _cause_of_bad_line(incident)
    return _cause_of_exit(incident)


def _cause_of_illegal_move(incident: Incident) -> str:
    if incident.detail.startswith("spot on"):
        return "It calls spot on without looking at rules.spot_on."
    if "palifico" in incident.detail:
        return "It changes the face without looking at `palifico`. A bid from `raises` is legal in every round."
    return "`raises` holds the lowest legal bid on each face, and may be empty. With no bid standing, a bot must bid."


def _cause_of_silence(incident: Incident, program: Program) -> str:
    if incident.received:
        return "Its answer doesn't end in a newline."
    return _NOT_FLUSHED if must_flush(program) else _SLEEPS


def must_flush(program: Program) -> bool:
    """Say whether the bot's answers can be left in a buffer. Those of a bot in Python or JavaScript never are."""
    language = language_of_program(program)
    return language is None or language.must_flush


def _cause_of_bad_line(incident: Incident) -> str:
    if re.match(r"\{.*'(action|ready)':", incident.received):
        return "It printed a Python dict. Answers are JSON: use json.dumps."
    if not re.match(r'\s*\{\s*"', incident.received):
        return "It printed to stdout, which is only for answers, each on one line. Logs go to stderr."
    return (
        'An answer is one line: {"ready":true} to hello, and to a turn {"action":"bid","quantity":3,"face":4}. '
        "Anything else goes to stderr."
    )


def _waits_for_a_person(incident: Incident, program: Program) -> bool:
    """Say whether the bot seems to have stopped at `input("...")`.

    A prompt ends in no newline, and its `input` takes a line that was meant for the bot.
    """
    said = incident.received or incident.log
    is_prompt = incident.kind in ("timeout", "protocol") and said.strip() and not said.lstrip().startswith("{")
    if not is_prompt:
        return False
    return any(_CALLS_INPUT.search(file.data) for file in program.files if file.path.endswith(".py"))


def lacks_a_package(incident: Incident, program: Program) -> bool:
    """Say whether the bot failed to import a module that a league's packages could supply."""
    if _cause_in_files(incident, program):
        return False
    module = _module_not_found(incident)
    return module is not None and _package_of(module) not in sys.stdlib_module_names


def _last_words(incident: Incident) -> str:
    """Return the end of the log, from its last traceback if it has one."""
    return incident.log[-2000:].rpartition("Traceback (most recent call last)")[2]


def _module_not_found(incident: Incident) -> str | None:
    found = re.search(r"No module named '([\w.]+)'", _last_words(incident))
    return found[1] if found else None


def _package_of(module: str) -> str:
    return name_for_pip(module.partition(".")[0])


def _missing_module(name: str) -> str:
    package = _package_of(name)
    if package in sys.stdlib_module_names:
        return f"The module {name} isn't available: it is not part of this Python on Linux."
    return (
        f"The module {name} isn't available. A bot can import the standard library, numpy, arena.sdk and the league's "
        f"packages. If {package} is a package, the organiser can allow it with `packages: [{package}]` in the "
        "tournament file. If it is your own, hand in a folder or a zip that holds it beside the bot."
    )


def _cause_of_exit(incident: Incident) -> str:
    """Guess from the end of a bot's log, and from how it ended, why it stopped."""
    module = _module_not_found(incident)
    if module:
        return _missing_module(module)
    last_words = _last_words(incident)
    for pattern, cause in _CAUSES_IN_LOG.items():
        found = re.search(pattern, last_words)
        if found:
            return cause.format(*found.groups())
    if '"raises":[]' in incident.sent and re.search("empty|IndexError|undefined|NoneType", last_words):
        return "No raise was left, so `raises` was empty. A bot must then challenge, or call spot on."
    if '"bids":[]' in incident.sent and re.search("'NoneType' object has no attribute '(face|quantity)'", last_words):
        return "It had to open the round, so there was no standing bid: turn.bid was None."
    if incident.exit_status == 0:
        return "It ended by itself. A bot must keep reading until its input ends; with the SDK, call run(play)."
    if incident.exit_status and incident.exit_status < 0 and incident.exit_status != system.KILLED[0]:
        return f"It was ended by a signal: {signal.strsignal(-incident.exit_status)}."
    return _OWN_CODE_FAILED if incident.log.strip() else _LOGGED_NOTHING
