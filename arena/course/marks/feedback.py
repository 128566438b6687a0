"""A student's feedback, as data. It is kept as it was given, so no later game changes what it says.

These shapes are stored, and so are those of their fields: add a field only at the end, with a default.
"""

import contextlib
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import Struct

from arena.contests.final.games import counting_games_of, games_of_a_verdict, verdict_against
from arena.contests.league.standings import compute_standings, rivals_of
from arena.course.marks.grades import Grade, Status
from arena.course.marks.grading import Grades
from arena.course.marks.grounds import Ground, grounds_of
from arena.course.marks.results import Place, Result
from arena.course.marks.verdicts import Beats
from arena.intake.bots import name_key
from arena.lab.review.review import review_bot
from arena.lab.review.words import ReviewInWords, in_words
from arena.referee.block import Identity
from arena.register.attachments import EarlierPage
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Person
from arena.report.bot_log import BotLog, read_bot_log
from arena.report.habits import Comparison, HabitSample, compare_habits
from arena.report.replay import render_replay
from arena.schedule.schedule import Schedule
from arena.store.games import find_game, played_game
from arena.store.reader import Store

# A submitted bot goes by its entry's id, so that a rename or an erasure reaches every page. A listed one has its name.
BotReference = int | str
_OWN_BOT = "Your bot"


class MarkLine(Struct, frozen=True):
    kind: str
    points: float
    out_of: float
    why: str
    baseline: BotReference | None = None


class GameSet(Struct, frozen=True):
    """The games behind one figure."""

    rival: BotReference
    is_for_a_verdict: bool
    blocks: list[int]  # their rows in the results


class OwnMark(Struct, frozen=True):
    reason: str
    computed: float | None


class Rating(Struct, frozen=True):
    bot: BotReference
    version: int | None
    rank: int
    bots: int
    place: Place | None
    elo: float
    low: float
    high: float
    games: int
    wins: int
    faults: int
    beats: list[tuple[BotReference, Beats]]


class RivalScore(NamedTuple):
    rival: BotReference
    points: float
    games: int


class Play(Struct, frozen=True):
    """What a bot's games show."""

    rivals: list[RivalScore]
    habits: dict[str, list[Comparison]]
    review: ReviewInWords
    log: BotLog

    def games_named(self) -> list[str]:
        of_leaks = [example.game for leak in self.review.leaks for example in leak.examples]
        of_faults = [game for group in self.log.faults for game in group.games]
        return list(dict.fromkeys(of_leaks + of_faults))


class ToldGame(Struct, frozen=True):
    id: str
    rivals: dict[str, BotReference]  # by what the story calls them
    story: str


class Feedback(Struct, frozen=True, tag="feedback", kw_only=True):
    league: str
    student: str | None  # None for somebody who goes by their bot's name
    bot: BotReference
    status: Status
    is_late: bool
    is_of_a_final: bool
    is_provisional: bool
    comments: list[str]
    comments_of_mates: dict[int, str] = {}  # those of them that are a team-mate's, and go if that person is erased
    out_of: float | None  # None if the league gives no marks
    mark: float | None
    lines: list[MarkLine]
    is_held_back: bool  # A question has still to be settled.
    rating: Rating | None
    refusal: str | None
    play: Play | None
    games: list[ToldGame] = []  # only for a file, which has no viewer
    final: int | None = None
    own_mark: OwnMark | None = None  # if the teacher gave the mark
    grounds: list[Ground] = []
    game_sets: list[GameSet] = []  # only for the site

    def game_set(self, rival: BotReference, *, for_a_verdict: bool) -> int | None:
        """Give the number, from 1, of the games with a rival."""
        kinds = [(games.rival, games.is_for_a_verdict) for games in self.game_sets]
        return kinds.index((rival, for_a_verdict)) + 1 if (rival, for_a_verdict) in kinds else None


StoredFeedback = Feedback | EarlierPage


class _Field:
    """The league's games, or those of a final."""

    def __init__(self, store: Store, schedule: Schedule) -> None:
        self.standings = compute_standings(store, schedule)
        self.habits = HabitSample(schedule)


