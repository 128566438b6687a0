"""A review in plain words, the same for the terminal and for a page."""

from typing import NamedTuple

from arena.lab.review.code import advice_as_code
from arena.lab.review.facts import condition_in_words
from arena.lab.review.leaks import Example, FaultLeak, Leak
from arena.lab.review.learner import CHAMPION, GAMES_TO_LEARN, Learner
from arena.lab.review.review import Review
from arena.lab.review.tells import BID_KINDS, Tell
from arena.lab.review.verdicts import BALANCED
from arena.referee.advice import Advice
from arena.rounding import chance_in_words
from arena.text import listing, plural

_HABIT = {"raise": "raise", "challenge": "challenge", "spot_on": "call spot on"}
_INSTEAD = {"raise": "your likeliest raise", "challenge": "a challenge", "spot_on": "spot on"}


class LeakInWords(NamedTuple):
    headline: str
    evidence: str
    code: str
    examples: list[Example]
    verdict: str = ""


class ReviewInWords(NamedTuple):
    summary: str
    leaks: list[LeakInWords]
    key: str  # how to read the leaks
    about_tells: str
    tells: list[str]


def in_words(review: Review, *, with_code: bool = True) -> ReviewInWords:
    leaks = [leak_in_words(leak, review) for leak in review.leaks]
    if not with_code:
        leaks = [leak._replace(code="") for leak in leaks]
    about_tells = "Its bids give away little about its dice." if review.has_enough_games else ""
    if review.tells:
        about_tells = "It has tells: bids that give its dice away. They cost only against a rival that reads them."
    return ReviewInWords(
        _summary(review), leaks, _key(review, with_code), about_tells, list(map(tell_in_words, review.tells))
    )


def learner_in_words(learner: Learner) -> str:
    """Say what a rival won once it had learnt the bot, and how little a low figure proves."""
    figures = (
        f"How readable is it? {CHAMPION}, a bot that learns its rival, played it head to head. Games count only "
        f"once it has had {GAMES_TO_LEARN} to learn from. In those {learner.games:,} games, the champion won "
        f"{learner.games_won:.1%} of the games and {learner.rounds_won:.1%} of the rounds "
        f"({learner.low:.1%} to {learner.high:.1%})."
    )
    if round(learner.low, 3) > 0.5:  # as it is shown
        return (
            f"{figures} An even match is 50%, so a rival that has learnt it beats it. This is a lower bound: a better "
            "rival may win more. Compare versions by the rounds, since a small edge in each wins nearly every game."
        )
    return (
        f"{figures} An even match is 50%, so the champion found no clear edge. That is only a lower bound, and no "
        "proof that the bot is safe: another rival may read what the champion missed, above all if the bot never "
        "mixes its moves."
    )


def _summary(review: Review) -> str:
    games = plural(review.games, "game")
    if not review.has_enough_games:
        return (
            f"{review.name} has played {games}, which is too few to review its moves. "
            f"It takes {review.games_needed} to find a large leak, and about 1,000 to find a small one."
        )
    is_sample = review.games_read < review.games
    read = f"a sample of {review.games_read:,} of its {games}" if is_sample else f"its {games}"
    if review.leaks:
        return f"{review.name} shows {plural(len(review.leaks), 'leak')} in {read}. A leak is a habit that costs dice."
    return (
        f"{review.name} shows no leak in {read}: no simple change to when it calls would clearly gain dice "
        f"against these rivals.{'' if is_sample else ' More games could show a smaller one.'} "
        "Which bids it chooses isn't judged, and there may be more to gain there."
    )


def _key(review: Review, with_code: bool) -> str:
    if not review.leaks:
        return ""
    rules = review.rules
    if review.seats == 2:
        swing = "a round that is won instead of lost" if rules.stakes == "one" else "a die taken instead of lost"
        unit = f"A gain is in dice of lead over the rival, so {swing} counts 2."
    else:
        spot_on = "a die won back" if rules.calza else "a right spot on"
        unit = (
            "A gain is in dice of lead over the average rival still playing: your own die counts 1, one of n rivals' "
            f"dice counts 1/n, and {spot_on} counts 1."
        )
    changes = sum(isinstance(leak, Leak) for leak in review.leaks)
    order = " No gain is counted in two leaks." * (changes > 1)
    odds = " Odds go by your own dice alone, and those that you hold include wild ones." * (changes > 0)
    if any(map(_speaks_of_the_likeliest_raise, review.advice)):
        odds += " Your likeliest raise is the likeliest of the lowest legal bids on each face."
    has_code = with_code and review.language and changes
    code = " In the code, the variable move is what your bot would have played." if has_code else ""
    return f"{unit} The ± is a 95% interval.{order}{odds}{code}"


