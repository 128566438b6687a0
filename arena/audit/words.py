"""An audit's findings in sentences that claim no more than was seen."""

from collections.abc import Iterator

from arena.audit.audit import Collusion
from arena.audit.collusion import Evidence
from arena.audit.copies import Copy, Follower
from arena.rounding import percentage
from arena.text import listing, plural

CAUTION = (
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


def copy_in_words(copy: Copy) -> Iterator[str]:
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
        yield f"Play: the same move on {percentage(play.share)} of {play.turns:,} turns."


def follower_in_words(follower: Follower) -> str:
    if follower.in_source:
        return f"{follower.bot} has the source of {follower.follows}, but for a few lines at most."
    but = ", if that is given another cut-off for challenging" if follower.is_cut_off_moved else ""
    return f"{follower.bot} plays like {follower.follows} on {follower.share_of_moves:.0%} of the turns{but}."


def evidence_in_words(evidence: Evidence) -> str:
    return _FAVOURS[evidence.favour].format(**evidence._asdict())


def cost_in_words(collusion: Collusion) -> Iterator[str]:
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
