"""Plays a try: the check that an upload gets, and then as many of its games as the bots' pace leaves time for."""

import math
import secrets
import time
from collections.abc import Callable

from arena.config.tournament import Tournament
from arena.engine.engine import local_engine
from arena.engine.queue import by_match
from arena.game.odds import moves_a_game
from arena.intake.bots import HOUSE, Bot
from arena.intake.check.check import check_bot
from arena.intake.check.fault_line import SourceLine, find_line
from arena.intake.check.incidents import describe_incident, describe_usage
from arena.intake.ready import with_packages
from arena.lab.duels.contest import Contest, Lap
from arena.lab.duels.field import Field
from arena.lab.tries.lost_games import lost_games
from arena.lab.tries.result import TryResult
from arena.program import Program
from arena.referee.block import Block, Conditions
from arena.referee.records import Incident
from arena.text import plural

GAMES = 200
_SECONDS_PLANNED, _MOST_SECONDS = 10, 60  # of play: by the bots' own clocks, and by the wall's
_REFEREES_SECONDS_A_MOVE = 1e-4


def play_try(bot: Bot, rival: Bot, league: Tournament, on_built: Callable[[], object]) -> TryResult:
    """Under the league's rules and limits, in the sandbox, on new secret dice. The rival fills all other seats."""
    check = check_bot(bot, league, on_built=on_built)
    if not check.passed:
        message = f"{bot.name} failed its check, at: {check.step_failed}. No games were played."
        details = describe_incident(check.notes.incidents[0], bot.program, check.line)
        return TryResult(message, details, 422, faults=1, line=check.line)
    rivals_program, rivals_pace = _ready(rival, league)
    seats, programs = league.seats, {rival.identity.hash: rivals_program, bot.identity.hash: check.program}
    pace = check.seconds_a_move + (seats - 1) * rivals_pace + seats * _REFEREES_SECONDS_A_MOVE
    in_time = int(_SECONDS_PLANNED / (pace * moves_a_game(seats, league.rules.dice)))
    deals = max(1, min(in_time, math.ceil(GAMES / seats)))

    trial = Contest([bot], Field([rival], seats))
    conditions = Conditions(secrets.token_hex(32), league.rules, league.limits, sandboxed=True)
    (block,) = trial.lap(conditions, 0, deals)
    if not (lap := _play(block, programs)):
        message = f"{bot.name} passed its check, but its games took over {_MOST_SECONDS} s, and were stopped."
        return TryResult(message, describe_usage([check.notes], league.limits), 422)
    trial.add(lap)
    line = None
    if incident := trial.sides[0].first_incident:
        line = find_line(
            incident,
            bot.program,
            check.program,
            lambda traced: _play_again(block, programs | {bot.identity.hash: traced}),
        )
    return _result(trial, lap, bot, check.program, rival, line)


def _play_again(block: Block, programs: dict[str, Program]) -> list[Incident]:
    """The first bot's."""
    notes = [each for _, packed in _play(block, programs) for each in packed.read_notes()]
    return [incident for each in notes if each.bot == 0 for incident in each.incidents]


def _ready(rival: Bot, league: Tournament) -> tuple[Program, float]:
    """With its seconds a move. A house bot of one file needs no build, and takes no time to speak of."""
    if rival.origin.startswith(HOUSE) and not rival.program.is_folder:
        return with_packages([rival], league.packages)[rival.identity.hash], 0.0
    check = check_bot(rival, league)
    return check.program, check.seconds_a_move


def _play(block: Block, programs: dict[str, Program]) -> Lap:
    """Empty if the time ran out."""
    finished: Lap = []
    deadline = time.monotonic() + _MOST_SECONDS
    with local_engine(programs, block.conditions, block.seats, jobs=1, deals=block.size) as engine:
        engine.want(by_match([block]))
        while not finished and time.monotonic() < deadline and engine.step(finished.extend):
            pass
        engine.raise_if_set_aside()
    return finished


def _result(trial: Contest, lap: Lap, bot: Bot, built: Program, rival: Bot, line: SourceLine | None) -> TryResult:
    ((block, packed),) = lap
    (share, low, high), even, faults = trial.won.share()[:3], 1 / block.seats, trial.sides[0].faults
    rivals = rival.name if block.seats == 2 else f"{block.seats - 1} copies of {rival.name}"
    verdict = "It is the stronger." if low > even else "It is the weaker." if high < even else ""
    sentences = [
        f"{bot.name} won {trial.sides[0].wins} of {trial.games} games against {rivals}: {share:.1%}",
        f"(95% interval {low:.1%} to {high:.1%}).",
        verdict or "These games can't tell which is stronger.",
    ]
    if faults:
        sentences.append(f"It faulted in {plural(faults, 'game')}.")
    if trial.games < GAMES:
        sentences.append(f"At the bots' pace there was no time for all {GAMES} games.")
    details = [describe_usage([each for each in packed.read_notes() if each.bot == 0], block.conditions.limits)]
    if incident := trial.sides[0].first_incident:
        details.insert(0, describe_incident(incident, bot.program, line))
    return TryResult(
        " ".join(sentences),
        "\n\n".join(details),
        games=trial.games,
        wins=trial.sides[0].wins,
        faults=faults,
        share=(float(share), float(low), float(high)),
        even_share=even,
        line=line,
        lost=lost_games(block, packed.read_games(), built, bot.name),
    )
