"""What a search chose and what that gains, in words and as JSON."""

from typing import Any

from arena.cli.reports.duel import describe_faults, describe_lead, describe_legs, lead_json
from arena.config.params import params_as_text
from arena.lab.tuning.ranges import Range
from arena.lab.tuning.tune import Tuned
from arena.text import for_a_shell, listing

_NEAR_AN_END = 0.06


def tuned_json(tuned: Tuned) -> dict[str, Any]:
    gain = lead_json(tuned.measurement)
    return {"params": tuned.params, **gain, "games": tuned.games, "games_measured": tuned.measurement.games}


def describe_tuned(tuned: Tuned, ranges: list[Range]) -> str:
    duel = tuned.measurement
    _, low, high = duel.gap
    rivals = listing([bot.origin for bot in duel.field.bots]) if duel.field else "the defaults"
    lines = [
        f"Chosen: {params_as_text(tuned.params)}",
        *describe_lead(duel, "That", "the defaults"),
        f"This was measured on fresh dice, against {rivals}.",
    ]
    if low > 0:
        lines.append(f"To use it, make those the defaults, or name the bot as {for_a_shell(duel.sides[0].bot.origin)}")
    else:
        lines.append("The defaults are better, so keep them." if high < 0 else "That may be no gain at all.")
    for each in ranges:
        value = tuned.params[each.name]
        if not each.choices and not each.at(_NEAR_AN_END) < value < each.at(1 - _NEAR_AN_END):  # type: ignore[operator]
            lines.append(f"{each.name} is near an end of its range, so a wider range may do better.")
    return "\n".join([*lines, *describe_legs(duel, "The choice", "The defaults"), *describe_faults(duel)])
