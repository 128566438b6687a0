name: Spring League
bots:                 # paths and globs, relative to this file
  - ../bots/*.py
  - house:champion
  # - ../bots/other.js  # any other bot must be listed here, or entered with `arena submit`
games: 400            # for each pair of bots

# The defaults, to change if you like:
# seats: 2
# rules: {dice: 5, ones: never, spot_on: true}
# limits: {move_ms: 1000, start_ms: 10000, memory_mb: 512}
