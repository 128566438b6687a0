"""A program written against `arena.api` and `arena.game` of 1.0.0. It writes a league into the working folder."""

import contextlib
import io
import json
from pathlib import Path

from arena.api import ArenaError, League, PlayedGame, Standing, Standings, load_tournament
from arena.game import (
    Bid,
    Call,
    Game,
    IllegalMove,
    Ones,
    Outcome,
    PlacedBid,
    Rules,
    chance_exact,
    chance_true,
    count_matches,
    legal_bids,
    lowest_raises,
)

STEADY = "from arena.sdk import CHALLENGE, run\nrun(lambda turn: CHALLENGE if turn.bid else turn.raises[0])\n"
FLAKY = STEADY.replace("turn: ", "turn: (99, 2) if turn.game == 1 else ")


def refuses(error, action):
    try:
        action()
    except error as raised:
        return bool(str(raised))
    return False


def use_the_game():
    ones: Ones = "never"
    hands = [[2, 3, 4, 1, 6], [5, 5, 3, 3, 2]]
    game = Game([5, 5], Rules(ones=ones))
    assert (game.turn, game.counts, game.bids, game.standing, game.over) == (0, [5, 5], [], None, False)
    assert refuses(IllegalMove, lambda: game.challenge(hands))
    game.bid(2, 3)
    game.bid(quantity=4, face=5)
    assert refuses(IllegalMove, lambda: game.bid(4, 4))
    assert game.bids == [PlacedBid(0, 2, 3), PlacedBid(seat=1, quantity=4, face=5)]
    assert game.standing == Bid(quantity=4, face=5)
    raises = [(5, 2), (5, 3), (5, 4), (5, 5), (4, 6)]
    assert list(game.raises) == list(lowest_raises(game.standing, 10)) == raises
    outcome = game.challenge(hands=hands)
    call: Call = "challenge"
    assert outcome == Outcome(call=call, caller=0, matches=3, losers=[1]) == (call, 0, 3, [1])
    assert (outcome.call, outcome.caller, outcome.matches, outcome.losers) == tuple(outcome)
    assert (game.counts, game.turn) == ([5, 4], 1)

    last = Game(counts=[1, 0, 1], rules=Rules(dice=1, ones="plain", spot_on=True), opener=2)
    last.bid(1, 1)
    assert last.spot_on(hands=[[1], [], [4]]) == ("spot_on", 0, 1, [2])
    assert (last.over, last.places) == (True, [1, 3, 2])

    assert Rules() == (5, "never", True)
    assert list(lowest_raises(standing=Bid(3, 6), total=3, ones="halve")) == [(2, 1)]
    assert legal_bids(standing=Bid(1, 6), total=2, ones="highest") == [(1, 1), *((2, face) for face in range(1, 7))]
    assert legal_bids(None, 1) == [(1, face) for face in range(2, 7)]
    assert (count_matches(hands, 5), count_matches(hands=hands, face=5, ones="plain")) == (3, 2)
    assert round(chance_true(Bid(4, 5), hands[0], 10), 3) == 0.21
    assert round(chance_exact(Bid(4, 5), hands[0], 10), 3) == 0.165
    assert round(chance_true(bid=Bid(1, 5), hand=[1], total=2, ones="plain"), 3) == 0.167
    assert round(chance_exact(bid=Bid(1, 5), hand=[1], total=2, ones="never"), 3) == 0.667


def check_standings(standings):
    assert isinstance(standings, Standings)
    assert (standings.name, standings.seats, standings.games, standings.games_planned) == ("Cup", 2, 8, 8)
    assert (standings.finished, standings.sandboxed, standings.fixed_seed) == (True, True, True)
    assert [sorted(group) for group in standings.groups] == [["flaky", "steady"]] and standings.cycles == []
    first, second = standings.bots
    for rank, bot in enumerate(standings.bots, 1):
        assert isinstance(bot, Standing) and bot.low < bot.elo < bot.high
        assert (bot.rank, bot.games, bot.versions, bot.rated) == (rank, 8, 1, True)
        assert 1 <= bot.best_rank <= rank <= bot.worst_rank <= 2
        assert (bot.faults, bot.faults_by_kind) == {"flaky": (2, {"illegal": 2}), "steady": (0, {})}[bot.name]
    assert 0.5 <= first.beats_next <= 1 and second.beats_next is None
    assert standings.pair_games == [[0, 8], [8, 0]]
    assert standings.pair_points == [[0, first.wins], [second.wins, 0]]


def check_game(game):
    assert isinstance(game, PlayedGame) and isinstance(game.id, str)
    assert sorted(game.bots) == ["flaky", "steady"] and sorted(game.places) == [1, 2]
    shown = json.loads(json.dumps(game.as_dict()))
    assert all(shown[key] == getattr(game, key) for key in ("id", "bots", "deal", "leg", "places"))
    for each, as_json in zip(game.rounds, shown["rounds"], strict=True):
        assert all(as_json[key] == getattr(each, key) for key in ("call", "caller", "count", "losers"))
        assert as_json["hands"] == [list(hand) for hand in each.hands]
        bids = [(bid["seat"], bid["quantity"], bid["face"]) for bid in as_json["bids"]]
        assert bids == [(bid.seat, bid.quantity, bid.face) for bid in each.bids]
        assert ("fault" in as_json) == (each.call == "fault")
    if game.deal == 1:
        fault = shown["rounds"][-1]["fault"]
        assert fault["kind"] == "illegal" and fault["detail"]


def use_the_api():
    Path("steady.py").write_text(STEADY)
    Path("flaky.py").write_text(FLAKY)
    Path("cup.yaml").write_text("name: Cup\nbots: [steady.py, flaky.py]\ngames: 8\n")
    assert refuses(ArenaError, lambda: load_tournament("missing.yaml"))

    league = load_tournament("cup.yaml")
    assert isinstance(league, League) and refuses(ArenaError, league.standings)
    with contextlib.redirect_stderr(io.StringIO()) as said:
        standings = league.run(jobs=1, seed=7, reseed=False, sandbox=True, cluster=None, progress=False)
    assert not said.getvalue() and Path("results/cup").is_dir()
    check_standings(standings)
    assert league.standings() == standings
    games = list(league.games())
    assert [(game.deal, game.leg) for game in games] == [(deal, leg) for deal in range(4) for leg in range(2)]
    for game in games:
        check_game(game)
    assert refuses(ArenaError, lambda: league.run(jobs=0))

    other = load_tournament(file=Path("cup.yaml"), results=Path("elsewhere"))
    with contextlib.redirect_stderr(io.StringIO()) as said:
        standings = other.run(reseed=True, sandbox=False, progress=True)
    assert said.getvalue() and Path("elsewhere").is_dir()
    assert (standings.finished, standings.sandboxed, standings.fixed_seed) == (True, False, False)
    assert list(league.games()) == games


if __name__ == "__main__":
    use_the_game()
    use_the_api()
    print("All held.")
