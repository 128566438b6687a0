"""One refereed game, as the PettingZoo and Gymnasium environments show it."""

import json
import random
from functools import partial
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from arena.env import encoding
from arena.env.array_rules import Array, place_reward
from arena.errors import ArenaError
from arena.game import Game, Rules
from arena.game.dice import Dealer
from arena.referee.refereed_game import RefereedGame
from arena.report.game_view import GameView
from arena.report.replay import bid_words
from arena.sdk import Turn

RENDER_MODES = ["ansi", "human"]
_NOT_DRAWN_FROM = random.Random(0)


def observation_box(seats: int, rules: Rules) -> Box:
    high = np.full(encoding.observation_size(seats, rules), seats * rules.dice, np.float32)
    bids_at = encoding.bids_at(seats)
    high[: encoding.STANDING_AT] = high[encoding.SEATS_AT : bids_at : encoding.SEAT_WIDTH] = rules.dice
    high[bids_at:] = 1
    return Box(np.zeros_like(high), high)


def require_render_mode(mode: str | None) -> None:
    if mode is not None and mode not in RENDER_MODES:
        raise ArenaError(f"render_mode must be 'ansi', 'human' or None, not {mode!r}")


class Episode:
    """Its dice and its opener are drawn from `rng` at the start."""

    def __init__(self, seats: int, rules: Rules, rng: np.random.Generator, number: int = 0) -> None:
        self.state = Game([rules.dice] * seats, rules, opener=int(rng.integers(seats)))
        self.game = RefereedGame(self.state, number, partial(_hands, rng.bytes(32)))

    def view(self, seat: int) -> tuple[Array, Array]:
        """The seat's observation and action mask. Off its turn, no action is legal."""
        turn, state = self._turn(seat), self.state
        return encoding.observe(turn), encoding.action_mask(turn) & (seat == state.turn and not state.over)

    def reward(self, seat: int) -> float:
        """0 until its place is settled. Seats that are still playing have place 0, so they count as ahead."""
        places = self.state.places
        if not (own := places[seat]):
            return 0.0
        return float(place_reward(sum(each < own for each in places), sum(each > own for each in places), len(places)))

    def info(self, seat: int) -> dict[str, Any]:
        if not (place := self.state.places[seat]):
            return {}
        faults = [fault for played in self.game.rounds for fault in played.faults if fault.seat == seat]
        return {"place": place, "fault": faults[0].detail} if faults else {"place": place}

    def render(self, names: list[str], mode: str | None) -> str | None:
        """With every hand shown."""
        state, lines = self.state, []
        if self.game.rounds and not state.bids:
            view = GameView(state.rules, names)
            told = [view.add(played) for played in self.game.rounds]
            lines.append(told[-1].steps[-1].sentence)
        lines.append("The game is over." if state.over else f"Round {state.round + 1}")
        for seat, (name, place) in enumerate(zip(names, state.places, strict=True)):
            hand = " ".join(map(str, self._turn(seat).dice))
            lines.append(f"  {name} has place {place}" if place else f"  {name} holds {hand}")
        lines += [f"  {names[bid.seat]} bids {bid_words(bid)}" for bid in state.bids]
        if not state.over:
            lines.append(f"  {names[state.turn]} is to move")
        if mode != "human":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def _turn(self, seat: int) -> Turn:
        """Made from the line that a bot would be sent, so that it can hold nothing else."""
        message = json.loads(self.game.turn_line(seat))
        if self.state.over:  # The line is still the last round's.
            message |= {"dice": [], "counts": self.state.counts, "bids": [], "raises": []}
        return Turn(message, self.state.rules, _NOT_DRAWN_FROM)


def _hands(key: bytes, round_number: int, counts: list[int]) -> list[tuple[int, ...]]:
    """A Dealer isn't kept, since an environment that held one couldn't be copied for a search."""
    return Dealer(key, len(counts)).hands(0, round_number, counts)
