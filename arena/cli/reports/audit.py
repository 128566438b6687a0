"""What `arena audit` prints for a person."""

from collections.abc import Iterator

from arena.audit.audit import Audit, Collusion
from arena.audit.copies import Copy, Follower
from arena.config.paths import LeaguePaths
from arena.terminal.commands import command_on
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
    """Tell what an audit found, with the commands that replay its examples."""
    found = audit.originality
    lines = [f"Copies among {plural(audit.bots, 'bot')}: {_pairs(len(found.copies))}"]
    for copy in found.copies:
        lines += ["", f"  {listing(copy.bots)}"]
        lines += [f"    {line}" for line in _copy_in_words(copy)]
    if found.followers:
        lines += ["", "Bots that only follow a given bot, and so aren't copies of each other:", ""]
        lines += [f"  {_follower_in_words(follower)}" for follower in found.followers]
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
        lines += ["", _CAUTION]
    return "\n".join(lines)


def _pairs(count: int) -> str:
    return plural(count, "pair") if count else "none"


def _copy_in_words(copy: Copy) -> Iterator[str]:
    if copy.is_identical:
        yield "Their files are the same, byte for byte."
        return
    source = copy.source
    if source:
        if all(source.lines):
            yield (
                f"Source: {source.shares[0]:.0%} of the first and {source.shares[1]:.0%} of the second is in both, "
                f"apart from names, comments and constants. Compare {listing(source.lines)}."
            )
        if source.files:
            yield f"Both hold the same {listing(source.files)}."
    play = copy.play
    if play and play.margin:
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
    for evidence in collusion.evidence:
        yield _FAVOURS[evidence.favour].format(**evidence._asdict())
        if evidence.examples:
            game, round_number = evidence.examples[0]
            yield f"  See round {round_number + 1} of: {command_on(paths, 'replay', game)}"
    cost = collusion.cost
    if collusion.others_dice:
        dice = plural(collusion.others_dice, "lost die", "lost dice")
        yield f"Sparing moved about {dice} from the two to others, in the games read."
    yield f"The others won {cost.others_won:.1%} of the {plural(cost.games, 'game')} with both at the table."
    if cost.together is not None:
        yield (
            f"There they finished ahead of one of the two {cost.together:.1%} of the time, "
            f"against {cost.apart:.1%} at tables with only one."
        )
