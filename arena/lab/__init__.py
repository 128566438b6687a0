"""What an author does with a bot: start it, compare it, tune it, review it and try it."""
