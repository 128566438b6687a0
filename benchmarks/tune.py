"""How close `arena tune` comes to a known best, beside a random search with the same games."""

import json
import random
import subprocess
import time
from typing import Any

from arena.cores import available_cores
from arena.engine.engine import local_engine
from arena.intake.bots import load_bot
from arena.intake.preparation import prepare_play
from arena.lab.duels.contest import Contest, play
from benchmarks.bots.tunable import BEST_AND_WEIGHT, blunder_rate
from benchmarks.common import ARENA, BOTS

_BOT, _RIVAL = str(BOTS / "tunable.py"), "house:threshold"
_GAMES, _RUNS = 50_000, 2
_RANDOM_TRIES = 50  # In a simulation, about this many did best.


def main() -> None:
    best = {name: value for name, (value, _) in BEST_AND_WEIGHT.items()}
    off = {**best, "x": 0.47}
    gap = _arena("duel", _with(best), _with(off), "--against", _RIVAL, "--games", "20000", "--seed", "slope")
    slope = gap["elo"] / blunder_rate(off)  # A few blunders cost in proportion.
    print(f"A blunder rate of {blunder_rate(off):.1%} costs {gap['elo']} Elo ({gap['low']} to {gap['high']})")
    ranges = [word for name in best for word in ("--vary", f"{name}=0:1")]
    for run in range(_RUNS):
        started = time.monotonic()
        tuned = _arena("tune", _BOT, *ranges, "--against", _RIVAL, "--games", str(_GAMES), "--seed", str(run))
        seconds, by_lot = time.monotonic() - started, _random_search(run)
        tuner, lot = (slope * blunder_rate(params) for params in (tuned["params"], by_lot))
        print(f"Elo short of the best: tune {tuner:.1f}, in {seconds:.0f} s; random search {lot:.1f}. {tuned}")


def _random_search(seed: int) -> dict[str, float]:
    """It spends nothing on measuring its choice, so it has a quarter more games to search with."""
    luck, bot, rival = random.Random(seed), load_bot(_BOT), load_bot(_RIVAL)

    def wins(params: dict[str, float]) -> int:
        duel = Contest([bot.with_params(params), rival])
        conditions, programs = prepare_play(duel.bots, None, sandboxed=True, seed=str(seed))
        with local_engine(programs, conditions, 2, available_cores()) as engine:
            list(play([duel], engine, conditions, _GAMES // _RANDOM_TRIES // 2))
        return duel.sides[0].wins

    return max(({name: luck.random() for name in BEST_AND_WEIGHT} for _ in range(_RANDOM_TRIES)), key=wins)


def _with(params: dict[str, float]) -> str:
    return f"{_BOT}@{','.join(f'{name}={value}' for name, value in params.items())}"


def _arena(*arguments: str) -> Any:
    return json.loads(subprocess.run([ARENA, *arguments, "--format", "json"], check=True, capture_output=True).stdout)
