"""A playoff as text or JSON."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from arena.contests.playoff.words import how_it_was_won, how_ties_are_won, round_names
from arena.referee.block import game_id
from arena.report.columns import Column, as_text
from arena.store.bracket import Bracket, Seeded, Tie
from arena.text import plural, to_the_minute


class _Line(NamedTuple):
    round: str
    bot: str
    against: str
    wins: str = ""
    first_game: str = ""
    note: str = ""


_COLUMNS: list[Column[_Line]] = [
    Column("round", "Round"),
    Column("bot", "(Seed) Bot"),
    Column("wins", "Wins", align="right"),
    Column("against", "Against"),
    Column("first_game", "First game"),
    Column("note", "Note"),
]


def render_playoff(bracket: Bracket, style: str) -> str:
    return json.dumps(_as_json(bracket)) if style == "json" else _as_text(bracket)


def _as_json(bracket: Bracket) -> dict[str, Any]:
    playoff = bracket.playoff
    return {
        "winner": bracket.winner and bracket.winner.name,
        "number": playoff.number,
        "time": playoff.time,
        "games_per_tie": 2 * playoff.deals,
        "tie_break": how_ties_are_won(playoff),
        "sandboxed": playoff.conditions.sandboxed,
        "bots": [{"seed": seed, "name": bot.name, "hash": bot.hash} for seed, bot in enumerate(playoff.bots, 1)],
        "rounds": [
            {"name": name, "ties": list(map(_tie_as_json, ties))}
            for name, ties in zip(round_names(bracket), bracket.rounds, strict=True)
        ],
    }


def _tie_as_json(tie: Tie) -> dict[str, Any]:
    return {
        "bots": [side and side.name for side in tie.sides],
        "wins": tie.wins,
        "faults": tie.faults,
        "winner": tie.winner and tie.winner.name,
        "decided_by": tie.decided_by,
        "games": list(_game_ids(tie)),
    }


def _game_ids(tie: Tie) -> Iterator[str]:
    return (game_id(each.match, deal, leg) for each in tie.blocks for deal in each.block.deals for leg in range(2))


def _as_text(bracket: Bracket) -> str:
    playoff = bracket.playoff
    heading = f"Playoff {playoff.number}: {len(playoff.bots)} bots, seeded on {to_the_minute(playoff.time)} UTC"
    heading += "" if playoff.conditions.sandboxed else ", played without the sandbox"
    lines = [
        _line(name if position == 0 else "", tie)
        for name, ties in zip(round_names(bracket), bracket.rounds, strict=True)
        for position, tie in enumerate(ties)
    ]
    table = as_text(_COLUMNS, lines)
    ending = f"Winner: {bracket.winner.name}" if bracket.winner else "This playoff is not finished."
    return f"{heading}\n{how_ties_are_won(playoff)}\n\n{table}\n\n{ending}"


def _line(round_name: str, tie: Tie) -> _Line:
    """Word a tie, with its winner first."""
    if tie.decided_by == "bye":
        return _Line(round_name, bot=_label(tie.winner), against="bye")
    first, second = (1, 0) if tie.winner and tie.winner == tie.sides[1] else (0, 1)
    faults = [
        f"{side.name} had {plural(n, 'fault')}" for side, n in zip(tie.sides, tie.faults, strict=True) if side and n
    ]
    return _Line(
        round_name,
        bot=_label(tie.sides[first]),
        against=_label(tie.sides[second]),
        wins=f"{tie.wins[first]:,}-{tie.wins[second]:,}" if tie.blocks else "",
        first_game=next(_game_ids(tie), ""),
        note="; ".join(filter(None, [how_it_was_won(tie), *faults])),
    )


def _label(side: Seeded | None) -> str:
    return f"({side.seed}) {side.name}" if side else "?"
