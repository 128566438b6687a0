"""Puts the source and the play together: which bots may be copies, and which only follow a bot that was given."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.audit.same_play import Likeness, PlayComparison
from arena.audit.same_source import Lines, SharedSource, SourceComparison
from arena.intake.bots import FROM_THE_MANUAL, HOUSE, Bot, house_bots, load_bot
from arena.lab.starters import starter_programs
from arena.languages import Interpreted
from arena.program import PYTHON, Program, python_program
from arena.sandbox.runtimes import language_run

_A_STARTER = "a starter"


class Copy(NamedTuple):
    bots: tuple[str, str]
    is_identical: bool
    source: SharedSource | None
    is_same_play: bool
    play: Likeness | None
    shared_lines: tuple[Lines, Lines]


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
    """Find the pairs that may be copies. Two bots that are alike only because they follow a given bot are not."""
    sources = SourceComparison({bot.name: bot.program for bot in bots}, {bot.name: bot.program for bot in given})
    followers = _followers(bots, given, sources, play)
    same_source = dict(sources.copies())
    same_play = set(play.copies())
    copies = []
    for first, second in itertools.combinations(bots, 2):
        pair = first.name, second.name
        is_identical = _contents(first) == _contents(second)
        is_alike = is_identical or pair in same_play
        has_a_follower = first.name in followers or second.name in followers
        if pair in same_source or (is_alike and not has_a_follower):
            lines = sources.shared_lines(first.name, second.name), sources.shared_lines(second.name, first.name)
            likeness = play.likeness(*pair)
            copies.append(Copy(pair, is_identical, same_source.get(pair), pair in same_play, likeness, lines))
    return Originality(copies, list(followers.values()), play.too_few_answers)


def _followers(
    bots: Sequence[Bot], given: Sequence[Bot], sources: SourceComparison, play: PlayComparison
) -> dict[str, Follower]:
    """Find the bots that follow a given bot in their source, or else in their play."""
    followers = {}
    for bot in bots:
        if bot.name in sources.followers:
            follows = sources.followers[bot.name]
            followers[bot.name] = Follower(
                bot.name, follows, in_source=True, share_of_moves=None, is_cut_off_moved=False
            )
        elif bot.name in play.followers:
            following = play.followers[bot.name]
            followers[bot.name] = Follower(
                bot.name,
                _in_the_language_of(bot.program, following.given, given),
                in_source=False,
                share_of_moves=following.share,
                is_cut_off_moved=following.is_cut_off_moved,
            )
    return followers


def given_bots(bots: Sequence[Bot]) -> list[Bot]:
    """List the starters, the manual's bots and the house bots, which anyone may use.

    A starter comes in only if some bot uses its language, so that it can run.
    """
    in_use = {PYTHON, *(_language(bot.program) for bot in bots)}
    starters = [
        Bot(f"the starter bot ({suffix})", program, _A_STARTER)
        for suffix, program in starter_programs().items()
        if _language(program) in in_use
    ]
    learner = python_program("learner.py", (FROM_THE_MANUAL / "learner.txt").read_bytes())
    printed = [
        load_bot(f"{HOUSE}guide", "the bot in the authors' guide"),
        Bot("the SDK's learner", learner, "the manual"),
    ]
    return [*starters, *printed, *(load_bot(HOUSE + name, HOUSE + name) for name in house_bots())]


def _in_the_language_of(program: Program, followed: str, given: Sequence[Bot]) -> str:
    """Name the bot that is followed: if it is a starter, the one in the program's own language.

    The starters all play alike, so play can't say which of them a bot began from.
    """
    starters = [bot for bot in given if bot.origin == _A_STARTER]
    if not any(starter.name == followed for starter in starters):
        return followed
    first_by_language = {_language(starter.program): starter.name for starter in reversed(starters)}
    return first_by_language.get(_language(program), first_by_language[PYTHON])


def _contents(bot: Bot) -> list[bytes]:
    return sorted(file.data for file in bot.program.files)


def _language(program: Program) -> str:
    language = language_run(program)
    return program.language or (language.name if isinstance(language, Interpreted) else program.command[0])
