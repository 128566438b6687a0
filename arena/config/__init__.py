"""The organiser's files: the tournament file, and where a league keeps things."""