class FeedbackWriter:
    def __init__(self, grades: Grades, ledger: Ledger, store: Store, *, with_code: bool) -> None:
        self._grades = grades
        self._ledger = ledger
        self._store = store
        self._with_code = with_code
        self._entry_ids = {name_key(entry.key): entry.id for entry in ledger.all_entries.values() if entry.key}
        self._fields: dict[int, _Field] = {}  # by the identity of the schedule, which is slow to hash
        self._plays: dict[tuple[int, str], Play] = {}  # by that, and the bot's name

    def feedback_for(self, grade: Grade, *, with_games: bool = False) -> Feedback:
        grades, person, result = self._grades, grade.person, grade.result
        comments = [self._ledger.class_comment, *(person.comments() if person else [])]
        parts = grade.computed.parts if grade.computed and not grade.questions else []
        play = None
        if result:
            with counting_games_of(self._store, result.part) if result.part else contextlib.nullcontext():
                play = self._play(result)
        computed = grade.computed.points if grade.computed and parts else None
        games = [self._tell(game, result) for game in play.games_named()] if with_games and play and result else []
        return Feedback(
            league=grades.league,
            student=person.name if person and not person.is_nameless else None,
            bot=person.entry.id if person else grade.bot,
            status=grade.status,
            is_late=grade.late,
            is_of_a_final=grades.final is not None,
            is_provisional=not grades.is_finished,
            comments=[comment.text for comment in comments if comment and comment.text],
            comments_of_mates=_comments_of_mates(person) if person else {},
            out_of=grades.scheme.out_of if grades.scheme else None,
            mark=grade.mark,
            lines=[MarkLine(*part[:4], part.baseline and self._reference(part.baseline)) for part in parts],
            is_held_back=bool(grade.questions) and not grade.override,
            rating=self._rating(grade, result) if result and result.row.rated else None,
            refusal=grades.refusal_of(grade),
            play=play,
            games=games,
            final=grades.final.number if grades.final else None,
            own_mark=OwnMark(grade.override.reason, computed) if grade.override else None,
            grounds=grounds_of(grade),
            game_sets=[] if with_games else self.game_sets_for(grade),
        )

    def game_sets_for(self, grade: Grade) -> list[GameSet]:
        """Give only the `game_sets` of their feedback. That is quick, since it needs no review."""
        result = grade.result
        if result is None:
            return []
        with counting_games_of(self._store, result.part) if result.part else contextlib.nullcontext():
            return self._game_sets(result)

    def _game_sets(self, result: Result) -> list[GameSet]:
        """Find the games with each rival, and those behind each verdict, which in a final are more."""
        with_rival: dict[str, list[int]] = defaultdict(list)
        for stored in self._store.blocks_of(result.schedule, result.bot.name):
            for rival in stored.block.bots:
                if rival.name != result.bot.name:
                    with_rival[rival.name].append(stored.row)
        game_sets = [GameSet(self._reference(name), False, rows) for name, rows in with_rival.items()]
        for name, beats in result.beats.items():
            if beats.share is not None:
                game_sets.append(GameSet(self._reference(name), True, self._behind_a_verdict(result, name)))
        return game_sets

    def _behind_a_verdict(self, result: Result, baseline: str) -> list[int]:
        names = [bot.name for bot in result.schedule.bots]
        own = names.index(result.bot.name)
        if result.part:
            verdict = verdict_against(result.part, own, names.index(baseline))
            return [stored.row for stored in games_of_a_verdict(self._store, result.part, verdict)] if verdict else []
        blocks = self._store.blocks_of(result.schedule, names[result.schedule.twins_of(own)[0]])
        return [stored.row for stored in blocks if any(bot.name == baseline for bot in stored.block.bots)]

    def _reference(self, name: str) -> BotReference:
        return self._entry_ids.get(name_key(self._store.labels.key_of(name)), name)

    def _rating(self, grade: Grade, result: Result) -> Rating:
        row = result.row
        return Rating(
            bot=self._reference(result.bot.name),
            version=grade.version.number if grade.version else None,
            rank=row.rank,
            bots=len(result.schedule.bots),
            place=result.place,
            elo=row.elo,
            low=row.low,
            high=row.high,
            games=row.games,
            wins=row.wins,
            faults=row.faults,
            beats=[(self._reference(name), beats) for name, beats in result.beats.items()],
        )

    def _play(self, result: Result) -> Play:
        store, schedule, bot = self._store, result.schedule, result.bot
        if id(schedule) not in self._fields:
            self._fields[id(schedule)] = _Field(store, schedule)
        if (id(schedule), bot.name) not in self._plays:
            field = self._fields[id(schedule)]
            row = field.standings.bots[field.standings.positions[bot.name]]
            rivals = rivals_of(field.standings, row)
            review = review_bot(store, schedule, bot.name)._replace(name=_OWN_BOT)
            self._plays[id(schedule), bot.name] = Play(
                [RivalScore(self._reference(rival.name), *score) for rival, score in rivals],
                compare_habits(field.habits.own(store, bot.name), field.habits.field(store, without=bot.name)),
                in_words(review, with_code=self._with_code),
                self._without_the_files_name(read_bot_log(store, schedule, bot, replace(row, name=_OWN_BOT)), bot),
            )
        return self._plays[id(schedule), bot.name]

    def _without_the_files_name(self, log: BotLog, bot: Identity) -> BotLog:
        """Call a lone file by a neutral name. It plays under its bot's, which a traceback quotes."""
        if not (log.faults or log.last_words) or not self._store.has_source(bot.hash):
            return log
        program = self._store.program(bot.hash)
        file_name = program.files[0].path
        suffix = PurePosixPath(file_name).suffix
        if program.is_folder or not suffix:  # A bare name can't be told from a word.
            return log

        def renamed(text: str) -> str:
            return re.sub(rf"(?<!\w){re.escape(file_name)}(?!\w)", lambda _: f"bot{suffix}", text)

        faults = [group._replace(evidence=renamed(group.evidence)) for group in log.faults]
        return log._replace(faults=faults, last_words=renamed(log.last_words))

    def _tell(self, game_id: str, result: Result) -> ToldGame:
        """The names stay out of the story, so that erasing one needn't touch it."""
        game = played_game(*find_game(self._store, result.schedule, game_id))
        others = [name for name in game.bots if name != result.bot.name]
        called = {name: f"Rival {number}" if others[1:] else "Rival" for number, name in enumerate(others, 1)}
        unnamed = replace(game, bots=[called.get(name, _OWN_BOT) for name in game.bots])
        story = render_replay(unnamed, result.schedule.conditions.rules)
        return ToldGame(game_id, {alias: self._reference(name) for name, alias in called.items()}, story)


def name_of(bot: BotReference, ledger: Ledger) -> str:
    """Give a bot's name of today."""
    return bot if isinstance(bot, str) else ledger.all_entries[bot].name


def _comments_of_mates(person: Person) -> dict[int, str]:
    own_ids = {alias.id for alias in person.selves}
    return {
        comment.person: comment.text
        for comment in person.comments()
        if comment.text and comment.person and comment.person not in own_ids
    }
