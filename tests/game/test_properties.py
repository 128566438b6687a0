"""What holds in every game, and agreement with another implementation."""

import random

import pyspiel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.game import Game, IllegalMove, Rules, legal_bids
from arena.game.rules import ONES_OPTIONS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
tables = st.lists(st.integers(0, 5), min_size=2, max_size=8).filter(lambda counts: sum(map(bool, counts)) >= 2)
rule_sets = st.builds(Rules, st.just(5), st.sampled_from(ONES_OPTIONS), st.booleans())


@seeded
@given(tables, rule_sets, st.integers())
def test_random_play_ends_with_one_winner_and_places_that_follow_the_order_of_going_out(counts, rules, seed):
    generator, game = random.Random(seed), Game(counts, rules)
    went_out = {seat: -1 for seat, count in enumerate(counts) if not count}
    while not game.over:
        assert game.counts[game.turn]
        if not game.bids or (game.raises and generator.random() < 0.6):
            game.bid(*generator.choice(game.raises))
            continue
        before, hands = list(game.counts), [generator.choices(range(1, 7), k=count) for count in game.counts]
        outcome = (game.spot_on if rules.spot_on and generator.random() < 0.4 else game.challenge)(hands)
        assert outcome.losers
        assert [was - now for was, now in zip(before, game.counts, strict=True)] == [
            seat in outcome.losers for seat in range(len(counts))
        ]
        went_out |= {seat: game.round for seat in outcome.losers if not game.counts[seat]}
    last = [went_out.get(seat, game.round + 1) for seat in range(len(counts))]
    assert game.places == [1 + sum(other > own for other in last) for own in last]
    assert game.places.count(1) == 1


@seeded
@given(tables, rule_sets, st.integers())
def test_exactly_the_listed_bids_are_accepted_and_bidding_cannot_go_round_in_circles(counts, rules, seed):
    generator, game, made = random.Random(seed), Game(counts, rules), []
    while legal := legal_bids(game.standing, game.total, rules.ones):
        wanted = (generator.randint(0, game.total + 1), generator.randint(0, 7))
        if wanted not in legal:
            with pytest.raises(IllegalMove):
                game.bid(*wanted)
            wanted = generator.choice(legal)
        game.bid(*wanted)
        assert wanted not in made
        made.append(wanted)


@pytest.mark.parametrize("dice", [1, 2, 5])
def test_openspiel_agrees_on_the_legal_bids_and_the_winner(dice):
    faces = [2, 3, 4, 5, 6, 1]  # OpenSpiel's wild face is its highest.
    generator, their_game = random.Random(dice), pyspiel.load_game("liars_dice", {"numdice": dice})
    liar = their_game.num_distinct_actions() - 1
    for _ in range(500):
        theirs, ours = their_game.new_initial_state(), Game([dice, dice], Rules(dice, "highest", False))
        rolls = generator.choices(range(6), k=2 * dice)
        for roll in rolls:
            theirs.apply_action(roll)
        while not theirs.is_terminal():
            actions = theirs.legal_actions()
            bids = {action: (action // 6 + 1, faces[action % 6]) for action in actions if action != liar}
            assert set(bids.values()) == set(legal_bids(ours.standing, ours.total, "highest"))
            assert (liar in actions, theirs.current_player()) == (bool(ours.bids), ours.turn)
            action = generator.choice(actions[:4] + actions[-1:])
            theirs.apply_action(action)
            if action != liar:
                ours.bid(*bids[action])
        hands = [[faces[roll] for roll in rolls[:dice]], [faces[roll] for roll in rolls[dice:]]]
        assert ours.challenge(hands).losers == [theirs.returns().index(-1)]
