name: Spring League
bots:                 # paths and globs, relative to this file
  - ../bots/*.py
  - house:champion
  # - ../bots/other.js  # any other bot must be listed here, or entered with `arena submit`
games: 400            # for each pair of bots
limits:
  average_ms: 10      # the time that a bot may take a move, on average. It bounds how long the league takes
  # move_ms: 1000     # the longest single move
  # start_ms: 10000
  # memory_mb: 512

# The defaults, to change if you like:
# seats: 2
# rules: {dice: 5, ones: never, spot_on: true}
