"""What each rival probably holds, given its bids in this round."""

import numpy as np
from odds import FACES, Array
from rival import Rival
from spaces import all_bids

from arena.sdk import Turn

DOUBT = 0.03  # the share of a belief that survives any bid, as the model of a rival is never quite right
LAPS = 2  # of the table: older bids that are still unread are not worth the time


class Beliefs:
    """Lasts for one round. `chances` holds, for each rival's seat, the chance of each hand."""

    def __init__(self, turn: Turn, rivals: dict[int, Rival]) -> None:
        seats = len(turn.counts)
        after_mover = [seat % seats for seat in range(turn.seat + 1, turn.seat + seats)]
        self.order = [seat for seat in after_mover if turn.counts[seat]]
        self.habits = {seat: rivals[seat].habits(turn.counts[seat], turn.total) for seat in self.order}
        self.chances = {seat: habits.cues.hands.chance for seat, habits in self.habits.items()}
        bids = all_bids(turn.total, turn.rules)
        needed = bids.quantity - np.array([turn.held(face) for face in FACES])[bids.face]
        # By [bid, matches that the next rival holds]. As in `Odds`, a column is the matches still needed, plus one.
        self._cells = bids.face[:, None], np.maximum(needed[:, None] - np.arange(turn.counts[self.order[0]] + 1) + 1, 0)
        self._total = turn.total
        self._bids_read = 0

    def update(self, turn: Turn) -> None:
        """Apply Bayes' rule to the bids since the last turn."""
        bids = turn.bids
        for position in range(max(self._bids_read, len(bids) - LAPS * (len(self.order) + 1)), len(bids)):
            if (seat := bids[position].seat) != turn.seat:
                prior = self.chances[seat]
                posterior = prior * (self.habits[seat].likelihood(bids[: position + 1]) + 1e-100)
                self.chances[seat] = (1 - DOUBT) / posterior.sum() * posterior + DOUBT * prior
        self._bids_read = len(bids)

    def odds(self) -> tuple[Array, Array]:
        """The chances that a bid is true, and exactly true, for each of the next rival's cells: see `Cues`."""
        exactly = np.zeros((6, self._total + 2))  # [face, matches among the other rivals + 1]
        exactly[:, 1] = 1
        for seat in self.order[1:]:
            holds = self.habits[seat].cues.hands.holds @ self.chances[seat]
            # Adding a hand is a convolution. Column 0 is always zero, and stands in for any count below none.
            without = np.maximum(np.arange(self._total + 2) - np.arange(holds.shape[1])[:, None], 0)
            exactly = (holds[:, None] @ exactly.take(without, axis=1))[:, 0]
        at_least = exactly[:, ::-1].cumsum(1)[:, ::-1]
        return at_least[self._cells].ravel(), exactly[self._cells].ravel()
