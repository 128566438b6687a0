"""The champion: plays close to equilibrium, and departs from that to exploit a rival only while that pays.

With the param `adapt` false it never learns, and is house:balanced.
"""

import gc
from pathlib import Path

from brain.player import Player

from arena.sdk import param, run

if __name__ == "__main__":
    adapts = param("adapt", True)
    player = Player(Path(__file__).with_name("data"), adapts=adapts)
    gc.freeze()  # Searching NumPy's objects for garbage could use up a short move's time.
    run(player.play, on_hello=player.on_hello, on_reveal=player.on_reveal if adapts else None)
