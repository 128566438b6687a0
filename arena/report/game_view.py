"""The one view of a game: what happened at each step, in words, with the rule that applied.

`arena replay`, `arena play`, the site's viewer, its playing page and the workbench only lay this out.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from arena.game import PlacedBid, Rules, chance_exact, chance_true, count_matches
from arena.game.bids import ones_are_wild_for
from arena.referee.records import Round
from arena.report import rule_notes
from arena.report.round_words import Cast, bid_in_words, dice_count, fault_label, how_it_ended, why_it_opens
from arena.rounding import chance_in_words
from arena.sdk import Turn

HIDDEN = 0  # in place of a die's face
_DRAWN_BID = "{bid}"  # A page draws the standing bid there.
_in_words = lru_cache(maxsize=1 << 14)(chance_in_words)  # A static site tells millions of moves, with few odds.


class Step(NamedTuple):
    """One moment of a game."""

    kind: Literal["roll", "bid", "call", "reveal", "end"]
    seat: int | None  # who moves, or is about to open
    sentence: str
    board: tuple[str, str, str]  # what the middle of the table shows: a line above, a headline and a line below
    rules: Sequence[str] = ()  # those that make this step legal or costly, beyond the usual ones
    odds: Sequence[str] = ()  # of being right, by each seat's dice
    truth: str = ""  # whether the move was right, which only the reveal shows


class RoundView(NamedTuple):
    """A round's steps. While it is in play it has no reveal, and the fields after `steps` are empty."""

    hands: Sequence[Sequence[int]]
    bids: Sequence[PlacedBid]
    opening: str  # who opens, and why
    steps: list[Step]
    call_name: str = ""
    counted: Sequence[int] = ()  # the faces that count at the reveal
    lost: Sequence[int] = ()  # each seat's dice, or -1 for one won back
    fates: Sequence[str] = ()  # a few words for each seat that lost or won something
    summary: str = ""


class Bidding(NamedTuple):
    """As much of a round as the person who is to move can see."""

    hands: list[Sequence[int]]
    bids: list[PlacedBid]
    wild: bool
    palifico: bool