def _speaks_of_the_likeliest_raise(advice: Advice) -> bool:
    return advice.instead == "raise" or any(each.fact in ("raise_odds", "raise_is_safer") for each in advice.when)


def leak_in_words(leak: Leak | FaultLeak, review: Review) -> LeakInWords:
    gain = f"{leak.gain:.{_digits(leak)}f} dice a game (± {leak.margin:.{_digits(leak)}f})"
    if isinstance(leak, FaultLeak):
        headline = f"You fault or forfeit in {leak.games:,} of {plural(review.games_read, 'game')}, which costs {gain}."
        cost = "A fault" if review.rules.foul == "out" else "An illegal move loses a die, and any other fault"
        return LeakInWords(headline, f"{cost} loses all your dice. Your bot's log has the cause.", "", leak.examples)
    move, instead, when = leak.advice
    situation = " and ".join(map(condition_in_words, when))
    habit = f"When {situation}, you {_HABIT[move]}" if when else f"You {_HABIT[move]} too readily"
    where, about = "there" if when else "instead", "" if leak.is_exact else "about "
    headline = f"{habit}; {_INSTEAD[instead]} {where} would gain {about}{gain}."
    right = "true" if instead == "raise" else "right"
    loss = "a die" if review.rules.stakes == "one" else "dice"
    evidence = (
        f"This comes up {leak.rounds_a_game:.2f} times a game. "
        f"You lose {loss} in {chance_in_words(leak.lost)} of those rounds, "
        f"and {_INSTEAD[instead]} would be {right} {chance_in_words(leak.would_be_right)} of the time."
    )
    if instead == "raise":
        evidence += " These shares are exact. The gain is an estimate, from how your raises of the same kind ended."
    elif not leak.is_exact:
        evidence += (
            " These shares are exact. The gain is an estimate, as it builds on the raises advised in another leak."
        )
    code = "" if leak.verdict == "harmful" else advice_as_code(leak.advice, review.language)
    return LeakInWords(headline, evidence, code, leak.examples, _verdict(leak))


def _verdict(leak: Leak) -> str:
    helped = [each.rival for each in leak.tested if each.helps]
    harmed = listing([each.rival for each in leak.tested if each.harms])
    fell = listing([each.rival for each in leak.tested if each.may_harm])
    match leak.verdict:
        case "untested":
            return "Not yet tested: this fits the games that were played, and may lose against other rivals."
        case "sound":
            return "Sound: it wins more games without relying on one rival's habits, and showed no harm against any."
        case "exploit":
            return f"Not sound: it only exploits {listing(helped)}, and does harm against {harmed}."
        case "harmful":
            return f"Don't follow this: it does harm against {harmed}, and showed no gain against any rival."
    if not helped:
        return "Unproven: the test showed no clear change against any rival."
    doubt = f"may do harm against {fell}" if fell else "showed no clear gain against any other rival"
    if len(helped) == 1 and helped != [BALANCED]:
        return f"Unproven: it may only exploit {helped[0]}. It {doubt}."
    return f"Unproven: it wins more against {listing(helped)}, but {doubt}."


def _digits(leak: Leak | FaultLeak) -> int:
    return 2 if leak.gain >= 0.02 else 4


def tell_in_words(tell: Tell) -> str:
    return (
        f"When you {BID_KINDS[tell.kind]}, you hold {tell.held:.1f} of the face on average, against "
        f"{tell.held_by_chance:.1f} by chance. It is your best face {chance_in_words(tell.best)} of the time, against "
        f"{chance_in_words(tell.best_by_chance)}."
    )
