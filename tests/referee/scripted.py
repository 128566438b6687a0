"""Seats that need no process."""

import json

from arena.game import Bid, Rules
from arena.game.dice import Dealer
from arena.referee.block import Block, Conditions, Identity, Limits
from arena.referee.table import Foul, play_leg


def make_block(seats=2, number=0, size=10, seed="seed", bots=None, limits=None, sandboxed=True, **rules):
    bots = bots or tuple(Identity(f"bot{index}", "hash") for index in range(seats))
    return Block(Conditions(seed, Rules(**rules), limits or Limits(), sandboxed), bots, number, size)


def play(seats, leg=0, **block_options):
    block = make_block(len(seats), **block_options)
    return list(play_leg(block, leg, seats, Dealer(block.key, block.seats)))


class ScriptedSeat:
    """Raises until a round has `patience` bids, then challenges. It faults in the games that it is told to."""

    wants_events = True

    def __init__(self, faults_in=(), failed_starts=0, patience=4, move=None):
        self.heard = []
        self.running = False
        self._faults_in, self._failed_starts, self._patience, self._move = faults_in, failed_starts, patience, move

    def messages(self, kind):
        return [message for message in self.heard if message["type"] == kind]

    def start(self, hello):
        self.heard.append(json.loads(hello))
        if len(self.messages("hello")) <= self._failed_starts:
            raise Foul("start", "scripted")
        self.running = True

    def ask(self, line):
        turn = json.loads(line)
        self.heard.append(turn)
        if turn["game"] in self._faults_in:
            raise Foul("timeout", "scripted")
        if self._move:
            return self._move
        return Bid(**turn["raises"][0]) if turn["raises"] and len(turn["bids"]) < self._patience else "challenge"

    def tell(self, event):
        if self.running:
            self.heard.append(json.loads(event))

    def dismiss(self, fault):
        self.running = False
