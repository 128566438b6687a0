"""The champion as a player, refereed in this process by the rules engine."""

import hashlib
import json
import random
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from arena.game import Game, Rules, legal_bids
from arena.game.rules import FACES, NAMED_RULES, ONES_OPTIONS
from arena.sdk import CHALLENGE, SPOT_ON, Hello, PlacedBid, Reveal, Turn
from bots import reader, threshold
from bots.champion.brain import player
from bots.champion.brain.base import policy
from bots.champion.brain.base.book import Book
from bots.champion.brain.basics.draws import secret_draws
from bots.champion.brain.exploit import study
from bots.champion.brain.exploit.ledger import Ledger
from bots.champion.brain.exploit.rival import Rival
from bots.champion.brain.player import Player
from tests.bots.warnings_fail import no_warnings
from tests.commands import command

CHAMPION = Path(player.__file__).parents[1]
EVERY_RULES = [Rules(ones=ones, spot_on=spot_on) for ones in ONES_OPTIONS for spot_on in (True, False)]


def turn_message(game, hand):
    bids, raises = ([bid._asdict() for bid in listed] for listed in (game.bids, game.raises))
    where = {"type": "turn", "game": 0, "round": game.round, "seat": game.turn}
    where |= {"wild": game.wild, "palifico": game.palifico}
    return where | {"dice": list(hand), "counts": list(game.counts), "bids": bids, "raises": raises}


def reckless(turn):
    """Makes any legal move, up to the highest bid of all."""
    calls = [CHALLENGE, SPOT_ON][: 1 + turn.rules.spot_on] if turn.bid else []
    anything = legal_bids(turn.bid, turn.total, turn.ones, turn.palifico and len(turn.dice) > 1)[-3:] + calls
    return turn.random.choice(turn.raises if turn.raises and turn.random.random() < 0.8 else anything)


class Table:
    """The champion in seat 0, and `rival` in all the others. An illegal move raises."""

    def __init__(self, rival, seats=2, rules=EVERY_RULES[0], seed=0, move_ms=1000, average_ms=None, adapts=True):
        self.rival, self.seats, self.rules = rival, seats, rules
        self.dice, self.random = random.Random("dice"), random.Random(seed)
        self.champion, self.bank = Player(CHAMPION / "data", adapts=adapts), average_ms and move_ms + average_ms
        self.champion.on_hello(Hello(0, seats, rules, move_ms, seed))
        self.moves, self.exploited = [], []

    def play_round(self, game):
        hands = [sorted(self.dice.choices(FACES, k=count)) for count in game.counts]
        while True:
            turn = Turn(turn_message(game, hands[game.turn]) | {"bank_ms": self.bank}, self.rules, self.random)
            move = self.rival(turn) if game.turn else self.champion.play(turn)
            if not game.turn:
                self.moves.append(move)
                self.exploited.append(self.champion.may_exploit(turn.counts))
            if move in (CHALLENGE, SPOT_ON):
                reveal = Reveal(0, game.round, hands, game.bids, *getattr(game, move)(hands))
                reveal = reveal._replace(ones=turn.ones, palifico=turn.palifico, stated_counts=list(game.counts))
                self.champion.on_reveal(reveal)
                return
            game.bid(*move)

    def win_rate(self, games):
        wins = 0
        for number in range(games):
            game = Game([self.rules.dice] * self.seats, self.rules, number % self.seats)
            while not game.over:
                self.play_round(game)
            wins += game.places[0] == 1
        return wins / games


@no_warnings
@pytest.mark.parametrize("rules", EVERY_RULES, ids=str)
@pytest.mark.parametrize("searching", [False, True], ids=["policy", "search"])
def test_every_move_is_legal(rules, searching, monkeypatch):
    monkeypatch.setattr(study, "LEAST_MOVES", 0 if searching else 10**6)
    monkeypatch.setattr(Ledger, "can_afford", lambda *_: True)
    for seats in range(2, 9):
        table = Table(reckless, seats, rules, seed=seats)
        for dice in (1, 2, 3, 4, 5, 6, 20):
            uneven = [dice, *table.dice.choices(range(dice + 1), k=seats - 2), 1]
            for counts in ([dice] * seats, uneven):
                table.play_round(Game(counts, rules, opener=table.dice.choice([0, seats - 1])))
        assert any(table.exploited) == searching


@no_warnings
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


