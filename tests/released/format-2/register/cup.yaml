name: Register Cup
bots:
  - bots/reckless.py
  - bots/steady.py
games: 2
rules: {dice: 1}
deadline: 2026-03-01 23:59 Europe/Oslo
marks:
  beat: {reckless: 50, steady: 40}
  sound: 10
  late_per_day: 0.1
