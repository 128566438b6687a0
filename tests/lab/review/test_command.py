"""`arena review` on a real league, and the pages that show it."""

import json
import re

import pytest

from arena.config.paths import LeaguePaths
from arena.errors import MachineNotReady
from arena.intake.bots import Bot
from arena.store import sample
from arena.store.reader import Store
from arena.web.server import reviews
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from tests.commands import command, refusal, sdk_bot
from tests.support import LeagueFolder, token_for

TIMID = sdk_bot("if turn.bid: return CHALLENGE")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league = LeagueFolder(tmp_path_factory.mktemp("review"))
    bots = [league.bot("timid.py", TIMID), league.bot("flaky.py", sdk_bot("if turn.game == 5: return 9, 9"))]
    command("run", league.write([*bots, "house:threshold"], games=120, seed=1, rules={"dice": 2}).file, "-j", 1)
    return league


def review_text(league, name, *options):
    return command("review", league.file, name, *options or ["--no-test"]).stdout


def review(league, name, *options):
    return json.loads(review_text(league, name, "--format", "json", *options or ["--no-test"]))


def test_advice_is_tested_against_the_rivals_and_balanced(played):
    options = "--games", 400, "-j", 1
    leaks = review(played, "timid", *options)["leaks"]
    assert (leaks[0]["verdict"], leaks[0]["instead"]) == ("sound", "spot_on")
    assert [each["rival"] for each in leaks[0]["tested"]] == ["threshold", "flaky", "house:balanced"]
    for each in (each for leak in leaks for each in leak["tested"]):
        assert each["low"] < each["after"] - each["before"] < each["high"]
    text = review_text(played, "timid", *options)
    assert "Sound: it wins more games" in text and f"\n{leaks[0]['code']}\n" in text
    assert re.search(r"house:balanced +\d00 +{before:.0%} +{after:.0%}".format(**leaks[0]["tested"][-1]), text)


def test_what_prevents_the_test_is_told(played, monkeypatch):
    def said(*options):
        return " ".join(review_text(played, "timid", "--games", 4, "-j", 1, *options).split())

    def require_runtime(bot):
        if bot.name in missing:
            raise MachineNotReady(f"{bot.name} needs node", "node")

    text = said("--max-time", "0.000001s")
    assert "cut short by its time limit" in text and "give it a longer --max-time" in text and "Not yet tested" in text
    assert "The review's own time ran out before advice was tested against threshold, flaky and house:balanced" in text
    assert "faulted in most games" not in text
    assert text.count("give it a longer --max-time") == 1
    monkeypatch.setattr(Bot, "require_runtime", require_runtime)
    missing = ["flaky"]
    assert "untested against flaky: flaky needs node" in (text := said()) and "Not yet tested" not in text
    missing = ["flaky", "threshold"]
    assert "untested: none of its rivals can play" in (text := said()) and "Not yet tested" in text
    monkeypatch.setattr(Store, "is_erased", lambda *_: True)
    monkeypatch.setattr(Store, "has_snapshot", lambda *_: False)
    text = said()
    assert "untested: a bot that this needs has been erased" in text
    assert "wasn't measured: a bot that this needs has been erased" in text


def test_the_text_has_the_leaks_of_the_json_and_games_that_show_them(played):
    first, text = review(played, "TIMID")["leaks"][0], review_text(played, "timid")
    assert first["move"] == "challenge"
    assert f"1. {first['text']}" in " ".join(text.split())
    assert first["python"]["if"] in text
    assert len(first["examples"]) == 3
    for each in first["examples"]:
        assert f"{each['game']} (round {each['round'] + 1})" in text
        told = command("replay", played.file, each["game"]).stdout.split("\nRound ")[each["round"] + 1]
        assert re.search(r"timid +challenges.*timid loses a die", told, re.DOTALL)


def test_faults_are_a_leak(played):
    games = [json.loads(line) for line in command("export", played.file).stdout.splitlines()]
    lost = [len(each["hands"][each["caller"]]) for game in games for each in game["rounds"] if "fault" in each]
    (leak,) = (each for each in review(played, "flaky")["leaks"] if each["kind"] == "fault")
    assert (leak["games"], leak["gain"]) == (len(lost), pytest.approx(sum(lost) / 240))
    assert "arena stats" in review_text(played, "flaky")


def test_a_large_league_is_sampled_and_says_so(played, monkeypatch):
    monkeypatch.setattr(sample, "_REVIEW_READ", 150)
    assert "a sample of 152 of its 240 games" in review_text(played, "timid")


def test_few_games_and_a_bot_that_never_moved(league):
    assert "run it first" in refusal("review", league.write().file, "honest")
    league.write([league.bot("dud.py", "import nothing"), "house:honest"])
    command("run", league.file, "-j", 1)
    assert "20 games, which is too few to review its moves. It takes 100" in review_text(league, "honest")
    assert "did you mean 'honest'?" in refusal("review", league.file, "honets")
    command("run", league.write(["../bots/dud.py", "house:honest"], games=100).file, "-j", 1)
    assert "shows no leak in its 100 games" in review_text(league, "honest")
    assert [(each["kind"], each["gain"]) for each in review(league, "dud")["leaks"]] == [("fault", 5)]


def test_a_students_feedback_has_their_own_review(played, tmp_path):
    command("grades", played.file, "--feedback", tmp_path)
    headline = review(played, "timid")["leaks"][0]["text"]
    assert [page.stem for page in tmp_path.iterdir() if headline in page.read_text()] == ["timid"]
    assert "replay.html" not in (page := (tmp_path / "timid.html").read_text())
    game = review(played, "timid")["leaks"][0]["examples"][0]["game"]
    assert f'href="#game-{game}"' in page and f'id="game-{game}"' in page


def test_a_teacher_can_keep_the_code_out_of_feedback_and_of_the_live_review(played, tmp_path):
    headline, token = review(played, "timid")["leaks"][0]["text"], token_for(played.file, "timid")
    for options in [], ["--no-code"]:
        command("grades", played.file, "--feedback", tmp_path, "--release", *options)
        live = LiveLeague(LeaguePaths(played.file), ServerOptions(max_megabytes=1, with_code=not options))
        (client := create_app(live).test_client()).post("/sign-in", data={"token": token})
        for page in (tmp_path / "timid.html").read_text(), client.get("/feedback").text, client.get("/upload").text:
            assert headline in page and "Not yet tested" in page
            assert ("<pre># Paste" in page) == ("In the code" in page) == (not options)


def test_only_the_entrants_own_page_has_it_and_it_is_worked_out_once(played, monkeypatch):
    live, made, real = LiveLeague(LeaguePaths(played.file), ServerOptions(max_megabytes=1)), [], reviews.review_bot
    monkeypatch.setattr(reviews, "review_bot", lambda *arguments: made.append(1) or real(*arguments))
    client, first = create_app(live).test_client(), review(played, "timid")["leaks"][0]
    assert "What to change" not in client.get("/upload").text
    client.post("/sign-in", data={"token": token_for(played.file, "timid")})
    pages = [client.get("/upload").text for _ in range(2)]
    assert all(
        first["text"] in page and f'href="replay.html?game={first["examples"][0]["game"]}"' in page for page in pages
    )
    assert len(made) == 1
    assert "What to change" not in client.get("/bots/timid.html").text

    more = played.file.with_name("more.yaml")
    more.write_text(played.file.read_text().replace("games: 120", "games: 140"))
    try:
        command("run", more, "--results", played.results, "-j", 1)
        assert "in its 280 games" in client.get("/upload").text
    finally:
        command("run", played.file, "-j", 1)
