"""Views of the results as text: tables, a bot's statistics and replays."""
