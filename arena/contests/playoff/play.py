"""Starts a league's playoff, goes on with it, or finds it finished."""

from dataclasses import dataclass

from msgspec.structs import replace

from arena.contests.playoff.draw import draw_playoff, is_out_of_date, mismatch
from arena.contests.playoff.words import round_names
from arena.contests.remedies import GoOnAsItBegan, StartAnotherPlayoff
from arena.contests.runner import Contest, Runner, open_runner, stored_bot
from arena.errors import ArenaError
from arena.events import Listener, Notice
from arena.intake.bots import name_key
from arena.league import OpenLeague
from arena.store.bracket import Bracket, read_bracket
from arena.store.playoffs import PlayoffRequest
from arena.store.reader import Store
from arena.text import plural


@dataclass(frozen=True)
class PlayoffOutcome:
    bracket: Bracket
    was_played_before: bool  # Then nothing has changed.


def stored_bracket(league: OpenLeague, number: int) -> Bracket:
    with league.results() as (store, _):
        playoffs = store.playoffs()
        if number > len(playoffs):
            raise ArenaError(f"there is no playoff {number}; this league has had {plural(len(playoffs), 'playoff')}")
        return read_bracket(store, playoffs[number - 1])


def play_playoff(
    league: OpenLeague, request: PlayoffRequest, listener: Listener, *, jobs: int = 1, sandboxed: bool = True
) -> PlayoffOutcome:
    """Play the playoff that is asked for to its end. After a stop, the same request goes on."""
    request = replace(request, without=tuple(sorted(set(map(name_key, request.without)))))
    with league.results() as (store, schedule):  # A finished playoff can be read during a run.
        bracket = _bracket_meant(store, request, sandboxed)
        if bracket and is_out_of_date(bracket.playoff, store, schedule):
            listener(
                Notice("The league has changed since this playoff began. It keeps the bots and rules that it had.")
            )
    if bracket and bracket.winner:
        listener(Notice("This playoff was played before.", (StartAnotherPlayoff(),)))
        return PlayoffOutcome(bracket, was_played_before=True)
    with open_runner(league, listener, jobs) as runner:
        return _play(runner, request, sandboxed)


def _bracket_meant(store: Store, request: PlayoffRequest, sandboxed: bool) -> Bracket | None:
    """Read the latest playoff, or give None if one is to be drawn."""
    playoffs = store.playoffs()
    if not playoffs:
        return None
    latest = playoffs[-1]
    bracket = read_bracket(store, latest)
    is_same_sandbox = latest.conditions.sandboxed == sandboxed
    if request.new:  # Even this request, made again, goes on where it was stopped.
        was_stopped = not bracket.winner and latest.request == request and is_same_sandbox
        return bracket if was_stopped else None
    if difference := mismatch(latest, request):
        raise ArenaError(f"this league already has a playoff, which {difference}.", StartAnotherPlayoff())
    if not bracket.winner and not is_same_sandbox:
        began = "in" if latest.conditions.sandboxed else "without"
        remedies = GoOnAsItBegan(latest.conditions.sandboxed), StartAnotherPlayoff()
        raise ArenaError(f"this playoff began {began} the sandbox, and must go on so.", *remedies)
    return bracket


def _play(runner: Runner, request: PlayoffRequest, sandboxed: bool) -> PlayoffOutcome:
    writer = runner.writer
    begun = _bracket_meant(writer, request, sandboxed)  # Asked again, now that nobody else can start one.
    if begun and begun.winner:
        return PlayoffOutcome(begun, was_played_before=True)
    if begun:
        playoff = begun.playoff
        runner.report(Notice(f"Going on with playoff {playoff.number}."))
    else:
        playoff = draw_playoff(writer, request, runner.report, sandboxed=sandboxed)
    bots = [stored_bot(writer, bot) for bot in playoff.bots]
    with runner.playing(Contest(bots, playoff.conditions, playoff.packages, seats=2, deals=playoff.deals)):
        if not begun:
            writer.add_playoff(playoff)
        bracket = read_bracket(writer, playoff)
        while not bracket.winner:
            _play_round(runner, bracket)
            bracket = read_bracket(writer, playoff)
    return PlayoffOutcome(bracket, was_played_before=False)


def _play_round(runner: Runner, bracket: Bracket) -> None:
    """Play the first unfinished round, or its next tie-breaks."""
    playoff = bracket.playoff
    ties = bracket.rounds[bracket.rounds_finished]
    blocks = [block for tie in ties for block in tie.to_play]
    stage = round_names(bracket)[bracket.rounds_finished]
    if all(block.deals.start >= playoff.deals for block in blocks):
        stage += ", tie-break"
    games = sum(block.games for block in blocks)
    runner.report(Notice(f"{stage}: {plural(games, 'game')} to play."))
    ties_later = len(ties) - 1  # Each tie of this round sends one bot on, and all but one of those must lose.
    runner.play(blocks, games_later=ties_later * 2 * playoff.deals)
