"""Searches for a bot's best params, and then measures what they gain."""
