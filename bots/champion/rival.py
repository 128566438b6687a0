"""Learns how one rival plays, from the moves that it made with the hands that it then showed."""

from collections import deque

import numpy as np
from cues import BID_TALK, CALL_TALK, STEPS, Cues, cues_for, talk
from habits import ANSWERS, OPENING_REACH, RAISING_REACH, Habits
from logit import Choice, Logit
from odds import Array

from arena.sdk import Reveal, Rules

MOVES_A_ROUND = 2  # the last ones, where the round is decided; an opening bid is kept too
# Fitting is costly, so the gap between fits grows with the evidence.
LEAST_GAP, GAP_GROWTH = 10, 0.4


class Rival:
    """Three models: of the opening bid, of whether to raise or make either call, and of which raise."""

    def __init__(self, seat: int, rules: Rules, most_moves_a_fit: int) -> None:
        self.seat, self.rules = seat, rules
        self.moves_learnt = 0
        self._opening = Logit(OPENING_REACH, BID_TALK.stop)
        self._answering = Logit(len(ANSWERS), 2 * CALL_TALK.stop)
        self._raising = Logit(RAISING_REACH, BID_TALK.stop)
        self._moves_seen = 0
        self._unlearnt: deque[tuple[Reveal, int]] = deque(maxlen=most_moves_a_fit)  # (round, bids before the move)
        self._habits: dict[tuple[int, int], Habits] = {}

    def observe(self, reveal: Reveal) -> None:
        movers = [*(bid.seat for bid in reveal.bids), reveal.caller]
        own = [position for position, seat in enumerate(movers) if seat == self.seat]
        kept = [position for position in own if position == 0 or position in own[-MOVES_A_ROUND:]]
        self._unlearnt.extend((reveal, position) for position in kept)
        self._moves_seen += len(kept)
        if self._moves_seen >= LEAST_GAP + (1 + GAP_GROWTH) * self.moves_learnt:
            self._learn()

    def habits(self, dice: int, total: int) -> Habits:
        if (dice, total) not in self._habits:
            weights = self._opening.weights, self._answering.weights, self._raising.weights
            self._habits[dice, total] = Habits(self.seat, self.rules, cues_for(dice, total, self.rules), *weights)
        return self._habits[dice, total]

    def _learn(self) -> None:
        choices: dict[Logit, list[Choice]] = {self._opening: [], self._answering: [], self._raising: []}
        for reveal, position in self._unlearnt:
            dice = tuple(reveal.hands[self.seat])
            cues = cues_for(len(dice), sum(map(len, reveal.hands)), self.rules)
            hand = cues.hands.numbers[dice]
            standing = cues.bids.rank(reveal.bids[position - 1]) if position else -1
            said = talk(reveal.bids[:position][:-1], self.seat)
            raised = position < len(reveal.bids)
            if position:
                answer = ANSWERS.index("raise" if raised else reveal.call)
                legal = np.array([standing + 1 < len(cues.cell), True, self.rules.spot_on])
                choices[self._answering].append(Choice(_answer_options(cues, hand, standing, said), legal, answer))
            if raised:
                model, reach = (self._raising, RAISING_REACH) if position else (self._opening, OPENING_REACH)
                chosen = cues.bids.rank(reveal.bids[position]) - standing - 1
                if chosen < reach:
                    choices[model].append(Choice(*_bid_options(cues, hand, standing, said, reach), chosen))
        for model, made in choices.items():
            model.learn(made)
        self.moves_learnt = self._moves_seen
        self._unlearnt.clear()
        self._habits.clear()


def _answer_options(cues: Cues, hand: int, standing: int, said: Array) -> Array:
    """Raising has no features, and each call has weights of its own for the same features."""
    facing = cues.facing[cues.cell[standing, hand]]
    features = np.concatenate([facing, cues.best_raise[standing, hand, None], said[cues.bids.face[standing]]])
    options = np.zeros((len(ANSWERS), 2 * len(features)), np.float32)
    options[1, : len(features)] = options[2, len(features) :] = features
    return options


def _bid_options(cues: Cues, hand: int, standing: int, said: Array, reach: int) -> tuple[Array, Array]:
    """The features of the next `reach` bids, padded where the bids run out, and which of them are legal."""
    ranks = slice(standing + 1, standing + 1 + reach)
    face, step = cues.bids.face[ranks], cues.step[standing + 1, ranks]
    parts = (cues.making, cues.cell[ranks, hand]), (cues.liking[:, hand], face), (STEPS, step), (said, face)
    options, legal = np.zeros((reach, BID_TALK.stop), np.float32), np.zeros(reach, bool)
    np.concatenate([table.take(rows, axis=0) for table, rows in parts], axis=1, out=options[: len(face)])
    legal[: len(face)] = step >= 0
    return options, legal
