"""The results know their register, and hold no copy of a program that it keeps."""

import pytest

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.contests.league.plan import RunOptions, make_plan
from arena.database import DamagedStore
from arena.errors import ArenaError
from arena.intake.bots import Bot, load_bot
from arena.program import python_program
from arena.store.erasure import copy_from_register, erase_bot
from arena.store.labels import Labels
from arena.store.verify import verify_results
from arena.store.writer import open_writer

ADA = Bot("Ada", python_program("bot.py", "# by Ada"), "an upload")
BO = Bot("Bo", python_program("bot.py", "# by Bo"), "an upload")
COPY = Bot("Copy", ADA.program, "a listed file")


class Kept(dict):
    program = dict.__getitem__


@pytest.fixture
def writer(league):
    with open_writer(league.write().results) as writer:
        yield writer


def enter(league, writer, lineup, kept):
    """Start a run in which the register keeps the programs of the bots `kept`, and return what it keeps."""
    plan = make_plan(writer, read_tournament(LeaguePaths(league.file)), lineup, RunOptions(), lambda _: None)
    writer.labels = Labels(kept=Kept({bot.identity.hash: bot.program for bot in kept}))
    writer.start_run(plan.schedule, lineup)
    return writer.labels.kept


def verify(writer):
    verify_results(writer, writer.last_schedule(), lambda _: None)


def test_the_register_is_noted_once(league, writer):
    assert writer.register_id() is None
    writer.note_register("first")
    noted = (league.results / "results.sqlite").read_bytes()
    writer.note_register("first")
    assert (writer.register_id(), (league.results / "results.sqlite").read_bytes()) == ("first", noted)
    writer.note_register("second")
    assert writer.register_id() == "second"


def test_a_kept_program_is_read_from_the_register_and_its_loss_is_damage(league, writer):
    kept = enter(league, writer, [ADA, BO], kept=[ADA])
    assert [writer.has_snapshot(bot.identity.hash) for bot in (ADA, BO)] == [False, True]
    assert writer.has_source(ADA.identity.hash) and writer.program(ADA.identity.hash) == ADA.program
    verify(writer)
    kept.clear()
    with pytest.raises(DamagedStore, match="neither it nor the register"):
        verify(writer)


def test_a_house_bot_is_stored_even_if_somebody_handed_in_its_file(league, writer):
    house_bot = load_bot("house:honest")
    enter(league, writer, [ADA, house_bot], kept=[ADA, house_bot])
    assert writer.has_snapshot(house_bot.identity.hash)


def test_an_erased_bot_has_no_source_once_the_register_has_forgotten_it(league, writer):
    kept = enter(league, writer, [ADA, BO], kept=[ADA, BO])
    erase_bot(writer, "Ada", "Anonymous 1", None)
    del kept[ADA.identity.hash]
    assert writer.is_erased(ADA.identity.hash) and writer.program(BO.identity.hash) == BO.program
    with pytest.raises(ArenaError, match="has been erased"):
        writer.program(ADA.identity.hash)
    verify(writer)


def test_a_team_keeps_its_renamed_program(league, writer):
    kept = enter(league, writer, [ADA, BO], kept=[ADA])
    renamed = python_program("anonymous.py", ADA.program.files[0].data)
    erase_bot(writer, "Ada", "Anonymous 1", lambda _: renamed)
    kept.clear()
    assert writer.program(writer.last_schedule().find_bot("Anonymous 1").hash) == renamed
    verify(writer)


def test_a_listed_copy_keeps_its_source_when_the_original_is_erased(league, writer):
    kept = enter(league, writer, [ADA, COPY], kept=[ADA])
    erase_bot(writer, "Ada", "Anonymous 1", None)
    kept.clear()
    assert writer.program(COPY.identity.hash) == COPY.program


def test_a_listed_copy_keeps_its_source_when_a_hand_in_that_never_played_is_erased(league, writer):
    unplayed = Bot("Cy", python_program("bot.py", "# by Cy"), "an upload")
    kept = enter(league, writer, [BO, COPY], kept=[ADA, unplayed])
    copy_from_register(writer, list(kept))
    kept.clear()
    assert writer.program(COPY.identity.hash) == COPY.program
    assert not writer.has_source(unplayed.identity.hash)
