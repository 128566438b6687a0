name: Two-Seat Cup
bots: [bots/lookup, bots/flaky.py]
games: 210
rules: {dice: 1}