@pytest.mark.parametrize("rules", [Rules(10), Rules(stakes="difference"), NAMED_RULES["perudo"]], ids=str)
def test_it_learns_under_other_rules_too(rules):
    table = Table(reader.play, rules=rules)
    table.win_rate(30 // rules.dice)
    assert table.win_rate(100 // rules.dice) >= 0.8
    assert table.exploited[-1]


def test_it_counts_the_calzas_that_each_seat_has_left_in_this_game():
    table = Table(threshold.play, rules=Rules(1, calza=True))
    turn = Turn(turn_message(Game([1, 1], table.rules), [6]) | {"round": 1}, table.rules, table.random)
    assert table.champion._seats_with_a_calza(turn) == (0, 1)
    table.champion.on_reveal(Reveal(0, 0, [[2], [3]], [PlacedBid(1, 1, 2)], "spot_on", 0, 1, []))
    assert table.champion._seats_with_a_calza(turn) == (1,)
    turn.round = 0
    assert table.champion._seats_with_a_calza(turn) == (0, 1)


@pytest.mark.parametrize("setting", [{"move_ms": 10}, {"average_ms": 1}, {"adapts": False}], ids=str)
def test_under_tight_limits_it_learns_nothing_and_plays_as_balanced_does(setting):
    table, balanced = Table(threshold.play, **setting), Table(threshold.play, **setting | {"adapts": False})
    table.win_rate(8), balanced.win_rate(8)
    assert table.moves == balanced.moves
    assert not any(table.exploited)
    assert table.champion.rivals[1].moves_learnt == 0


@pytest.mark.parametrize("setting", [{"move_ms": 50}, {"average_ms": 3}], ids=str)
def test_modest_limits_leave_it_room_to_learn(setting):
    table = Table(threshold.play, **setting)
    table.win_rate(5)
    assert table.win_rate(20) > 0.8


@pytest.mark.parametrize("seats", [4, 8])
@pytest.mark.parametrize(("average_ms", "least", "most"), [(1, 0.05, 0.5), (2, 0.99, 1.1)])
def test_the_smallest_bank_spares_the_network(seats, average_ms, least, most, monkeypatch):
    table, runs, forward = Table(threshold.play, seats, average_ms=average_ms), [], policy.forward
    monkeypatch.setattr(policy, "forward", lambda *given: runs.append(1) or forward(*given))
    book = table.champion._policy.book
    outside_the_book = []

    def books_odds(turn):
        odds = Book.odds(book, turn)
        if not odds:
            outside_the_book.append(turn)
        return odds

    monkeypatch.setattr(book, "odds", books_odds)
    table.win_rate(4)
    assert least < len(runs) / len(outside_the_book) <= most


def test_it_fits_at_most_one_rival_between_two_of_its_moves(monkeypatch):
    table, fitted_after, fit = Table(reckless, 8), [], Rival.fit
    monkeypatch.setattr(Rival, "fit", lambda rival: fitted_after.append(len(table.moves)) or fit(rival))
    table.win_rate(6)
    assert all(rival.moves_learnt for rival in table.champion.rivals.values())
    assert len(set(fitted_after)) == len(fitted_after)


def test_house_balanced_is_the_base_strategy_alone(league):
    command("run", league.write(["house:balanced", "house:threshold"], games=100, seed=1).file)
    table = json.loads(command("table", league.file, "--format", "json").stdout)["bots"]
    assert {row["name"]: row["faults"] for row in table} == {"balanced": 0, "threshold": 0}
    game = json.loads(command("export", league.file).stdout.splitlines()[0])["id"]
    lines = command("replay", league.file, game, "--protocol", "balanced").stdout
    assert '"params":{"adapt":false}' in lines
    assert '"reveal"' not in lines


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


def test_its_draws_are_not_those_that_a_rival_could_find_by_trying_every_seed():
    """An ordinary generator can be tried on all 2^31 seeds in minutes, so the champion must not use the SDK's."""

    def openings(champions_seed, sdks_seed):
        champion = Table(threshold.play, seed=champions_seed).champion
        turn = Turn(turn_message(Game([5, 5]), [1, 2, 3, 4, 5]), Rules(), random.Random(sdks_seed))
        return [champion.play(turn) for _ in range(40)]

    assert openings(1, sdks_seed=1) == openings(1, sdks_seed=2) != openings(2, sdks_seed=1)
    slowly_made = hashlib.pbkdf2_hmac("sha256", b"1", b"champion", 50_000)
    assert secret_draws(1).random() == random.Random(slowly_made).random()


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
    assert 0 < sum(path.stat().st_size for path in (CHAMPION / "data").iterdir()) <= 20_000_000
