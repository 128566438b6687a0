"""Tells a person what happens at the table, from the protocol's messages alone."""

import textwrap
from collections.abc import Sequence
from typing import Any

from arena.cli.play.terminal import Terminal
from arena.game import Rules
from arena.human.games import PERSON
from arena.human.sight import round_revealed
from arena.human.words import spoken
from arena.report.formats import same_width
from arena.report.game_view import GameView, RoundView
from arena.report.rule_notes import NO_BIDS_ON_ONES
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
    other_name = "calza" if rules.calza else "prikk"
    lines = [
        "  3 4, 3x4 or three fours   bid that the table holds at least three 4s",
        "  liar                      challenge the last bid",
        *([f"  spot on, or {other_name}         say that the last bid is exactly right"] if rules.spot_on else []),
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
    """Prints the view of each game as it unfolds. `names` goes by seat."""

    def __init__(self, terminal: Terminal, names: Sequence[str]) -> None:
        self._say = terminal.say
        self._names = names
        self._view: GameView | None = None
        self._steps_told = 0  # of this round
        self._rules_told: set[str] = set()

    def turn(self, turn: Turn) -> None:
        view = self._view_under(turn.rules)
        self._catch_up(turn.round, view.in_play(turn), turn.rules)
        self._say_rules(view.rules_for(turn))

    def reveal(self, message: dict[str, Any], rules: Rules) -> None:
        self._catch_up(message["round"], self._view_under(rules).add(round_revealed(message)), rules)
        self._steps_told = 0

    def game_over(self, places: list[int]) -> None:
        assert self._view
        self._say(f"\n{self._view.cast.who([places.index(1)], 'wins')}!")
        self._view = None
        if len(places) > 2:
            order = sorted(zip(places, self._names, strict=True))
            self._say("Places: " + ", ".join(f"{place}. {name}" for place, name in order))

    def _view_under(self, rules: Rules) -> GameView:
        if not self._view:
            self._view = GameView(rules, self._names, PERSON)
        return self._view

    def _catch_up(self, round_index: int, told: RoundView, rules: Rules) -> None:
        """Print the steps that are new, except the person's own moves."""
        for position in range(self._steps_told, len(told.steps)):
            step = told.steps[position]
            if step.kind == "roll":
                self._start_round(round_index, told, rules)
            elif step.kind == "reveal":
                if told.call_name:
                    self._show_hands(told.hands)
                self._say(f"  {step.sentence}")
            elif step.seat == PERSON and step.kind == "call":
                continue  # Its stakes were told at the turn.
            elif step.seat is not None and step.seat != PERSON:
                self._say(f"  {self._names[step.seat]}: {_as_said(told, position)}")
            self._say_rules(step.rules)
        self._steps_told = len(told.steps)

    def _start_round(self, round_index: int, told: RoundView, rules: Rules) -> None:
        self._rules_told = {NO_BIDS_ON_ONES}  # It never changes, and `how_to_play` has said it.
        counts = [len(hand) for hand in told.hands]
        dice = ", ".join(f"{name} {count}" for name, count in zip(self._names, counts, strict=True) if count)
        self._say(f"\nRound {round_index + 1}, with {sum(counts)} dice: {dice}")
        if told.hands[PERSON]:
            self._say(f"  Your dice: {_faces(told.hands[PERSON])}")
        if rules.is_extended and told.opening:
            self._say(f"  {told.opening}")

    def _say_rules(self, rules: Sequence[str]) -> None:
        """Print each rule once in a round."""
        for rule in rules:
            if rule not in self._rules_told:
                self._say(f"  {rule}")
                self._rules_told.add(rule)

    def _show_hands(self, hands: Sequence[Sequence[int]]) -> None:
        for name, hand in zip(same_width(self._names), hands, strict=True):
            if hand:
                self._say(f"    {name}  {_faces(hand)}")


def _as_said(told: RoundView, position: int) -> str:
    """Give the move at this step of a round as a player would say it."""
    if position <= len(told.bids):
        return spoken(told.bids[position - 1])
    return "liar!" if told.call_name == "Challenge" else f"{told.call_name.lower()}!"


def _faces(hand: Sequence[int]) -> str:
    return " ".join(map(str, hand))
