"""`arena stats`, against counts made here from the export, with odds found by trying every roll."""

import functools
import itertools
import json
import re
from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from arena.store import sample
from tests.commands import command, refusal, sdk_bot
from tests.support import LeagueFolder

CLUMSY = sdk_bot(
    r"""
    if turn.game == 3: raise KeyError('\x1b[2J')
    if turn.game == 6: return Bid(99, 2)
    print('my diary')
    return turn.random.choice([*turn.raises, *[CHALLENGE, SPOT_ON] * bool(turn.bid)])
    """
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league = LeagueFolder(tmp_path_factory.mktemp("stats"))
    bots = [league.bot("clumsy.py", CLUMSY), "house:reader", "house:bluffer"]
    league.write(bots, seats=3, games=60, seed=1, rules={"dice": 2})
    command("run", league.file, "-j", 1)
    return league, [json.loads(line) for line in command("export", league.file).stdout.splitlines()]


def matches(dice, face):
    return sum(die in (face, 1) for die in dice)


@functools.cache
def odds(needed, hidden):
    rolls = list(itertools.product(range(1, 7), repeat=hidden))
    return Fraction(sum(matches(roll, 6) >= needed for roll in rolls), len(rolls))


def count(games, is_counted):
    """By the label of a row in `arena stats`, how often each thing happened."""
    seen = defaultdict(Counter)
    for game, seat in itertools.product(games, range(3)):
        for each in game["rounds"] if is_counted(game["bots"][seat]) else []:
            hand, table, called = each["hands"][seat], sum(each["hands"], []), each["caller"] == seat  # noqa: RUF017
            movers = [bid["seat"] for bid in each["bids"]] + [each["caller"]]
            for number, bid in enumerate(each["bids"], 1):
                chance = odds(bid["quantity"] - matches(hand, bid["face"]), len(table) - len(hand)) if hand else None
                actual, is_last = matches(table, bid["face"]), number == len(each["bids"])
                if bid["seat"] == seat:
                    seen["bids that were false"].update(all=1, hit=actual < bid["quantity"])
                    seen["bids under 50% by its own dice"].update(all=1, hit=chance < 0.5)
                if movers[number] == seat:
                    low, challenged = min(int(chance * 5), 4) * 20, is_last and each["call"] == "challenge"
                    seen[f"{low}-{low + 20}%"].update(
                        all=1, hit=challenged, right=challenged and actual < bid["quantity"]
                    )
                    if is_last and each["call"] == "spot_on":
                        seen["spot ons that were right"].update(all=1, hit=actual == bid["quantity"])
            if hand and each["call"] != "fault":
                seen[str(len(hand))].update(all=1, hit=seat in each["losers"])
                seen[f"{len(hand)} against {len(table) - len(hand)}"].update(all=1, hit=seat in each["losers"])
            if seat in each["losers"]:
                seen["lost"][LOSSES[each["call"], called]] += len(hand) if each["call"] == "fault" else 1
    return seen


LOSSES = {
    ("challenge", False): "its bid was caught",
    ("challenge", True): "it challenged a true bid",
    ("spot_on", True): "its spot on was wrong",
    ("spot_on", False): "a rival was spot on",
    ("fault", True): "it faulted",
}


def rows(report):
    return {cells[0]: cells[1:] for cells in (re.split(r"\s{2,}", line.strip()) for line in report.splitlines())}


def share(part, whole):
    return f"{100 * part / whole:.1f}%" if whole else "-"


@pytest.mark.parametrize("name", ["clumsy", "reader"])
def test_every_figure_matches_the_export(played, name):
    league, games = played
    shown = rows(command("stats", league.file, name).stdout.split("Version")[0])
    own, field = count(games, lambda bot: bot == name), count(games, lambda bot: bot != name)

    def both(label, part="hit", whole="all"):
        return [share(side[label][part], side[label][whole]) for side in (own, field)]

    assert set(own["lost"] + field["lost"]) == set(LOSSES.values())
    for cause in LOSSES.values():
        shares = [share(side["lost"][cause], side["lost"].total()) for side in (own, field)]
        assert shown[cause] == [str(own["lost"][cause]), *shares]
    for habit in "bids that were false", "bids under 50% by its own dice", "spot ons that were right":
        assert shown[habit] == [str(own[habit]["hit"]), *both(habit)]
    for band in "0-20%", "20-40%", "40-60%", "60-80%", "80-100%":
        assert shown[band] == [str(own[band]["all"]), *both(band), *both(band, "right", "hit")]
    for dice in "1", "2":
        assert shown[dice] == [str(own[dice]["all"]), *both(dice)]
    pairs = {label for label in own if " against " in label}
    assert len(pairs) == 8
    for pair in pairs:
        assert shown[pair] == [str(own[pair]["all"]), *both(pair)]


def test_many_counts_of_dice_are_shown_in_bands(league):
    league.write(["house:honest", "house:threshold"], games=20, seed=1, rules={"dice": 7})
    command("run", league.file, "-j", 1)
    exact = json.loads(command("stats", league.file, "honest", "--format", "json").stdout)["habits"]["by_counts"]
    shown = rows(command("stats", league.file, "honest").stdout)
    band = [row for row in exact if row["dice"] in (5, 6) and row["rival_dice"] == 7]
    rounds = sum(row["rounds"] for row in band)
    assert shown["5-6 against 7"][:2] == [str(rounds), share(sum(row["lost"] for row in band), rounds)]
    banded = [int(cells[0]) for label, cells in shown.items() if re.fullmatch(r"[\d-]+ against [\d-]+", label)]
    assert sum(banded) == sum(row["rounds"] for row in exact)


def test_results_by_rival_come_with_a_game_that_it_lost(played):
    league, games = played
    report = command("stats", league.file, "CLUMSY").stdout
    places = {game["id"]: dict(zip(game["bots"], game["places"], strict=True)) for game in games}
    assert f"won {sum(each['clumsy'] == 1 for each in places.values())} of 60 games" in report
    for rival in "reader", "bluffer":
        points = sum((each["clumsy"] < each[rival]) + (each["clumsy"] == each[rival]) / 2 for each in places.values())
        total, ahead, lost = rows(report)[rival]
        assert (total, ahead) == ("60", share(points, 60))
        assert places[lost]["clumsy"] > places[lost][rival]


@pytest.mark.parametrize("name", ["clumsy", "reader"])
def test_results_by_stage_of_the_leg(played, name):
    league, games = played
    won = [(game["deal"] + 1, game["places"][game["bots"].index(name)] == 1) for game in games]
    early, late = (sum(win for number, win in won if number in stage) for stage in (range(1, 11), range(11, 21)))
    assert json.loads(command("stats", league.file, name, "--format", "json").stdout)["stages"] == [
        {"first": 1, "last": 10, "games": 30, "wins": early},
        {"first": 11, "last": 20, "games": 30, "wins": late},
    ]
    assert rows(command("stats", league.file, name).stdout)["games 11 to 20"] == ["30", share(late, 30)]


def test_a_kept_duels_version_has_its_games_and_rating(tmp_path):
    command("duel", "house:honest", "house:threshold", "--games", 20, "--keep", tmp_path / "kept", "-j", 1)
    found = json.loads(command("stats", tmp_path / "kept", "honest", "--format", "json").stdout)
    (version,) = found["versions"]
    assert (version["games"], version["elo"], version["provisional"]) == (20, found["standing"]["elo"], False)


def test_faults_come_with_their_games_and_logs_as_text(played):
    league, games = played
    report = command("stats", league.file, "clumsy").stdout
    kinds = {game["id"]: each["fault"]["kind"] for game in games for each in game["rounds"] if "fault" in each}
    groups = re.findall(r"In games? (.*):\nFault: +(\w+)", report)
    assert {game: kind for ids, kind in groups for game in re.findall(r"\w{12}", ids)} == kinds
    assert set(kinds.values()) == {"crash", "illegal"}
    assert r"KeyError: '\x1b[2J'" in report
    assert "CPU per move" in report
    assert "my diary" in report


def test_the_json_has_the_same_facts(played):
    league, games = played
    found = json.loads(command("stats", league.file, "clumsy", "--format", "json").stdout)
    report = command("stats", league.file, "clumsy").stdout
    for key, is_counted in ("habits", lambda bot: bot == "clumsy"), ("field", lambda bot: bot != "clumsy"):
        habits, seen = found[key], count(games, is_counted)
        assert {"all": habits["bids"], "hit": habits["false_bids"]} == seen["bids that were false"]
        assert habits["dice_lost"]["caught"] == seen["lost"]["its bid was caught"]
        for band in habits["by_odds"]:
            assert Counter(all=band["faced"], hit=band["challenged"], right=band["rightly"]) == seen[band["odds"]]
        assert [each["lost"] for each in habits["by_dice"]] == [seen["2"]["hit"], seen["1"]["hit"]]
        by_counts = {
            f"{row['dice']} against {row['rival_dice']}": Counter(all=row["rounds"], hit=row["lost"])
            for row in habits["by_counts"]
        }
        assert by_counts == {label: counted for label, counted in seen.items() if " against " in label}
    for rival in found["rivals"]:
        assert rows(report)[rival["name"]] == ["60", share(rival["points"], 60), rival["lost_game"]]
    assert f"{found['usage']['cpu_ms']:.3f} ms on average over {found['moves']:,} moves" in report
    assert f"won {found['standing']['wins']} of 60" in report
    assert all(game in report for group in found["faults"] for game in group["games"])
    assert (len(found["faults"]), found["log"][-1], found["versions"][0]["current"]) == (2, "my diary", True)
    assert "arena review" in report


def test_a_bots_log_is_not_in_a_rivals_stats(played):
    report = command("stats", played[0].file, "reader").stdout
    assert "my diary" not in report
    assert "KeyError" not in report


def test_an_unknown_name_gets_a_suggestion(played):
    assert "did you mean 'reader'?" in refusal("stats", played[0].file, "raeder")


def test_before_any_run_it_says_to_run(league):
    assert "run it first" in refusal("stats", league.write().file, "honest")


def test_a_large_league_is_sampled_and_says_so(league, monkeypatch):
    command("run", league.write(["house:honest", "house:raw", "house:threshold"]).file, "-j", 1)
    assert "a sample" not in command("stats", league.file, "raw").stdout
    monkeypatch.setattr(sample, "_HABITS_READ_A_BOT", 20)
    assert "a sample of 20 games" in command("stats", league.file, "raw").stdout


def test_a_bot_that_never_started_has_stats_too(league):
    command("run", league.write([league.bot("dud.py", "import nothing"), "house:honest"]).file, "-j", 1)
    report = command("stats", league.file, "dud").stdout
    assert "It made no moves." in report
    assert "The module nothing isn't available" in report


def test_every_version_is_listed_and_can_be_copied_out(league, tmp_path):
    versions = [sdk_bot(), sdk_bot("'second'")]
    for source in versions:
        command("run", league.write([league.bot("mine.py", source), "house:honest"], games=2).file, "-j", 1)
    assert {"1", "2 (current)"} <= set(rows(command("stats", league.file, "mine").stdout.split("Version")[1]))
    command("run", league.write(games=2).file, "-j", 1)
    assert "no longer in the league" in command("stats", league.file, "mine").stdout
    former = json.loads(command("stats", league.file, "mine", "--format", "json").stdout)
    assert (former["in_league"], len(former["versions"])) == (False, 2)

    command("source", league.file, "mine", tmp_path / "first", "--version", 1)
    command("source", league.file, "Mine", tmp_path / "last")
    assert [(tmp_path / folder / "mine.py").read_text() for folder in ("first", "last")] == versions
    assert "already exists" in refusal("source", league.file, "mine", tmp_path / "first")
    assert (tmp_path / "first" / "mine.py").read_text() == versions[0]
    assert "mine has 2 stored versions" in refusal("source", league.file, "mine", tmp_path / "x", "--version", 3)
    assert "did you mean 'mine'?" in refusal("source", league.file, "mien", tmp_path / "x")
    assert not (tmp_path / "x").exists()
