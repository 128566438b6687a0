"""All that an entrant's own page shows of their bot."""

import itertools
from typing import NamedTuple

from arena.config.deadline import Deadline
from arena.contests.league.standings import Standing
from arena.intake.bots import name_key
from arena.register.drafts import version_names
from arena.register.records import Entry, Upload
from arena.report.bot_log import BotLog, read_bot_log
from arena.report.one_scale import row_of
from arena.web.server.activity import in_words, version_number
from arena.web.server.live import LiveLeague
from arena.web.site.view import LeagueView

_UPLOAD_STATES = {"waiting": "being checked", "unchecked": "not checked yet", "refused": "refused"}


class VersionRow(NamedTuple):
    """A version, or an upload that hasn't become one."""

    number: int | None
    time: str
    state: str
    rating: str
    late: bool
    report: Upload | None
    goes_back_to: int | None = None  # the version that this upload brought back


class EntrantPage(NamedTuple):
    name: str
    now: list[str]  # sentences on what is happening to it
    rows: list[VersionRow]  # the newest first
    standing: Standing | None
    version_shown: int | None  # that of the standing and the log
    log: BotLog | None
    version_names: dict[int, str]
    is_out: bool  # It has versions, and none of them is entered now.


def entrant_page(league: LiveLeague, entry: Entry, deadline: Deadline | None) -> EntrantPage:
    """`deadline` is the league's."""
    activities = [each for each in league.activities() if name_key(each.name) == name_key(entry.name)]
    if is_out := entry.role == "entered" and bool(entry.versions) and not entry.playing:
        activities = [each for each in activities if each.state == "checking"]  # The last plan may still hold it.
    view = league.view()
    bot = view.bot_of(entry) if view else None
    standing, shown, log = None, None, None
    if view and bot:
        standing, shown = view.by_name[bot.name], version_number(view, bot)
        with league.store(view) as store:
            log = read_bot_log(store, view.schedule, bot, standing)
    with league.register() as register:
        uploads = register.uploads("entry = ?", entry.id)[::-1]
        names = version_names(register, entry)

    in_runs = view.versions_of(bot.name if bot else entry.name, standing) if view else []
    played = {each.hash: (each, is_on_the_scale) for each, is_on_the_scale in in_runs}
    states = {each.version: each.state for each in activities}
    rows = [
        VersionRow(None, each.arrival.time, _UPLOAD_STATES[each.verdict], "", False, each)
        for each in uploads
        if each.verdict != "accepted"
    ]
    rows += (returns := _goings_back(entry, uploads))
    uploads = [each for each in uploads if all(each != row.report for row in returns)]
    for version in entry.versions:
        stored, is_on_the_scale = played.get(version.hash, (None, True))
        if version.is_playing:
            state = states.get(version.number, "rated")
        elif not stored:
            state = "never played"
        else:
            state = "replaced" if entry.playing or _was_replaced(version.hash, entry.name, view) else "withdrawn"
        elo, is_provisional = (stored.elo, stored.is_provisional) if stored else (None, False)
        if view and standing and version.number == shown:
            elo = standing.elo if standing.rated else None
            is_provisional = view.has_games_left(standing)
            if state == "replaced":  # The standings still hold it.
                state = "being replaced" if is_provisional else "rated"
        rating = "" if elo is None else f"{elo:.0f}{', provisional' * is_provisional}"
        rating += "" if is_on_the_scale else ", on the scale of its day"
        report = next((each for each in uploads if each.hash == version.hash and each.verdict == "accepted"), None)
        rows.append(
            VersionRow(
                version.number, version.arrival.time, state, rating, entry.is_late(version.arrival, deadline), report
            )
        )
    rows.sort(key=lambda row: (row.time, row.report.id if row.report else 0, row.number or 0), reverse=True)
    return EntrantPage(entry.name, list(map(in_words, activities)), rows, standing, shown, log, names, is_out)


def _was_replaced(content_hash: str, name: str, view: LeagueView | None) -> bool:
    """The register doesn't keep which version was withdrawn, but the runs show which ones gave way to another."""
    hashes = [row.hash for run in view.runs if (row := row_of(run.table, name))] if view else []
    return content_hash in hashes and content_hash != hashes[-1]


def _goings_back(entry: Entry, newest_first: list[Upload]) -> list[VersionRow]:
    """The same files are one version, so an upload that brings an earlier one back would otherwise leave no trace."""
    accepted = [each for each in newest_first if each.verdict == "accepted"]

    def next_number(upload: Upload) -> int:
        """The number that a version would have got, had it been new at that upload."""
        earlier = (entry.version_with(each.hash) for each in accepted if each.id < upload.id)
        return 1 + max((version.number for version in earlier if version), default=0)

    return [
        VersionRow(None, upload.arrival.time, "accepted", "", False, upload, version.number)
        for upload, before in itertools.pairwise(accepted)
        if upload.hash != before.hash
        and (version := entry.version_with(upload.hash))
        and version.number < next_number(upload)
    ]
