name: Every Key
bots:
  - "*_bot.py"
  - {name: broken, path: broken.py}
  - {name: also broken, path: broken.py}
  - {house: threshold}
seats: 3
games: 6
matches_per_bot: 6
rules: {dice: 2, ones: highest, spot_on: false}
limits: {move_ms: 2000, start_ms: 8000, memory_mb: 256}
seed: 7
