"""What the terminal and the site both say of a playoff."""

from arena.store.bracket import Bracket, Tie
from arena.store.playoffs import Playoff
from arena.text import plural

_LAST_ROUNDS = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


def round_names(bracket: Bracket) -> list[str]:
    return [_LAST_ROUNDS.get(len(ties), f"Round of {2 * len(ties)}") for ties in bracket.rounds]


def how_ties_are_won(playoff: Playoff) -> str:
    return (
        f"Most wins in {2 * playoff.deals:,} games takes a tie. If level, a tie-break of {2 * playoff.tie_break_deals} "
        f"more games is played, up to {playoff.most_tie_breaks} times; then the higher seed goes through."
    )


def how_it_was_won(tie: Tie) -> str:
    """Empty for a tie that its regular games decided."""
    tie_breaks = plural(len(tie.tie_breaks), "tie-break")
    return {
        None: "not finished",
        "games": "",
        "tie_break": f"after {tie_breaks}",
        "seed": f"as the higher seed, level after {tie_breaks}",
        "bye": "by a bye",
    }[tie.decided_by]
