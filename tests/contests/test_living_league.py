"""Only new work is played, and undoing a change costs no games."""

import itertools
import re

import pytest

from arena.api import load_tournament
from tests.commands import command, write
from tests.support import raw_bot

THREE = ["house:threshold", "house:honest", "house:bluffer"]


@pytest.fixture
def run(league, capsys):
    """Runs the league, and returns the number of games that it really played, and what it said first."""

    def run(**options):
        log = league.results / "run.log"
        earlier = log.read_text() if log.exists() else ""
        load_tournament(league.file).run(progress=True, **options)
        played = sum(map(int, re.findall(r"played block .*: (\d+) games", log.read_text()[len(earlier) :])))
        return played, capsys.readouterr().err.splitlines()[0]

    return run


def games(league):
    return list(load_tournament(league.file).games())


def test_running_again_plays_nothing_and_writes_nothing(league, run):
    league.write(THREE)
    assert run() == (60, "Playing 60 games in 3 matches: a new league of 3 bots.")
    stored = (league.results / "results.sqlite").read_bytes()
    league.write(reversed(THREE))
    assert run() == (0, "Nothing to play: all 60 games are stored.")
    assert (league.results / "results.sqlite").read_bytes() == stored


def test_a_new_bot_plays_only_its_own_matches_and_a_withdrawn_one_stops_counting(league, run):
    league.write(THREE)
    run()
    before = games(league)
    league.write([*THREE, "house:raw"])
    assert run() == (60, "Playing 60 games in 3 matches: raw joined. 60 stored games still count.")
    assert [game for game in games(league) if "raw" not in game.bots] == before
    league.write(THREE)
    assert run() == (0, "Nothing to play: all 60 games are stored (raw left).")
    assert games(league) == before


def test_an_edited_bot_meets_new_dice_and_its_earlier_version_keeps_its_elo(league, run):
    league.write([*THREE[:2], league.bot("mine.py", raw_bot())], seed=1)
    run()
    before, elo = games(league), league.table()["mine"]["elo"]
    league.bot("mine.py", raw_bot() + "# edited\n")
    assert run() == (40, "Playing 40 games in 2 matches: mine changed. 20 stored games still count.")
    for old, new in zip(before, games(league), strict=True):
        assert (old.rounds[0].hands != new.rounds[0].hands) == ("mine" in old.bots)
        assert (old == new) == ("mine" not in old.bots)
    assert league.table()["mine"]["versions"] == 2
    assert re.search(rf"^1 .* {elo:.0f} \(", league.arena("stats", "mine").stdout, re.MULTILINE)
    league.bot("mine.py", raw_bot())
    assert run()[0] == 0
    assert games(league) == before


def test_more_games_play_only_the_blocks_that_are_new_or_grew(league, run):
    league.write(games=240)
    run()
    before = games(league)
    league.write(games=420)
    assert run()[0] == 200 + 20
    assert games(league)[:240] == before
    assert [(game.deal, game.leg) for game in games(league)] == list(itertools.product(range(210), range(2)))
    for fewer in 240, 30:
        league.write(games=fewer)
        assert run()[0] == 0
        assert games(league) == before[:fewer]
    league.arena("verify")


@pytest.mark.parametrize(
    ("keys", "options", "reason"),
    [
        ({"rules": {"ones": "halve"}}, {}, "the rules"),
        ({"limits": {"move_ms": 999}}, {}, "the limits"),
        ({"seed": 7}, {}, "the seed"),
        ({}, {"seed": "seven"}, "the seed"),
        ({}, {"sandbox": False}, "use of the sandbox"),
    ],
)
def test_other_conditions_start_a_fresh_count_and_the_old_one_stays(league, run, keys, options, reason):
    league.write()
    run()
    before = games(league)
    league.write(**keys)
    played, said = run(**options)
    assert played == 20
    assert f"{reason} changed" in said
    assert [game.rounds[0].hands for game in games(league)] != [game.rounds[0].hands for game in before]
    league.write()
    assert run()[0] == 0
    assert games(league) == before


def test_reseeding_makes_a_new_secret_that_is_kept(league, run):
    league.write()
    run()
    before = games(league)
    assert run(reseed=True)[0] == 20
    assert games(league) != before
    assert run()[0] == 0
    assert run(reseed=True)[0] == 20
    assert "can't go with --seed" in league.run("--reseed", "--seed", 1, status=2).stderr


def test_a_number_and_its_text_are_the_same_seed(league, run):
    league.write(seed=7)
    run()
    league.write()
    assert run(seed="7")[0] == 0


def test_a_sample_of_tables_is_stored_and_extended(league, run):
    bots = [{"name": f"bot{number}", "path": "house:honest"} for number in range(8)]
    keys = {"seats": 3, "games": 2, "matches_per_bot": 3, "seed": 1}
    league.write(bots[1:], **keys)
    assert run()[0] == 7 * 3
    before = games(league)
    league.write(bots, **keys)
    assert run()[0] == 3 * 3
    assert [game for game in games(league) if "bot0" not in game.bots] == before
    league.write(bots[2:], **keys)
    run()
    assert min(row["games"] for row in league.table().values()) >= 3 * 3
    league.write(bots[1:], **keys)
    assert run()[0] == 0
    assert games(league) == before


def test_a_league_that_outgrows_every_combination_keeps_its_tables(league, run):
    league.write([*THREE, "house:raw"], games=2, matches_per_bot=3)
    assert run()[0] == 6 * 2
    before = games(league)
    league.write([*THREE, "house:raw", "house:reader"], games=2, matches_per_bot=3)
    assert run()[0] == 3 * 2
    assert [game for game in games(league) if "reader" not in game.bots] == before


def test_identical_bots_rate_alike_beside_one_that_is_easy_to_exploit(league):
    """Whoever sits after the dupe gains from it, so a seating that favoured a name would show."""
    dupe = league.bot("dupe.py", raw_bot("if message['raises']: answer = {'action': 'bid', **message['raises'][0]}"))
    twins = [{"name": name, "path": "house:threshold"} for name in ("zed", "Abe", "0")]
    league.write([twins[0], dupe, *twins[1:]], seats=4, games=2400, rules={"dice": 2}, seed=1)
    *alike, last = load_tournament(league.file).run().bots
    assert last.name == "dupe"
    assert alike[0].elo - alike[-1].elo < 20
    assert [(row.best_rank, row.worst_rank) for row in alike] == [(1, 3)] * 3

    by_position = [[], [], []]
    for game in games(league):
        for behind, places in enumerate(by_position, 1):
            places.append(game.places[(game.bots.index("dupe") + behind) % 4])
    means = [sum(places) / len(places) for places in by_position]
    assert max(means) - min(means) > 0.15


def test_an_oversized_schedule_is_refused(league):
    league.write([{"name": f"bot{number}", "path": "house:honest"} for number in range(60)], seats=8)
    assert "2,558,620,845 matches" in league.run(status=2).stderr
    assert not league.results.exists()


def test_after_the_file_is_renamed_a_run_says_where_its_submitted_bots_are(league):
    write(league.root / "bots" / "submitted" / "old" / "rusty.py", raw_bot())
    assert (
        f"The submitted bots in {league.root}/bots/submitted/old belong" in command("run", league.write().file).stderr
    )
