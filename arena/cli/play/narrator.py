"""Tells a person what happens at the table, from the protocol's messages alone."""

import textwrap
from collections.abc import Sequence
from typing import Any

from arena.cli.play.terminal import Terminal
from arena.game import Rules
from arena.human.games import PERSON
from arena.human.sight import round_revealed
from arena.human.words import spoken
from arena.referee.records import Round
from arena.report.formats import same_width
from arena.report.round_words import how_it_ended, what_is_special
from arena.report.rule_words import rules_in_words
from arena.rounding import chance_in_words
from arena.sdk import Turn

_WIDTH = 100


def how_to_play(rules: Rules) -> str:
    """The moves, what a raise is, what ones are, and every rule that isn't the usual one."""
    usual = rules_in_words(Rules())
    told = [
        words for rule, words in rules_in_words(rules).items() if rule in ("Raise", "Ones") or words != usual.get(rule)
    ]
    lines = [
        "  3 4, 3x4 or three fours   bid that the table holds at least three 4s",
        "  liar                      challenge the last bid",
        *(["  spot on, or prikk         say that the last bid is exactly right"] if rules.spot_on else []),
        "  help, quit",
        *(textwrap.fill(words, _WIDTH) for words in told),
    ]
    return "\n".join(lines)


def hints(turn: Turn) -> str:
    rows = [(spoken(bid), turn.chance(bid)) for bid in turn.raises]
    if turn.bid:
        rows.append(("liar", 1 - turn.chance(turn.bid)))
        if turn.rules.spot_on:
            rows.append(("spot on", turn.chance_exact(turn.bid)))
    return "  Odds, by your dice: " + ", ".join(f"{move} {chance_in_words(chance)}" for move, chance in rows)


class Narrator:
    """`names` goes by seat."""

    def __init__(self, terminal: Terminal, names: Sequence[str]) -> None:
        self._say, self._names = terminal.say, names
        self._round: tuple[int, int] | None = None
        self._bids_told = 0

    def turn(self, turn: Turn) -> None:
        self._catch_up((turn.game, turn.round), turn.counts, turn.dice, turn, turn.rules)

    def reveal(self, message: dict[str, Any], rules: Rules) -> None:
        hands, played = message["hands"], round_revealed(message)
        self._catch_up((message["game"], message["round"]), list(map(len, hands)), hands[PERSON], played, rules)
        if played.call != "fault":
            if played.caller != PERSON:
                self._say(f"  {self._names[played.caller]}: {spoken(played.call)}!")
            self._show_hands(hands)
        self._say(f"  {how_it_ended(played, self._names, rules, you=PERSON)}")

    def game_over(self, places: list[int]) -> None:
        winner = places.index(1)
        self._say(f"\n{self._names[winner]} {'win' if winner == PERSON else 'wins'}!")
        if len(places) > 2:
            order = sorted(zip(places, self._names, strict=True))
            self._say("Places: " + ", ".join(f"{place}. {name}" for place, name in order))

    def _catch_up(
        self, where: tuple[int, int], counts: list[int], hand: list[int], played: Turn | Round, rules: Rules
    ) -> None:
        bids, special = played.bids, what_is_special(rules, wild=played.wild, palifico=played.palifico)
        if where != self._round:
            self._round, self._bids_told = where, 0
            dice = ", ".join(f"{name} {count}" for name, count in zip(self._names, counts, strict=True) if count)
            self._say(f"\nRound {where[1] + 1}, with {sum(counts)} dice: {dice}")
            if hand:
                self._say(f"  Your dice: {_faces(hand)}")
            if played.palifico:
                self._say(f"  {special}")
        for position, bid in enumerate(bids[self._bids_told :], self._bids_told):
            if bid.seat != PERSON:
                self._say(f"  {self._names[bid.seat]}: {spoken(bid)}")
            if special and not played.palifico and position == 0:  # It was the opening bid that made the round so.
                self._say(f"  {special}")
        self._bids_told = len(bids)

    def _show_hands(self, hands: list[list[int]]) -> None:
        for name, hand in zip(same_width(self._names), hands, strict=True):
            if hand:
                self._say(f"    {name}  {_faces(hand)}")


def _faces(hand: list[int]) -> str:
    return " ".join(map(str, hand))
