# A league for a class. The console's Settings page edits this file and keeps its comments. You may edit it too.
name: Liar's Dice League

# The baselines. Students' bots play too, and aren't listed here.
bots:
  - house:honest
  - house:starter
  - house:reader
  - house:guide
anchor: starter       # keeps its rating, so that ratings can be compared from week to week

# Changing the seats, the rules or the limits means playing every game again.
seats: 2
rules: {dice: 5, ones: never, spot_on: true}
limits:
  average_ms: 10      # the time that a bot may take a move, on average

# With a time zone, as in 2027-03-01 23:59 Europe/Oslo
deadline:

marks:
  beat: {honest: 10, starter: 10, reader: 20, guide: 30}
  undecided: 0        # the share of those points if the games can't tell
  rank: 20            # times the share of the class that a bot is above
  sound: 10           # for faulting in at most 1% of its games
  late_per_day: 10%   # of the mark, for each day begun
