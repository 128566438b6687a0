"""What `arena audit` prints for a person."""

from collections.abc import Iterator

from arena.audit.audit import Audit, Collusion
from arena.audit.words import CAUTION, copy_in_words, cost_in_words, evidence_in_words, follower_in_words
from arena.config.paths import LeaguePaths
from arena.terminal.commands import command_on
from arena.text import listing, plural


def audit_as_text(audit: Audit, paths: LeaguePaths) -> str:
    """Tell what an audit found, with the commands that replay its examples."""
    found = audit.originality
    lines = [f"Copies among {plural(audit.bots, 'bot')}: {_pairs(len(found.copies))}"]
    for copy in found.copies:
        lines += ["", f"  {listing(copy.bots)}"]
        lines += [f"    {line}" for line in copy_in_words(copy)]
    if found.followers:
        lines += ["", "Bots that only follow a given bot, and so aren't copies of each other:", ""]
        lines += [f"  {follower_in_words(follower)}" for follower in found.followers]
    if found.too_few_answers:
        lines += ["", f"Too slow or faulty for their play to be compared: {listing(found.too_few_answers, most=100)}."]
    if audit.games_read is None:
        lines += ["", "Collusion: not looked for, since it needs three seats or more"]
    else:
        lines += ["", f"Signs of collusion in {plural(audit.games_read, 'game')}: {_pairs(len(audit.collusion))}"]
    for collusion in audit.collusion:
        lines += ["", f"  {listing(collusion.bots)}"]
        lines += [f"    {line}" for line in _collusion_in_words(collusion, paths)]
    if found.copies or audit.collusion:
        lines += ["", CAUTION]
    return "\n".join(lines)


def _pairs(count: int) -> str:
    return plural(count, "pair") if count else "none"


def _collusion_in_words(collusion: Collusion, paths: LeaguePaths) -> Iterator[str]:
    for evidence in collusion.evidence:
        yield evidence_in_words(evidence)
        if evidence.examples:
            game, round_number = evidence.examples[0]
            yield f"  See round {round_number + 1} of: {command_on(paths, 'replay', game)}"
    yield from cost_in_words(collusion)
