"""Play that assumes nothing about the rivals: a solved endgame where there is one, and otherwise the network."""

from pathlib import Path

import numpy as np
from endgames import Endgames
from network import forward
from view import features, legal_actions, move_of, view_of

from arena.sdk import Move, Turn


class Policy:
    def __init__(self, folder: Path) -> None:
        self._endgames = Endgames(folder / "endgames.npz")
        with np.load(folder / "policy.npz") as file:
            self._weights = dict(file)

    def play(self, turn: Turn) -> Move:
        if solved := self._endgames.odds(turn):
            return turn.random.choices(list(solved), list(solved.values()))[0]
        view = view_of(turn)
        chances = forward(self._weights, features(view), legal_actions(view)).policy[0]
        actions = np.flatnonzero(chances)
        return move_of(view, turn.random.choices(actions.tolist(), chances[actions].tolist())[0])
