name: Four-Seat Cup
bots:
  - bots/*.py
seats: 4
games: 12
rules: {dice: 2}
limits: {average_ms: 500}
anchor: {bot: even, elo: 1200}
