bots: [steady.py, flaky.py, {name: twin, path: steady.py}]
seats: 3
games: 6
matches_per_bot: 2
rules: {dice: 2}
