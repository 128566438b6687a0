"""The champion as a player, refereed in this process by the rules engine."""

import json
import random
import subprocess
import sys
from itertools import product
from pathlib import Path

import player
import pytest
from endgames import Endgames
from player import Player

from arena.game import Game, Rules, legal_bids
from arena.game.rules import FACES, ONES_OPTIONS
from arena.sdk import CHALLENGE, SPOT_ON, GameOver, Hello, Reveal, Turn
from bots import reader, threshold

CHAMPION = Path(player.__file__).parent
EVERY_RULES = [Rules(ones=ones, spot_on=spot_on) for ones in ONES_OPTIONS for spot_on in (True, False)]


def turn_message(game, hand):
    bids, raises = ([bid._asdict() for bid in listed] for listed in (game.bids, game.raises))
    where = {"type": "turn", "game": 0, "round": game.round, "seat": game.turn}
    return where | {"dice": list(hand), "counts": list(game.counts), "bids": bids, "raises": raises}


def reckless(turn):
    """Makes any legal move, up to the highest bid of all."""
    calls = [CHALLENGE, SPOT_ON][: 1 + turn.rules.spot_on] if turn.bid else []
    anything = legal_bids(turn.bid, turn.total, turn.rules.ones)[-3:] + calls
    return turn.random.choice(turn.raises if turn.raises and turn.random.random() < 0.8 else anything)


class Table:
    """The champion in seat 0, and `rival` in all the others. An illegal move raises."""

    def __init__(self, rival, seats=2, rules=EVERY_RULES[0], seed=0):
        self.rival, self.seats, self.rules = rival, seats, rules
        self.dice, self.random = random.Random("dice"), random.Random(seed)
        self.champion = Player()
        self.champion.on_hello(Hello(0, seats, rules, 1000, seed))
        self.moves, self.exploited = [], []

    def play_round(self, game):
        hands = [sorted(self.dice.choices(FACES, k=count)) for count in game.counts]
        while True:
            turn = Turn(turn_message(game, hands[game.turn]), self.rules, self.random)
            move = self.rival(turn) if game.turn else self.champion.play(turn)
            if not game.turn:
                self.moves.append(move)
                self.exploited.append(self.champion.exploits(turn))
            if move in (CHALLENGE, SPOT_ON):
                self.champion.on_reveal(Reveal(0, game.round, hands, game.bids, *getattr(game, move)(hands)))
                return
            game.bid(*move)

    def win_rate(self, games):
        wins = 0
        for number in range(games):
            game = Game([self.rules.dice] * self.seats, self.rules, number % self.seats)
            while not game.over:
                self.play_round(game)
            self.champion.on_game_over(GameOver(number, game.places))
            wins += game.places[0] == 1
        return wins / games


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", EVERY_RULES, ids=str)
@pytest.mark.parametrize("searching", [False, True], ids=["policy", "search"])
def test_every_move_is_legal(rules, searching, monkeypatch):
    monkeypatch.setattr(player, "LEAST_MOVES", 0 if searching else 10**6)
    for seats in range(2, 9):
        table = Table(reckless, seats, rules, seed=seats)
        for dice in (1, 2, 3, 4, 5, 6, 20):
            uneven = [dice, *table.dice.choices(range(dice + 1), k=seats - 2), 1]
            for counts in ([dice] * seats, uneven):
                table.play_round(Game(counts, rules, opener=table.dice.choice([0, seats - 1])))
        assert any(table.exploited) == searching


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ones", ONES_OPTIONS)
def test_it_learns_to_beat_a_reckless_rival(ones):
    table = Table(reckless, rules=Rules(3, ones, spot_on=ones != "plain"))
    assert table.win_rate(20) >= 0.75
    assert table.exploited[-1]


