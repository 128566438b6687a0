"""Works out from the ledger who plays in a final."""

import math
from collections.abc import Sequence

from arena.contests.final.draw import Field, Latecomer
from arena.contests.remedies import LimitTheTime
from arena.cores import available_cores
from arena.course.marks.class_roll import baselines_in, graded_rows
from arena.course.marks.grading import compute_grades
from arena.course.people.claims import notes_on_claims
from arena.course.people.finding import find
from arena.course.questions import in_words
from arena.course.remedies import Withdraw
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.game.odds import moves_a_game
from arena.intake.bots import Bot, name_key
from arena.league import OpenLeague
from arena.league.lineup import load_lineup
from arena.referee.block import Identity
from arena.register.ledger.work import Work
from arena.text import duration, listing

_SLOW_SECONDS_A_MOVE = 0.1
_LONG_WAIT_SECONDS = 300


def field_of_final(league: OpenLeague, beat: Sequence[str], listener: Listener) -> Field:
    """Take the league as it is now. `beat` names more baselines than the marking scheme has."""
    lineup = load_lineup(league)
    ledger = league.ledger()
    baselines = list(baselines_in([bot.name for bot in lineup], league.tournament, beat, league.labels()))
    playing = {name_key(bot.name) for bot in lineup}
    roll = graded_rows(ledger, league.terms, ledger.listed_bots, baselines)
    rows = [row for row in roll if name_key(row.bot) in playing]
    for work in (ledger.work(entry, league.terms) for entry in ledger.entries() if entry.members):
        for question in work.questions:
            note = in_words(work, question)
            listener(Notice(f"Warning: {note.message} Its mark will be held back.", note.remedies))
        _warn_if_slow(league, work, len(lineup), listener)
    for note in league.notes_on_the_folder():
        listener(note)
    # A claim's bot gets a result, so that the claim can be confirmed afterwards.
    of_claims = [bot for bot in _bots_of_claims(league) if name_key(bot) in playing]
    if of_claims:
        warning = "Warning: these bots are from claims, and take no place in the class until those are confirmed"
        listener(Notice(f"{warning}: {listing(of_claims)}."))
        for note in notes_on_claims(ledger, league.terms):
            listener(note)
    graded = [row.bot for row in rows] + of_claims
    return Field(lineup, baselines, graded, [row.bot for row in rows if row.is_ranked])


def latecomers(league: OpenLeague, whose: Sequence[str]) -> list[Latecomer]:
    """Find the bots that play for these people now."""
    if not whose:
        return []
    lineup = {name_key(bot.name): bot for bot in load_lineup(league)}
    ledger = league.ledger()
    entrants_listed = {name_key(bot.name) for bot in ledger.listed_bots if not bot.is_house}
    unranked = _unranked_bots(league)
    found = []
    for who in whose:
        name = who if name_key(who) in entrants_listed else find(ledger, who).entry.name
        if name_key(name) not in lineup:
            raise ArenaError(f"{name} has no work of an entrant's in the league; submit it first")
        found.append(Latecomer(lineup[name_key(name)], is_ranked=name not in unranked))
    return found


def timely_versions_to_play(league: OpenLeague) -> list[Latecomer]:
    """Find the last timely version of each entry that has only a late one in the latest final."""
    with league.results() as (store, schedule):
        latest = store.finals()[-1].number
        grades = compute_grades(league, store, schedule, (), final=latest, under_its_own_baselines=True)
    due = {grade.work.entry: grade.timely_to_play for grade in grades.rows if grade.work and grade.timely_to_play}
    unranked = _unranked_bots(league)
    found = []
    for entry, version in due.items():
        program = league.program_of(version)
        if program:
            bot = Bot(entry.name, program, f"version {version.number} of {entry.name}", key=entry.key)
            found.append(Latecomer(bot, is_ranked=entry.name not in unranked, is_a_timely_version=True))
    return found


def leavers_among(league: OpenLeague, bots: Sequence[Identity]) -> list[Identity]:
    """Pick out the submitted bots that nobody's mark can rest on, as they were withdrawn or their people have left."""
    ledger = league.ledger()
    works = [ledger.work(entry, league.terms) for entry in ledger.entries()]
    wanted = {version.digest for work in works if work.playing for version in work.versions}
    staying = {name_key(work.entry.key or "") for work in works if work.playing}
    staying |= {name_key(bot.key) for bot in ledger.listed_bots}
    digests = {
        (name_key(fact.key), fact.hash): fact.digest for entry in ledger.all_entries.values() for fact in entry.numbered
    }
    # Work that has moved into a team's entry is still wanted, unless the team plays the same bytes itself.
    wanted -= {digests.get((name_key(bot.key), bot.hash)) for bot in bots if name_key(bot.key) in staying}
    submitted = [bot for bot in bots if (name_key(bot.key), bot.hash) in digests and name_key(bot.key) not in staying]
    return [bot for bot in submitted if digests[name_key(bot.key), bot.hash] not in wanted]


def _unranked_bots(league: OpenLeague) -> list[str]:
    """Name the bots that get a grade, but take no place in the class."""
    ledger = league.ledger()
    rows = graded_rows(ledger, league.terms, ledger.listed_bots, ())
    return [row.bot for row in rows if not row.is_ranked] + _bots_of_claims(league)


def _bots_of_claims(league: OpenLeague) -> list[str]:
    entries = [entry for entry in league.ledger().entries() if entry.members]
    return [entry.name for entry in entries if all(person.is_open_claim for person in entry.members)]


def _warn_if_slow(league: OpenLeague, work: Work, bots: int, listener: Listener) -> None:
    """Name a bot that will hold the final up, by the pace that it had in its check."""
    digest = work.playing.digest if work.playing else None
    checks = [attempt.check for attempt in work.attempts if attempt.check and attempt.digest == digest]
    pace = max((check.seconds_a_move for check in checks), default=0)
    tournament = league.tournament
    matches = min(math.comb(bots - 1, tournament.seats - 1), tournament.matches_per_bot or math.inf)
    own_moves = matches * tournament.deals * moves_a_game(tournament.seats, tournament.rules.dice)
    seconds = own_moves * pace / available_cores()
    if work.playing and pace >= _SLOW_SECONDS_A_MOVE and seconds >= _LONG_WAIT_SECONDS:
        name = work.entry.name
        warning = (
            f"Warning: {name} takes {duration(pace)} a move, so its matches will take about {duration(seconds)}. "
            "They are played last, and the final goes on without a bot that leaves."
        )
        listener(Notice(warning, (Withdraw(name), LimitTheTime()), keys=(work.entry.key or name,)))
