"""The champion: learns how each rival plays and searches for the best reply, with a trained policy to fall back on."""

from player import Player

from arena.sdk import run

if __name__ == "__main__":
    player = Player()
    run(player.play, on_hello=player.on_hello, on_reveal=player.on_reveal, on_game_over=player.on_game_over)
