"""Views of the results as text: the standings, a bot's statistics and replays."""
