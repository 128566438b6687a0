"""The result of a duel or a measurement, in words and as JSON."""

import textwrap
from collections.abc import Iterator
from typing import Any

from arena.intake.check.incidents import describe_incident
from arena.lab.duels.contest import Contest, Leg
from arena.lab.duels.duel import Duel
from arena.ratings.comparison import Estimate
from arena.ratings.share import MOST_ELO
from arena.report.formats import percent, text_table
from arena.rounding import percentage, rounded, signed
from arena.text import listing

_MOST_LEGS_SHOWN = 40  # in a row
_WIDTH = 100
_WHY_LEGS_MATTER = (
    "The legs differ by more than chance, which widens the interval. A leg is a run of games with the same processes, "
    "so a bot may learn, or settle on something, anew in each."
)


def duel_json(duel: Duel) -> dict[str, Any]:
    """Give a duel's result as `--format json` prints it. Each pair of figures is A's and then B's."""
    a, b = duel.sides
    result = {
        "a": a.bot.origin,
        "b": b.bot.origin,
        "verdict": duel.verdict,
        **lead_json(duel),
        "margin": duel.margin,
        "games": duel.games,
        "wins": [a.wins, b.wins],
        "faults": [a.faults, b.faults],
    }
    if duel.not_worse is not None:
        result["not_worse"] = duel.is_not_worse
    if duel.field:
        result["seats"] = duel.seats
        result["against"] = [
            {
                "bot": rival.origin,
                "games": a.met[rival.name],
                "ahead": [round(side.ahead_of[rival.name] / side.met[rival.name], 4) for side in duel.sides],
            }
            for rival in duel.field.bots
        ]
    games_a_deal = 2 if duel.field else 1  # Against rivals, A and B each play the leg.
    result["legs"] = [{"games": games_a_deal * leg.deals, "wins": leg.wins} for leg in duel.legs]
    return result


def lead_json(duel: Duel) -> dict[str, Any]:
    """Give A's lead, in Elo and as a share."""
    elo, low, high = (rounded(figure, 1, 0, *_lines_in_elo(duel)) for figure in duel.gap)
    lead, lead_low, lead_high = (rounded(figure, 4, 0) for figure in duel.lead)
    shares = [rounded(share, 4, 0, 1) for share in duel.ahead.shares]
    return {
        "elo": elo,
        "low": low,
        "high": high,
        "shares": shares,
        "lead": lead,
        "lead_low": lead_low,
        "lead_high": lead_high,
    }


def duel_so_far(duel: Duel) -> str:
    """Give the two shares, for the progress line."""
    return "A {}, B {}".format(*map(percentage, duel.ahead.shares))


def describe_duel(duel: Duel) -> str:
    """Tell the verdict, the figures behind it, and any faults."""
    lines = [_verdict(duel), *describe_lead(duel, "A", "B")]
    if duel.field:
        lines += ["", _by_rival(duel)]
    return "\n".join([*lines, *describe_legs(duel, "A", "B"), *describe_faults(duel)])


def describe_lead(duel: Duel, a: str, b: str) -> list[str]:
    """Tell the share of games, and then the gap in Elo, which stretches without end as a share nears all or none."""
    if duel.field:
        of_a, of_b = map(percentage, duel.ahead.shares)
        did = f"won {of_a} of" if duel.seats == 2 else f"finished ahead of {of_a} of its rivals in"
        lead = "{} points (95% interval {} to {})".format(*(signed(100 * figure, 1) for figure in duel.lead))
        share = f"{a} {did} {duel.games // 2:,} games, against {of_b} for {b}: {lead}."
    else:
        mean, low, high = (percentage((1 + figure) / 2, 1, 0.5) for figure in duel.lead)
        share = f"{a} won {mean} of {duel.games:,} games against {b} (95% interval {low} to {high})."
    gap = duel.gap
    elo, low, high = (signed(figure, 0, *_lines_in_elo(duel)) for figure in gap)
    if MOST_ELO not in (-gap.low, gap.high):
        return [share, f"That is a gap of {elo} Elo ({low} to {high})."]
    if gap.low > 0:
        return [share, f"That is a gap of {low} Elo or above."]
    if gap.high < 0:
        return [share, f"That is a gap of {high} Elo or below."]
    return [share]  # An interval with no end on one side, and 0 inside it, would only confuse.


def measurement_json(contest: Contest) -> dict[str, Any]:
    """Give a measurement's result as `--format json` prints it."""

    def figures(found: Estimate, even: float) -> dict[str, float]:
        share, low, high = (rounded(figure, 4, 0, even, 1) for figure in found)
        return {"share": share, "low": low, "high": high}

    (side,) = contest.sides
    return {
        "bot": side.bot.origin,
        "against": [rival.bot.origin for rival in contest.rivals],
        "seats": contest.seats,
        "games": contest.games,
        "wins": side.wins,
        "faults": side.faults,
        "won": figures(contest.won.share(), 1 / contest.seats),
        "ahead": figures(contest.ahead.share(), 0.5),
    }


