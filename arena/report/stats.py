"""One bot's statistics beside the field's, with its faults and its versions."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from arena.config.paths import LeaguePaths
from arena.config.yaml_file import suggestion
from arena.entrants.bots import name_key
from arena.errors import ArenaError
from arena.league.standings import Standing, Standings, compute_standings
from arena.referee.block import Identity, game_id
from arena.referee.records import Incident, Notes
from arena.report.formats import percent, text_table
from arena.report.habit_sample import HabitSample
from arena.report.habits import LOSSES, ODDS_BANDS, Habits
from arena.report.incidents import describe_incident, describe_usage, log_tail
from arena.report.standings import caveats, elo_text, fault_summary
from arena.schedule.schedule import Schedule
from arena.store.games import games_in
from arena.store.reader import Store, StoredBlock, Version
from arena.text import last_line, listing, to_the_minute

_INCIDENTS_SHOWN = 3


def render_stats(store: Store, schedule: Schedule, name: str, paths: LeaguePaths) -> str:
    bot = schedule.find_bot(name)
    versions = store.versions().get(name_key(name), [])
    if bot is None and versions:
        return f"{name} is no longer in the league.\n\n{_versions(versions, None)}"
    if bot is None:
        fix = suggestion(name, [bot.name for bot in schedule.bots])
        raise ArenaError(f"the league, as it was last run, has no bot named '{name}'; {fix}")
    standings = compute_standings(store, schedule)
    row = next(row for row in standings.bots if row.name == bot.name)
    blocks = list(store.counted_blocks(schedule, schedule.matches_of(bot.name)))
    sample = HabitSample(schedule)
    own, field = sample.own(store, bot.name), sample.field(store, without=bot.name)
    heading = [
        f"{bot.name}: rank {row.rank} of {len(standings.bots)}, Elo {elo_text(row)}, "
        f"won {row.wins:,} of {row.games:,} games ({percent(row.wins, row.games)})",
        *caveats(standings),
        "Field is the same figure for all the other bots together.",
        *([f"Its moves are counted in a sample of {own.games:,} games."] if own.games < row.games else []),
    ]
    notes = [(stored, each) for stored in blocks for each in notes_of(store, stored, bot)]
    sections = [
        "\n".join(heading),
        *_play(own, field),
        _rivals(store, standings, row, blocks),
        describe_usage([each for _, each in notes], schedule.conditions.limits),
        f"{fault_summary(row)}." if row.faults else "",
        *(group.as_text() for group in fault_groups(store, row, bot, notes)),
        "\n".join(log_tail(latest_log(notes), lines=10)),
        _versions(versions, bot),
        f"To see a game: {paths.command('replay', 'GAME')}",
    ]
    return "\n\n".join(filter(None, sections))


def notes_of(store: Store, stored: StoredBlock, bot: Identity) -> list[Notes]:
    """Only this bot's: the notes of a block also hold its rivals' logs."""
    return [each for each in store.notes(stored) if stored.block.bots[each.bot] == bot]


def latest_log(notes: Sequence[tuple[StoredBlock, Notes]]) -> str:
    return next((each.log for _, each in reversed(notes) if each.log.strip()), "")


def _play(own: Habits, field: Habits) -> Iterator[str]:
    def both(share: Callable[[Habits], tuple[int, int]]) -> list[str]:
        return [percent(*share(own)), percent(*share(field))]

    def loss_row(cause: str) -> list[str]:
        return [LOSSES[cause], f"{own.dice_lost[cause]:,}", *both(lambda h: (h.dice_lost[cause], h.dice_lost.total()))]

    def odds_row(band: int) -> list[str]:
        called = both(lambda h: (h.challenged[band], h.faced[band]))
        right = both(lambda h: (h.challenged_rightly[band], h.challenged[band]))
        return [ODDS_BANDS[band], f"{own.faced[band]:,}", *called, *right]

    def dice_row(dice: int) -> list[str]:
        lost = both(lambda h: (h.losses_by_dice[dice], h.rounds_by_dice[dice]))
        return [str(dice), f"{own.rounds_by_dice[dice]:,}", *lost]

    yield text_table(["It lost a die because", "Dice", "Share", "Field"], list(map(loss_row, LOSSES)), "lrrr")
    moves = [
        ["bids that were false", f"{own.false_bids:,}", *both(lambda h: (h.false_bids, h.bids))],
        ["bids under 50% by its own dice", f"{own.long_shots:,}", *both(lambda h: (h.long_shots, h.bids))],
        ["spot ons that were right", f"{own.right_spot_ons:,}", *both(lambda h: (h.right_spot_ons, h.spot_ons))],
    ]
    yield text_table(["Its moves", "Times", "Share", "Field"], moves, "lrrr")
    header = ["Odds of the bid it faced", "Times", "Challenged", "Field", "Rightly", "Field"]
    yield text_table(header, list(map(odds_row, range(len(ODDS_BANDS)))), "lrrrrr")
    by_dice = list(map(dice_row, sorted(own.rounds_by_dice, reverse=True)))
    yield text_table(["Dice left", "Rounds", "Lost a die", "Field"], by_dice, "lrrr")


def _rivals(store: Store, standings: Standings, row: Standing, blocks: list[StoredBlock]) -> str:
    rows = []
    points, games = standings.pair_points[row.rank - 1], standings.pair_games[row.rank - 1]
    for rival, won, played in zip(standings.bots, points, games, strict=True):
        if played:
            shared = (stored for stored in blocks if any(bot.name == rival.name for bot in stored.block.bots))
            lost = (
                game.id
                for game in (games_in(store, itertools.islice(shared, 3)) if won < played else ())
                if game.places[game.bots.index(row.name)] > game.places[game.bots.index(rival.name)]
            )
            rows.append([rival.name, f"{played:,}", percent(won, played), next(lost, "-")])
    return text_table(["Rival", "Games", "Finished ahead", "A game that it lost"], rows, "lrrl")


def incidents_with_ids(notes: Sequence[tuple[StoredBlock, Notes]]) -> list[tuple[str, Incident]]:
    return [
        (game_id(stored.match, incident.deal, each.leg), incident)
        for stored, each in notes
        for incident in each.incidents
    ]


class FaultGroup(NamedTuple):
    """Faults that look alike: the ids of some of their games, and the evidence from the first."""

    games: list[str]
    evidence: str

    def as_text(self) -> str:
        return f"In {'games' if len(self.games) > 1 else 'game'} {listing(self.games)}:\n{self.evidence}"


def fault_groups(
    store: Store, row: Standing, bot: Identity, notes: list[tuple[StoredBlock, Notes]]
) -> list[FaultGroup]:
    alike: dict[tuple[str, str], list[tuple[str, Incident]]] = {}
    for identity, incident in incidents_with_ids(notes):
        last_words = last_line(incident.log) if incident.kind in ("start", "crash") else ""
        alike.setdefault((incident.detail, last_words.partition(":")[0][:40]), []).append((identity, incident))
    program = store.program(bot.hash)
    commonest = sorted(alike.values(), key=len, reverse=True)[: max(_INCIDENTS_SHOWN, len(row.faults_by_kind))]
    return [FaultGroup([game for game, _ in group[:5]], describe_incident(group[0][1], program)) for group in commonest]


def _versions(versions: list[Version], current: Identity | None) -> str:
    rows = [
        [
            f"{each.number}{' (current)' if current and each.hash == current.hash else ''}",
            each.hash[:12],
            to_the_minute(each.entered),
            "unrated"
            if None in (each.elo, each.low, each.high)
            else f"{each.elo:.0f} ({each.low:.0f} to {each.high:.0f}){', provisional' * each.is_provisional}",
            f"{each.games or 0:,}",
        ]
        for each in versions
    ]
    return text_table(["Version", "Hash", "Entered (UTC)", "Elo that it had", "Games"], rows, "lllrr")
