name: Class Cup
bots:
  - bots/*.py
games: 6
rules: {dice: 2}
deadline: 2026-01-01 12:00 Europe/Oslo
