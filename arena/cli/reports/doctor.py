"""What `arena doctor` prints: a line for each guard and language, and what to do about a gap."""

import platform
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from arena import languages
from arena.errors import ArenaError, HostError, SandboxUnavailable
from arena.intake.builds.compile import build_trial
from arena.intake.privacy import require_private
from arena.languages import Compiled, Language
from arena.referee.block import Limits
from arena.sandbox.host import Host
from arena.sandbox.inside import confine
from arena.sandbox.self_test import Finding, examine_guards
from arena.sandbox.trials import try_runtime, why_it_fails

_LIMITS = Limits()
_NO_SANDBOX = (
    "Run strangers' bots only on Linux 5.13 or later, with Landlock and libseccomp: a VM, WSL2 or Arena's container\n"
    "will do. See docs/hosting/container.md.\n"
    "Here, --no-sandbox runs bots that you trust, and every command that reads results works."
)
_NO_LANDLOCK = """\
This kernel offers no Landlock, which keeps a bot out of your files. What to do depends on where you are:
  RHEL, Rocky or AlmaLinux before 9.6:  update to 9.6 or later.
  Docker Desktop:  update it. Its older kernels were built without Landlock.
  Another container:  update Docker or podman, whose older seccomp profiles refuse it, and the host's kernel.
  gVisor, which some cloud sandboxes use:  it has none. Use runc, or a virtual machine.
  Any other Linux:  use 5.13 or later, and if /sys/kernel/security/lsm lacks landlock, add it to the lsm= boot option.
"""
_GAP = "Don't run strangers' bots on this machine. Update its kernel and libseccomp, and run this again."


def examine_machine(say: Callable[[str], None]) -> bool:
    """Say how each guard and language fares, and return whether strangers' bots can be run here."""
    if sys.platform == "linux":
        say(f"Linux {platform.release()} on {platform.machine()}, Landlock ABI {confine.landlock_abi()}\n")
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
        if sys.platform == "linux" and not confine.landlock_abi():
            advice = _NO_LANDLOCK + advice
    say("")
    if not advice:
        for line in _language_lines():
            say(line)
    say(f"\n{advice or 'The sandbox works on this machine.'}")
    return not advice


def _language_lines() -> Iterator[str]:
    for language in languages.ALL:
        if language.runtime:
            name = f"{language.name}, already built" if isinstance(language, Compiled) else language.name
            yield _trial_line(name, language.find_runtime, partial(_try_runtime, language))
        if isinstance(language, Compiled):
            yield _trial_line(language.name, language.find_compiler, partial(_try_building, language))


def _trial_line(name: str, find: Callable[[], Path], trial: Callable[[Host], None]) -> str:
    try:
        found = find()
    except ArenaError as error:
        return f"missing   {error}"
    try:
        with Host(sandboxed=True) as host:
            trial(host)
    except ArenaError as error:
        return f"unusable  {name}: {error}"
    return f"ok        {name}: a trial bot runs in the sandbox, with {found}"


def _try_runtime(language: Language, host: Host) -> None:
    try_runtime(host, language, _LIMITS.start_ms, _LIMITS.memory_mb)


def _try_building(language: Compiled, host: Host) -> None:
    if cause := why_it_fails(host, build_trial(language, sandboxed=True), _LIMITS.start_ms, _LIMITS.memory_mb):
        raise ArenaError(f"what {language.find_compiler()} builds doesn't run in the sandbox ({cause})")


def _line(finding: Finding) -> str:
    return {
        "holds": f"ok        a bot can't {finding.action}",
        "untested": f"ok        a bot can't {finding.action} (on this machine, neither can an unsandboxed one)",
        "gap": f"GAP       a bot can {finding.action}",
    }[finding.state]
