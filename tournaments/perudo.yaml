name: Perudo League
bots:
  - ../bots/*.py
  - house:balanced
  - house:champion
rules: perudo         # ones are bid at half the quantity, with palifico and calza
seats: 3              # a palifico round needs three players
games: 90
matches_per_bot: 6    # a sample of the 56 possible tables
