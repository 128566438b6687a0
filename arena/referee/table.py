"""Referees games between seats, whoever sits in them, under the fault policy."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

from arena import protocol
from arena.game import Bid, Game, IllegalMove, Outcome
from arena.game.dice import Dealer, Hand
from arena.referee.block import Block
from arena.referee.records import Fault, FaultKind, Record, Round

STRIKES = 3
FORFEIT = "it forfeited the rest of the leg after three faulted games in a row"


class Foul(Exception):
    """A seat's failure, in the referee's fixed wording."""

    def __init__(self, kind: FaultKind, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail


class Seat(Protocol):
    """A bot's process, a person at the terminal or a script. It learns only what the protocol's lines say."""

    def start(self, hello: bytes) -> None:
        """Get ready, before the first game and again after each fault. May raise Foul."""

    def ask(self, turn: bytes) -> protocol.Move:
        """May raise Foul."""

    def tell(self, event: bytes) -> None:
        """Take a `reveal` or a `game_over`."""

    def dismiss(self, fault: Fault) -> None:
        """The seat has faulted. It should ignore events until it is started again."""


def play_game(
    seats: Sequence[Seat],
    game: Game,
    number: int,
    roll: Callable[[int, list[int]], list[Hand]],
    absent: Sequence[Fault] = (),
) -> list[Round]:
    """Play `game` to its end. `roll` gives the hands for a round's number and dice counts."""
    rounds = []
    faults = tuple(absent)
    while not game.over:
        hands, bids = roll(game.round, game.counts), game.bids
        lines = protocol.RoundLines(number, game.round, hands, game.counts, game.rules.ones)
        if not faults:
            try:
                outcome = _play_round(seats, game, hands, lines)
            except Foul as foul:
                faults = (Fault(game.turn, foul.kind, foul.detail, "turn"),)
                seats[game.turn].dismiss(faults[0])
        if faults:
            outcome = game.disqualify([fault.seat for fault in faults])
        rounds.append(Round(hands, bids, *outcome, faults))
        faults = ()
        reveal = lines.reveal(outcome)
        for seat in seats:
            seat.tell(reveal)
    ending = protocol.game_over(number, game.places)
    for seat in seats:
        seat.tell(ending)
    return rounds


def _play_round(seats: Sequence[Seat], game: Game, hands: list[Hand], lines: protocol.RoundLines) -> Outcome:
    try:
        while True:
            seat = game.turn
            move = seats[seat].ask(lines.heads[seat] + lines.tail)
            if not isinstance(move, Bid):
                return game.challenge(hands) if move == "challenge" else game.spot_on(hands)
            quantity, face = move
            game.bid(quantity, face)
            lines.add_bid(seat, move)
    except IllegalMove as broken:
        raise Foul("illegal", str(broken)) from None


def play_leg(block: Block, leg: int, seats: Sequence[Seat], dealer: Dealer) -> Iterator[Record]:
    """Play the block's deals, one at a time, with these seats."""
    rules = block.conditions.rules
    attendance = [_Attendance(block, number, seat) for number, seat in enumerate(seats)]
    for number, deal in enumerate(block.deals):
        absent = [fault for each in attendance if (fault := each.call())]
        game = Game([rules.dice] * len(seats), rules, opener=deal % len(seats))
        record = Record(deal, leg, play_game(seats, game, number, partial(dealer.hands, deal), absent), game.places)
        faults = record.faults
        for each in attendance:
            each.review(record, faults)
        yield record


class _Attendance:
    """Starts a seat when it needs starting, and counts its faults in a row."""

    def __init__(self, block: Block, number: int, seat: Seat) -> None:
        self._block, self._number, self._seat = block, number, seat
        self._starts = 0
        self._ready = False
        self._streak: list[Fault] = []

    def call(self) -> Fault | None:
        """Why the seat can't play the next game, if it can't."""
        if self._ready:
            return None
        if len(self._streak) >= STRIKES:
            return Fault(self._number, self._streak[-1].kind, FORFEIT, "forfeit")
        self._starts += 1
        try:
            self._seat.start(self._block.hello(self._number, restart=self._starts - 1))
        except Foul as foul:
            fault = Fault(self._number, foul.kind, foul.detail, "start")
            self._seat.dismiss(fault)
            return fault
        self._ready = True
        return None

    def review(self, record: Record, faults: list[Fault]) -> None:
        for fault in faults:
            if fault.seat == self._number:
                self._streak.append(fault)
                self._ready = False
                return
        # A game that ended before the seat's first turn proves nothing. Otherwise two bots that always time out
        # would take turns to do so, and neither would ever forfeit.
        if self._streak and any(self._moved_in(each) for each in record.rounds):
            self._streak.clear()

    def _moved_in(self, played: Round) -> bool:
        return played.caller == self._number or any(bid.seat == self._number for bid in played.bids)
