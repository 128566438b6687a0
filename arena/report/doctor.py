"""What `arena doctor` prints: a line for each guard and runtime, and what to do about a gap."""

import platform
import sys
from collections.abc import Callable

from arena.entrants.privacy import require_private
from arena.errors import HostError, SandboxUnavailable
from arena.sandbox import confine, policy
from arena.sandbox.host import Host
from arena.sandbox.runtimes import PERSONAL_RUNTIMES, find_runtime
from arena.sandbox.self_test import Finding, examine_guards, runtime_problem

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
    say(f"\nfound     Python {platform.python_version()}{', with NumPy' if policy.numpy_folder() else ''}")
    for name in PERSONAL_RUNTIMES:
        say(_runtime_line(name, can_try=not advice))
    say(f"\n{advice or 'The sandbox works on this machine.'}")
    return not advice


def _runtime_line(name: str, *, can_try: bool) -> str:
    if not (found := find_runtime(name)):
        return f"missing   {name}: install it if a bot needs it"
    if can_try:
        with Host(sandboxed=True) as host:
            if problem := runtime_problem(host, name):
                return f"unusable  {problem}"
    return f"found     {name}, at {found}"


def _line(finding: Finding) -> str:
    return {
        "holds": f"ok        a bot can't {finding.action}",
        "untested": f"ok        a bot can't {finding.action} (on this machine, neither can an unsandboxed one)",
        "gap": f"GAP       a bot can {finding.action}",
    }[finding.state]
