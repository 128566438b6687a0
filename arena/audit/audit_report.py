"""The audit in words, and as JSON."""

import json
from collections.abc import Iterator
from typing import Any

from arena.audit.audit import Audit, Collusion
from arena.audit.collusion import Evidence
from arena.audit.copies import Copy, Follower
from arena.config.paths import LeaguePaths
from arena.text import listing, plural

_CAUTION = (
    "This is evidence for you to judge, and it changes no result. Two people can arrive at one simple strategy, and\n"
    "a bot that learns treats its rivals differently. Read the source and watch the games before you ask anybody."
)
_FAVOURS = {
    "spares": "{giver} let {rate:.0%} of {taker}'s {chances:,} doubtful bids pass, against {usual_rate:.0%} of the "
    "others' in the same situations. {false_bids:.0%} of those bids were false.",
    "feeds": "{giver} made a hopeless move towards {taker} on {rate:.0%} of {chances:,} turns, against "
    "{usual_rate:.0%} towards the others. It lost a die for {own_dice:.0%} of them.",
    "eases": "{giver} left {taker} a low bid on {rate:.0%} of {chances:,} turns, against {usual_rate:.0%} for the "
    "others.",
}


def audit_as_text(audit: Audit, paths: LeaguePaths) -> str:
    found = audit.originality
    lines = [
        f"Copies among {plural(audit.bots, 'bot')}: {plural(len(found.copies), 'pair') if found.copies else 'none'}"
    ]
    for copy in found.copies:
        lines += ["", f"  {listing(copy.bots)}", *(f"    {line}" for line in _copy_in_words(copy))]
    if found.followers:
        lines += ["", "Bots that only follow a given bot, and so aren't copies of each other:", ""]
        lines += [f"  {_follower_in_words(each)}" for each in found.followers]
    if found.too_few_answers:
        lines += ["", f"Too slow or faulty for their play to be compared: {listing(found.too_few_answers, most=100)}."]
    if audit.games_read is None:
        lines += ["", "Collusion: not looked for, since it needs three seats or more"]
    else:
        pairs = plural(len(audit.collusion), "pair") if audit.collusion else "none"
        lines += ["", f"Signs of collusion in {plural(audit.games_read, 'game')}: {pairs}"]
    for each in audit.collusion:
        lines += ["", f"  {listing(each.bots)}", *(f"    {line}" for line in _collusion_in_words(each, paths))]
    return "\n".join([*lines, *(["", _CAUTION] if found.copies or audit.collusion else [])])


def _copy_in_words(copy: Copy) -> Iterator[str]:
    if copy.is_identical:
        yield "Their files are the same, byte for byte."
        return
    if source := copy.source:
        if all(source.lines):
            yield (
                f"Source: {source.shares[0]:.0%} of the first and {source.shares[1]:.0%} of the second is in both, "
                f"apart from names, comments and constants. Compare {listing(source.lines)}."
            )
        if source.files:
            yield f"Both hold the same {listing(source.files)}."
    if (play := copy.play) and play.margin:
        yield (
            f"Play: they leave some moves to chance. On {play.turns:,} turns they agreed {play.share:.0%} "
            f"(± {play.margin:.0%}) as often as each agrees with itself."
        )
    elif play:
        yield f"Play: the same move on {play.share:.1%} of {play.turns:,} turns."


def _follower_in_words(follower: Follower) -> str:
    if follower.in_source:
        return f"{follower.bot} has the source of {follower.follows}, but for a few lines at most."
    but = ", if that is given another cut-off for challenging" if follower.is_cut_off_moved else ""
    return f"{follower.bot} plays like {follower.follows} on {follower.share_of_moves:.0%} of the turns{but}."


def _collusion_in_words(collusion: Collusion, paths: LeaguePaths) -> Iterator[str]:
    for each in collusion.evidence:
        yield _FAVOURS[each.favour].format(**each._asdict())
        yield from (
            f"  See round {number + 1} of: {paths.command('replay', game)}" for game, number in each.examples[:1]
        )
    cost = collusion.cost
    if dice := _others_dice(collusion):
        yield f"Sparing moved about {plural(dice, 'lost die', 'lost dice')} from the two to others, in the games read."
    yield f"The others won {cost.others_won:.1%} of the {plural(cost.games, 'game')} with both at the table."
    if cost.together is not None:
        yield (
            f"There they finished ahead of one of the two {cost.together:.1%} of the time, "
            f"against {cost.apart:.1%} at tables with only one."
        )


def _others_dice(collusion: Collusion) -> int:
    """A call would have cost one of the two a die for certain. What another bid would have led to isn't known."""
    return round(sum(each.others_dice for each in collusion.evidence if each.favour == "spares"))


def audit_as_json(audit: Audit) -> str:
    found = audit.originality
    return json.dumps(
        {
            "copies": list(map(_copy_as_json, found.copies)),
            "followers": [{"bot": each.bot, "follows": each.follows} for each in found.followers],
            "not_compared": found.too_few_answers,
            "collusion": list(map(_collusion_as_json, audit.collusion)),
        }
    )


def _copy_as_json(copy: Copy) -> dict[str, Any]:
    return {
        "bots": copy.bots,
        "same_source": copy.is_identical or copy.source is not None,
        "same_play": copy.is_same_play,
        "source": copy.source and copy.source._asdict(),
        "play": copy.play and copy.play._asdict(),
    }


def _collusion_as_json(collusion: Collusion) -> dict[str, Any]:
    cost = {**collusion.cost._asdict(), "dice": _others_dice(collusion)}
    return {"bots": collusion.bots, "evidence": list(map(_evidence_as_json, collusion.evidence)), "cost": cost}


def _evidence_as_json(evidence: Evidence) -> dict[str, Any]:
    shown = {name: getattr(evidence, name) for name in ("favour", "giver", "taker", "chances", "rate", "usual_rate")}
    return {**shown, "examples": [{"game": game, "round": number} for game, number in evidence.examples]}
