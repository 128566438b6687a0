name: Sampled Cup
bots:
  - bots/*.py
  - {name: Zoë, path: bots/wary.py}
  - {name: wary, path: bots/wary.py}
seats: 3
games: 6
matches_per_bot: 3
rules: {dice: 2, ones: halve, spot_on: false}
limits: {move_ms: 2000, start_ms: 8000, memory_mb: 256}
