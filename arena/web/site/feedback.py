"""A page for each student alone: as one file to hand to them, or released to them on the live site."""

import itertools
import os
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from arena.contests.league.standings import Score, Standing, compute_standings, rivals_of
from arena.course.marks.grades import Grade, Grades
from arena.course.marks.results import Result
from arena.errors import ArenaError
from arena.files import write_whole
from arena.intake.bots import name_key
from arena.lab.review.review import review_bot
from arena.lab.review.words import ReviewInWords, in_words
from arena.register import feedback, tokens
from arena.register.register import Register
from arena.report.bot_log import BotLog, read_bot_log
from arena.report.habits import HabitSample
from arena.report.replay import render_replay
from arena.schedule.schedule import Schedule
from arena.store.games import find_game, played_game
from arena.store.reader import Store
from arena.text import listing, plural, slug
from arena.web.site.charts import Comparison, compare_habits
from arena.web.site.links import Links
from arena.web.site.pages import render


class _LinksWithinAFile(Links):
    def replay(self, game_id: str) -> str:
        return f"#game-{game_id}"


class _Play(NamedTuple):
    """What a bot's games show."""

    version: int | None
    rivals: list[tuple[Standing, Score]]
    habits: dict[str, list[Comparison]]
    review: ReviewInWords
    log: BotLog

    def games_named(self) -> list[str]:
        of_leaks = [game for leak in self.review.leaks for game, _ in leak.examples]
        return list(dict.fromkeys([*of_leaks, *(game for group in self.log.faults for game in group.games)]))


class _ToldGame(NamedTuple):
    id: str
    rivals: dict[str, str]  # their names, by what the story calls them
    story: str


class _Field:
    """The league's games, or those of a final."""

    def __init__(self, store: Store, schedule: Schedule) -> None:
        self.standings, self.habits = compute_standings(store, schedule), HabitSample(schedule)


class Feedback:
    def __init__(self, grades: Grades, register: Register, store: Store, *, with_code: bool) -> None:
        self._grades, self._register, self._store = grades, register, store
        self._with_code, self._comments = with_code, feedback.comments(register)
        self._fields: dict[int, _Field] = {}  # by the identity of the schedule, which is slow to hash
        self._plays: dict[str, _Play] = {}  # by the bot's name

    def write_to(self, folder: Path) -> list[str]:
        """Returns what was done, in sentences."""
        if folder.resolve().is_relative_to((self._register.paths.results / "site").resolve()):
            raise ArenaError(f"{folder} is part of the public site, and feedback is private; choose another folder")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        style = (resources.files("arena.web.site") / "static" / "site.css").read_text(encoding="utf-8")
        taken: set[str] = set()
        for grade in self._grades.rows:
            result = grade.result
            games = [self._tell(game, result) for game in self._play(result).games_named()] if result else []
            page = self._render("feedback_file.html", grade, _LinksWithinAFile(live=False), style=style, games=games)
            taken.add(name := _file_name(grade, taken))
            where = os.fsencode(folder.resolve() / name)  # so that it can be erased with its student
            self._register.query("REPLACE INTO feedback_pages VALUES (?, ?)", where, grade.person and grade.person.id)
            write_whole(folder / name, page.encode(errors="backslashreplace"), mode=0o600)
        return [f"Wrote {plural(len(taken), 'page')} in {folder}. Each is for its student alone."]

    def release(self) -> list[str]:
        """Returns what was done, in sentences."""
        students = {grade.person: grade for grade in self._grades.rows if grade.person}
        if not students:
            raise ArenaError("the league has no entrant who could sign in to read feedback; use --feedback DIR")
        pages = {each.id: self._render("feedback.html", grade, Links(live=True)) for each, grade in students.items()}
        feedback.release(self._register, pages)
        said = [
            f"Released feedback to {plural(len(pages), 'student')}, under 'Your bot' on the site of `arena serve`. "
            "It stays as it is until you release it again, or --take-back."
        ]
        if not self._with_code:
            said.append("That page has a review of its own, which shows code unless `arena serve` has --no-code too.")
        holders = tokens.holders(self._register)
        if shut_out := [str(each) for each in students if each.id not in holders]:
            said.append(f"These have no token to sign in with: {listing(shut_out)}. `arena invite` gives them one.")
        return said

    def _render(self, template: str, grade: Grade, links: Links, **values: object) -> str:
        whom = [None, grade.person.id] if grade.person else [None]
        comments = [self._comments[each] for each in whom if each in self._comments]
        play = grade.result and self._play(grade.result)
        values |= {"grade": grade, "grades": self._grades, "comments": comments, "play": play}
        return render(template, self._grades.league, links, **values)

    def _play(self, result: Result) -> _Play:
        store, schedule, bot = self._store, result.schedule, result.bot
        if id(schedule) not in self._fields:
            self._fields[id(schedule)] = _Field(store, schedule)
        if bot.name not in self._plays:
            field = self._fields[id(schedule)]
            row = field.standings.bots[field.standings.positions[bot.name]]
            self._plays[bot.name] = _Play(
                store.labels.numbers.get(name_key(bot.key), {}).get(bot.hash),
                rivals_of(field.standings, row),
                compare_habits(field.habits.own(store, bot.name), field.habits.field(store, without=bot.name)),
                in_words(review_bot(store, schedule, bot.name), with_code=self._with_code),
                read_bot_log(store, schedule, bot, row),
            )
        return self._plays[bot.name]

    def _tell(self, game_id: str, result: Result) -> _ToldGame:
        """A file has no viewer. The names stay out of the story, so that an erased one can be found and replaced."""
        game = played_game(*find_game(self._store, result.schedule, game_id))
        others = [name for name in game.bots if name != result.bot.name]
        called = {name: f"Rival {number}" if others[1:] else "Rival" for number, name in enumerate(others, 1)}
        unnamed = replace(game, bots=[called.get(name, "Your bot") for name in game.bots])
        story = render_replay(unnamed, result.schedule.conditions.rules)
        return _ToldGame(game_id, {alias: name for name, alias in called.items()}, story)


def _file_name(grade: Grade, taken: set[str]) -> str:
    """By the student's id, which is what a course site files it under."""
    stem = slug((grade.id or grade.name).lower()[:100])
    names = (f"{stem}{f'.{number}' * (number > 1)}.html" for number in itertools.count(1))
    return next(name for name in names if name not in taken)