def describe_measurement(contest: Contest) -> str:
    """Tell how often the one bot won, and any faults."""

    def figures(found: Estimate, even: float) -> str:
        lines = even, round(even, 3)  # as it is, and as it is shown
        return "{} (95% interval {} to {})".format(*(percentage(figure, 1, *lines) for figure in found))

    even = 1 / contest.seats
    rivals = listing(list(dict.fromkeys(rival.bot.origin for rival in contest.rivals)))
    lines = [
        f"{contest.sides[0].bot.origin} played {contest.games:,} games at {contest.seats} seats, against {rivals}.",
        f"It won {figures(contest.won.share(), even)}, where an equal would win {percentage(even)}.",
    ]
    if contest.seats > 2:
        lines.append(f"Of its rivals, it finished ahead of {figures(contest.ahead.share(), 0.5)}.")
    return "\n".join([*lines, *describe_legs(contest, "It"), *describe_faults(contest)])


def describe_legs(contest: Contest, *names: str) -> Iterator[str]:
    """Show what the sides, which go by these `names`, won in each leg, if the legs differ by more than chance."""
    if not (contest.ahead.legs_differ or contest.won.legs_differ):
        return
    why = _WHY_LEGS_MATTER
    if contest.seats > 2:
        why += " Each leg also has a seating of its own."
    yield "\n" + textwrap.fill(why, _WIDTH)
    if not contest.field:
        yield _wins_by_leg(f"{names[0]} won", contest.legs, 0)
        return
    origins = {bot.name: bot.origin for bot in contest.field.bots}
    for number, group in enumerate(contest.field.groups):
        rivals = listing(list(dict.fromkeys(origins[rival.name] for rival in group)))
        legs = [leg for leg in contest.legs if leg.group == number]
        yield f"Against {rivals}:"
        for side, name in enumerate(names):
            yield _wins_by_leg(f"{name} won", legs, side)


def describe_faults(contest: Contest) -> Iterator[str]:
    """Tell how often each bot faulted, with its first fault."""
    for player in contest.players:
        if player.first_incident:
            yield f"\n{player.bot.origin} faulted or forfeited {player.faults:,} games. The first time:"
            yield describe_incident(player.first_incident, player.bot.program)


def _wins_by_leg(start: str, legs: list[Leg], side: int) -> str:
    shares = [leg.wins[side] / leg.deals for leg in legs]
    words = f"{start}, by leg: {', '.join(percentage(share, 0) for share in shares[:_MOST_LEGS_SHOWN])}"
    rest = shares[_MOST_LEGS_SHOWN:]
    if rest:
        words += f", and from {percentage(min(rest), 0)} to {percentage(max(rest), 0)} in the other {len(rest):,}"
    return textwrap.fill(f"{words}.", _WIDTH, initial_indent="  ", subsequent_indent="    ")


def _lines_in_elo(duel: Duel) -> list[float]:
    """List the gaps, other than 0, on which the verdict turns."""
    return [-duel.margin, duel.margin] if duel.not_worse is None else [-duel.not_worse]


def _verdict(duel: Duel) -> str:
    a, b = (side.bot.origin for side in duel.sides)
    beats = "does better than" if duel.field else "beats"
    where = " against these rivals" if duel.field else ""
    out_of_games = "Undecided at --max-games." if duel.may_stop_early else "Undecided after these games."
    if duel.not_worse is not None and not duel.unplayable:
        behind = f"more than {duel.not_worse:g} Elo behind {b}{where}"
        if duel.is_not_worse:
            return f"Passed: {a} is no {behind}."
        return f"Failed: {a} {'is' if duel.gap.high < -duel.not_worse else 'may be'} {behind}."
    return {
        "a_stronger": f"A is stronger{where}: {a} {beats} {b}.",
        "b_stronger": f"B is stronger{where}: {b} {beats} {a}.",
        "no_difference": f"No difference{where} beyond the margin of {duel.margin:g} Elo, between {a} and {b}.",
        "undecided": "Undecided: neither bot can play." if duel.unplayable else out_of_games,
    }[duel.verdict]


def _by_rival(duel: Duel) -> str:
    rows = []
    for rival in duel.rivals:
        name = rival.bot.name
        shares = [percent(side.ahead_of[name], side.met[name]) for side in duel.sides]
        rows.append([rival.bot.origin, f"{duel.sides[0].met[name]:,}", *shares])
    return text_table(["Rival", "Games each", "A finished ahead", "B finished ahead"], rows, "lrrr")
