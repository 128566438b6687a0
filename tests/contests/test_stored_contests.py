"""A final and a playoff take a request, report only through events, and return a record."""

import pickle

import pytest

from arena.config.paths import LeaguePaths
from arena.contests.final import extra_games
from arena.contests.final.draw import Field, Latecomer
from arena.contests.final.play import FinalOutcome, FinalRequest, play_final
from arena.contests.playoff.play import play_playoff
from arena.contests.remedies import GoOnAsItBegan, PlayAnotherFinal, PlayFirstFinal, StartAnotherPlayoff
from arena.errors import ArenaError
from arena.events import BlockFinished, Notice
from arena.intake.bots import Bot, load_bot
from arena.league import open_league
from arena.program import python_program
from arena.store.playoffs import PlayoffRequest
from arena.store.reader import Store
from tests.commands import command
from tests.support import raw_bot

KEYS = {"games": 4, "rules": {"dice": 1}}


def entrant(name, source=""):
    return Bot(name, python_program("bot.py", raw_bot(before=f"# by {name}\n{source}")), name)


def field():
    bots = [entrant("Ada"), entrant("Bo"), load_bot("house:honest")]
    return Field(bots, baselines=["honest"], graded=["Ada", "Bo"], ranked=["Ada", "Bo"])


@pytest.fixture
def opened(league, monkeypatch):
    monkeypatch.setattr(extra_games, "MOST_GAMES", 4)
    with open_league(LeaguePaths(league.write(**KEYS).file)) as opened:
        yield opened


def finals(league):
    with Store(league.results) as store:
        return store.finals()


def refusal_of(opened, request):
    with pytest.raises(ArenaError) as refused:
        play_final(opened, request, lambda _: None)
    return refused.value


def test_a_final_needs_nothing_from_the_register_and_prints_nothing(league, opened, capfd):
    events = []
    assert play_final(opened, FinalRequest(field), events.append) == FinalOutcome(1, was_played_before=False)
    assert sum(event.games for event in events if isinstance(event, BlockFinished)) == 12
    (final,) = finals(league)
    assert (final.graded, final.baselines, final.result.games) == ((0, 1), (2,), 12)

    again = []
    assert play_final(opened, FinalRequest(field), again.append) == FinalOutcome(1, was_played_before=True)
    assert again == [Notice("Final 1 was played before.", (PlayAnotherFinal(),))]
    assert play_final(opened, FinalRequest(field, new=True), events.append).number == 2
    assert pickle.loads(pickle.dumps(events + again)) == events + again
    assert capfd.readouterr() == ("", "")
    assert opened.ledger().facts == []


def test_a_latecomer_plays_once_and_has_the_packages_that_were_added_for_it(league, opened):
    late = FinalRequest(field, latecomers=[Latecomer(entrant("Cy", "import filelock"))])
    assert refusal_of(opened, late).remedies == (PlayFirstFinal(),)
    play_final(opened, FinalRequest(field), lambda _: None)
    league.write(**KEYS, packages=["filelock"])
    opened.read_the_file_again()
    assert play_final(opened, late, lambda _: None) == FinalOutcome(1, was_played_before=False)
    assert play_final(opened, late, lambda _: None) == FinalOutcome(1, was_played_before=True)
    assert [row.faults for row in finals(league)[-1].result.standings.bots] == [0, 0, 0, 0]


def test_a_baseline_is_no_latecomer_and_a_latecomer_plays_as_the_final_did(opened):
    play_final(opened, FinalRequest(field), lambda _: None)
    assert "is a baseline" in str(
        refusal_of(opened, FinalRequest(field, latecomers=[Latecomer(load_bot("house:honest"))]))
    )
    unguarded = FinalRequest(field, latecomers=[Latecomer(entrant("Cy"))], sandboxed=False)
    assert refusal_of(opened, unguarded).remedies == (GoOnAsItBegan(sandboxed=True),)


def test_a_playoff_prints_nothing_and_says_whether_it_was_played_before(league, opened, capfd):
    command("run", league.file)
    events = []
    first = play_playoff(opened, PlayoffRequest(), events.append)
    assert first.bracket.winner and not first.was_played_before
    assert Notice("Final: 4 games to play.") in events
    second = play_playoff(opened, PlayoffRequest(), events.append)
    assert second.was_played_before and second.bracket == first.bracket
    assert events[-1].remedies == (StartAnotherPlayoff(),)
    assert capfd.readouterr() == ("", "")