@pytest.mark.parametrize(("rival", "seats", "bar"), [(threshold, 2, 0.8), (reader, 2, 0.8), (threshold, 4, 0.7)])
def test_it_learns_to_beat_a_fixed_style_by_more_than_the_policy_can(rival, seats, bar):
    table = Table(rival.play, seats)
    table.win_rate(5)
    assert table.win_rate(80 // seats) > bar


def test_it_plays_safe_at_first_and_after_search_loses_but_tries_again():
    table = Table(threshold.play)
    table.win_rate(6)
    assert not table.exploited[0]
    assert table.exploited[-1]
    for places, games, exploits in (([2, 1], 12, False), ([2, 1], 30, True)):
        for number in range(games):
            table.play_round(Game([5, 5]))
            table.champion.on_game_over(GameOver(number, places))
            if table.exploited[-1] == exploits:
                break
        assert table.exploited[-1] == exploits


def test_a_faulted_round_teaches_nothing():
    table = Table(threshold.play)
    for number in range(50):
        table.champion.on_reveal(Reveal(number, 0, [[1, 2], [3, 4]], [], "fault", 1, None, [1]))
    table.play_round(Game([5, 5]))
    assert not any(table.exploited)


def test_whole_games_follow_from_the_seed():
    first, again, other = tables = [Table(threshold.play, seed=seed) for seed in (1, 1, 2)]
    for table in tables:
        table.win_rate(8)
    assert any(first.exploited)
    assert first.moves == again.moves != other.moves


def test_the_process_answers_as_its_seed_decides():
    def answers(seed):
        hello = {"type": "hello", "seat": 0, "seats": 2, "rules": Rules()._asdict(), "move_ms": 1000, "seed": seed}
        turns = [turn_message(Game([2, 2]), hand) for hand in product(FACES, repeat=2) if hand[0] <= hand[1]]
        lines = "".join(json.dumps(message) + "\n" for message in [hello, *turns])
        command = [sys.executable, "-B", "bot.py"]
        return subprocess.run(command, input=lines, cwd=CHAMPION, capture_output=True, text=True, check=True).stdout

    first = answers(1)
    assert first.count('"action":"bid"') == 21
    assert first == answers(1) != answers(2)


def test_its_data_is_small():
    assert 0 < sum(path.stat().st_size for path in CHAMPION.glob("*.npz")) <= 5_000_000


def best_response_value(endgames, rules, responder):
    """One die each, by walking every line of play through the engine. It shares no code with the solver."""

    def after(bids):
        game = Game([1, 1], rules)
        for bid in bids:
            game.bid(*bid)
        return game

    def worth(bids, move, reach):
        """For each of the responder's faces, its payoff summed over the champion's faces by their `reach`."""
        if move not in (CHALLENGE, SPOT_ON):
            return value([*bids, move], reach)
        payoffs = dict.fromkeys(FACES, 0.0)
        for own, (face, chance) in product(FACES, reach.items()):
            outcome = getattr(after(bids), move)([[own], [face]])  # whose die is whose makes no difference
            payoffs[own] += -chance if outcome.losers == [responder] else chance
        return payoffs

    def value(bids, reach):
        game = after(bids)
        if game.turn == responder:
            calls = [CHALLENGE, SPOT_ON][: 1 + rules.spot_on] if bids else []
            options = [worth(bids, move, reach) for move in legal_bids(game.standing, 2, rules.ones) + calls]
            return {own: max(option[own] for option in options) for own in FACES}
        reach_by_move = {}
        for face, chance in reach.items():
            odds = endgames.odds(Turn(turn_message(game, [face]), rules, None))
            assert odds, "the champion has left its table"
            for move, weight in odds.items():
                reach_by_move.setdefault(move, {})[face] = chance * weight / sum(odds.values())
        branches = [worth(bids, move, moved) for move, moved in reach_by_move.items()]
        return {own: sum(branch[own] for branch in branches) for own in FACES}

    return sum(value([], dict.fromkeys(FACES, 1 / 6)).values()) / 6


@pytest.mark.parametrize("rules", EVERY_RULES, ids=str)
def test_one_die_each_is_nearly_unexploitable(rules):
    endgames = Endgames(CHAMPION / "endgames.npz")
    # Against an equilibrium, the two seats' best responses cancel out.
    assert -1e-9 <= sum(best_response_value(endgames, rules, responder) for responder in (0, 1)) <= 0.02


@pytest.mark.parametrize("counts", [[1, 1], [2, 1], [1, 0, 2]])
def test_before_it_adapts_it_plays_an_endgame_by_the_table(counts):
    table = Table(threshold.play, len(counts))
    turn = Turn(turn_message(Game(counts), [3] * counts[0]), table.rules, table.random)
    odds = Endgames(CHAMPION / "endgames.npz").odds(turn)
    moves = [table.champion.play(turn) for _ in range(1000)]
    assert set(moves) <= set(odds)
    for move, weight in odds.items():
        assert moves.count(move) / 1000 == pytest.approx(weight / 255, abs=0.05)
