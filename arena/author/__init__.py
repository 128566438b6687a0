"""What a bot's author does: start one, check it, duel it, submit it, and play against it."""
