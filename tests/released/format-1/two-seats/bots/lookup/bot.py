import json
from pathlib import Path

from arena.sdk import CHALLENGE, run

SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_text())


def play(turn):
    if not turn.raises or (turn.bid and turn.chance(turn.bid) < SETTINGS["challenge_below"]):
        return CHALLENGE
    return max(turn.raises, key=turn.chance)


run(play)
