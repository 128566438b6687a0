"""Spends most of a budget of games on a search, and the rest on measuring its choice on fresh dice."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

import arena
from arena.author.duels.contest import Contest
from arena.author.duels.direct import DirectDuel
from arena.author.duels.gauntlet import Field, Gauntlet, points_of_first
from arena.author.preparation import prepare_play
from arena.author.tuning.checkpoint import Checkpoint, Progress
from arena.author.tuning.ranges import Range
from arena.author.tuning.search import LEAST_GENERATIONS, POPULATION, Generation, Point, Search, divide_budget
from arena.config.params import Param
from arena.config.tournament import Tournament
from arena.entrants.bots import Bot
from arena.errors import ArenaError
from arena.game.dice import derive
from arena.referee.block import Block, Conditions, Identity, block_sizes, match_key
from arena.referee.records import Notes, Record
from arena.report.incidents import describe_incident
from arena.sandbox.program import Program
from arena.store.codec import unpack
from arena.store.packing import PackedBlock, faults_by_bot
from arena.store.tallies import places_by_bot
from arena.workers.in_order import play_in_order

_SHARE_TO_MEASURE = 0.2
_MOSTLY = 0.9


@dataclass(frozen=True)
class Request:
    bot: Bot
    ranges: list[Range]
    rivals: list[Bot]  # Without any, the bot plays its own defaults.
    seats: int
    games: int
    league: Tournament | None
    seed: str | None
    sandboxed: bool
    jobs: int


@dataclass(frozen=True)
class Tuned:
    params: dict[str, Param]
    games: int
    measurement: Contest  # A has the params, and B the defaults.


class Tuner:
    """`on_progress` is told the games played so far, and what is being done."""

    def __init__(self, request: Request, say: Callable[[str], None], on_progress: Callable[[int, str], None]) -> None:
        self._request, self._say, self._on_progress = request, say, on_progress
        self._field = Field(request.rivals or [request.bot], request.seats)
        self._games_a_deal = len(self._field.groups) * request.seats
        to_search = round(request.games * (1 - _SHARE_TO_MEASURE))
        self._generations, self._deals = divide_budget(to_search, self._games_a_deal)
        if not self._generations:
            least = round(LEAST_GENERATIONS * POPULATION * self._games_a_deal / (1 - _SHARE_TO_MEASURE))
            raise ArenaError(f"this search needs --games {least} at the very least, and thousands to find much")
        self._games = 0

    def run(self) -> Tuned:
        request, bots = self._request, [self._request.bot, *self._field.bots]
        conditions, self._programs = prepare_play(bots, request.league, sandboxed=request.sandboxed, seed=request.seed)
        asked = request.ranges, request.seats, request.games, request.seed, repr(conditions), arena.__version__
        checkpoint = Checkpoint([*asked, [bot.identity for bot in bots]])
        progress = checkpoint.read() or Progress(conditions.seed)
        conditions = msgspec.structs.replace(conditions, seed=progress.seed)
        params = self._search(self._field.conditions(conditions), progress, checkpoint)
        measurement = self._measure(params, _with_other_dice(conditions, "measurement"))
        checkpoint.remove()
        return Tuned(params, self._games + measurement.games, measurement)

    def _search(self, conditions: Conditions, progress: Progress, checkpoint: Checkpoint) -> dict[str, Param]:
        seed = int.from_bytes(derive(match_key(conditions, ()), "search")[:4])
        search, done = Search(len(self._request.ranges), seed, progress.generations), len(progress.generations)
        if done:
            self._say(f"Going on from generation {done} of {self._generations}.")
        for number in range(done, self._generations + 1):
            self._games = number * POPULATION * self._deals * self._games_a_deal
            best = " ".join(f"{name}={value}" for name, value in self._params(search.choice()).items())
            self._on_progress(self._games, f"so far {best}" if number else "searching")
            if number < self._generations:
                points = search.ask()
                generation = Generation(points, self._scores(points, _with_other_dice(conditions, f"{number}")))
                search.tell(generation)
                progress.generations.append(generation)
                checkpoint.write(progress)
        return self._params(search.choice())

    def _params(self, point: Point) -> dict[str, Param]:
        return {each.name: each.at(position) for each, position in zip(self._request.ranges, point, strict=False)}

    def _variant(self, params: dict[str, Param]) -> tuple[Bot, dict[str, Program]]:
        """With its program, which needs no other build."""
        bot = self._request.bot.with_params(params)
        return bot, {bot.identity.hash: self._programs[self._request.bot.identity.hash].with_params(bot.program.params)}

    def _scores(self, points: list[Point], conditions: Conditions) -> list[float]:
        """All candidates get the same dice, so that luck decides less of their order."""
        variants = [self._variant(self._params(point)) for point in points]
        programs = self._programs | {key: program for _, each in variants for key, program in each.items()}
        tables = [(Identity("A", bot.identity.hash), *group) for bot, _ in variants for group in self._field.groups]
        blocks = [Block(conditions, table, *each) for table in tables for each in block_sizes(self._deals)]
        playing = play_in_order(blocks, programs, self._request.jobs, sandboxed=conditions.sandboxed)
        with contextlib.closing(playing):
            played = list(self._counted(playing))
        self._refuse_broken(played)
        points_won = [
            points_of_first(places_by_bot(block, unpack(each.games, list[Record]))).sum() for block, each in played
        ]
        return list(np.reshape(points_won, (len(points), -1)).sum(axis=1).tolist())

    def _counted(self, playing: Iterator[tuple[Block, PackedBlock]]) -> Iterator[tuple[Block, PackedBlock]]:
        for block, packed in playing:
            self._games += block.games
            self._on_progress(self._games, "")
            yield block, packed

    def _refuse_broken(self, played: Sequence[tuple[Block, PackedBlock]]) -> None:
        """Params with which a bot faults are just bad ones. But if it always faults, there is nothing to compare."""
        for position, bot in enumerate([self._request.bot, *self._field.bots]):
            name = bot.name if position else "A"
            seats = [(each, seat) for each in played for seat, other in enumerate(each[0].bots) if other.name == name]
            faults = sum(faults_by_bot(*each)[seat] for each, seat in seats)
            if faults > _MOSTLY * sum(block.games for (block, _), _ in seats):
                notes = ((seat, notes) for (_, packed), seat in seats for notes in unpack(packed.notes, list[Notes]))
                incident = next(
                    itertools.chain.from_iterable(each.incidents for seat, each in notes if each.bot == seat)
                )
                evidence = describe_incident(incident, bot.program)
                raise ArenaError(f"{bot.origin} faults in nearly every game, so nothing can be tuned.\n{evidence}")

    def _measure(self, params: dict[str, Param], conditions: Conditions) -> Contest:
        (tuned, program), defaults = self._variant(params), self._request.bot
        duel: Contest
        if self._request.rivals or self._request.seats > 2:
            duel = Gauntlet(tuned, defaults, self._field, 0, is_length_fixed=True)
        else:
            duel = DirectDuel(tuned, defaults, 0, is_length_fixed=True)
        deals = max(1, (self._request.games - self._games) // duel.games_a_deal)
        for _ in duel.play(conditions, self._programs | program, deals, self._request.jobs):
            self._on_progress(self._games + duel.games, "measuring the choice")
        return duel


def _with_other_dice(conditions: Conditions, purpose: str) -> Conditions:
    return msgspec.structs.replace(conditions, seed=f"{conditions.seed} {purpose}")
