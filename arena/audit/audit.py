"""Audits a league as it was last run."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.audit.collusion import Evidence, find_collusion
from arena.audit.copies import Originality, find_copies, given_bots
from arena.audit.cost import Cost, cost_to_others
from arena.audit.favours import Favours
from arena.audit.questions import Questionnaire
from arena.audit.same_play import PlayComparison
from arena.config.tournament import Tournament
from arena.events import Counted, Listener
from arena.intake.bots import Bot, name_key
from arena.intake.builds.cache import BuildCache
from arena.intake.preparation import prepare_play
from arena.referee.block import Identity
from arena.sandbox.host import Host
from arena.schedule.schedule import Schedule
from arena.store import sample
from arena.store.reader import Store

_ASKED = "bots asked the same turns"


class Collusion(NamedTuple):
    bots: tuple[str, str]
    evidence: list[Evidence]
    cost: Cost

    @property
    def others_dice(self) -> int:
        """The lost dice that sparing moved from the two to other bots.

        A call would have cost one of the two a die for certain. What another bid would have led to isn't known.
        """
        return round(sum(found.others_dice for found in self.evidence if found.favour == "spares"))


@dataclass(frozen=True)
class Audit:
    """What an audit found. It is plain data, which can be pickled."""

    bots: int
    originality: Originality
    games_read: int | None  # None at two seats, where nobody can collude
    collusion: list[Collusion]
    versions: tuple[Identity, ...]  # of all the league's bots, at the time


def audit_league(
    league: Tournament,
    store: Store,
    schedule: Schedule,
    handed_out: Sequence[Bot],
    *,
    house_names: Collection[str],
    sandboxed: bool,
    report: Listener,
) -> Audit:
    """Look for copies and collusion among the entrants' bots.

    `handed_out` are the organiser's own starter bots. The bots in `house_names` are no entrant's, and are left out.
    """
    house = set(map(name_key, house_names))
    bots = [
        Bot(bot.name, store.program(bot.hash), bot.name)
        for bot in schedule.bots
        if name_key(bot.name) not in house and not store.is_erased(bot.hash)
    ]
    originality = check_originality(bots, handed_out, league, schedule.conditions.seed, sandboxed, report)
    if schedule.seats == 2:
        return Audit(len(bots), originality, games_read=None, collusion=[], versions=schedule.bots)
    favours = Favours(schedule.conditions.rules)
    for stored, game in sample.for_audit(store, schedule):
        favours.add(game, (stored.row, game.leg))
    totals = store.totals(schedule)
    names = {bot.name for bot in bots}
    collusion = [
        Collusion(pair, evidence, cost_to_others(pair, schedule, totals))
        for pair, evidence in find_collusion(favours).items()
        if names.issuperset(pair)
    ]
    return Audit(len(bots), originality, favours.games, collusion, schedule.bots)


def check_originality(
    bots: list[Bot], handed_out: Sequence[Bot], league: Tournament, seed: str, sandboxed: bool, report: Listener
) -> Originality:
    """Ask every bot the same turns, and compare their answers and their source.

    The turns follow from the league's seed, so an audit can be repeated, and no entrant can prepare for it.
    """
    if not bots:
        return Originality(copies=[], followers=[], too_few_answers=[])
    given = [*handed_out, *given_bots(bots)]
    cache = BuildCache(league.paths.results, sandboxed=sandboxed)
    conditions, programs = prepare_play([*bots, *given], league, sandboxed=sandboxed, seed=seed, cache=cache)
    questionnaire = Questionnaire(conditions, league.seats)
    answers = {}
    with Host(sandboxed=sandboxed) as host:
        report(Counted(_ASKED, 0, len(programs)))
        for bot_hash, program in programs.items():
            answers[bot_hash] = [questionnaire.ask(host, program, attempt) for attempt in range(2)]
            report(Counted(_ASKED, len(answers), len(programs)))
    answers_of_bots = {bot.name: answers[bot.identity.hash] for bot in bots}
    answers_of_given = {bot.name: answers[bot.identity.hash] for bot in given}
    return find_copies(bots, given, PlayComparison(answers_of_bots, answers_of_given, questionnaire))
