"""Checks a hand-in that is in the register, and records what came of it."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from msgspec.structs import replace

from arena.config.tournament import Tournament
from arena.errors import ArenaError, MachineNotReady, NotABot
from arena.events import Built, Listener, Notice
from arena.intake.bots import Bot, name_key
from arena.intake.builds.cache import BuildCache
from arena.intake.check.check import CheckResult, check_bot
from arena.intake.listed import listed_bots
from arena.intake.reading.caps import FOR_AN_UPLOAD, capped
from arena.intake.reading.file_kinds import runs_by_its_suffix
from arena.intake.reading.member import portable
from arena.intake.reading.snapshot import program_from_files
from arena.languages.source import runs_by_itself, suffix_of
from arena.league import OpenLeague
from arena.league.conditions import runtimes_digest
from arena.league.lineup import refuse_crowded
from arena.program import File, Program
from arena.register.attachments import contents_of
from arena.register.change import Change
from arena.register.ledger.facts import Checked, HandIn, Obstacle
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry
from arena.register.ledger.work import Terms, Work, attempt_of
from arena.register.programs import as_kept, digest_of, named_after
from arena.schedule.schedule import refuse_oversized
from arena.text import printable

_KEPT = "It is kept with its time, and will be checked when that is put right."


class LeagueFull(ArenaError):
    """With this bot, the league would be too large to run. The message has the organiser's remedy."""


class CheckedWork(NamedTuple):
    result: Literal["joined", "replaced", "unchanged", "kept", "refused"]
    message: str
    check: CheckResult | None = None  # None for what is no bot at all
    league_size: int = 0


def is_due(hand_in: HandIn, ledger: Ledger, terms: Terms, runtimes: str) -> bool:
    """Whether a hand-in lacks a check under today's conditions. One that was accepted never needs another."""
    checks = ledger.checks.get(hand_in.id, [])
    attempt = attempt_of(hand_in, checks, terms)
    if hand_in.is_empty or attempt.state == "accepted":
        return False
    refusals = [check for check in checks if check.outcome == "refused"]
    return not any((check.settings, check.runtimes) in [(None, None), (terms.settings, runtimes)] for check in refusals)


def check_hand_in(league: OpenLeague, hand_in_id: int, *, sandboxed: bool, listener: Listener) -> CheckedWork | None:
    """Returns None if it has been checked or erased meanwhile. What raises here says nothing of the bot."""
    runtimes = runtimes_digest(league.tournament)
    ledger = league.ledger()
    hand_in = ledger.hand_ins.get(hand_in_id)
    if hand_in is None or not is_due(hand_in, ledger, league.terms, runtimes):
        return None
    entry = ledger.entry_of(hand_in)
    try:
        program = _program_in(league, hand_in)
    except NotABot as refusal:
        return _refuse_outright(league, hand_in, f"{refusal}.")
    listed = list(listed_bots(league.tournament))
    refuse_name_among(listed, league.tournament, entry.name)
    # A download's bots have one origin, so that what the machine lacks is said in the same words for all, and so once.
    origin = f"{entry.name}'s upload" if hand_in.source == "site" else "the bot"
    bot = Bot(entry.name, named_after(program, entry.key or entry.name), origin)
    check = check_bot(
        bot,
        league.tournament,
        sandboxed=sandboxed,
        say=lambda words: listener(Notice(words)),
        on_built=lambda: listener(Built()),
    )
    if check.passed and program.language:  # so that the run needn't build it again
        BuildCache(league.paths.results, sandboxed=sandboxed).put(bot.program, check.program)
    fact = Checked(
        hand_in=hand_in.id,
        outcome="accepted" if check.passed else "refused",
        digest=digest_of(program),
        settings=league.terms.settings,
        runtimes=runtimes,
        seconds_a_move=round(check.seconds_a_move, 3),
    )
    with league.changing("check") as change:
        if hand_in.id not in change.ledger.hand_ins:
            return None
        return _record(change, league.tournament, fact, program, check, listed)


def note_unchecked(league: OpenLeague, hand_in_id: int, error: Exception) -> None:
    """Tell the entrant why their work waits. The cause itself may name the organiser's files, so it is left out."""
    obstacle: Obstacle = "other"
    words = "The league has a problem, which is not your bot's. The organiser's log says what."
    if isinstance(error, MachineNotReady):
        obstacle, words = "runtime", error.for_entrant
    elif isinstance(error, LeagueFull):
        obstacle, words = "full_league", "The league is full. Ask the organiser to make room."
    with league.recording("check", Terms()) as change:
        earlier = change.ledger.checks.get(hand_in_id, [])
        is_news = not earlier or earlier[-1].obstacle != obstacle
        if hand_in_id in change.ledger.hand_ins and is_news:
            fact = change.add(Checked(hand_in=hand_in_id, outcome="unchecked", obstacle=obstacle))
            change.attach_report(fact, f"{words} {_KEPT}")


