"""The referee and its fault policy, with scripted seats."""

import itertools

import pytest

from arena.game import Bid
from arena.game.dice import Dealer
from arena.referee.block import Identity, Limits, game_id
from tests.referee.scripted import ScriptedSeat, make_block, play

ALWAYS = range(100)


def test_deals_count_through_the_match_and_games_through_the_leg():
    seats = [ScriptedSeat() for _ in range(3)]
    records = play(seats, number=1, size=4)
    assert [(record.deal, record.rounds[0].bids[0].seat) for record in records] == [
        (100, 1),
        (101, 2),
        (102, 0),
        (103, 1),
    ]
    for seat in seats:
        assert [ending["game"] for ending in seat.messages("game_over")] == [0, 1, 2, 3]
        assert len(seat.messages("reveal")) == sum(len(record.rounds) for record in records)


def test_a_turn_shows_only_the_seats_own_dice_and_a_seat_that_is_out_has_no_hand():
    seats = [ScriptedSeat() for _ in range(3)]
    (record,) = play(seats, size=1)
    for number, seat in enumerate(seats):
        for turn in seat.messages("turn"):
            assert set(turn) == {"type", "game", "round", "seat", "dice", "counts", "bids", "raises"}
            assert turn["dice"] == sorted(record.rounds[turn["round"]].hands[number])
    assert seats[0].messages("reveal")[-1]["hands"][record.places.index(3)] == []


@pytest.mark.parametrize("seats", [2, 5])
def test_each_leg_moves_every_bot_one_seat_on(seats):
    seatings = make_block(seats).seatings
    assert all(later == [earlier[-1], *earlier[:-1]] for earlier, later in itertools.pairwise(seatings))
    assert all(sorted(seat) == list(range(seats)) for seat in zip(*seatings, strict=True))


@pytest.mark.parametrize(
    "change",
    [
        {"seed": "other"},
        {"ones": "halve"},
        {"spot_on": False},
        {"limits": Limits(move_ms=999)},
        {"sandboxed": False},
        {"bots": (Identity("bot0", "edited"), Identity("bot1", "hash"))},
        {"bots": (Identity("renamed", "hash"), Identity("bot1", "hash"))},
    ],
)
def test_any_change_gives_other_dice(change):
    first, second = (Dealer(block.key, 2).hands(0, 0, [20, 20]) for block in (make_block(), make_block(**change)))
    assert first != second


def test_version_1_of_the_derivation_never_changes():
    """Stored leagues are verified against it."""
    block = make_block(4)
    derived = block.match, Dealer(block.key, 4).hands(7, 2, [5, 3, 0, 1]), block.seatings[0], game_id(block.match, 7, 1)
    assert derived == ("643ceeee0ef66e779abb", [(1, 3, 3, 5, 6), (2, 3, 6), (), (4,)], [2, 1, 0, 3], "2cc7a0eb860e")
    assert block.hello(1, 2).endswith(b'"seed":1260810098}\n')


def test_a_faulting_seat_loses_all_its_dice_and_the_others_play_on():
    seats = [ScriptedSeat(), ScriptedSeat(faults_in=[0]), ScriptedSeat()]
    first, second = play(seats, size=2)
    faulted = first.rounds[0].as_dict()
    assert (faulted["call"], faulted["caller"], faulted["count"], faulted["losers"]) == ("fault", 1, None, [1])
    assert faulted["fault"] == {"kind": "timeout", "detail": "scripted"}
    assert (first.rounds[1].hands[1], first.rounds[1].bids[0].seat, first.places[1]) == ((), 2, 3)
    assert "fault" not in seats[0].messages("reveal")[0]
    assert not second.faults
    old, new = seats[1].messages("hello")
    assert old["seed"] != new["seed"]


@pytest.mark.parametrize(
    ("move", "rule"),
    [("challenge", "the opener must bid"), ("spot_on", "the opener must bid"), (Bid(1, 2), "a raise needs")],
)
def test_an_illegal_move_is_recorded_with_the_rule_that_it_broke(move, rule):
    (fault,) = play([ScriptedSeat(move=move), ScriptedSeat()], size=1)[0].faults
    assert fault.kind == "illegal"
    assert rule in fault.detail


def test_after_three_faults_in_a_row_a_seat_forfeits_without_being_asked():
    bad = ScriptedSeat(faults_in=ALWAYS)
    records = play([bad, ScriptedSeat()])
    assert len(bad.messages("hello")) == len(bad.messages("turn")) == 3
    assert [(fault.kind, fault.stage) for record in records for fault in record.faults] == [
        *[("timeout", "turn")] * 3,
        *[("timeout", "forfeit")] * 7,
    ]
    assert all(record.rounds[0].bids == [] and record.places == [2, 1] for record in records[3:])


def test_a_clean_game_ends_the_run_of_faults():
    records = play([ScriptedSeat(faults_in=[0, 1, 3, 4, 6, 7]), ScriptedSeat()])
    assert [record.deal for record in records if record.faults] == [0, 1, 3, 4, 6, 7]


def test_two_seats_that_always_fault_also_cost_at_most_three_faults_each():
    seats = [ScriptedSeat(faults_in=ALWAYS), ScriptedSeat(faults_in=ALWAYS)]
    play(seats, size=50)
    assert [len(seat.messages("turn")) for seat in seats] == [3, 2]  # Once one forfeits, the other is never asked.


def test_seats_that_cannot_start_go_out_together_and_the_next_live_seat_opens():
    seats = [ScriptedSeat(), ScriptedSeat(failed_starts=9), ScriptedSeat(), ScriptedSeat(failed_starts=9)]
    records = play(seats, size=5)
    for record in records:
        first = record.rounds[0]
        assert (first.bids, first.call, first.caller, first.losers) == ([], "fault", 1, [1, 3])
        assert record.places[1] == record.places[3] == 3
    assert [record.rounds[1].bids[0].seat for record in records] == [0, 2, 2, 0, 0]


def test_a_game_that_no_seat_could_start_is_not_rated():
    records = play([ScriptedSeat(failed_starts=1), ScriptedSeat(failed_starts=1)], size=2)
    assert [record.rated for record in records] == [False, True]
