"""The exact best reply to the book. A value is the reader's: +1 for a won round, and -1 for a lost one.

A *reach* is the chance that the champion has each hand and has played as it has. What a bid is worth where the book
may raise again was worked out when this bot was assembled. The rest follows from the reach.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from brain.base.book import CALLS, PASS, SURE, Book, Chapter, chapter_of, history
from brain.basics.odds import FACES, Array
from brain.basics.spaces import all_hands
from mirror import Mirror, Seat

from arena.sdk import Move, Turn

REPLIES = Path(__file__).with_name("replies")


class Replies(NamedTuple):
    """What training's `BestReply` found for a chapter."""

    values: dict[int, Array]  # for each page's history, the value of making its last bid with each hand
    champions_spot_on: float  # what a right one is worth, where a lost round is 0 and a won round 1
    own_spot_on: float


def reply_to_the_book(mirror: Mirror, turn: Turn) -> Move | None:
    """Give the best move, or None if the champion has left its book."""
    seat = Seat(turn)
    chapter = chapter_of(turn.rules, seat.position)
    ranks = seat.ranks if chapter.opens else [PASS, *seat.ranks]
    read = _read(mirror.policy.book, chapter, ranks, seat.hands.chance)
    if read is None:
        return None
    reach, spots = read
    replies = _replies(chapter)
    has_calza = mirror.seats_with_a_calza(turn)
    champions_spot_on = replies.champions_spot_on if seat.number in has_calza else 1
    own_spot_on = replies.own_spot_on if turn.seat in has_calza else 1

    # These are by [bid, the champion's matches].
    masses = (seat.hands.holds @ reach)[seat.bids.face]
    held = np.array([turn.held(face) for face in FACES])
    surplus = np.arange(chapter.dice + 1) + (held[seat.bids.face] - seat.bids.quantity)[:, None]
    champion_wins = spots * champions_spot_on * (surplus == 0) + (1 - spots) * (surplus < 0)

    values = np.full(len(seat.moves), -np.inf)
    if_called = (masses * (1 - 2 * champion_wins)).sum(1)
    hand = all_hands(len(turn.dice), chapter.rules).numbers[tuple(turn.dice)]
    standing = ranks[-1]
    so_far = history(ranks)
    for rank in range(standing + 1, len(if_called)):
        at_a_page = replies.values.get(so_far | 1 << rank)
        values[rank] = if_called[rank] if at_a_page is None else at_a_page[hand]
    if turn.bid:
        values[-2] = masses[standing] @ (2 * (surplus[standing] < 0) - 1)
        if turn.rules.spot_on:
            values[-1] = masses[standing] @ (2 * own_spot_on * (surplus[standing] == 0) - 1)
    elif turn.ones == "halve":
        values[:-2][~seat.bids.can_open] = -np.inf
    best: Move = seat.moves[values.argmax()]
    return best


def _read(book: Book, chapter: Chapter, ranks: list[int], reach: Array) -> tuple[Array, Array] | None:
    """Give the reach, and the chance that a call of each next bid would be spot on, by [bid, matches]."""
    for position in range(0, len(ranks), 2):
        page = book.page(chapter, history(ranks[:position]))
        if page is None or ranks[position] not in page.raises:
            return None
        branch = page.raises.tolist().index(ranks[position])
        reach = reach * page.weights[CALLS + branch] / np.maximum(page.weights.sum(0), 1)
    if not reach.any():
        return None
    return reach, page.spot_on[branch].T / SURE


@cache
def _replies(chapter: Chapter) -> Replies:
    with np.load(REPLIES / f"{chapter.name}.npz") as file:
        values = dict(zip(file["histories"].tolist(), file["values"], strict=True))
        return Replies(values, *file["spot_on"].tolist())
