"""Finds a stored final again, and the games behind each of its figures."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arena.contests.final.extra_games import blocks_of_a_verdict, second_blocks
from arena.contests.league.standings import Standings, compute_standings
from arena.contests.remedies import FinishTheFinal
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.referee.block import Block
from arena.store.finals import Final, Verdict
from arena.store.reader import Store, StoredBlock
from arena.text import plural


def parts_of_final(store: Store, number: int) -> list[Final]:
    """Give a finished final's records: the first, and then one for each version that played against its field."""
    finals = store.finals()
    parts = [final for final in finals if final.number == number and final.result]
    if parts:
        return parts
    if any(final.number == number for final in finals):
        raise ArenaError(f"final {number} is unfinished.", FinishTheFinal())
    finished = {final.number for final in finals if final.result}
    raise ArenaError(f"there is no final {number}; this league has had {plural(len(finished), 'final')}")


@contextlib.contextmanager
def counting_games_of(store: Store, part: Final) -> Iterator[None]:
    """Let the store count, for this part's schedule, every game that its ratings rest on."""
    with store.counting_also(_stored(store, second_blocks(part, part.graded))):
        yield


def standings_of(store: Store, part: Final) -> Standings:
    """Give the standings with the ranks and ratings that the final stored. Call it while counting its games."""
    assert part.result
    standings = compute_standings(store, part.schedule)
    stored = {name_key(row.name): row for row in part.result.standings.bots}
    rows = []
    for row in standings.bots:
        kept = stored[name_key(row.name)]
        rows.append(replace(row, rank=kept.rank, elo=kept.elo, low=kept.low, high=kept.high))
    order = sorted(range(len(rows)), key=lambda position: rows[position].rank)
    return replace(
        standings,
        name=f"{standings.name}, final {part.number}",
        bots=[rows[position] for position in order],
        games_planned=standings.games,
        pair_points=[[standings.pair_points[one][other] for other in order] for one in order],
        pair_games=[[standings.pair_games[one][other] for other in order] for one in order],
    )


def verdict_against(part: Final, bot: int, baseline: int) -> Verdict | None:
    """Identical bots share the verdict of the first."""
    assert part.result
    pair = (part.schedule.twins_of(bot)[0], baseline)
    return next((verdict for verdict in part.result.verdicts if (verdict.bot, verdict.baseline) == pair), None)


def games_of_a_verdict(store: Store, part: Final, verdict: Verdict) -> list[StoredBlock]:
    """Give the blocks that a verdict rests on, in the order in which they were added."""
    blocks = []
    games = 0
    for block in blocks_of_a_verdict(part, verdict.bot, verdict.baseline):
        stored = store.find_block(block)
        if games >= verdict.games or stored is None:
            break
        blocks.append(stored)
        games += block.games
    return blocks


def all_games_of(store: Store, parts: Sequence[Final]) -> list[StoredBlock]:
    """Give every block that a figure of the final rests on, each once."""
    blocks: dict[int, StoredBlock] = {}
    for part in parts:
        assert part.result
        with counting_games_of(store, part):
            blocks |= {stored.row: stored for stored in store.counted_blocks(part.schedule)}
        for verdict in part.result.verdicts:
            blocks |= {stored.row: stored for stored in games_of_a_verdict(store, part, verdict)}
    return list(blocks.values())


def _stored(store: Store, blocks: Sequence[Block]) -> list[StoredBlock]:
    return [stored for stored in map(store.find_block, blocks) if stored]
