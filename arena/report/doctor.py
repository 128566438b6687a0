"""What `arena doctor` prints: a line for each guard and language, and what to do about a gap."""

import platform
import sys
from collections.abc import Callable, Iterator
from functools import partial

from arena.builds.compile import build_trial
from arena.entrants.privacy import require_private
from arena.errors import ArenaError, HostError, SandboxUnavailable
from arena.referee.block import Limits
from arena.sandbox.host import Host
from arena.sandbox.inside import confine
from arena.sandbox.program import Language
from arena.sandbox.runtimes import COMPILERS, find_compiler, find_runtime, how_to_install
from arena.sandbox.self_test import Finding, examine_guards
from arena.sandbox.trials import try_libraries, try_runtime, why_it_fails

Trial = Callable[[Host], str | None]  # says what it ran on, or None if that isn't installed

_LIMITS = Limits()
_NO_SANDBOX = (
    "Run strangers' bots only on Linux 5.13 or later, with Landlock and libseccomp: a VM or WSL2 will do.\n"
    "Here, --no-sandbox runs bots that you trust, and every command that reads results works."
)
_GAP = "Don't run strangers' bots on this machine. Update its kernel and libseccomp, and run this again."


def examine_machine(say: Callable[[str], None]) -> bool:
    """Returns whether strangers' bots can be run here."""
    landlock = f", Landlock ABI {confine.landlock_abi()}" if sys.platform == "linux" else ""
    say(f"{platform.system()} {platform.release()} on {platform.machine()}{landlock}\n")
    try:
        require_private([])
        gaps = 0
        for finding in examine_guards():
            say(_line(finding))
            gaps += finding.state == "gap"
        advice = _GAP if gaps else ""
    except (SandboxUnavailable, HostError) as error:
        say(f"GAP       no sandbox: {error.reason if isinstance(error, SandboxUnavailable) else error}")
        advice = _NO_SANDBOX
    say("")
    for language, needed, trial in _language_trials() if not advice else ():
        say(_language_line(language, needed, trial))
    say(f"\n{advice or 'The sandbox works on this machine.'}")
    return not advice


def _language_trials() -> Iterator[tuple[str, str, Trial]]:
    """Each language, the program that it needs, and its trial."""
    yield "Python", "python", _try_python
    yield "JavaScript", "node", partial(_try_runtime, "node")
    yield "Java, as a .jar", "java", partial(_try_runtime, "java")
    for language, compiler in COMPILERS.items():
        yield language, compiler, partial(_try_building, language)


def _language_line(language: str, needed: str, trial: Trial) -> str:
    try:
        with Host(sandboxed=True) as host:
            found = trial(host)
    except ArenaError as error:
        return f"unusable  {language}: {error}"
    if found:
        return f"ok        {language}: a trial bot runs in the sandbox, with {found}"
    return f"missing   {language}: if a bot needs it, install {needed}; {how_to_install(needed)}"


def _try_python(host: Host) -> str:
    try_libraries(host, (), ("numpy",), _LIMITS.start_ms, _LIMITS.memory_mb)
    return f"Python {platform.python_version()} and NumPy"


def _try_runtime(name: str, host: Host) -> str | None:
    if not (found := find_runtime(name)):
        return None
    try_runtime(host, name, _LIMITS.start_ms, _LIMITS.memory_mb)
    return str(found)


def _try_building(language: Language, host: Host) -> str | None:
    if not (found := find_compiler(language)):
        return None
    if cause := why_it_fails(host, build_trial(language, sandboxed=True), _LIMITS.start_ms, _LIMITS.memory_mb):
        raise ArenaError(f"what {found} builds doesn't run in the sandbox ({cause})")
    return str(found)


def _line(finding: Finding) -> str:
    return {
        "holds": f"ok        a bot can't {finding.action}",
        "untested": f"ok        a bot can't {finding.action} (on this machine, neither can an unsandboxed one)",
        "gap": f"GAP       a bot can {finding.action}",
    }[finding.state]