class GameView:
    """Follows a game round by round. `you` is the seat of a person who plays, and who gets no odds but their own."""

    def __init__(self, rules: Rules, names: Sequence[str], you: int | None = None) -> None:
        self.rules = rules
        self.cast = Cast(names, you)
        self.calzas_left = [rules.dice if rules.calza else 0 for _ in names]
        self._played: list[Round] = []

    def add(self, played: Round) -> RoundView:
        """Tell the next round, which is over."""
        opener = _opener(played)
        told = self._bidding(played, opener)
        call_name = ""
        counted: list[int] = []
        if played.call != "fault":
            call_name = "Challenge" if played.call == "challenge" else self.spot_on_name(played.caller)
            told.steps.append(self._call(played))
            face = played.bids[-1].face
            counted = [face, 1] if ones_are_wild_for(face, played.ones(self.rules)) else [face]
        if played.call == "spot_on" and not played.losers:
            self.calzas_left[played.caller] -= 1
        told.steps.append(self._reveal(played, call_name))
        self._played.append(played)
        lost = played.dice_lost()
        fates = [self._fate(played, seat, dice) for seat, dice in enumerate(lost)]
        summary = self._summary(played, call_name)
        return told._replace(call_name=call_name, counted=counted, lost=lost, fates=fates, summary=summary)

    def in_play(self, turn: Turn) -> RoundView:
        """Tell the next round as far as a person's turn."""
        hands: list[Sequence[int]] = [[HIDDEN] * count for count in turn.counts]
        hands[turn.seat] = turn.dice
        opener = turn.bids[0].seat if turn.bid else turn.seat
        return self._bidding(Bidding(hands, turn.bids, turn.wild, turn.palifico), opener)

    def rules_for(self, turn: Turn) -> list[str]:
        """Give the rules that decide what a person may do now, and what it may cost."""
        return rule_notes.for_a_turn(turn, self.calzas_left[turn.seat], self.cast)

    def spot_on_name(self, seat: int) -> str:
        return "Calza" if self.calzas_left[seat] else "Spot on"

    def result(self, places: Sequence[int]) -> Step:
        """Tell how the game ended, once all its rounds have been added."""
        if max(places) == 1:
            board = "No bot could play", "No result", "The game is not rated"
            return Step("end", None, "No bot could play, so the game has no result.", board)
        winner = places.index(1)
        left = dice_count(self._played[-1].dice_after()[winner])
        board = "Game over", self.cast.names[winner], f"{self.cast.verb([winner], 'wins')} with {left} left"
        return Step("end", winner, f"{self.cast.who([winner], 'wins')} the game, as the last with any dice.", board)

    def _bidding(self, played: Round | Bidding, opener: int | None) -> RoundView:
        number = len(self._played) + 1
        total = sum(map(len, played.hands))
        opens = ""
        opening = ""
        if opener is not None:
            opens = self.cast.who([opener], "opens")
            reason = why_it_opens(opener, self._played[-1], self.rules, self.cast) if self._played else ""
            opening = f"{opens}{', being down to one die' if played.palifico else reason}."
        sentence = f"Round {number}: everyone rolls in secret, {dice_count(total)} in all. {opening}".rstrip()
        board = f"{dice_count(total)} in play", "Palifico" if played.palifico else f"Round {number}", opens
        # That a round opens on ones isn't known before its first bid.
        steps = [Step("roll", opener, sentence, board, self._round_rules(played) if played.palifico else [])]
        steps += [self._bid(played, position, total) for position in range(len(played.bids))]
        return RoundView(played.hands, played.bids, opening, steps)

    def _round_rules(self, played: Round | Bidding) -> list[str]:
        return rule_notes.for_a_round(self.rules, wild=played.wild, palifico=played.palifico)

    def _bid(self, played: Round | Bidding, position: int, total: int) -> Step:
        bid = played.bids[position]
        ones = self.rules.ones_in_a_round(played.wild)
        bids = self.cast.who([bid.seat], "bids")
        wild = ", with 1s counting as wild" if ones_are_wild_for(bid.face, ones) else ""
        sentence = f"{bids} that the table holds at least {bid_in_words(bid)}{wild}."
        rules = self._round_rules(played)
        if position:
            rules += rule_notes.for_a_raise(played.bids[position - 1], bid, ones)
        odds = self._odds([chance_true(bid, hand, total, ones) for hand in played.hands])
        truth = ""
        if isinstance(played, Round):
            truth = "true" if count_matches(played.hands, bid.face, ones) >= bid.quantity else "false"
        return Step("bid", bid.seat, sentence, (bids, _DRAWN_BID, f"{dice_count(total)} in play"), rules, odds, truth)

    def _call(self, played: Round) -> Step:
        bid = played.bids[-1]
        caller = played.caller
        total = sum(map(len, played.hands))
        ones = played.ones(self.rules)
        if played.call == "challenge":
            calls = self.cast.who([caller], "challenges")
            claim = "fewer than"
            chances = [1 - chance_true(bid, hand, total, ones) for hand in played.hands]
            stakes = rule_notes.for_a_challenge(self.rules)
        else:
            calls = f"{self.cast.who([caller], 'says')} {self.spot_on_name(caller).lower()}"
            claim = "exactly"
            chances = [chance_exact(bid, hand, total, ones) for hand in played.hands]
            stakes = rule_notes.for_a_spot_on(self.rules, caller, self.calzas_left[caller], self.cast)
        sentence = f"{calls}, claiming that the table holds {claim} {bid_in_words(bid)}."
        truth = "wrong" if caller in played.losers else "right"
        rules = self._round_rules(played) + stakes
        return Step("call", caller, sentence, (calls, _DRAWN_BID, ""), rules, self._odds(chances), truth)

    def _odds(self, chances: list[float]) -> list[str]:
        you = self.cast.you
        return [_in_words(chance) if you in (None, seat) else "" for seat, chance in enumerate(chances)]

    def _reveal(self, played: Round, call_name: str) -> Step:
        sentence = how_it_ended(played, self.cast, self.rules, self.calzas_left[played.caller])
        rules = self._round_rules(played) + rule_notes.for_a_loss(played, self.rules)
        is_right = played.caller not in played.losers
        if len(played.faults) > 1:
            board = "Before the first bid", f"{len(played.faults)} bots are out", "Each seat shows why"
        elif played.faults:
            board = self.cast.names[played.caller], fault_label(played.faults[0]), played.faults[0].detail
        elif played.call == "fault":  # Until the game is over, a person is told no more of a fault than a bot would be.
            board = self.cast.listed(played.losers), "No valid move", ""
        else:
            if played.call == "challenge":  # A false bid may have been a likely one, so none is called a bluff.
                verdict = "The bid is false" if is_right else "The bid is true"
            else:
                verdict = f"{call_name}!" if is_right else "Not spot on"
            board = f"The bid was {_DRAWN_BID}", f"{played.count} found", verdict
        return Step("reveal", None, sentence, board, rules)

    def _fate(self, played: Round, seat: int, lost: int) -> str:
        if not lost:
            return ""
        if lost < 0:
            return f"{self.cast.verb([seat], 'wins')} a die back"
        for fault in played.faults:
            if fault.seat == seat and fault.stage != "foul":
                return fault_label(fault)
        loses = self.cast.verb([seat], "loses")
        if len(played.hands[seat]) == 1:
            return f"{loses} {'your' if seat == self.cast.you else 'its'} last die"
        return f"{loses} {'a die' if lost == 1 else dice_count(lost)}"

    def _summary(self, played: Round, call_name: str) -> str:
        names = self.cast.names
        is_right = played.caller not in played.losers
        if played.call == "fault":
            return "; ".join(f"{names[fault.seat]} ({fault_label(fault).lower()})" for fault in played.faults)
        if played.call == "spot_on":
            return f"{names[played.caller]} {'made' if is_right else 'missed'} a {call_name.lower()}"
        return f"{names[played.losers[0]]} {'bid too high' if is_right else 'challenged wrongly'}"


def _opener(played: Round) -> int | None:
    """Give the seat that was first asked to move, if one was."""
    if played.bids:
        return played.bids[0].seat
    return next((fault.seat for fault in played.faults if fault.stage in ("turn", "foul")), None)
