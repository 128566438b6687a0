"""Checks what was handed in, by whatever way, and enters it in the league. Also takes a bot out."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.config.deadline import Deadline
from arena.config.tournament import Tournament
from arena.errors import ArenaError
from arena.intake.bots import Bot, default_name, name_key
from arena.intake.builds.cache import BuildCache
from arena.intake.check.check import CheckResult, check_bot
from arena.intake.listed import listed_bots, refuse_holding_league
from arena.program import Program
from arena.register import uploads, versions
from arena.register.folder import as_submitted, bot_key, describe_stranded, stored_bytes, submittable_name
from arena.register.lineup import refuse_crowded
from arena.register.names import key_for, keys_in_use
from arena.register.opening import open_register
from arena.register.people import nobodys
from arena.register.records import Arrival, Entry, Upload, marked_late
from arena.register.register import Register
from arena.schedule.schedule import refuse_oversized
from arena.store.labels import labels_in
from arena.store.reader import last_setup
from arena.text import listing, now, timestamp


class LeagueFull(ArenaError):
    """With this bot, the league would be too large to run. The message has the organiser's remedy."""


class Submission(NamedTuple):
    check: CheckResult
    had_earlier_version: bool
    unchanged: bool = False
    league_size: int = 0
    plays: bool = True
    late: bool = False

    def verdict(self) -> str:
        name = self.check.bot.name
        if not self.check.passed:
            return f"{name} was refused." + " Its previous version stays in the league." * self.had_earlier_version
        if self.unchanged:
            verdict = f"{name} is already in the league, exactly like this."
        elif not self.plays:
            verdict = f"{name} passed, and is kept. It doesn't play, because of something that came after it."
        else:
            verdict = f"{name} {'replaced its previous version' if self.had_earlier_version else 'joined the league'}."
        return verdict + " It counts as late." * self.late


def submit_by_hand(
    bot: Bot, league: Tournament, *, late: bool, at: Deadline | None, sandboxed: bool, say: Callable[[str], None]
) -> Submission:
    name, listed = submittable_name(bot.name), list(listed_bots(league))
    refuse_holding_league(bot.path, league.paths)
    refuse_name_among(listed, league, name)
    with open_register(league.paths) as register:
        entry = register.entry_named(name)
        _refuse_if_closed(register, entry)
        if not entry and (today := labels_in(register.database).name_today(name)) != name:
            say(f"Warning: {name} was renamed {today}, so this is a new entry. For that one, give --name {today}.")
        arrival = _arrival_by_hand(league, entry, late=late, at=at)
        bot = _to_check(register, league, listed, entry, replace(bot, name=name))
        check = check_bot(bot, league, sandboxed=sandboxed, say=say)
        with versions.changing(register, only=name, create=check.passed):
            entry = register.entry_named(name)
            if check.passed:
                if entry and entry.name != name:
                    versions.rename(register, {entry.id: name})
                entry = versions.with_an_owner(register, entry, name)
            if not entry:
                return Submission(check, had_earlier_version=False)
            upload = uploads.add(register, entry.id, None, "hand", arrival, "unchecked", "")
            return _settle(register, league, listed, upload, check, sandboxed=sandboxed, is_timed=at is not None)


def check_upload(
    register: Register,
    league: Tournament,
    upload: Upload,
    program: Program,
    origin: str,
    *,
    sandboxed: bool = True,
    on_built: Callable[[], object] = lambda: None,
) -> Submission | None:
    """Of one that is in the register already. None if it has been settled or erased meanwhile."""
    listed, entry = list(listed_bots(league)), register.entry(upload.entry)
    refuse_name_among(listed, league, entry.name)
    bot = _to_check(register, league, listed, entry, Bot(entry.name, program, origin))
    check = check_bot(bot, league, sandboxed=sandboxed, on_built=on_built)
    with versions.changing(register, only=entry.name, create=check.passed):
        if not (latest := uploads.find(register, upload.id)) or not latest.is_open:
            return None
        return _settle(register, league, listed, latest, check, sandboxed=sandboxed)


def _to_check(register: Register, league: Tournament, listed: list[Bot], entry: Entry | None, bot: Bot) -> Bot:
    """The bot as it will be stored, if the league has room for it."""
    bot = as_submitted(replace(bot, key=key_for(entry, bot.name, keys_in_use(register))))
    with register.folder.locked():
        _require_room(register, league, listed, bot)
    return bot


