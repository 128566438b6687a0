import itertools

import choix
import numpy as np
import pytest

from arena.ratings.cycles import find_cycles
from arena.ratings.elo import ELO_PER_LOGIT, Z95, rate
from arena.ratings.level import Anchor, broken_bots
from tests.ratings.tallies import tally_matches

WIN, LOSS, NO_GAME = [1, 2], [2, 1], [1, 1]
REFERENCE = {(0, 1): (60, 40), (0, 2): (70, 30), (0, 3): (85, 15), (1, 2): (55, 45), (1, 3): (75, 25), (2, 3): (65, 35)}
REFERENCE_ELO = np.array([126.679, 38.348, -18.049, -146.978])


def independent(wins, losses):
    """One block whose deals pair wins and losses as often as chance would."""
    split = 2 * round(wins * losses / (wins + losses) / 2) + wins % 2
    splits = ([[WIN, LOSS], [LOSS, WIN]] * split)[:split]
    return [np.array(splits + [[WIN, WIN]] * ((wins - split) // 2) + [[LOSS, LOSS]] * ((losses - split) // 2))]


def fit(matches, bots=None, **options):
    """`matches` gives each table's blocks of places[deal, leg, bot], or its wins and losses."""
    blocks = [independent(*match) if isinstance(match, tuple) else match for match in matches.values()]
    return rate(bots or 1 + max(map(max, matches)), np.array(list(matches)), tally_matches(blocks), **options)


def test_the_reference_table():
    ratings = fit(REFERENCE)
    assert ratings.elo - 1500 == pytest.approx(REFERENCE_ELO, abs=1)
    assert ratings.dice_margin == pytest.approx([33.1, 31.5, 31.4, 34.2], rel=0.05)


def test_choix_agrees_when_bots_met_unequal_opposition():
    generator = np.random.default_rng(3)
    truth = generator.normal(size=9)
    pairs = [(a, b) for a, b in itertools.combinations(range(9), 2) if b - a in (1, 2, 5)]
    results = {}
    for a, b in pairs:
        games = 2 * int(generator.integers(200, 900))
        wins = int(generator.binomial(games, 1 / (1 + np.exp(truth[b] - truth[a]))))
        results[a, b] = wins, games - wins
    listed = [pair for (a, b), (wins, losses) in results.items() for pair in [(a, b)] * wins + [(b, a)] * losses]
    assert fit(results).elo - 1500 == pytest.approx(choix.ilsr_pairwise(9, listed) * ELO_PER_LOGIT, abs=1)


def test_the_order_of_games_and_matches_changes_nothing():
    backwards = fit({table: [independent(*result)[0][::-1]] for table, result in reversed(REFERENCE.items())})
    assert backwards.elo == pytest.approx(fit(REFERENCE).elo)
    assert backwards.margin == pytest.approx(fit(REFERENCE).margin)


@pytest.mark.parametrize("newcomer", [(400, 0), (0, 400)], ids=["loses all", "wins all"])
def test_a_bot_that_loses_or_wins_everything_barely_moves_the_others(newcomer):
    before, after = fit(REFERENCE), fit(REFERENCE | {(bot, 4): newcomer for bot in range(4)})
    assert after.elo[:4] == pytest.approx(before.elo, abs=1)
    assert after.dice_margin[:4] == pytest.approx(before.dice_margin, abs=0.5)
    assert after.margin[:4] == pytest.approx(before.margin, rel=0.05)
    assert after.elo[:4].mean() == pytest.approx(1500)
    assert 100 < after.margin[4] < abs(after.elo[4] - 1500) < 2500


@pytest.mark.parametrize(
    ("deals", "gap", "least", "most"),
    [
        ([[WIN, WIN]] * 200, 1282, 200, 500),
        ([[WIN, LOSS]] * 200, 0, 1, 10),
        ([[WIN, LOSS]], 0, 150, 400),
        ([[WIN, WIN]], 382, 191, 600),
    ],
    ids=["unbeaten", "twins", "two games split", "two games won"],
)
def test_matches_with_no_spread_get_finite_open_intervals(deals, gap, least, most):
    ratings = fit({(0, 1): [np.array(deals)]})
    assert ratings.elo == pytest.approx([1500 + gap / 2, 1500 - gap / 2], abs=1)
    assert least < ratings.dice_margin[0] < most
    assert ratings.dice_margin[0] <= ratings.margin[0] < 600


def test_a_long_ladder_of_clean_sweeps_converges():
    ratings = fit({(bot, bot + 1): (2000, 0) for bot in range(60)})
    assert np.all(np.diff(ratings.elo) < -1000)
    assert np.all(np.isfinite(ratings.margin))


def test_mirroring_narrows_the_interval_as_far_as_the_legs_cancel():
    mirrored = [np.array([[WIN, LOSS]] * 175 + [[WIN, WIN]] * 13 + [[LOSS, LOSS]] * 12)]
    assert fit({(0, 1): mirrored}).dice_margin == pytest.approx(fit({(0, 1): (201, 199)}).dice_margin / 2, rel=0.06)


def test_legs_that_plainly_differ_widen_the_interval():
    steady, moody = independent(100, 100) * 10, (independent(140, 60) + independent(60, 140)) * 5
    assert fit({(0, 1): moody}).margin[0] > 4 * fit({(0, 1): steady}).margin[0]


@pytest.mark.parametrize("crashers", [1, 2, 9])
def test_bots_that_only_fault_move_nobody(crashers):
    bots = 4 + crashers
    results = REFERENCE | {(bot, other): (100, 0) for bot in range(4) for other in range(4, bots)}
    results |= dict.fromkeys(itertools.combinations(range(4, bots), 2), (50, 50))
    tables = np.array(list(results))
    faults = np.array([result[::-1] for result in results.values()]) * (tables >= 4)
    broken = broken_bots(bots, tables, np.full((len(tables), 1), 100), faults)
    assert broken.tolist() == [False] * 4 + [True] * crashers
    before, after = fit(REFERENCE), fit(results, broken=broken)
    assert after.elo[:4] == pytest.approx(before.elo)
    assert after.margin[:4] == pytest.approx(before.margin)
    assert after.elo[4:].max() < before.elo.min() - 400
    assert after.lead_in_errors()[3, 4] > 2


def test_a_bot_that_faults_in_half_its_games_is_not_broken_nor_one_whose_rivals_all_fault():
    tables, games = np.array([[0, 1], [2, 3]]), np.array([[100], [100]])
    assert broken_bots(4, tables, games, np.array([[50, 0], [0, 100]])).tolist() == [False, False, False, True]


def test_an_anchor_keeps_its_rating_and_intervals_are_measured_from_it():
    plain, anchored = fit(REFERENCE), fit(REFERENCE, anchor=Anchor(3, 1000))
    assert anchored.elo == pytest.approx(plain.elo - plain.elo[3] + 1000)
    assert anchored.margin[3] == 0
    assert (anchored.elo[0] - 1000) / anchored.margin[0] * Z95 == pytest.approx(plain.lead_in_errors()[0, 3])


def test_a_bot_that_is_always_last_at_a_table_leaves_every_interval_sensible():
    generator = np.random.default_rng(0)
    for _ in range(20):
        places = np.insert(1 + generator.random((6, 100, 4, 3)).argsort(), 3, 4, axis=3)
        ratings = fit({(0, 1, 2, 3): list(places)})
        assert all(5 < each < 10 for each in ratings.dice_margin[:3])
        assert all(each < 20 for each in ratings.margin[:3])
        assert 200 < ratings.margin[3] < 1500


def test_the_whole_finishing_order_counts_and_a_shared_place_counts_half():
    ratings = fit({(0, 1, 2, 3): [np.array([[[1, 2, 3, 3], [2, 1, 3, 3], [1, 3, 2, 4], [1, 4, 2, 2]]])]})
    assert ratings.points.tolist() == [[0, 3, 4, 4], [1, 0, 2, 3], [0, 2, 0, 2.5], [0, 1, 1.5, 0]]
    assert np.all(np.diff(ratings.elo) < 0)


def test_games_that_nobody_could_start_count_for_nobody():
    (block,) = independent(60, 40)
    padded = fit({(0, 1): [np.concatenate([block, [[NO_GAME, NO_GAME]] * 50])]})
    assert padded.elo == pytest.approx(fit({(0, 1): (60, 40)}).elo)
    assert padded.margin == pytest.approx(fit({(0, 1): (60, 40)}).margin)


def test_groups_that_never_met_are_each_centred_and_never_compared():
    ratings = fit({(0, 1): (90, 10), (2, 3): (50, 50)}, bots=5)
    assert ratings.groups.tolist() == [0, 0, 2, 2, 4]
    assert [ratings.elo[:2].mean(), *ratings.elo[2:]] == pytest.approx([1500] * 4)
    assert ratings.lead_in_errors()[0, 2] == 0
    assert ratings.margin[4] > 500


@pytest.mark.parametrize("seats", [2, 4])
def test_intervals_cover_the_truth_when_deals_favour_a_seat(seats):
    generator = np.random.default_rng(seats)
    strength = np.array([0.6, 0.3, 0, -0.2, -0.7])
    tables = list(itertools.combinations(range(5), seats))
    seat_of = (np.arange(seats)[:, None] + np.arange(seats)) % seats

    def play(table, deals):
        luck = 2 * generator.normal(size=(deals, seats))[:, seat_of]
        form = strength[list(table)] + luck + generator.gumbel(size=(deals, seats, seats))
        return 1 + (-form).argsort().argsort()

    truth = fit({table: [play(table, 50_000)] for table in tables}).elo
    leagues = [fit({table: [play(table, 40) for _ in range(6)] for table in tables}) for _ in range(300)]
    assert 0.93 <= np.mean([abs(league.elo - truth) <= league.dice_margin for league in leagues]) <= 0.97


@pytest.mark.parametrize(("result", "cycles"), [((140, 60), [(0, 1, 2)]), ((106, 94), [])])
def test_a_cycle_is_noted_only_beyond_chance(result, cycles):
    matches = [independent(*result), independent(*result), independent(*result[::-1])]
    assert find_cycles(3, np.array([[0, 1], [1, 2], [0, 2]]), tally_matches(matches)) == cycles