def require_room(change: Change, tournament: Tournament, listed: list[Bot], entry: Entry | None, bot: Bot) -> int:
    """Refuse a bot that would make the league too large to run. Returns the number of bots with it."""
    works = [change.work(other) for other in change.ledger.entries() if other.numbered]
    playing = {work.entry: work.playing for work in works if work.playing}
    sizes = [other.program.size for other in (bot, *listed)]
    for other, version in playing.items():
        if other is not entry:
            sizes.append(next((fact.size for fact in other.numbered if fact.hash == version.hash), 0))
    try:
        refuse_crowded(tournament, len(sizes), sum(sizes))
        if entry not in playing:  # A new version makes the schedule no longer.
            refuse_oversized(tournament, len(sizes))
    except ArenaError as error:
        raise LeagueFull(f"the league has no room for {bot.name}: {error}") from None
    return len(sizes)


def refuse_name_among(listed: Iterable[Bot], tournament: Tournament, name: str) -> None:
    for bot in listed:
        if name_key(bot.name) == name_key(name):
            raise ArenaError(
                f"the name '{bot.name}' belongs to a bot that {tournament.paths.file.name} lists; use another"
            )


def uploaded_program(files: list[File]) -> Program:
    """Read the bot in files whose paths are whatever a browser or a script called them, under the caps."""
    with capped(FOR_AN_UPLOAD, "Your upload"):
        return _unpacked(files)


def _unpacked(files: list[File]) -> Program:
    if len(files) != 1:
        return program_from_files(files, "Your upload")
    (file,) = files
    sent_as = PurePosixPath(portable(file.path)).name or "bot"
    file_name = sent_as
    if runs_by_its_suffix(file):
        file_name = f"bot{suffix_of(file)}"
    elif runs_by_itself(file):
        file_name = "bot"
    return program_from_files([File(file_name, False, file.data)], sent_as[-100:])


def _program_in(league: OpenLeague, hand_in: HandIn) -> Program:
    kept = league.register.files
    program = kept.program(hand_in.program) if hand_in.program else None
    return program or as_kept(uploaded_program(kept.read(contents_of(league.register, hand_in).files)), "Your upload")


def _refuse_outright(league: OpenLeague, hand_in: HandIn, reason: str) -> CheckedWork | None:
    """Record that a hand-in holds no bot, which no change of conditions can mend."""
    with league.recording("check") as change:
        if hand_in.id not in change.ledger.hand_ins:
            return None
        change.attach_report(change.add(Checked(hand_in=hand_in.id, outcome="refused")), reason)
        return CheckedWork("refused", f"{change.ledger.entry_of(hand_in).name} was refused: {reason}")


def _record(
    change: Change, tournament: Tournament, fact: Checked, program: Program, check: CheckResult, listed: list[Bot]
) -> CheckedWork:
    """The very bytes that were checked are kept, whether or not they passed."""
    hand_in = change.ledger.hand_ins[fact.hand_in]
    entry = change.ledger.entry_of(hand_in)
    before = change.work(entry)
    league_size = require_room(change, tournament, listed, entry, check.bot) if check.passed else 0
    kept = change.register.files
    bytes_before = kept.bytes_added
    contents = contents_of(change.register, hand_in)
    program_hash = kept.keep_program(program, came_in=contents.files)
    fact = change.add(replace(fact, program=program_hash, size=kept.bytes_added - bytes_before))
    outcome = _outcome(hand_in, fact, before, change.work(entry))
    change.attach_report(fact, outcome.message, _report_for_sender(check, contents.sent_as), check.line)
    return outcome._replace(check=check, league_size=league_size)


def _report_for_sender(check: CheckResult, sent_as: str) -> str:
    """Write a check's report. A lone file runs under its bot's name, but its sender knows it by the one they gave."""
    report = check.describe()
    program = check.bot.program
    ran_as = PurePosixPath(program.files[0].path)
    if program.is_folder or not ran_as.suffix or not sent_as.endswith(ran_as.suffix):
        return report
    own_name = printable(sent_as)
    return re.sub(rf"(?<![\w/.-]){re.escape(ran_as.name)}\b", lambda _: own_name, report)


def _outcome(hand_in: HandIn, fact: Checked, before: Work, after: Work) -> CheckedWork:
    name = after.entry.name
    if fact.outcome == "refused":
        stays = " Its previous version stays in the league." if after.playing else ""
        return CheckedWork("refused", f"{name} was refused.{stays}")
    if not after.playing or after.playing.digest != fact.digest:
        if after.is_shut_out(hand_in):
            why = "it came after the deadline"
        elif after.questions and after.questions[-1].hand_in.id == hand_in.id:
            why = "nothing says that it is the latest"
        else:
            why = "of something that came after it"
        return CheckedWork("kept", f"{name} passed, and is kept. It doesn't play, because {why}.")
    # An upload's report is read again later, perhaps after an extension, so its lateness is added as it is read.
    late = " It counts as late." if after.playing.is_late and hand_in.source != "site" else ""
    if before.playing and before.playing.digest == fact.digest:
        return CheckedWork("unchanged", f"{name} is already in the league, exactly like this.{late}")
    background = " Its matches are played in the background." if hand_in.source == "site" else ""
    if before.playing:
        return CheckedWork("replaced", f"{name} replaced its previous version.{late}{background}")
    return CheckedWork("joined", f"{name} joined the league.{late}{background}")
