"""All that an entrant's own page shows of their bot."""

from typing import NamedTuple

from arena.contests.league.standings import Standing
from arena.intake.bots import name_key
from arena.league import OpenLeague
from arena.operations.entrant.own_work import version_names
from arena.referee.block import Identity
from arena.register.attachments import contents_of
from arena.register.ledger.work import Attempt, Version, Work
from arena.report.bot_log import BotLog, read_bot_log
from arena.report.one_scale import row_of
from arena.report.standings import with_margin
from arena.store.reader import Version as PlayedVersion
from arena.text import timestamp
from arena.web.server.activity import in_words, version_number
from arena.web.server.live import LiveLeague
from arena.web.site.view import LeagueView

_UPLOAD_STATES = {"waiting": "being checked", "unchecked": "not checked yet", "refused": "refused"}
_MOST_REFUSED = 50  # The page shows the latest. The others keep their reports' addresses.


class ReportLink(NamedTuple):
    hand_in: int
    address: str
    sent_as: str


class VersionRow(NamedTuple):
    """A version, or an upload that hasn't become one."""

    number: int | None
    time: str
    state: str
    report: ReportLink
    rating: str = ""
    late: bool = False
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


def entrant_page(live: LiveLeague, league: OpenLeague, work: Work) -> EntrantPage:
    entry = work.entry
    activities = [activity for activity in live.activities() if name_key(activity.name) == name_key(entry.name)]
    is_out = bool(work.versions) and not work.playing
    if is_out:  # The last plan may still hold it.
        activities = [activity for activity in activities if activity.state == "checking"]
    view = live.view()
    bot = own_bot(view, work) if view else None
    standing = shown = log = None
    if view and bot:
        standing = view.by_name[bot.name]
        shown = version_number(view, bot)
        with live.store(view) as store:
            log = read_bot_log(store, view.schedule, bot, standing)

    states = {activity.version: activity.state for activity in activities}
    rows = _Rows(league, work, view, standing, shown)
    all_rows = [*rows.of_uploads(), *rows.of_goings_back()]
    all_rows += [rows.of_version(version, states.get(version.number, "rated")) for version in work.versions]
    all_rows.sort(key=lambda row: (row.time, row.report.hand_in), reverse=True)
    now = [in_words(activity) for activity in activities]
    return EntrantPage(entry.name, now, all_rows, standing, shown, log, version_names(work), is_out)


def version_ratings(view: LeagueView | None, league: OpenLeague, work: Work) -> dict[int, str]:
    """Give each version's rating by its number, in the words of the entrant's page. It is empty if there is none."""
    bot = own_bot(view, work) if view else None
    rows = _Rows(league, work, view, None, None)
    if view and bot:
        rows = _Rows(league, work, view, view.by_name[bot.name], version_number(view, bot))
    return {version.number: rows.of_version(version, "rated").rating for version in work.versions}


def own_bot(view: LeagueView, work: Work) -> Identity | None:
    """Find an entry's bot in the last run. That of a claim may have been a student's, before the two were parted."""
    bot = view.bot_of(work.entry)
    if bot and all(person.is_unconfirmed for person in work.entry.people):
        return bot if any(version.hash == bot.hash for version in work.versions) else None
    return bot


class _Rows:
    def __init__(
        self, league: OpenLeague, work: Work, view: LeagueView | None, standing: Standing | None, shown: int | None
    ) -> None:
        self._league = league
        self._work = work
        self._view = view
        self._standing = standing
        self._shown = shown
        in_runs = view.versions_of(standing.name if standing else work.entry.name, standing) if view else []
        self._played = {played.hash: played for played, _ in in_runs}
        self._off_the_scale = {played.hash for played, is_on_the_scale in in_runs if not is_on_the_scale}

    def of_uploads(self) -> list[VersionRow]:
        attempts = self._work.attempts
        refused = [attempt for attempt in attempts if attempt.state == "refused"][-_MOST_REFUSED:]
        waiting = [attempt for attempt in attempts if attempt.is_open]
        return [self._row(attempt, _UPLOAD_STATES[attempt.state]) for attempt in refused + waiting]

    def of_goings_back(self) -> list[VersionRow]:
        """The same files are one version, so an upload that brings one back would otherwise leave no trace."""
        rows = []
        seen: list[str | None] = []
        for attempt in self._accepted():
            version = self._work.version_with(attempt.digest)
            if version and attempt.digest in seen and attempt.digest != seen[-1]:
                rows.append(self._row(attempt, "accepted")._replace(goes_back_to=version.number))
            seen.append(attempt.digest)
        return rows

    def of_version(self, version: Version, state_if_playing: str) -> VersionRow:
        played = self._played.get(version.hash or "")
        state = state_if_playing if version == self._work.playing else self._state_of_a_past_one(version, played)
        is_shown = version.number == self._shown
        if self._view and self._standing and is_shown and state == "replaced":  # The standings still hold it.
            state = "being replaced" if self._view.has_games_left(self._standing) else "rated"
        is_unrated = is_shown and self._standing and not self._standing.rated
        rating = self._rating_of(played) if played and not is_unrated else ""
        first = next(attempt for attempt in self._accepted() if attempt.digest == version.digest)
        return self._row(first, state)._replace(
            number=version.number,
            time=timestamp(version.arrival.arrived),
            rating=rating,
            late=version.is_late,
        )

    def _rating_of(self, played: PlayedVersion) -> str:
        if played.elo is None or played.low is None or played.high is None:
            return ""
        if played.low == played.high:
            words = [f"{played.elo:.0f}", "as a copy of the anchor"]
        else:
            words = [with_margin(played.elo, played.low, played.high)]
        if played.is_provisional:
            words.append("provisional")
        if played.hash in self._off_the_scale:
            words.append("on the scale of its day")
        return ", ".join(words)

    def _state_of_a_past_one(self, version: Version, played: PlayedVersion | None) -> str:
        if self._work.is_shut_out(version.arrival):
            return "kept, and needs an extension"
        if not played:
            return "never played"
        runs = self._view.runs if self._view else []
        rows = [row_of(run.table, self._work.entry.name) for run in runs]
        hashes = [row.hash for row in rows if row]
        gave_way = version.hash in hashes and version.hash != hashes[-1]
        return "replaced" if self._work.playing or gave_way else "withdrawn"

    def _accepted(self) -> list[Attempt]:
        return [attempt for attempt in self._work.attempts if attempt.state == "accepted"]

    def _row(self, attempt: Attempt, state: str) -> VersionRow:
        hand_in = attempt.hand_in
        link = ReportLink(hand_in.id, hand_in.address, contents_of(self._league.register, hand_in).sent_as)
        return VersionRow(None, timestamp(hand_in.arrived), state, link)
