name: Spring League
bots:                 # paths and globs, relative to this file
  - ../bots/*.py
  - house:balanced
  - house:champion
games: 400            # for each pair of bots
