"""Puts the source and the play together: which bots may be copies, and which only follow a bot that was given."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.audit.same_play import Likeness, PlayComparison
from arena.audit.same_source import SharedSource, SourceComparison
from arena.intake.bots import HOUSE, Bot, house_bots, load_bot
from arena.lab.starters import starter_programs
from arena.languages import Interpreted
from arena.program import PYTHON, Program
from arena.sandbox.runtimes import language_run

_A_STARTER = "a starter"


class Copy(NamedTuple):
    bots: tuple[str, str]
    is_identical: bool
    source: SharedSource | None
    is_same_play: bool
    play: Likeness | None


class Follower(NamedTuple):
    bot: str
    follows: str
    in_source: bool
    share_of_moves: float | None
    is_cut_off_moved: bool


@dataclass(frozen=True)
class Originality:
    copies: list[Copy]
    followers: list[Follower]
    too_few_answers: list[str]


def find_copies(bots: Sequence[Bot], given: Sequence[Bot], play: PlayComparison) -> Originality:
    sources = SourceComparison(*({bot.name: bot.program for bot in each} for each in (bots, given)))
    followers = {}
    for name, program in ((bot.name, bot.program) for bot in bots):
        if in_source := sources.followers.get(name):
            followers[name] = Follower(name, in_source, True, None, False)
        elif in_play := play.followers.get(name):
            follows = _in_the_language_of(program, in_play.given, given)
            followers[name] = Follower(name, follows, False, in_play.share, in_play.is_cut_off_moved)
    same_source, same_play = dict(sources.copies()), set(play.copies())
    copies = []
    for first, second in itertools.combinations(bots, 2):
        pair, is_identical = (first.name, second.name), _contents(first) == _contents(second)
        if pair in same_source or ((is_identical or pair in same_play) and followers.keys().isdisjoint(pair)):
            copies.append(Copy(pair, is_identical, same_source.get(pair), pair in same_play, play.likeness(*pair)))
    return Originality(copies, list(followers.values()), play.too_few_answers)


def given_bots(bots: Sequence[Bot]) -> list[Bot]:
    """The starters and the house bots. A starter comes in only if some bot uses its language, so that it can run."""
    in_use = {PYTHON, *(_language(bot.program) for bot in bots)}
    starters = [
        Bot(f"the starter bot ({suffix})", program, _A_STARTER)
        for suffix, program in starter_programs().items()
        if _language(program) in in_use
    ]
    return [*starters, *(load_bot(HOUSE + name, HOUSE + name) for name in house_bots())]


def _in_the_language_of(program: Program, followed: str, given: Sequence[Bot]) -> str:
    """The starters all play alike, so play can't say which of them a bot began from."""
    starters = {_language(each.program): each.name for each in reversed(given) if each.origin == _A_STARTER}
    is_a_starter = any(each.name == followed and each.origin == _A_STARTER for each in given)
    return starters.get(_language(program), starters[PYTHON]) if is_a_starter else followed


def _contents(bot: Bot) -> list[bytes]:
    return sorted(file.data for file in bot.program.files)


def _language(program: Program) -> str:
    language = language_run(program)
    return program.language or (language.name if isinstance(language, Interpreted) else program.command[0])
