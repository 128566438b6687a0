"""What a bot's author does: start a bot, check it and duel it."""
