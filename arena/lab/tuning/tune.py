"""Spends most of a budget of games on a search, and the rest on measuring its choice on fresh dice."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

import arena
from arena.config.params import Param
from arena.config.tournament import Tournament
from arena.engine.engine import Engine, local_engine
from arena.errors import ArenaError
from arena.events import Interim, Listener, Notice
from arena.game import Rules
from arena.game.dice import derive
from arena.intake.bots import Bot
from arena.intake.check.incidents import describe_incident
from arena.intake.preparation import prepare_play
from arena.lab.duels.contest import Contest, play
from arena.lab.duels.duel import Duel
from arena.lab.duels.field import Field
from arena.lab.remedies import AllowMoreGames
from arena.lab.tuning.checkpoint import Checkpoint, SearchSoFar
from arena.lab.tuning.ranges import Range
from arena.lab.tuning.search import LEAST_GENERATIONS, POPULATION, Generation, Point, Search, divide_budget
from arena.referee.block import Conditions, match_key
from arena.text import plural

_SHARE_TO_MEASURE = 0.2
_MOSTLY = 0.9


@dataclass(frozen=True)
class Tuning:
    bot: Bot
    ranges: list[Range]
    rivals: list[Bot]  # Without any, the bot plays its own defaults.
    seats: int
    games: int
    league: Tournament | None
    seed: str | None
    sandboxed: bool
    jobs: int
    rules: Rules | None = None  # in place of the league's


@dataclass(frozen=True)
class Tuned:
    params: dict[str, Param]
    games: int
    measurement: Duel  # A has the params, and B the defaults.


class Tuner:
    def __init__(self, request: Tuning, report: Listener) -> None:
        self._request = request
        self._report = report
        self._engine: Engine
        self._last_candidate = request.bot.identity
        self._field = Field(request.rivals or [request.bot], request.seats)
        self._games_a_deal = len(self._field.groups) * request.seats
        to_search = round(request.games * (1 - _SHARE_TO_MEASURE))
        self._generations, self._deals = divide_budget(to_search, self._games_a_deal)
        if not self._generations:
            least = round(LEAST_GENERATIONS * POPULATION * self._games_a_deal / (1 - _SHARE_TO_MEASURE))
            message = f"this search needs {plural(least, 'game')} at the very least, and thousands to find much"
            raise ArenaError(message, AllowMoreGames(least))
        self._games = 0

    def run(self) -> Tuned:
        request, bots = self._request, [self._request.bot, *self._field.bots]
        conditions, self._programs = prepare_play(
            bots, request.league, sandboxed=request.sandboxed, seed=request.seed, rules=request.rules
        )
        asked = request.ranges, request.seats, request.games, request.seed, repr(conditions), arena.__version__
        checkpoint = Checkpoint([*asked, [bot.identity for bot in bots]])
        progress = checkpoint.read() or SearchSoFar(conditions.seed)
        conditions = msgspec.structs.replace(conditions, seed=progress.seed)
        with local_engine(
            self._programs, conditions, request.seats, request.jobs, self._report, deals=self._deals
        ) as self._engine:
            params = self._search(conditions, progress, checkpoint)
            measurement = self._measure(params, _with_other_dice(conditions, "measurement"))
        checkpoint.remove()
        return Tuned(params, self._games + measurement.games, measurement)

    def _search(self, conditions: Conditions, progress: SearchSoFar, checkpoint: Checkpoint) -> dict[str, Param]:
        seed = int.from_bytes(derive(match_key(conditions, ()), "search")[:4])
        search, done = Search(len(self._request.ranges), seed, progress.generations), len(progress.generations)
        if done:
            self._report(Notice(f"Going on from generation {done} of {self._generations}."))
        for number in range(done, self._generations + 1):
            self._games = number * POPULATION * self._deals * self._games_a_deal
            best = " ".join(f"{name}={value}" for name, value in self._params(search.choice()).items())
            self._report(Interim(f"so far {best}" if number else "searching"))
            if number < self._generations:
                points = search.ask()
                generation = Generation(points, self._scores(points, _with_other_dice(conditions, f"{number}")))
                search.tell(generation)
                progress.generations.append(generation)
                checkpoint.write(progress)
        return self._params(search.choice())

    def _params(self, point: Point) -> dict[str, Param]:
        return {each.name: each.at(position) for each, position in zip(self._request.ranges, point, strict=False)}

    def _variant(self, params: dict[str, Param]) -> Bot:
        """Its program needs no other build."""
        bot, built = self._request.bot.with_params(params), self._programs[self._request.bot.identity.hash]
        self._programs[bot.identity.hash] = built.with_params(bot.program.params)
        return bot

    def _scores(self, points: list[Point], conditions: Conditions) -> list[float]:
        """All candidates get the same dice, so that luck decides less of their order. Twins are played once."""
        candidates = [self._variant(self._params(point)) for point in points]
        by_identity = {candidate.identity: Contest([candidate], self._field) for candidate in candidates}
        contests = list(by_identity.values())
        for contest in contests:
            self._engine.paces.liken(contest.sides[0].bot.identity, self._last_candidate)
        self._last_candidate = contests[0].sides[0].bot.identity
        games_later = self._request.games - self._games - len(points) * self._deals * self._games_a_deal
        for _ in play(contests, self._engine, conditions, self._deals, games_later=games_later):
            pass
        self._refuse_broken(contests)
        return [by_identity[candidate.identity].ahead.shares[0] for candidate in candidates]

    def _refuse_broken(self, contests: Sequence[Contest]) -> None:
        """Params with which a bot faults are just bad ones. But if it always faults, there is nothing to compare."""
        for position, bot in enumerate([self._request.bot, *self._field.bots]):
            players = [contest.players[position] for contest in contests]
            if sum(player.faults for player in players) > _MOSTLY * sum(player.games for player in players):
                incident = next(player.first_incident for player in players if player.first_incident)
                evidence = describe_incident(incident, bot.program)
                raise ArenaError(f"{bot.origin} faults in nearly every game, so nothing can be tuned.\n{evidence}")

    def _measure(self, params: dict[str, Param], conditions: Conditions) -> Duel:
        field = self._field if self._request.rivals or self._request.seats > 2 else None
        duel = Duel(self._variant(params), self._request.bot, field, is_length_fixed=True)
        deals = max(1, (self._request.games - self._games) // duel.games_a_deal)
        self._report(Interim("measuring the choice"))
        for _ in play([duel], self._engine, conditions, deals):
            pass
        return duel


def _with_other_dice(conditions: Conditions, purpose: str) -> Conditions:
    return msgspec.structs.replace(conditions, seed=f"{conditions.seed} {purpose}")
