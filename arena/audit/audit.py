"""Audits a league as it was last run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.audit.collusion import Evidence, find_collusion
from arena.audit.copies import Originality, find_copies, given_bots
from arena.audit.cost import Cost, cost_to_others
from arena.audit.favours import Favours
from arena.audit.questions import Questionnaire
from arena.audit.same_play import PlayComparison
from arena.config.tournament import Tournament
from arena.intake.bots import Bot, name_key
from arena.intake.builds.cache import BuildCache
from arena.intake.preparation import prepare_play
from arena.register.lineup import roll_call
from arena.register.opening import open_register
from arena.sandbox.host import Host
from arena.schedule.schedule import Schedule
from arena.store import sample
from arena.store.reader import Store
from arena.terminal.progress import progress_bar

_ASKING = "Asking the bots the same turns: {n}/{total}"


class Collusion(NamedTuple):
    bots: tuple[str, str]
    evidence: list[Evidence]
    cost: Cost


@dataclass(frozen=True)
class Audit:
    bots: int
    originality: Originality
    games_read: int | None  # None at two seats, where nobody can collude
    collusion: list[Collusion]


def audit_league(
    league: Tournament, store: Store, schedule: Schedule, handed_out: Sequence[Bot], *, sandboxed: bool, progress: bool
) -> Audit:
    """`handed_out` are the organiser's own starter bots."""
    with open_register(league.paths) as register, roll_call(register, league):
        house = {name_key(entry.name) for entry in register.entries() if entry.role == "house"}
    entered = (bot for bot in schedule.bots if name_key(bot.name) not in house and not store.is_erased(bot.hash))
    bots = [Bot(bot.name, store.program(bot.hash), bot.name) for bot in entered]
    originality = check_originality(bots, handed_out, league, schedule.conditions.seed, sandboxed, progress)
    if schedule.seats == 2:
        return Audit(len(bots), originality, None, [])
    favours = Favours(schedule.conditions.rules)
    for stored, game in sample.for_audit(store, schedule):
        favours.add(game, (stored.row, game.leg))
    totals, names = store.totals(schedule), {bot.name for bot in bots}
    collusion = [
        Collusion(pair, evidence, cost_to_others(pair, schedule, totals))
        for pair, evidence in find_collusion(favours).items()
        if names.issuperset(pair)
    ]
    return Audit(len(bots), originality, favours.games, collusion)


def check_originality(
    bots: list[Bot], handed_out: Sequence[Bot], league: Tournament, seed: str, sandboxed: bool, progress: bool
) -> Originality:
    """The turns follow from the league's seed, so an audit can be repeated, and no entrant can prepare for it."""
    if not bots:
        return Originality([], [], [])
    given, cache = [*handed_out, *given_bots(bots)], BuildCache(league.paths.results, sandboxed=sandboxed)
    conditions, programs = prepare_play([*bots, *given], league, sandboxed=sandboxed, seed=seed, cache=cache)
    questionnaire, answers = Questionnaire(conditions, league.seats), {}
    with Host(sandboxed=sandboxed) as host, progress_bar(len(programs), progress, _ASKING, leave=False) as bar:
        for key, program in programs.items():
            answers[key] = [questionnaire.ask(host, program, attempt) for attempt in range(2)]
            bar.update()
    of_bots, of_given = ({bot.name: answers[bot.identity.hash] for bot in each} for each in (bots, given))
    return find_copies(bots, given, PlayComparison(of_bots, of_given, questionnaire))
