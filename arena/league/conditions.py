"""Sums up what a check depends on, so that a change in any of it can make a refused hand-in due again."""

import hashlib

from arena.config.tournament import Tournament
from arena.game.rules import RULE_KEYS, Rules


def settings_digest(tournament: Tournament) -> str:
    """Sum up the tournament file's part. Rules count only off their defaults, so that a new one changes nothing."""
    rules = {key: getattr(tournament.rules, key) for key in RULE_KEYS}
    chosen_rules = {key: value for key, value in rules.items() if value != getattr(Rules(), key)}
    limits = tournament.limits
    clocks = (limits.move_ms, limits.start_ms, limits.memory_mb, limits.average_ms)
    return _digest((tournament.packages, clocks, chosen_rules, tournament.seats))


def runtimes_digest(tournament: Tournament) -> str:
    """Sum up the machine's part: the versions of Python and the packages, and each compiler and runtime."""
    # Marks never depend on this, so the commands that only read are spared these imports.
    import contextlib
    import sys

    from arena import languages
    from arena.errors import MachineNotReady
    from arena.sandbox.packages import find_packages

    found: list[object] = [sys.version]
    with contextlib.suppress(MachineNotReady):
        found.append(sorted(find_packages(tournament.packages).versions.items()))
    finders = [language.find_runtime for language in languages.ALL if language.runtime]
    finders += [language.find_compiler for language in languages.COMPILED.values()]
    for find in finders:
        with contextlib.suppress(MachineNotReady, OSError):
            tool = find()
            found.append((str(tool), tool.stat().st_size))
    return _digest(found)


def _digest(parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
