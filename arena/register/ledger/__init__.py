"""The facts about a class, and the pure functions that say who is in which team, what plays and what is late."""
