"""The champion plays each round by its `base` strategy, or else to `exploit` its rivals. `player` chooses."""
