"""All that an entrant's own page shows of their bot."""

from typing import NamedTuple

from arena.entrants.bots import name_key
from arena.league.standings import Standing
from arena.referee.block import Identity
from arena.report.bot_log import BotLog, read_bot_log
from arena.season.reports import Report
from arena.store.reader import Version
from arena.web.server.activity import in_words, version_number
from arena.web.server.live import LiveLeague


class Row(NamedTuple):
    """A version, or an upload that didn't become one."""

    number: int | None
    time: str
    state: str
    rating: str
    report: str | None  # its id


class EntrantPage(NamedTuple):
    name: str
    now: list[str]  # sentences on what is happening to it
    rows: list[Row]  # the newest first
    standing: Standing | None
    version_shown: int | None  # that of the standing and the log
    log: BotLog | None


def entrant_page(league: LiveLeague, name: str) -> EntrantPage:
    activities = [each for each in league.activities() if name_key(each.name) == name_key(name)]
    pages = league.reading().pages
    view = pages.view if pages else None
    bot = view.schedule.find_bot(name) if view else None
    standing, shown, log = None, None, None
    if view and bot:
        standing, shown = view.by_name[bot.name], version_number(view, bot)
        with league.store() as store:
            log = read_bot_log(store, view.schedule, bot, standing)

    reports = league.reports.of(name)
    versions = view.versions.get(name_key(name), []) if view else []
    is_unfinished = bool(view and standing and standing.games < view.schedule.games_of(standing.name))
    states = {shown: "being replaced" if is_unfinished else "rated"} | {each.version: each.state for each in activities}
    rows = [_version_row(each, states, standing if each.number == shown else None, reports) for each in versions]
    for position, report in enumerate(reports):
        if not report.accepted:
            rows.append(Row(None, report.time, "refused", "", report.id))
        elif all(report.hash != each.hash for each in versions):
            number = version_number(view, Identity(name, report.hash or ""))
            is_waiting = number in states and not any(later.accepted for later in reports[:position])
            rows.append(
                Row(
                    number if is_waiting else None,
                    report.time,
                    "waiting" if is_waiting else "never played",
                    "",
                    report.id,
                )
            )
    rows.sort(key=lambda row: row.time, reverse=True)
    checking = [Row(None, "", "being checked", "", None) for each in activities if each.state == "checking"]
    return EntrantPage(name, list(map(in_words, activities)), checking + rows, standing, shown, log)


def _version_row(
    version: Version, states: dict[int | None, str], current: Standing | None, reports: list[Report]
) -> Row:
    state = states.get(version.number, "replaced")
    elo = (current.elo if current.rated else None) if current else version.elo
    is_provisional = state != "rated" if current else version.is_provisional
    rating = "" if elo is None else f"{elo:.0f}{', provisional' * is_provisional}"
    report = next((each for each in reports if each.hash == version.hash and each.accepted), None)
    return Row(version.number, version.entered, state, rating, report.id if report else None)
