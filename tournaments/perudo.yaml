name: Perudo League
bots:
  - ../bots/*.py
  - house:balanced
  - house:champion
games: 400
rules: {ones: halve}  # ones may be bid, at half the quantity
