"""Reads a game in the form that the pages get, as story.js does."""

from typing import NamedTuple


class Told(NamedTuple):
    hands: list
    bids: list
    steps: list  # each is its seat, and then its texts: first its kind, and then its sentence
    call_name: str


def rounds_of(game):
    def texts(positions):
        return [game["words"][position] for position in positions]

    def step(moment, *odds):
        seat, *positions = game["moments"][moment]
        return [seat, *texts(positions), *texts(odds)]

    return [
        Told(hands, bids, [step(*packed) for packed in steps], texts(positions)[0])
        for hands, bids, steps, _, _, positions in game["rounds"]
    ]
