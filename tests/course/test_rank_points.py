"""Rank points count as a tie every rival that the games can't tell apart from the bot."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

from arena.contests.final import draw, extra_games
from arena.course.marks.marks import share_for_rank
from arena.course.marks.results import Place, final_results, place_in
from arena.ratings.apart import CLEAR_LEAD, leads
from arena.ratings.elo import rate
from arena.ratings.tally import Tally, tally_block
from arena.store.codec import pack, unpack
from arena.store.finals import Apart
from arena.store.reader import Store
from arena.store.writer import Writer
from benchmarks.rank_points import SimulatedFinal
from tests.commands import command, sdk_bot, write
from tests.register.helpers import ROSTER, Course

CAREFUL = sdk_bot(
    "return CHALLENGE if turn.bids and turn.chance(turn.bid) < 0.4 else max(turn.raises, key=turn.chance)"
)
HOPELESS = sdk_bot("return CHALLENGE if turn.bids else turn.raises[-1]")
ALIKE = ["Fjord", "Lantern", "Comet", "Drift"]
KEYS = {"bots": ["house:random_bot", "house:threshold"], "games": 40, "rules": {"dice": 2}, "marks": {"rank": 20}}


def hand_in(course, name, source):
    command("submit", write(course.inbox / "bot.py", source), "--to", course.file, "--name", name)


def by_bot(course, *arguments):
    return {row["bot"]: row for row in course.json(*arguments)["entrants"]}


def marks(course, *arguments):
    return {bot: row["mark"] for bot, row in by_bot(course, *arguments).items()}


@pytest.fixture
def course(league, monkeypatch):
    """Four files that make the same moves, a hopeless bot, and a student who has handed in nothing yet."""
    monkeypatch.setattr(draw, "secrets", SimpleNamespace(token_hex=lambda _: "seed"))
    course = Course(league)
    course.set(**KEYS)
    course.sync(ROSTER + "Di Fox,1004,,Drift\nEd Gray,1005,,Ember\nFay Hill,1006,,Frost\n")
    for name in ALIKE:
        hand_in(course, name, f"{CAREFUL}# {name}\n")
    hand_in(course, "Ember", HOPELESS)
    return course


def test_a_final_gives_one_mark_for_the_same_moves_and_keeps_it(course, monkeypatch):
    rows = by_bot(course, "final")
    expected = dict.fromkeys(ALIKE, 12.5) | {"Ember": 0, "Frost": 0}
    assert marks(course, "grades") == expected
    by_rating = sorted(ALIKE, key=lambda name: -rows[name]["elo"])
    assert rows[by_rating[0]]["class_rank"] < rows[by_rating[-1]]["class_rank"]

    hand_in(course, "Frost", f"{CAREFUL}# late\n")
    expected["Frost"] = 12  # above one of five, and tied with four
    assert marks(course, "final", "--only", "Frost") == expected

    monkeypatch.setattr("arena.contests.league.standings.CLEAR_LEAD", 1000)
    course.entrants("rename", "Ember", "Ash")
    expected["Ash"] = expected.pop("Ember")
    assert marks(course, "grades") == expected


@pytest.mark.parametrize("seats", [2, 3])
def test_the_league_as_it_stands_has_ties_too(course, seats):
    course.set(**KEYS | {"seats": seats, "games": 24 if seats == 3 else 40})
    course.run()
    assert marks(course, "grades", "--current") == dict.fromkeys(ALIKE, 12.5) | {"Ember": 0, "Frost": 0}


def test_a_final_of_an_earlier_release_keeps_the_plain_rank_also_for_a_latecomer(course, monkeypatch):
    keep_final = Writer.keep_final

    def keep_without_ties(writer, position, final, newcomers=()):
        result = final.result and replace(final.result, apart=None)
        keep_final(writer, position, replace(final, result=result), newcomers)

    with monkeypatch.context() as patch:
        patch.setattr(Writer, "keep_final", keep_without_ties)
        before = by_bot(course, "final")
    ranks = [row["class_rank"] for row in before.values() if row["class_rank"]]
    for name in ALIKE:
        rank = before[name]["class_rank"]
        below = sum(other > rank for other in ranks)
        assert before[name]["mark"] == 20 * (below + (ranks.count(rank) - 1) / 2) / 4
    assert len({before[name]["mark"] for name in ALIKE}) > 1

    hand_in(course, "Frost", f"{CAREFUL}# late\n")
    after = by_bot(course, "final", "--only", "Frost")
    with Store(course.league.results) as store:
        *_, place = (result.place for result in final_results(store.finals(), []).latest.values())
    assert (place.others, place.clearly_below, place.tied) == (5, None, None)
    assert after["Frost"]["mark"] == 20 * (place.below + place.level / 2) / 5
    assert after | {"Frost": None} == before | {"Frost": None}


def test_only_rivals_in_the_class_count_and_the_reason_names_both_kinds():
    place = place_in({0: 2, 1: 3, 2: 4, 3: 5, 4: 7}, 1, Apart(1, stronger=(8,), weaker=(4, 9)))
    assert place == Place(rank=2, below=3, level=0, others=4, clearly_below=1, tied=3)
    why = "It is clearly above 1 of 4 other entries, and the games can't tell it from 3. A tie counts half."
    assert share_for_rank(place) == (0.625, why)
    assert share_for_rank(place_in({0: 1}, 0, Apart(0, (), ())))[0] == 1


def test_a_place_that_was_stored_without_ties_keeps_its_points_and_words():
    place = unpack(pack((2, 2, 1, 4)), Place)
    why = "It is rated above 2 of 4 other entries, and level with 1, which counts half."
    assert share_for_rank(place) == (0.625, why)


def leads_after(matches, bots):
    """Each pair has so many deals in which its first bot won both legs, one leg, and neither."""
    won, lost = [1, 2], [2, 1]
    tallies = [
        tally_block(np.array([[won, won]] * both + [[won, lost]] * one + [[lost, lost]] * neither))
        for both, one, neither in matches.values()
    ]
    stacked = Tally(*map(np.array, zip(*tallies, strict=True)))
    tables = np.array(list(matches))
    return leads(rate(bots, tables, stacked), tables, stacked, twins=())


@pytest.mark.parametrize(("deals", "is_clear"), [(1, False), (2, False), (10, True), (100, True)])
def test_a_clean_sweep_is_clear_unless_it_is_very_short(deals, is_clear):
    assert (leads_after({(0, 1): (deals, 0, 0)}, bots=2)[0, 1] > CLEAR_LEAD) == is_clear


def test_bots_that_never_met_even_through_others_are_tied():
    found = leads_after({(0, 1): (90, 10, 0), (2, 3): (0, 10, 90)}, bots=5)
    assert np.argwhere(found).tolist() == [[0, 1], [1, 0], [2, 3], [3, 2]]


def test_bots_that_split_every_deal_stand_alike_to_a_rival_unless_their_other_games_part_them():
    close = leads_after({(0, 1): (0, 100, 0), (0, 2): (35, 50, 15), (1, 2): (30, 50, 20)}, bots=3)
    assert close[0, 1] == 0
    assert close[0, 2] == pytest.approx(close[1, 2])
    others = itertools.product([0, 1], range(2, 8))
    matches = {(bot, rival): (10, 30, 60) if bot else (60, 30, 10) for bot, rival in others}
    assert leads_after(matches | {(0, 1): (0, 100, 0)}, bots=8)[0, 1] > CLEAR_LEAD


@pytest.mark.parametrize("seats", [2, 3])
def test_equal_bots_share_their_points_and_a_better_one_gets_more(seats):
    generator = np.random.default_rng(1)
    elo = np.array([-200, 0, 0, 0, 0, 100, 300.0])
    outcomes = [SimulatedFinal(elo, len(elo), generator, seats).play() for _ in range(20)]
    expected = [0, 8.33, 8.33, 8.33, 8.33, 16.67, 20]
    assert sum(outcome.points == expected for outcome in outcomes) >= 19


def test_extra_games_go_only_to_entries_whose_ties_are_in_doubt():
    final = SimulatedFinal(np.zeros(6), 5, np.random.default_rng(1)).final
    # Bots 0 and 1 are surely tied, 2 and 3 are in doubt, and so is 4, but only with a bot that is no student's.
    in_errors = np.array([0, 0.5, 10, 13, 30, 33])
    found = in_errors[:, None] - in_errors[None, :]
    blocks = extra_games.blocks_for_open_ranks(final, found)
    tables = {tuple(final.schedule.bots.index(bot) for bot in block.bots) for block in blocks}
    assert tables == {table for table in itertools.combinations(range(6), 2) if {2, 3} & set(table)}
    assert not set(blocks) & set(extra_games.regular_blocks(final))
    assert extra_games.blocks_for_open_ranks(replace(final, rank_weight=0), found) == []