def _settle(
    register: Register,
    league: Tournament,
    listed: list[Bot],
    upload: Upload,
    check: CheckResult,
    *,
    sandboxed: bool,
    is_timed: bool = False,
) -> Submission:
    """If it passed, the very bytes that were checked are kept. `is_timed` corrects the arrival of a known version."""
    entry = register.entry(upload.entry)
    key = key_for(entry, entry.name, keys_in_use(register))
    bot = as_submitted(replace(check.bot, name=entry.name, key=key))  # It may have been renamed during its check.
    submission = Submission(replace(check, bot=bot), had_earlier_version=name_key(entry.name) in register.folder.top)
    if check.passed:
        _require_room(register, league, listed, bot)  # Another may have taken the last place meanwhile.
        version = versions.note_version(register, entry, key, bot.identity.hash, upload.arrival)
        if is_timed:
            register.update("versions", version.id, arrived=upload.arrival.time, timing=upload.arrival.timing)
        else:
            versions.improve_arrival(register, entry, version, upload.arrival, league.deadline)
        plays = not upload.overtaken and bool(entry.members)
        if not upload.overtaken:
            uploads.overtake(register, entry, before=upload.id)
            register.update("entries", entry.id, comeback=None if plays else version.number)
        if upload.source == "import" and upload.person:
            register.update("people", upload.person, imported=version.hash)
        if bot.program.language:  # so that the run needn't build it again
            BuildCache(league.paths.results, sandboxed=sandboxed).put(bot.program, check.program)
        versions.keep(register, entry, version, bot.program, plays=plays)
        arrival = next(each.arrival for each in register.entry(entry.id).versions if each.id == version.id)
        size = len(listed) + len(register.folder.top)
        submission = submission._replace(
            unchanged=version.is_playing, league_size=size, plays=plays, late=entry.is_late(arrival, league.deadline)
        )
    verdict = submission.verdict()
    if upload.source == "site" and check.passed and submission.plays and not submission.unchanged:
        verdict += " Its matches are played in the background."
    uploads.settle(
        register, upload.id, "accepted" if check.passed else "refused", verdict, check.describe(), bot.identity.hash
    )
    return submission


def _arrival_by_hand(league: Tournament, entry: Entry | None, *, late: bool, at: Deadline | None) -> Arrival:
    deadline = (entry and entry.deadline) or league.deadline
    if at:
        return Arrival(timestamp(at.start), "at")
    if late:
        return marked_late(deadline)
    refuse_after(deadline, "to enter a bot all the same, add --late, or say when it was handed in with --at TIME")
    # With no deadline to keep, the organiser may be typing in old work. One that is set later mustn't make it late.
    return Arrival(now(), "at" if deadline else "unknown")


def refuse_after(deadline: Deadline | None, remedy: str) -> None:
    if deadline and deadline.has_passed:
        raise ArenaError(f"the deadline was {deadline.words}; {remedy}")


def _refuse_if_closed(register: Register, entry: Entry | None) -> None:
    if entry and entry.is_dropped:
        undo = register.paths.command("entrants drop", entry.name)
        raise ArenaError(f"{entry.name} was dropped from the class; to bring it back first: {undo} --undo")
    if entry and not entry.people and entry.role in ("entered", "erased"):
        raise ArenaError(f"{nobodys(register, entry)}; give another --name")


def _require_room(register: Register, league: Tournament, listed: list[Bot], bot: Bot) -> None:
    submitted = register.folder.paths()
    others = [path for path in submitted if bot_key(path) != name_key(bot.name)]
    count = len(listed) + len(others) + 1
    size = sum(len(file.data) for each in (bot, *listed) for file in each.program.files)
    try:
        refuse_crowded(league, count, size + sum(map(stored_bytes, others)))
        if others == submitted:  # A new version makes the schedule no longer.
            refuse_oversized(league, count)
    except ArenaError as error:
        raise LeagueFull(f"the league has no room for {bot.name}: {error}") from None


def has_fixed_seed(league: Tournament) -> bool:
    """By its file, or by --seed in its last run."""
    return bool(league.seed or ((setup := last_setup(league.paths.results)) and setup.seed_source == "fixed"))


def refuse_name_among(bots: Iterable[Bot], league: Tournament, name: str) -> None:
    for listed in bots:
        if name_key(listed.name) == name_key(name):
            raise ArenaError(
                f"the name '{listed.name}' belongs to a bot that {league.paths.file.name} lists; use another"
            )


def withdraw_bot(league: Tournament, name: str) -> Path | None:
    """Returns where the bot's files now are, or None if it had only uploads that wait. Those will not play."""
    with open_register(league.paths) as register, versions.changing(register, only=name):
        if entry := register.entry_named(name):
            is_waiting = any(each.entry == entry.id and not each.overtaken for each in uploads.queue(register))
            if (kept := versions.retire(register, entry)) or is_waiting:
                uploads.overtake(register, entry)
                return kept
        names = [default_name(path) for path in register.folder.paths()]
    if any(name_key(listed.name) == name_key(name) for listed in listed_bots(league)):
        raise ArenaError(f"'{name}' was not submitted: it is listed in {league.paths.file}, so take it out there")
    others = f"{'is' if len(names) == 1 else 'are'} {listing(names) or 'none'}"
    stranded = describe_stranded(league.paths)
    raise ArenaError(f"no submitted bot is named '{name}'; there {others}{stranded and '. '}{stranded}")
