# 19,200 long games: a few minutes on two cores.
name: Four-Seat League
bots:
  - ../bots/*.py
  - house:balanced
  - house:champion
seats: 4
games: 2400           # six blocks, over which who sits next to whom evens out
matches_per_bot: 4    # a sample of the 70 possible tables
